"""Scores that do not fit their row, their test set or one another."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.formatting import and_list
from bestofk.audits.result import Figures, Finding
from bestofk.audits.table.fitness import complete_tasks
from bestofk.audits.table.panel import Panel, scale_factor
from bestofk.data.names import fold
from bestofk.data.records import FULL_MARKS, Floats, Score, Task

_MEAN = re.compile("avg|average|mean(?!winrate)")
# A miss of under this share of one item looks like a slip in the last digit or double rounding.
CLEAR_MISS = 0.25
# People print no more digits than this; a program's output has more.
_MOST_PRINTED_DECIMALS = 6
# On fewer tasks, runs or items than these, equal rows are an ordinary tie.
MIN_TASKS = 3
MIN_ITEMS = 50


def average_mismatch(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A printed average that its cells do not give, beyond rounding."""
    for average in grounds.panel.results.tasks:
        parts = _parts_of(grounds.panel, average) if average.aggregate else ()
        # A group's score may well be weighted by items, which takes their number to check.
        sized = all(one.n and one.n_basis != "derived" for one in parts)
        if not parts or not (sized or _MEAN.search(fold(average.name))):
            continue
        # A plain mean, one weighted by items and the claim's own weights are all fair readings.
        readings = [
            _wrong_averages(grounds.panel, average, parts, one)
            for one in _weightings(grounds.panel, parts)
        ]
        misses = min(readings, key=len)
        if misses:
            described = [
                f"{name} is printed as {printed:g} and its cells give {computed:.6g}"
                for name, printed, computed in misses
            ]
            names = [name for name, _, _ in misses]
            yield Finding(
                "average_mismatch",
                "warning" if audit.winner in names else "note",
                _with_caveats(
                    audit,
                    f"The column {average.name} is not the mean of its {len(parts)} tasks, beyond "
                    f"rounding: {and_list(described, 3, '; ')}. It may use other weights or "
                    "further tasks.",
                ),
                {"column": average.name, "rows": len(misses), "candidates": names[:20]},
            )


def _parts_of(panel: Panel, average: Task) -> Sequence[Task]:
    """The columns that the source names, or all the others beside a table's one average."""
    results = panel.results
    leaves = [task for task in results.tasks if not task.aggregate]
    if average.parts:
        named = [task for task in leaves if task.name in average.parts]
        parts = [task for task in named if task.metric == average.metric] or named
        whole = len(parts) == len(average.parts)
    else:
        parts = leaves
        alone = len(leaves) == len(results.tasks) - 1 and len({one.metric for one in leaves}) == 1
        whole = alone and len(parts) > 1 and fold(average.name) in ("avg", "average", "mean")
    return complete_tasks(parts, results, panel.claim) if whole else ()


def _weightings(panel: Panel, parts: Sequence[Task]) -> Iterator[Floats]:
    yield np.ones(len(parts))
    if all(part.n for part in parts):
        yield np.array([part.n for part in parts], dtype=float)
    stated = dict(zip((t.key for t in panel.tasks), panel.weights, strict=True))
    if all(part.key in stated for part in parts):
        yield np.array([stated[part.key] for part in parts])


def _wrong_averages(
    panel: Panel, average: Task, parts: Sequence[Task], weights: Floats
) -> list[tuple[str, float, float]]:
    cells = panel.cells
    factors = [scale_factor(part.scale, average.scale or "unbounded") for part in parts]
    weights = weights / weights.sum() * factors
    misses = []
    for name in panel.names:
        printed = cells.get((name, average.key))
        row = [cell for part in parts if (cell := cells.get((name, part.key)))]
        if printed and len(row) == len(parts):
            computed = float(weights @ [cell.value for cell in row])
            slack = _slack(printed) + weights @ [_slack(cell) for cell in row]
            if abs(computed - printed.value) > slack:
                misses.append((name, printed.value, computed))
    return misses


@dataclass(frozen=True)
class Miss:
    cell: Score
    n: int
    items: float
    nearest: float


def impossible_score(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A score that no count out of n gives, graded by the size of the miss."""
    panel = grounds.panel
    if grounds.case.claim.summary or audit.evidence == "items":
        return
    misses: list[Miss] = []
    for task in panel.tasks:
        full = FULL_MARKS.get(task.scale or "unbounded")
        if not full or task.aggregate or task.proportion is False or task.n_basis == "derived":
            continue
        found = _no_counts(panel.column(task), task, full)
        # If most rows disagree, an assumed n is wrong, or a tool's unrounded metric is no count.
        printed = task.n_basis == "reported" and all(_is_rounded(one.cell) for one in found)
        if printed or len(found) * 2 <= len(panel.names):
            misses += found
    if not misses:
        return
    # A miss matters more the further it is from a count, in points.
    misses.sort(key=lambda miss: (-abs(miss.cell.value - miss.nearest), miss.cell.candidate))
    described = [
        f"{miss.cell.candidate}'s {miss.cell.value:g} on {miss.cell.task} is no count out of "
        f"{miss.n:,} (the nearest is {miss.nearest:.{miss.cell.decimals or 4}f})"
        for miss in misses
    ]
    largest = max(miss.items for miss in misses)
    yield Finding(
        "impossible_score",
        "warning" if largest >= CLEAR_MISS else "note",
        _with_caveats(
            audit,
            f"{and_list(described, 3, '; ')}. A mean over runs, another split or a slip in "
            "copying would each explain this.",
        ),
        {
            "cells": len(misses),
            "largest_miss_in_items": largest,
            "scores": [f"{m.cell.candidate}, {m.cell.task}: {m.cell.value:g}" for m in misses[:50]],
        },
    )


def _is_rounded(cell: Score) -> bool:
    return cell.decimals is not None and cell.decimals <= _MOST_PRINTED_DECIMALS


def _no_counts(cells: list[Score], task: Task, full: float) -> list[Miss]:
    sizes = np.array([task.n or cell.n or np.nan for cell in cells])
    counts = np.array([cell.value for cell in cells]) / full * sizes
    off = np.abs(counts - counts.round())
    digits = np.array([np.inf if cell.decimals is None else cell.decimals for cell in cells])
    misses = []
    for row in np.flatnonzero(off / sizes * full > np.maximum(10.0**-digits, 2e-6)):
        cell, n = cells[row], int(sizes[row])
        averaged = cell.sd or cell.runs or cell.folds or (cell.run_count or 1) > 1
        # Twice the rounding error also admits a figure that was cut short instead of rounded.
        if not averaged and off[row] / n * full > 2 * _slack(cell):
            misses.append(Miss(cell, n, float(off[row]), round(counts[row]) / n * full))
    return misses


def constant_predictor(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Scores equal to what always giving one label would score."""
    matches: list[tuple[str, float, list[str]]] = []
    for task in grounds.panel.tasks:
        for constant in task.constant_scores:
            names = [
                cell.candidate
                for cell in grounds.panel.column(task)
                if abs(cell.value - constant) <= _slack(cell)
            ]
            if names:
                matches.append((task.name, constant, sorted(names)))
    if not matches:
        return
    matches.sort(key=lambda match: -len(match[2]))
    described = [
        f"{and_list(names) if len(names) <= 3 else f'{len(names)} candidates'} at {constant:.4g} "
        f"on {task}"
        for task, constant, names in matches
    ]
    affected = sorted({name for _, _, names in matches for name in names})
    yield Finding(
        "constant_predictor",
        "warning" if audit.winner in affected else "note",
        _with_caveats(
            audit,
            "Some scores equal what always giving the same label would score: "
            f"{and_list(described, 5, '; ')}. Per-item predictions would show whether that is a "
            "coincidence.",
        ),
        {
            "tasks": list(dict.fromkeys(task for task, _, _ in matches)),
            "candidates": affected[:50],
            "matches": [
                f"{task} {constant:.4g}: {len(names)}" for task, constant, names in matches
            ],
        },
    )


def duplicate_candidates(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Differently named candidates with identical results."""
    panel = grounds.panel
    items = grounds.ruling.evidence.contest.items
    if items is not None and items.values.shape[1] >= MIN_ITEMS:
        rows, unit = items.values, "items"
    elif len(panel.tasks) >= MIN_TASKS:
        rows, unit = panel.values, "tasks"
    elif (runs := _runs(panel)) is not None:
        rows, unit = runs, "runs"
    else:
        return
    same: dict[bytes, list[str]] = defaultdict(list)
    for name, row in zip(panel.names, rows, strict=True):
        # Rows that are all wrong or all right coincide without being the same candidate.
        if np.nanmin(row) < np.nanmax(row):
            same[row.tobytes()].append(name)
    groups = sorted(sorted(names) for names in same.values() if len(names) > 1)
    if not groups:
        return
    described = [" = ".join(names[:3]) + (" = …" if len(names) > 3 else "") for names in groups]
    repeats = sum(len(names) - 1 for names in groups)
    yield Finding(
        "duplicate_candidates",
        "warning" if any(audit.winner in names for names in groups) else "note",
        f"Differently named candidates have identical results on all {rows.shape[1]:,} {unit}: "
        f"{and_list(described, 3, '; ')}. The {len(panel.names):,} rows hold "
        f"{len(panel.names) - repeats:,} distinct results.",
        {"groups": len(groups), "repeats": repeats, "candidates": described[:50]},
    )


def _runs(panel: Panel) -> Floats | None:
    runs = [cell.runs for cell in panel.column(panel.tasks[0])]
    counts = {len(own) for own in runs}
    return np.array(runs) if len(counts) == 1 and min(counts) >= MIN_TASKS else None


def _with_caveats(audit: Figures, message: str) -> str:
    """A message about single cells repeats the claim's caveats on how they were obtained."""
    return " ".join([message, *audit.provenance.caveats])


def _slack(score: Score) -> float:
    """Half a unit of the last digit printed; for an unrounded score, single-precision error."""
    floor = 1e-6 * max(abs(score.value), 1.0)
    return floor if score.decimals is None else 0.5 * 10.0**-score.decimals + floor
