"""The tries of one search, whatever logged them, as `Results`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bestofk.data.dates import read_dates
from bestofk.data.errors import InputError, name_some
from bestofk.data.names import fold
from bestofk.data.records import Candidate, Results, Role, Score, Status, Task
from bestofk.data.vocabulary import words
from bestofk.ingest.logs.exports import Export
from bestofk.ingest.logs.grouping import unique_names
from bestofk.ingest.logs.log import Log

_NOT_COMPLETE: tuple[Status, ...] = ("pruned", "failed", "unfinished")


@dataclass
class Trial:
    """One try. `values` and `folds` are by the name of their task."""

    name: str
    values: dict[str, float | None]
    status: Status = "complete"
    attributes: dict[str, str] = field(default_factory=dict)
    folds: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    tries: int = 1
    role: Role = "search"


def search_results(log: Log, trials: Sequence[Trial], tasks: Sequence[Task]) -> Results:
    """A search whose log gives k. Repeated names are numbered, and empty columns left out."""
    named = dict(zip(unique_names(trial.name for trial in trials), trials, strict=True))
    columns = {task: scores for task in tasks if (scores := list(_scores(task, named)))}
    if not columns:
        raise InputError(
            f"{log.origin}: none of its {len(trials):,} tries has a score.", field="source"
        )
    states = Counter(trial.status for trial in trials)
    if others := [f"{states[one]:,} {one}" for one in _NOT_COMPLETE if one in states]:
        log.warn(
            f"{states['complete']:,} of {len(trials):,} tries completed. The others "
            f"({', '.join(others)}) count as tried and cannot win."
        )
    if label := _parting_setting(trials):
        message = f"Tries differ in {label!r}, but all were read as one search."
        log.guess(message, "--where", close_call=True)
    candidates = (
        Candidate(name, trial.role, trial.status, trial.tries, trial.attributes)
        for name, trial in named.items()
    )
    return replace(
        log.results(candidates, columns),
        kind="search",
        logged_k=sum(trial.tries for trial in trials),
        k_is_lower_bound="pruned" in states,
    )


def _parting_setting(trials: Sequence[Trial]) -> str | None:
    """A tracker's project often holds runs on several data sets or folds, which are no rivals."""
    for label in dict.fromkeys(label for trial in trials for label in trial.attributes):
        own = re.sub(r"^params?_|^(?:config|params|tags)[./]|[./]name$", "", label)
        values = (fold(trial.attributes[label]) for trial in trials if label in trial.attributes)
        if words.says("other_data", own) and len(set(values)) > 1:
            return label
    return None


def _scores(task: Task, trials: Mapping[str, Trial]) -> Iterator[Score]:
    for name, trial in trials.items():
        if (value := trial.values.get(task.name)) is not None:
            folds = trial.folds.get(task.name, ())
            labels = tuple(map(str, range(len(folds))))
            yield Score(name, *task.key, value, n=task.n, folds=folds, fold_labels=labels)


def with_unlisted(log: Log, results: Results, numbers: Sequence[int]) -> Results:
    """Tries are numbered from 0, so gaps show the ones that were filtered out of the table."""
    tried = max(numbers) + 1
    # A table that people renumbered from 1 has no gap.
    if tried <= len(numbers) + (min(numbers) == 1):
        return results
    log.warn(
        f"The tries are numbered up to {max(numbers):,}, but the table lists {len(numbers):,}. "
        "The missing ones count as tried."
    )
    return replace(results, logged_k=tried, k_is_lower_bound=True)


def warn_of_direction(log: Log, results: Results, what: str) -> None:
    """Warn where neither the log nor a name says which way is better."""
    if any(task.lower_is_better is None for task in results.tasks):
        log.warn(
            f"{what} does not say which way is better. Give --lower-is-better if it was minimised."
        )


def status_of(values: Mapping[str, float | None]) -> Status:
    """For a log without states, where a try that fails scores NaN."""
    return "failed" if all(value is None for value in values.values()) else "complete"


def statuses(export: Export, column: int | None, known: Mapping[str, Status]) -> list[Status]:
    """A column of states, also as `TrialState.COMPLETE`. An unknown one could be a lost winner."""
    if column is None:
        return ["complete"] * export.size
    found = []
    for row, state in enumerate(export.texts(column)):
        status = known.get(fold(state.rstrip(".").rpartition(".")[2]))
        if status is None:
            raise InputError(
                f"{export.place(row)}: the state {state[:40]!r} is none of {name_some(known)}. "
                "Correct or remove the row."
            )
        found.append(status)
    return found


def add_dates(trials: Sequence[Trial], written: Sequence[str]) -> None:
    for trial, date in zip(trials, read_dates(written).timestamps, strict=True):
        if date:
            trial.attributes["date"] = date


def by_date(trials: Sequence[Trial]) -> Sequence[Trial]:
    """In order of time, if all have a date."""
    if all("date" in trial.attributes for trial in trials):
        return sorted(trials, key=lambda trial: trial.attributes["date"])
    return trials
