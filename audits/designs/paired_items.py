"""Per-item scores, compared on the items that both answered.

The unit is an item, or a cluster of items. Several samples of an item are averaged first: their
noise is then in the items' means, and is not added again. Noise between training runs is added.

Discrete or rare differences get a sign test with steps of their root mean square, which for 0/1
scores is McNemar's exact test. Others get a t test.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, ndtri, stdtr

from bestofk.audits.designs.design import TAILS, Design, Differences, Scenarios
from bestofk.audits.designs.paired_runs import run_variance
from bestofk.audits.designs.standard_errors import stated_run_variance
from bestofk.audits.evidence.items import NO_SPREAD, Items
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import Evidence
from bestofk.data.records import Floats

# With this few differing units the t test is not trusted, and the sign test takes over.
FEW_DIFFERENCES = 20
# With fewer others than this, copying their rows is quicker than a pass over all.
_FEW_ROWS = 50


@dataclass(frozen=True, eq=False)
class _Sums:
    """Each pair's weighted differences by unit: `total`, `squares`, and the `count` not zero.

    `units` is the number that both answered, and `coverage` their weight.
    """

    total: Floats
    squares: Floats
    count: Floats
    units: Floats
    coverage: Floats

    @cached_property
    def variance(self) -> Floats:
        """Of `total`."""
        units = np.maximum(self.units, 2)
        about_mean: Floats = np.maximum(self.squares - self.total**2 / units, 0)
        variance: Floats = about_mean * units / (units - 1)
        return variance


@dataclass(frozen=True, eq=False, kw_only=True)
class ItemDifferences(Differences):
    """`step` is the size of a typical difference, and `by_t` marks the pairs that get a t test."""

    sums: _Sums
    step: Floats
    by_t: np.ndarray
    stated_runs: Floats

    def name(self, place: int) -> str:
        test = "paired t test" if self.by_t[place] else self.test
        return f"{test}, with run noise" if self._has_runs else test

    def freedom(self, place: int) -> float | None:
        return float(self.sums.units[place] - 1) if self.by_t[place] else super().freedom(place)

    def ahead(self, margin: float = 0.0, lift: Scenarios = 0.0) -> Floats:
        return self._evidence(self.sums.total + lift * self.sums.coverage, margin)

    def behind(self, margin: float = 0.0) -> Floats:
        return self._evidence(-self.sums.total, -margin)

    @property
    def _has_runs(self) -> bool:
        return self.measured is not None or bool(self.stated_runs.any())

    def _evidence(self, total: Floats, margin: float) -> Floats:
        sums = self.sums
        null = margin * sums.coverage
        tail = net_wins_tail(total / self.step, sums.count, null / self.step)
        if self.by_t.any():
            # A constant difference has no spread; a thousandth of a step keeps t finite.
            se = np.maximum(np.sqrt(sums.variance), self.step / 1000)
            tail = np.where(self.by_t, stdtr(sums.units - 1, (null - total) / se), tail)
        z: Floats = -ndtri(np.clip(tail, *TAILS))
        if not self._has_runs:
            return z
        # Run noise is added to the item noise that z implies.
        gap = np.maximum((total - null) / sums.coverage, NO_SPREAD)
        implied = (gap / np.maximum(z, 1e-6)) ** 2
        return np.where(z > 0, self._z(gap, implied + self.stated_runs), z)


def net_wins_tail(net: Floats, count: Floats, null: Floats) -> Floats:
    """For `net` more wins than losses among `count`, where `null` more are expected."""
    # A lead larger than the differences seen would need more of them.
    count = np.maximum(count, abs(net))
    # The likeliest number of differing units under the null (after Tango 1998).
    count = count / 2 + np.sqrt(np.maximum(count**2 / 4 + null * (null - net), 0))
    count = np.maximum(count, abs(net - null))
    wins = (count + net - null) / 2
    return np.where(wins > 1e-9, betainc(np.maximum(wins, 1e-9), count - wins + 1, 0.5), 1.0)


def differences(evidence: Evidence, row: int, others: Rows, correlation: Scenarios) -> Differences:
    items, runs = evidence.items, evidence.runs
    assert items is not None
    # Stands in for the step of a pair that never differs.
    least = (items.span or 1.0) / items.count
    sums = (_on_common_items if items.missing else _on_all_items)(items, row, others, least)
    typical = np.sqrt(sums.squares / np.maximum(sums.count, 1))
    step = np.where((sums.count > 0) & (typical > 0), typical, least)
    by_t = (sums.count > FEW_DIFFERENCES) & (not items.discrete)
    measured, df = run_variance(runs, row, others) if runs else (None, None)
    stated = stated_run_variance(evidence, row, others)
    exact = items.two_valued and items.starts is None and np.ptp(items.weights) < NO_SPREAD
    # One more disagreement each way keeps the SE honest where there are few (Bonett and Price).
    of_items = (sums.variance + 2 * step**2 * ~by_t) / sums.coverage**2
    return ItemDifferences(
        test="McNemar's exact test" if exact else "sign test on paired items",
        estimate=sums.total / sums.coverage,
        known=of_items + stated,
        measured=measured,
        df=df,
        sums=sums,
        step=step,
        by_t=by_t,
        stated_runs=stated,
    )


def _on_all_items(items: Items, row: int, others: Rows, step: float) -> _Sums:
    shares, (totals, norms) = items.shares, items.moments
    block, picked = (shares[others], slice(None)) if len(others) < _FEW_ROWS else (shares, others)
    squares = np.maximum(norms[row] + norms[others] - 2 * (block @ shares[row])[picked], 0)
    if items.plain_binary:
        count = np.round(squares / step**2)
    elif items.starts is None:
        count = (block != shares[row]).sum(axis=1, dtype=np.int32)[picked].astype(float)
    else:
        count = _differing(block - shares[row], step)[picked]
    total, ones = np.where(count > 0, totals[row] - totals[others], 0), np.ones(len(others))
    return _Sums(total, squares, count, ones * items.unit_count, ones)


def _on_common_items(items: Items, row: int, others: Rows, step: float) -> _Sums:
    cells = items.values[row] - items.values[others]
    common = ~np.isnan(cells)
    coverage = np.maximum(common @ items.weights, items.weights.max())
    if items.starts is not None:
        common = np.logical_or.reduceat(common, items.starts, axis=1)
    shares = items.by_unit(cells)
    squares = np.einsum("ij,ij->i", shares, shares)
    units = common.sum(axis=1).astype(float)
    return _Sums(shares.sum(axis=1), squares, _differing(shares, step), units, coverage)


def _differing(differences: Floats, step: float) -> Floats:
    """Wins and losses inside a cluster may cancel, up to rounding."""
    return np.asarray(np.count_nonzero(abs(differences) > step * 1e-9, axis=1), dtype=float)


DESIGN = Design(
    code="paired_items",
    sampled="Items or clusters, with per-item scores; samples of an item are averaged",
    test="McNemar's exact test for 0/1; a sign test for ratings or few differences; else paired t",
    null="The mean difference by item is zero.",
    citation="McNemar (1947); Tango (1998); Miller (2024)",
    assumptions=("The items, or their clusters, are independent.",),
    applies=lambda evidence: evidence.items is not None,
    differences=differences,
    measures_correlation=True,
    paired=True,
)
