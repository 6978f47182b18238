"""`bestofk ledger`: the commands that read files into a ledger or make something from it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bestofk.app.cli.common import (
    JsonFlag,
    open_workspace,
    print_audit,
    print_json,
    progress_bar,
    say,
    warn,
)
from bestofk.data.files import write_whole
from bestofk.data.options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

# `data.ledger` has this name too, but is too slow to import for every command.
DEFAULT = "default"

LedgerOption = Annotated[str, typer.Option(help="Which ledger of the workspace.")]
SetArgument = Annotated[str, typer.Argument(metavar="SET", help="The name of a set of data.")]


def import_log(
    name: SetArgument,
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="A search log or checkpoint history.")
    ],
    prefix: Annotated[str, typer.Option(help="Put before each name, to tell runs apart.")] = "",
    task: Annotated[list[str] | None, typer.Option(help="A task to average. Repeatable.")] = None,
    ledger: LedgerOption = DEFAULT,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> None:
    """Add a log's trials as looks at SET. Those already in the ledger are left out."""
    from bestofk.app.workflows.ledger.importing import import_looks
    from bestofk.ingest.reading import read_sources

    workspace = open_workspace()
    with progress_bar() as progress:
        read = partial(read_sources, sources, cache=workspace.cache, progress=progress)
        imported = import_looks(workspace, ledger, name, read, options, prefix, task or ())
    for warning in imported.warnings:
        warn(warning)
    print_json(imported) if as_json else say(imported.sentence)


def _read_sets(sources: list[str], by: str | None) -> dict[str, "pd.DataFrame"]:
    from bestofk.app.workflows.ledger.splitting import gather_sets
    from bestofk.ingest.sources.local import read_file

    named = []
    for source in sources:
        name, _, path = source.partition("=")
        if not path or Path(source).exists():
            name, path = "", source
        named.append((name, read_file(Path(path), path)))
    return gather_sets(named, by)


def split(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SET=FILE...", help="Each set's rows. SET defaults to the file's name."
        ),
    ],
    by: Annotated[str | None, typer.Option(help="The column that names each row's set.")] = None,
    group: Annotated[
        list[str] | None, typer.Option(help="A column of groups, such as patient. Repeatable.")
    ] = None,
    time: Annotated[str | None, typer.Option(help="A column of dates or times.")] = None,
    key: Annotated[
        list[str] | None, typer.Option(help="Compare rows by this column only. Repeatable.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(help="Compare rows without this column. Repeatable.")
    ] = None,
    require: Annotated[
        Literal["clean"] | None, typer.Option(help="Exit with 1 if anything crosses.")
    ] = None,
    ledger: LedgerOption = DEFAULT,
    as_json: JsonFlag = False,
) -> None:
    """Find rows, groups and time ranges that cross from one role to another."""
    from bestofk.app.workflows.ledger.splitting import check_sets
    from bestofk.audits.ledger.splits import SplitColumns

    columns = SplitColumns(tuple(key or ()), tuple(ignore or ()), tuple(group or ()), time)
    report = check_sets(open_workspace(), ledger, _read_sets(sources, by), columns)
    if as_json:
        print_json(report)
    else:
        say("\n  ".join([report.sentence, *(one.text for one in report.crossings), *report.notes]))
    if require and not report.clean:
        raise typer.Exit(1)


def claim(
    baseline: Annotated[
        list[str] | None, typer.Option(help="A candidate that is a baseline. Repeatable.")
    ] = None,
    se: Annotated[float | None, typer.Option(help="The standard error of each score.")] = None,
    ledger: LedgerOption = DEFAULT,
    as_json: JsonFlag = False,
) -> None:
    """Audit the ledger as a claim with its true k, and store it."""
    from bestofk.app.workflows.ledger.claiming import open_as_claim

    audit = open_as_claim(open_workspace(), ledger, baseline or (), se)
    if not as_json:
        warn(f"Stored as {audit.claim}", prefix="Note")
    print_audit(audit, as_json)


def statement(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the text to this file.")
    ] = None,
    ledger: LedgerOption = DEFAULT,
    as_json: JsonFlag = False,
) -> None:
    """Print a statement for a paper or model card: both scores, their gap, n and k."""
    from bestofk.app.workflows.ledger.entries import open_ledger
    from bestofk.audits.ledger.statement import write_statement

    written = write_statement(open_ledger(open_workspace(), ledger))
    if output is not None:
        write_whole(output, f"{written.text}\n".encode())
    if as_json:
        print_json(written)
    else:
        say(written.text if output is None else f"Wrote {output}.")
