"""Cells as arrays of numbers, gathered by task whether the table is wide or long."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from bestofk.data.errors import InputError
from bestofk.data.markup import one_spelling, split_marks
from bestofk.data.records import Floats, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.resolver import first_known
from bestofk.ingest.cells import LARGEST_SCORE, Cell, parse_column
from bestofk.ingest.tables.headings import Heading, read_heading
from bestofk.ingest.tables.table import Column, Table, filled_down, rows_by

# What a row says of its scores in a long table: their task and their metric.
Slot = tuple[str, str]

# In `Series.digits`, for a value that was not printed to a fixed number of digits.
UNROUNDED = 99

_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}
_PLAIN_COLUMN = re.compile(r"(?:(?:-?[0-9]{1,20}+(?:\.[0-9]{1,30}+)?+)?+\n)*+")


@dataclass(eq=False)
class Series:
    """A column's numbers: all of them, or in a long table those of one task under one metric.

    Arrays have an entry for each row of the table, NaN where a cell is missing, and `slot` picks
    the series' own rows. `printed` has the cells with more than a number. `beside` has what other
    columns add, by their role, and `singles` the runs or folds behind each value, by their label.
    """

    column: Column
    heading: Heading
    by_row: Floats
    digits: NDArray[np.int8]
    printed: dict[int, Cell] = field(default_factory=dict)
    beside: dict[str, Floats] = field(default_factory=dict)
    singles: dict[str, Floats] = field(default_factory=dict)
    single_role: str = ""
    slot: NDArray[np.intp] | None = None
    task: Task = field(init=False)

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """Its own rows that have a value."""
        rows = np.arange(len(self.by_row)) if self.slot is None else self.slot
        return rows[~np.isnan(self.by_row[rows])]

    @cached_property
    def values(self) -> Floats:
        return self.by_row[self.rows]

    @cached_property
    def cells(self) -> dict[int, Cell]:
        rows = self.rows.tolist() if self.printed else []
        return {row: self.printed[row] for row in rows if row in self.printed}

    @property
    def has_percent(self) -> bool:
        return any(cell.unit == "%" for cell in self.cells.values())

    @property
    def decimals(self) -> int:
        return int(self.digits[self.rows].max())

    @property
    def rounding(self) -> Floats:
        """The most that printing can have moved each row's value."""
        printed = 10.0 ** -self.digits.astype(float) / 2
        return np.where(self.digits == UNROUNDED, 1e-6 * np.abs(self.by_row), printed)


def agree(printed: Floats, worked_out: Floats, slack: Floats) -> float:
    """The share of the rows with both values in which they are the same."""
    both = ~np.isnan(printed + worked_out)
    return float((np.abs(printed - worked_out) <= slack + 1e-9)[both].mean()) if both.any() else 0


def read_series(column: Column, texts: Sequence[str] = ()) -> Series:
    """In print, a cell that cannot be read costs only itself. `texts` replace the column's."""
    table, texts = column.table, texts or column.texts
    lines, decimal = "\n".join(texts) + "\n", table.options.decimal
    if decimal != "," and _PLAIN_COLUMN.fullmatch(lines) and lines.count("\n") == len(texts):
        values = np.array([float(text or "nan") for text in texts])
        digits = np.array([len(text.partition(".")[2]) for text in texts], dtype=np.int8)
        return Series(column, column.heading, values, digits)
    # A paper in English that shows no decimal comma has none.
    others = chain(["0.5"] * table.in_paper, (text for one in table.columns for text in one.texts))
    odd = table.warn if table.grid.typeset else None
    cells = parse_column(texts, column.place, decimal, others, odd)
    units = {cell.unit for cell in cells if cell}
    values, digits = np.full(len(texts), np.nan), np.zeros(len(texts), dtype=np.int8)
    printed = {}
    for row, cell in enumerate(cells):
        if cell and (fault := _fault(cell, units)):
            message = f"{column.place(row)}: {texts[row]!r} {fault}."
            table.fault(message, costs_a_cell=table.grid.typeset)
        elif cell:
            if cell.unit in _MULTIPLES and len(units) > 1:
                cell = Cell(cell.value * _MULTIPLES[cell.unit], bold=cell.bold)
            printed[row], values[row] = cell, cell.value
            digits[row] = UNROUNDED if cell.decimals is None else min(cell.decimals, UNROUNDED)
    return Series(column, column.heading, values, digits, printed)


def _fault(cell: Cell, units: set[str]) -> str | None:
    """Why a number is no score in a column with these units. `900K` and `1.2M` can be compared."""
    if abs(cell.value) > LARGEST_SCORE:
        return "is too large to be a score"
    is_multiple = units <= {"", *_MULTIPLES} and not cell.spread
    if cell.unit not in ("", "%") and len(units) > 1 and not is_multiple:
        return "is in another unit than other cells of its column"
    return None


def score_columns(table: Table) -> list[Series]:
    """With --metric, a fault in another column costs only that column."""
    columns = table.having("score", "heldout")
    asked = [one for one in columns if table.is_wanted(one.label, one.leaf)]
    found = []
    for column in columns:
        try:
            found.append(one := read_series(column))
        except InputError as error:
            if not asked or column in asked:
                raise
            table.warn(f"A column was left out. {error}")
            continue
        is_named = table.is_wanted(one.heading.name, one.heading.metric)
        if column.role == "heldout" or (
            column in asked and (column.says("setting") or not is_named)
        ):
            one.heading = replace(one.heading, name=column.label, metric=column.label)
        if table.grid.format in ("pdf", "text"):
            _warn_of_copying(table, one, is_first=len(found) == 1)
    return found


def _warn_of_copying(table: Table, series: Series, is_first: bool) -> None:
    """Copied text turns 83.0 with footnote 2 into 83.02, and a name's version into a score."""
    rows, place = series.rows, series.column.place
    digits, values = np.sort(series.digits[rows]), np.sort(series.values)
    if len(rows) > 3 and digits[0] == digits[-2] == digits[-1] - 1:
        table.warn(
            f"{place(rows[series.digits[rows].argmax()])}: this number has one digit more than the "
            "rest of its column. Check that the digit is no footnote mark."
        )
    is_far_below = len(rows) > 2 and 1 <= values[0] < min(6, values[1] / 5)
    if is_far_below and is_first and table.grid.format == "text":
        table.warn(
            f"{place(rows[series.values.argmin()])}: {values[0]:g} is far below the rest of its "
            "column. If it is part of the name, write '-' for the row's empty cell."
        )


def row_slots(table: Table, tasks: Sequence[str]) -> list[Slot]:
    """`tasks` are given where sections name them."""

    def down(role: str) -> list[str]:
        for column in table.having(role):
            texts = filled_down(column.texts)
            if not texts[0] and not table.grid.typeset:
                raise InputError(f"{column.place(0)}: the cell is empty.")
            read = {one: split_marks(one, typeset=table.grid.typeset)[0] for one in set(texts)}
            return one_spelling(["" if text == "-" else read[text] for text in texts])
        return [""] * table.height

    splits, metrics = down("split"), down("metric")
    if len(set(splits)) > 1:
        metrics = [
            f"{split} {metric}".strip() for split, metric in zip(splits, metrics, strict=True)
        ]
    return list(zip(tasks or down("task"), metrics, strict=True))


def gather(table: Table, columns: Sequence[Series], slots: Sequence[Slot]) -> list[Series]:
    """One series for each task and metric that has a score."""
    arrays = {slot: np.array(rows) for slot, rows in rows_by(slots).items()}
    found: dict[tuple[str, str], Series] = {}
    for whole in columns:
        for slot, rows in arrays.items():
            if np.isnan(whole.by_row[rows]).all():
                continue
            heading = first = _in_slot(whole.heading, slot, table.context)
            copy = 1
            while (heading.name, heading.metric) in found:
                name = f"{first.full_name} ({(copy := copy + 1)})"
                heading = replace(
                    first, name=name, metric=name if first.is_metric else first.metric
                )
            if copy > 1:
                table.warn(f"Two columns are headed {first.name!r}; one is now {heading.name!r}.")
            found[heading.name, heading.metric] = replace(whole, heading=heading, slot=rows)
    return list(found.values())


def _in_slot(column: Heading, slot: Slot, context: str) -> Heading:
    """A column's heading for the rows that name a task or a metric of their own."""
    task, metric = slot
    if not (task or metric):
        return column
    said = words.words(column.full_name)
    is_value = all(words.says("value", word) or word == "mean" for word in said.split())
    own = "" if is_value or words.says("value", said) else column.full_name
    if own and column.metric and not column.is_metric and task:
        own = f"{own} {column.metric}"
    stated = read_heading((metric,), context)
    if task:
        metric = " ".join(filter(None, [stated.full_name, own]))
        named = read_heading((task,), context)
        heading = replace(named, name=named.full_name, metric=metric) if metric else named
    elif own and not column.is_metric:
        heading = replace(column, metric=f"{stated.full_name} {column.metric}".strip())
    else:
        metric = f"{stated.full_name} {own}".strip()
        heading = Heading(metric, metric, metric)
    return replace(
        heading,
        lower_is_better=first_known(*(one.lower_is_better for one in (stated, column, heading))),
        percent=heading.percent or stated.percent or column.percent,
        levels=tuple(filter(None, (task, *(column.levels if own else ()), slot[1]))),
    )
