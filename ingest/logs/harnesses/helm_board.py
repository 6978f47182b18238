"""A HELM leaderboard, as its site stores it: groups/<name>.json, a list of tables."""

from collections.abc import Sequence
from dataclasses import replace

from bestofk.data.errors import InputError
from bestofk.data.records import Results, Task
from bestofk.ingest.logs.fields import Fields, listing, mapping, number, objects, text
from bestofk.ingest.logs.harnesses.assembly import assemble
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log, numbered_table
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document


def _tables(document: Document) -> list[Fields]:
    return [
        table
        for table in objects(document.json) or [mapping(document.json)]
        if "rows" in table and any("value" in cell for cell in objects(table.get("header")))
    ]


def _read(documents: Sequence[Document], log: Log) -> Results:
    reports: list[Report] = []
    for document in documents:
        tables, chosen = _tables(document), log.options.table or 1
        table = numbered_table(tables, chosen, document.origin)
        if len(tables) > 1:
            title = text(table.get("title"))
            log.guess(f"Read table {chosen} of {len(tables)}, {title!r}.", "--table")
        reports += _reports(table, document)
    # Its columns name no metric to rank by.
    return replace(assemble(log, reports), kind="leaderboard", default_metric=None)


def _reports(table: Fields, document: Document) -> list[Report]:
    tasks = [_task(mapping(cell)) for cell in table["header"][1:]]
    parts = tuple(task.name for task in tasks if not task.aggregate)
    tasks = [replace(task, parts=parts) if task.aggregate else task for task in tasks]
    reports = []
    for row_number, row in enumerate(listing(table["rows"]), 1):
        cells = [mapping(cell).get("value") for cell in listing(row)]
        if len(cells) != len(tasks) + 1:
            raise InputError(f"{document.origin}, row {row_number}: it does not fit the header.")
        report = Report(document.origin, document.name, text(cells[0]) or f"row {row_number}")
        for task, value in zip(tasks, map(number, cells[1:]), strict=True):
            if value is not None:
                report.add(task, value)
        reports.append(report)
    if not reports:
        raise InputError(f"{document.origin}: the table has no rows.")
    return reports


def _task(cell: Fields) -> Task:
    name, lower = text(cell.get("value")), cell.get("lower_is_better")
    # A mean win rate depends on who else is listed, and has no error over items.
    is_mean = name.casefold().startswith("mean ")
    return Task(
        name,
        lower_is_better=lower if isinstance(lower, bool) else None,
        proportion=False if is_mean else None,
        aggregate=is_mean,
    )


READER = Reader(
    "helm-board",
    [Signature(mentions=("header", "rows", "value"), test=lambda one: bool(_tables(one)))],
    _read,
    "a table with a header and rows",
)
