"""How far a lead on an average depends on single tasks."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.formatting import and_list
from bestofk.audits.result import BY_TASK, Figures, Finding
from bestofk.audits.table.panel import MIN_POPULATION, Panel
from bestofk.data.records import FULL_MARKS, Task
from bestofk.data.vocabulary import words

MIN_TASKS = 3
# Of two families one must supply half, which says nothing.
MIN_FAMILIES = 3
MOST = 0.5
# With no choices to guess among, scores this near zero show no skill either.
FLOOR = 0.005


def task_wins(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A count of tasks won that a random split of the rows would match."""
    panel, evidence = grounds.panel, grounds.ruling.evidence
    search, baselines = evidence.source[evidence.search], evidence.source[evidence.baselines]
    tasks, rows = len(panel.tasks), len(search) + len(baselines)
    if tasks < MIN_TASKS or not len(baselines):
        return
    splits = grounds.tasks.splits(search)
    if splits.wins * 2 <= tasks or splits.p_value <= 0.05:
        return
    # Where no split could reach 5%, the count cannot be tested, and a clean sweep is left alone.
    few = splits.exact and splits.count < 20
    if splits.wins == tasks and (few or audit.verdict == "holds"):
        return
    ways = f"the {splits.count:,} ways" if splits.exact else f"{splits.count:,} random ways"
    yield Finding(
        "task_wins",
        "note",
        f"The search's best matches or beats the baselines' best on {splits.wins} of {tasks} "
        f"tasks. So do {splits.as_good:,} of {ways} to split the same {rows:,} rows into search "
        f"and baselines (p = {splits.p_value:.3f}), so the count alone does not set the search "
        "apart.",
        {
            "wins": splits.wins,
            "of": tasks,
            "splits_as_good": splits.as_good,
            "splits": splits.count,
            "p_value": splits.p_value,
        },
    )


def fragile_winner(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A winner that changes when one task is left out."""
    panel, winner = grounds.panel, grounds.tasks.winner
    if len(panel.tasks) < MIN_TASKS or len(panel.names) < 2 or not panel.averaged:
        return
    weighted = panel.sign * panel.values * panel.weights
    totals = weighted.sum(axis=1)
    tolerance = 1e-9 * np.abs(totals).max()
    if totals[winner] < totals.max() - tolerance:
        return
    without = totals[:, None] - weighted
    overtaken = np.flatnonzero(without.max(axis=0) > without[winner] + tolerance)
    if not overtaken.size:
        return
    tasks = [panel.tasks[column].name for column in overtaken]
    leaders = sorted({panel.names[row] for row in without[:, overtaken].argmax(axis=0)})
    yield Finding(
        "fragile_winner",
        "warning" if len(tasks) * 3 >= len(panel.tasks) else "note",
        f"Leaving out one task changes the winner for {len(tasks)} of the {len(panel.tasks)} "
        f"tasks ({and_list(tasks, 6)}). The lead then passes to {and_list(leaders)}.",
        {"changes": len(tasks), "of": len(panel.tasks), "tasks": tasks, "leaders": leaders},
    )


def dominant_task(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """One task or family that supplies most of the weight or spread of the average."""
    if audit.claims in BY_TASK:
        return
    panel, published = grounds.panel, audit.population
    columns: dict[str, list[int]] = defaultdict(list)
    for column, task in enumerate(panel.tasks):
        columns[task.family].append(column)
    weights = {family: panel.weights[own].sum() for family, own in columns.items()}
    family = max(weights, key=weights.__getitem__)
    if len(columns) >= MIN_FAMILIES and weights[family] > MOST + 1e-9:
        yield Finding(
            "dominant_task",
            "warning",
            f"{weights[family]:.0%} of the average's weight goes to "
            f"{_label(panel, family, columns[family])}.",
            {"task": family, "weight": float(weights[family])},
        )
    if published is None:
        yield from _by_measured_spread(panel, columns)
    elif published.dominant_share > MOST and (
        len(columns) >= MIN_FAMILIES or grounds.case.claim.summary
    ):
        yield Finding(
            "dominant_task",
            "warning",
            f"By the published spreads, {published.dominant_task} supplies "
            f"{published.dominant_share:.0%} of the variance of the average across the "
            "population, so ranking by the average is largely ranking by that task.",
            {"task": published.dominant_task, "variance_share": published.dominant_share},
        )


def _label(panel: Panel, family: str, columns: list[int]) -> str:
    if len(columns) == 1:
        return panel.tasks[columns[0]].name
    return f"the {family} family ({len(columns)} of {len(panel.tasks)} tasks)"


def _by_measured_spread(panel: Panel, columns: dict[str, list[int]]) -> Iterator[Finding]:
    searched = (panel.values * panel.weights)[~panel.is_baseline]
    if len(searched) < MIN_POPULATION or len(columns) < MIN_FAMILIES:
        return
    parts = {family: searched[:, own].sum(axis=1) for family, own in columns.items()}
    variances = {family: float(part.var()) for family, part in parts.items()}
    family = max(variances, key=variances.__getitem__)
    total = searched.sum(axis=1)
    if total.var() == 0:
        return
    share = variances[family] / sum(variances.values())
    # Among few families, one passes half by chance; ask for a clear lead over an even share.
    if share > max(MOST, 2 / len(columns)):
        correlation = float(np.corrcoef(parts[family], total)[0, 1])
        yield Finding(
            "dominant_task",
            "warning",
            f"Across the {len(searched):,} candidates listed, "
            f"{_label(panel, family, columns[family])} supplies {share:.0%} of the variance of "
            f"the average, and correlates {correlation:.2f} with it.",
            {"task": family, "variance_share": share, "correlation": correlation},
        )


def at_chance(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Tasks on which the candidates cannot be told from guessing."""
    panel = grounds.panel
    if panel.lower_is_better or panel.scale == "unbounded" or grounds.case.claim.summary:
        return
    # The best of many guessers sits above chance too.
    threshold = -ndtri(0.05 / len(panel.names))
    flat, described, weight = [], [], 0.0
    for column, task in enumerate(panel.tasks):
        values, errors = panel.values[:, column], grounds.noise.by_task[:, column]
        chance = _chance(panel, task)
        level = None if chance is None else chance * panel.factors[column]
        if level is not None and np.all(values - level <= threshold * errors):
            described.append(f"{task.name} (best {values.max():.4g}, chance {level:.4g})")
        elif level is None and task.proportion and values.max() <= FLOOR * FULL_MARKS[panel.scale]:
            described.append(f"{task.name} (best {values.max():.4g})")
        else:
            continue
        flat.append(task.name)
        weight += float(panel.weights[column])
    if flat:
        share = f" That is {weight:.0%} of the average's weight." if len(panel.tasks) > 1 else ""
        yield Finding(
            "at_chance",
            "warning" if weight >= 0.25 else "note",
            f"No candidate is clearly better than guessing on {and_list(described, 6)}, so "
            f"differences there say little about quality.{share}",
            {"tasks": flat, "weight": weight},
        )


def _chance(panel: Panel, task: Task) -> float | None:
    """From the task's number of choices, else from a row of random guesses."""
    if task.chance is not None:
        return task.chance
    guessers = (name for name, role in panel.roles.items() if role == "reference")
    cells = (panel.cells.get((name, task.key)) for name in guessers if words.says("guesser", name))
    return next((cell.value for cell in cells if cell), None)
