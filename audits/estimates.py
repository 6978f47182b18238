"""The 95% intervals of a plain mean and of a share, where nothing was selected."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from scipy.special import betaincinv, stdtrit

from bestofk.audits.numerics import ALPHA


@dataclass(frozen=True)
class Estimate:
    """`variance` is None where the noise is unknown; `freedom` is its degrees of freedom."""

    value: float
    variance: float | None = None
    freedom: float = math.inf

    @classmethod
    def of_mean(cls, draws: Sequence[float]) -> "Estimate":
        """From independent draws. One alone shows no noise."""
        count = len(draws)
        return cls(fmean(draws), variance(draws) / count if count > 1 else None, count - 1)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's."""
        if self.variance is None:
            return None
        radius = float(stdtrit(min(self.freedom, 1e9), 1 - ALPHA / 2)) * self.variance**0.5
        return self.value - radius, self.value + radius


def exact_interval(share: float, n: float) -> tuple[float, float]:
    """Clopper and Pearson's, which few trials need. A trial may succeed in part."""
    right = share * n
    low = betaincinv(right, n - right + 1, ALPHA / 2) if right > 0 else 0.0
    high = betaincinv(right + 1, n - right, 1 - ALPHA / 2) if right < n else 1.0
    return float(low), float(high)
