"""One reading of a log: what it has to tell the user, and the `Results` that it comes to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.records import UNNAMED_METRIC, Candidate, Guess, Results, Score, Task
from bestofk.data.vocabulary.metrics import Metric, describe_metric, metric_kind

T = TypeVar("T")


@dataclass
class Log:
    """`origin` starts errors. Guesses and warnings join the results once the reader returns."""

    format: str
    origin: str
    options: ReadOptions
    guesses: list[Guess] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def guess(self, message: str, flag: str | None = None) -> None:
        self.guesses.append(Guess(message, flag))

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def added_to(self, results: Results) -> Results:
        return replace(
            results,
            guesses=tuple(dict.fromkeys(self.guesses)),
            warnings=tuple(dict.fromkeys([*self.warnings, *results.warnings])),
        )

    def results(
        self, candidates: Iterable[Candidate], columns: Mapping[Task, Sequence[Score]]
    ) -> Results:
        """Results with their tasks completed. They rank by their only metric, if they have one."""
        metrics = {task.metric for task in columns if not task.aggregate}
        return Results(
            self.format,
            candidates=tuple(candidates),
            tasks=tuple(
                _described(task, [score.value for score in scores], self.options, self.origin)
                for task, scores in columns.items()
            ),
            scores=tuple(score for scores in columns.values() for score in scores),
            default_metric=metrics.pop() if len(metrics) == 1 else None,
        )


def not_format(place: str, name: str, needs: str) -> InputError:
    return InputError(f"{place}: --format {name} needs {needs}.", field="format")


def numbered_table(tables: Sequence[T], number: int, origin: str) -> T:
    if not 1 <= number <= len(tables):
        raise InputError(f"{origin}: --table can be 1 to {len(tables)}.", field="table")
    return tables[number - 1]


def _described(task: Task, values: Sequence[float], options: ReadOptions, origin: str) -> Task:
    """The task with its direction, scale and proportion. What the log states outranks a name."""
    metric = task.metric.partition(",")[0]
    name = task.name if metric == UNNAMED_METRIC else metric
    is_named = options.metric in (task.name, task.metric, metric)
    is_wanted = is_named or options.metric is None
    scale = (options.scale if is_wanted else None) or task.scale
    kind = metric_kind(name)
    if kind is None and scale:
        # A score of unknown kind may be a correlation.
        values = [abs(value) for value in values]
    try:
        known = describe_metric(
            name, values, scale=scale, place=lambda _: f"{origin}, {task.name!r}"
        )
    except InputError:
        if is_named or (is_wanted and (scale or (kind and kind.proportion and not kind.everyday))):
            raise
        # Logs hold counts and sums under names such as `correct`, which nobody ranks by.
        known = Metric(kind.lower_is_better if kind else None, "unbounded", False)
    directions = (
        options.lower_is_better if is_wanted else None,
        task.lower_is_better,
        known.lower_is_better,
    )
    return replace(
        task,
        lower_is_better=next((lower for lower in directions if lower is not None), None),
        scale=known.scale,
        proportion=known.proportion if task.proportion is None else task.proportion,
    )
