"""One reading of a log: what it has to tell the user, and the `Results` that it comes to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.records import UNNAMED_METRIC, Candidate, Results, Score, Task
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.data.vocabulary.resolver import direction_of_name, first_known, with_scale
from bestofk.ingest.tables.notes import Notes

T = TypeVar("T")


@dataclass(kw_only=True)
class Log(Notes):
    """`origin` starts errors. Guesses and warnings join the results once the reader returns.

    A copy made with `replace`, for one file of several, adds to the same guesses and warnings.
    """

    format: str
    origin: str
    options: ReadOptions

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
    kind, place = metric_kind(name), f"{origin}, {task.name!r}"
    if kind is None and scale:
        # A score of unknown kind may be a correlation.
        values = [abs(value) for value in values]
    try:
        known = with_scale(Task(name, name, scale=scale), values, lambda _: place)
    except InputError:
        if is_named or (is_wanted and (scale or (kind and kind.proportion and not kind.everyday))):
            raise
        # Logs hold counts and sums under names such as `correct`, which nobody ranks by.
        known = replace(task, scale="unbounded", proportion=False)
    given = options.lower_is_better if is_wanted else None
    return replace(
        task,
        lower_is_better=first_known(given, task.lower_is_better, direction_of_name(name)),
        scale=known.scale,
        proportion=known.proportion if task.proportion is None else task.proportion,
    )
