"""A panel's training runs and folds, matched by their labels."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from bestofk.audits.evidence.repeats import Folds, Runs, spread
from bestofk.audits.table.panel import Panel
from bestofk.data.errors import InputError
from bestofk.data.folds import likely_folds, widened
from bestofk.data.records import Floats, Score
from bestofk.data.vocabulary import words

# From the half-width of a 95% interval to a standard error.
_NORMAL_975 = 1.959964


def published_error(cell: Score) -> float | None:
    if cell.stderr or cell.interval is None:
        return cell.stderr
    return abs(cell.interval[1] - cell.interval[0]) / 2 / _NORMAL_975


def error_is_over_runs(cell: Score, stated_runs: int | None) -> bool:
    """An error bar beside a number of runs, and no number of items, is as unsure as their SD."""
    return bool((cell.run_count or stated_runs or 1) > 1 and not (cell.n or cell.sd or cell.runs))


def panel_runs(panel: Panel, factors: Floats | None = None) -> Runs | None:
    """The runs of the average, or of the sum of the tasks times `factors`."""
    noise = panel.claim.noise
    factors = panel.weights * panel.factors if factors is None else factors
    cells = [panel.column(task) for task in panel.tasks]
    listed = any(len(cell.runs) > 1 for column in cells for cell in column)
    if noise.paired and not (listed or panel.results.items or panel_folds(panel)):
        raise InputError(
            "Pairing needs each run's own score, and the table has none. List the runs with their "
            "seeds, or leave them unpaired (--paired).",
            field="paired",
        )
    sds = np.array([[_sd(cell, noise.runs) for cell in column] for column in cells]).T
    if np.isnan(sds).all():
        return None
    counts = np.array([[_count(cell, noise.runs) for cell in column] for column in cells]).T
    runs = _summarised(cells, sds, counts, abs(factors))
    if not listed:
        return runs
    # Tasks share their run's luck, so each run is averaged over them first.
    by_task = _by_label([[(_run_labels(cell), cell.runs) for cell in one] for one in cells])
    whole = (np.isnan(by_task) == np.isnan(by_task[0])).all(axis=(0, 2))
    values = np.where(whole[:, None], np.tensordot(factors, by_task, 1), np.nan)
    sd = spread(values)
    own = ~np.isnan(sd)
    independent = None
    if runs.independent_sd is not None and (~own & ~np.isnan(runs.sd)).any():
        independent = np.where(own, sd, runs.independent_sd)
    return replace(
        runs,
        sd=np.where(own, sd, runs.sd),
        values=values,
        paired=noise.paired,
        independent_sd=independent,
    )


def _summarised(cells: list[list[Score]], sds: Floats, counts: Floats, factors: Floats) -> Runs:
    """From rows x tasks of SDs. A gap in a row, often a printed 0.0, takes that row's mean SD.

    A row that is mostly gaps then has no spread of its own.
    """
    given = np.count_nonzero(~np.isnan(sds), axis=1)
    parts = sds * factors
    mean = np.divide(
        np.nansum(parts, axis=1), given, out=np.full(len(sds), np.nan), where=given > 0
    )
    parts = np.where(np.isnan(parts), mean[:, None], parts)
    slack = np.array([[_sd_rounding(cell) for cell in column] for column in cells]).T
    sparse = (given > 0) & (2 * given <= len(factors))
    return Runs(
        sd=parts.sum(axis=1),
        count=np.fmin.reduce(counts, axis=1),
        independent_sd=np.sqrt((parts**2).sum(axis=1)) if len(factors) > 1 else None,
        rounding=slack @ factors if slack.any() else None,
        borrowed=sparse if sparse.any() else None,
    )


def _count(cell: Score, stated: int | None) -> float:
    own = len(cell.runs) or cell.run_count
    return own if own and own > 1 else stated or np.nan


def _sd(cell: Score, stated_runs: int | None) -> float:
    if len(cell.runs) > 1:
        mean = sum(cell.runs) / len(cell.runs)
        return math.sqrt(sum((one - mean) ** 2 for one in cell.runs) / (len(cell.runs) - 1))
    if cell.folds:
        return np.nan
    if (
        stated_runs
        and stated_runs > 1
        and not cell.run_count
        and words.mentions("of_folds", cell.task)
    ):
        # The reader has widened those whose number it knew.
        cell = widened(cell, stated_runs, likely_folds(stated_runs))
    if error_is_over_runs(cell, stated_runs) and (error := published_error(cell)):
        return error * math.sqrt(_count(cell, stated_runs))
    return cell.sd or np.nan


def _sd_rounding(cell: Score) -> float:
    """A printed SD has its score's digits, unless it shows more."""
    if not cell.sd or cell.runs or cell.decimals is None:
        return 0.0
    return 0.5 * 10.0**-cell.decimals if round(cell.sd, cell.decimals) == cell.sd else 0.0


def _run_labels(cell: Score) -> Sequence[Hashable]:
    distinct = len(set(cell.run_labels)) == len(cell.runs)
    return cell.run_labels if distinct else range(len(cell.runs))


def _fold_labels(cell: Score) -> Sequence[Hashable]:
    labels = list(zip(cell.repeat_labels or [""] * len(cell.folds), cell.fold_labels, strict=False))
    return labels if len(set(labels)) == len(cell.folds) else range(len(cell.folds))


def _by_label(columns: list[list[tuple[Sequence[Hashable], Sequence[float]]]]) -> Floats:
    """Tasks x rows x labels, NaN where a cell lacks a label."""
    labels = {label for column in columns for own, _ in column for label in own}
    places = {label: place for place, label in enumerate(sorted(labels, key=repr))}
    values = np.full((len(columns), len(columns[0]), len(places)), np.nan)
    for task, column in enumerate(columns):
        for row, (own, scores) in enumerate(column):
            values[task, row, [places[label] for label in own]] = scores
    return values


def panel_folds(panel: Panel) -> Folds | None:
    """The folds of the best row that has the same on every task. Rows with others are NaN."""
    cells = [panel.column(task) for task in panel.tasks]
    if not any(cell.folds for cell in cells[0]):
        return None
    by_task = _by_label([[(_fold_labels(cell), cell.folds) for cell in one] for one in cells])
    scored = ~np.isnan(by_task)
    whole = (scored == scored[0]).all(axis=(0, 2)) & (scored[0].sum(axis=1) > 1)
    if not whole.any():
        return None
    best = int(np.where(whole, panel.sign * panel.fitness, -np.inf).argmax())
    splits, first = scored[0, best], cells[0][best]
    values = np.tensordot(panel.weights * panel.factors, by_task[:, :, splits], 1)
    values[~whole | (scored[0] != splits).any(axis=1)] = np.nan
    parts, count = len(set(first.fold_labels)), values.shape[1]
    if first.repeat_labels and parts > 1:
        # Folds may be numbered through all repeats.
        return Folds(values, max(min(parts, count // len(set(first.repeat_labels))), 2), True)
    leaves_one_out = np.isin(np.nan_to_num(values), (0, 1, 100)).all()
    return Folds(values, count if leaves_one_out else likely_folds(count))
