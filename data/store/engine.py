"""A store file, attached for a moment to a DuckDB that stays running.

Starting DuckDB takes five times as long as attaching a file to it, and a page of the dashboard
needs several transactions.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection as Connection

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "storage_compatibility_version": "v1.4.0",
    # With no threads of its own, it lets a user's program fork and answers Ctrl+C at once. More
    # would not speed these queries.
    "threads": 1,
    "async_threads": 0,
}

_waiting: list[Connection] = []


@contextmanager
def attached(file: Path, read_only: bool = False) -> Iterator[Connection]:
    """A connection to the file, which no other process can open until the block ends."""
    try:
        engine = _waiting.pop()
    except IndexError:
        engine = duckdb.connect(config=_CONFIG)
    reusable = False
    try:
        engine.execute("SET temp_directory = ?", [f"{file}.tmp"])
        engine.execute(f"ATTACH ? AS bestofk (TYPE duckdb, READ_ONLY {read_only})", [str(file)])
        with engine.cursor() as db:
            yield db.execute("USE bestofk")
        # What was committed is safe in the log, even if the file cannot take it in now.
        with suppress(duckdb.Error):
            # An engine that has spilled to disk refuses this, and would refuse another store.
            engine.execute("DETACH bestofk; RESET temp_directory")
            reusable = True
    finally:
        if reusable:
            _waiting.append(engine)
        else:
            engine.close()
