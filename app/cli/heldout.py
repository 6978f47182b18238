"""`bestofk heldout`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bestofk.app.cli.common import (
    ClaimArgument,
    JsonFlag,
    open_workspace,
    print_audit,
    progress_bar,
    warn,
)
from bestofk.app.cli.reading import with_read_flags
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions


def register(app: typer.Typer) -> None:
    app.command()(with_read_flags(heldout))


def heldout(
    claim: ClaimArgument,
    scores: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="Scores on data that chose nothing.")
    ] = None,
    n: Annotated[int | None, typer.Option("--n", min=1, help="Items in each of its tasks.")] = None,
    label: Annotated[
        str | None, typer.Option(help="Its name, else the file's. Another label adds a table.")
    ] = None,
    perturbed: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The scores are on a changed copy.")
    ] = None,
    rerun: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The same tasks at another scale or seed.")
    ] = None,
    task: Annotated[list[str] | None, typer.Option(help="A task to keep. Repeatable.")] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="THEIRS=OURS", help="A candidate's two names. Repeatable."),
    ] = None,
    segments: Annotated[Path | None, typer.Option(help="A table of item and segment.")] = None,
    train: Annotated[Path | None, typer.Option(help="Training rows, to find duplicates.")] = None,
    test: Annotated[Path | None, typer.Option(help="The held-out rows, one an item.")] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Take an attached table off again.")
    ] = None,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> None:
    """Attach scores from data that took no part in the choice, and audit the claim again."""
    from bestofk.app.workflows import claims
    from bestofk.app.workflows import heldout as workflow
    from bestofk.data.claims import parse_claim
    from bestofk.ingest.reading import read_sources
    from bestofk.ingest.sources.local import read_file
    from bestofk.ingest.sources.remote import without_credentials

    workspace = open_workspace()
    if remove is not None and scores is None:
        return print_audit(workflow.detach(workspace, claim, remove), as_json)
    if scores is None or remove is not None:
        raise InputError("Give either --scores SOURCE or --remove LABEL.", field="scores")
    named = {"heldout": label, "perturbed": perturbed, "rerun": rerun}
    given = [{"role": role, "label": name} for role, name in named.items() if name is not None]
    if len(given) > 1:
        raise InputError("Give only one of --label, --perturbed and --rerun.", field="label")
    claims.get_entry(workspace, claim)
    with progress_bar() as progress:
        results = read_sources([scores], options, cache=workspace.cache, progress=progress)
    for message in results.warnings:
        warn(message)
    results = workflow.narrowed(results, task or [], _pairs(match or []))
    if segments:
        results = workflow.with_segments(results, read_file(segments, str(segments)))
    if train and test:
        rows = (read_file(path, str(path)) for path in (train, test))
        results = workflow.with_overlap(results, *rows)
    elif train or test:
        raise InputError("Give --train and --test together.", field="test")
    place = given[0] if given else {"role": "heldout"}
    values = {"source": without_credentials(scores), **place, "n": n, **asdict(options)}
    table = parse_claim({"id": claim, "tables": [values]}).tables[0]
    return print_audit(workflow.attach_heldout(workspace, claim, results, table), as_json)


def _pairs(matches: list[str]) -> dict[str, str]:
    for pair in matches:
        if "=" not in pair:
            raise InputError(f"--match takes THEIRS=OURS, not {pair!r}.", field="match")
    return dict(pair.rsplit("=", 1) for pair in matches)
