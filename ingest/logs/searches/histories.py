"""Scores logged during training: a candidate for each evaluation, or for each run's best."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bestofk.data.errors import InputError, name_some
from bestofk.data.options import ReadOptions
from bestofk.data.records import Results, Task
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.data.vocabulary.resolver import direction_of_name
from bestofk.ingest.logs.exports import Export
from bestofk.ingest.logs.fields import texts
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.searches.run_tables import is_score_name
from bestofk.ingest.logs.searches.trials import Trial, search_results

# One run's values by step, then by name.
History = dict[int, dict[str, float]]

_PER_BATCH = re.compile(r"[_/ ]step$|(?:^|/)batch_|_vs_iterations$", re.I)
_VALIDATION = re.compile(r"(?<![a-z])(?:val|valid|validation|dev|eval)(?![a-z])|^metrics/", re.I)
_TRAINING = re.compile(r"(?<![a-z])train(?:ing)?(?![a-z])", re.I)
_TEST = re.compile(r"(?<![a-z])test(?![a-z])", re.I)
# Ultralytics keeps the epoch with the best fitness, which is mostly or wholly this.
_FITNESS = re.compile(r"metrics/(?:mAP50-95\(\w\)|mAP_0\.5:0\.95(?:\(\w\))?|accuracy_top1)", re.I)


@dataclass(frozen=True)
class StepTable:
    """The plan of one run's export, with a row each time that something is logged.

    `axis` is the key of the column that counts its steps.
    """

    axis: str

    def __call__(self, export: Export) -> Results:
        """A step's rows are joined, and a resumed run's replace the old."""
        rows = export.values(
            {name: i for i, name in enumerate(export.headers) if name and export.is_numeric(i)}
        )
        history: History = {}
        for step, row in zip(export.counters(export.find(self.axis), self.axis), rows, strict=True):
            logged = {name: value for name, value in row.items() if value is not None}
            history.setdefault(int(step), {}).update(logged)
        return history_results(export.log, {"": history}, self.axis)


def history_results(log: Log, runs: Mapping[str, History], axis: str = "step") -> Results:
    """`runs` are by name, and `axis` is what their steps count."""
    logged = dict.fromkeys(name for run in runs.values() for row in run.values() for name in row)
    asked = [name for name in logged if name.casefold() == (log.options.metric or "").casefold()]
    scores = [name for name in logged if name in asked or _is_score(name)]
    if not scores:
        raise InputError(
            f"{log.origin}: nothing in it is named like a score. Name one (--metric): "
            f"{name_some(logged, len(logged)) or 'it holds no numbers'}.",
            field="metric",
        )
    evaluated = asked or _evaluated(scores)
    trials = [one for name, run in runs.items() for one in _trials(name, run, evaluated, axis)]
    if unread := [name for name in scores if not any(name in one.values for one in trials)]:
        log.warn(
            f"Not read, as they were logged apart from {evaluated[0]!r}: {name_some(unread, 4)}."
        )
    results = search_results(log, trials, [Task(name, name) for name in scores])
    log.guess(f"Each {axis} that has {name_some(evaluated, 2)} is one candidate.")
    metric, reason = _default(evaluated)
    if metric and not asked and len(scores) > 1:
        log.guess(f"Ranking by {metric!r}, {reason}.", "--metric")
    is_one_run = len({trial.attributes.get("run") for trial in trials}) == 1
    return replace(results, kind="checkpoints" if is_one_run else "search", default_metric=metric)


def _is_score(name: str) -> bool:
    # Lightning writes hp_metric, as -1, whether or not there is one.
    return is_score_name(name) and not _PER_BATCH.search(name) and name != "hp_metric"


def _evaluated(scores: list[str]) -> list[str]:
    """The scores that a checkpoint is picked by. Steps with only a training loss are no tries."""
    rest = [name for name in scores if not _TRAINING.search(name)]
    validation = [name for name in rest if _VALIDATION.search(name)]
    test = [name for name in rest if _TEST.search(name)]
    unmarked = [name for name in rest if name not in test]
    return validation or _not_losses(unmarked) or test or unmarked or scores


def _not_losses(names: list[str]) -> list[str]:
    return [name for name in names if not ((kind := metric_kind(name)) and kind.name == "loss")]


def _default(evaluated: list[str]) -> tuple[str | None, str]:
    if fitness := list(filter(_FITNESS.fullmatch, evaluated)):
        return fitness[-1], "which weighs most in Ultralytics' choice of its best epoch"
    choices = _not_losses(evaluated) or evaluated
    if len(choices) > 1:
        return None, ""
    return choices[0], "the only evaluated score" + " that is no loss" * (len(evaluated) > 1)


def _trials(run: str, history: History, evaluated: list[str], axis: str) -> list[Trial]:
    rows = {step: row for step, row in sorted(history.items()) if row.keys() & evaluated}
    losses = [any(map(_TRAINING.search, row)) for row in rows.values()]
    if (
        len(losses) > 1
        and all(losses[:-1])
        and not losses[-1]
        and any(map(_FITNESS.fullmatch, evaluated))
    ):
        # Ultralytics ends by scoring its best epoch again, one step after the last.
        rows.popitem()
    epochs = [
        next((f"{value:g}" for name, value in row.items() if name.casefold() == "epoch"), "")
        for row in rows.values()
    ]
    by_epoch = all(epochs) and len(set(epochs)) == len(epochs)
    return [
        Trial(
            f"{run}/{f'epoch {epoch}' if by_epoch else f'{axis} {step}'}".removeprefix("/"),
            dict(row),
            attributes=texts({"step": step, "epoch": epoch, "run": run}),
        )
        for (step, row), epoch in zip(rows.items(), epochs, strict=True)
    ]


@dataclass
class SteppedRun(Trial):
    """A try with a curve for each metric: each step as it was written, and the score there."""

    curves: dict[str, list[tuple[str, float]]] = field(default_factory=dict)

    def add_curve(self, metric: str, points: Iterable[tuple[str, float | None]]) -> None:
        self.curves[metric] = [(step, value) for step, value in points if value is not None]


def curve_results(log: Log, runs: Sequence[SteppedRun]) -> Results:
    """One candidate a run. Its best point is a further selection, so k is a lower bound."""
    metrics = list(dict.fromkeys(name for run in runs for name, own in run.curves.items() if own))
    lower = {metric: _lower_is_better(metric, log.options) for metric in metrics}
    for run in runs:
        _add_scores(run, lower)
    tasks = [
        Task(name, name, lower_is_better=lower[metric])
        for metric in metrics
        for name in (metric, _last(metric))
    ]
    results = search_results(log, runs, tasks)
    log.guess(
        "Each run is one candidate, scored at its best step, so k is a lower bound. Its last "
        f"step is also read, as in {_last(metrics[0])!r}.",
        "--metric",
    )
    if unknown := [metric for metric in metrics if lower[metric] is None]:
        message = f"The best step of {name_some(unknown, 3)} is taken to be the highest."
        log.guess(message, "--lower-is-better")
    default = metrics[0] if len(metrics) == 1 else None
    return replace(results, k_is_lower_bound=True, default_metric=default)


def _last(metric: str) -> str:
    return f"{metric} (last)"


def _lower_is_better(metric: str, options: ReadOptions) -> bool | None:
    if options.lower_is_better is not None and options.metric in (None, metric, _last(metric)):
        return options.lower_is_better
    return direction_of_name(metric)


def _add_scores(run: SteppedRun, lower: Mapping[str, bool | None]) -> None:
    for metric, points in run.curves.items():
        if points:
            step, best = (min if lower[metric] else max)(points, key=lambda point: point[1])
            run.values |= {metric: best, _last(metric): points[-1][1]}
            run.attributes |= {f"{metric}: best step": step, f"{metric}: steps": str(len(points))}
