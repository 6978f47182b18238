"""The list of tracked boards, and the form that adds one."""

from typing import Any

from dash import dcc, html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard import reading_options
from bestofk.app.dashboard.forms import Form, field_row, typed_text
from bestofk.app.dashboard.pages.tracking import settings
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.remedies import reword
from bestofk.app.workflows.tracking.boards import Tracked, board_names, open_board
from bestofk.app.workflows.tracking.updates import add_board, describe_board
from bestofk.app.workflows.typed import read_list

_IN_VIEW = ("metric", "table", "items")
FORM = Form(
    "tracking-add",
    fields=("name", "source", "task", *settings.FIELDS, *reading_options.OPTIONS),
    flags=reading_options.FLAGS | settings.FLAGS | {"--task": "Only these tasks"},
)

_LEAD = "Which of a leaderboard's records are more than luck, each judged as of its own date."
_HEADER = ("Board", "Today", "k", "Records", "Hold", "Last read")


def layout(site: Site) -> Content:
    boards = [open_board(site.workspace, name) for name in board_names(site.workspace)]
    listed = ui.table(_HEADER, map(_row, boards), numeric=(2, 3, 4))
    return [
        ui.page_header("Tracking", _LEAD),
        listed if boards else ui.empty_state("No board is tracked yet."),
        None if site.read_only else ui.section("Track a board", ui.card(*_form())),
        ui.section(
            "On the command line",
            ui.command("bestofk track add NAME board.csv\nbestofk track update"),
            lead="A file on this computer is added there. The second line is fit for cron.",
        ),
    ]


def _row(tracked: Tracked) -> list[Content]:
    history = tracked.history
    held = sum(record.verdict == "holds" for record in history.records)
    failed = ui.tag("update failed", "serious") if tracked.problem else None
    return [
        dcc.Link(history.board, href=ui.address("tracking", history.board)),
        html.Div(reword(history.headline, names=history.leaders), className="tracking-words"),
        f"{history.k:,}",
        f"{len(history.records):,}",
        f"{held:,}",
        html.Span([tracked.checked_at[:10], " ", failed], className="tracking-date"),
    ]


def _form() -> list[Content]:
    return [
        field_row(
            FORM.text("name", "Name"),
            FORM.text("source", "Address of the board", example="https://… or github:owner/repo@…"),
            FORM.text("task", "Only these tasks", hint="Else the mean of all its columns."),
        ),
        settings.fields(FORM),
        field_row(*(reading_options.control(FORM, name) for name in _IN_VIEW)),
        ui.button_row(FORM.submit("Track")),
        FORM.errors(),
        reading_options.panel(FORM, without=_IN_VIEW),
    ]


@FORM.on_submit(typed=FORM.values(*FORM.fields))
def add(site: Site, typed: dict[str, Any]) -> str:
    name = typed_text(typed["name"])
    board = describe_board(
        name,
        settings.remote(typed_text(typed["source"]), "source"),
        reading_options.read_options(typed),
        tasks=read_list(typed["task"]),
        **settings.read(typed),
    )
    add_board(site.workspace, board, site.progress)
    return ui.address("tracking", name)
