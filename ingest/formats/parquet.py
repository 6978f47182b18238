"""Parquet, read by DuckDB."""

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.ingest.database import opened
from bestofk.ingest.formats.building import cell_limit
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.signatures import is_parquet
from bestofk.ingest.sources.document import Document


def read_rows(
    document: Document, most_rows: int | None = None, most_cells: int = limits.MAX_TABLE_CELLS
) -> list[list[str]]:
    """The header, then the first `most_rows` rows or all of them, as text."""
    import duckdb

    with opened(document) as (connection, path):
        try:
            table = connection.sql(f"FROM read_parquet({path}, hive_partitioning = false)")
            if most_rows is None:
                cells = table.count("*").fetchall()[0][0] * len(table.columns)
                limits.require_within(cells, most_cells, "cells", document.origin)
            else:
                table = table.limit(most_rows)
            rows = table.select("coalesce(COLUMNS(*)::VARCHAR, '')").fetchall()
        except (duckdb.Error, UnicodeError) as error:
            cause = str(error).splitlines()[0].replace(path, "it")
            raise InputError(f"{document.origin}: damaged or cut-off Parquet ({cause}).") from None
        # pandas stores an unnamed index under this name.
        header = ["" if name.startswith("__index_level_") else name for name in table.columns]
        return [header, *map(list, rows)]


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    return [Grid("parquet", document.origin, read_rows(document, most_cells=cell_limit(options)))]


PARQUET = TableFormat("parquet", is_parquet, _grids)
