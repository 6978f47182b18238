"""Per-item scores, and the noise that they show.

A unit is what gets resampled: an item, or a cluster of items.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bestofk.audits.evidence.contest import ItemMatrix
from bestofk.audits.numerics import binomial_se
from bestofk.data.records import Floats

# Scores with this few levels (0/1, a rating, a mean of a few runs) are treated as discrete.
_FEW_LEVELS = 11
_LEVEL_SAMPLE = 20_000
# Spread below this, in standard form, is floating-point error.
NO_SPREAD = 1e-12
_MERIT_PASSES = 50


@dataclass(frozen=True, eq=False)
class Items:
    """Items are sorted by cluster, and `starts` holds each cluster's first column."""

    values: Floats
    weights: Floats
    starts: NDArray[np.intp] | None
    missing: int
    low: float
    span: float
    two_valued: bool

    @property
    def count(self) -> int:
        return len(self.weights)

    @property
    def unit_count(self) -> int:
        return self.count if self.starts is None else len(self.starts)

    @property
    def measurable(self) -> bool:
        """One unit shows no noise."""
        return self.unit_count > 1

    @cached_property
    def plain_binary(self) -> bool:
        equal = bool(np.ptp(self.weights) < NO_SPREAD)
        return self.two_valued and equal and self.starts is None and not self.missing

    @cached_property
    def discrete(self) -> bool:
        if self.two_valued:
            return True
        sample = self.values[: max(2, _LEVEL_SAMPLE // self.count)]
        return len(np.unique(np.round(sample[~np.isnan(sample)], 12))) <= _FEW_LEVELS

    def by_unit(self, cells: Floats) -> Floats:
        """Each unit's weighted share of a row's mean; missing cells add nothing. Reuses `cells`."""
        cells *= self.weights
        if self.missing:
            cells[np.isnan(cells)] = 0
        return cells if self.starts is None else np.add.reduceat(cells, self.starts, axis=-1)

    def residuals(self, rows: NDArray[np.intp] | slice) -> Floats:
        """Rows x units, scaled so that `residuals @ residuals.T` is the scores' covariance."""
        values = self.values[rows]
        if self.missing:
            covered = ~np.isnan(values) @ self.weights
            means = np.nan_to_num(values) @ self.weights / covered
        else:
            covered, means = np.ones(len(values)), values @ self.weights
        residuals = self.by_unit(values - means[:, None])
        residuals *= np.sqrt(self.unit_count / (self.unit_count - 1)) / covered[:, None]
        return residuals

    def standard_errors(self, bounded: bool) -> Floats:
        """A row that shows no spread takes the noise of one item changing across the range."""
        residuals = self.residuals(slice(None))
        se = np.sqrt(np.einsum("ij,ij->i", residuals, residuals))
        answered = np.count_nonzero(~np.isnan(self.values), axis=1) if self.missing else self.count
        units = np.minimum(answered, self.unit_count)
        return np.where(se > NO_SPREAD, se, (self.span or bounded) * binomial_se(0, units))

    @cached_property
    def shares(self) -> Floats:
        """By unit, measured from the top row: so differences stay precise."""
        return self.by_unit(self.values - self.values[0])

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """Each row's sum, and sum of squares, of `shares`."""
        return self.shares.sum(axis=1), np.einsum("ij,ij->i", self.shares, self.shares)

    def lead_on_common(self, row: int, other: int) -> float:
        """The mean difference on the items that both answered; 0 if there are none."""
        differences = self.values[row] - self.values[other]
        common = ~np.isnan(differences)
        if not common.any():
            return 0.0
        return float(np.average(differences[common], weights=self.weights[common]))

    def by_merit(self) -> NDArray[np.intp]:
        """The rows, best first, once each item's difficulty is allowed for (a two-way fit)."""
        answered = ~np.isnan(self.values) * self.weights
        filled = np.nan_to_num(self.values) * self.weights
        row_totals, item_totals = filled.sum(axis=1), filled.sum(axis=0)
        row_weights, item_weights = answered.sum(axis=1), answered.sum(axis=0)
        merit = np.zeros(len(filled))
        for _ in range(_MERIT_PASSES):
            ease = (item_totals - merit @ answered) / np.maximum(item_weights, 1e-300)
            merit = (row_totals - answered @ ease) / row_weights
        return np.argsort(-merit.round(11), kind="stable")

    def fingerprints(self) -> Floats:
        """A number for each row that sorts it by content, whatever its name or place."""
        probe = np.sin(np.arange(1, self.count + 1) ** 2.0)
        probe -= probe.mean()
        values = np.nan_to_num(self.values, nan=self.low) if self.missing else self.values
        marks = values @ probe / (self.span or 1)
        return np.asarray(np.round(marks - marks.min(), 7), dtype=float)


def standard_items(matrix: ItemMatrix, values: Floats) -> Items:
    """`values` are the matrix's own, in standard form."""
    count = values.shape[1]
    weights = np.full(count, 1 / count) if matrix.weights is None else matrix.weights
    starts = None
    if matrix.clusters is not None:
        # Clusters go in order of first appearance, so that their labels change nothing.
        _, firsts, labels = np.unique(matrix.clusters, return_index=True, return_inverse=True)
        order = np.argsort(firsts[labels], kind="stable")
        values, weights = values[:, order], weights[order]
        if len(firsts) < count:
            starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    missing = int(np.count_nonzero(np.isnan(values)))
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    at_ends = np.count_nonzero((values == low) | (values == high))
    two_valued = bool(at_ends + missing == values.size)
    return Items(values, weights, starts, missing, low, high - low, two_valued)
