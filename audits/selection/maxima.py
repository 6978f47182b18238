"""The best of k noisy scores: its expectation, and the max test (Dunnett 1955).

Everything is a one-dimensional integral of a smooth, quickly vanishing function, for which the
trapezoid rule is exact to about 1e-10. Powers of the normal CDF are taken in logs, so tails keep
their precision at any k.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import bdtr, log_ndtr, ndtr

from bestofk.audits.numerics import ALPHA as ALPHA
from bestofk.audits.numerics import SMALLEST_P, first_reaching, z_of
from bestofk.data.records import Floats

# Differences from one baseline share its noise: half their variance, when all SEs are equal.
EQUAL_NOISE = 0.5

_STEP = 0.04
_GRID = np.arange(-350, 351) * _STEP
_LOG_CDF = log_ndtr(_GRID)
_MASS = np.exp(-(_GRID**2) / 2) * _STEP / math.sqrt(2 * math.pi)


def _mass_of_max(k: float) -> Floats:
    mass: Floats = k * _MASS * np.exp((k - 1) * _LOG_CDF)
    return mass


@lru_cache(maxsize=1024)
def expected_max(k: float) -> float:
    """E_k: the mean of the largest of k independent standard normals."""
    return float(_GRID @ _mass_of_max(k)) if k > 1 else 0.0


@lru_cache(maxsize=1024)
def expected_lead(k: float) -> float:
    """The mean gap between the two largest of k independent standard normals."""
    return float(k * _STEP * np.exp((k - 1) * _LOG_CDF) @ ndtr(-_GRID)) if k > 1 else 0.0


def independent_tries(luck: float) -> float:
    """The k, not always whole, at which E_k equals `luck`."""
    if luck <= 0:
        return 1.0
    return math.exp(first_reaching(lambda log_k: expected_max(math.exp(log_k)), luck, 0.0, 1.0))


def expected_max_binomial(k: int, n: int, accuracy: float) -> float:
    """The mean of the best of k independent accuracies on n items, all truly `accuracy`."""
    reach = 12 * math.sqrt(n * accuracy * (1 - accuracy)) + 40
    first = max(0, int(n * accuracy - reach))
    counts = np.arange(first, min(n, int(n * accuracy + reach)))
    return float(first + np.sum(1 - bdtr(counts, n, accuracy) ** k)) / n


@lru_cache(maxsize=256)
def _log_cdf_given_shared(z: float, shared: float, own: float) -> Floats:
    """The costly part of a tail, which an audit wants at one z for many k."""
    return np.asarray(log_ndtr((z - shared * _GRID) / own))


def max_tail(z: float, k: float, overlap: float = EQUAL_NOISE) -> float:
    """P(the largest of k standard normals exceeds z), each pair having correlation `overlap`."""
    shared, own = math.sqrt(overlap), math.sqrt(1 - overlap)
    if k == 1 or own == 0:
        tail = float(ndtr(-z))
    elif overlap == 0:
        tail = -math.expm1(k * float(log_ndtr(z)))
    elif overlap <= EQUAL_NOISE:
        tail = float(_MASS @ -np.expm1(k * _log_cdf_given_shared(z, shared, own)))
    else:
        # The integrand above becomes a step as `own` shrinks; this one stays smooth.
        tail = float(_mass_of_max(k) @ ndtr((own * _GRID - z) / shared))
    return min(1.0, max(SMALLEST_P, tail))


@lru_cache(maxsize=4096)
def max_quantile(k: float, overlap: float = EQUAL_NOISE, alpha: float = ALPHA) -> float:
    """The z at which `max_tail` falls to `alpha`."""
    return first_reaching(lambda z: z_of(max_tail(z, k, overlap)), z_of(alpha), z_of(alpha), 1.0)


def max_test_critical(k: float) -> float:
    """The margin, in units of one score's SE, that the best of k independent tries needs."""
    return max_quantile(k) * math.sqrt(2)
