"""What every page is given: the workspace, whether it may write, and a way to show progress."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from bestofk.data.errors import InputError
from bestofk.data.store import Workspace

# Anything that can stand in a page. A string is always shown as text, never as markup.
# Dash's own type for this does not nest, so it cannot describe a list of parts that may be lists.
Content: TypeAlias = Any

READ_ONLY = (
    "This dashboard is read-only, because other machines can reach it or its workspace cannot be "
    "written. Whoever started it can allow changes."
)


@dataclass(frozen=True)
class Site:
    """`exposed` is true where other machines can reach the server.

    `query` holds the options in the address of the page that is being laid out.
    """

    workspace: Workspace
    read_only: bool = False
    exposed: bool = False
    query: Mapping[str, str] = field(default_factory=dict)
    _steps: dict[int, str] = field(default_factory=dict, repr=False)

    def require_writable(self) -> None:
        if self.read_only:
            raise InputError(READ_ONLY)

    def progress(self, label: str, done: int, total: int | None) -> None:
        """A `Progress` whose words the page shows until the request that reported them ends."""
        count = f": {done:,} of {total:,}" if total else ""
        self._steps[threading.get_ident()] = f"{label}{count}"

    def end_progress(self) -> None:
        self._steps.pop(threading.get_ident(), None)

    @property
    def current_step(self) -> str:
        return next(reversed(list(self._steps.values())), "")
