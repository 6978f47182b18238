"""Scores on several tasks, as a claim on a table."""

import warnings
from itertools import chain, compress
from typing import Any

import numpy as np

from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case
from bestofk.audits.library import arguments as read
from bestofk.audits.library.bystanders import without_bystanders
from bestofk.data.claims import Case, amend, parse_claim
from bestofk.data.errors import InputError, name_some, unknown_name
from bestofk.data.observations import Observation, mean_score
from bestofk.data.records import UNNAMED_METRIC, Candidate, Floats, Results, Score, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import metric_kind

# The arguments that a claim takes as they are, with their keys in it.
_CLAIM_KEYS = {
    "k": "search.k",
    "chosen_on": "search.chosen_on",
    "adaptive": "search.adaptive",
    "se": "noise.se",
    "noise_sd": "noise.run_sd",
    "runs": "noise.runs",
    "paired": "noise.paired",
    "correlation": "noise.correlation",
    "scale": "fitness.scale",
    **{name: name for name in ("ours", "claims", "within", "kind", "seed")},
}
# The entries of the vocabulary that head a spread, a count, one run, or a fact about the rows.
_NO_TASKS = ("sd", "stderr", "size", "run_count", "run", "fold", "repeat", "rank", "setting_word")


def audit_tasks(scores: Any, given: dict[str, Any]) -> Audit:
    """`scores` is candidates x tasks."""
    labels, rows = read.task_rows(scores)
    names = read.unique_names(labels)
    tasks = list(dict.fromkeys(task for row in rows for task in row))
    cells = [
        _cell(name, str(task), value)
        for name, row in zip(names, rows, strict=True)
        for task, value in row.items()
    ]
    scored = tuple(cell for cell in cells if cell)
    if len(tasks) > 2 and all(cell.value in (0, 1) for cell in scored):
        raise InputError("These scores are all 0 or 1: use audit_items.", field="scores")
    sizes, lowers = (_by_task(given.get(name), tasks) for name in ("n", "lower_is_better"))
    if given.get("lower_is_better", False) is False:
        lowers = [read.runs_downwards(str(task)) for task in tasks]
    values = {(cell.candidate, cell.task): cell.value for cell in scored}
    grid = np.array([[values.get((name, str(task)), np.nan) for task in tasks] for name in names])
    _require_tasks(tasks, getattr(scores, "columns", None), grid)
    read.require_no_total(tasks, grid, "scores")
    kept, given = without_bystanders(labels, grid, given)
    labels, names = [labels[row] for row in kept], tuple(names[row] for row in kept)
    scored = tuple(cell for cell in scored if cell.candidate in names)
    costs = read.cost_cells(given.get("cost", [None] * len(names)), labels)
    results = Results(
        "library",
        candidates=tuple(
            Candidate(name, attributes={read.COST: text})
            for name, text in zip(names, costs, strict=True)
        ),
        tasks=tuple(Task(str(task)) for task in tasks),
        scores=scored,
    )
    facts = {
        str(task): {
            "n": read.whole(size, "n"),
            "lower_is_better": None if low is None else read.flag(low, "lower_is_better"),
        }
        for task, size, low in zip(tasks, sizes, lowers, strict=True)
    }
    changes = {key: given[name] for name, key in _CLAIM_KEYS.items() if name in given} | {
        "cost": read.COST if "cost" in given else None,
        "baselines": list(compress(names, read.baseline_rows(given.get("baseline"), labels))),
        "winner": names[read.row_of(given["winner"], labels, "winner")]
        if "winner" in given
        else None,
        # The caller chose these columns, unless some lack scores and must be left to the audit.
        "fitness.tasks": list(facts) if len(scored) == len(names) * len(tasks) else (),
    }
    claim = parse_claim({"id": "scores", "tables": [{"source": "scores"}], "tasks": facts})
    return audit_case(Case(amend(claim, changes), (results,)))


def _by_task(given: Any, tasks: read.Labels) -> list[Any]:
    """One value a task, from a single one or from values by name."""
    values = dict(given.items()) if read.is_named(given) else dict.fromkeys(tasks, given)
    for stranger in values.keys() - set(tasks):
        raise unknown_name("task", str(stranger), map(str, tasks), field="scores")
    return [values.get(task) for task in tasks]


def _require_tasks(tasks: read.Labels, columns: Any, grid: Floats) -> None:
    """A column that is taken for a task joins the average, and brings n more items.

    `count`, `Games` and `SE2` name tasks too, so such a column is refused only for its values.
    """
    headers = [list(map(str, task if isinstance(task, tuple) else [task])) for task in tasks]
    doubtful = np.array([any(map(_may_be_no_task, own)) for own in headers])
    sizes = np.abs(read.row_means(grid, axis=0))
    usual = sizes[~doubtful & ~np.isnan(sizes)]
    apart = (sizes < min(usual, default=0) / 3) | (sizes > max(usual, default=np.inf) * 2)
    levels = map(str, getattr(columns, "names", ()))
    odd = [
        one for one in levels if any(words.says(kind, one) for kind in ("run", "fold", "repeat"))
    ]
    odd += (header for header in chain(*headers) if words.mentions("never_a_task", header))
    odd += filter(_may_be_no_task, chain(*compress(headers, apart)))
    advice = "Give runs as a dict of lists, and spreads as se or noise_sd."
    if odd:
        raise InputError(
            "Each column of scores is taken for a task, so drop or rename "
            f"{name_some(dict.fromkeys(odd))}. {advice}",
            field="scores",
        )
    if doubtful.any():
        listed = name_some(map(str, compress(tasks, doubtful)))
        warnings.warn(f"Taken for tasks, and averaged: {listed}. {advice}", stacklevel=4)


def _may_be_no_task(header: str) -> bool:
    if metric_kind(header):
        return any(words.mentions(entry, header) for entry in ("train", "sd", "stderr"))
    return any(words.says(entry, header.rstrip("0123456789")) for entry in _NO_TASKS)


def _cell(name: str, task: str, value: Any) -> Score | None:
    """A number, or one a run."""
    runs = read.run_values(value, f"The score of {name!r} on {task!r}")
    seen = [Observation(score, str(run)) for run, score in runs.items()]
    return mean_score(name, (task, UNNAMED_METRIC), seen) if seen else None
