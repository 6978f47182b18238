"""every_eval_ever records, and the per-item files that go with them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

from bestofk.data.errors import InputError
from bestofk.data.records import FULL_MARKS, UNNAMED_METRIC, Results, Scale, Task, TaskKey
from bestofk.ingest.logs.fields import (
    Fields,
    count,
    json_lines,
    mapping,
    number,
    objects,
    positive,
    text,
    texts,
)
from bestofk.ingest.logs.grouping import grouped, unique_names
from bestofk.ingest.logs.harnesses.assembly import assemble
from bestofk.ingest.logs.harnesses.items import LoggedItems, cluster_of
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document

_RECORD = Signature(keys=("evaluation_results", "model_info"))
_SAMPLES = Signature(line_keys=("sample_id", "evaluation", "model_id"))
_UNITS: dict[str, Scale] = {
    "proportion": "fraction", "fraction": "fraction", "percent": "percent",
    "percentage": "percent", "%": "percent",
}  # fmt: skip
_TOTAL = re.compile(
    r"^(mean|average|avg|total)\b|\boverall\b|\((mean|average|avg)\)", re.IGNORECASE
)
# Details that make one model id several candidates.
_SETTINGS = re.compile(r"scaffold|agent|effort|precision|quant|reasoning|thinking|mode$")

# By evaluation id, model, and the id or name of the result.
_Logged = dict[tuple[str, str, str], tuple[Document, str, LoggedItems]]


def _read(documents: Sequence[Document], log: Log) -> Results:
    by_kind = grouped(documents, _SAMPLES.fits)
    logged = _samples(by_kind.get(True, []), log.options.clusters or "")
    records = by_kind.get(False, [])
    contested = _contested_names([document.json for document in records])
    reports = [_report(document, logged, contested) for document in records]
    for (_, model, key), (document, task, items) in logged.items():
        metric = UNNAMED_METRIC if _is_only(task, model, logged) else key
        reports.append(Report(document.origin, document.name, model))
        reports[-1].add_items(Task(task, metric), items)
    # The case of an id varies from one source to the next.
    spellings: dict[str, str] = {}
    for report in reports:
        report.model = spellings.setdefault(report.model.casefold(), report.model)
    results = assemble(log, reports)
    if results.kind is None and len(results.candidates) > 1:
        results = replace(results, kind="leaderboard")
    return results


def _is_only(task: str, model: str, logged: _Logged) -> bool:
    return len({key[2] for key, one in logged.items() if (key[1], one[1]) == (model, task)}) == 1


def _samples(documents: list[Document], cluster_key: str) -> _Logged:
    logged: _Logged = {}
    for document in documents:
        repeats: Counter[tuple[str, ...]] = Counter()
        for line_number, line in json_lines(document):
            place = f"{document.origin}, line {line_number}"
            item, task = text(line.get("sample_id")), text(line.get("evaluation_name")) or "task"
            outcome = mapping(line, "evaluation")
            value = number(outcome.get("score"))
            if value is None and isinstance(outcome.get("is_correct"), bool):
                value = float(outcome["is_correct"])
            if not item or value is None:
                raise InputError(f"{place}: the line has no sample_id with a score.")
            key = (
                text(line.get("evaluation_id")),
                text(line.get("model_id")) or "model",
                text(line.get("evaluation_result_id")) or task,
            )
            items = logged.setdefault(key, (document, task, LoggedItems()))[2]
            repeats[(*key, item)] += 1
            cluster = cluster_of(line, "metadata", cluster_key, place)
            items.add(item, value, f"repeat {repeats[(*key, item)]}", cluster)
    return logged


def _source(record: Fields) -> str:
    return text(mapping(record, "source_metadata").get("source_name"))


def _contested_names(records: list[Fields]) -> set[str]:
    """Evaluations that several sources report, each by its own method."""
    pairs = {
        (text(result.get("evaluation_name")), _source(record))
        for record in records
        for result in objects(record["evaluation_results"])
    }
    return {name for name, sources in Counter(name for name, _ in pairs).items() if sources > 1}


def _report(document: Document, logged: _Logged, contested: set[str]) -> Report:
    record = document.json
    model = mapping(record, "model_info")
    details = texts(mapping(model, "additional_details"))
    report = Report(
        origin=document.origin,
        path=document.name,
        model=text(model.get("id")) or text(model.get("name")) or "model",
        settings={key: value for key, value in details.items() if _SETTINGS.search(key)},
        attributes=texts({"source": _source(record), "developer": model.get("developer")}),
    )
    run = text(record.get("evaluation_id"))
    own = {key[2]: key for key in logged if key[0] == run}
    results = objects(record["evaluation_results"])
    for name, group in grouped(results, lambda one: text(one.get("evaluation_name"))).items():
        label = f"{name} [{_source(record)}]" if name in contested else name
        for result, metric in zip(group, _metrics(name, group), strict=True):
            key = own.get(text(result.get("evaluation_result_id"))) or own.get(name)
            _add_score(
                report,
                Task(label or "task", metric),
                result,
                logged[key][2] if key else LoggedItems(),
            )
    attached = set(map(id, report.items.values()))
    for key in own.values():
        samples, task, items = logged.pop(key)
        if id(items) not in attached:
            report.warnings.append(
                f"{samples.origin}: the items of {task!r} do not add up to a reported score, and "
                "were left out."
            )
    _mark_totals(report.tasks)
    return report


def _metrics(name: str, results: list[Fields]) -> list[str]:
    """A metric for each result of one evaluation: the most general name that tells them apart."""
    configs = [mapping(result, "metric_config") for result in results]
    choices = [
        [text(config.get(key)) for config in configs]
        for key in ("metric_kind", "metric_name", "metric_id", "evaluation_description")
    ]
    for metrics in choices if len(results) > 1 else choices[:2]:
        if all(metrics) and len(set(metrics)) == len(metrics) and name not in metrics:
            return metrics
    return unique_names([UNNAMED_METRIC] * len(results))


def _add_score(report: Report, task: Task, result: Fields, items: LoggedItems) -> None:
    config, details = mapping(result, "metric_config"), mapping(result, "score_details")
    value = number(details.get("score"))
    # Leaderboards were converted with -1 for a score that they lack.
    if value is None or (value == -1 and number(config.get("min_score")) == 0):
        return
    uncertainty, lower = mapping(details, "uncertainty"), config.get("lower_is_better")
    task = replace(
        task,
        n=count(uncertainty.get("num_samples")),
        lower_is_better=lower if isinstance(lower, bool) else None,
        scale=_scale(config, value),
        proportion=False if task.name.casefold().startswith("mean win rate") else None,
    )
    share, stderr = value / 100 if task.scale == "percent" else value, _stderr(uncertainty)
    if task.n in (None, items.size) and items.averages_to(share, tolerance=1e-4):
        stands = stderr and share == value and not items.clusters
        report.add(items.shown(task), share, items, stderr=stderr if stands else items.stderr())
    else:
        report.add(task, value, stderr=stderr)


def _scale(config: Fields, value: float) -> Scale | None:
    """The declared unit. `max_score` is sometimes the best score seen, so only 1 and 100 count."""
    if unit := text(config.get("metric_unit")).casefold():
        return _UNITS.get(unit, "unbounded")
    top = number(config.get("max_score"))
    return next((scale for scale, full in FULL_MARKS.items() if value <= full == top), None)


def _stderr(uncertainty: Fields) -> float | None:
    stated = uncertainty.get("standard_error")
    if stderr := positive(mapping(stated).get("value", stated)):
        return stderr
    interval = mapping(uncertainty, "confidence_interval")
    low, high = number(interval.get("lower")), number(interval.get("upper"))
    level = number(interval.get("confidence_level"))
    if low is None or high is None or level is None or not 0.5 <= level <= 0.9999:
        return None
    return positive((high - low) / 2 / NormalDist().inv_cdf((1 + level) / 2))


def _mark_totals(tasks: dict[TaskKey, Task]) -> None:
    """`GAIA` beside `GAIA - Level 1`, `MMLU-Pro (overall)` and `Mean win rate` are no tasks."""
    names = list(dict.fromkeys(name for name, _ in tasks))
    parts: dict[str, list[str]] = {}
    families: dict[str, str] = {}
    for name in names:
        is_total = bool(_TOTAL.search(name))
        stem = re.split(r" \(| - ", name)[0] if is_total else name
        below = [
            one for one in names if one != name and one.startswith((f"{stem} - ", f"{stem} ("))
        ]
        if len(below) > 1:
            parts[name] = below
            families |= dict.fromkeys(below, stem)
        elif is_total and len(names) > 1:
            parts[name] = [other for other in names if not _TOTAL.search(other)]
    for key, task in tasks.items():
        tasks[key] = replace(
            task,
            family=families.get(task.name, ""),
            aggregate=task.name in parts,
            parts=tuple(parts.get(task.name, ())),
        )


READER = Reader("every-eval-ever", [_RECORD, _SAMPLES], _read, "a record with evaluation_results")
