"""A panel's items: the noise that its scores have from them, and the per-item scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bestofk.audits.evidence.contest import ItemMatrix
from bestofk.audits.evidence.repeats import Mask
from bestofk.audits.numerics import binomial_se
from bestofk.audits.table.fitness import ResolvedTask, resolve_columns
from bestofk.audits.table.panel import Panel, scale_factor
from bestofk.audits.table.runs_and_folds import error_is_over_runs, published_error
from bestofk.data.names import fold
from bestofk.data.observations import pooled_items
from bestofk.data.records import FULL_MARKS, Floats, ItemScores, Task


@dataclass(frozen=True, eq=False)
class ItemNoise:
    """`by_task` is candidates x tasks of standard errors, and `se` is the noise of the average.

    Each is `binomial`, or `borrowed` from the noisiest row with one, or else published. `counted`
    has the columns whose sizes the binomial ones rest on, each with the rows concerned. Where
    `unknown` names tasks, they are NaN, and `se` leaves them out and is a lower bound.
    """

    by_task: Floats
    binomial: Mask
    borrowed: Mask
    counted: Mapping[ResolvedTask, Mask]
    se: Floats | None
    unknown: tuple[str, ...]

    @property
    def published(self) -> bool:
        return not (self.unknown or self.counted or self.borrowed.any())


def item_noise(panel: Panel) -> ItemNoise:
    published = np.array([_published(panel, task) for task in panel.tasks]).T
    of_counts = np.array([_binomial(panel, column) for column in panel.columns]).T
    own = np.where(np.isnan(published), of_counts, published)
    by_task = np.where(np.isnan(own), np.fmax.reduce(own), own) * panel.factors
    known = ~np.isnan(by_task[0])
    binomial, borrowed = np.isnan(published) & ~np.isnan(own), np.isnan(own) & known
    counted: dict[ResolvedTask, Mask] = {}
    for place, column in enumerate(panel.columns):
        if binomial[:, place].any():
            counted[column] = binomial[:, place]
        elif not known[place] and (parts := _of_parts(panel, column.task)) and not parts.unknown:
            by_task[:, place] = parts.se
            binomial[:, place], borrowed[:, place] = parts.binomial.any(1), parts.borrowed.any(1)
            counted |= parts.counted
            known[place] = True
    se = None
    if known.any() and panel.averaged:
        se = _error_of_sum(np.nan_to_num(by_task) * panel.weights, panel.item_sets)
    unknown = tuple(task.name for task, ok in zip(panel.tasks, known, strict=True) if not ok)
    return ItemNoise(by_task, binomial, borrowed, counted, se, unknown)


def _error_of_sum(errors: Floats, item_sets: Sequence[int]) -> Floats:
    """Tasks on the same items may share all their luck, and the others share none."""
    by_set = np.zeros((max(item_sets) + 1, len(errors)))
    np.add.at(by_set, list(item_sets), errors.T)
    total: Floats = np.linalg.norm(by_set, axis=0)
    return total


def _published(panel: Panel, task: Task) -> list[float]:
    cells, runs = panel.column(task), panel.claim.noise.runs
    errors = (None if error_is_over_runs(cell, runs) else published_error(cell) for cell in cells)
    return [error or np.nan for error in errors]


def _binomial(panel: Panel, column: ResolvedTask) -> Floats:
    task = column.task
    cells, full = panel.column(task), FULL_MARKS.get(task.scale or "unbounded")
    if full is None:
        return np.full(len(cells), np.nan)
    sized_by_claim = {fold(name) for name, facts in panel.claim.tasks.items() if facts.n}
    stated = panel.claim.noise.n is not None or fold(task.name) in sized_by_claim
    own = (None if stated else cell.n or column.samples.get(cell.candidate) for cell in cells)
    sizes = np.array([n or task.n or np.nan for n in own])
    return full * binomial_se(np.array([cell.value for cell in cells]) / full, sizes)


def _of_parts(panel: Panel, average: Task) -> ItemNoise | None:
    """A printed average with no error of its own has that of a plain mean of its parts.

    None unless the source names the parts, and every row has them all.
    """
    parts = [
        task
        for task in (panel.results.tasks if average.parts else ())
        if task.name in average.parts
        and not task.aggregate
        and all((name, task.key) in panel.cells for name in panel.names)
    ]
    if not parts or len(parts) != len(average.parts):
        return None
    columns = tuple(resolve_columns(parts, panel.results, panel.claim))
    weights = np.full(len(parts), 1 / len(parts))
    return item_noise(replace(panel, columns=columns, weights=weights, averaged=True))


def task_items(panel: Panel, task: Task) -> ItemScores | None:
    """In the panel's rows and units, averaged within each item. None unless every row has some."""
    blocks = [block for block in panel.results.items if block.task_key == task.key]
    if not blocks:
        return None
    pooled, factor = pooled_items(blocks, panel.names), scale_factor(task.scale, panel.scale)
    if np.isnan(pooled.values).all(axis=1).any():
        return None
    return pooled if factor == 1 else replace(pooled, values=pooled.values * factor)


def item_matrix(panel: Panel) -> ItemMatrix | None:
    """None unless the items cover every task and add up to the scores in the table."""
    parts = [task_items(panel, task) for task in panel.tasks]
    present = [part for part in parts if part is not None]
    if len(present) < len(parts) or not _give_the_scores(present, panel):
        return None
    clusters = None
    if any(part.clusters for part in present):
        labels = [
            f"{number}/{label}"
            for number, part in enumerate(present)
            for label in part.clusters or part.items
        ]
        clusters = np.unique(labels, return_inverse=True)[1]
    if len(present) == 1:
        return ItemMatrix(present[0].values, clusters=clusters)
    sizes = np.array([len(part.items) for part in present])
    weights = np.repeat(panel.weights / sizes, sizes)
    return ItemMatrix(np.hstack([part.values for part in present]), weights, clusters)


def _give_the_scores(parts: Sequence[ItemScores], panel: Panel) -> bool:
    """A sample of the items, or the inputs of a metric such as F1, are not the score's items."""
    for column, (part, task) in enumerate(zip(parts, panel.tasks, strict=True)):
        means = np.nanmean(part.values, axis=1)
        slack = 1e-3 * max(float(np.abs(means).max()), 1e-9)
        if np.abs(means - panel.values[:, column]).max() > slack:
            return False
        listed = [cell.n for cell in panel.column(task) if cell.n]
        if listed and len(part.items) < max(listed):
            return False
    return True
