"""What every design gives: its description, and one candidate's differences from others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, ndtri, stdtr

from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import LEAST_NOISE, Evidence
from bestofk.data.records import Floats

# Keeps a normal score finite.
TAILS = (1e-300, 1 - 1e-16)
_NEWTON_STEPS = 60

# One value, or a column of several, each of which gives its own row of results.
Scenarios = float | Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Differences:
    """One candidate less each of several others, in standard form.

    The variance of each `estimate` has a part that is `known`, and a part that is `measured` on
    `df` degrees of freedom. Evidence is given as a one-sided standard normal z, whatever the test.
    """

    test: str
    estimate: Floats
    known: Floats
    measured: Floats | None = None
    df: Floats | None = None

    @property
    def se(self) -> Floats:
        variance = self.known if self.measured is None else self.known + self.measured
        return np.sqrt(np.maximum(variance, LEAST_NOISE**2))

    def name(self, place: int) -> str:
        return self.test

    def freedom(self, place: int) -> float | None:
        return None if self.df is None else float(self.df[place])

    def ahead(self, margin: float = 0.0, lift: Scenarios = 0.0) -> Floats:
        """That the true difference is above `margin`, were the candidate `lift` higher."""
        return self._z(self.estimate + lift - margin, self.known)

    def behind(self, margin: float = 0.0) -> Floats:
        """That the true difference is below `margin`."""
        return self._z(margin - self.estimate, self.known)

    def _z(self, gap: Floats, known: Floats) -> Floats:
        if self.measured is None or self.df is None:
            return gap / np.sqrt(np.maximum(known, LEAST_NOISE**2))
        measured = np.maximum(self.measured, LEAST_NOISE**2)
        if not known.any():
            return np.sign(gap) * z_of_t(abs(gap) / np.sqrt(measured), self.df)
        return np.sign(gap) * _banerjee(gap**2, known, measured, self.df)


def z_of_t(t: Floats, df: Floats) -> Floats:
    """The normal score with the same upper tail."""
    z: Floats = -ndtri(np.minimum(np.maximum(stdtr(df, -t), TAILS[0]), TAILS[1]))
    return z


def _banerjee(square: Floats, known: Floats, measured: Floats, df: Floats) -> Floats:
    """The z at which gap² = z² known + t² measured, for the t of the same tail (Banerjee 1961).

    Pooled degrees of freedom would be too bold: runs that agree by chance would pass for well
    known noise. The right side is concave in t², so Newton's method climbs to the root.
    """
    t2 = np.maximum(square / (known + measured), 1e-12)
    log_ratio = 0.5 * np.log(2 * np.pi / df) - betaln(df / 2, 0.5)
    for _ in range(_NEWTON_STEPS):
        t = np.sqrt(t2)
        z = z_of_t(t, df)
        short = square - z**2 * known - t2 * measured
        # Each scenario stops by itself, so that its result does not depend on the others.
        found = (short <= 1e-10 * square).all(axis=-1, keepdims=True)
        if found.all():
            break
        densities = np.exp(log_ratio - (df + 1) / 2 * np.log1p(t2 / df) + z**2 / 2)
        t2 = t2 + ~found * np.maximum(short, 0) / (known * densities * z / t + measured)
    return z


@dataclass(frozen=True, kw_only=True)
class Description:
    """What was `sampled`, and so when the design applies; its `test`, and what that takes."""

    code: str
    sampled: str
    test: str
    null: str
    citation: str
    assumptions: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Design(Description):
    """`differences` takes a row, the others, and the correlation assumed between their item noise.

    A design that `measures_correlation` ignores the last. A `paired` one matches the two sides'
    items, folds or runs.
    """

    applies: Callable[[Evidence], bool]
    differences: Callable[[Evidence, int, Rows, Scenarios], Differences]
    measures_correlation: bool = False
    paired: bool = False
