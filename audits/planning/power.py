"""For each design, the chance that a true gain holds in an audit, as a function of the size.

Gains and spreads share one unit. Each function averages the design's own test over evenly spaced
quantiles of what could be observed, so there is no simulation error.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit
from scipy.stats import binom, chi2

from bestofk.audits.designs.few_runs import welch
from bestofk.audits.designs.paired_items import FEW_DIFFERENCES, net_wins_tail
from bestofk.audits.designs.shares import ShareDifferences
from bestofk.audits.evidence.repeats import Runs
from bestofk.audits.selection.nulls import MaxNull
from bestofk.data.records import Floats

_STEPS = 300
_QUANTILES = (np.arange(_STEPS) + 0.5) / _STEPS
# An audit of the winner's items alone takes the tries as unrelated. Listing them all adds power.
_ITEM_NULL = MaxNull(0.0)


@dataclass(frozen=True)
class Power:
    """`at` takes a size of `fewest` or more."""

    test: str
    at: Callable[[int], float]
    fewest: int = 2


def of_shares(score: float, gain: float, k: int) -> Power:
    """Two shares, as fractions, on items that are not matched."""
    critical = MaxNull().critical(k)

    def at(n: int) -> float:
        counts = [binom.ppf(_QUANTILES, n, share) for share in (score, score + gain)]
        (old, old_weights), (new, new_weights) = (
            np.unique(one, return_counts=True) for one in counts
        )
        # With the new side at zero, each of its counts is a lift.
        z = ShareDifferences(
            test="",
            estimate=-old / n,
            known=0 * old,
            score=0.0,
            n=n,
            others_n=np.full(len(old), n),
            correlation=0.0,
            run_variance=0 * old,
        ).ahead(lift=new[:, None] / n)
        return float(new_weights @ (z >= critical) @ old_weights) / _STEPS**2

    return Power("score test of two shares", at)


def of_flips(differing: float, step: float, gain: float, k: int) -> Power:
    """Paired items, of which a share differ, each by about `step` one way or the other."""
    step = max(step, gain)
    differing = min(max(differing, gain / step), 1.0)
    winning, level = min((1 + gain / step / differing) / 2, 1.0), ndtr(-_ITEM_NULL.critical(k))

    def at(n: int) -> float:
        counts, weights = np.unique(binom.ppf(_QUANTILES, n, differing), return_counts=True)
        # The fewest wins that hold, for each number of differing items.
        short, enough = np.floor(counts / 2), counts + 1
        while (enough - short > 1).any():
            wins = np.ceil((short + enough) / 2)
            holds = (wins > counts) | (net_wins_tail(2 * wins - counts, counts, 0 * wins) <= level)
            short, enough = np.where(holds, short, wins), np.where(holds, wins, enough)
        return float(binom.sf(enough - 1, counts, winning) @ weights) / _STEPS

    return Power("sign test on paired items", at)


def of_paired_items(sd: float, differing: float, gain: float, k: int) -> Power:
    """Continuous scores, on enough items for their t test. `sd` is that of the differences."""
    critical = _ITEM_NULL.critical(k)
    fewest = math.ceil((FEW_DIFFERENCES + 1) / differing)
    return Power("paired t test", lambda n: _of_one_sd(sd, n, 0.0, gain, critical), fewest)


def of_unpaired_items(sds: tuple[float, float], gain: float, k: int) -> Power:
    """Scores whose standard errors are each an SD over the root of n."""
    critical, sd = MaxNull().critical(k), math.hypot(*sds)
    return Power("z test", lambda n: float(ndtr(gain * math.sqrt(n) / sd - critical)))


def of_runs(sds: tuple[float, float], known: float, gain: float, k: int) -> Power:
    """`known` is the variance that the items add to the difference, however many the runs."""
    critical, quantiles = MaxNull(0.0).critical(k), _QUANTILES[2::5]

    def at(n: int) -> float:
        seen = np.sqrt(chi2.ppf(quantiles, n - 1) / (n - 1))
        runs = Runs(sd=np.outer(sds, seen).ravel(), count=np.full(2 * len(seen), float(n)))
        others = np.arange(len(seen), 2 * len(seen))
        measured, df = np.hstack([welch(runs, row, others) for row in range(len(seen))])
        return _of_t(measured, df, known, (sds[0] ** 2 + sds[1] ** 2) / n, gain, critical)

    return Power("Welch's t test", at)


def of_paired_runs(sd: float, known: float, gain: float, k: int) -> Power:
    critical = MaxNull(0.0).critical(k)
    return Power("paired t test", lambda n: _of_one_sd(sd, n, known, gain, critical))


def _of_one_sd(sd: float, n: int, known: float, gain: float, critical: float) -> float:
    df = np.full(_STEPS, n - 1.0)
    return _of_t(sd**2 / n * chi2.ppf(_QUANTILES, df) / df, df, known, sd**2 / n, gain, critical)


def _of_t(
    measured: Floats, df: Floats, known: float, variance: float, gain: float, critical: float
) -> float:
    """Over equally likely estimates of the true `variance`, each with the gap that it demands."""
    needed = np.sqrt(critical**2 * known + stdtrit(df, ndtr(-critical)) ** 2 * measured)
    return float(ndtr((gain - needed) / math.sqrt(known + variance)).mean())
