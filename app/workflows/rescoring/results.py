"""Finished jobs as results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bestofk.data.checkpoints import HarnessTask, Job, Outcome, TaskData
from bestofk.data.errors import InputError, name_some
from bestofk.data.names import find_name
from bestofk.data.observations import item_scores, scores_of_items, task_of_items
from bestofk.data.records import UNNAMED_METRIC, Candidate, Floats, ItemScores, Results, Task
from bestofk.data.vocabulary.benchmarks import family_of
from bestofk.data.vocabulary.metrics import metric_kind

FORMAT = "checkpoints"
CHECKPOINT_HASH = "checkpoint_sha256"

# The jobs of one task with their outcomes, by candidate.
Finished = Mapping[str, tuple[Job, Outcome]]


def results_of(
    columns: Sequence[Finished], metric: str | None, preferred: str | None = None
) -> Results:
    """`metric` is the user's choice; `preferred` is the claim's, used where a task offers it."""
    tasks, blocks = [], []
    for column in columns:
        job, outcome = next(iter(column.values()))
        name = _choose_metric(list(outcome.scores), metric, preferred)
        block = _matrix(job.task, column, name)
        if name == UNNAMED_METRIC:
            name = metric or _command_metric(block.values, preferred)
        blocks.append(block := replace(block, metric=name, groups=job.task.groups))
        tasks.append(_task(job.task, block))
    every_job = [job for column in columns for job, _ in column.values()]
    sources = [job.task.source for job in every_job]
    sources += [job.checkpoint.source for job in every_job if job.checkpoint]
    return Results(
        FORMAT,
        candidates=tuple(_candidate(name, *done) for name, done in columns[0].items()),
        tasks=tuple(tasks),
        scores=tuple(score for block in blocks for score in scores_of_items([block])),
        items=tuple(blocks),
        sources=tuple(dict.fromkeys(sources)),
    )


def _choose_metric(offered: Sequence[str], metric: str | None, preferred: str | None) -> str:
    wanted = (metric or preferred or "").removesuffix(",none")
    if wanted in offered:
        return wanted
    if metric is None or offered[0] == UNNAMED_METRIC:
        return offered[0]
    filtered = (name for name in offered if name.partition(",")[0] == wanted)
    return next(filtered, None) or find_name(wanted, offered, "metric", field="metric")


def _command_metric(values: Floats, preferred: str | None) -> str:
    """A command's scores have no name. Other than 0 and 1, they are taken for the claim's own."""
    if np.isin(values[~np.isnan(values)], (0, 1)).all():
        return "acc"
    kind = metric_kind(preferred or "")
    return preferred if preferred and not (kind and kind.proportion) else UNNAMED_METRIC


def _matrix(task: TaskData, column: Finished, key: str) -> ItemScores:
    first, *_ = column
    rows = {}
    for name, (_, outcome) in column.items():
        if key not in outcome.scores:
            raise InputError(f"{name!r} has no {key} on any item of {task.name!r}.", field="metric")
        rows[name] = dict(zip(outcome.items, outcome.scores[key], strict=True))
        if odd := rows[name].keys() ^ rows[first].keys():
            raise InputError(
                f"{name!r} and {first!r} were scored on different items of {task.name!r}, such as "
                f"{name_some(sorted(odd), 3)}. The command must score the same items each time."
            )
    return item_scores((task.name, key), rows)


def _task(task: TaskData, block: ItemScores) -> Task:
    metric, lower_is_better, chance = block.metric, None, None
    if isinstance(task.content, HarnessTask):
        lower_is_better = metric.partition(",")[0] in task.content.lower_is_better
    elif isinstance(task.content, tuple) and metric in ("acc", "acc_norm"):
        chance = float(np.mean([1 / len(question.choices) for question in task.content]))
    family = family_of(task.name)
    stated = Task(task.name, metric, family, lower_is_better=lower_is_better, chance=chance)
    return task_of_items([block], stated, task.name)


def _candidate(name: str, job: Job, outcome: Outcome) -> Candidate:
    attributes = dict(outcome.environment)
    if job.checkpoint:
        attributes |= {"checkpoint": job.checkpoint.origin, CHECKPOINT_HASH: job.checkpoint.sha256}
    return Candidate(name, attributes=attributes)
