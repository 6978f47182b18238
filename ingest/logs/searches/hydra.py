"""The optimization_results.yaml of a Hydra sweep, which holds only its best trial."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import yaml

from bestofk.data.errors import InputError
from bestofk.data.merge import merge_results
from bestofk.data.records import Results, Task
from bestofk.ingest.logs.fields import Fields, count, listing, mapping, number, objects, text, texts
from bestofk.ingest.logs.grouping import differing_parts
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.trials import Trial, search_results, warn_of_direction
from bestofk.ingest.sources.document import Document

_RESULTS = Signature(
    text=(
        r"^name: *(?:optuna|nevergrad)\s*$",
        r"^(?:best_params|best_evaluated_params|solutions):\s*$",
    )
)
_CONFIG = Signature(
    ending="multirun.yaml", test=lambda one: PurePosixPath(one.name).stem == "multirun"
)
_DIRECTIONS = {"minimize": True, "maximize": False}


def _loaded(document: Document) -> Fields:
    try:
        # The base loader gives only text, lists and mappings, whatever tags a sweeper wrote.
        return mapping(yaml.load(document.text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{document.origin}: malformed or cut-off YAML.") from None


def _read(documents: Sequence[Document], log: Log) -> Results:
    sweepers = {
        PurePosixPath(one.name).parent: mapping(_loaded(one), "hydra", "sweeper")
        for one in documents
        if _CONFIG.fits(one)
    }
    files = [one for one in documents if not _CONFIG.fits(one)]
    if not files:
        raise InputError(
            f"{log.origin}: a Hydra sweep's settings hold no scores, and there is no "
            "optimization_results.yaml with them. Give the file that the runs wrote.",
            field="source",
        )
    folders = [PurePosixPath(one.name).parent for one in files]
    labels = differing_parts([str(folder) for folder in folders])
    return merge_results(
        [
            _sweep(one, label, sweepers.get(folder, {}), replace(log, origin=one.origin))
            for one, label, folder in zip(files, labels, folders, strict=True)
        ]
    )


def _sweep(document: Document, label: str, sweeper: Fields, log: Log) -> Results:
    fields = _loaded(document)
    best = {
        "values": [fields.get("best_value", fields.get("best_evaluated_result"))],
        "params": fields.get("best_params", fields.get("best_evaluated_params")),
    }
    solutions = objects(fields.get("solutions")) or [best]
    size = len(listing(solutions[0].get("values")))
    names = [f"values_{index}" for index in range(size)] if size > 1 else ["value"]
    stated = listing(sweeper.get("direction")) or [sweeper.get("direction")]
    directions = {
        name: _DIRECTIONS.get(text(one)) for name, one in zip(names, stated, strict=False)
    }
    trials = [
        Trial(
            f"{label}/best trial".removeprefix("/"),
            dict(zip(names, map(number, listing(solution.get("values"))), strict=False)),
            attributes=texts(mapping(solution, "params"), "params_"),
        )
        for solution in solutions
    ]
    tasks = [Task(name, name, lower_is_better=directions.get(name)) for name in names]
    k = count(sweeper.get("n_trials") or mapping(sweeper, "optim").get("budget"))
    number_of_trials = f"{k:,} by its settings" if k else "and not their number. Give that (--k)"
    log.warn(f"{log.origin} holds only the best of the sweep's trials, {number_of_trials}.")
    results = search_results(log, trials, tasks)
    warn_of_direction(log, results, "A Hydra result")
    return replace(results, logged_k=k and max(k, len(trials)), k_is_lower_bound=k is None)


READER = Reader("hydra", [_CONFIG, _RESULTS], _read)
