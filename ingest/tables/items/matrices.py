"""Loaded columns to matrices of candidates x items, one for each task, metric and run."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bestofk.data import limits
from bestofk.data.errors import name_some
from bestofk.data.markup import one_spelling
from bestofk.data.names import fold
from bestofk.data.records import UNNAMED_METRIC, Floats, ItemScores
from bestofk.data.vocabulary import words
from bestofk.ingest.tables.items.headers import Header, read_headers
from bestofk.ingest.tables.items.loading import Coded, Loaded, key_of
from bestofk.ingest.tables.rules.items import conditions, is_long
from bestofk.ingest.tables.table import Table, rows_by, unique

_GROUPS = ("task", "split", "metric", "run")


def build_matrices(table: Table, loaded: Loaded, stem: str) -> list[ItemScores]:
    """The file's `stem` names the task, or the candidate, where no column does."""
    matrices: list[ItemScores] = []
    cells = 0
    has_splits = "split" in loaded.labels and len(loaded.labels["split"].names) > 1
    loaded = _with_labels(table, loaded)
    headers = read_headers(table) if table.candidates_in == "columns" else []
    # One candidate's own file joins the other candidates' files on a shared task.
    task = "items" if headers and not headers[0].candidate else stem
    headers = [one._replace(candidate=one.candidate or stem) for one in headers]
    for group, part in _groups(_respelt(table, loaded) if is_long(table) else loaded):
        for matrix in _long(table, part) if is_long(table) else _wide(table, part, headers):
            cells += matrix.values.size
            limits.require_within(cells, limits.MAX_ITEM_CELLS, "cells", table.grid.origin)
            metric = group.get("metric") or matrix.metric
            matrices.append(
                replace(
                    matrix,
                    task=group.get("task") or task,
                    metric=f"{group['split']} {metric}".strip() if has_splits else metric,
                    run=" ".join(filter(None, (group.get("run"), matrix.run))),
                    clusters=_by_prefix(table, matrix.items) or matrix.clusters,
                )
            )
    return matrices


def _with_labels(table: Table, loaded: Loaded) -> Loaded:
    """Candidates with the rest of their names: `wren (prompt=short)`."""
    if not (columns := table.having("label")) or "candidate" not in loaded.labels:
        return loaded
    coded = [loaded.labels[key] for key in ("candidate", *map(key_of, columns))]
    _, firsts, codes = np.unique(_combined(coded), return_index=True, return_inverse=True)
    names = []
    for row in firsts:
        name, *texts = (one.names[one.codes[row]] for one in coded)
        parts = [f"{one.leaf}={text}" for one, text in zip(columns, texts, strict=True) if text]
        names.append(f"{name} ({', '.join(parts)})" if parts else name)
    labels = {**loaded.labels, "candidate": Coded(names, codes.astype(np.int32))}
    return replace(loaded, labels=labels)


def _combined(columns: Iterable[Coded]) -> NDArray[np.int64]:
    """One code for each row's labels together."""
    combined = np.zeros(1, dtype=np.int64)
    for coded in columns:
        combined = combined * len(coded.names) + coded.codes
    return combined


def _respelt(table: Table, loaded: Loaded) -> Loaded:
    """`GPT` on some items and `gpt` on others are one candidate; on the same item they are two."""
    candidates = loaded.labels["candidate"]
    spellings = one_spelling(candidates.names)
    positions = {name: index for index, name in enumerate(dict.fromkeys(spellings))}
    if len(positions) == len(spellings):
        return loaded
    codes = np.array([positions[name] for name in spellings], dtype=np.int32)[candidates.codes]
    respelt = Coded(list(positions), codes)
    slots = [loaded.labels[role] for role in ("item", "sample", *_GROUPS) if role in loaded.labels]
    apart, joined = (len(np.unique(_combined([one, *slots]))) for one in (candidates, respelt))
    if joined < apart:
        return loaded
    changed = [name for name in candidates.names if name not in positions]
    table.guess(f"Read as other spellings of names listed earlier: {name_some(changed)}.")
    return replace(loaded, labels={**loaded.labels, "candidate": respelt})


def _groups(loaded: Loaded) -> Iterator[tuple[dict[str, str], Loaded]]:
    """The rows of each task, split, metric and run."""
    keys = {role: loaded.labels[role] for role in _GROUPS if role in loaded.labels}
    combined = _combined(keys.values())
    if not combined.any():
        yield {role: coded.names[0] for role, coded in keys.items() if role != "run"}, loaded
        return
    order = np.argsort(combined.astype(np.min_scalar_type(combined.max())), kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(combined[order])) + 1):
        labels = {
            role: _subset(one, rows) for role, one in loaded.labels.items() if role not in keys
        }
        group = {role: coded.names[coded.codes[rows[0]]] for role, coded in keys.items()}
        yield group, Loaded(labels, loaded.values[rows])


def _subset(coded: Coded, rows: NDArray[np.intp]) -> Coded:
    codes = coded.codes[rows]
    if len(rows) < len(coded.names):
        present, positions = np.unique(codes, return_inverse=True)
    else:
        used = np.bincount(codes, minlength=len(coded.names)) > 0
        present, positions = np.flatnonzero(used).astype(np.int32), (np.cumsum(used) - 1)[codes]
    return Coded([coded.names[code] for code in present.tolist()], positions.astype(np.int32))


def _long(table: Table, part: Loaded) -> Iterator[ItemScores]:
    clusters, groups = _of_items(table, part, "cluster"), _segments(table, part)
    items = tuple(part.labels["item"].names)
    for column, values in zip(table.having("score"), _scattered(table, part), strict=True):
        metric = UNNAMED_METRIC if column.says("value") else column.leaf
        names = _numbered(table, part.labels["candidate"].names)
        yield ItemScores("", metric, names, items, values, clusters, groups=groups)


def _without_totals(table: Table, part: Loaded) -> Loaded:
    """A spreadsheet's last rows may add up or average those above."""
    coded = part.labels.get("candidate") or part.labels.get("item")
    end = len(part.values)
    while coded and end > 2 and words.says("items_total", coded.names[coded.codes[end - 1]]):
        end -= 1
    given = map(fold, table.options.plan.rows if table.options.plan else ())
    if not coded or end == len(part.values) or fold(coded.names[coded.codes[-1]]) in given:
        return part
    sums = np.nansum(part.values[:end], axis=0)
    means = sums / np.maximum((~np.isnan(part.values[:end])).sum(axis=0), 1)
    expected = ((sums, 0.051), (means, 0.051), (100 * means, 0.51))
    for row in part.values[end:]:
        if not any(np.allclose(row, values, atol=rounding) for values, rounding in expected):
            return part
    names = name_some(coded.per_row()[end:])
    table.guess(f"Rows left out as summing up those above: {names}.")
    labels = {role: _subset(one, np.arange(end)) for role, one in part.labels.items()}
    return Loaded(labels, part.values[:end])


def _wide(table: Table, part: Loaded, headers: Sequence[Header]) -> Iterator[ItemScores]:
    """`headers` are those of a table with an item in each row."""
    part, by_row = _without_totals(table, part), table.candidates_in == "rows"
    coded = part.labels.get("candidate" if by_row else "item")
    rows = coded.per_row() if coded else [f"row {row + 1}" for row in range(len(part.values))]
    items = [one.leaf for one in table.having("score")] if by_row else rows
    if len(set(items)) < len(items):
        repeated = [name for name, count in Counter(items).items() if count > 1]
        raise table.refusal(
            f"the item {name_some(repeated, 3)} is listed more than once. "
            "Remove the copies, or add a 'run' or 'task' column that tells them apart."
        )
    if "cluster" in part.labels and by_row:
        raise table.refusal(
            "the items are columns here, so no column can give their clusters. "
            "Give --clusters prefix:SEP to take them from the items' names.",
            field="clusters",
        )
    if by_row:
        metric, values = table.options.metric or UNNAMED_METRIC, np.ascontiguousarray(part.values)
        yield ItemScores("", metric, _numbered(table, rows), tuple(items), values)
        return
    clusters, groups = _of_items(table, part, "cluster"), _segments(table, part)
    for (metric, run), places in rows_by((one.metric, one.run) for one in headers).items():
        names = _numbered(table, [headers[at].candidate for at in places])
        values = np.ascontiguousarray(part.values.T[places])
        yield ItemScores("", metric, names, tuple(items), values, clusters, run, groups)


def _numbered(table: Table, names: Sequence[str]) -> tuple[str, ...]:
    typed = [unicodedata.normalize("NFC", name).replace("\xa0", " ") for name in names]
    if copies := [name for name, count in Counter(typed).items() if count > 1]:
        table.warn(
            f"{name_some(copies, 3)} is listed more than once, so each listing is a candidate, "
            "numbered (2), (3) and so on. If they are runs, add a 'run' column."
        )
    return tuple(unique(typed))


def _scattered(table: Table, part: Loaded) -> Iterator[Floats]:
    """Each value column of a long table as a matrix, with an item's samples averaged."""
    candidates, items = part.labels["candidate"], part.labels["item"]
    shape = (len(candidates.names), len(items.names))
    limits.require_within(shape[0] * shape[1], limits.MAX_ITEM_CELLS, "cells", table.grid.origin)
    cells = np.multiply(candidates.codes, shape[1], dtype=np.intp)
    cells += items.codes
    filled = np.zeros(shape[0] * shape[1], dtype=bool)
    filled[cells] = True
    if repeats := np.count_nonzero(filled) < len(cells):
        counts = np.bincount(cells)
        _require_alike(table, part)
        # A few repeats are a slip; a candidate's samples repeat on most of its items.
        if "sample" not in part.labels and (counts > 1).sum() < 0.75 * shape[1]:
            candidate, item = divmod(int(counts.argmax()), shape[1])
            raise table.refusal(
                f"{candidates.names[candidate]!r} has more than one score on the item "
                f"{items.names[item]!r}. Remove the copies, or add a 'sample', 'run' or 'task' "
                "column that tells them apart."
            )
        table.guess("Repeated scores on an item were read as samples, and averaged within it.")
    for column in part.values.T:
        matrix = np.full(len(filled), np.nan)
        if repeats:
            known = np.isfinite(column)
            counts = np.bincount(cells[known], minlength=len(filled))
            sums = np.bincount(cells[known], column[known], len(filled))
            np.divide(sums, counts, out=matrix, where=counts > 0)
        else:
            matrix[cells] = column
        yield matrix.reshape(shape)


def _require_alike(table: Table, part: Loaded) -> None:
    """Repeats that nearly always differ in a column are no samples. An answer often stays put."""
    if not (columns := conditions(table)):
        return
    keys = (part.labels[role] for role in ("candidate", "item", "sample") if role in part.labels)
    _, firsts, cells = np.unique(_combined(keys), return_index=True, return_inverse=True)
    repeated = np.count_nonzero(np.bincount(cells) > 1)
    for column in columns:
        codes = part.labels[key_of(column)].codes
        if len(np.unique(cells[codes != codes[firsts][cells]])) >= 0.95 * repeated > 0:
            raise table.refusal(
                f"a candidate's scores on one item differ in {column.label!r}. Give it a role "
                "(--column NAME=ROLE): label if those are other candidates, task if they are other "
                "items, run if they are runs, or setting to average them.",
                field="column",
            )


def _of_items(table: Table, part: Loaded, role: str) -> tuple[str, ...] | None:
    """Each item's cluster or segment, where a column gives it."""
    if role not in part.labels:
        return None
    if not is_long(table):
        return tuple(part.labels[role].per_row())
    labels, conflicts = part.labels["item"].label_each(part.labels[role])
    if conflicts:
        field = "clusters" if role == "cluster" else None
        raise table.refusal(f"the item {conflicts[0]!r} is in two {role}s.", field=field)
    return tuple(labels)


def _segments(table: Table, part: Loaded) -> dict[str, tuple[str, ...]]:
    segments = _of_items(table, part, "segment") or ()
    return {"segment": tuple(one or "none" for one in segments)} if any(segments) else {}


def _by_prefix(table: Table, items: Sequence[str]) -> tuple[str, ...] | None:
    kind, colon, separator = (table.options.clusters or "").partition(":")
    if kind != "prefix" or not colon:
        return None
    if not separator or not any(separator in item for item in items):
        raise table.refusal(
            f"no item's name holds {separator!r}; they look like {items[0]!r}. "
            "Give --clusters prefix:SEP with the text that ends a cluster's name.",
            field="clusters",
        )
    return tuple(item.partition(separator)[0] for item in items)
