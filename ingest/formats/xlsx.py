"""Excel workbooks: one grid a sheet."""

import io
import re
import warnings
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from bestofk.data import limits
from bestofk.data.errors import InputError, name_some
from bestofk.data.markup import bold
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.records import Guess
from bestofk.ingest.cells import is_number
from bestofk.ingest.formats.building import numbered, padded, trimmed
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.signatures import is_xlsx
from bestofk.ingest.sources import archives
from bestofk.ingest.sources.document import Document

_HIDDEN = re.compile(r'<(?:\w+:)?(?:row|col) [^<>]*?\bhidden="(?:1|true)"[^<>]*')
_ATTRIBUTE = re.compile(r' (r|min|max)="(\d+)"')


def _number(value: float, number_format: str) -> str:
    """All the digits that are stored, and the zeros and percent sign that the format adds."""
    shown = re.sub(r'"[^"]*"|\\.|\[[^\]]*\]', "", number_format).partition(";")[0]
    digits = Decimal(f"{value:.15g}").scaleb(2 if "%" in shown else 0)
    if not digits.is_finite() or abs(digits.adjusted()) > 15:
        return str(value)
    whole, _, decimals = f"{digits:f}".partition(".")
    zeros = re.search(r"\.(0+)", shown)
    decimals = decimals.ljust(len(zeros[1]) if zeros else 0, "0")
    return whole + (f".{decimals}" if decimals else "") + ("%" if "%" in number_format else "")


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    text = _number(value, cell.number_format) if isinstance(value, int | float) else str(value)
    is_bold = cell.row > 1 and cell.font and cell.font.b and is_number(text)
    return bold(text) if is_bold else " ".join(text.split())


def _sheet(values: Any, formulas: Any, origin: str) -> list[list[str]]:
    # A sheet's stated size can be wrong, and would cut the rows short.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows, cells = [], 0
    for row, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        cells += len(row) or 1
        limits.require_within(cells, limits.MAX_TABLE_CELLS, "cells", origin)
        for cell, source in zip(row, written, strict=True):
            if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise InputError(
                    f"{origin}, sheet {values.title!r}, cell {source.coordinate}: the formula has "
                    "no saved value. Open the workbook in a spreadsheet program and save it."
                )
        texts = [_text(cell) for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        rows.append(texts)
    return rows


def _sheet_grid(values: Any, formulas: Any, origin: str) -> Grid:
    """The sheet as it is seen: merged labels repeated, and hidden rows and columns left out."""
    from openpyxl.utils import range_boundaries

    rows = padded(_sheet(values, formulas, origin), origin)
    # A workbook that is opened for reading only does not tell its layout.
    with values._get_source() as stream:
        xml = stream.read().decode(errors="replace")
    for merged in re.findall(r'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        left, top, right, bottom = (int(edge or 1) for edge in range_boundaries(merged))
        covered = rows[top - 1 : bottom]
        if covered and left <= len(covered[0]) and not is_number(label := covered[0][left - 1]):
            for row in covered:
                row[left - 1 : right] = [label] * len(row[left - 1 : right])
    hidden = [dict(_ATTRIBUTE.findall(tag)) for tag in _HIDDEN.findall(xml)]
    lost_rows = {int(one["r"]) - 1 for one in hidden if "r" in one}
    bounds = [(int(one["min"]) - 1, int(one["max"])) for one in hidden if "min" in one]
    lines = [index + 1 for index in range(len(rows)) if index not in lost_rows]
    shown = [
        at
        for at in range(len(rows[0]) if rows else 0)
        if not any(first <= at < last for first, last in bounds)
    ]
    names = [next(filter(None, row), "") for index, row in enumerate(rows) if index in lost_rows]
    columns = (column for at, column in enumerate(zip(*rows, strict=True)) if at not in shown)
    headers = [next(filter(None, column), "") for column in columns]
    guesses = tuple(
        Guess(
            f"Hidden {kind} were not read: {name_some(filter(None, lost))}. Unhide any that count."
        )
        for kind, lost in (("rows", names), ("columns", headers))
        if any(lost)
    )
    seen = [[rows[line - 1][at] for at in shown] for line in lines]
    return Grid("xlsx", origin, seen, guesses=guesses, lines=lines)


def _sheets(document: Document) -> dict[str, Grid]:
    from openpyxl import load_workbook

    values, formulas = (
        load_workbook(io.BytesIO(document.content), read_only=True, data_only=data_only)
        for data_only in (True, False)
    )
    return {
        sheet.title: _sheet_grid(sheet, formulas[sheet.title], document.origin)
        for sheet in values.worksheets
        if sheet.sheet_state == "visible"
    }


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    archives.zip_names(document)  # Refuses a workbook that unpacks past the limit.
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = _sheets(document)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise.
        raise InputError(f"{document.origin}: damaged or cut-off workbook ({error}).") from None
    grids = [
        trimmed(replace(grid, caption=f"Sheet {title}." if len(sheets) > 1 else ""))
        for title, grid in sheets.items()
    ]
    return numbered(grids, options) or [grid for grid in grids if grid.rows][:1]


XLSX = TableFormat("xlsx", is_xlsx, _grids)
