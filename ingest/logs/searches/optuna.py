"""Optuna's `trials_dataframe()`, saved as a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median

from bestofk.data.errors import InputError
from bestofk.data.records import Results, Status, Task
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.fields import number
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.searches.trials import (
    Trial,
    add_dates,
    search_results,
    statuses,
    warn_of_direction,
    with_unlisted,
)

STATES: dict[str, Status] = {
    "complete": "complete", "pruned": "pruned", "fail": "failed", "running": "unfinished",
    "waiting": "unfinished",
}  # fmt: skip

_OBJECTIVE = "values?(_.+)?"
_HEADER = Columns((_OBJECTIVE,), two_of=("number", "state", "datetime_start", "params_.*"))
CONSTRAINTS = re.compile(r"(?:system_attrs_)?constraints(?:[:_].+)?")
_ENOUGH_PRUNED = 5


def _read(export: Export) -> Results:
    log, objectives = export.log, export.matching(_OBJECTIVE)
    # What a trial noted on the side, such as its test score, is read when it is asked for.
    asked = [column for column, name in enumerate(export.headers) if name == log.options.metric]
    columns = {
        "value" if export.keys[column] in ("value", "values") else export.headers[column]: column
        for column in (*objectives, *asked)
    }
    numbers = _trial_numbers(export)
    trials = [
        Trial(f"trial {number}", values, status, attributes)
        for number, values, status, attributes in zip(
            numbers,
            export.values(columns),
            statuses(export, export.find("state"), STATES),
            export.settings(export.matching("(params|user_attrs)_.*")),
            strict=True,
        )
    ]
    bounds = export.settings(export.matching(CONSTRAINTS))
    mark_infeasible(log, trials, [own.values() for own in bounds])
    add_dates(trials, export.texts(export.find("datetime_start")))
    trials = [trials[row] for row in sorted(range(export.size), key=numbers.__getitem__)]
    tasks = [Task(name, name) for name in columns]
    if len(objectives) == 1 and log.options.lower_is_better is None:
        lower = _direction_from_pruning(log, tasks[0].name, trials)
        tasks[0] = replace(tasks[0], lower_is_better=lower)
    results = search_results(log, trials, tasks)
    warn_of_direction(log, results, "An Optuna table")
    return with_unlisted(log, results, numbers)


def mark_infeasible(
    log: Log, trials: Sequence[Trial], constraints: Iterable[Iterable[str]]
) -> None:
    """Optuna's best trial is the best of those whose constraints are all zero or less."""
    infeasible = [
        trial
        for trial, own in zip(trials, constraints, strict=True)
        if trial.status == "complete" and any(map(_is_violated, own))
    ]
    for trial in infeasible:
        trial.status = "failed"
        trial.attributes["constraints"] = "violated"
    if infeasible:
        log.warn(
            f"{len(infeasible):,} of the trials break a constraint, and are counted as failed."
        )


def _is_violated(written: str) -> bool:
    """A constraint is a number, or in older studies a list of them. NaN in one is no pass."""
    if written.startswith(("[", "(")):
        parts = re.findall(r"[^\s,()\[\]]+", written.replace("np.float64", ""))
        return any(part.casefold() == "nan" or _is_violated(part) for part in parts)
    value = number(written.replace(",", "."))
    return written.casefold() in ("inf", "infinity") or (value is not None and value > 0)


def _trial_numbers(export: Export) -> list[int]:
    if export.find("number") is None:
        return list(range(export.size))
    numbers = []
    for row, written in enumerate(export.numbers(export.find("number"))):
        if written is None or not written.is_integer() or not 0 <= written < 1e9:
            raise InputError(
                f"{export.place(row)}: the row has no trial number. Correct or remove it."
            )
        numbers.append(int(written))
    return numbers


def _direction_from_pruning(log: Log, name: str, trials: Sequence[Trial]) -> bool | None:
    """A pruner stops the trials that are doing badly, which shows which way is better."""
    pruned, complete = (
        [
            value
            for trial in trials
            if trial.status == status and (value := trial.values[name]) is not None
        ]
        for status in ("pruned", "complete")
    )
    if len(pruned) < _ENOUGH_PRUNED or not complete or metric_kind(name):
        return None
    middle = median(complete)
    above, below = sum(one > middle for one in pruned), sum(one < middle for one in pruned)
    if max(above, below) < 0.9 * len(pruned):
        return None
    better, worse = ("Lower", "higher") if above > below else ("Higher", "lower")
    log.guess(f"{better} is better, since the pruned trials score {worse}.", "--lower-is-better")
    return above > below


LAYOUT = Layout("optuna", [_HEADER], _read, "number, value and state")
