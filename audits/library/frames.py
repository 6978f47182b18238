"""Scores on several tasks, as a claim on a table."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case
from bestofk.audits.library import arguments as read
from bestofk.data.claims import Case, amend, parse_claim
from bestofk.data.errors import InputError
from bestofk.data.observations import Observation, mean_score
from bestofk.data.records import UNNAMED_METRIC, Candidate, Results, Score, Task
from bestofk.data.vocabulary.resolver import resolve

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


def audit_tasks(scores: Any, given: Mapping[str, Any]) -> Audit:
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
    sizes, lowers = (read.by_task(given.get(name), tasks) for name in ("n", "lower_is_better"))
    if given.get("lower_is_better", False) is False:
        # As in a table, a column named for a loss or an error rate runs the other way.
        lowers = [resolve(Task(str(task))).lower_is_better.value for task in tasks]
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
            "lower_is_better": None if low is None else bool(low),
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


def _cell(name: str, task: str, value: Any) -> Score | None:
    """A number, or one a run."""
    runs = read.run_values(value, f"The score of {name!r} on {task!r}")
    seen = [Observation(score, str(run)) for run, score in runs.items()]
    return mean_score(name, (task, UNNAMED_METRIC), seen) if seen else None
