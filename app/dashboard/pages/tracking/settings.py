"""What can be said of a board when it is added, or later: its noise and its dates."""

from typing import Any

from bestofk.app.dashboard.editor import design
from bestofk.app.dashboard.forms import Form, field_row, typed_text
from bestofk.app.dashboard.site import Content
from bestofk.app.remedies import controls_of
from bestofk.app.workflows.typed import read_count, read_number
from bestofk.data.boards import Board
from bestofk.data.errors import InputError
from bestofk.ingest.sources.loading import is_remote

_LABELS = {
    "n": "Items (n)",
    "se": "Standard error",
    "dates": "Address of its dates",
    "proportion": design.LABELS["proportion"],
}
FIELDS = tuple(_LABELS)
FLAGS = controls_of(_LABELS)


def fields(form: Form, board: Board | None = None) -> Content:
    dates = board.dates if board and not has_local_dates(board) else None
    hint = "A table of names and dates, if the board has no column of them."
    return field_row(
        form.text("n", _LABELS["n"], board and board.noise.n, "In each task."),
        form.text(
            "se", _LABELS["se"], board and board.noise.se, "For a score that is no share of items."
        ),
        form.text("dates", _LABELS["dates"], dates, hint),
        form.tick("proportion", _LABELS["proportion"], bool(board and board.noise.proportion)),
    )


def has_local_dates(board: Board) -> bool:
    """A page neither shows nor takes a path on the server, so a blank field keeps that file."""
    return board.dates is not None and not is_remote(board.dates)


def read(typed: dict[str, Any]) -> dict[str, Any]:
    dates = typed_text(typed["dates"])
    return {
        "n": read_count(typed["n"], "n"),
        "se": read_number(typed["se"], "se", "The standard error"),
        "proportion": bool(typed["proportion"]),
        "dates": remote(dates, "dates") if dates else None,
    }


def remote(typed: str, field: str) -> str:
    if not is_remote(typed):
        raise InputError("An address begins with https://, http:// or github:.", field=field)
    return typed
