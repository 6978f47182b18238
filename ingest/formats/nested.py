"""The tables in nested data, as JSON and YAML give it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import is_missing, is_number
from bestofk.ingest.formats.building import could_hold_results, padded
from bestofk.ingest.formats.flattening import (
    Number,
    cell_text,
    record_rows,
    unique_keys,
    without_details,
)

_CONTAINER = re.compile(r"results?|scores?|data|models|candidates|entries|leaderboards?|runs")
# Over the parts of one board, such as its open and closed models.
_PARTS = re.compile(r"sections|groups")
_SETTINGS = re.compile(r"meta(?:data)?|config(?:uration)?|settings|args|info")
_Record = dict[str, Any]


def nested_grids(data: Any, format_name: str, origin: str, options: ReadOptions) -> list[Grid]:
    """Each board in the data, under the keys that lead to it."""
    grids = []
    boards = list(_boards(data, (), origin)) or [((), data)]
    around = {id(one): one for path, _ in boards for one in _parents(data, path)}
    notes = {key: list(_about_size(one)) for key, one in around.items()}
    for number, (path, board) in enumerate(boards, 1):
        said = (note for one in _parents(data, path) for note in notes[id(one)])
        caption = " Note: ".join([" ".join(path), *said])
        grid = Grid(format_name, origin, [], number, cell_text(caption))
        if _is_records(board):
            board, guesses = without_details(board, options)
            grid = replace(grid, guesses=guesses)
        grids.append(replace(grid, rows=_rows(board, origin, options)))
    return [
        grid
        for grid in grids
        if grid.rows and (len(grids) == 1 or could_hold_results(grid, options.items))
    ]


def _parents(data: Any, path: tuple[str, ...]) -> Iterator[_Record]:
    if path and isinstance(data, dict):
        yield data
        yield from _parents(data.get(path[0]), path[1:])


def _about_size(data: _Record) -> Iterator[str]:
    """What the settings around a board say of the number of items."""
    for key, value in data.items():
        settings = value if isinstance(value, dict) and _SETTINGS.fullmatch(key) else {key: value}
        for name, one in settings.items():
            is_a_size = words.says("size", name) or words.says("item_limit", name)
            is_paging = name == "limit" and {"offset", "page"} & {*data, *settings}
            if isinstance(one, str) and not is_paging:
                count = one.removesuffix(".0")
                # An `n` or `n_samples` this small is more often the answers drawn for each item.
                if not (words.says("size", name) and count in ("10", "20")):
                    yield from words.about_size(f"{count} test items" if is_a_size else one)


def _all(values: Any, kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and _all(value, dict)


def _name_key(record: _Record) -> str | None:
    ranks = {key: words.candidate_rank(key) for key, one in record.items() if isinstance(one, str)}
    named = {key: rank for key, rank in ranks.items() if rank is not None}
    return min(named, key=named.__getitem__, default=None)


def _lists_candidates(records: list[_Record]) -> bool:
    """Whether records are a board's entries, and not one candidate's tasks or runs."""
    if (key := _name_key(records[0])) is None:
        return False
    names = [str(record.get(key, "")) for record in records[:50]]
    return sum(bool(find_benchmark(one) or metric_kind(one)) for one in names) <= len(names) / 2


def _boards(
    data: Any, path: tuple[str, ...], origin: str, in_an_entry: bool = False
) -> Iterator[tuple[tuple[str, ...], Any]]:
    limits.require_within(len(path), limits.MAX_NESTING, "levels of nesting", origin)
    if _is_records(data) and all(len(one) == 1 and _is_records(*one.values()) for one in data):
        # YAML's way to keep a mapping in order.
        data = unique_keys([pair for one in data for pair in one.items()], origin)
    if _is_records(data):
        yield from _boards_in_records(data, path)
    elif isinstance(data, dict):
        if _is_runs_by_candidate(data):
            yield path, [{"model": name, **one} for name in data for one in _as_tasks(data[name])]
            return
        # Among titles, dates and settings, a mapping of like entries is a board under any key.
        is_wrapper = not (in_an_entry or _entries(data)) and _name_key(data) is None
        for key, value in data.items():
            inner = list(_boards(value, (*path, key), origin, not is_wrapper))
            is_mapping = isinstance(value, dict) and _all(value.values(), dict)
            if not inner and not path and is_mapping and _CONTAINER.fullmatch(key):
                yield (key,), value
            elif not inner and is_wrapper and is_mapping and _is_board(key, value):
                yield (*path, key), value
            elif not _holds_one_candidate(value):
                yield from inner


def _entries(data: _Record) -> list[str]:
    """The keys of the mappings with numbers that share fields, if they are most of the values."""
    found = {key: one for key, one in data.items() if isinstance(one, dict) and _has_numbers(one)}
    counts = Counter(field for one in found.values() for field in one)
    alike = [key for key, one in found.items() if any(2 * counts[own] > len(found) for own in one)]
    return alike if len(alike) > max(1, len(data) / 2) else []


def _is_board(key: str, mapping: _Record) -> bool:
    """As opposed to one candidate's tasks, or counts of items."""
    if _entries(mapping) != list(mapping) or words.says("task", key):
        return False
    return any(
        isinstance(one, dict) or (isinstance(one, Number) and ("." in one or _names_a_score(field)))
        for entry in mapping.values()
        for field, one in entry.items()
    )


def _has_numbers(data: _Record, depth: int = 3) -> bool:
    return any(
        isinstance(one, Number)
        or (depth and isinstance(one, dict) and _has_numbers(one, depth - 1))
        for one in data.values()
    )


def _is_runs_by_candidate(data: _Record) -> bool:
    """Whether each key is a candidate's name, over a list of its runs or tasks."""
    if len(data) < 2 or not all(map(_is_records, data.values())):
        return False
    is_alike = len({frozenset(records[0]) for records in data.values()}) == 1
    return is_alike and not any(map(_lists_candidates, data.values()))


def _holds_one_candidate(value: Any) -> bool:
    """A mapping with a score of its own is a row, whatever lists it holds besides."""
    return isinstance(value, dict) and any(
        isinstance(one, Number) and _names_a_score(key) for key, one in value.items()
    )


def _names_a_score(key: str) -> bool:
    return bool(metric_kind(key) or find_benchmark(key) or words.says("value", key))


def _boards_in_records(
    records: list[_Record], path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Records that only name a list of others are boards, or candidates with their tasks."""
    key = next((key for key, value in records[0].items() if _is_records(value)), None)
    fields = [{name: one for name, one in record.items() if name != key} for record in records]
    inner = [record.get(key or "") or [] for record in records]
    has_scores = key and _has_numbers(inner[0][0])
    if not has_scores or not all(_is_records(one) for one in inner if one):
        yield path, records
    elif _lists_candidates(inner[0]):
        titles = (own.get(_name_key(own) or "") or next(iter(own.values()), "") for own in fields)
        boards = list(zip(map(cell_text, titles), inner, strict=True))
        names = [str(one.get(_name_key(one) or "")) for board in inner for one in board]
        if path and _PARTS.fullmatch(path[-1]) and len(set(names)) == len(names):
            yield path, [{**one, "section": title} for title, board in boards for one in board]
        else:
            yield from (((*path, title), board) for title, board in boards)
    elif _holds_one_candidate(fields[0]):
        yield path, records
    else:
        pairs = zip(fields, inner, strict=True)
        yield path, [{**own, **one} for own, tasks in pairs for one in _as_tasks(tasks) or [{}]]


def _as_tasks(records: list[_Record]) -> list[_Record]:
    """Under a candidate, a `name` is a task's."""
    return [{"task" if key == "name" else key: one[key] for key in one} for one in records]


def _frame_records(data: _Record) -> list[_Record] | None:
    """The records of a data frame that was saved column by column."""
    if not any(map(words.names_a_label, data)):
        return None
    if _all(data.values(), list) and len({len(column) for column in data.values()}) == 1:
        return [dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)]
    if _all(data.values(), dict) and all(key.isdigit() for one in data.values() for key in one):
        index = dict.fromkeys(key for column in data.values() for key in column)
        return [{name: column.get(key) for name, column in data.items()} for key in index]
    return None


def _is_one_record(data: _Record, wanted: str | None) -> bool:
    """Whether the keys are one candidate's fields, and not the names of candidates."""
    if _name_key(data) is not None or isinstance(data.get(wanted or ""), Number):
        return True
    texts = {key: str(value) for key, value in data.items() if isinstance(value, str)}
    named = sum(bool(metric_kind(key) or find_benchmark(key)) for key in texts)
    could_be_scores = all(is_number(text) or is_missing(text) for text in texts.values())
    return bool(texts) and (named >= len(texts) / 2 or not could_be_scores)


def _rows(data: Any, origin: str, options: ReadOptions) -> list[list[str]]:
    if isinstance(data, list):
        if _all(data, list):
            if len({len(row) for row in data}) > 1:
                raise InputError(f"{origin}: the rows of the array differ in length.")
            return padded([[cell_text(value) for value in row] for row in data], origin)
        records = [one if isinstance(one, dict) else {"score": one} for one in data]
        return record_rows(records, origin, options) if records else []
    if not isinstance(data, dict) or not data:
        return []
    # A header and rows under keys of their own, as pandas and Gradio write them.
    header = data.get("columns") or data.get("headers")
    if isinstance(header, list) and isinstance(data.get("data"), list):
        rows = _rows([header, *data["data"]], origin, options)
        index = data.get("index")
        if isinstance(index, list) and len(index) == len(rows) - 1:
            return [[cell_text(name), *row] for name, row in zip(["", *index], rows, strict=True)]
        return rows
    if frame := _frame_records(data):
        return record_rows(frame, origin, options)
    if _is_one_record(data, options.metric):
        return record_rows([data], origin, options)
    # The keys may be candidates or tasks; an empty corner leaves that to the table's shape.
    records = [
        {"": name, **(value if isinstance(value, dict) else {"score": value})}
        for name, value in data.items()
    ]
    return record_rows(records, origin, options)
