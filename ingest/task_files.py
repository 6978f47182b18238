"""Task files: multiple-choice questions in JSON Lines, and labelled examples in CSV or npz."""

import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bestofk.data import limits
from bestofk.data.checkpoints import Examples, Question, TaskData, label_text
from bestofk.data.errors import InputError
from bestofk.ingest.formats.delimited import delimiter_of, read_records
from bestofk.ingest.sources.archives import decompress, is_zip, zip_members
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.local import read_file

_NO_FEATURES = ("label", "id", "segment")

# What to run, and for each item the fields that may hold its `id` and `segment`.
_Parsed = tuple[tuple[Question, ...] | Examples, Sequence[Mapping[str, Any]]]


def task_name(path: Path) -> str:
    """The file's stem: `heldout` for `heldout.csv.gz`."""
    return Path(path.stem).stem if path.suffix in (".gz", ".xz", ".bz2", ".zst") else path.stem


def read_task_file(path: Path, origin: str) -> TaskData:
    """The format is told from the content. Items with no `id` are numbered from 0."""
    file = read_file(path, origin)
    document = decompress(file)
    if is_zip(document):
        content, notes = _arrays(document)
    elif document.text.lstrip().startswith(("{", "[")):
        content, notes = _questions(document)
    else:
        content, notes = _rows(document)
    if not notes:
        raise InputError(f"{origin}: there are no items.", field="tasks")
    items = tuple(_label(one, "id") or str(row) for row, one in enumerate(notes))
    ((item, count),) = Counter(items).most_common(1)
    if count > 1:
        raise InputError(f"{origin}: {count} items have the id {item!r}.", field="tasks")
    segments = [_label(one, "segment") for one in notes]
    groups = {"segment": tuple(one or "none" for one in segments)} if any(segments) else {}
    return TaskData(task_name(path), file.source, str(path.absolute()), content, items, groups)


def read_any_file(path: Path, origin: str) -> TaskData:
    """A task for a user's command, which may be in a format of its own."""
    try:
        return read_task_file(path, origin)
    except InputError:
        return TaskData(task_name(path), read_file(path, origin).source, str(path.absolute()))


def _label(fields: Mapping[str, Any], name: str) -> str:
    return "" if fields.get(name) is None else str(fields[name])


def _questions(document: Document) -> _Parsed:
    questions, notes = [], []
    for number, line in enumerate(document.text.split("\n"), 1):
        if line.strip():
            place = f"{document.origin}, line {number}"
            try:
                values = json.loads(line)
            except (ValueError, RecursionError):
                raise InputError(f"{place}: not one whole JSON object.", field="tasks") from None
            questions.append(_question(values, place))
            notes.append(values)
    return tuple(questions), notes


def _question(values: Any, place: str) -> Question:
    if not isinstance(values, dict) or not {"context", "choices", "answer"} <= values.keys():
        raise InputError(
            f'{place}: an item needs "context" (which may be ""), "choices" and "answer". For '
            "another format, use --command.",
            field="tasks",
        )
    context, choices, answer = values["context"], values["choices"], values["answer"]
    if not isinstance(context, str):
        raise InputError(f'{place}: "context" must be text.', field="tasks")
    is_list = isinstance(choices, list) and len(choices) > 1
    if not is_list or not all(isinstance(one, str) and one for one in choices):
        raise InputError(f'{place}: "choices" must be two or more texts.', field="tasks")
    if type(answer) is not int or not 0 <= answer < len(choices):
        raise InputError(
            f'{place}: "answer" is {answer!r}, but must be a number from 0 to {len(choices) - 1}.',
            field="tasks",
        )
    return Question(context, tuple(choices), answer)


def _header(place: str, row: list[str]) -> list[str]:
    header = [name.strip().lower() for name in row]
    if "label" not in header or set(header) <= set(_NO_FEATURES):
        raise InputError(
            f"{place}: a task file is CSV with a 'label' column and features, JSON Lines of "
            "multiple-choice items, or npz. For another format, use --command.",
            field="tasks",
        )
    if "" in header or any(header.count(name) > 1 for name in _NO_FEATURES):
        raise InputError(
            f"{place}: a column is unnamed or named twice. Name an index column 'id', or it "
            "would count as a feature.",
            field="tasks",
        )
    return header


def _rows(document: Document) -> _Parsed:
    records = read_records(document, delimiter_of(document, "csv"))
    rows = ((f"{document.origin}, line {line}", row) for line, row in records if row)
    header = _header(*next(rows, (document.origin, [])))
    columns = [column for column, name in enumerate(header) if name not in _NO_FEATURES]
    named = {name: header.index(name) for name in _NO_FEATURES if name in header}
    features, notes = [], []
    for place, row in rows:
        if len(row) != len(header):
            raise InputError(f"{place}: {len(row):,} cells where the header has {len(header):,}.")
        if not row[named["label"]].strip():
            raise InputError(f"{place}: the label is empty.", field="tasks")
        try:
            features.append(np.array([float(row[column].strip() or "nan") for column in columns]))
        except ValueError as error:
            raise InputError(f"{place}: a feature is not a number ({error}).") from None
        notes.append({name: row[column].strip() for name, column in named.items()})
        limits.require_within(len(notes) * len(columns), limits.MAX_ITEM_CELLS, "cells", place)
    return Examples(np.array(features), tuple(label_text(one["label"]) for one in notes)), notes


def _arrays(document: Document) -> _Parsed:
    wanted = {f"{name}.npy" for name in ("X", "y", "id", "segment")}
    arrays = {}
    for name, member in zip_members(document, wanted.__contains__).items():
        try:
            array = np.lib.format.read_array(io.BytesIO(member.content), allow_pickle=False)
        except Exception as error:  # The header is parsed as Python, with that parser's errors.
            raise InputError(f"{member.origin}: damaged or pickled ({error}).") from None
        arrays[name.removesuffix(".npy")] = array
    features = arrays.pop("X", np.empty(0))
    numeric = features.ndim > 1 and features.dtype.kind in "biuf" and features.size
    if not numeric or "y" not in arrays or {a.shape for a in arrays.values()} != {(len(features),)}:
        raise InputError(
            f"{document.origin}: an npz task needs X, with numbers for each item, and y, with one "
            "label for each. Any 'id' or 'segment' must be as long as y.",
            field="tasks",
        )
    lists = {name: array.tolist() for name, array in arrays.items()}
    notes = [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return Examples(features.astype(np.float64), tuple(map(label_text, lists["y"]))), notes
