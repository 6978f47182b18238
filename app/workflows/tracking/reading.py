"""Reading a board's source and its file of dates."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bestofk.audits.tracking.dates import date_column, with_dates
from bestofk.data.boards import Board
from bestofk.data.dates import read_dates
from bestofk.data.errors import InputError, name_some
from bestofk.data.pages import Grid
from bestofk.data.progress import Progress
from bestofk.data.records import Results
from bestofk.ingest.reading import list_tables, read_sources
from bestofk.ingest.sources.loading import load_documents


def read_board(board: Board, progress: Progress) -> tuple[Results, list[str]]:
    """The board as its source shows it now, with its entries dated, and any warnings."""
    # With no earlier copy to fall back on, a server that is down cannot pass as unchanged.
    with TemporaryDirectory(prefix="bestofk-") as folder:
        options, cache = board.table.read_options(), Path(folder)
        results = read_sources([board.source], options, cache=cache, progress=progress)
        documents = load_documents(board.dates, cache=cache) if board.dates else []
    given: dict[str, str] = {}
    names = {candidate.name for candidate in results.candidates}
    for document in documents:
        given |= _dates(list_tables(document)[0], names)
        results = replace(results, sources=(*results.sources, document.source))
    results, warnings = with_dates(results, given)
    return results, [*results.warnings, *warnings]


def _dates(grid: Grid, names: set[str]) -> dict[str, str]:
    """Names are in the column that holds most entries; a file of two columns needs no header."""
    header = list(grid.rows[0])
    rows = [[cell.strip() for cell in row] + [""] * len(header) for row in grid.rows]
    matches = [sum(row[column] in names for row in rows) for column in range(len(header))]
    if not any(matches):
        raise InputError(
            f"{grid.origin} names no entry of the board, such as {name_some(sorted(names), 2)}.",
            field="dates",
        )
    name_at, titled = matches.index(max(matches)), date_column(header)
    if titled is None and len(header) != 2:
        raise InputError(f"{grid.origin}: no column is named 'date'.", field="dates")
    date_at = 1 - name_at if titled is None else header.index(titled)
    dated = {at: row for at, row in enumerate(rows) if row[name_at] in names and row[date_at]}
    read, dates = read_dates([row[date_at] for row in dated.values()]), dict[str, str]()
    for (at, row), date in zip(dated.items(), read.iso, strict=True):
        if not date and read.problem:
            raise InputError(f"{grid.place(at)}: {read.problem}", field="dates")
        if date and dates.setdefault(row[name_at], date) != date:
            raise InputError(f"{grid.place(at)}: {row[name_at]!r} has two dates.", field="dates")
    return dates
