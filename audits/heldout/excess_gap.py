"""How much of the winner's drop the rest of the field shares."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from bestofk.audits.estimates import Estimate
from bestofk.data.records import Floats

# The field is the winner's nearest candidates: far weaker ones drop for reasons of their own.
NEIGHBOURS = 50
# With fewer, a slope is mostly noise.
MIN_FOR_TREND = 8
# A smaller field scatters too little, having lost its luckiest member, so known noise is a floor.
MIN_FOR_SCATTER = 20


@dataclass(frozen=True)
class Noises:
    """The variance of one score that other candidates do not share, on each of the two sets."""

    selection: float | None
    heldout: float | None

    @property
    def total(self) -> float | None:
        if self.selection is None or self.heldout is None:
            return None
        return self.selection + self.heldout or None

    @property
    def selection_share(self) -> float:
        return (self.selection or 0.0) / self.total if self.total else 0.5


@dataclass(frozen=True)
class FieldFit:
    """`scatter` is the variance of the field's gaps about the fit, where it is large enough."""

    field_gap: float
    excess: Estimate
    scatter: Estimate | None


def nearest(scores: Floats, winner: int, count: int) -> NDArray[np.intp]:
    """The other rows closest to the winner's score, with all that tie for the last place."""
    others = np.delete(np.arange(len(scores)), winner)
    distance = np.round(np.abs(scores[others] - scores[winner]) / (np.ptp(scores) or 1), 9)
    rows: NDArray[np.intp] = others[distance <= np.sort(distance)[:count][-1]]
    return rows


@dataclass(frozen=True)
class _Trend:
    """The field's gaps as a line in its level, read off at the winner's.

    `leverage` is the variance of that reading over the variance of one gap, which is `measured`.
    """

    level: float
    gap: float
    leverage: float
    measured: float
    freedom: int
    size: int


def fit_field(
    selection: Floats, heldout: Floats, winner: int, noises: Noises, full: float | None = None
) -> FieldFit:
    """The gap expected at the winner's level, from at least one other row. Higher is better.

    `full` is the other end of a scale that starts at 0: negative if the scores were mirrored.
    """
    share = noises.selection_share
    trend = _trend(selection, heldout, winner, share)
    scatter, freedom = _scatter(trend, noises)
    variance = None
    if scatter is not None:
        # The winner's selection luck is what is being estimated, so it is no part of the error.
        luck = min(scatter, noises.total) * share if noises.total else 0.0
        variance = scatter * (1 + trend.leverage) - luck
        if full is not None:
            # Drops may shrink towards the ends of the scale, which a line in points cannot show.
            bent = full * _probit_gap(selection / full, heldout / full, winner, share)
            variance += (bent - trend.gap) ** 2
    excess = float(selection[winner] - heldout[winner]) - trend.gap
    usable = trend.size >= MIN_FOR_TREND and trend.measured > 0
    return FieldFit(
        trend.gap,
        Estimate(excess, variance, freedom),
        Estimate(0.0, trend.measured, trend.freedom) if usable else None,
    )


def _trend(selection: Floats, heldout: Floats, winner: int, share: float) -> _Trend:
    """A trend in the selection score would take the winner's luck for part of the trend.

    Among equal candidates, each one's gap is just its luck. The level used instead weighs the two
    scores by their precision, which makes its noise uncorrelated with the noise of the gap.
    """
    level = (1 - share) * selection + share * heldout
    field = nearest(level, winner, NEIGHBOURS)
    gaps = (selection - heldout)[field]
    offsets = level[field] - level[field].mean()
    rounding = 1e-9 * np.abs(level).max()
    sloped = len(field) >= MIN_FOR_TREND and np.ptp(offsets) > rounding
    slope_weights = offsets / (offsets @ offsets) if sloped else np.zeros(len(field))
    weights = 1 / len(field) + slope_weights * (level[winner] - level[field].mean())
    residuals = gaps - gaps.mean() - offsets * (slope_weights @ gaps)
    freedom = len(field) - 1 - int(sloped)
    measured = float(residuals @ residuals) / freedom if freedom else 0.0
    return _Trend(
        level=float(level[winner]),
        gap=float(weights @ gaps),
        leverage=float(weights @ weights),
        # Gaps that are all alike are rounding or copies, and no measure of noise.
        measured=measured if measured > rounding**2 else 0.0,
        freedom=freedom,
        size=len(field),
    )


def _probit_gap(selection: Floats, heldout: Floats, winner: int, share: float) -> float:
    before, after = (ndtri(np.clip(shares, 0.005, 0.995)) for shares in (selection, heldout))
    trend = _trend(before, after, winner, share)
    return float(
        ndtr(trend.level + share * trend.gap) - ndtr(trend.level - (1 - share) * trend.gap)
    )


def _scatter(trend: _Trend, noises: Noises) -> tuple[float | None, float]:
    """The variance of one candidate's gap, and its degrees of freedom."""
    if noises.total and (trend.size < MIN_FOR_SCATTER or not trend.measured):
        return max(trend.measured, noises.total), np.inf
    return (trend.measured, trend.freedom) if trend.measured else (None, np.inf)
