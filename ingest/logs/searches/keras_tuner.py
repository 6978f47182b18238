"""A Keras Tuner project: oracle.json, and a trial.json in each trial's folder."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from bestofk.data.errors import InputError
from bestofk.data.records import Results, Status, Task
from bestofk.ingest.logs.fields import Fields, listing, mapping, number, objects, text, texts
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.trials import Trial, search_results, warn_of_direction
from bestofk.ingest.sources.document import Document

_TRIAL = Signature(keys=("trial_id", "hyperparameters", "status"))
_ORACLE = Signature(keys=("ongoing_trials", "hyperparameters"))
_STATUSES: dict[str, Status] = {"COMPLETED": "complete", "FAILED": "failed", "INVALID": "failed"}
_DIRECTIONS = {"min": True, "max": False}


def _read(documents: Sequence[Document], log: Log) -> Results:
    states = [document.json for document in documents if _TRIAL.fits(document)]
    if not states:
        raise InputError(
            f"{log.origin}: no Keras Tuner trial.json was found. Give the project's folder.",
            field="source",
        )
    oracles = [document.json for document in documents if _ORACLE.fits(document)]
    objective = _objective(states)
    names = dict.fromkeys([objective, *filter(None, [log.options.metric])])
    trials = [_trial(state, objective, list(names)) for state in states]
    directions = {
        text(name): _DIRECTIONS.get(text(mapping(metric).get("direction")))
        for state in states
        for name, metric in _metrics(state).items()
    }
    tasks = [Task(name, name, lower_is_better=directions.get(name)) for name in names]
    results = search_results(log, trials, tasks)
    warn_of_direction(log, results, "The project")
    message = f"Each trial is scored by {objective!r} at its best epoch, so k is a lower bound."
    log.guess(message, "--metric")
    started = sum(len(listing(oracle.get("start_order"))) for oracle in oracles)
    tried = max(len(trials), started)
    return replace(results, logged_k=tried, k_is_lower_bound=True, default_metric=objective)


def _metrics(state: Fields) -> Fields:
    return mapping(state, "metrics", "metrics")


def _best_value(state: Fields, name: str) -> float | None:
    """A metric at the trial's best step, as the mean over its executions."""
    for seen in objects(mapping(_metrics(state), name).get("observations")):
        values = [number(value) for value in listing(seen.get("value"))]
        if seen.get("step") == state.get("best_step") and values and None not in values:
            return fmean(value or 0 for value in values)
    return None


def _objective(states: list[Fields]) -> str:
    """The files do not name the objective, so it is the metric that the scores repeat."""
    votes = Counter(
        text(name)
        for state in states
        for name in _metrics(state)
        if (score := number(state.get("score"))) is not None
        if (value := _best_value(state, name)) is not None and math.isclose(value, score)
    )
    return max(votes, key=lambda name: (votes[name], name.startswith("val")), default="objective")


def _trial(state: Fields, objective: str, names: list[str]) -> Trial:
    values = {name: _best_value(state, name) for name in names}
    values[objective] = number(state.get("score"))
    status = _STATUSES.get(text(state.get("status")), "unfinished")
    if status == "complete" and values[objective] is None:
        status = "failed"
    settings = texts(mapping(state, "hyperparameters", "values"), "config.")
    return Trial(f"trial {text(state['trial_id'])}", values, status, settings)


READER = Reader("keras-tuner", [_TRIAL, _ORACLE], _read)
