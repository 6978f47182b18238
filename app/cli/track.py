"""`bestofk track`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bestofk.app.cli.common import (
    JsonFlag,
    inspect_workspace,
    open_workspace,
    print_audit,
    print_json,
    print_table,
    progress_bar,
    say,
    warn,
)
from bestofk.app.cli.reading import with_read_flags
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions

if TYPE_CHECKING:
    from bestofk.app.workflows.tracking.updates import BoardReading

NameArgument = Annotated[str, typer.Argument(help="The board's name.")]
DatesOption = Annotated[
    str | None, typer.Option(help="A table of entries' names and dates. Else the board's own.")
]
ItemsOption = Annotated[int | None, typer.Option("--n", help="Test items in each task.")]
ErrorOption = Annotated[float | None, typer.Option(help="The standard error of each score.")]
ProportionFlag = Annotated[
    bool, typer.Option("--proportion", help="The score is a mean of item scores from 0 to 1.")
]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    group.command()(with_read_flags(add))
    for command in (update, show, claim, remove):
        group.command()(command)
    group.command("set")(revise)
    group.command("list")(list_boards)
    app.add_typer(group, name="track", help="Track a leaderboard, and audit each of its records.")


def _report(outcome: "BoardReading", as_json: bool, *, alone: bool = True) -> None:
    """The JSON of one that is not `alone` is part of a list."""
    for warning in outcome.warnings:
        warn(warning)
    if outcome.problem:
        warn(outcome.lines[0], prefix="Error")
    elif not as_json:
        say("\n  ".join(outcome.lines))
    elif alone:
        print_json(outcome)


def add(
    name: NameArgument,
    source: Annotated[str, typer.Argument(help="A file, folder or address.")],
    dates: DatesOption = None,
    n: ItemsOption = None,
    se: ErrorOption = None,
    proportion: ProportionFlag = False,
    task: Annotated[list[str] | None, typer.Option(help="A task to average. Repeatable.")] = None,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> None:
    """Start to track a board, and take its first snapshot."""
    from bestofk.app.workflows.tracking.updates import add_board, describe_board

    board = describe_board(
        name, source, options, dates=dates, n=n, se=se, proportion=proportion, tasks=task or ()
    )
    with progress_bar() as progress:
        outcome = add_board(open_workspace(), board, progress)
    _report(outcome, as_json)


def update(
    name: Annotated[str | None, typer.Argument(help="One board. Else all.")] = None,
    quiet: Annotated[
        bool, typer.Option("--quiet", help="Say nothing of an unchanged board.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Read boards again, and report what changed. Exit with 2 if any could not be read."""
    from bestofk.app.workflows.tracking.boards import board_names
    from bestofk.app.workflows.tracking.updates import update_board

    workspace, outcomes = open_workspace().require_existing(), []
    for board in board_names(workspace) if name is None else [name]:
        with progress_bar() as progress:
            outcomes.append(update_board(workspace, board, progress))
        if not (quiet and outcomes[-1].status == "unchanged"):
            _report(outcomes[-1], as_json, alone=False)
    if as_json:
        print_json(outcomes)
    elif not (outcomes or quiet):
        say("No board is tracked. Add one with: bestofk track add NAME SOURCE")
    if any(outcome.problem for outcome in outcomes):
        raise typer.Exit(2)


def revise(
    name: NameArgument,
    dates: DatesOption = None,
    n: ItemsOption = None,
    se: ErrorOption = None,
    proportion: ProportionFlag = False,
    lower_is_better: Annotated[
        bool | None,
        typer.Option("--lower-is-better/--higher-is-better", help="The direction of the scores."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Give a tracked board its noise, direction or dates, and audit its records again."""
    from bestofk.app.workflows.tracking.updates import revise_board

    flags = {"dates": dates, "n": n, "se": se, "lower_is_better": lower_is_better}
    flags["proportion"] = proportion or None
    given = {key: value for key, value in flags.items() if value is not None}
    if not given:
        raise InputError("Give --n, --se, --proportion, --dates or a direction.")
    with progress_bar() as progress:
        outcome = revise_board(open_workspace(), name, given, progress)
    _report(outcome, as_json)


def show(name: NameArgument, as_json: JsonFlag = False) -> None:
    """Show a board's records, each audited as of its date."""
    from bestofk.app.views import board
    from bestofk.app.workflows.tracking.boards import open_board
    from bestofk.audits.tracking.wording import RECORD_HEADER, record_cells, record_remarks

    with progress_bar() as progress:
        tracked = open_board(open_workspace(), name, progress)
    history = tracked.history
    for warning in filter(None, [tracked.warning, *tracked.warnings]):
        warn(warning)
    if as_json:
        print_json(history)
        return
    say("\n  ".join([history.headline, *history.details]) + "\n")
    rows = (
        [str(one.number), *record_cells(history, one), "; ".join(record_remarks(one))]
        for one in history.records
    )
    print_table(["#", *RECORD_HEADER, ""], rows)
    if board.is_board(history.standing):
        leaders = board.leaders_table(history.standing)
        say(f"\n{leaders.note}")
        print_table(leaders.header, leaders.rows)


def claim(
    name: NameArgument,
    candidate: Annotated[
        str | None, typer.Argument(help="A record's holder. Else today's leader.")
    ] = None,
    record: Annotated[int | None, typer.Option(help="A record's number, from `show`.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Store a record as a claim, with the board as it was then, ready to report or file."""
    from bestofk.app.workflows.tracking.boards import open_as_claim

    audit = open_as_claim(open_workspace(), name, candidate, record)
    if not as_json:
        warn(f"Stored as {audit.claim}", prefix="Note")
    print_audit(audit, as_json)


def remove(name: NameArgument, as_json: JsonFlag = False) -> None:
    """Stop tracking a board, and forget its history. Claims opened from it stay."""
    from bestofk.app.workflows.tracking.boards import remove_board

    remove_board(open_workspace(), name)
    print_json({"removed": name}) if as_json else say(f"Removed {name}.")


def list_boards(as_json: JsonFlag = False) -> None:
    """List the tracked boards, and whether each one's last update succeeded."""
    from bestofk.app.workflows.tracking.boards import board_names, open_board

    workspace = inspect_workspace()
    boards = [open_board(workspace, name) for name in board_names(workspace)]
    rows = [
        {
            "board": one.history.board,
            "k": one.history.k,
            "records": len(one.history.records),
            "snapshots": len(one.history.snapshots),
            "checked_at": one.checked_at,
            "problem": one.problem,
        }
        for one in boards
    ]
    if as_json:
        print_json(rows)
        return
    header = ["Board", "k", "Records", "Snapshots", "Checked", "Problem"]
    print_table(header, ([str(cell or "-") for cell in row.values()] for row in rows))
