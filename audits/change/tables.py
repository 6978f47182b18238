"""Two candidates of a table, as the old and the new side of a change."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bestofk.audits.change.judge import NEW, OLD, ItemLabel, judge_change, shown_factor
from bestofk.audits.change.result import ChangeAudit, Doubt, TaskChange
from bestofk.audits.change.wording import put_in_words
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.table.fitness import choose_tasks
from bestofk.audits.table.noise import task_items
from bestofk.audits.table.panel import Panel, build_panel
from bestofk.audits.table.setup import set_up_contest
from bestofk.data.claims import Claim, amend
from bestofk.data.errors import InputError, name_some
from bestofk.data.merge import keep_candidates
from bestofk.data.records import Candidate, Results


def pair_panel(results: Results, old: str, new: str, claim: Claim) -> Panel:
    """The two rows alone, old first. `claim` has what is stated of their score and noise."""
    known = {one.name: one for one in results.candidates}
    pair = replace(
        keep_candidates(results, (old, new)),
        candidates=tuple(Candidate(name, status=known[name].status) for name in (old, new)),
    )
    return build_panel(pair, amend(claim, {"baselines": [old], "winner": new}))


def audit_change(
    results: Results,
    old: str,
    new: str,
    claim: Claim,
    within: float | None,
    identical: bool = False,
) -> ChangeAudit:
    panel = pair_panel(results, old, new, claim)
    contest = set_up_contest(panel)
    wanted = choose_tasks(panel.results, claim)
    lacking = [
        [task.name for task in wanted if (name, task.key) not in panel.cells] for name in (old, new)
    ]
    against_new: Doubt | None = "missing_tasks" if lacking[NEW] else None
    if contest.items is None and claim.noise.n is None and _has_fewer_items(panel):
        against_new = against_new or "fewer_items"
    change = judge_change(contest, within, _item_labels(panel, contest), against_new)
    if identical:
        no_worse = None if within is None else True
        change = replace(change, outcome="level", no_worse=no_worse, withheld=None, identical=True)
    notes = tuple(_notes(panel, contest, lacking))
    return put_in_words(replace(change, tasks=_by_task(panel, contest), notes=notes))


def _has_fewer_items(panel: Panel) -> bool:
    columns = map(panel.column, panel.tasks)
    return any(old.n and new.n and new.n < old.n for old, new in columns)


def _item_labels(panel: Panel, contest: Contest) -> list[ItemLabel]:
    labels: list[ItemLabel] = []
    for task in panel.tasks if contest.items else ():
        block, name = task_items(panel, task), task.name if len(panel.tasks) > 1 else ""
        assert block is not None
        if np.isnan(block.values).any(axis=0).all():
            old, new = (
                name_some((block.items[at] for at in np.flatnonzero(~np.isnan(row))[:3]), 3)
                for row in block.values
            )
            raise InputError(
                f"{panel.names[OLD]!r} and {panel.names[NEW]!r} have no items in common"
                f"{f' on {name!r}' if name else ''}: one begins with {old}, and the other with "
                f"{new}. Score both on the same items, under the same ids.",
                field="items",
            )
        labels += ((name, item) for item in block.items)
    return labels


def _by_task(panel: Panel, contest: Contest) -> tuple[TaskChange, ...]:
    changes = []
    for place, task in enumerate(panel.tasks if len(panel.tasks) > 1 else ()):
        scores = panel.values[:, place]
        if contest.items and (block := task_items(panel, task)):
            scores = block.values[:, ~np.isnan(block.values).any(axis=0)].mean(axis=1)
        old, new = (scores * shown_factor(contest)).round(10).tolist()
        changes.append(TaskChange(task.name, old, new, round(panel.sign * (new - old), 10)))
    return tuple(sorted(changes, key=lambda one: one.difference))


def _notes(panel: Panel, contest: Contest, lacking: list[list[str]]) -> Iterator[str]:
    for name, tasks in zip(panel.names, lacking, strict=True):
        if tasks:
            yield f"Left out, since {name} has no score there: {name_some(tasks)}."
    if contest.n and contest.n_basis == "assumed":
        yield f"n is assumed to be {contest.n:,}, from the benchmarks' usual sizes (--n)."
    sizes = [sum(panel.cells[name, one.key].n or 0 for one in panel.tasks) for name in panel.names]
    if contest.items is None and panel.claim.noise.n is None and 0 < min(sizes) < max(sizes):
        yield f"{panel.names[OLD]} has {sizes[OLD]:,} items, and {panel.names[NEW]} {sizes[NEW]:,}."
    if contest.runs and contest.runs.count[NEW] < contest.runs.count[OLD]:
        yield f"{panel.names[NEW]} has fewer runs. Leaving failed ones out would flatter it."
    if contest.runs and contest.runs.values is not None and not contest.runs.paired:
        yield "The runs are taken as independent. If they share their seeds, say so (--paired)."
    if contest.items is None and panel.results.items:
        yield "The per-item scores are not used, since they do not add up to both sides' scores."
