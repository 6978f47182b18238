"""Shares of n items, or averages of shares, with no per-item scores.

The variance is taken under the null, since a score's own would shrink just when it is luckily near
0 or 100%. Yates's correction keeps the test within its level at small n.
"""

from dataclasses import dataclass

import numpy as np

from bestofk.audits.designs.design import Design, Differences, Scenarios
from bestofk.audits.designs.standard_errors import difference_variance, stated_run_variance
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.numerics import binomial_se
from bestofk.data.records import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class ShareDifferences(Differences):
    score: float
    n: float
    others_n: Floats
    correlation: Scenarios
    run_variance: Floats

    def ahead(self, margin: float = 0.0, lift: Scenarios = 0.0) -> Floats:
        return self._z(self.estimate + lift - margin - self._step, self._variance(margin, lift))

    def behind(self, margin: float = 0.0) -> Floats:
        return self._z(margin - self.estimate - self._step, self._variance(margin, 0.0))

    @property
    def _step(self) -> Floats:
        return (1 / self.n + 1 / self.others_n) / 2

    def _variance(self, margin: float, lift: Scenarios) -> Floats:
        margin = min(max(margin, -1.0), 1.0)
        score = np.minimum(np.maximum(self.score + lift, 0.0), 1.0)
        others = self.score - self.estimate
        share = _likeliest(score, others, self.others_n / self.n, margin)
        own, theirs = binomial_se(share, self.n), binomial_se(share - margin, self.others_n)
        return difference_variance(own, theirs, self.correlation) + self.run_variance


def _likeliest(first: Floats, second: Floats, ratio: Floats, margin: float) -> Floats:
    """The first share's maximum-likelihood value, given that it exceeds the second by `margin`.

    `ratio` is the second's items over the first's. The cubic is Farrington and Manning's (1990).
    """
    pooled = (first + ratio * second) / (1 + ratio)
    if margin == 0:
        return pooled
    b = -(1 + pooled + margin * (ratio + 2) / (1 + ratio))
    c = pooled + margin * (margin + 2 * first + ratio + 1) / (1 + ratio)
    d = -first * margin * (1 + margin) / (1 + ratio)
    v = b**3 / 27 - b * c / 6 + d / 2
    u = np.copysign(np.sqrt(np.maximum(b**2 / 9 - c / 3, 1e-30)), v)
    share: Floats = 2 * u * np.cos((np.pi + np.arccos(np.clip(v / u**3, -1, 1))) / 3) - b / 3
    return share


def differences(evidence: Evidence, row: int, others: Rows, correlation: Scenarios) -> Differences:
    assert evidence.sizes is not None
    of_items = difference_variance(evidence.item_se[row], evidence.item_se[others], correlation)
    of_runs = stated_run_variance(evidence, row, others)
    return ShareDifferences(
        test="score test of two shares",
        estimate=evidence.scores[row] - evidence.scores[others],
        known=of_items + of_runs,
        score=float(evidence.scores[row]),
        n=float(evidence.sizes[row]),
        others_n=evidence.sizes[others],
        correlation=correlation,
        run_variance=of_runs,
    )


DESIGN = Design(
    code="shares",
    sampled="Items, of which only the share right is given",
    test="Score test with Yates's correction; averages and unequal sizes use an effective n",
    null="The two true shares are equal.",
    citation="Farrington and Manning (1990); Korn and Graubard (1998)",
    assumptions=("The items are independent draws from the same kind of data.",),
    applies=lambda evidence: evidence.sizes is not None,
    differences=differences,
)
