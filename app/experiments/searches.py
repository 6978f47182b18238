"""Searches among classifiers, from their marks on each item."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bestofk.app.experiments.tally import Figures, SearchSetting, predict, realise
from bestofk.audits import Audit, audit_items, audit_scores, audit_summary
from bestofk.data.records import Floats

# Makes one search's selection sets, one of each size: the candidates' marks on its items, and
# their honest scores. Row 0 is the baseline.
Draw = Callable[[], Iterable[tuple[NDArray[np.bool_], Floats]]]


@dataclass(frozen=True)
class Effort:
    """Each replication trains afresh, then runs `searches`, of which the first few are audited."""

    replications: int
    searches: int
    audited: int
    counts: tuple[int, ...]


def run_searches(
    series: str, draw: Draw, size: Effort, rng: np.random.Generator
) -> Iterator[tuple[SearchSetting, Figures]]:
    """The figures of each search at each k, for candidates tried in a random order."""
    for search in range(size.searches):
        for correct, true_scores in draw():
            order = np.append(0, 1 + rng.permutation(len(correct) - 1))
            marks, honest = correct[order].astype(float), true_scores[order]
            scores = marks.mean(axis=1)
            for k in size.counts:
                figures = realise(scores[1 : k + 1], honest[1 : k + 1])
                if search < size.audited:
                    truly_better = figures["honest"] > honest[0]
                    figures |= predict(_audits(marks[: k + 1]), truly_better=truly_better)
                yield SearchSetting(series, marks.shape[1], k), figures


def _audits(marks: Floats) -> dict[str, Audit]:
    """As if the search had been published as its winner alone, as a table, and in full."""
    scores, n = marks.mean(axis=1), marks.shape[1]
    best, k = float(scores[1:].max()), len(scores) - 1
    return {
        "summary": audit_summary(best, k, n, float(scores[0]), kind="search"),
        "table": audit_scores(scores, n, baseline=0, kind="search"),
        "items": audit_items(marks, baseline=0, kind="search"),
    }
