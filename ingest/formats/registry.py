"""Tables as people publish them: which container a document is, and which of its tables counts."""

from collections.abc import Sequence
from dataclasses import replace

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.records import Guess
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.delimited import CSV, TSV
from bestofk.ingest.formats.json import JSON
from bestofk.ingest.formats.jsonl import JSONL
from bestofk.ingest.formats.latex import LATEX
from bestofk.ingest.formats.main_table import main_table
from bestofk.ingest.formats.markdown import MARKDOWN
from bestofk.ingest.formats.parquet import PARQUET
from bestofk.ingest.formats.pdf import PDF
from bestofk.ingest.formats.signatures import is_latex_document
from bestofk.ingest.formats.text.pasted import KEYED_TEXT, TEXT
from bestofk.ingest.formats.web.page import HTML
from bestofk.ingest.formats.xlsx import XLSX
from bestofk.ingest.formats.yaml import YAML
from bestofk.ingest.sources.document import Document

# In order of detection. The last takes whatever is left, and says why it holds no table.
TABLE_FORMATS: tuple[TableFormat, ...] = (
    PDF, XLSX, PARQUET, JSONL, JSON, YAML, HTML, LATEX, MARKDOWN, KEYED_TEXT, CSV, TSV, TEXT,
)  # fmt: skip


class SeveralTablesError(InputError):
    """A document holds more than one table, and none was picked."""

    def __init__(self, origin: str, grids: Sequence[Grid]) -> None:
        lines = "\n".join(f"  {describe_table(grid)}" for grid in grids)
        super().__init__(
            f"{origin} holds {len(grids)} tables. Pick one with --table N:\n{lines}", field="table"
        )
        self.grids = grids


def describe_table(grid: Grid) -> str:
    page = f"page {grid.page}, " if grid.page else ""
    caption = grid.caption or "no caption"
    shown = caption if len(caption) <= 110 else f"{caption[:109]}…"
    if grid.part and grid.part not in shown:
        shown = f"({grid.part}) {shown}"
    return f"{grid.number}: {page}{len(grid.rows)} rows, {shown}"


def find_format(document: Document, options: ReadOptions) -> TableFormat:
    """The format that --format names, else the first that the content matches."""
    named = (one for one in TABLE_FORMATS if one.name == options.format)
    if found := next(named, None):
        return found
    if is_latex_document(document):
        return LATEX
    return next(one for one in TABLE_FORMATS if one.matches(document))


def pick_table(grids: Sequence[Grid], origin: str, options: ReadOptions) -> Grid:
    """The grid that --table names, or the only one, or the only board."""
    if not grids:
        raise InputError(f"{origin}: no table was found.", field="source")
    if options.table is None and len(grids) > 1:
        if (main := main_table(grids)) is None:
            raise SeveralTablesError(origin, grids)
        others = "; ".join(describe_table(grid) for grid in grids[:12] if grid is not main)
        message = f"Table {main.number} of {len(grids)} was read as the board. Not read: {others}."
        return replace(main, guesses=(*main.guesses, Guess(message, "--table", close_call=True)))
    for grid in grids:
        if options.table in (None, grid.number):
            if grid.fault:
                raise InputError(grid.fault)
            return grid
    numbers = ", ".join(str(grid.number) for grid in grids)
    raise InputError(
        f"{origin} has no table {options.table}. --table can be {numbers}.", field="table"
    )
