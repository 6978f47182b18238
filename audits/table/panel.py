"""The claim's table as one complete matrix: ranked candidates by the tasks of the fitness."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bestofk.audits.evidence.contest import Costs
from bestofk.audits.evidence.repeats import Mask
from bestofk.audits.result import BY_TASK
from bestofk.audits.table.candidates import assign_roles, choose_field, named_rows
from bestofk.audits.table.costs import part_off_costs, read_costs
from bestofk.audits.table.fitness import (
    ResolvedTask,
    can_average,
    choose_tasks,
    common_direction,
    common_scale,
    resolve_columns,
)
from bestofk.data.claims import Claim
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import (
    FULL_MARKS,
    Floats,
    Results,
    Role,
    Scale,
    Score,
    Status,
    Task,
    TaskKey,
)

# Fewer listed candidates than this are a short list, not a population.
MIN_POPULATION = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel:
    """`values` is `names` x `tasks`, with no gaps, in `scale`; `weights` sum to 1.

    Each task keeps its own scale, as do `cells`; `factors` converts them to the panel's.
    Where a claim about single tasks has some that cannot be `averaged`, `values` are ranks.

    `winner` and `baselines` are the rows that the claim names. `unranked` are tried candidates that
    cannot win, and `dropped_tasks` those left out because too many candidates lack them. `reruns`
    holds the reports at scales other than `group`.
    """

    claim: Claim
    results: Results
    roles: Mapping[str, Role]
    cells: Mapping[tuple[str, TaskKey], Score]
    names: tuple[str, ...]
    winner: str | None
    baselines: tuple[str, ...]
    columns: tuple[ResolvedTask, ...]
    averaged: bool
    weights: Floats
    scale: Scale
    lower_is_better: bool
    unranked: Mapping[str, "Unranked"]
    dropped_tasks: tuple[str, ...]
    group: str | None
    reruns: Mapping[str, Results]
    costs: Costs | None = None
    _columns: dict[TaskKey, list[Score]] = field(default_factory=dict, init=False)

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(column.task for column in self.columns)

    @cached_property
    def item_sets(self) -> tuple[int, ...]:
        """For each task, the place of the first on the same items, as MMLU's with 0 and 5 shots."""
        first: dict[object, int] = {}
        return tuple(
            first.setdefault(column.item_set or place, place)
            for place, column in enumerate(self.columns)
        )

    @cached_property
    def factors(self) -> Floats:
        return np.array([scale_factor(task.scale, self.scale) for task in self.tasks])

    @cached_property
    def printed(self) -> Floats:
        """`names` x `tasks`, each task in its own units."""
        return np.array([[cell.value for cell in self.column(task)] for task in self.tasks]).T

    @cached_property
    def merits(self) -> Floats:
        """`printed`, mirrored where lower is better."""
        return self.printed * [-1 if task.lower_is_better else 1 for task in self.tasks]

    @cached_property
    def ranks(self) -> Floats:
        """From 1 on each task; tied rows share the mean of their places."""
        ranks = np.empty(self.merits.shape)
        for place, column in enumerate(-self.merits.T):
            order = np.sort(column)
            ranks[:, place] = order.searchsorted(column) + order.searchsorted(column, "right")
        return (ranks + 1) / 2

    @cached_property
    def values(self) -> Floats:
        return self.printed * self.factors if self.averaged else self.ranks

    @property
    def sign(self) -> float:
        """Multiply by this, and higher is better."""
        return -1.0 if self.lower_is_better else 1.0

    @cached_property
    def fitness(self) -> Floats:
        # Rounding keeps equal averages tied, whatever order their tasks were added in.
        means: Floats = self.values @ self.weights
        return means if len(self.tasks) == 1 else np.round(means, 12)

    @cached_property
    def is_baseline(self) -> Mask:
        return np.array([self.roles[name] == "baseline" for name in self.names])

    @property
    def compared(self) -> Mask | None:
        """A baseline that the claim names is the one compared with, whoever else is listed."""
        return np.array([name in self.baselines for name in self.names]) if self.baselines else None

    @property
    def scale_is_guessed(self) -> bool:
        """Whether only the scores' range says that they are fractions or percentages."""
        unsure = any(not column.resolution.scale.sure for column in self.columns)
        return unsure and self.scale != "unbounded"

    @cached_property
    def row_of(self) -> Mapping[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @property
    def metric(self) -> str:
        if not self.averaged:
            return "mean rank"
        return " and ".join(dict.fromkeys(task.metric for task in self.tasks))

    def column(self, task: Task) -> list[Score]:
        """The ranked candidates' cells on one task."""
        key = task.key
        if key not in self._columns:
            self._columns[key] = [self.cells[name, key] for name in self.names]
        return self._columns[key]

    def sampled(self, column: ResolvedTask) -> Mask:
        """The rows that were scored on only some of a column's items."""
        return np.array([name in column.samples for name in self.names])

    def only(self, place: int, names: Sequence[str], claim: Claim) -> "Panel":
        """One task, in its own units, and some of the rows."""
        task = self.tasks[place]
        return replace(
            self,
            claim=claim,
            names=tuple(names),
            roles={name: self.roles[name] for name in names},
            columns=(self.columns[place],),
            averaged=True,
            costs=None,
            weights=np.ones(1),
            scale=task.scale or "unbounded",
            lower_is_better=bool(task.lower_is_better),
        )


@dataclass(frozen=True)
class Unranked:
    """A candidate that did not complete, or that has no score on the `absent` tasks."""

    status: Status = "complete"
    absent: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"no score on {name_some(self.absent, 3)}" if self.absent else self.status


def build_panel(results: Results, claim: Claim) -> Panel:
    results, group, reruns = choose_field(results, claim)
    if claim.cost:
        results, cost_title, cost_cells = part_off_costs(results, claim.cost)
    roles = assign_roles(results, claim)
    winner, baselines = named_rows(results, claim)
    named = [*baselines, *([winner] if winner else [])]
    cells = {(score.candidate, score.task_key): score for score in results.scores}
    unranked = {
        one.name: Unranked(one.status)
        for one in results.candidates
        if one.status != "complete" and roles[one.name] != "reference"
    }
    eligible = [name for name in roles if roles[name] != "reference" and name not in unranked]
    kept = chosen = choose_tasks(results, claim)
    if not claim.fitness.tasks:
        tries = [name for name in eligible if roles[name] == "search"]
        kept = _widely_scored(chosen, eligible, cells, named + (tries if len(tries) == 1 else []))
    keys = [(task.name, task.key) for task in kept]
    for name in eligible:
        if absent := tuple(task for task, key in keys if (name, key) not in cells):
            unranked[name] = Unranked(absent=absent)
    _require_ranked(roles, unranked, named)
    columns = resolve_columns(kept, results, claim)
    tasks = [column.task for column in columns]
    averaged = claim.claims not in BY_TASK or can_average(tasks)
    names = tuple(name for name in eligible if name not in unranked)
    return Panel(
        claim=claim,
        results=results,
        roles=roles,
        cells=cells,
        names=names,
        winner=winner,
        baselines=tuple(baselines),
        columns=tuple(columns),
        averaged=averaged,
        weights=_weights(tasks, claim),
        scale=common_scale(tasks) if averaged else "unbounded",
        lower_is_better=common_direction(tasks) if averaged else True,
        unranked=unranked,
        dropped_tasks=tuple(task.name for task in chosen if task not in kept),
        group=group,
        reruns=reruns,
        costs=read_costs(cost_title, [cost_cells.get(name, "") for name in names])
        if claim.cost
        else None,
    )


def scale_factor(source: Scale | None, target: Scale) -> float:
    """What turns a fraction into a percent or back; 1 for anything else."""
    if source is None or source not in FULL_MARKS or target not in FULL_MARKS:
        return 1.0
    return FULL_MARKS[target] / FULL_MARKS[source]


def _widely_scored(
    tasks: Sequence[Task],
    names: Sequence[str],
    cells: Mapping[tuple[str, TaskKey], Score],
    required: Sequence[str],
) -> list[Task]:
    """Drop the sparsest tasks until the required rows, and half of all rows, have all the rest."""
    kept = [task for task in tasks if all((name, task.key) in cells for name in required)]
    having = {task: {name for name in names if (name, task.key) in cells} for task in kept}
    scored = set().union(*having.values())
    while len(kept) > 1:
        complete = set.intersection(*(having[task] for task in kept))
        if len(complete) * 2 > len(scored):
            break
        kept.remove(min(kept, key=lambda task: (len(having[task]), task.name)))
    return kept or list(tasks)


def _require_ranked(
    roles: Mapping[str, Role], unranked: Mapping[str, Unranked], named: Sequence[str]
) -> None:
    for name in named:
        if name in unranked:
            field = "baseline" if roles[name] == "baseline" else "winner"
            raise InputError(
                f"The {field} {name!r} cannot be ranked: {unranked[name]}.", field=field
            )
    if all(name in unranked for name, role in roles.items() if role == "search"):
        reasons = name_some(dict.fromkeys(map(str, unranked.values())), 3)
        raise InputError(f"No candidate of the search has a complete score: {reasons}.")


def _weights(tasks: Sequence[Task], claim: Claim) -> Floats:
    stated = () if claim.summary else claim.fitness.weights
    if stated and len(stated) != len(claim.fitness.tasks):
        raise InputError(
            f"The fitness has {len(stated)} weights for {len(claim.fitness.tasks)} named tasks.",
            field="weights",
        )
    weights = np.array(stated or [1.0] * len(tasks))
    normalised: Floats = weights / weights.sum()
    return normalised
