"""A page and the user's corrections, as a paper."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from bestofk.data.errors import InputError
from bestofk.data.markup import plain
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid, Page
from bestofk.data.papers import Corrections, Paper, PaperTable, TableCorrections
from bestofk.data.plans import TablePlan
from bestofk.data.records import Results
from bestofk.ingest.papers.customs import qualified_headers
from bestofk.ingest.papers.facts import find_facts
from bestofk.ingest.papers.turning import (
    column_of_methods,
    contested_headers,
    has_metrics_as_candidates,
    has_metrics_as_rows,
    heads_some_columns,
    is_candidate,
    marked_headers,
    method_names,
)
from bestofk.ingest.reading import read_grid


def understand_paper(page: Page, corrections: Corrections) -> Paper:
    """A table that cannot be read is kept with its problem, and costs no other."""
    names = corrections.ours or method_names(page)
    tables = tuple(
        _understand(page, key, grid, corrections.of(key), names)
        for key, grid in zip(_keys(page.grids), page.grids, strict=True)
    )
    return Paper(page.title, page.passages, tables, find_facts(page, tables), corrections)


def _keys(grids: Sequence[Grid]) -> Iterator[str]:
    """The printed number, with a count where several grids share it or have none."""
    sharing, seen = Counter(grid.label for grid in grids), Counter[str]()
    for grid in grids:
        seen[grid.label] += 1
        is_alone = grid.label and sharing[grid.label] == 1
        yield grid.label if is_alone else f"{grid.label or 'unnumbered'}-{seen[grid.label]}"


def _understand(
    page: Page, key: str, grid: Grid, corrections: TableCorrections, names: Sequence[str]
) -> PaperTable:
    grid = _corrected(grid, corrections)
    options = ReadOptions(plan=TablePlan(header_rows=corrections.header_rows))
    try:
        results = read_grid(grid, replace(options, candidates_in=corrections.candidates_in))
    except InputError as error:
        return PaperTable(key, grid, None, str(error))
    if corrections.candidates_in is None:
        methods = [*names, *contested_headers(page, grid, results), *marked_headers(results)]
        results = _turned(grid, options, results, methods) or results
    column, labels = column_of_methods(results, names), qualified_headers(page, key, grid, results)
    if results.plan and (column or labels):
        rows = [[labels.get(plain(text), text) for text in row] for row in grid.rows]
        options = replace(options, name_column=column, candidates_in=results.plan.candidates_in)
        with suppress(InputError):
            results = read_grid(replace(grid, rows=rows), options)
    return PaperTable(key, grid, results)


def _turned(
    grid: Grid, options: ReadOptions, results: Results, names: Sequence[str]
) -> Results | None:
    """The table read the other way, if only that makes the paper's method a candidate."""
    if len(results.candidates) > 1 and any(is_candidate(name, results) for name in names):
        return None
    heading = [name for name in names if heads_some_columns(name, results)]
    # One row alone compares nothing, so its columns are what is compared.
    is_one_row = len(results.candidates) == 1 and has_metrics_as_rows(grid)
    for name in heading or [results.tasks[-1].name] * is_one_row:
        for candidates_in in ("columns", "rows"):
            with suppress(InputError):
                turned = read_grid(grid, replace(options, candidates_in=candidates_in))
                if is_candidate(name, turned) and not has_metrics_as_candidates(turned):
                    return turned
    return None


def _corrected(grid: Grid, corrections: TableCorrections) -> Grid:
    if texts := {(cell.row, cell.column): cell.text for cell in corrections.cells}:
        rows = [
            [texts.get((row, column), text) for column, text in enumerate(cells)]
            for row, cells in enumerate(grid.rows)
        ]
        grid = replace(grid, rows=rows, fault=None)
    if corrections.header_rows is not None:
        grid = replace(grid, header_rows=corrections.header_rows)
    return grid
