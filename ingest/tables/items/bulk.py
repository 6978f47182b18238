"""Large files of per-item scores through DuckDB, with every column's type declared.

A file that is not perfectly regular gives None. That file is then read row by
row, which accepts more and names the line of what it cannot.
"""

from typing import TYPE_CHECKING

import numpy as np

from bestofk.data import limits
from bestofk.ingest.database import identifier, literal, opened
from bestofk.ingest.formats.delimited import delimiter_of
from bestofk.ingest.sources.document import Document
from bestofk.ingest.tables.items.loading import Coded, Loaded, label_columns
from bestofk.ingest.tables.rules.items import is_long
from bestofk.ingest.tables.table import Column, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# DuckDB's cost grows with the number of columns; past this, reading by rows is faster.
_MOST_COLUMNS = 500


def suits(document: Document, format_name: str, width: int) -> bool:
    return format_name == "parquet" or (width <= _MOST_COLUMNS and not document.encoding)


def load(document: Document, table: Table) -> Loaded | None:
    """The whole of the file whose first rows are `table`."""
    name, columns = table.grid.format, table.columns
    if name == "parquet":
        return _load(document, table, [f"#{one.index + 1}" for one in columns], "read_parquet", [])
    if name != "jsonl":
        names = [f"c{one.index}" for one in columns]
        return _load(document, table, names, "read_csv", _csv_settings(document, table))
    # In a wide file, a key that first appears late would be a column lost.
    if not is_long(table):
        return None
    # A cast from JSON reads true and false as 1 and 0.
    types = ", ".join(
        f"{literal(one.leaf)}: '{'DOUBLE' if one.role == 'score' else 'VARCHAR'}'"
        for one in (*label_columns(table).values(), *table.having("score"))
    )
    settings = [
        f"columns = {{{types}}}, format = 'newline_delimited', compression = 'uncompressed'"
    ]
    return _load(document, table, [identifier(one.leaf) for one in columns], "read_json", settings)


def _csv_settings(document: Document, table: Table) -> list[str]:
    types = ", ".join(f"c{one.index}: '{_type(one)}'" for one in table.columns)
    labels = ", ".join(f"'c{one.index}'" for one in label_columns(table).values())
    return [
        f"columns = {{{types}}}, delim = {literal(delimiter_of(document, table.grid.format))}",
        f"decimal_separator = '{table.options.decimal}', header = true, auto_detect = false",
        "quote = '\"', escape = '\"', compression = 'none'",
        "nullstr = ['', 'NA', 'N/A', 'None', 'null']",
        *[f"force_not_null = [{labels}]"] * bool(labels),
    ]


def _type(column: Column) -> str:
    if column.role != "score":
        return "VARCHAR"
    texts = set(map(str.lower, column.texts)) - {""}
    return "BOOLEAN" if texts and texts <= {"true", "false"} else "DOUBLE"


def _load(
    document: Document, table: Table, names: list[str], reader: str, settings: list[str]
) -> Loaded | None:
    """`names` has what the reader calls each column."""
    import duckdb

    labels = label_columns(table)
    columns = [
        f"coalesce({names[one.index]}::VARCHAR, '') AS l_{role}" for role, one in labels.items()
    ]
    columns += [f"{names[one.index]} AS v{i}" for i, one in enumerate(table.having("score"))]
    with opened(document) as (connection, path):
        source = f"{reader}({', '.join([path, *settings])}, hive_partitioning = false)"
        try:
            connection.execute(f"CREATE TABLE cells AS SELECT {', '.join(columns)} FROM {source}")
            return _fetch(connection, table, list(labels))
        except (duckdb.Error, UnicodeError):
            return None


def _fetch(connection: "DuckDBPyConnection", table: Table, roles: list[str]) -> Loaded | None:
    rows = connection.execute("SELECT count(*) FROM cells").fetchall()[0][0]
    width = len(table.having("score"))
    limits.require_within(rows * width, limits.MAX_ITEM_CELLS, "cells", table.grid.origin)
    # In a wide table each row has a name of its own, which coding would not shorten.
    coded = [role for role in roles if is_long(table) or role not in ("candidate", "item")]
    names = {role: _names(connection, role, distinct=role in coded) for role in roles}
    is_unnamed = any("" in names.get(role, ()) for role in ("candidate", "item"))
    if is_unnamed or any(list(map(str.strip, one)) != one for one in names.values()):
        return None
    columns = [f"n_{role}.code AS {role}" for role in coded]
    columns += [f"coalesce(v{index}::DOUBLE, 'nan') AS v{index}" for index in range(width)]
    joins = "".join(f" JOIN n_{role} ON l_{role} = n_{role}.name" for role in coded)
    order = " ORDER BY cells.rowid" if coded and not is_long(table) else ""
    # With the default buffer the query waits on the fetch, and uses one core.
    connection.execute("SET streaming_buffer_size = '1GB'")
    found = connection.execute(f"SELECT {', '.join(columns)} FROM cells{joins}{order}").fetchnumpy()
    labels = {
        role: Coded(one, np.asarray(found[role] if role in coded else np.arange(rows), np.int32))
        for role, one in names.items()
    }
    values = [np.asarray(found[f"v{index}"]) for index in range(width)]
    return Loaded(labels, np.stack(values).T if len(values) > 1 else values[0][:, np.newaxis])


def _names(connection: "DuckDBPyConnection", role: str, *, distinct: bool) -> list[str]:
    """A column's labels in the file's order. Distinct ones stay in a table, with their codes."""
    source = f"SELECT l_{role} AS name FROM cells"
    if distinct:
        connection.execute(
            f"CREATE TABLE n_{role} AS SELECT l_{role} AS name, "
            "(row_number() OVER (ORDER BY min(rowid)) - 1)::INTEGER AS code "
            "FROM cells GROUP BY name ORDER BY code"
        )
        source = f"FROM n_{role}"
    found = connection.execute(f"SELECT name FROM ({source})").fetchnumpy()
    names: list[str] = np.asarray(found["name"]).tolist()
    return names
