"""Inspect logs, as JSON or as .eval archives."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bestofk.data.names import fold
from bestofk.data.records import Results, Status, Task
from bestofk.ingest.logs.fields import (
    Fields,
    count,
    mapping,
    number,
    objects,
    positive,
    text,
    texts,
)
from bestofk.ingest.logs.harnesses.assembly import assemble, ranked_by
from bestofk.ingest.logs.harnesses.inspect_samples import (
    leave_out_invalidated,
    reduced_scores,
    sample_scores,
    warn_of_unscored,
)
from bestofk.ingest.logs.harnesses.items import LoggedItems
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log, not_format
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources import archives
from bestofk.ingest.sources.document import Document

_HEADERS = ("header.json", "_journal/start.json")
_STATUSES: dict[str, Status] = {"success": "complete", "error": "failed"}
_ERRORS = ("stderr", "bootstrap_stderr", "bootstrap_std")
_NOT_SCORES = frozenset({*_ERRORS, "std", "var"})
_MEANS = ("accuracy", "mean")


def _is_log(value: Any) -> bool:
    return {"task", "model"} <= mapping(value, "eval").keys()


def _read(documents: Sequence[Document], log: Log) -> Results:
    reports = [_report(document, log.options.clusters) for document in documents]
    results = assemble(log, reports)
    for message in sorted(
        f"{items.task!r} has {len(items.items):,} items in {len(set(items.clusters)):,} clusters."
        for items in results.items
        if items.clusters
    ):
        log.guess(message, "--clusters")
    scored = [report for report in reports if report.scores]
    headlines = {report.headline for report in scored}
    if len(headlines) == 1 and "" not in headlines:
        return ranked_by(log, results, headlines.pop(), "the logs' headline metric")
    everywhere = all(any(metric == "accuracy" for _, metric in one.scores) for one in scored)
    return ranked_by(log, results, "accuracy" if everywhere else None, "which every log reports")


def _report(document: Document, clusters: str | None) -> Report:
    record = _unzipped(document, clusters) if archives.is_zip(document) else mapping(document.json)
    if not _is_log(record):
        raise not_format(document.origin, READER.name, "'eval' with a task and a model")
    spec = mapping(record, "eval")
    status = fold(text(record.get("status"))) or "started"
    report = Report(
        origin=document.origin,
        path=document.name,
        model=text(spec["model"]) or "model",
        settings={
            **texts(mapping(record, "plan", "config")),
            **texts(mapping(spec, "model_generate_config")),
            **texts(mapping(spec, "task_args")),
            **texts(mapping(spec, "solver_args")),
            **texts({"solver": spec.get("solver"), "limit": mapping(spec, "config").get("limit")}),
        },
        date=text(spec.get("created")),
        status=_STATUSES.get(status, "unfinished"),
    )
    if report.status != "complete":
        report.warnings.append(
            f"{document.origin}: the log's status is {status!r}, so it counts as tried and "
            "cannot win."
        )
    task = text(spec["task"]).rpartition("/")[2] or "task"
    logged = sample_scores(record, clusters or _cluster_key(record), report)
    _add_reported(report, task, record, logged)
    if not report.scores:
        _add_computed(report, task, logged)
    warn_of_unscored(record, report)
    leave_out_invalidated(record, report)
    return report


def _unzipped(document: Document, clusters: str | None) -> Fields:
    """An archive in the shape of a JSON log. Transcripts are large, and opened only at need."""
    wanted = (*_HEADERS, "summaries.json", "reductions.json")
    members = archives.zip_members(document, wanted.__contains__)
    header = next((members[name] for name in _HEADERS if name in members), None)
    record = dict(mapping(header.json)) if header else {}
    if "reductions.json" in members:
        record["reductions"] = members["reductions.json"].json
    samples = objects(members["summaries.json"].json) if "summaries.json" in members else []
    key = clusters or _cluster_key(record)
    lacks_clusters = key and not all(key in mapping(one, "metadata") for one in samples)
    if not samples or lacks_clusters or record.get("invalidated"):
        whole = archives.zip_members(document, lambda name: name.startswith("samples/"))
        samples = [mapping(member.json) for member in whole.values()] or samples
    return {**record, "samples": samples}


def _cluster_key(record: Fields) -> str:
    """The metadata field by which the task itself clusters its standard error."""
    scorers = objects(mapping(record, "eval").get("scorers"))
    declared = [metric for scorer in scorers for metric in objects(scorer.get("metrics"))]
    scores = objects(mapping(record, "results").get("scores"))
    computed = [metric for score in scores for metric in mapping(score, "metrics").values()]
    keys = (
        text(mapping(metric, field).get("cluster"))
        for metric in (*computed, *declared)
        for field in ("params", "options")
    )
    return next(filter(None, keys), "")


def _add_reported(
    report: Report, task: str, record: Fields, logged: dict[tuple[str, str], LoggedItems]
) -> None:
    scores = objects(mapping(record, "results").get("scores"))
    has_reducers = len({text(score.get("reducer")) for score in scores}) > 1
    has_names = len({text(score.get("name")) for score in scores}) > 1
    for score in scores:
        name, reducer = text(score.get("name")), text(score.get("reducer"))
        key = (text(score.get("scorer")) or name, name)
        is_shared = len({text(one.get("scorer")) for one in scores if one.get("name") == name}) > 1
        labels = [key[0] * is_shared, name * has_names, reducer * has_reducers]
        metrics = {
            text(metric): number(mapping(fields).get("value"))
            for metric, fields in mapping(score, "metrics").items()
        }
        stderr = next((positive(metrics[one]) for one in _ERRORS if one in metrics), None)
        choices = [
            logged.get(key, LoggedItems()),
            reduced_scores(record, key, reducer, logged.get(key)),
        ]
        n = choices[0].size or choices[1].size or _size(record, score)
        for metric, value in metrics.items():
            if value is None or metric in _NOT_SCORES:
                continue
            column = Task(task, ",".join(filter(None, [metric, *labels])), n=n)
            is_headline = not report.headline and _is_headline(record, score, metric)
            if is_headline:
                report.headline = column.metric
            if metric in _MEANS or len(metrics.keys() - _NOT_SCORES) == 1:
                _add_mean(report, column, value, stderr, choices)
            else:
                # Other metrics, such as a subject's accuracy, may cover only some samples.
                report.add(column if is_headline else replace(column, n=None), value)


def _add_mean(
    report: Report, task: Task, value: float, stderr: float | None, choices: list[LoggedItems]
) -> None:
    items = next((items for items in choices if items.averages_to(value)), None)
    report.add(items.shown(task) if items else task, value, stderr=stderr)
    if items:
        report.attach(task.key, items)


def _is_headline(record: Fields, score: Fields, metric: str) -> bool:
    """Whether the log names this metric as its summary. Fields that it leaves out match any."""
    named = texts(
        mapping(record, "results", "headline") or mapping(record, "eval", "headline_metric")
    )
    own = texts({**score, "score": score.get("name"), "metric": metric})
    fields = named.keys() & {"scorer", "score", "metric", "reducer"}
    return bool(fields) and all(named[field] == own.get(field) for field in fields)


def _size(record: Fields, score: Fields) -> int | None:
    """Items scored, in a log without samples. Its totals count each epoch."""
    epochs = count(mapping(record, "eval", "config").get("epochs")) or 1
    completed = count(mapping(record, "results").get("completed_samples")) or 0
    return count(score.get("scored_samples")) or count(completed / epochs)


def _add_computed(report: Report, task: str, logged: dict[tuple[str, str], LoggedItems]) -> None:
    """Scores of a log that stopped before it wrote its results."""
    for (scorer, name), items in logged.items():
        metric = "accuracy" if items.are_right_or_wrong() else "mean"
        labels = dict.fromkeys([scorer, name]) if len(logged) > 1 else {}
        report.add_items(Task(task, ",".join([metric, *labels])), items)


READER = Reader(
    "inspect",
    [
        Signature(mentions=("eval", "task", "model"), test=lambda one: _is_log(one.json)),
        Signature(members=("header.json", "summaries.json")),
        Signature(members=("_journal/start.json",)),
    ],
    _read,
)
