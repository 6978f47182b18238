"""What a cell of a paper's table stands for: whose scores it is among, and in which column."""

from dataclasses import dataclass

from bestofk.app.views.printed import candidates_in_columns, places, shown_spans
from bestofk.audits.papers.audited import AuditedPaper
from bestofk.data.errors import InputError, unknown_name
from bestofk.data.markup import without_bold
from bestofk.data.papers import PaperTable
from bestofk.data.records import CellPlace, Score, TaskKey


@dataclass(frozen=True)
class SelectedCell:
    """`covers` holds every place of a cell that spans. A name has no `task`, a header no
    `candidate`, and a score both.
    """

    covers: tuple[CellPlace, ...]
    text: str
    candidate: str | None
    task: TaskKey | None

    @property
    def is_bold(self) -> bool:
        return self.text == f"**{without_bold(self.text)}**"

    @property
    def typed(self) -> str:
        """The text as a person would type it: a cell that is all bold stays so untold."""
        return without_bold(self.text) if self.is_bold else self.text


def table_of(audited: AuditedPaper, key: str) -> PaperTable:
    tables = {table.key: table for table in audited.paper.tables}
    if key not in tables:
        raise unknown_name("table", key, tables, field="table")
    return tables[key]


def cell_at(table: PaperTable, place: CellPlace) -> SelectedCell:
    covers = next((one for one in map(places, shown_spans(table.grid)) if place in one), None)
    if covers is None:
        raise InputError("The table has no such cell.")
    row, column = covers[0]
    text = [*table.grid.rows[row], *[""] * (column + 1)][column]
    scores = {one.cell: one for one in (table.results.scores if table.results else ()) if one.cell}
    if score := scores.get(covers[0]):
        return SelectedCell(tuple(covers), text, score.candidate, score.task_key)

    def first_after(axis: int) -> Score | None:
        """The nearest score along the cell's row (axis 0) or column, unless it spans several."""
        lines = {one[axis] for one in covers}
        after = [one for one in scores if one[axis] in lines and one > covers[0]]
        return scores[min(after)] if after and len({one[axis] for one in after}) == 1 else None

    turned = int(candidates_in_columns(table))
    named, headed = first_after(turned), first_after(1 - turned)
    candidate, task = named.candidate if named else None, headed.task_key if headed else None
    return SelectedCell(tuple(covers), text, candidate, task)
