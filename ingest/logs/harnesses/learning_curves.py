"""Learning curves as Dreamer publishes them: records of task, method, seed, xs and ys."""

from collections.abc import Sequence
from statistics import fmean

from bestofk.data.errors import InputError, name_some
from bestofk.data.observations import Observation, mean_score
from bestofk.data.records import Candidate, Results, Score, Task
from bestofk.ingest.logs.fields import Fields, listing, number, objects, text
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document

_KEYS = ("task", "method", "xs", "ys")
_METRIC = "return"
_LAST_PART = 0.1


def _are_curves(document: Document) -> bool:
    return any(set(_KEYS) <= record.keys() for record in objects(document.json)[:1])


def _read(documents: Sequence[Document], log: Log) -> Results:
    records = [record for document in documents for record in objects(document.json)]
    curves = [(record, points) for record in records if (points := _points(record))]
    if not curves:
        raise InputError(f"{log.origin}: the curves hold no scores.", field="source")
    columns: dict[Task, list[Score]] = {}
    short = []
    cells = grouped(curves, lambda run: (text(run[0].get("task")), text(run[0].get("method"))))
    for (name, method), runs in cells.items():
        start = (1 - _LAST_PART) * max(points[-1][0] for _, points in runs)
        finals = []
        for record, points in runs:
            last = [score for step, score in points if step >= start]
            short += [] if last else [f"{method} on {name}"]
            finals.append(Observation(fmean(last or [points[-1][1]]), text(record.get("seed"))))
        task = Task(name, _METRIC, lower_is_better=False, scale="unbounded", proportion=False)
        columns.setdefault(task, []).append(mean_score(method, task.key, finals))
    if short:
        log.warn(
            f"Runs that stop early score their last point: {name_some(dict.fromkeys(short), 3)}."
        )
    if len(columns) > 1:
        log.warn("Returns are not normalised, so tasks with large ones weigh most in a mean.")
    log.guess("A run's score is its mean return over the last tenth of its method's steps.")
    methods = dict.fromkeys(score.candidate for scores in columns.values() for score in scores)
    return log.results(map(Candidate, methods), columns)


def _points(record: Fields) -> list[tuple[float, float]]:
    steps, scores = (map(number, listing(record.get(key))) for key in ("xs", "ys"))
    pairs = zip(steps, scores, strict=False)
    return sorted((step, score) for step, score in pairs if step is not None and score is not None)


READER = Reader(
    "learning-curves",
    [Signature(mentions=_KEYS, test=_are_curves)],
    _read,
    "a list of records with task, method, xs and ys",
)
