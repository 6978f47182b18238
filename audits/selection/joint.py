"""One set of draws from the candidates' measured joint noise, and what is read from it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from bestofk.audits.evidence.items import Items
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.numerics import first_reaching
from bestofk.audits.selection.maxima import max_quantile, max_tail
from bestofk.data.records import Floats

# Rows beyond these are too far behind to win, and tests count them as unlisted ones.
_MAX_ROWS = 1000
_MAX_CELLS = 10_000_000
_LEADING_ROWS = 10
_BAND = 128
# Lets duplicate rows through the Cholesky factorisation.
_JITTER = 1e-8


@dataclass(frozen=True)
class Simulated:
    """A simulated figure and its Monte Carlo standard error."""

    value: float
    error: float = 0.0


def _mean(samples: Floats) -> Simulated:
    return Simulated(float(samples.mean()), float(samples.std() / math.sqrt(len(samples))))


@dataclass(frozen=True, eq=False)
class Joint:
    """`noise` is draws x `rows`, normal with `covariance`. `uniforms` has one value a draw."""

    rows: Rows
    units: int
    item_covariance: Floats
    covariance: Floats
    noise: Floats
    uniforms: Floats

    def places(self, rows: Rows) -> Rows:
        return np.flatnonzero(np.isin(self.rows, rows))

    def correlation(self) -> float | None:
        """The mean correlation of item noise among the leading rows that show any."""
        variances = np.diag(self.item_covariance)
        varying = np.flatnonzero(variances > _JITTER * variances.max())[:_LEADING_ROWS]
        if len(varying) < 2:
            return None
        sd = np.sqrt(variances[varying])
        matrix = self.item_covariance[np.ix_(varying, varying)] / np.outer(sd, sd)
        return float(np.clip(matrix[np.triu_indices(len(sd), 1)].mean(), -1, 1))

    def luck(self, rows: Rows) -> Simulated:
        """The mean of the largest noise among `rows`, each in its own SEs."""
        places = self.places(rows)
        standard = self.noise[:, places] / np.sqrt(np.diag(self.covariance)[places])
        return _mean(np.ptp(standard, axis=1) / 2)

    def selected_noise(self, rows: Rows, scores: Floats, blur: float) -> Simulated:
        """The mean noise of whichever row wins once `blur` times the noise is added to `scores`."""
        places = self.places(rows)
        noise, start = self.noise[:, places], scores[self.rows[places]]
        draw = np.arange(len(noise))
        # Each draw is used with both signs, which cancels the noise that all rows share.
        up = noise[draw, np.argmax(start + blur * noise, axis=1)]
        down = noise[draw, np.argmax(start - blur * noise, axis=1)]
        return _mean((up - down) / 2)

    def overlap(self, reference: int, rivals: Rows, alpha: float) -> tuple[float, float]:
        """The common correlation that gives the rivals' differences from `reference` their real
        chance of any being significant at `alpha`, and that chance's relative error."""
        places, base = self.places(rivals), int(np.searchsorted(self.rows, reference))
        count = len(places)
        if count < 2:
            return 0.0, 0.0
        cross = self.covariance[places, base]
        matrix = self.covariance[np.ix_(places, places)] - cross - cross[:, None]
        matrix += self.covariance[base, base]
        sd = np.sqrt(np.diag(matrix))
        matrix /= np.outer(sd, sd)
        average = np.clip((matrix.sum() - count) / (count * (count - 1)), 0, 1)
        z = max_quantile(count, round(float(average), 2), alpha)
        tail = self._union((self.noise[:, places] - self.noise[:, [base]]) / sd, matrix, z)
        return _matching_overlap(z, count, tail.value), tail.error / tail.value

    def _union(self, standard: Floats, correlations: Floats, z: float) -> Simulated:
        """P(any column exceeds z), by importance sampling (Owen, Maximov and Chertkov 2019).

        Each draw is moved so that one column exceeds z, and weighed by one over how many then do.
        At the 5% level this has about a tenth of the error of counting.
        """
        draws, count = standard.shape
        draw = np.arange(draws)
        forced = (draw * count // draws) if count > draws else draw % count
        shift = -ndtri(self.uniforms * ndtr(-z)) - standard[draw, forced]
        exceeding = np.count_nonzero(standard + shift[:, None] * correlations[forced] > z, axis=1)
        return _mean(count * ndtr(-z) / np.maximum(exceeding, 1))


def _matching_overlap(z: float, count: int, tail: float) -> float:
    if tail >= max_tail(z, count, 0.0):
        return 0.0
    if tail <= max_tail(z, count, 1.0) * (1 + 1e-9):
        return 1.0

    def rising(overlap: float) -> float:
        return -math.log(max_tail(z, count, min(max(overlap, 0.0), 1.0)))

    return round(min(first_reaching(rising, -math.log(tail), 0.0, 1.0), 1.0), 4)


def draw_joint(evidence: Evidence, items: Items, seed: int, draws: int) -> Joint:
    limit = min(_MAX_ROWS, _MAX_CELLS // draws)
    rows = np.union1d(evidence.search[:limit], [*evidence.baselines[:limit], evidence.winner])
    residuals = items.residuals(rows)
    item_covariance = residuals @ residuals.T
    covariance = item_covariance.copy()
    # The diagonal gains run-to-run noise, and the floor of a row that shows no spread.
    np.fill_diagonal(covariance, evidence.se[rows] ** 2 * (1 + _JITTER))
    generator = np.random.default_rng(seed)
    uniforms = 1 - generator.random(draws)
    normals = generator.standard_normal((draws, len(rows)))
    # The factor is triangular, so a band of rows needs only the normals up to its own.
    factor, noise = np.linalg.cholesky(covariance), np.empty(normals.shape)
    for start in range(0, len(rows), _BAND):
        end = start + _BAND
        noise[:, start:end] = normals[:, :end] @ factor[start:end, :end].T
    return Joint(rows, items.unit_count, item_covariance, covariance, noise, uniforms)
