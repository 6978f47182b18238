"""Fresh scores into a claim's tables: the re-scored candidates' are replaced, the others' stay."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bestofk.audits.heldout.matching import keep_tasks, match_names
from bestofk.audits.table.panel import scale_factor
from bestofk.data.claims import Case, Table, TableRole
from bestofk.data.merge import keep_candidates, rename_candidates
from bestofk.data.names import fold
from bestofk.data.records import UNNAMED_METRIC, ItemScores, Results, Scale, Task
from bestofk.data.vocabulary.resolver import scale_of

_ACCURACY = {"acc", "accuracy", "top1", "correct"}


def with_scores(case: Case, label: str | None, fresh: Results, note: Callable[[str], None]) -> Case:
    """`fresh` has one task: held out, or else changed as `label` says.

    It joins the table that has its column, or gets one of its own. All tasks under one
    perturbation share its table.
    """
    (task,) = fresh.tasks
    role: TableRole = "heldout" if label is None else "perturbed"
    for position, (table, old) in enumerate(zip(case.claim.tables, case.results, strict=True)):
        is_kin = table.role == role and label in (None, table.label)
        lacks_task = all(fold(one.name) != fold(task.name) for one in old.tasks)
        if is_kin and (_same_column(old, task) or (role == "perturbed" and lacks_task)):
            tables, results = list(case.claim.tables), list(case.results)
            tables[position] = table.model_copy(update={"n": None})
            results[position] = _merge(_with_own_n(old, table.n), fresh, table, note)
            return Case(case.claim.model_copy(update={"tables": tuple(tables)}), tuple(results))
    label = label or f"re-scored {task.name}"
    return case.attach(Table(source=label, role=role, label=label, attached=True), fresh)


def _metric_key(metric: str) -> str:
    name = fold(metric.removesuffix(",none"))
    return "acc" if name in _ACCURACY else name


def _same_column(old: Results, task: Task) -> Task | None:
    named = [one for one in old.tasks if fold(one.name) == fold(task.name)]
    alike = [one for one in named if _metric_key(one.metric) == _metric_key(task.metric)]
    unnamed = [one for one in named if UNNAMED_METRIC in (one.metric, task.metric)]
    return next(iter(alike or unnamed), None)


def _with_own_n(old: Results, n: int | None) -> Results:
    """A table's one n moves to its cells, since it may not hold for the fresh scores."""
    if n is None:
        return old
    tasks = tuple(replace(task, n=n, n_basis="reported") for task in old.tasks)
    return replace(old, tasks=tasks, scores=tuple(replace(score, n=n) for score in old.scores))


def _merge(old: Results, fresh: Results, table: Table, note: Callable[[str], None]) -> Results:
    spellings = match_names(*([one.name for one in part.candidates] for part in (old, fresh)))
    old = rename_candidates(old, spellings)
    column = _same_column(old, fresh.tasks[0])
    if column is not None:
        fresh = _as_column(fresh, column, old, table)
    (task,), (block,) = fresh.tasks, fresh.items
    others = [one.name for one in old.candidates if one.name not in block.candidates]
    rest = keep_tasks(old, [one for one in old.tasks if one.key != task.key])
    stay = keep_candidates(keep_tasks(old, [task]), others)
    if not (rest.scores or stay.scores):
        return replace(fresh, format=old.format)
    blocks = [_labelled_like(one, block) for one in stay.items]
    uneven = (
        f"Not every candidate was scored on the same items of {task.name!r}, so the field's gap "
        "and the ranks compare unlike scores. Re-score with --all and one --limit, or none."
    )
    # An earlier merge may have left the same warning, which this one settles afresh.
    warnings = [text for text in old.warnings if text != uneven]
    if _other_items(stay, column, block):
        warnings.append(uneven)
        note(uneven)
    return replace(
        old,
        candidates=(*(one for one in old.candidates if one.name in others), *fresh.candidates),
        tasks=tuple({one.key: one for one in (*old.tasks, task)}.values()),
        scores=(*rest.scores, *stay.scores, *fresh.scores),
        items=(*rest.items, *blocks, block),
        sources=tuple({(s.origin, s.sha256): s for s in (*fresh.sources, *old.sources)}.values()),
        warnings=tuple(warnings),
    )


def _as_column(fresh: Results, column: Task, old: Results, table: Table) -> Results:
    """The fresh scores under an earlier column's names and units, with its items' labels."""
    (task,), (block,) = fresh.tasks, fresh.items
    if task.scale is None and scale_of(block.values) == "fraction":
        task = replace(task, scale="fraction")
    scale = table.scale or column.scale or _evident_scale(old, task)
    factor = scale_factor(task.scale, scale) if scale else 1.0
    for earlier in keep_tasks(old, [column]).items:
        block = _labelled_like(block, earlier, keep_own=True)
    key: dict[str, Any] = {"task": column.name, "metric": column.metric}
    chance = task.chance and task.chance * factor
    block = replace(block, **key, values=block.values * factor)
    return replace(
        fresh,
        tasks=(replace(task, name=column.name, metric=column.metric, scale=scale, chance=chance),),
        scores=tuple(
            replace(one, **key, value=one.value * factor, stderr=one.stderr and one.stderr * factor)
            for one in fresh.scores
        ),
        items=(block,),
    )


def _evident_scale(old: Results, task: Task) -> Scale | None:
    if task.scale in (None, "unbounded"):
        return task.scale
    return scale_of([abs(score.value) for score in old.scores] or [0])


def _labelled_like(block: ItemScores, other: ItemScores, keep_own: bool = False) -> ItemScores:
    if block.items != other.items:
        return block
    groups = {**other.groups, **block.groups} if keep_own else {**block.groups, **other.groups}
    return replace(block, groups=groups, clusters=block.clusters or other.clusters)


def _other_items(stay: Results, column: Task | None, block: ItemScores) -> bool:
    sizes = {score.n or (column and column.n) for score in stay.scores} - {None, len(block.items)}
    return bool(sizes) or any(set(one.items) != set(block.items) for one in stay.items)
