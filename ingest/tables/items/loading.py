"""Rows of text to arrays. This reads anything, and names the place of whatever it cannot."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.records import Floats
from bestofk.ingest.cells import TRUTH, is_missing, parse_cell
from bestofk.ingest.tables.rules.items import cluster_column, conditions
from bestofk.ingest.tables.table import Column, Table

_BATCH_CELLS = 200_000
# What a column labels, by its role.
_LABELS = {"name": "candidate", "item": "item", "run": "run", "fold": "run", "repeat": "run"} | {
    role: role for role in ("sample", "date", "task", "segment", "split", "metric")
}


@dataclass(frozen=True)
class Coded:
    """A column of labels: its distinct names as first met, and each row's position among them."""

    names: Sequence[str]
    codes: NDArray[np.int32]

    def per_row(self) -> list[str]:
        return [self.names[code] for code in self.codes.tolist()]

    def label_each(self, labels: "Coded") -> tuple[list[str], list[str]]:
        """What another column says in each name's rows, and the first name whose rows differ."""
        codes = np.zeros(len(self.names), dtype=np.int32)
        codes[self.codes] = labels.codes
        differing = self.codes[codes[self.codes] != labels.codes][:1]
        return Coded(labels.names, codes).per_row(), Coded(self.names, differing).per_row()


@dataclass(frozen=True)
class Loaded:
    """A table's `label_columns`, and its scores as rows x columns."""

    labels: dict[str, Coded]
    values: Floats


def key_of(column: Column) -> str:
    """Where `Loaded` keeps a column whose role several can have."""
    return f"column_{column.index}"


def label_columns(table: Table) -> dict[str, Column]:
    """The columns that say what a row's scores are of, by what they label."""
    found = {_LABELS[one.role]: one for one in table.having(*_LABELS)}
    found |= {key_of(one): one for one in (*table.having("label"), *conditions(table))}
    return found | ({"cluster": cluster} if (cluster := cluster_column(table)) else {})


def _outcome(text: str, decimal: str) -> float | None:
    """A cell's score, NaN if it is missing, and None if it is neither."""
    if (truth := TRUTH.get(text.strip().lower())) is not None:
        return truth
    cell = parse_cell(text.strip(), decimal)
    if cell is not None:
        return cell.value if cell.unit in ("", "%") else None
    return math.nan if is_missing(text) else None


def _numbers(texts: list[str], decimal: str, place: Callable[[int], str]) -> Floats:
    joined = "".join(texts)
    if len(joined) == len(texts) and joined.isascii() and joined.isdigit() and "" not in texts:
        return np.frombuffer(joined.encode(), np.uint8) - np.float64(ord("0"))
    if decimal == "." and "_" not in joined:
        try:
            return np.array([text or "nan" for text in texts], dtype=np.float64)
        except ValueError:
            pass  # Some cell needs the full parser.
    known = {text: _outcome(text, decimal) for text in dict.fromkeys(texts)}
    for text, value in known.items():
        if value is None:
            raise InputError(
                f"{place(texts.index(text))}: {text[:60]!r} is not a number, true or false. "
                "Correct it, or leave the cell empty."
            )
    return np.array([known[text] for text in texts], dtype=np.float64)


def load_rows(
    rows: Iterable[tuple[int, Sequence[str]]], table: Table, place: Callable[[int], str]
) -> Loaded:
    """Load rows, each with the number that `place` turns into words, a batch at a time."""
    labels, columns = label_columns(table), [one.index for one in table.having("score")]
    width, decimal = len(columns), table.options.decimal or "."
    is_block = columns[-1] - columns[0] + 1 == width
    pick = itemgetter(slice(columns[0], columns[-1] + 1)) if is_block else itemgetter(*columns)
    names: dict[str, dict[str, int]] = {role: {} for role in labels}
    codes: dict[str, list[NDArray[np.int32]]] = {role: [] for role in labels}
    blocks: list[Floats] = []
    remaining, cells = iter(rows), 0
    while batch := list(islice(remaining, 1 + _BATCH_CELLS // len(table.columns))):
        cells += len(batch) * width
        limits.require_within(cells, limits.MAX_ITEM_CELLS, "cells", place(batch[-1][0]))
        texts: list[str] = []
        for _, row in batch:
            texts += pick(row)

        def cell_place(index: int, batch: list[tuple[int, Sequence[str]]] = batch) -> str:
            column = table.columns[columns[index % width]].leaf
            return f"{place(batch[index // width][0])}, column {column!r}"

        blocks.append(_numbers(texts, decimal, cell_place).reshape(-1, width))
        for role, column in labels.items():
            known = names[role]
            found = [known.setdefault(row[column.index].strip(), len(known)) for _, row in batch]
            if role in ("candidate", "item") and "" in known:
                raise InputError(
                    f"{place(batch[found.index(known[''])][0])}: the {role} has no name."
                )
            codes[role].append(np.array(found, dtype=np.int32))
    coded = {role: Coded(list(names[role]), np.concatenate(codes[role])) for role in names}
    return Loaded(coded, np.concatenate(blocks))
