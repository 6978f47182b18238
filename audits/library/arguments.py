"""The library's arguments as plain arrays. pandas objects are recognised without importing it."""

import math
import warnings
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bestofk.data.errors import InputError, name_some, unknown_name
from bestofk.data.records import Floats, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.data.vocabulary.resolver import resolve

COST = "cost"

Labels = Sequence[Hashable]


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


def flag(value: Any, field: str) -> bool:
    if is_several(value) or value not in (True, False, None):
        raise InputError(f"{field} is {value!r}; it must be True or False.", field=field)
    return bool(value)


def is_several(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str)


def is_named(data: Any) -> bool:
    return hasattr(data, "items")


def is_missing(value: Any) -> bool:
    return value is None or str(value) in ("nan", "<NA>")


def runs_downwards(name: Hashable) -> bool:
    """As in a table, a column named for a loss or an error rate runs the other way."""
    return isinstance(name, str) and resolve(Task(name)).lower_is_better.value


def warn_of_direction(scores: Any, lower_is_better: bool) -> None:
    """A Series keeps its name when it is negated, so the name cannot overrule the argument."""
    if not lower_is_better and runs_downwards(name := getattr(scores, "name", None)):
        message = f"Higher {name!r} is taken to be better. If it is not, give lower_is_better=True."
        warnings.warn(message, stacklevel=3)


def labelled(data: Any, field: str) -> tuple[Labels, Labels, Floats]:
    """The labels of the rows and columns, which are positions where there are none, and values."""
    columns = getattr(data, "columns", None)
    try:
        if isinstance(data, Mapping) or (isinstance(data, list | tuple) and _can_align(data)):
            columns, values = _aligned(list(data.values() if isinstance(data, Mapping) else data))
        else:
            values = _floats(data)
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
    rows = list(getattr(data, "index", data)) if is_named(data) else range(len(values))
    columns = range(values.shape[-1]) if columns is None else list(columns)
    require_no_total(columns, values, field)
    return rows, columns, np.ascontiguousarray(values)


def _floats(data: Any) -> Floats:
    if np.ma.isMaskedArray(data):
        return np.asarray(np.ma.filled(data.astype(float), math.nan))
    try:
        return np.asarray(data, dtype=float)
    except TypeError:  # Nullable columns hold pd.NA, which is no float.
        cells = np.asarray(data, dtype=object)
        return np.where(np.vectorize(is_missing)(cells), math.nan, cells).astype(float)


def _can_align(rows: Sequence[Any]) -> bool:
    """Series cut from one long frame share no label, or repeat them, and so are in order."""
    if len(rows) < 2 or not all(hasattr(row, "index") and is_named(row) for row in rows):
        return True
    first, second = (set(row.index) for row in rows[:2])
    return len(first) == len(rows[0]) and not first.isdisjoint(second)


def _aligned(rows: list[Any]) -> tuple[Labels | None, Floats]:
    """Rows that name their items are matched by those names, not by position."""
    named = [dict(row.items()) for row in rows if is_named(row)]
    if len(named) < len(rows):
        if len(set(map(tuple, named))) > 1:
            raise ValueError("some rows name their items in different orders, and others do not")
        return None, np.array([_floats(row) for row in rows])
    if any(len(mapping) != len(row) for mapping, row in zip(named, rows, strict=True)):
        raise ValueError("a row names the same item twice")
    keys = list(dict.fromkeys(key for row in named for key in row))
    return keys, _floats([[row.get(key, math.nan) for key in keys] for row in named])


def require_no_total(columns: Labels, values: Floats, field: str) -> None:
    """A mean or a sum at either end, as pandas adds it, would count as more evidence."""
    for end in (0, -1) if len(columns) > 2 else ():
        if isinstance(name := columns[end], str) and words.says("items_total", name):
            # Accuracy lies near precision and recall without being their mean.
            if metric_kind(name) and len({metric_kind(str(one)) for one in columns} - {None}) > 1:
                continue
            rest = np.delete(values, end, axis=-1)
            totals = np.array([row_means(rest), np.nansum(rest, axis=-1)])
            if np.isclose(totals, values[..., end], rtol=0.02).any(axis=0).mean() > 0.5:
                raise InputError(f"{name!r} sums up the others. Drop or rename it.", field=field)


def unique_names(labels: Labels) -> tuple[str, ...]:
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


def row_of(label: Hashable, labels: Labels, field: str) -> int:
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


def baseline_rows(baseline: Any, labels: Labels) -> NDArray[np.bool_]:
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


def by_label(given: Any, labels: Labels, field: str, *, partial: bool = False) -> list[Any]:
    """One value a label, from a single one, a sequence in their order, or values by label.

    Where only some need be named (`partial`), the others have None.
    """
    if not is_several(given):
        return [given] * len(labels)
    pairs = _pairs(given)
    keys, values = [key for key, _ in pairs], dict(pairs)
    keys_fit = isinstance(given, Mapping) and values.keys() <= set(labels)
    # As in pandas, a Series meets a plain array in order.
    unnamed = isinstance(labels, range) and not (keys_fit or (partial and len(keys) != len(labels)))
    places = [key for key in keys if isinstance(key, int)]
    if unnamed and places != sorted(places):
        message = f"{field} is taken in its order, not by its shuffled index, as the scores have no"
        warnings.warn(f"{message} labels. Give both as Series, or both as arrays.", stacklevel=4)
    if unnamed or not is_named(given) or keys == list(labels):
        return [value for _, value in pairs]
    if len(values) < len(pairs):
        raise InputError(f"{field} has a label twice, so give it in order.", field=field)
    absent = [str(label) for label in labels if label not in values]
    if absent and not (partial and (keys_fit or values.keys() & set(labels))):
        raise InputError(f"{field} has no value for {name_some(absent)}.", field=field)
    return [values.get(label) for label in labels]


def noise(given: Any, labels: Labels, field: str) -> Floats | None:
    return None if given is None else labelled(by_label(given, labels, field), field)[2]


def has_tasks(scores: Any) -> bool:
    """Whether scores are candidates x tasks: a frame of several columns, or a dict of dicts."""
    if hasattr(scores, "columns"):
        return len(scores.columns) > 1
    return isinstance(scores, Mapping) and bool(scores) and all(map(is_named, scores.values()))


def task_rows(scores: Any) -> tuple[Labels, list[dict[Hashable, Any]]]:
    if isinstance(scores, Mapping):
        return list(scores), [dict(row.items()) for row in scores.values()]
    if not scores.columns.is_unique:
        raise InputError("Two columns of scores have the same name.", field="scores")
    cells = scores.astype(object).where(scores.notna(), None).to_numpy()
    return list(scores.index), [dict(zip(scores.columns, row, strict=True)) for row in cells]


def _pairs(values: Any) -> list[tuple[Hashable, Any]]:
    return list(values.items() if is_named(values) else enumerate(values))


def run_values(value: Any, subject: str) -> dict[Hashable, float]:
    """The scores that are present, by their runs' labels, or by place where those repeat."""
    runs = _pairs(value if is_several(value) else [value])
    if len(dict(runs)) < len(runs):
        runs = list(enumerate(score for _, score in runs))
    found = {run: number(score, subject) for run, score in runs if not is_missing(score)}
    if any(map(math.isinf, found.values())):
        raise InputError(f"{subject} is infinite.", field="scores")
    return found


def scores_and_runs(scores: Any) -> tuple[Labels, Floats, Floats | None]:
    """Labels and one score each; where lists of runs were given, also candidates x runs."""
    listed = is_named(scores) and getattr(scores, "dtype", object) == object  # noqa: E721
    if listed and any(is_several(value) for _, value in scores.items()):
        own = [run_values(value, f"The score of {label!r}") for label, value in scores.items()]
        runs = _aligned(own)[1]
        return [label for label, _ in scores.items()], row_means(runs), runs
    labels, _, values = labelled(scores, "scores")
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(
            f"scores has shape {values.shape}, and no names to say what its columns are. Give a "
            "DataFrame for tasks or a dict of lists for runs, or use audit_items for items.",
            field="scores",
        )
    return labels, values, None


def item_runs(items: Any) -> tuple[Labels, Labels, Floats]:
    """The labels of the candidates and items, and runs x candidates x items."""
    if isinstance(items, list | tuple) and items and all(hasattr(run, "columns") for run in items):
        first = items[0]
        for run in items[1:]:
            if not (run.index.equals(first.index) and run.columns.equals(first.columns)):
                raise InputError(
                    "Repeated runs must have the same rows and columns in the same order.",
                    field="items",
                )
        runs = np.stack([labelled(run, "items")[2] for run in items])
        return list(first.index), list(first.columns), runs
    labels, columns, values = labelled(items, "items")
    if values.ndim == 2:
        return labels, columns, values[None]
    if values.ndim == 3 and isinstance(items, Mapping):
        return labels, columns, values.swapaxes(0, 1)
    if values.ndim == 3:
        return range(values.shape[1]), columns, values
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


def cluster_codes(clusters: Any, items: Labels, partial: bool = False) -> NDArray[np.intp] | None:
    """One integer an item. One without a label stands alone."""
    if clusters is None:
        return None
    if not is_several(clusters):
        raise InputError("clusters must give one label an item.", field="clusters")
    # Row numbers, as pandas leaves them after a filter, name no items.
    if hasattr(clusters, "iloc") and len(clusters) == len(items):
        own = set(clusters.index)
        numbered = any(isinstance(side[0], int | np.integer) for side in (clusters.index, items))
        if numbered and (own.isdisjoint(items) if partial else not own.issuperset(items)):
            items = range(len(items))
    labels = enumerate(by_label(clusters, items, "clusters", partial=partial))
    keys = (place if is_missing(label) else str(label) for place, label in labels)
    codes: dict[str | int, int] = {}
    return np.array([codes.setdefault(key, len(codes)) for key in keys], dtype=np.intp)


def part_off_column(scores: Any, column: str) -> tuple[Any, Any]:
    """A frame or a dict of dicts without that column, and the column."""
    if column in getattr(scores, "columns", ()):
        return scores.drop(columns=column), scores[column]
    labels, rows = task_rows(scores) if has_tasks(scores) else ((), [])
    if not any(column in row for row in rows):
        raise unknown_name("cost column", column, map(str, chain(*rows)), field=COST)
    costs = [row.pop(column, None) for row in rows]
    return dict(zip(labels, rows, strict=True)), costs


def cost_cells(cost: Any, labels: Labels) -> list[str]:
    """As text, in the rows' order. A row that is not named has none."""
    if not is_several(cost):
        raise InputError("cost takes one value a row, in their order or by label.", field=COST)
    given = by_label(cost, labels, COST, partial=True)
    cells = ["" if is_missing(one) else str(one) for one in given]
    if len(cells) != len(labels):
        raise InputError(f"cost has {len(cells):,} values for {len(labels):,} rows.", field=COST)
    return cells
