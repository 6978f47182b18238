"""What all commands share: the workspace, output and progress."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bestofk.data.progress import Progress

if TYPE_CHECKING:
    from bestofk.audits.audit import Audit
    from bestofk.data.store import Workspace

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
ClaimArgument = Annotated[str, typer.Argument(metavar="CLAIM", help="A stored claim's id.")]

chosen_workspace: ContextVar[Path | None] = ContextVar("chosen_workspace", default=None)

# An audit's own sentences also reach pages and reports, and so name no options.
_SETTLED_BY: dict[str | None, str] = {
    "noise": "--n, --se or --noise-sd",
    "stand_in_noise": "--se, or --proportion if the metric is a mean of 0-to-1 item scores",
    "assumed_direction": "--higher-is-better or --lower-is-better",
    "ambiguous_size": "--n",
    "unknown_column": "--task or --metric",
    "assumed_layout": "--candidates-in",
    "mixed_boards": "--where, or a --baseline that was scored on the same data",
    "odd_score": "--winner or --scale if the scores are right, else --reference for that row",
    "unlisted_tries": "--baseline, whose test allows for those tries",
    "spread_unit": "spreads in percent, or --plus-minus if they are so already",
    "unknown_runs": "--runs",
}

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_workspace() -> "Workspace":
    from bestofk.data.store import Workspace

    return Workspace.locate(chosen_workspace.get())


def inspect_workspace() -> "Workspace":
    """For a command that only shows what is stored, where a mistyped path would look empty."""
    workspace = open_workspace()
    if not workspace.exists:
        warn(f"There is no workspace at {workspace.path} yet.")
    return workspace


def _printable(text: str) -> str:
    """Names come from other people's files, and must not drive the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(_printable(text))


def warn(text: str, prefix: str = "Warning") -> None:
    print(_printable(f"{prefix}: {text}"), file=sys.stderr)


def print_json(value: Any) -> None:
    from bestofk.data.serial import plain

    print(json.dumps(plain(value), indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns that are never cut short, so that ids can be copied."""
    from rich.console import Console
    from rich.table import Table

    table = Table(*map(_printable, header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_printable, row))
    console = Console(markup=False, emoji=False, highlight=False, width=10_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_audit(audit: "Audit", as_json: bool, *, brief: bool = False) -> None:
    """The audit's own words, ending with the sentence to quote."""
    if as_json:
        print_json(audit)
        return
    say(audit.wording.headline)
    for line in audit.wording.details:
        say(f"  {line}")
    reason = "noise" if audit.verdict == "insufficient" and not audit.budget.se else audit.withheld
    if reason in _SETTLED_BY:
        say(f"  To settle it, give {_SETTLED_BY[reason]}.")
    if not brief:
        _print_board(audit)
    held_out = [*([audit.heldout] if audit.heldout else []), *audit.stress, *audit.replays]
    if held_out:
        say("\nHeld-out evidence")
        for part in held_out:
            say(f"  {part['sentence']}")
    if not brief and audit.findings:
        say("\nFindings")
        for finding in audit.findings:
            option = f" See {finding.figures['option']}." if "option" in finding.figures else ""
            say(f"  [{finding.severity}] {finding.code}: {finding.message}{option}")
    if not brief and audit.requests:
        say("\nQuestions for the authors")
        for number, request in enumerate(audit.requests, 1):
            say(f"  {number}. {request.question}")
    say(f"\n{audit.wording.sentence}")


def _print_board(audit: "Audit") -> None:
    from bestofk.app.views import board

    for table in (
        board.is_board(audit) and board.leaders_table(audit),
        board.frontier_table(audit),
    ):
        if table:
            say(f"\n{table.note}")
            print_table(table.header, table.rows)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error; where that is no terminal, a line every few seconds."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(*columns, console=Console(stderr=True), transient=True) as bars:

        def report(label: str, done: int, total: int | None) -> None:
            if label not in tasks:
                tasks[label] = bars.add_task(_printable(label), total=total)
            bars.update(tasks[label], completed=done, total=total)

        yield report


def _progress_lines() -> Progress:
    import time

    last = time.monotonic()

    def report(label: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last > 2:
            last = time.monotonic()
            warn(f"{done:,}" if total is None else f"{done:,} of {total:,}", prefix=label)

    return report
