"""Replays of the selection, for searches that held nothing out."""

from collections.abc import Iterator, Sequence

import numpy as np

from bestofk.audits.formatting import points_text
from bestofk.audits.heldout.matching import Matched, match_table
from bestofk.audits.heldout.splits import Leads, mean_leads, replay_halves
from bestofk.audits.result import Figures, Finding
from bestofk.audits.sections import Replay
from bestofk.audits.table.fitness import complete_tasks, find_task
from bestofk.audits.table.panel import Panel, scale_factor
from bestofk.data.claims import Case, Claim, Fitness, Table
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Floats, Task

MIN_CANDIDATES = 3
MIN_FAMILIES = 4
_ON_THE_SAME_ITEMS = ("scale", "rerun", "runs")
# The share of tasks taken to be reported, where the claim does not say how many were considered.
ASSUMED_PICKED_SHARE = 1 / 3


def replays(audit: Figures, panel: Panel, case: Case) -> tuple[Replay, ...]:
    names = sorted(name for name in panel.names if panel.roles[name] == "search")
    reruns = tuple(_across_reruns(audit, panel, case))
    if len(names) < MIN_CANDIDATES:
        return reruns
    return (*_by_family(audit, panel, names), *reruns, *_across_runs(audit, panel, names))


def _by_family(audit: Figures, panel: Panel, names: Sequence[str]) -> Iterator[Replay]:
    """Subtasks of one benchmark stay together: split, they would vouch for each other."""
    seed, fitness = panel.claim.seed, panel.claim.fitness
    if (count := len({task.family for task in panel.tasks})) >= MIN_FAMILIES:
        scores, weights = _family_scores(panel, names, panel.tasks, panel.weights)
        leads = replay_halves(scores, weights if fitness.weights else np.ones(count), seed)
        how = f"on half of the {count:,} task families"
        sides = ("on the tasks that chose it", "on the others")
        yield _replay(audit, "families", "Halves of the task families", how, sides, leads)
    pool = _considered(panel, names) if fitness.tasks_selected or fitness.tasks_considered else []
    if (count := len({task.family for task in pool})) >= MIN_FAMILIES:
        scores, _ = _family_scores(panel, names, pool, np.ones(len(pool)))
        considered = max(fitness.tasks_considered or 0, len(pool))
        known = considered > len(panel.tasks)
        share = len(panel.tasks) / considered if known else ASSUMED_PICKED_SHARE
        leads = replay_halves(scores, np.ones(count), seed, share)
        how = (
            f"on half of the {count:,} task families, keeping the {share:.0%}"
            f"{'' if known else ' (assumed)'} of them with the widest spread"
        )
        sides = ("on the tasks kept", "on the other half")
        yield _replay(audit, "picked_tasks", "Tasks picked for their spread", how, sides, leads)


def _considered(panel: Panel, names: Sequence[str]) -> list[Task]:
    """The fitness's tasks, and the others like them that the results hold."""
    used = {task.key for task in panel.tasks}
    metrics = {task.metric for task in panel.tasks}
    others = [
        task
        for task in panel.results.tasks
        if task.key not in used
        and task.metric in metrics
        and not task.aggregate
        and all((name, task.key) in panel.cells for name in names)
    ]
    # The claim's stated scale and n are those of its fitness, and may not fit other columns.
    direction = Fitness(lower_is_better=panel.claim.fitness.lower_is_better)
    facts = Claim(id=panel.claim.id, tasks=panel.claim.tasks, fitness=direction)
    alike = (
        task
        for task in complete_tasks(others, panel.results, facts)
        if (task.scale == "unbounded") == (panel.scale == "unbounded")
        and bool(task.lower_is_better) == panel.lower_is_better
    )
    return [*panel.tasks, *alike]


def _family_scores(
    panel: Panel, names: Sequence[str], tasks: Sequence[Task], weights: Floats
) -> tuple[Floats, Floats]:
    """Candidates x families in the order of their names, and each family's total weight."""
    families = sorted({task.family for task in tasks})
    shares = (
        np.array([[task.family == one for one in families] for task in tasks]) * weights[:, None]
    )
    values = np.array([[panel.cells[name, task.key].value for task in tasks] for name in names])
    values = values * [scale_factor(task.scale, panel.scale) for task in tasks]
    return panel.sign * values @ (shares / shares.sum(axis=0)), shares.sum(axis=0)


def _across_reruns(audit: Figures, panel: Panel, case: Case) -> Iterator[Replay]:
    for scale, results in panel.reruns.items():
        table = Table(source=scale, role="rerun", label=scale)
        try:
            leads = _rerun_leads(panel, match_table(panel, table, results))
        except InputError:
            continue  # Nobody asked for this scale, so it may lack the claim's rows or tasks.
        label, sides = f"{panel.group} against {scale}", (f"at {panel.group}", f"at {scale}")
        yield _replay(audit, "scale", label, "across scales", sides, leads)
    for table, results in case.tables("rerun"):
        matched = match_table(panel, table, results)
        leads = _rerun_leads(panel, matched)
        sides = ("in the run that chose it", f"in {matched.place}")
        yield _replay(audit, "rerun", f"Rerun: {matched.place}", "against a rerun", sides, leads)


def _rerun_leads(panel: Panel, matched: Matched) -> Leads:
    """On the claim's tasks that the rerun has, for the candidates that have them all."""
    theirs = matched.results.tasks
    lone = theirs[0] if len(theirs) == len(panel.tasks) == 1 else None
    pairs = [
        (column, find_task(theirs, task.name) or lone) for column, task in enumerate(panel.tasks)
    ]
    tasks = {column: task for column, task in pairs if task is not None}
    cells = {(one.candidate, one.task_key): one.value for one in matched.results.scores}
    names = sorted(
        name
        for name in panel.names
        if panel.roles[name] == "search" and all((name, one.key) in cells for one in tasks.values())
    )
    if not tasks or len(names) < MIN_CANDIDATES:
        raise InputError(
            f"{matched.table.source}: a rerun needs at least {MIN_CANDIDATES} of the search's "
            f"candidates, scored on {name_some(task.name for task in panel.tasks)}.",
            field="scores",
        )
    columns = list(tasks)
    weights = panel.sign * panel.weights[columns] / panel.weights[columns].sum()
    before = panel.values[np.ix_([panel.row_of[name] for name in names], columns)]
    after = np.array([[cells[name, task.key] for task in tasks.values()] for name in names])
    after = after * [scale_factor(task.scale, panel.scale) for task in tasks.values()]
    return mean_leads((before @ weights)[:, None], (after @ weights)[:, None])


def _across_runs(audit: Figures, panel: Panel, names: Sequence[str]) -> Iterator[Replay]:
    """Leave each run out in turn. Candidates with fewer runs than most have take no part."""
    if not any(cell.runs for cell in panel.column(panel.tasks[0])):
        return
    runs = [[panel.cells[name, task.key].runs for task in panel.tasks] for name in names]
    counts = [min(map(len, row)) for row in runs]
    count = sorted(counts)[len(counts) // 2]
    kept = [
        [one[:count] for one in row] for row, own in zip(runs, counts, strict=True) if own >= count
    ]
    if count < 2 or len(kept) < MIN_CANDIDATES:
        return
    scores = panel.sign * np.einsum("ctr,t->cr", np.array(kept), panel.weights * panel.factors)
    rest = (scores.sum(axis=1, keepdims=True) - scores) / (count - 1)
    how = f"on all but one of the {count:,} runs"
    sides = ("in the runs that chose it", "in the run left out")
    yield _replay(audit, "runs", "One run left out", how, sides, mean_leads(rest, scores))


def _replay(
    audit: Figures, code: str, label: str, how: str, sides: tuple[str, str], leads: Leads
) -> Replay:
    """`sides` name the evidence that chose the winner, and the rest."""
    survivors = leads.candidates < 0.9 * audit.budget.k
    sentence = (
        f"In a replay of the selection {how}, the winner's lead over the mean of "
        f"{leads.candidates:,} candidates is {points_text(audit, leads.choosing, signed=True)} "
        f"{sides[0]} and {points_text(audit, leads.others, signed=True)} {sides[1]}. "
        "This estimates the procedure's optimism and is no held-out measurement."
    )
    if code in _ON_THE_SAME_ITEMS:
        sentence += " The items stay the same, so luck with them is not counted."
    if survivors:
        sentence += (
            f" These candidates are only part of a search of {audit.budget.k:,}, probably its "
            "survivors, so the whole search may behave differently."
        )
    return Replay(
        code=code,
        label=label,
        lead_on_choosing=leads.choosing,
        lead_on_others=leads.others,
        splits=leads.splits,
        sentence=sentence,
        candidates=leads.candidates,
        survivors_only=survivors,
        monte_carlo_error=leads.error,
    )


def replay_findings(found: Sequence[Replay]) -> Iterator[Finding]:
    """Where over half of the lead is lost away from the evidence that chose the winner."""
    lost = [one for one in found if max(one.lead_on_others, 0) < one.lead_on_choosing / 2]
    if lost:
        labels = "; ".join(one.label[:1].lower() + one.label[1:] for one in lost)
        yield Finding(
            "replay_optimism",
            "note",
            "In a replay, most of the winner's lead over the other candidates is lost away from "
            f"the evidence that chose it ({labels}).",
            {
                "lead_on_choosing": lost[0].lead_on_choosing,
                "lead_on_others": lost[0].lead_on_others,
            },
        )
