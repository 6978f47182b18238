"""Repeated measurements of each candidate: training runs, or the folds of a cross-validation."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bestofk.data.folds import variance_factor
from bestofk.data.records import Floats

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

# An SD takes two runs, so a test at two is valid whatever their number. Five is what is usual.
FEWEST_RUNS, USUAL_RUNS = 2, 5
# Leaders whose folds say what is typical: diverged trials say nothing of the winner's.
_LEADERS = 20


@dataclass(frozen=True, eq=False, kw_only=True)
class Runs:
    """Each row's SD between runs and their count, NaN where unknown.

    `values` is rows x runs, a column a label, NaN where a row lacks that run. Where the runs of
    several tasks cannot be matched, `sd` takes them to share all their luck and `independent_sd`
    none. `rounding` is how far a printed SD may fall short. A `borrowed` SD is not the row's own.
    """

    sd: Floats
    count: Floats
    values: Floats | None = None
    paired: bool = False
    independent_sd: Floats | None = None
    rounding: Floats | None = None
    borrowed: Mask | None = None

    @classmethod
    def of_values(cls, values: Floats, paired: bool = False) -> Self:
        count = np.count_nonzero(~np.isnan(values), axis=1).astype(float)
        return cls(sd=spread(values), count=count, values=values, paired=paired)

    @cached_property
    def df(self) -> Floats:
        return np.where(np.isnan(self.count), FEWEST_RUNS, self.count) - 1

    @cached_property
    def variance(self) -> Floats:
        """That of each row's score. A row that shows no spread may be a single run."""
        count = self.df + 1
        return self.sd**2 / (count if self.borrowed is None else np.where(self.borrowed, 1, count))

    def take(self, rows: Rows, factor: float = 1.0) -> Self:
        """Some rows, in other units."""

        def part(values: Floats | None, by: float = abs(factor)) -> Floats | None:
            return None if values is None else values[rows] * by

        return replace(
            self,
            sd=self.sd[rows] * abs(factor),
            count=self.count[rows],
            values=part(self.values, factor),
            independent_sd=part(self.independent_sd),
            rounding=part(self.rounding),
            borrowed=None if self.borrowed is None else self.borrowed[rows],
        )

    def lent(self, pair: list[int]) -> Self | None:
        """Rows without an SD take the larger of the tested pair's. None if the pair has none."""
        own = np.nan_to_num(self.sd[pair])
        if not own.any():
            return None
        lender, lacking = pair[int(own.argmax())], np.isnan(self.sd)
        if not lacking.any():
            return self
        source = np.where(lacking, lender, np.arange(len(lacking)))
        values = None if self.values is None else np.where(lacking[:, None], np.nan, self.values)
        borrowed = lacking if self.borrowed is None else lacking | self.borrowed
        return replace(self.take(source), values=values, borrowed=borrowed)

    def as_usual(self) -> Self | None:
        """With what is unknown taken at its usual and not its worst; None if all is known."""
        if self.independent_sd is None and not np.isnan(self.count).any():
            return None
        sd = self.sd if self.independent_sd is None else self.independent_sd
        return replace(self, sd=sd, count=np.nan_to_num(self.count, nan=USUAL_RUNS))


def spread(values: Floats) -> Floats:
    """Each row's sample SD over the cells that it has; NaN with fewer than two."""
    present = ~np.isnan(values)
    count = present.sum(axis=1)
    filled = np.where(present, values, 0.0)
    means = filled.sum(axis=1) / np.maximum(count, 1)
    squares = (np.where(present, filled - means[:, None], 0.0) ** 2).sum(axis=1)
    sd = np.sqrt(squares / np.maximum(count - 1, 1))
    # Equal values leave only floating-point error.
    sd[sd <= 1e-13 * np.abs(filled).max(axis=1)] = 0.0
    return np.where(count > 1, sd, np.nan)


@dataclass(frozen=True, eq=False)
class Folds:
    """`values` is rows x splits, and each repeat cut the data into `parts` folds.

    A row that was not scored on just these splits is NaN, and is compared unpaired.
    """

    values: Floats
    parts: int
    layout_is_stated: bool = False

    @property
    def count(self) -> int:
        return int(self.values.shape[1])

    @property
    def variance_factor(self) -> float:
        return variance_factor(self.count, self.parts)

    def leaders(self, scores: Floats) -> Floats:
        """The leading rows' folds, each about its own mean."""
        whole = ~np.isnan(self.values[:, 0])
        values = self.values[whole & (scores >= np.sort(scores[whole])[-_LEADERS:][0])]
        deviations: Floats = values - values.mean(axis=1, keepdims=True)
        return deviations

    def standard_errors(self, scores: Floats, known: Floats) -> Floats:
        """Of each row's own score, and never less than what the noise `known` from n implies."""
        # A row whose few folds happen to agree is taken to be as noisy as the typical leader.
        typical = np.median(spread(self.leaders(scores)))
        measured = np.fmax(spread(self.values), typical) * self.variance_factor**0.5
        se: Floats = np.maximum(measured, known * (1 + self.parts / (self.parts - 1)) ** 0.5)
        return se
