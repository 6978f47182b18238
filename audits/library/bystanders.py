"""Rows that take no part, as in a file: a mean of the others, a guesser, a person or a ceiling."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.library import arguments as read
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Floats
from bestofk.data.vocabulary import words


def without_bystanders(
    labels: read.Labels, grid: Floats, given: dict[str, Any]
) -> tuple[Rows, dict[str, Any]]:
    """The rows of `grid` that compete, and the arguments for those. Any that the call names do."""
    texts = ((row, label) for row, label in enumerate(labels) if isinstance(label, str))
    # A search's many numbered trials need no closer look.
    names = {row: text for row, text in texts if not text[-1:].isdigit()}
    references = [row for row, name in names.items() if words.is_surely_a_reference(name)]
    if isinstance(given.get("baseline"), Iterator):
        given = given | {"baseline": list(given["baseline"])}
    is_baseline = read.baseline_rows(given.get("baseline"), labels)
    aside = [
        row
        for row in sorted(references + _summaries(names, grid, references))
        if not (is_baseline[row] or names[row] == given.get("winner"))
        and not any(part.casefold() in names[row].casefold() for part in given["ours"])
    ]
    # Beside a single row, a guesser is what that row is compared with.
    if not aside or len(labels) - len(aside) < 2:
        return np.arange(len(labels)), given
    kept, given = np.delete(np.arange(len(labels)), aside), dict(given)
    for field in ("se", "noise_sd", read.COST):
        if read.is_several(given.get(field)):
            values = read.by_label(given[field], labels, field, partial=field == read.COST)
            if len(values) != len(labels):
                raise InputError(f"{field} needs one value for each row.", field=field)
            given[field] = [values[row] for row in kept]
    message = f"Set aside as no candidates: {name_some(names[row] for row in aside)}."
    warnings.warn(f"{message} To count one, rename it or name it as baseline.", stacklevel=4)
    return kept, given


def _summaries(names: dict[int, str], grid: Floats, references: list[int]) -> list[int]:
    """`Mean` and `Max` are also methods, so their scores must bear them out."""
    named = [row for row, name in names.items() if words.says("summary_row", name)]
    spreads = [row for row, name in names.items() if words.says("spread_row", name)]
    if not named:
        return []
    values = np.ma.masked_invalid(grid)
    step = next((10.0**-n for n in range(7) if np.ma.allequal(values.round(n), values)), 1e-7)
    # With one score each, a method may well tie with the best, or equal the sum of two.
    has_tasks = values.ndim > 1 and values.shape[1] > 1
    kinds: list[Any] = [np.ma.mean, np.ma.sum, *[np.ma.median, np.ma.max, np.ma.min] * has_tasks]
    totals = [
        total(rest, axis=0)
        for left_out in (named + spreads, named + spreads + references)
        if len(rest := np.delete(values, left_out, axis=0)) > 2 - has_tasks
        for total in kinds
    ]
    found = [
        row for row in named if any(abs(values[row] - one).max() < step * 0.75 for one in totals)
    ]
    return found and found + spreads
