"""lm-evaluation-harness: results files, their per-item samples, and folders of both."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from bestofk.data.errors import name_some
from bestofk.data.records import Results
from bestofk.ingest.logs.fields import mapping, text, texts
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.harnesses import lm_eval_samples
from bestofk.ingest.logs.harnesses.lm_eval_results import TIMESTAMP, find_results, read_result
from bestofk.ingest.logs.harnesses.lm_eval_samples import SAMPLES, Samples
from bestofk.ingest.logs.harnesses.lm_eval_tasks import ranked_results
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document

_RESULTS = Signature(mentions=("results",), test=lambda one: any(find_results(one.json)))
_SIZE = re.compile(r"\d+(\.\d+)?[KMBT]", re.IGNORECASE)


def _read(documents: Sequence[Document], log: Log) -> Results:
    reports: list[Report] = []
    samples: list[Samples] = []
    shots: dict[str, set[str]] = {}
    # Trees of results repeat a report in many places, always under the same folders.
    copies = grouped(documents, lambda one: (one.source.sha256, PurePosixPath(one.name).parts[-3:]))
    for document, *_ in copies.values():
        if SAMPLES.fits(document):
            samples.append(lm_eval_samples.read_samples(document, log.options.clusters or ""))
        else:
            reports += _reports(document, shots)
    by_folder = grouped(reports, lambda report: PurePosixPath(report.path).parent)
    alone = []
    for one in samples:
        beside = by_folder.get(PurePosixPath(one.document.name).parent, [])
        if not (_attach(one, beside) or _attach(one, reports, by_time_only=True)):
            alone.append(lm_eval_samples.report_of(one))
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


def _attach(samples: Samples, reports: list[Report], *, by_time_only: bool = False) -> bool:
    """Join samples to the results file of the same run, which shares their timestamp."""
    stamp = TIMESTAMP.search(PurePosixPath(samples.document.name).stem)
    if by_time_only and not stamp:
        return False
    for report in reports:
        if stamp and stamp[0] not in report.path:
            continue
        # Before there were timestamps, the file's name began with the model's arguments.
        tasks = [name for name, _ in report.scores if f"_{samples.task}".endswith(f"_{name}")]
        if samples.task in tasks or (tasks and not stamp):
            lm_eval_samples.attach(replace(samples, task=max(tasks, key=len)), report)
            return True
    return False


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
    "lm-eval", [_RESULTS, SAMPLES], _read, "'results' by task, or samples with a doc_id"
)
