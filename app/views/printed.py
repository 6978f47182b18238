"""A paper's table as it was read, with its comparisons marked."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from bestofk.app.views.tallies import STANDINGS, Standing, standing
from bestofk.audits.papers.result import TableAudit
from bestofk.data.pages import Grid, Span
from bestofk.data.papers import PaperTable, Side
from bestofk.data.records import CellPlace

_MARKUP = re.compile(r"\*\*(?P<bold>.+?)\*\*|\^\{(?P<raised>[^{}]*)\}|_\{(?P<lowered>[^{}]*)\}")


@dataclass(frozen=True)
class StyledText:
    """Text in one style: `plain`, `bold`, `raised` or `lowered`."""

    text: str
    style: str = "plain"


@dataclass(frozen=True)
class PrintedCell:
    """`standing` and `sign` mark the score of ours in a comparison, and `rival` the other score.

    `role` is `header`, `score`, `gap` (among scores, and not read as one) or `label`.
    `side` is set on the cells that name a candidate.
    """

    place: Span
    runs: tuple[StyledText, ...]
    role: str
    standing: Standing | None = None
    sign: str = ""
    rival: bool = False
    side: Side | None = None

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True)
class PrintedTable:
    """A place that another cell spans has no cell. `note` explains the marks."""

    rows: tuple[tuple[PrintedCell, ...], ...]
    columns: int
    header_rows: int
    rules: tuple[int, ...]
    note: str
    kind: Literal["printed"] = "printed"


def printed_table(table: PaperTable, audit: TableAudit, sides: Mapping[str, Side]) -> PrintedTable:
    grid, scores = table.grid, table.results.scores if table.results else ()
    scored = {one.cell for one in scores if one.cell}
    first_score = min((row for row, _ in scored), default=grid.header_rows or 1)
    plan = table.results and table.results.plan
    planned = plan.header_rows if plan and plan.candidates_in != "columns" else grid.header_rows
    header_rows = min(first_score, first_score if planned is None else planned)
    of_scores = {column for _, column in scored}
    marked = {one.cell: standing(one) for one in audit.comparisons}
    rivals = {one.rival_cell for one in audit.comparisons}
    named = {place: sides.get(name) for name, place in _name_cells(table).items()}
    rows: list[list[PrintedCell]] = [[] for _ in grid.rows]
    for span in shown_spans(grid):
        place, cells = (span.row, span.column), grid.rows[span.row]
        text = cells[span.column] if span.column < len(cells) else ""
        mark, role = marked.get(place), "gap" if span.column in of_scores else "label"
        cell = PrintedCell(
            span,
            tuple(_runs(text)),
            "score" if place in scored else "header" if span.row < header_rows else role,
            mark,
            STANDINGS[mark].sign if mark else "",
            place in rivals,
            named.get(place),
        )
        rows[span.row].append(cell)
    used = [badge for name, badge in STANDINGS.items() if name in marked.values()]
    key = "; ".join(f"{badge.sign} {badge.lower()}" for badge in used)
    note = f"The authors’ best score is marked: {key}. The rival’s is underlined." if used else ""
    columns = max(map(len, grid.rows), default=0)
    return PrintedTable(tuple(map(tuple, rows)), columns, header_rows, grid.rules, note)


def unspanned(table: PrintedTable) -> list[list[str]]:
    """Rows of text with their marks, for a format that has no spans. The header is one row."""
    texts = {
        place: f"{cell.text} {cell.sign}".strip()
        for row in table.rows
        for cell in row
        for place in places(cell.place)[: None if cell.role == "header" else 1]
    }
    columns = range(table.columns)
    rows = [[texts.get((row, at), "") for at in columns] for row in range(len(table.rows))]
    above = rows[: table.header_rows]
    header = [" ".join(dict.fromkeys(row[at] for row in above)).strip() for at in columns]
    return [header, *rows[table.header_rows :]]


def shown_spans(grid: Grid) -> Iterator[Span]:
    """The cells in reading order. A span is kept only while all its places read the same."""
    texts = {(at, to): text for at, row in enumerate(grid.rows) for to, text in enumerate(row)}
    spans = {(one.row, one.column): one for one in grid.spans}
    covered: set[CellPlace] = set()
    width = max(map(len, grid.rows), default=0)
    for place in ((row, column) for row in range(len(grid.rows)) for column in range(width)):
        if place not in covered:
            span = spans.get(place, Span(*place))
            if any(one in covered or texts.get(one) != texts.get(place) for one in places(span)):
                span = Span(*place)
            covered.update(places(span))
            yield span


def places(span: Span) -> list[CellPlace]:
    rows, columns = range(span.rows), range(span.columns)
    return [(span.row + down, span.column + across) for down in rows for across in columns]


def candidates_in_columns(table: PaperTable) -> bool:
    plan = table.results and table.results.plan
    return bool(plan and plan.candidates_in == "columns")


def _name_cells(table: PaperTable) -> dict[str, CellPlace]:
    """For each candidate, the cell before its first score that has most words of its name."""
    if table.results is None:
        return {}
    turned, rows, found = candidates_in_columns(table), table.grid.rows, {}
    first = {one.candidate: one.cell for one in reversed(table.results.scores) if one.cell}
    for candidate in table.results.candidates:
        if candidate.name in first:
            row, column = first[candidate.name]
            before = [(at, column) for at in range(row)] if turned else []
            before += [] if turned else [(row, at) for at in range(column)]
            words = _words(candidate.label or candidate.name)
            shared = [
                (len(words & _words(rows[at][to])), (-at, to))
                for at, to in before
                if to < len(rows[at])
            ]
            count, (up, across) = max(shared, default=(0, (0, 0)))
            if count:
                found[candidate.name] = (-up, across)
    return found


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _runs(text: str, style: str = "plain") -> Iterator[StyledText]:
    start = 0
    for found in _MARKUP.finditer(text):
        if found.start() > start:
            yield StyledText(text[start : found.start()], style)
        inner = str(found.lastgroup)
        yield from _runs(found[inner], inner)
        start = found.end()
    if text[start:]:
        yield StyledText(text[start:], style)
