"""Predictions beside what was realised, and how far the estimate's range must reach."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bestofk.audits.backtest.result import LEVELS, GroupResult
from bestofk.audits.backtest.trials import TrialGroup
from bestofk.audits.selection.constants import Calibration, Reach
from bestofk.data.records import Floats

COVERAGE = 0.9


@dataclass(frozen=True, eq=False)
class TrialFigures:
    """One value a trial, in standard errors. `se` is the trial's own, in the same unit."""

    setting: TrialGroup
    se: Floats
    realised: Floats
    gaps: Floats
    predicted: Mapping[str, Floats]

    @classmethod
    def of(cls, setting: TrialGroup, constants: Calibration) -> "TrialFigures":
        rows = [
            (trial.se, trial.realised, trial.gap, trial.predictions(constants))
            for trial in setting.trials
        ]
        se, realised, gaps = np.array([row[:3] for row in rows]).T
        # Pooled searches differ in n, so each trial is measured in its own SE.
        unit = se if setting.n is None else se.mean()
        predicted = {name: np.array([row[3][name] for row in rows]) / unit for name in rows[0][3]}
        return cls(setting, se / unit, realised / unit, gaps / unit, predicted)

    def misses(self, level: str) -> Floats:
        """The reach with which each trial's range would hold the mean realised inflation.

        Inflation is an expectation, and never negative: a mean below 0 is the splits' own error.
        """
        truth = max(float(self.realised.mean()), 0.0)
        needed = abs(self.predicted[level] - truth) / self.se
        return np.where(truth > self.predicted["ceiling"], np.inf, needed)

    def cell(self, reach: Reach) -> GroupResult:
        setting, predicted = self.setting, self.predicted
        return GroupResult(
            corpus=setting.corpus,
            name=setting.name,
            family=setting.family,
            n=setting.n,
            k=setting.k,
            realised=_kept(self.realised.mean()),
            realised_error=_kept(self.realised.std() / math.sqrt(len(self.realised))),
            predicted={method: _kept(each.mean()) for method, each in predicted.items()},
            rmse={
                method: _kept(math.sqrt(np.mean((self.gaps - each) ** 2)))
                for method, each in predicted.items()
            },
            covered={
                level: _kept(np.mean(self.misses(level) <= getattr(reach, level)))
                for level in LEVELS
                if level in predicted
            },
        )


def fit_reach(outcomes: Sequence[TrialFigures], start: Reach) -> Reach:
    """The least, in steps of 0.05, that covers `COVERAGE` of the trials. Settings count equally."""
    steps, fitted = np.arange(1, 61) / 20, {}
    for level in LEVELS:
        misses = [one.misses(level) for one in outcomes if level in one.predicted]
        if misses:
            covered = np.mean([(each[:, None] <= steps).mean(axis=0) for each in misses], axis=0)
            fitted[level] = float(steps[np.argmax(covered >= min(COVERAGE, covered[-1]))])
    return replace(start, **fitted)


def _kept(value: float | np.floating) -> float:
    return round(float(value), 4)
