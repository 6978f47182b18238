"""The level of every test, normal tails, the noise of a share, and root finding.

`scipy.optimize` would double the start-up time of `bestofk check`.
"""

from collections.abc import Callable, Generator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from bestofk.data.records import Floats

ALPHA = 0.05
# The smallest p-value reported. Beyond it the integrals, and any noise model, mean little.
SMALLEST_P = 1e-30

_TOLERANCE = 1e-11
_MAX_STEPS = 200


def z_of(p: float) -> float:
    """The standard normal value with upper tail p, kept finite."""
    return -float(ndtri(min(max(p, SMALLEST_P), 1 - 1e-16)))


def binomial_se(score: ArrayLike, n: Floats | float) -> Floats:
    """The standard error of a share of `n` items, both as fractions.

    A score of 0 or 1 counts as 1 / (n + 2) from the end (Laplace's rule), so its noise is not zero.
    """
    edge = 1 / (n + 2)
    share = np.minimum(np.maximum(score, edge), 1 - edge)
    se: Floats = np.sqrt(share * (1 - share) / n)
    return se


def first_reaching(
    rising: Callable[[float], float], target: float, start: float, step: float
) -> float:
    """The smallest x at which a rising function reaches `target`, never short of it."""
    return each_reaching(lambda xs: [rising(xs[0])], [(target, start, step)])[0]


def each_reaching(
    rising: Callable[[list[float]], Sequence[float]], goals: Sequence[tuple[float, float, float]]
) -> list[float]:
    """`first_reaching` for several targets, starts and steps, searched side by side.

    NumPy takes no longer over twenty values than over one, so `rising` is given one x a search.
    """
    searches = {place: _search(*goal) for place, goal in enumerate(goals)}
    xs = [next(search) for search in searches.values()]
    while searches:
        values = rising(xs)
        for place, search in list(searches.items()):
            try:
                xs[place] = search.send(values[place])
            except StopIteration as found:
                xs[place] = found.value
                del searches[place]
    return xs


def _search(target: float, start: float, step: float) -> Generator[float, float, float]:
    """Yields each x to try, and is sent the function's value there.

    Brackets outward from `start` in growing multiples of `step`, then closes in by the Illinois
    form of false position.
    """
    low = high = start
    below = above = (yield start) - target
    for doubling in range(_MAX_STEPS):
        if below >= 0:
            high, above = low, below
            low -= step * 2.0**doubling
            below = (yield low) - target
        elif above < 0:
            low, below = high, above
            high += step * 2.0**doubling
            above = (yield high) - target
        else:
            break
    moved = 0
    for _ in range(_MAX_STEPS):
        if above in (0, below) or high - low <= _TOLERANCE * max(step, abs(high)):
            break
        middle = high - above * (high - low) / (above - below)
        excess = (yield middle) - target
        if excess >= 0:
            high, above, below, moved = middle, excess, below / (2 if moved > 0 else 1), 1
            if excess < _TOLERANCE:
                break
        else:
            low, below, above, moved = middle, excess, above / (2 if moved < 0 else 1), -1
    return high
