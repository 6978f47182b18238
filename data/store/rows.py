"""Rows in and out of any table. Values always travel as parameters, never as SQL."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from bestofk.data.digest import encodable
from bestofk.data.store.workspace import Connection

# Rows travel this many at a time, since DuckDB needs many times a text's size to parse it.
BATCH_ROWS = 20_000
# An open store always has today's format, so a table's columns are asked for once.
_COLUMN_TYPES: dict[str, dict[str, str]] = {}


def insert_rows(db: Connection, table: str, rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert in bulk, by column name."""
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        insert_columns(db, table, {name: [row[name] for row in batch] for name in batch[0]})


def insert_columns(db: Connection, table: str, columns: Mapping[str, list[Any]]) -> None:
    """Insert one batch of rows. The table's own types apply, so none is guessed."""
    kinds = _column_types(db, table)
    selected, parameters = list[str](), list[str]()
    for name, values in columns.items():
        # A column of one value is sent once. The first is sent whole, and so counts the rows.
        uniform = bool(selected) and values.count(values[0]) == len(values)
        parsed = "from_json_strict(?, ?)[1]" if uniform else "unnest(from_json_strict(?, ?))"
        selected.append(f'{parsed} AS "{name}"')
        payload = json.dumps(values[:1] if uniform else values, default=encodable, allow_nan=False)
        parameters += [payload, json.dumps([kinds[name]])]
    db.execute(f"INSERT INTO {table} BY NAME SELECT {', '.join(selected)}", parameters)


def select_columns(db: Connection, table: str, dataset: str) -> Iterator[dict[str, list[Any]]]:
    """A dataset's rows in order, a batch at a time. Equal texts share their memory."""
    names = [name for name in _column_types(db, table) if name not in ("dataset", "position")]
    # As one text a column, values reach Python many times faster than row by row.
    texts = ", ".join(f'to_json(list("{name}"))' for name in ("position", *names))
    query = f"SELECT {texts} FROM {table} WHERE dataset = $1 AND position BETWEEN $2 AND $2 + $3"
    count = db.execute(f"SELECT count(*) FROM {table} WHERE dataset = ?", [dataset]).fetchall()
    for first in range(0, count[0][0], BATCH_ROWS):
        positions, *columns = db.execute(query, [dataset, first, BATCH_ROWS - 1]).fetchall()[0]
        order = np.argsort(json.loads(positions)).tolist()
        yield {name: _parsed(text, order) for name, text in zip(names, columns, strict=True)}


def _parsed(text: str, order: list[int]) -> list[Any]:
    # Most columns of most tables are empty.
    for spelling, value in (("null", None), ("[]", ())):
        if text == f"[{','.join([spelling] * len(order))}]":
            return [value] * len(order)
    values = list(map(json.loads(text).__getitem__, order))
    kinds = set(map(type, values))
    if list in kinds:
        return [value if value is None else tuple(value) for value in values]
    return list(map(sys.intern, values)) if kinds == {str} else values


def _column_types(db: Connection, table: str) -> dict[str, str]:
    if table not in _COLUMN_TYPES:
        columns = db.execute(f"SELECT * FROM {table} LIMIT 0").description
        _COLUMN_TYPES[table] = {name: str(kind) for name, kind, *_ in columns}
    return _COLUMN_TYPES[table]


def select_rows(db: Connection, query: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
    cursor = db.execute(query, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def next_id(db: Connection, table: str) -> int:
    """Safe without a sequence, because transactions take turns."""
    return int(db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchall()[0][0])
