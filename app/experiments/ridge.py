"""Kernel ridge regression with an RBF kernel and an unpenalised intercept, and its tuning.

A setting is the base-2 logarithms of the penalty and of each feature's scale, which is the
inverse square of its kernel width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, product

import numpy as np

from bestofk.app.experiments.mixture import Sample, plane
from bestofk.data.records import Floats

_LOG_SCALES = np.arange(-3.0, 7.0)
_LOG_PENALTIES = np.arange(-8.0, 2.0)
# One scale for both features.
GRID = np.array(
    [(penalty, scale, scale) for scale, penalty in product(_LOG_SCALES, _LOG_PENALTIES)]
)

_LIMITS = (-20.0, 12.0)
_FIRST_STEP, _LARGEST_STEP, _FASTER, _SLOWER = 0.1, 1.0, 1.2, 0.5


def _squares(a: Floats, b: Floats) -> Floats:
    """Squared differences: features x rows of a x rows of b."""
    # In this order in memory too, or numpy loops over the few features innermost.
    return np.subtract(a.T[:, :, None], b.T[:, None, :], order="C") ** 2


def _kernel(squares: Floats, scales: Floats) -> Floats:
    return np.exp(-np.tensordot(2**scales, squares, 1))


@dataclass(frozen=True, eq=False)
class Fit:
    """`inverse` is that of the penalised kernel matrix, bordered with ones for the intercept."""

    sample: Sample
    setting: Floats
    inverse: Floats

    @cached_property
    def coefficients(self) -> Floats:
        """One for each row, then the intercept."""
        return self.inverse[:, :-1] @ self.sample.y

    def residuals(self, folds: int) -> Floats:
        """Folds x rows: what is left of each label when its fold is held out, in closed form.

        Folds are consecutive rows. With a fold for each row, this is leave-one-out.
        """
        return self.solve_blocks(self.coefficients[:-1].reshape(folds, -1))

    def solve_blocks(self, values: Floats) -> Floats:
        folds, size = values.shape
        blocks = np.einsum("fifj->fij", self.inverse[:-1, :-1].reshape(folds, size, folds, size))
        return np.asarray(np.linalg.solve(blocks, values[:, :, None])[:, :, 0], dtype=float)

    def fold_accuracies(self, folds: int) -> Floats:
        labels = self.sample.y.reshape(folds, -1)
        return np.asarray(((labels - self.residuals(folds)) * labels > 0).mean(axis=1))

    def true_error(self) -> float:
        return float(self._errors(self.coefficients[None])[0])

    def true_error_of_folds(self, folds: int) -> float:
        """What cross-validation estimates: the mean true error of the models that it trains."""
        residuals = self.residuals(folds)
        columns = self.inverse[:, :-1].reshape(-1, *residuals.shape)
        without_fold = self.coefficients - np.einsum("cfi,fi->fc", columns, residuals)
        return float(self._errors(without_fold).mean())

    def _errors(self, coefficients: Floats) -> Floats:
        # The kernel is a product over features, so the whole grid is one matrix product.
        across, up = (
            np.exp(-(2**scale) * (axis[:, None] - values) ** 2)
            for axis, values, scale in zip(
                plane().axes, self.sample.x.T, self.setting[1:], strict=True
            )
        )
        weights, intercepts = coefficients[:, None, :-1], coefficients[:, -1, None, None]
        return plane().error((across * weights) @ up.T + intercepts)


def fit(sample: Sample, setting: Floats) -> Fit:
    rows = len(sample.y)
    system = np.ones((rows + 1, rows + 1))
    kernel = _kernel(_squares(sample.x, sample.x), setting[1:])
    system[:-1, :-1] = kernel + 2 ** setting[0] * np.eye(rows)
    system[-1, -1] = 0
    return Fit(sample, setting, np.asarray(np.linalg.inv(system), dtype=float))


def predict(models: Sequence[Fit], x: Floats) -> Floats:
    """Models of one sample x rows. Neighbours that differ only in penalty share their kernel."""
    squares, values = _squares(x, models[0].sample.x), list[Floats]()
    for scales, alike in groupby(models, key=lambda model: tuple(model.setting[1:])):
        kernel = _kernel(squares, np.array(scales))
        values += (kernel @ one.coefficients[:-1] + one.coefficients[-1] for one in alike)
    return np.array(values)


def tune(sample: Sample) -> Floats:
    """The setting of `GRID` with the least leave-one-out squared error.

    One eigendecomposition for each scale serves all the penalties.
    """
    distances = _squares(sample.x, sample.x).sum(axis=0)
    values, vectors = np.linalg.eigh(np.exp(-(2 ** _LOG_SCALES[:, None, None]) * distances))
    shrink = 1 / (values[:, :, None] + 2**_LOG_PENALTIES)
    of_labels = vectors @ (shrink * (sample.y @ vectors)[:, :, None])
    of_ones = vectors @ (shrink * vectors.sum(axis=1)[:, :, None])
    total = of_ones.sum(axis=1, keepdims=True)
    weights = of_labels - of_ones * of_labels.sum(axis=1, keepdims=True) / total
    residuals = weights / (vectors**2 @ shrink - of_ones**2 / total)
    return np.asarray(GRID[np.argmin((residuals**2).sum(axis=1))])


def criterion(model: Fit, folds: int) -> float:
    """Cross-validated mean squared error."""
    return float(np.mean(model.residuals(folds) ** 2))


def criterion_slope(model: Fit, folds: int) -> Floats:
    """The gradient of `criterion` in the setting."""
    sample, setting, inverse = model.sample, model.setting, model.inverse[:-1, :-1]
    residuals = model.residuals(folds)
    columns = inverse.reshape(-1, *residuals.shape)
    left = np.einsum("cfi,fi->cf", columns, model.solve_blocks(residuals))
    right = np.einsum("cfi,fi->cf", columns, residuals) - model.coefficients[:-1, None]
    in_system = left @ right.T * 2 * np.log(2) / len(sample.y)
    squares = _squares(sample.x, sample.x)
    in_scales = -np.tensordot(squares, in_system * _kernel(squares, setting[1:]), 2)
    return np.asarray(2**setting * np.append(np.trace(in_system), in_scales))


def descend(
    sample: Sample, start: Floats, folds: int, steps: int, *, one_width: bool = False
) -> list[Fit]:
    """The start and each step of minimising `criterion` by resilient propagation (Rprop)."""
    path, sizes, last = [fit(sample, start)], np.full(len(start), _FIRST_STEP), np.zeros(len(start))
    for _ in range(steps):
        slope = criterion_slope(path[-1], folds)
        if one_width:
            slope[1:] = slope[1:].sum()
        turn = np.sign(slope) * last
        sizes = np.minimum(
            sizes * np.select([turn > 0, turn < 0], [_FASTER, _SLOWER], 1), _LARGEST_STEP
        )
        last = np.where(turn < 0, 0, np.sign(slope))
        path.append(fit(sample, np.clip(path[-1].setting - last * sizes, *_LIMITS)))
    return path
