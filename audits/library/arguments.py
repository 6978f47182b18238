"""The library's arguments as plain arrays. pandas objects are recognised without importing it."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestofk.data.errors import InputError, name_some, unknown_name
from bestofk.data.records import Floats

COST = "cost"


def number(value: Any, field: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{field} is {value!r}; it must be a number.", field=field) from None


def whole(value: Any, field: str) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not (isinstance(value, int) or number(value, field).is_integer()):
        raise InputError(f"{field} is {value!r}; it must be a whole number.", field=field)
    return value if isinstance(value, int) else int(float(value))


def is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _is_pandas(data: Any) -> bool:
    return hasattr(data, "to_numpy") and hasattr(data, "index")


def labelled(data: Any, field: str) -> tuple[Sequence[Hashable], Floats]:
    """The rows' labels, which are their positions if they have no others, and their values."""
    labels: Sequence[Hashable] | None = None
    try:
        if _is_pandas(data):
            labels, values = list(data.index), _pandas_values(data)
        elif isinstance(data, Mapping):
            labels, values = list(data), np.array(_aligned(list(data.values())), dtype=float)
        elif np.ma.isMaskedArray(data):
            values = np.ma.filled(data.astype(float), math.nan)
        else:
            values = np.asarray(data, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{field} must hold only numbers, in rows of equal length, with any names as the "
            f"index or keys: {error}",
            field=field,
        ) from None
    if values.ndim == 0 or values.size == 0:
        raise InputError(
            f"{field} is empty or a single number; give a row a candidate.", field=field
        )
    return range(len(values)) if labels is None else labels, np.ascontiguousarray(values)


def _pandas_values(data: Any) -> Floats:
    try:
        return np.asarray(data.to_numpy(), dtype=float)
    except TypeError:  # Nullable columns hold pd.NA, which is no float.
        return np.asarray(data.astype("Float64").to_numpy(dtype=float, na_value=math.nan))


def _aligned(rows: list[Any]) -> list[Any]:
    """Rows that name their items are matched by those names, not by position."""
    if not all(map(_is_named, rows)):
        return rows
    named = [dict(row.items()) for row in rows]
    if any(len(mapping) != len(row) for mapping, row in zip(named, rows, strict=True)):
        raise ValueError("a row names the same item twice")
    keys = dict.fromkeys(key for row in named for key in row)
    return [[row.get(key, math.nan) for key in keys] for row in named]


def unique_names(labels: Sequence[Hashable]) -> tuple[str, ...]:
    """A repeated label is numbered: no row is merged or lost."""
    names = [str(label) for label in labels]
    taken = set(names)
    if len(taken) == len(names):
        return tuple(names)
    seen: Counter[str] = Counter()
    for row, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[row] = f"{name} ({seen[name]})"
    return tuple(names)


def row_of(label: Hashable, labels: Sequence[Hashable], field: str) -> int:
    rows = [row for row, other in enumerate(labels) if other == label]
    names = () if rows else unique_names(labels)
    rows = rows or [row for row, name in enumerate(names) if name == str(label)]
    if not rows:
        raise unknown_name(field, str(label), names, field=field)
    if len(rows) > 1:
        raise InputError(
            f"The {field} {label!r} names {len(rows)} rows. Give them different labels.",
            field=field,
        )
    return rows[0]


def baseline_rows(baseline: Any, labels: Sequence[Hashable]) -> NDArray[np.bool_]:
    chosen = np.zeros(len(labels), dtype=bool)
    if baseline is None:
        return chosen
    # A tuple may be one label of a MultiIndex.
    single = not is_several(baseline) or (isinstance(baseline, tuple) and baseline in labels)
    for label in [baseline] if single else baseline:
        if isinstance(label, bool | np.bool_):
            raise InputError("baseline takes labels or positions, not a mask.", field="baseline")
        chosen[row_of(label, labels, "baseline")] = True
    return chosen


def noise(given: Any, labels: Sequence[Hashable], field: str) -> Floats | None:
    """One value a row, from a single number, a sequence in row order, or values by label."""
    if given is None:
        return None
    if not is_several(given):
        return np.full(len(labels), number(given, field))
    keys, values = labelled(given, field)
    if isinstance(keys, range) or isinstance(labels, range) or list(keys) == list(labels):
        return values
    places = {key: place for place, key in enumerate(keys)}
    if absent := [str(label) for label in labels if label not in places]:
        raise InputError(f"{field} has no value for {name_some(absent)}.", field=field)
    return values[[places[label] for label in labels]]


def _is_named(row: Any) -> bool:
    return isinstance(row, Mapping) or _is_pandas(row)


def has_tasks(scores: Any) -> bool:
    """Whether scores are candidates x tasks: a frame of several columns, or a dict of dicts."""
    if hasattr(scores, "columns"):
        return len(scores.columns) > 1
    return isinstance(scores, Mapping) and bool(scores) and all(map(_is_named, scores.values()))


def task_rows(scores: Any) -> tuple[Sequence[Hashable], list[dict[Hashable, Any]]]:
    if isinstance(scores, Mapping):
        return list(scores), [dict(row.items()) for row in scores.values()]
    if not scores.columns.is_unique:
        raise InputError("Two columns of scores have the same name.", field="scores")
    cells = scores.astype(object).where(scores.notna(), None).to_numpy()
    return list(scores.index), [dict(zip(scores.columns, row, strict=True)) for row in cells]


def by_task(given: Any, tasks: Sequence[Hashable]) -> list[Any]:
    """One value a task, from a single one or from values by name."""
    if not _is_named(given):
        return [given] * len(tasks)
    values = dict(given.items())
    for stranger in values.keys() - set(tasks):
        raise unknown_name("task", str(stranger), [str(task) for task in tasks], field="scores")
    return [values.get(task) for task in tasks]


def run_values(value: Any, subject: str) -> dict[Hashable, float]:
    """The scores that are present, by their runs' labels or places."""
    runs = value.items() if _is_named(value) else enumerate(value if is_several(value) else [value])
    found = {run: number(score, subject) for run, score in runs if score is not None}
    if any(map(math.isinf, found.values())):
        raise InputError(f"{subject} is infinite.", field="scores")
    return {run: score for run, score in found.items() if not math.isnan(score)}


def scores_and_runs(scores: Any) -> tuple[Sequence[Hashable], Floats, Floats | None]:
    """Labels and one score each; where lists of runs were given, also candidates x runs."""
    listed = isinstance(scores, Mapping) or (_is_pandas(scores) and scores.ndim == 1)
    rows = list(scores.items()) if listed and getattr(scores, "dtype", object) == object else []  # noqa: E721
    if any(is_several(value) for _, value in rows):
        own = [run_values(value, f"The score of {label!r}") for label, value in rows]
        runs = np.array(_aligned(own), dtype=float)
        return [label for label, _ in rows], row_means(runs), runs
    labels, values = labelled(scores, "scores")
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(
            f"scores has shape {values.shape}, and no names to say what its columns are. Give a "
            "DataFrame for tasks or a dict of lists for runs, or use audit_items for items.",
            field="scores",
        )
    return labels, values, None


def item_runs(items: Any) -> tuple[Sequence[Hashable], Floats]:
    """The candidates' labels, and runs x candidates x items."""
    if isinstance(items, list | tuple) and items and all(hasattr(run, "columns") for run in items):
        first = items[0]
        for run in items[1:]:
            if not (run.index.equals(first.index) and run.columns.equals(first.columns)):
                raise InputError(
                    "Repeated runs must have the same rows and columns in the same order.",
                    field="items",
                )
        return list(first.index), np.stack([labelled(run, "items")[1] for run in items])
    labels, values = labelled(items, "items")
    if values.ndim == 2:
        return labels, values[None]
    if values.ndim == 3:
        by_name = isinstance(items, Mapping)
        return (labels, values.swapaxes(0, 1)) if by_name else (range(values.shape[1]), values)
    raise InputError(
        f"items has shape {values.shape}; give candidates x items, or use audit_scores for one "
        "score a candidate.",
        field="items",
    )


def row_means(values: Floats, axis: int = -1) -> Floats:
    """Means that skip missing cells, and are NaN where all are missing."""
    with np.errstate(invalid="ignore", over="ignore"):
        means: Floats = values.mean(axis=axis)
        if np.isnan(means).any():
            means = np.nansum(values, axis=axis) / np.count_nonzero(~np.isnan(values), axis=axis)
    return means


def cluster_codes(clusters: Any, items: Any) -> NDArray[np.intp] | None:
    """One integer an item, from labels in column order or keyed by the columns' names."""
    if clusters is None:
        return None
    if not is_several(clusters):
        raise InputError("clusters must give one label an item.", field="clusters")
    columns = getattr(items[0] if isinstance(items, list | tuple) else items, "columns", None)
    if _is_named(clusters):
        by_item = dict(clusters.items())
        keys = range(len(by_item)) if columns is None else columns
        if all(key in by_item for key in keys):
            clusters = [by_item[key] for key in keys]
        elif isinstance(clusters, Mapping):
            raise InputError("clusters has no label for some items.", field="clusters")
    codes: dict[str, int] = {}
    return np.array([codes.setdefault(str(label), len(codes)) for label in clusters], dtype=np.intp)


def part_off_column(scores: Any, column: str) -> tuple[Any, Any]:
    """A frame or a dict of dicts without that column, and the column."""
    if hasattr(scores, "columns") and column in scores.columns:
        return scores.drop(columns=column), scores[column]
    given = scores.items() if isinstance(scores, Mapping) else ()
    rows = [(label, row) for label, row in given if isinstance(row, Mapping)]
    known = [
        str(key) for key in getattr(scores, "columns", [key for _, row in rows for key in row])
    ]
    if column not in known:
        raise unknown_name("cost column", column, known, field=COST)
    rest = {label: {key: row[key] for key in row if key != column} for label, row in rows}
    return rest, {label: row.get(column) for label, row in rows}


def cost_cells(cost: Any, labels: Sequence[Hashable]) -> list[str]:
    """As text, in the rows' order. A row that is not named has none."""
    if not is_several(cost):
        raise InputError("cost takes one value a row, in their order or by label.", field=COST)
    if hasattr(cost, "items"):
        pairs = list(cost.items())
        by_label, in_order = dict(pairs), [label for label, _ in pairs] == list(labels)
        cost = [one for _, one in pairs] if in_order else map(by_label.get, labels)
    cells = ["" if one is None or str(one) in ("nan", "<NA>") else str(one) for one in cost]
    if len(cells) != len(labels):
        raise InputError(f"cost has {len(cells):,} values for {len(labels):,} rows.", field=COST)
    return cells
