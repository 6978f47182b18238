"""Searches whose truth is known, reduced to means with Monte Carlo errors.

Searches within one replication share their trained models, so errors come from the spread
between replications.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from bestofk.audits import Audit
from bestofk.data.experiments.result import Mean, SearchRow
from bestofk.data.records import Floats

Figures = dict[str, float]

# Levels of evidence, fullest last.
_LEVELS = ("summary", "table", "folds", "items")


class SearchSetting(NamedTuple):
    series: str
    n: int
    k: int


def mean_of(replications: ArrayLike) -> Mean:
    values = np.asarray(replications, dtype=float)
    error = values.std(ddof=1) / len(values) ** 0.5
    return Mean(value=round(float(values.mean()), 7), error=round(float(error), 7))


def exactly(value: float | None) -> Mean:
    """A figure with no Monte Carlo error."""
    return Mean(value=round(value or 0.0, 7))


def sign_of(replications: Floats) -> int:
    """The sign of the mean, or 0 if its 95% interval holds zero."""
    mean = mean_of(replications)
    radius = stdtrit(len(replications) - 1, 0.975) * (mean.error or 0)
    return int(np.sign(mean.value)) if abs(mean.value) > radius else 0


def realise(selection: Floats, honest: Floats) -> Figures:
    """What picking the best did, with tied winners averaged.

    Taking off the mean gap removes the difference between two samples, which is no selection.
    """
    winners = selection >= selection.max() - 1e-12
    gaps = selection - honest
    return {
        "reported": float(selection.max()),
        "honest": float(honest[winners].mean()),
        "realised": float(gaps[winners].mean() - gaps.mean()),
    }


def predict(audits: Mapping[str, Audit], *, truly_better: bool) -> Figures:
    """What audits of one search say, from each level of evidence.

    `truly_better` is whether the winner's honest score is above the baseline's.
    """
    fullest = audits[max(audits, key=_LEVELS.index)]
    holds = fullest.verdict == "holds"
    return {level: audit.inflation or 0.0 for level, audit in audits.items()} | {
        "estimate": fullest.inflation or 0.0,
        "ceiling": fullest.budget.ceiling or 0.0,
        "holds": float(holds),
        "wrongly_holds": float(holds and not truly_better),
    }


class SearchFigures:
    """Every figure of every search, by setting, name and replication."""

    def __init__(self) -> None:
        self._values: dict[SearchSetting, dict[str, dict[int, list[float]]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(list))
        )

    def add(self, replication: int, searches: Iterable[tuple[SearchSetting, Figures]]) -> None:
        for setting, figures in searches:
            for name, value in figures.items():
                self._values[setting][name][replication].append(value)

    def get(self, setting: SearchSetting, name: str) -> Floats:
        """One mean a replication."""
        return np.array([np.mean(values) for values in self._values[setting][name].values()])

    def everywhere(self, name: str) -> Floats:
        """One figure of every search: replications x the searches of all settings."""
        return np.hstack([list(figures[name].values()) for figures in self._values.values()])

    def rows(self) -> tuple[SearchRow, ...]:
        """In the order that the settings were first added."""
        return tuple(self._row(setting) for setting in self._values)

    def _row(self, setting: SearchSetting) -> SearchRow:
        means = {name: mean_of(self.get(setting, name)) for name in self._values[setting]}
        side = sign_of(self.get(setting, "estimate") - self.get(setting, "realised"))
        return SearchRow(
            **setting._asdict(),
            reported=means["reported"],
            honest=means["honest"],
            realised=means["realised"],
            estimate=means["estimate"],
            ceiling=means["ceiling"],
            by_evidence={level: means[level] for level in _LEVELS if level in means},
            holds=means.get("holds"),
            miss=None if side == 0 else "too high" if side > 0 else "too low",
        )
