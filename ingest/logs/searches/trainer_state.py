"""Checkpoint histories: Hugging Face's trainer_state.json, or a file of scores a checkpoint."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from statistics import median

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.records import Results, Task
from bestofk.data.vocabulary.resolver import direction_of_name
from bestofk.ingest.logs.fields import Fields, count, mapping, number, objects, text, texts
from bestofk.ingest.logs.grouping import differing_parts, grouped
from bestofk.ingest.logs.log import Log, not_format
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.run_tables import is_score_name
from bestofk.ingest.logs.searches.trials import Trial, search_results
from bestofk.ingest.logs.steps import step_in, without_step
from bestofk.ingest.sources.document import Document

_NOT_SCORES = re.compile(
    r"(^|[_/])(runtime|per_second|time|samples|gen_len|num_tokens|(global_)?step|epoch)$"
)
_SCORE_FILE = re.compile(r"result|metric|eval|score", re.IGNORECASE)


@dataclass
class _History:
    """One training run: what was measured at each step, and the trainer's state if it was saved.

    As far as that shows, the trainer kept the step `best`, by the metric `key`.
    """

    origin: str
    state: Fields = field(default_factory=dict)
    steps: dict[int, Fields] = field(default_factory=dict)
    best: int | None = None
    key: str | None = None
    lower_is_better: bool | None = None

    def column(self, key: str) -> dict[int, float]:
        values = {step: number(fields.get(key)) for step, fields in sorted(self.steps.items())}
        return {step: value for step, value in values.items() if value is not None}

    def names(self) -> list[str]:
        return list(dict.fromkeys(key for fields in self.steps.values() for key in fields))


def _is_state(document: Document) -> bool:
    return isinstance(mapping(document.json).get("log_history"), list)


def _tail(document: Document) -> str:
    return "/".join(PurePosixPath(document.name).parts[-2:])


def _is_checkpoint_file(document: Document) -> bool:
    """Whether this is a flat file of scores with a step in its name or its folder's."""
    name = PurePosixPath(document.name).name
    step = step_in(_tail(document) if _SCORE_FILE.search(name) else name)
    return step is not None and any(
        is_score_name(key) and number(score) is not None
        for key, score in mapping(document.json).items()
    )


def _run_of(document: Document) -> str:
    """The run's folder: the file's own, unless that is one checkpoint's.

    States that were renamed into one folder are runs of their own.
    """
    path = PurePosixPath(document.name)
    folder = path.parent
    if step_in(folder.name) is not None:
        folder = folder.parent / without_step(folder.name).strip("_-")
    is_renamed = path.name != "trainer_state.json" and _is_state(document)
    return f"{folder}/{without_step(path.stem)}" if is_renamed else str(folder)


def _history(documents: Sequence[Document], log: Log) -> _History:
    history = _History(documents[0].origin)
    states = [document for document in documents if _is_state(document)]
    # Each checkpoint holds a copy of the history so far, so the longest has all of it.
    if latest := max(states, key=lambda one: len(one.json["log_history"]), default=None):
        history.origin, history.state = latest.origin, latest.json
    for place, entry in enumerate(_during_training(history, log)):
        measured = {text(key): value for key, value in entry.items() if key.startswith("eval_")}
        step = number(entry.get("step", place))
        if measured and step is not None:
            _record(history, int(step), {**measured, "epoch": entry.get("epoch")}, log)
    for document in documents:
        if document not in states:
            step_named = step_in(_tail(document))
            if step_named is None:
                raise not_format(document.origin, log.format, "a state with a log_history")
            fields = {text(key): value for key, value in mapping(document.json).items()}
            _record(history, step_named, fields, log)
    _find_selection(history, log)
    return history


def _during_training(history: _History, log: Log) -> list[Fields]:
    """The log without closing evaluations, which score the reloaded best model at the last step."""
    entries = objects(history.state.get("log_history"))
    ends = [place for place, entry in enumerate(entries) if "train_runtime" in entry]
    if not ends or not history.state.get("best_model_checkpoint"):
        return entries
    steps = {number(entry.get("step")) for entry in entries[ends[-1] :]}
    if len(steps) > 1:
        # Training was resumed.
        return entries
    if any(key.startswith("eval_") for entry in entries[ends[-1] :] for key in entry):
        log.warn(
            f"{history.origin}: an evaluation after training scores the checkpoint that was kept, "
            "not another one, and was left out."
        )
    return entries[: ends[-1]]


def _record(history: _History, step: int, fields: Fields, log: Log) -> None:
    known = history.steps.setdefault(step, {})
    for key, value in fields.items():
        first = number(known.setdefault(key, value))
        if first != number(value) and not _NOT_SCORES.search(key):
            log.warn(
                f"{history.origin}: step {step:,} was evaluated more than once, perhaps with "
                "another model or data. Its first scores were read."
            )


def _read(documents: Sequence[Document], log: Log) -> Results:
    runs = grouped(documents, _run_of)
    names = differing_parts(list(runs))
    if len(set(names)) < len(runs):
        names = list(runs)
    histories = {name: _history(own, log) for name, own in zip(names, runs.values(), strict=True)}
    first = next(iter(histories.values()))
    log = replace(log, origin=first.origin, format=log.format if first.state else "checkpoints")
    tasks = {task.name: task for one in histories.values() for task in _tasks(one, log.options)}
    if not tasks:
        raise InputError(f"{first.origin}: the history holds no evaluations.", field="source")
    trials = [
        Trial(
            _name(run, step),
            {key: number(fields.get(key)) for key in tasks},
            attributes=texts({"step": step, "epoch": fields.get("epoch"), "run": run}),
        )
        for run, history in histories.items()
        for step, fields in sorted(history.steps.items())
    ]
    results = search_results(log, trials, list(tasks.values()))
    if len(histories) == 1:
        winner = _name("", first.best) if first.best in first.steps else None
        results = replace(results, kind="checkpoints", recorded_winner=winner)
    if first.key is None or any(one.key != first.key for one in histories.values()):
        return results
    log.guess(f"Checkpoints were selected by {first.key!r}, which best_metric matches.", "--metric")
    return replace(results, default_metric=first.key)


def _name(run: str, step: int | None) -> str:
    return f"{run}/checkpoint-{step}".removeprefix("/")


def _tasks(history: _History, options: ReadOptions) -> list[Task]:
    keys = history.names()
    # Each evaluation set logs its own runtime: eval_runtime, or eval_<set>_runtime.
    sets = sorted(
        (key.removesuffix("runtime") for key in keys if key.endswith("_runtime")), key=len
    )
    sizes = {prefix: _size(history, prefix) for prefix in sets}
    tasks = []
    for key in keys:
        is_score = not _NOT_SCORES.search(key) and (key.startswith("eval_") or is_score_name(key))
        if not (is_score or key == options.metric) or not history.column(key):
            continue
        prefix = next((prefix for prefix in reversed(sets) if key.startswith(prefix)), "")
        is_one_of_several = len(sets) > 1 and prefix.startswith("eval_") and "eval_" not in sets
        tasks.append(
            Task(
                key,
                f"eval_{key.removeprefix(prefix)}" if is_one_of_several else key,
                n=sizes.get(prefix),
                n_basis="derived",
                lower_is_better=history.lower_is_better if key == history.key else None,
            )
        )
    return tasks


def _size(history: _History, prefix: str) -> int | None:
    """Examples evaluated. Both factors are rounded, so the median over evaluations is taken."""
    speeds = history.column(f"{prefix}samples_per_second")
    sizes = [
        seconds * speeds[step]
        for step, seconds in history.column(f"{prefix}runtime").items()
        if step in speeds
    ]
    return count(median(sizes)) if sizes else None


def _find_selection(history: _History, log: Log) -> None:
    """The state stores neither the metric nor its direction, so both are found from best_metric."""
    state = history.state
    step = count(state.get("best_global_step")) or step_in(text(state.get("best_model_checkpoint")))
    history.best = step
    best = number(state.get("best_metric"))
    if best is None:
        return
    columns = {key: history.column(key) for key in history.names() if not _NOT_SCORES.search(key)}
    matches = [
        (own_step != step, best not in (min(column.values()), max(column.values())), key)
        for key, column in columns.items()
        for own_step, value in column.items()
        if math.isclose(value, best, rel_tol=1e-9)
    ]
    if not matches:
        log.warn(f"{history.origin}: best_metric {best:g} matches no evaluation.")
        return
    key = min(matches, key=lambda match: match[:2])[2]
    column = columns[key]
    low, high = min(column.values()), max(column.values())
    ran_lower = None if low == high or low < best < high else math.isclose(best, low, rel_tol=1e-9)
    lower = direction_of_name(key)
    if None not in (lower, ran_lower) and lower != ran_lower:
        log.warn(
            f"{history.origin}: selection ran the wrong way. best_metric {best:g} is the "
            f"{'lowest' if ran_lower else 'highest'} {key}, so the worst checkpoint was kept."
        )
    lower = ran_lower if lower is None else lower
    peak = (min if lower else max)(column, key=column.__getitem__)
    if step is not None and column.get(step) != column[peak]:
        there = f"{column[step]:g}" if step in column else "not evaluated"
        log.warn(
            f"{history.origin}: the recorded best checkpoint is step {step} ({there}), but {key} "
            f"is best at step {peak} ({column[peak]:g})."
        )
    history.key, history.lower_is_better = key, lower


READER = Reader(
    "trainer-state",
    [
        Signature(keys=("log_history",), test=_is_state),
        Signature(ending=".json", test=_is_checkpoint_file),
    ],
    _read,
)
