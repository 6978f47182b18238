"""lm-evaluation-harness: results files, their per-item samples, and folders of both."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Results, Task
from bestofk.ingest.logs.fields import Fields, json_lines, listing, mapping, outcome, text, texts
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.harnesses.items import LoggedItems, cluster_of
from bestofk.ingest.logs.harnesses.lm_eval_results import (
    TIMESTAMP,
    date_in_path,
    find_results,
    model_in_path,
    read_result,
)
from bestofk.ingest.logs.harnesses.lm_eval_tasks import ranked_results
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature, first_line
from bestofk.ingest.sources.document import Document

_RESULTS = Signature(mentions=("results",), test=lambda one: any(find_results(one.json)))
_SIZE = re.compile(r"\d+(\.\d+)?[KMBT]", re.IGNORECASE)
_LANDMARKS = ("resps", "filtered_resps", "doc_hash")
_NOT_METRICS = frozenset(
    {"doc_id", "doc", "target", "arguments", "filter", "prompt_hash", "target_hash", *_LANDMARKS}
)
# Logged per item as the input of an aggregation that is no mean.
_NOT_MEANS = frozenset({"perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte"})


@dataclass(frozen=True)
class _Samples:
    """One task's items by metric and filter. Unlabelled copies are filters `block 1`, `block 2`."""

    document: Document
    task: str
    scores: dict[tuple[str, str], LoggedItems]
    has_filters: bool
    size: int


def _has_landmark(document: Document) -> bool:
    line = first_line(document)
    is_named = PurePosixPath(document.name).name.startswith("samples_")
    return (
        is_named or {"filter", "metrics"} <= line.keys() or any(key in line for key in _LANDMARKS)
    )


_SAMPLES = Signature(line_keys=("doc_id",), test=_has_landmark)


def _read(documents: Sequence[Document], log: Log) -> Results:
    shots: dict[str, set[str]] = {}
    # Trees of results repeat a report in many places, always under the same folders.
    copies = grouped(documents, lambda one: (one.source.sha256, PurePosixPath(one.name).parts[-3:]))
    by_kind = grouped((own[0] for own in copies.values()), _SAMPLES.fits)
    reports = [report for one in by_kind.get(False, []) for report in _reports(one, shots)]
    by_folder = grouped(reports, lambda report: PurePosixPath(report.path).parent)
    alone = []
    for document in by_kind.get(True, []):
        samples = _samples(document, log.options.clusters or "")
        beside = by_folder.get(PurePosixPath(document.name).parent, [])
        if report := _same_run(samples, beside, reports):
            _attach(samples, report)
        else:
            alone.append(_report_of(samples))
    reports = _population(reports + alone, len(documents), log)
    if any("," in metric for report in reports for _, metric in report.scores):
        reports = list(map(_with_filters, reports))
    if mixed := [task for task, used in shots.items() if len(used) > 1]:
        reports[-1].warnings.append(f"The number of shots differs on {name_some(mixed, 4)}.")
    return ranked_results(log, reports)


def _reports(document: Document, shots: dict[str, set[str]]) -> list[Report]:
    """The file's reports. `shots` gathers the numbers of examples that each task was given."""
    found = list(find_results(document.json))
    reports = []
    for place, result in found:
        report = read_result(result, document, place if len(found) > 1 else "")
        reports.append(_at_scale(report, document) if place else report)
        for task, used in texts(mapping(result, "n-shot")).items():
            shots.setdefault(task, set()).add(used)
    return reports


def _at_scale(report: Report, wrapper: Document) -> Report:
    """A wrapped report filed as <design>/<folder>/<scale>.json is that design at that scale."""
    path = PurePosixPath(wrapper.name)
    scale = text(mapping(wrapper.json).get("scale"))
    if not scale and _SIZE.fullmatch(path.stem):
        scale = path.stem
    if not scale:
        return report
    folders = [name for name in path.parent.parts if name not in ("verifications", "/")]
    in_model = PurePosixPath(report.model).name.removesuffix(f"_{scale}")
    is_filed = path.stem == scale and (path.parent.name == "verifications" or in_model in folders)
    design = folders[-1] if is_filed and folders else in_model
    return replace(report, model=f"{design}@{scale}", attributes={"design": design, "scale": scale})


def _samples(document: Document, cluster_key: str) -> _Samples:
    scores: dict[tuple[str, str], LoggedItems] = {}
    copies: Counter[tuple[str, str]] = Counter()
    for line_number, line in json_lines(document):
        place = f"{document.origin}, line {line_number}"
        item, label = text(line.get("doc_id")), text(line.get("filter"))
        if not item:
            raise InputError(f"{place}: the line has no doc_id.")
        copies[item, label] += 1
        for metric, value in _values(line).items():
            items = scores.setdefault(
                (metric, label or f"block {copies[item, label]}"), LoggedItems()
            )
            # Several processes pad their last batch by repeating items.
            if items.runs.get("", {}).get(item, value) != value:
                raise InputError(f"{place}: doc_id {item} has a second, different {metric!r}.")
            cluster = cluster_of(line, "doc", cluster_key, place)
            items.add(item, value, "", cluster, text(line.get("doc_hash")))
    stem = TIMESTAMP.sub("", PurePosixPath(document.name).stem)
    task = stem.removeprefix("samples_") or "task"
    has_filters = any(label for _, label in copies)
    return _Samples(document, task, scores, has_filters, size=len({item for item, _ in copies}))


def _values(line: Fields) -> dict[str, float]:
    named = [text(metric) for metric in listing(line.get("metrics"))]
    metrics = named or [key for key in line if key not in _NOT_METRICS]
    return {text(one): value for one in metrics if (value := outcome(line.get(one))) is not None}


def _same_run(samples: _Samples, beside: list[Report], reports: list[Report]) -> Report | None:
    """The results that share the samples' timestamp, or without one their folder."""
    if stamp := TIMESTAMP.search(PurePosixPath(samples.document.name).stem):
        timed = (report for report in (*beside, *reports) if stamp[0] in report.path)
        return next((one for one in timed if _task_in(one, samples) == samples.task), None)
    return next((report for report in beside if _task_in(report, samples)), None)


def _task_in(report: Report, samples: _Samples) -> str:
    """Before there were timestamps, the file's name began with the model's arguments."""
    names = (name for name, _ in report.scores if f"_{samples.task}".endswith(f"_{name}"))
    return max(names, key=len, default="")


def _attach(samples: _Samples, report: Report) -> None:
    """Give each reported score the items that average to it."""
    name, unused = _task_in(report, samples), dict(samples.scores)
    for task in report.tasks.values():
        metric, _, label = task.metric.partition(",")
        logged = [
            key
            for key in unused
            if key[0] == metric and (not samples.has_filters or key[1] == (label or "none"))
        ]
        if task.name != name or not logged or metric in _NOT_MEANS:
            continue
        n = unused[logged[0]].size
        agreeing = [key for key in logged if unused[key].averages_to(report.scores[task.key].value)]
        if task.n not in (None, n):
            problem = f"holds {n:,} items, but its results file reports {task.n:,}"
        elif not agreeing:
            problem = f"does not average to the reported {task.metric!r}"
        else:
            report.attach(task.key, unused.pop(agreeing[0]))
            continue
        report.warnings.append(
            f"{samples.document.origin} {problem}. The reported score is used, without its items."
        )


def _report_of(samples: _Samples) -> Report:
    """What samples say without their results file."""
    origin, path = samples.document.origin, samples.document.name
    report = Report(origin, path, model_in_path(path), date=date_in_path(path))
    filters = {label for _, label in samples.scores}
    is_plain = not samples.has_filters and len(filters) == 1
    for (metric, label), items in samples.scores.items():
        if metric not in _NOT_MEANS:
            report.add_items(Task(samples.task, f"{metric},{'none' if is_plain else label}"), items)
    report.warnings += [
        f"{origin}: only {items.size:,} of {samples.size:,} items have a score for {metric!r}."
        for (_, metric), items in report.items.items()
        if items.size < samples.size
    ]
    if not samples.has_filters and len(filters) > 1:
        report.warnings.append(
            f"{origin} lists each item up to {len(filters)} times, once for each filter, "
            "without naming the filters. They are kept apart as 'block 1', 'block 2' and so on."
        )
    return report


def _population(reports: list[Report], files: int, log: Log) -> list[Report]:
    """Reports of designs at several scales, without stray ones that belong to no design."""
    filed = [report for report in reports if "design" in report.attributes]
    if 2 * len(filed) <= len(reports) or len(filed) == 1:
        return reports
    if stray := [report.origin for report in reports if "design" not in report.attributes]:
        filed[-1].warnings.append(
            f"Left out, as no design's report: {name_some(stray, 3)}. Ingest it by itself."
        )
    distinct = {
        (report.model, report.date, *(score.value for score in report.scores.values()))
        for report in filed
    }
    designs = {report.attributes["design"] for report in filed}
    log.guess(
        f"{files:,} files hold {len(distinct):,} reports on {len(designs):,} designs. Copies "
        "count once, and each design at each scale is a candidate."
    )
    return filed


def _with_filters(report: Report) -> Report:
    """v0.3's `acc` is v0.4's `acc,none`; where both versions are present, they are one column."""
    if all("," in metric for _, metric in report.scores):
        return report
    renamed = replace(report, tasks={}, scores={}, items={})
    for key, score in report.scores.items():
        metric = score.metric if "," in score.metric else f"{score.metric},none"
        task = replace(report.tasks[key], metric=metric)
        renamed.add(task, score.value, report.items.get(key), stderr=score.stderr)
    return renamed


READER = Reader(
    "lm-eval", [_RESULTS, _SAMPLES], _read, "'results' by task, or samples with a doc_id"
)
