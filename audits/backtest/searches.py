"""Searches with an honest score for each candidate: pick the winner of a random few."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bestofk.audits.backtest.trials import SplitTrial, TrialGroup, make_trial, winners_gap
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.repeats import Rows
from bestofk.data.errors import InputError
from bestofk.data.limits import MAX_K
from bestofk.data.records import ClaimKind, Floats

SEARCH_COLUMNS = ("selection_score", "honest_score")
_SIZES = (10, 100)
_MAX_INFERRED_N = 100_000
_ROUNDING = 6e-7


@dataclass(frozen=True, eq=False)
class RecordedSearch:
    """Accuracies as fractions. Their noise is binomial on `n` items, or else `run_sd`.

    `k` is set where the one row is the winner of a search whose losers were not published.
    """

    selection: Floats
    honest: Floats
    n: int | None = None
    run_sd: float | None = None
    k: int | None = None
    kind: ClaimKind = "search"


def group_searches(rows: Sequence[Mapping[str, str]], place: str) -> list[RecordedSearch]:
    """A file's searches: one for each `dataset`, or one a row where there is `k_trials`."""
    if not rows:
        raise InputError(f"{place} has no rows.")
    groups: dict[str | int, list[Mapping[str, str]]] = {}
    for number, row in enumerate(rows):
        groups.setdefault(number if "k_trials" in row else row.get("dataset", ""), []).append(row)
    return [_search(group, place) for group in groups.values()]


def _search(rows: Sequence[Mapping[str, str]], place: str) -> RecordedSearch:
    def column(name: str, low: float, high: float) -> Floats:
        try:
            values = np.array([row[name] for row in rows], dtype=float)
        except (KeyError, ValueError):
            values = np.array([np.nan])
        if not np.all((values >= low) & (values <= high)):
            raise InputError(f"{place}: every {name} must be a number from {low:,} to {high:,}.")
        return values

    def count(name: str) -> int | None:
        return int(column(name, 1, MAX_K)[0]) if name in rows[0] else None

    selection, honest = (column(name, 0, 1) for name in SEARCH_COLUMNS)
    k = count("k_trials")
    if k is None and len(rows) < 2:
        raise InputError(f"{place}: a search needs at least two rows, or a k_trials column.")
    runs = [column(name, 0, 1) for name in rows[0] if re.fullmatch(r"run\d+", name or "")]
    # Poor candidates train less stably, and never contend.
    better = honest >= np.median(honest)
    if len(runs) > 1 and (variance := np.var(runs, axis=0, ddof=1)[better].mean()) > 0:
        # The honest score is a rerun on the same items, so only run-to-run noise is selected.
        return RecordedSearch(selection, honest, run_sd=float(np.sqrt(variance)), k=k)
    return RecordedSearch(
        selection, honest, n=count("n_selection") or _common_count(selection, place), k=k
    )


def _common_count(shares: Floats, place: str) -> int:
    """The smallest n of which every share, printed to six decimals, is a whole count."""
    sizes = np.arange(1, _MAX_INFERRED_N + 1)
    distinct = np.unique(shares)
    for share in distinct:
        sizes = sizes[abs(share - np.round(share * sizes) / sizes) <= _ROUNDING]
    # A few scores fit some n by chance.
    if not len(sizes) or len(distinct) < 10:
        raise InputError(
            f"{place}: the scores do not show how many items they count. Add an n_selection column."
        )
    return int(sizes[0])


def search_settings(
    name: str, searches: Sequence[RecordedSearch], splits: int, seed: int
) -> Iterator[TrialGroup]:
    """The searches of one file, such as one a data set, are pooled.

    Files whose names start with the same word are one family.
    """
    family = name.partition("_")[0]
    sizes = {search.n for search in searches}
    n = searches[0].n if len(sizes) == 1 else None
    if searches[0].k is not None:
        trials = [_trial(search, np.zeros(1, dtype=np.intp), 0.0) for search in searches]
        k = int(np.median([search.k or 1 for search in searches]))
        yield TrialGroup("searches", name, family, n, k, trials)
        return
    generator = np.random.default_rng(seed)
    smallest = min(len(search.selection) for search in searches)
    for k in sorted({max(min(smallest // 2, size), 2) for size in _SIZES}):
        trials = []
        for split in range(max(splits, len(searches))):
            search = searches[split % len(searches)]
            rows = generator.choice(len(search.selection), k, replace=False)
            trials.append(_trial(search, rows, float(np.mean(search.selection - search.honest))))
        yield TrialGroup("searches", name, family, n, k, trials)


def _trial(search: RecordedSearch, rows: Rows, field_gap: float) -> SplitTrial:
    rows = rows[np.argsort(-search.selection[rows], kind="stable")]
    scores = search.selection[rows]
    contest = Contest(
        evidence="table" if search.k is None else "summary",
        names=tuple(map(str, rows)),
        scores=scores,
        is_baseline=np.zeros(len(rows), dtype=bool),
        k=search.k or len(rows),
        n=search.n,
        proportion=search.n is not None,
        run_sd=None if search.run_sd is None else np.full(len(rows), search.run_sd),
        kind=search.kind,
        scale="fraction",
    )
    # The two sets differ in difficulty for everyone, which is no error of the reported score.
    realised = winners_gap(scores, search.honest[rows]) - field_gap
    return make_trial(contest, realised, realised, seed=0)
