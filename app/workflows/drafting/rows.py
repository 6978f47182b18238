"""A case's table as rows of text for a form: one for each candidate, one for each task."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, TypedDict

from bestofk.audits.table.candidates import assign_roles, choose_field, claimed_results
from bestofk.audits.table.fitness import choose_tasks
from bestofk.data.claims import Case, Claim, TaskFacts
from bestofk.data.errors import InputError
from bestofk.data.names import find_name
from bestofk.data.records import Basis, Results, Score, Task
from bestofk.data.vocabulary.resolver import resolve

# A browser stays quick up to about this many cells. Rows past it still take part in the audit.
MAX_SHOWN_CELLS = 60_000
MAX_SHOWN_COLUMNS = 300

Mark = Literal["winner", "baseline", "reference", "search"]


class CandidateRow(TypedDict):
    """`was` is the name as read. `cells` is keyed by `cell_key` of a task's place."""

    was: str
    name: str
    mark: Mark
    cells: dict[str, str]


class TaskRow(TypedDict):
    """`offered` is the n that the form began with, and `basis` is that one's."""

    name: str
    metric: str
    aggregate: bool
    better: str
    used: bool
    n: str
    offered: str
    basis: str
    counted: bool
    weight: str


@dataclass(frozen=True)
class FormRows:
    """`columns` holds the places in `tasks` of the scores that `candidates` shows.

    Cells are `editable` where one table holds them all, and no per-item scores stand behind them.
    """

    results: Results
    candidates: list[CandidateRow]
    tasks: list[TaskRow]
    columns: list[int]
    editable: bool


def cell_key(place: int) -> str:
    return f"c{place}"


def lay_out(case: Case) -> FormRows:
    claimed = claimed_results(case)
    results = choose_field(claimed, case.claim)[0]
    tasks = _task_rows(results, case.claim)
    used_first = sorted(range(len(tasks)), key=lambda place: not tasks[place]["used"])
    columns = sorted(used_first[:MAX_SHOWN_COLUMNS])
    editable = len(case.tables("results")) == 1 and results is claimed and not results.items
    rows = _candidate_rows(results, case.claim, columns)
    leading = _leading(rows, results, results.tasks[used_first[0]], len(columns))
    return FormRows(results, leading, tasks, columns, editable)


def stated_facts(claim: Claim, results: Results) -> dict[str, TaskFacts]:
    """The claim's facts under the table's own spelling of each task."""
    names = list(dict.fromkeys(task.name for task in results.tasks))
    return {find_name(name, names, "task", field="task"): one for name, one in claim.tasks.items()}


def marks(results: Results, claim: Claim) -> dict[str, Mark]:
    found: dict[str, Mark] = dict(assign_roles(results, claim).items())
    if claim.winner is not None:
        found[find_name(claim.winner, list(found), "winner", field="winner")] = "winner"
    return found


def _score_text(score: Score) -> str:
    printed = f"{score.value:.{score.decimals}f}" if score.decimals is not None else ""
    return printed if printed and float(printed) == score.value else f"{score.value:.6g}"


def _candidate_rows(results: Results, claim: Claim, columns: list[int]) -> list[CandidateRow]:
    keys = {results.tasks[place].key: cell_key(place) for place in columns}
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for score in results.scores:
        if score.task_key in keys:
            cells[score.candidate][keys[score.task_key]] = _score_text(score)
    return [
        CandidateRow(was=name, name=name, mark=mark, cells=cells[name])
        for name, mark in marks(results, claim).items()
    ]


def _leading(
    rows: list[CandidateRow], results: Results, task: Task, width: int
) -> list[CandidateRow]:
    """As many rows as fit: the marked ones, then the best on `task`."""
    room = MAX_SHOWN_CELLS // (width + 4)
    if len(rows) <= room:
        return rows
    sign = 1 if task.lower_is_better else -1
    order = {one.candidate: sign * one.value for one in results.scores if one.task_key == task.key}
    rows = sorted(rows, key=lambda row: (row["mark"] == "search", order.get(row["was"], math.inf)))
    return rows[:room]


def _task_rows(results: Results, claim: Claim) -> list[TaskRow]:
    try:
        used = [task.key for task in choose_tasks(results, claim)]
    except InputError:
        used = []  # Which columns make the score is what the form is there to ask.
    weights = dict(zip(used, claim.fitness.weights, strict=False))
    facts = stated_facts(claim, results)
    counted = {block.task_key for block in results.items}
    own_errors = {score.task_key for score in results.scores if score.n or score.stderr}
    rows = []
    for task in results.tasks:
        stated = facts.get(task.name, TaskFacts())
        n, basis = _offered_size(task, stated, claim)
        shown = f"{n:,}" if n else ""
        lower = task.lower_is_better if stated.lower_is_better is None else stated.lower_is_better
        rows.append(
            TaskRow(
                name=task.name,
                metric=task.metric,
                aggregate=task.aggregate,
                better={True: "lower", False: "higher", None: "higher (assumed)"}[lower],
                used=task.key in used,
                n=shown,
                offered=shown,
                basis=basis or ("given with each score" if task.key in own_errors else ""),
                counted=task.key in counted,
                weight=f"{weights.get(task.key, 1):.12g}",
            )
        )
    return rows


def _offered_size(task: Task, stated: TaskFacts, claim: Claim) -> tuple[int | None, Basis | None]:
    if stated.n is not None:
        return stated.n, stated.n_basis
    n = resolve(task, n=claim.noise.n).n
    return (n.value, n.basis) if n else (None, None)
