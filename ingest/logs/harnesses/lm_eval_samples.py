"""The per-item files that lm-evaluation-harness writes with --log_samples."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from bestofk.data.errors import InputError
from bestofk.data.records import Task
from bestofk.ingest.logs.fields import (
    Fields,
    json_lines,
    listing,
    outcome,
    text,
)
from bestofk.ingest.logs.harnesses.items import Items, cluster_of
from bestofk.ingest.logs.harnesses.lm_eval_results import TIMESTAMP, date_in_path, model_in_path
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.readers import Signature, first_line
from bestofk.ingest.sources.document import Document

_LANDMARKS = ("resps", "filtered_resps", "doc_hash")
_NOT_METRICS = frozenset(
    {"doc_id", "doc", "target", "arguments", "filter", "prompt_hash", "target_hash", *_LANDMARKS}
)
# Logged per item as the input of an aggregation that is no mean.
_NOT_MEANS = frozenset({"perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte"})


@dataclass(frozen=True)
class Samples:
    """One task's items by metric and filter. Unlabelled copies are filters `block 1`, `block 2`."""

    document: Document
    task: str
    scores: dict[tuple[str, str], Items]
    has_filters: bool
    size: int


def _has_landmark(document: Document) -> bool:
    line = first_line(document)
    is_named = PurePosixPath(document.name).name.startswith("samples_")
    return (
        is_named or {"filter", "metrics"} <= line.keys() or any(key in line for key in _LANDMARKS)
    )


SAMPLES = Signature(line_keys=("doc_id",), test=_has_landmark)


def read_samples(document: Document, cluster_key: str) -> Samples:
    scores: dict[tuple[str, str], Items] = {}
    copies: Counter[tuple[str, str]] = Counter()
    for line_number, line in json_lines(document):
        place = f"{document.origin}, line {line_number}"
        item, label = text(line.get("doc_id")), text(line.get("filter"))
        if not item:
            raise InputError(f"{place}: the line has no doc_id.")
        copies[item, label] += 1
        for metric, value in _values(line).items():
            items = scores.setdefault((metric, label or f"block {copies[item, label]}"), Items())
            # Several processes pad their last batch by repeating items.
            if items.runs.get("", {}).get(item, value) != value:
                raise InputError(f"{place}: doc_id {item} has a second, different {metric!r}.")
            cluster = cluster_of(line, "doc", cluster_key, place)
            items.add(item, value, "", cluster, text(line.get("doc_hash")))
    stem = TIMESTAMP.sub("", PurePosixPath(document.name).stem)
    task = stem.removeprefix("samples_") or "task"
    has_filters = any(label for _, label in copies)
    return Samples(document, task, scores, has_filters, size=len({item for item, _ in copies}))


def report_of(samples: Samples) -> Report:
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


def attach(samples: Samples, report: Report) -> None:
    """Give each reported score the items that average to it."""
    unused = dict(samples.scores)
    for task in report.tasks.values():
        metric, _, label = task.metric.partition(",")
        logged = [
            key
            for key in unused
            if key[0] == metric and (not samples.has_filters or key[1] == (label or "none"))
        ]
        if task.name != samples.task or not logged or metric in _NOT_MEANS:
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


def _values(line: Fields) -> dict[str, float]:
    named = [text(metric) for metric in listing(line.get("metrics"))]
    metrics = named or [key for key in line if key not in _NOT_METRICS]
    return {text(one): value for one in metrics if (value := outcome(line.get(one))) is not None}
