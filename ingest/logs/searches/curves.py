"""A run's curve of scores, as the best point on it and the last."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bestofk.data.errors import name_some
from bestofk.data.options import ReadOptions
from bestofk.data.records import Results, Task
from bestofk.data.vocabulary.metrics import describe_metric
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.searches.trials import Curve, Trial, search_results


def curve(steps: Sequence[str], values: Sequence[float | None]) -> Curve:
    return [(step, value) for step, value in zip(steps, values, strict=True) if value is not None]


def curve_results(log: Log, runs: Sequence[Trial]) -> Results:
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
    return describe_metric(metric).lower_is_better


def _add_scores(run: Trial, lower: Mapping[str, bool | None]) -> None:
    for metric, points in run.curves.items():
        if points:
            step, best = (min if lower[metric] else max)(points, key=lambda point: point[1])
            run.values |= {metric: best, _last(metric): points[-1][1]}
            run.attributes |= {f"{metric}: best step": step, f"{metric}: steps": str(len(points))}
