"""Which reports belong to one candidate, and what to call it.

One model's tasks are often spread over several files, which are joined. Two reports of one model
on one task are two tries, and are named by what differs between them.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from pathlib import PurePosixPath

from bestofk.data.records import TaskKey
from bestofk.ingest.logs.grouping import differing_parts, grouped, unique_names
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.steps import step_in

_Labelled = list[tuple[list[str], list[Report]]]


def candidates_of(reports: Sequence[Report]) -> dict[str, list[Report]]:
    """Reports by the name of their candidate. No two under one name share a task."""
    names, groups = [], []
    for model, own in grouped(reports, lambda report: report.model).items():
        for labels, group in _tell_apart(_without_copies(own)):
            label = ", ".join(filter(None, labels))
            names.append(f"{model} ({label})" if label else model)
            groups.append(group)
    return dict(zip(unique_names(names), groups, strict=True))


def _without_copies(reports: list[Report]) -> list[Report]:
    def content(report: Report) -> Hashable:
        scores = tuple((key, score.value) for key, score in report.scores.items())
        settings = tuple(report.settings.items())
        return scores, settings, report.date, report.status, step_in(report.path)

    return [
        max(copies, key=lambda report: len(report.items))
        for copies in grouped(reports, content).values()
    ]


def _tell_apart(reports: list[Report]) -> _Labelled:
    by_status = grouped(reports, lambda report: report.status)
    groups: _Labelled = [
        ([status] if status != "complete" and len(by_status) > 1 else [], group)
        for status, group in by_status.items()
    ]
    for split in (_by_settings, _by_step, _by_folder, _by_turn):
        groups = [
            ([*labels, label], part)
            for labels, group in groups
            for label, part in (split(group) if _rivals(group) else {"": group}).items()
        ]
    return groups


def _rivals(reports: list[Report]) -> list[list[Report]]:
    """For each task that was scored more than once, the reports that scored it."""
    by_task: dict[TaskKey, list[Report]] = {}
    for report in reports:
        for key in report.scores:
            by_task.setdefault(key, []).append(report)
    return [rivals for rivals in by_task.values() if len(rivals) > 1]


def _by_settings(reports: list[Report]) -> Mapping[str, list[Report]]:
    differing = sorted(
        {
            key
            for rivals in _rivals(reports)
            for key in set().union(*(report.settings for report in rivals))
            if len({report.settings.get(key) for report in rivals}) > 1
        }
    )
    return grouped(
        reports,
        lambda report: ", ".join(
            f"{key}={report.settings[key]}" for key in differing if key in report.settings
        ),
    )


def _by_step(reports: list[Report]) -> Mapping[str, list[Report]]:
    steps = grouped(reports, lambda report: step_in(report.path))
    return {
        "" if step is None or len(steps) == 1 else f"step {step}": group
        for step, group in steps.items()
    }


def _by_folder(reports: list[Report]) -> Mapping[str, list[Report]]:
    def folder(report: Report) -> str:
        return str(PurePosixPath(report.path).parent)

    if all(len(set(map(folder, rivals))) == 1 for rivals in _rivals(reports)):
        return {"": reports}
    labels = iter(differing_parts([folder(report) for report in reports]))
    return grouped(reports, lambda _: next(labels))


def _by_turn(reports: list[Report]) -> Mapping[str, list[Report]]:
    """Each report joins the first run that has not scored its tasks yet."""
    runs: dict[int, list[Report]] = {}
    next_free: dict[TaskKey, int] = {}
    for report in sorted(reports, key=lambda report: (report.date, _natural(report.path))):
        turn = max((next_free.get(key, 1) for key in report.scores), default=1)
        runs.setdefault(turn, []).append(report)
        next_free.update(dict.fromkeys(report.scores, turn + 1))
    return {f"run {turn}" if turn > 1 else "": group for turn, group in runs.items()}


def _natural(path: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), path)
