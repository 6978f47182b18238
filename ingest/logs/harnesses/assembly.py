"""Reports of any harness, joined into one `Results`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Candidate, Results, Score, Task, TaskKey
from bestofk.ingest.logs.harnesses.items import paired_items
from bestofk.ingest.logs.harnesses.naming import candidates_of
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.steps import step_in, without_step

_MAX_WARNINGS = 20

# The report in which each candidate has its score on one task.
_Column = dict[str, Report]


def assemble(log: Log, reports: Sequence[Report]) -> Results:
    """Candidates in order of time or of training, with their scores and per-item scores."""
    if not any(report.scores for report in reports):
        raise InputError(f"{reports[0].origin}: the file holds no scores.", field="source")
    log.origin = reports[0].origin + (" and the files with it" if len(reports) > 1 else "")
    log.warnings += [warning for report in reports for warning in report.warnings]
    tried = []
    for report in reports:
        if report.scores or report.status != "complete":
            tried.append(report)
        else:
            log.warn(f"{report.origin} holds no scores.")
    groups = candidates_of(tried)
    if len(groups) > len({report.model for report in tried}):
        log.warn(
            "Some models were scored on one task more than once. Each try is a candidate of its "
            "own, named by what differs."
        )
    are_checkpoints = _are_checkpoints(list(groups))
    candidates = _in_order([_candidate(*group) for group in groups.items()], are_checkpoints)
    columns: dict[TaskKey, _Column] = {}
    for candidate in candidates:
        for report in groups[candidate.name]:
            for key in report.scores:
                columns.setdefault(key, {})[candidate.name] = report
    scores, items = {}, []
    for key, column in columns.items():
        _put_in_one_unit(key, column, log)
        scores[_agreed_task(key, column, log)] = [
            replace(report.scores[key], candidate=name, n=_exact_size(key, report))
            for name, report in column.items()
        ]
        logged = {name: report.items[key] for name, report in column.items() if key in report.items}
        items += paired_items(key, logged, log)
    log.warnings[:] = _abridged(log.warnings)
    return replace(
        log.results(candidates, scores),
        items=tuple(items),
        kind="checkpoints" if are_checkpoints else None,
        logged_k=len(candidates) if are_checkpoints else None,
    )


def ranked_by(log: Log, results: Results, metric: str | None, reason: str) -> Results:
    """Results whose default is `metric`, where they have it among several."""
    metrics = {task.metric for task in results.tasks if not task.aggregate}
    if results.default_metric or metric not in metrics:
        return results
    others = name_some(sorted(metrics - {metric}), 4)
    log.guess(f"Ranking by {metric!r}, {reason}. The files also hold {others}.", "--metric")
    return replace(results, default_metric=metric)


def _abridged(warnings: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(warnings))
    if len(distinct) <= _MAX_WARNINGS:
        return distinct
    # Those about the set as a whole come last, and matter most.
    half = _MAX_WARNINGS // 2
    rest = f"{len(distinct) - 2 * half:,} more warnings: ingest files one by one to see them."
    return [*distinct[:half], *distinct[-half:], rest]


def _are_checkpoints(names: list[str]) -> bool:
    stepped = all(step_in(name) is not None for name in names)
    return len(names) > 1 and stepped and len(set(map(without_step, names))) == 1


def _candidate(name: str, reports: list[Report]) -> Candidate:
    first = reports[0]
    attributes = {
        f"config.{key}": value
        for key, value in first.settings.items()
        if all(report.settings.get(key) == value for report in reports)
    }
    attributes |= first.attributes
    if dates := [report.date for report in reports if report.date]:
        attributes["date"] = min(dates)
    if (step := step_in(name)) is not None:
        attributes["step"] = str(step)
    return Candidate(name, first.role, first.status, attributes=attributes)


def _in_order(candidates: list[Candidate], are_checkpoints: bool) -> list[Candidate]:
    if are_checkpoints:
        return sorted(candidates, key=lambda candidate: int(candidate.attributes["step"]))
    if all("date" in candidate.attributes for candidate in candidates):
        return sorted(candidates, key=lambda one: (one.attributes["date"], one.name))
    return candidates


def _put_in_one_unit(key: TaskKey, column: _Column, log: Log) -> None:
    """Percentages become fractions, where some files declare the one and some the other."""
    if all(report.tasks[key].scale != "fraction" for report in column.values()):
        return
    for candidate, report in column.items():
        task, score = report.tasks[key], report.scores[key]
        if task.scale == "percent":
            log.warn(f"{task.name!r} is in percent in some files; those were divided by 100.")
            report.tasks[key] = replace(task, scale="fraction")
            report.scores[key] = _as_fraction(score)
            if key in report.items and report.items[key].mean() > 1:
                del report.items[key]
        elif task.scale != "fraction" and score.value > 1:
            raise InputError(
                f"{task.name!r} is a fraction for some candidates, but {candidate!r} scores "
                f"{score.value:g} and declares no unit to convert by. Put the files in one unit."
            )


def _as_fraction(score: Score) -> Score:
    return Score(
        score.candidate,
        *score.task_key,
        value=score.value / 100,
        stderr=score.stderr and score.stderr / 100,
        sd=score.sd and score.sd / 100,
        run_count=score.run_count,
        decimals=None if score.decimals is None else score.decimals + 2,
    )


def _agreed_task(key: TaskKey, column: _Column, log: Log) -> Task:
    """What the files agree on about a column."""
    views = [report.tasks[key] for report in column.values()]
    sizes = Counter(view.n for view in views if view.n)
    n = sizes.most_common(1)[0][0] if sizes else None
    exact = {size for report in column.values() if (size := _exact_size(key, report))}
    if len(exact) > 1 and not views[0].aggregate:
        log.warn(
            f"Candidates were scored on different numbers of items of {views[0].name!r}, from "
            f"{min(exact):,} to {max(exact):,}."
        )
    directions = {view.lower_is_better for view in views} - {None}
    proportions = {view.proportion for view in views} - {None}
    is_reported = n is None or any(view.n == n and view.n_basis == "reported" for view in views)
    return replace(
        max(views, key=lambda view: (view.aggregate, len(view.parts), bool(view.family))),
        n=n,
        n_basis="reported" if is_reported else "derived",
        lower_is_better=directions.pop() if len(directions) == 1 else None,
        scale=next((view.scale for view in views if view.scale), None),
        proportion=all(proportions) if proportions else None,
    )


def _exact_size(key: TaskKey, report: Report) -> int | None:
    """A size worked out from rounded figures is too rough to set one candidate apart."""
    return report.tasks[key].n if report.scores[key].decimals is None else None
