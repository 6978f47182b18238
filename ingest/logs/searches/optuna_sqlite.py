"""Optuna's SQLite storage, read from a copy in memory."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.records import Results, Task
from bestofk.ingest.logs.fields import Fields, listing, mapping, number, text
from bestofk.ingest.logs.grouping import grouped, unique_names
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.optuna import CONSTRAINTS, STATES, mark_infeasible
from bestofk.ingest.logs.searches.trials import Trial, add_dates, search_results
from bestofk.ingest.sources.document import Document

_DATABASE = Signature(start=b"SQLite format 3\0.*?trial_params")
_TABLES = (
    "studies", "study_directions", "study_system_attributes", "trials", "trial_params",
    "trial_values", "trial_user_attributes", "trial_system_attributes",
)  # fmt: skip
_DIRECTIONS = {"MINIMIZE": True, "MAXIMIZE": False}

_Tables = dict[str, list[Fields]]


@dataclass(frozen=True)
class _Study:
    """`own` has the study's rows in each table, and `of_trial` finds those of a trial."""

    document: Document
    row: Fields
    own: _Tables
    of_trial: Callable[[Fields], _Tables]

    def __str__(self) -> str:
        name = text(self.row.get("study_name")) or PurePosixPath(self.document.name).stem
        return f"{name}, {len(self.own['trials']):,} trials"


def _read(documents: Sequence[Document], log: Log) -> Results:
    studies = [study for document in documents for study in _studies(document)]
    if not studies:
        raise InputError(f"{log.origin}: the database holds no trials.", field="source")
    chosen = log.options.table or (1 if len(studies) == 1 else 0)
    if not 1 <= chosen <= len(studies):
        listed = "".join(f"\n  {place}: {study}" for place, study in enumerate(studies, 1))
        raise InputError(
            f"{log.origin}: pick one of its studies with --table N:{listed}", field="table"
        )
    study = studies.pop(chosen - 1)
    tasks = _objectives(study.row, study.own)
    trials = _trials(study, tasks, log)
    if (asked := log.options.metric) and any(asked in trial.attributes for trial in trials):
        tasks.append(Task(asked, asked))
        for trial in trials:
            trial.values[asked] = number(trial.attributes.get(asked))
    for document in documents:
        if document.path and Path(f"{document.path}-wal").exists():
            log.warn(
                f"{document.origin} has a -wal file beside it, whose trials were not read. Stop "
                "the search first."
            )
    if others := sum(len(other.own["trials"]) for other in studies):
        log.warn(
            f"Other studies hold {others:,} more trials. If they were part of the same search, "
            "count them in --k."
        )
    return replace(search_results(log, trials, tasks), format="optuna")


def _load(document: Document) -> _Tables:
    content = bytearray(document.content)
    # A database in write-ahead mode cannot be opened from memory until its header says otherwise.
    content[18:20] = b"\1\1"
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content)
            database.row_factory = sqlite3.Row
            database.execute("PRAGMA trusted_schema = OFF")
            # Plain tables only: a view could be a query that never ends.
            found = database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
            )
            present = {row["name"] for row in found}
            return {
                table: _rows(database, table, document.origin) if table in present else []
                for table in _TABLES
            }
    except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
        raise InputError(f"{document.origin}: damaged or cut-off database ({error}).") from None


def _rows(database: sqlite3.Connection, table: str, origin: str) -> list[Fields]:
    rows = database.execute(f"SELECT * FROM {table}").fetchmany(limits.MAX_TABLE_CELLS + 1)
    limits.require_within(len(rows), limits.MAX_TABLE_CELLS, f"rows of {table}", origin)
    return [dict(row) for row in rows]


def _parsed(written: Any) -> Any:
    try:
        return json.loads(text(written))
    except (ValueError, RecursionError):
        return None


def _lookup(tables: _Tables, key: str) -> Callable[[Fields], _Tables]:
    """From a study's or a trial's row to its rows in every table."""
    index = {name: grouped(rows, lambda row: row.get(key)) for name, rows in tables.items()}
    return lambda row: {name: rows.get(row.get(key), []) for name, rows in index.items()}


def _studies(document: Document) -> list[_Study]:
    tables = _load(document)
    of_study, of_trial = _lookup(tables, "study_id"), _lookup(tables, "trial_id")
    studies = (_Study(document, row, of_study(row), of_trial) for row in tables["studies"])
    return [study for study in studies if study.own["trials"]]


def _trials(study: _Study, tasks: list[Task], log: Log) -> list[Trial]:
    rows = sorted(study.own["trials"], key=lambda row: number(row.get("number")) or 0)
    trials = [
        _trial(place, row, tasks, study.of_trial(row), study.document)
        for place, row in enumerate(rows)
    ]
    mark_infeasible(log, trials, [_constraints(study.of_trial(row)) for row in rows])
    add_dates(trials, [text(row.get("datetime_start")) for row in rows])
    return trials


def _constraints(own: _Tables) -> list[str]:
    notes = own["trial_system_attributes"]
    return [
        text(one.get("value_json")) for one in notes if CONSTRAINTS.fullmatch(text(one.get("key")))
    ]


def _objectives(study: Fields, own: _Tables) -> list[Task]:
    """Named as in `trials_dataframe()`. Before Optuna 2.4 the study's row held its direction."""
    rows = sorted(own["study_directions"], key=lambda row: number(row.get("objective")) or 0)
    directions = [_DIRECTIONS.get(text(row.get("direction"))) for row in rows or [study]]
    notes = {row.get("key"): row.get("value_json") for row in own["study_system_attributes"]}
    labels = [text(label) for label in listing(_parsed(notes.get("study:metric_names")))]
    if len(labels) == len(directions):
        names = [f"{'values' if labels[1:] else 'value'}_{label}" for label in labels]
    else:
        names = [f"values_{index}" for index in range(len(directions))] if rows[1:] else ["value"]
    return [
        Task(name, name, lower_is_better=lower)
        for name, lower in zip(unique_names(names), directions, strict=True)
    ]


def _trial(place: int, row: Fields, tasks: list[Task], own: _Tables, document: Document) -> Trial:
    name = f"trial {text(row.get('number')) or place}"
    status = STATES.get(text(row.get("state")).casefold())
    if status is None:
        raise InputError(f"{document.origin}: {name} has an unknown state. Is the file damaged?")
    stored = {one.get("objective"): one.get("value") for one in own["trial_values"]}
    values = {
        task.name: number(stored.get(index, row.get("value"))) for index, task in enumerate(tasks)
    }
    attributes = {
        f"params_{text(one.get('param_name'))}": _param(one) for one in own["trial_params"]
    }
    for one in own["trial_user_attributes"]:
        if note := text(_parsed(one.get("value_json"))):
            attributes[f"user_attrs_{text(one.get('key'))}"] = note
    return Trial(name, values, status, attributes)


def _param(row: Fields) -> str:
    """A parameter as it was suggested. A categorical one is stored as the index of its choice."""
    value = number(row.get("param_value"))
    distribution = mapping(_parsed(row.get("distribution_json")))
    choices = listing(mapping(distribution, "attributes").get("choices"))
    if value is not None and 0 <= value < len(choices):
        return text(choices[int(value)]) or "None"
    is_whole = value is not None and text(distribution.get("name")).startswith("Int")
    return text(int(value or 0) if is_whole else value)


READER = Reader("optuna-sqlite", [_DATABASE], _read, "an Optuna database, with tables of trials")
