"""Papers in PDF, read from the positions of their characters since they rule few lines."""

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid, Page
from bestofk.ingest.formats.building import could_hold_results
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.signatures import is_pdf
from bestofk.ingest.sources.document import Document

__all__ = ["PDF", "table_picture"]


def _page(document: Document, options: ReadOptions) -> Page:
    # pdfium is loaded only when there is a PDF to read.
    from bestofk.ingest.formats.pdf.paper import read_pdf

    return read_pdf(document, options)


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    grids = _page(document, options).grids
    asked = [grid for grid in grids if grid.fault and grid.number == options.table]
    if tables := asked or [grid for grid in grids if could_hold_results(grid, options.items)]:
        return tables
    raise InputError(
        f"{document.origin}: no table was found in the PDF. If it is a picture, type it in; "
        "otherwise paste its text, or give the paper's LaTeX or HTML."
    )


def table_picture(content: bytes, grid: Grid) -> bytes:
    """A grid's table as the PDF prints it, upright, as a PNG. Without a region, its whole page."""
    from bestofk.ingest.formats.pdf.opening import picture_of

    return picture_of(content, grid)


PDF = TableFormat("pdf", is_pdf, _grids, _page)
