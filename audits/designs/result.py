"""A test at any margin and k. Its p-value, interval and margin needed are one function."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np
from scipy.special import ndtr

from bestofk.audits.designs.design import Design, Differences
from bestofk.audits.evidence.standard import Units
from bestofk.audits.numerics import ALPHA, each_reaching, first_reaching, z_of
from bestofk.data.limits import MAX_K

# Rounds the margin needed up, so that exactly that margin holds.
_ROUND_UP = 1e-8


class Null(Protocol):
    """How large z gets by luck in a search of k. A `two_sided` tail counts both directions."""

    two_sided: ClassVar[bool]

    def tail(self, z: float, k: int) -> float: ...

    def critical(self, k: int, alpha: float = ALPHA) -> float: ...


@dataclass(frozen=True, eq=False)
class TestResult:
    """A candidate against opponents, strongest first, all of whom it must beat by over `margin`.

    Differences are in the input's units, and positive where the candidate is better. The
    estimate and interval are against the strongest opponent; the rest is against the hardest.
    """

    design: Design
    differences: Differences
    units: Units
    null: Null
    margin: float = 0.0

    @cached_property
    def _evidence(self) -> tuple[int, float]:
        z = self.differences.ahead(self.margin / self.units.size)
        return int(z.argmin()), float(z.min())

    @property
    def hardest(self) -> int:
        """The place among the opponents of the one that is least clearly beaten."""
        return self._evidence[0]

    @property
    def name(self) -> str:
        return self.differences.name(self.hardest)

    @property
    def df(self) -> float | None:
        return self.differences.freedom(self.hardest)

    @property
    def estimate(self) -> float:
        return self.units.points(self.differences.estimate[0])

    @property
    def se(self) -> float:
        return self.units.points(self.differences.se[0])

    def p_value(self, k: int = 1) -> float:
        """One-sided, against a true difference of `margin` or less."""
        return self.null.tail(self._evidence[1], k)

    def p_below(self) -> float:
        """One-sided the other way, against the strongest opponent."""
        return float(ndtr(-self.differences.behind(self.margin / self.units.size)[0]))

    def holds(self, k: int = 1) -> bool:
        return self.p_value(k) <= ALPHA

    def interval(self, k: int = 1) -> tuple[float, float]:
        """The margins that the test does not reject, at 2.5% each way."""
        gaps = self.differences
        start, step = float(gaps.estimate[0]), float(gaps.se[0])
        critical = self.null.critical(k, ALPHA if self.null.two_sided else ALPHA / 2)
        low = -first_reaching(lambda drop: float(gaps.ahead(-drop)[0]), critical, -start, step)
        high = first_reaching(lambda top: float(gaps.behind(top)[0]), z_of(ALPHA / 2), start, step)
        if self.units.bounded:
            low, high = max(low, -1.0), min(high, 1.0)
        return self.units.points(low), self.units.points(high)

    def margin_needed(self, k: int = 1) -> float:
        return self.margins_at([self.null.critical(k)])[0]

    def margins_at(self, criticals: Sequence[float]) -> list[float]:
        """The margin that gives each z. The opponents stay, and the candidate's score moves."""
        gaps, null = self.differences, self.margin / self.units.size
        steps = np.broadcast_to(gaps.se[..., 0], len(criticals)).tolist()

        def z_at(margins: list[float]) -> list[float]:
            lifts = np.array(margins)[:, None] - gaps.estimate[0]
            return list(gaps.ahead(null, lifts).min(axis=1).tolist())

        goals = [(z, null + z * step, step) for z, step in zip(criticals, steps, strict=True)]
        found = each_reaching(z_at, goals)
        return [self.units.points(one + abs(one - null) * _ROUND_UP) for one in found]

    def break_even_k(self) -> int:
        """The largest k at which it holds: 0 for none, `MAX_K` for any."""
        if not self.holds(1):
            return 0
        return bisect.bisect_left(range(1, MAX_K + 1), True, key=lambda k: not self.holds(k))
