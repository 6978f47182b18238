"""Results from matrices, once values that are no scores have been taken out."""

from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from bestofk.data.errors import name_some
from bestofk.data.observations import results_of_items
from bestofk.data.records import ItemScores, Results, Task
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import LARGEST_SCORE
from bestofk.ingest.tables.items.cautions import doubt_odd_scores, warn_of_unlike_scoring
from bestofk.ingest.tables.items.loading import Loaded
from bestofk.ingest.tables.items.matrices import build_matrices
from bestofk.ingest.tables.table import Table


def results_of(table: Table, loaded: Loaded) -> Results:
    matrices = build_matrices(table, loaded, _stem(table.grid.origin) or "items")
    options = table.options
    warn_of_unlike_scoring(table, loaded)
    for matrix in matrices:
        # An infinite score is no score, and would spoil every mean that it enters.
        matrix.values[np.isinf(matrix.values)] = np.nan
        if any((np.abs(row) > LARGEST_SCORE).any() for row in matrix.values):
            raise table.refusal(f"a score on {matrix.task!r} is over {LARGEST_SCORE:g}.")
        _drop_failed_ratings(table, matrix)
        doubt_odd_scores(table, matrix)
    stated = [
        Task(*one.task_key, lower_is_better=options.lower_is_better, scale=options.scale)
        for one in matrices
    ]
    results = results_of_items(table.grid.format, matrices, stated, table.grid.origin)
    if not results.scores:
        raise table.refusal("the table holds no scores.")
    return table.added_to(_with_references(table, _with_dates(results, loaded)))


def _stem(origin: str) -> str:
    """A file's name without its endings: `gpt-4.1` of `runs.zip!gpt-4.1.csv.gz`."""
    name = PurePosixPath(origin.replace("\\", "/").rpartition("!")[2]).name
    for _ in range(2):
        stem, _, ending = name.rpartition(".")
        name = stem if stem and ending.isalnum() and ending[0].isalpha() else name
    return name


def _drop_failed_ratings(table: Table, matrix: ItemScores) -> None:
    """Judges write -1 for an answer that they could not rate, on a scale that starts at 1."""
    failed = matrix.values == -1
    if (
        failed.any()
        and failed.mean() < 0.5
        and np.nanmin(matrix.values[~failed], initial=1) >= 1 < np.nanmax(matrix.values)
    ):
        matrix.values[failed] = np.nan
        names = name_some(matrix.candidates[row] for row in np.flatnonzero(failed.any(axis=1)))
        table.warn(
            f"{names} has -1 on {failed.sum():,} items, among ratings of 1 or more. That marks a "
            "rating that failed, so those were read as missing."
        )


def _with_references(table: Table, results: Results) -> Results:
    """Beside a single candidate, a guesser is what that one is compared with."""
    given = table.options.plan.rows if table.options.plan else {}
    names = (one.name for one in results.candidates if one.name not in given)
    aside = list(filter(words.is_surely_a_reference, names))
    if not 0 < len(aside) < len(results.candidates) - 1:
        return results
    table.guess(f"Read as a reference, which cannot win: {name_some(aside)}.", "--row")
    rows = (
        replace(one, role="reference") if one.name in aside else one for one in results.candidates
    )
    return replace(results, candidates=tuple(rows))


def _with_dates(results: Results, loaded: Loaded) -> Results:
    """Each candidate with its date, where a column gives it just one."""
    if not {"date", "candidate"} <= loaded.labels.keys():
        return results
    names = loaded.labels["candidate"]
    dates, conflicts = names.label_each(loaded.labels["date"])
    dated = {} if conflicts else dict(zip(names.names, dates, strict=True))
    candidates = (
        replace(one, attributes={"date": dated[one.name]}) if dated.get(one.name) else one
        for one in results.candidates
    )
    return replace(results, candidates=tuple(candidates))
