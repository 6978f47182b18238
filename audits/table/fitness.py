"""Which tasks make up the score that chose the winner, and what is known of each."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bestofk.audits.result import BY_TASK
from bestofk.data.claims import Claim, TaskFacts
from bestofk.data.errors import InputError, name_some
from bestofk.data.names import find_name, fold
from bestofk.data.records import FULL_MARKS, UNNAMED_METRIC, Results, Scale, Task, TaskKey
from bestofk.data.vocabulary.benchmarks import family_of, find_benchmark
from bestofk.data.vocabulary.resolver import Resolution, parts_scored, resolve, shared_scales

_NO_FACTS = TaskFacts()


@dataclass(frozen=True, eq=False)
class ResolvedTask:
    """A task with its gaps filled in, and how sure each of those is.

    `samples` has the rows whose own settings say that they were scored on fewer items than usual.
    """

    task: Task
    resolution: Resolution
    samples: Mapping[str, int]

    @property
    def item_set(self) -> tuple[str, str | None] | None:
        """Its benchmark and split, where known. HumanEval+ only adds tests to the same problems."""
        benchmark = self.resolution.benchmark
        return (benchmark.name.removesuffix("+"), self.task.split) if benchmark else None

    @property
    def is_unknown(self) -> bool:
        """Neither a benchmark nor a metric, and so perhaps no score at all."""
        known = self.resolution
        return not (known.kind or known.benchmark or known.noise or (known.n and known.n.reason))


def choose_tasks(results: Results, claim: Claim) -> list[Task]:
    """The columns to average. Different metrics are averaged only when named one by one."""
    scored = {score.task_key for score in results.scores}
    tasks = [task for task in results.tasks if task.key in scored]
    if claim.summary:
        return tasks
    metric = claim.fitness.metric
    if claim.fitness.tasks:
        pool = _with_metric(tasks, metric) if metric else tasks
        named = [_named(pool, name, results.default_metric) for name in claim.fitness.tasks]
        if len(set(named)) < len(named):
            raise InputError("A task is named twice. Give it a weight instead.", field="task")
        return named
    if metric in (None, "", results.default_metric) and results.default_tasks:
        tasks = [task for task in tasks if task.name in results.default_tasks] or tasks
    metric = metric or results.default_metric
    pool = _with_metric(tasks, metric) if metric else tasks
    leaves = [task for task in pool if not task.aggregate] or pool
    metrics = list(dict.fromkeys(task.metric for task in leaves))
    if len(metrics) > 1 and claim.claims not in BY_TASK:
        unnamed = [task.name for task in leaves if task.metric == UNNAMED_METRIC]
        pooled = f" {UNNAMED_METRIC!r} is the mean of {name_some(unnamed, 30)}." * bool(unnamed[1:])
        metrics += dict.fromkeys(task.name for task in pool if task not in leaves)
        # The reader may have set aside the very column that is wanted.
        aside = dict.fromkeys(one.message for one in results.guesses if one.flag == "--metric")
        raise InputError(
            f"The table has several metrics ({name_some(metrics, len(metrics))}).{pooled} Say "
            "which one chose the winner with --metric, or name the columns to average with --task."
            + "".join(f" {message}" for message in aside),
            field="metric",
        )
    return leaves


def _with_metric(tasks: Sequence[Task], wanted: str) -> list[Task]:
    """Match a metric, a metric before its filter (`acc` for `acc,none`), or one task's name."""
    by_label: dict[str, list[Task]] = defaultdict(list)
    readings = ((task.metric, task.metric.partition(",")[0], task.name) for task in tasks)
    for labels in zip(*readings, strict=True):
        taken = set(by_label)
        for label, task in zip(labels, tasks, strict=True):
            if label not in taken:
                by_label[label].append(task)
    return by_label[find_name(wanted, list(by_label), "metric or column", field="metric")]


def _named(tasks: Sequence[Task], wanted: str, default_metric: str | None) -> Task:
    names = list(dict.fromkeys(task.name for task in tasks))
    name = find_name(wanted, names, "task", field="task")
    matches = [task for task in tasks if task.name == name]
    preferred = [task for task in matches if task.metric == default_metric] or matches
    if len(preferred) > 1:
        raise InputError(
            f"{name!r} has several metrics ({name_some(task.metric for task in matches)}). "
            "Pick one with --metric.",
            field="metric",
        )
    return preferred[0]


def complete_tasks(tasks: Sequence[Task], results: Results, claim: Claim) -> list[Task]:
    return [column.task for column in resolve_columns(tasks, results, claim)]


def resolve_columns(tasks: Sequence[Task], results: Results, claim: Claim) -> list[ResolvedTask]:
    """Fill in size, scale, family and chance: from the claim, the source, then what is known."""
    names = list(dict.fromkeys(task.name for task in results.tasks))
    facts = {
        find_name(name, names, "task", field="task"): stated
        for name, stated in claim.tasks.items()
        if not claim.summary
    }
    values: dict[TaskKey, list[float]] = defaultdict(list)
    for score in results.scores:
        values[score.task_key].append(score.value)
    shared = shared_scales((task, values[task.key]) for task in tasks)
    parts, samples = parts_scored(results.candidates)
    resolver = partial(resolve, context=results.caption, parts=parts)
    return [
        _resolved(
            task,
            facts.get(task.name, _NO_FACTS),
            claim,
            resolver,
            values[task.key],
            shared,
            samples,
        )
        for task in tasks
    ]


def _resolved(
    task: Task,
    facts: TaskFacts,
    claim: Claim,
    resolver: Callable[..., Resolution],
    values: list[float],
    shared: dict[str, Scale],
    samples: Mapping[str, int],
) -> ResolvedTask:
    fitness = claim.fitness
    if facts.proportion is not None:
        task = replace(task, proportion=facts.proportion)
    lower = fitness.lower_is_better if facts.lower_is_better is None else facts.lower_is_better
    known = resolver(
        task,
        values,
        scale=fitness.scale,
        shared_scale=shared.get(task.metric),
        lower_is_better=lower,
        n=facts.n or claim.noise.n,
    )
    scale = known.scale.value
    # R² and MOTA have no floor, so only their top shows a wrong scale.
    floorless = known.kind and known.kind.span and known.kind.span[0] == -math.inf
    _require_in_range(task, scale, [max(0.0, *values)] if floorless else values, claim)
    full, benchmark, n = FULL_MARKS.get(scale), known.benchmark, known.n.value if known.n else None
    proportion = task.proportion
    if full is None or (proportion is None and known.noise in ("mean", "other")):
        proportion = False
    chance, constants = task.chance, task.constant_scores
    if benchmark and full and proportion is not False and not known.lower_is_better.value:
        if chance is None and benchmark.chance:
            chance = benchmark.chance * full
        if not constants and benchmark.majority and n == benchmark.n:
            constants = (benchmark.majority * full, (1 - benchmark.majority) * full)
    completed = replace(
        task,
        n=n,
        n_basis=facts.n_basis if facts.n else known.n.basis if known.n else task.n_basis,
        family=facts.family or task.family or family_of(task.name),
        scale=scale,
        proportion=proportion,
        lower_is_better=known.lower_is_better.value if known.lower_is_better.sure else None,
        chance=chance if facts.chance is None else facts.chance,
        constant_scores=facts.constant_scores or constants,
    )
    usual = known.n.value if known.n and known.n.reason else 0
    return ResolvedTask(completed, known, {row: own for row, own in samples.items() if own < usual})


def _require_in_range(task: Task, scale: Scale, values: list[float], claim: Claim) -> None:
    extreme = max(values, key=abs)
    if scale == "unbounded":
        counted = claim.noise.n and not (claim.noise.se or claim.noise.run_sd)
        if counted and task.scale is None and claim.fitness.scale is None and extreme > 100:
            raise InputError(
                f"{task.name!r} holds {extreme:g}, which is above 100% and so no share of n "
                "items. For another kind of score, give its standard error with --se.",
                field="score",
            )
    elif abs(extreme) > FULL_MARKS[scale] * (1 + 1e-9):
        raise InputError(
            f"{task.name!r} holds {extreme:g}, but as a {scale} it cannot pass "
            f"{FULL_MARKS[scale]:g}. Correct the cell, or give --scale.",
            field="scale",
        )


def can_average(tasks: Sequence[Task]) -> bool:
    """Whether the tasks share a metric, a direction and a kind of scale."""
    return (
        len({(one.metric, not one.lower_is_better, one.scale in FULL_MARKS) for one in tasks}) == 1
    )


def common_scale(tasks: Sequence[Task]) -> Scale:
    """The units of the average. Fractions and percents convert; an unbounded score does not."""
    scales = Counter(task.scale or "unbounded" for task in tasks)
    if "unbounded" in scales and len(scales) > 1:
        odd = [task.name for task in tasks if task.scale == "unbounded"]
        raise InputError(
            f"{name_some(odd)} cannot be averaged with percentages. Name the columns to average "
            "with --task, or one with --metric, or give --scale unbounded and --se.",
            field="task",
        )
    return max(sorted(scales), key=scales.__getitem__)


def common_direction(tasks: Sequence[Task]) -> bool:
    """Whether lower is better; a task that does not say counts as higher is better."""
    lower = [task.name for task in tasks if task.lower_is_better]
    if lower and len(lower) < len(tasks):
        raise InputError(
            f"Lower is better for {name_some(lower)} but not for the other tasks, so they cannot "
            "be averaged. Name the columns with --task, or one with --metric.",
            field="task",
        )
    return bool(lower)


def find_task(tasks: Sequence[Task], name: str) -> Task | None:
    """The task that a name from another table stands for, allowing for a benchmark's aliases."""
    benchmark = find_benchmark(name)
    same_name = (task for task in tasks if fold(task.name) == fold(name))
    same_benchmark = (
        task for task in tasks if benchmark and find_benchmark(task.name) == benchmark
    )
    return next(same_name, None) or next(same_benchmark, None)
