"""What the parts of a paper's page share. `assets/papers.js` turns clicks into these stores' data.

A page may hold thousands of cells, so none has a callback of its own.
"""

from typing import Any

from dash import html

from bestofk.app.dashboard.callbacks import Kept
from bestofk.app.dashboard.components import ButtonKind
from bestofk.app.dashboard.site import Content

# The tables that are open and those still empty; what to show in the editor; a button's command.
OPEN, CHOSEN, COMMAND = Kept("papers-tables"), Kept("papers-chosen"), Kept("papers-command")
EDITOR = "papers-editor"


def data(**values: object) -> dict[str, Any]:
    return {f"data-{name}": str(value) for name, value in values.items()}


def button(label: str, kind: ButtonKind = "secondary", **values: object) -> Content:
    """`command=` sends its values to `COMMAND`, and `choose=` to `CHOSEN`."""
    return html.Button(label, type="button", className=f"button {kind}", **data(**values))
