"""A panel as a contest, with the basis of each input recorded."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import get_args

import numpy as np

from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.requirements import require_enough_tries
from bestofk.audits.evidence.standard import tested_pair
from bestofk.audits.result import Input, StageBudget
from bestofk.audits.table.doubts import is_stand_in, panel_doubts
from bestofk.audits.table.fitness import ResolvedTask
from bestofk.audits.table.noise import ItemNoise, item_matrix, item_noise
from bestofk.audits.table.panel import Panel
from bestofk.audits.table.runs_and_folds import panel_folds, panel_runs
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import UNNAMED_METRIC, Basis, Task


def set_up_contest(panel: Panel, noise: ItemNoise | None = None) -> Contest:
    """Tasks that cannot be averaged give a contest of mean ranks, which has no noise level."""
    claim, rows = panel.claim, len(panel.names)
    noise = noise or item_noise(panel)
    stated_se, stated_sd = (claim.noise.se, claim.noise.run_sd) if panel.averaged else (None, None)
    runs = panel_runs(panel) if panel.averaged and not stated_sd else None
    if stated_se and claim.noise.runs and not (stated_sd or runs):
        # An error that comes with a number of runs was estimated from them.
        stated_se, stated_sd = None, stated_se * claim.noise.runs**0.5
    items = item_matrix(panel) if panel.averaged else None
    k, k_basis, k_is_lower_bound = _search_size(panel)
    # Of the tasks on the same items, the largest has them all.
    by_size = sorted(zip(panel.item_sets, (task.n or 0 for task in panel.tasks), strict=True))
    sizes = dict(by_size).values()
    n = items.values.shape[1] if items else sum(sizes) if all(sizes) else None
    binomial = not (stated_se or items) and _is_binomial(panel, noise)
    item_se = None if items or binomial else noise.se
    cells = panel.column(panel.tasks[0])
    lone_winner = (~panel.is_baseline).sum() == 1 and (claim.search.k or 1) > 1
    contest = Contest(
        evidence="items" if items else "summary" if claim.summary or lone_winner else "table",
        names=panel.names,
        scores=panel.fitness,
        is_baseline=panel.is_baseline,
        compared=panel.compared,
        winner=None if panel.winner is None else panel.row_of[panel.winner],
        within=claim.within,
        k=k,
        k_basis=k_basis,
        k_is_lower_bound=k_is_lower_bound,
        baseline_k=claim.search.baseline_k,
        stages=tuple(StageBudget(one.name, one.k, None, one.note) for one in claim.search.stages),
        chosen_on=claim.search.chosen_on,
        adaptive=claim.search.adaptive,
        n=n,
        n_basis=_weakest(task.n_basis for task in panel.tasks if task.n),
        proportion=binomial,
        of_shares=not stated_se and all(_is_share(panel, task) for task in panel.tasks),
        countable=all(one.resolution.noise != "other" for one in panel.columns),
        item_se=np.full(rows, stated_se) if stated_se else item_se,
        from_intervals=not stated_se and any(cell.interval for cell in cells),
        run_sd=np.full(rows, stated_sd) if stated_sd else None,
        run_count=claim.noise.runs,
        runs=runs,
        folds=panel_folds(panel) if panel.averaged and not (items or stated_se) else None,
        items=items,
        correlation=claim.noise.correlation,
        kind=claim.kind or panel.results.kind or "leaderboard",
        scale=panel.scale,
        lower_is_better=panel.lower_is_better,
        metric=panel.metric,
        costs=panel.costs,
        doubts=panel_doubts(panel, noise, items is not None),
    )
    if contest.folds and np.isnan(contest.folds.values[tested_pair(contest)]).any():
        if claim.noise.paired and not runs:
            raise InputError(
                "The two rows compared have different folds. List the same for both, or leave "
                "them unpaired (--paired).",
                field="paired",
            )
        return replace(contest, folds=None)
    return contest


def _is_binomial(panel: Panel, noise: ItemNoise) -> bool:
    """Whether every score is a count out of the same n."""
    task = panel.tasks[0]
    return (
        len(panel.tasks) == 1
        and task.proportion is not False
        and task.n is not None
        and panel.columns[0] in noise.counted
        and bool(noise.binomial.all())
        and not panel.sampled(panel.columns[0]).any()
        and all(cell.n in (None, task.n) for cell in panel.column(task))
    )


def _is_share(panel: Panel, task: Task) -> bool:
    return task.proportion is not False and all(task.n or cell.n for cell in panel.column(task))


def _weakest(bases: Iterable[Basis]) -> Basis:
    return max(bases, key=get_args(Basis).index, default="reported")


def _search_size(panel: Panel) -> tuple[int | None, Basis, bool]:
    """k, its basis, and whether it is a lower bound. Tries that cannot be ranked count too."""
    search, results = panel.claim.search, panel.results
    if search.k is not None:
        require_enough_tries(search.k, sum(role == "search" for role in panel.roles.values()))
        return search.k, "reported", search.k_is_lower_bound
    outside = sum(one.tries for one in results.candidates if panel.roles[one.name] != "search")
    shown = max(results.tried - outside, 1)
    if results.logged_k is not None:
        return shown, "derived", results.k_is_lower_bound
    return shown if shown > (~panel.is_baseline).sum() else None, "assumed", True


def table_inputs(panel: Panel, noise: ItemNoise, contest: Contest, row: int) -> tuple[Input, ...]:
    """What only the table can say of the inputs. `row` is the winner's."""
    of_items = contest.items or contest.folds or panel.claim.noise.se or noise.se is None
    return (
        *_fitness_inputs(panel),
        *(() if of_items else _noise_inputs(panel, noise, contest, row)),
    )


def _fitness_inputs(panel: Panel) -> Iterator[Input]:
    claim = panel.claim
    if len(panel.tasks) > 1:
        mean = "weighted mean" if claim.fitness.weights else "mean"
        what = f"{mean} of" if panel.averaged else "mean rank over"
        basis: Basis = "reported" if claim.fitness.tasks else "assumed"
        names = name_some((task.name for task in panel.tasks), 12)
        yield Input("fitness", f"{what} {len(panel.tasks)} tasks", basis, names)
    if panel.group is not None:
        others = f"Also reported: {', '.join(panel.reruns)}."
        basis = "reported" if "scale" in claim.where else "assumed"
        yield Input("model scale", panel.group, basis, others if panel.reruns else "")
    if panel.scale_is_guessed:
        yield Input("scale", panel.scale, "assumed", "From the range of the scores.")
    direction = "lower is better" if panel.lower_is_better else "higher is better"
    basis = _weakest(map(_direction_basis, panel.columns))
    yield Input("direction", direction if panel.averaged else "each task's own", basis)


def _direction_basis(column: ResolvedTask) -> Basis:
    """A benchmark's usual metric is an assumption, as its usual size is."""
    basis, unnamed = column.resolution.lower_is_better.basis, column.task.metric == UNNAMED_METRIC
    return "assumed" if basis == "derived" and unnamed and column.resolution.benchmark else basis


def _noise_inputs(panel: Panel, noise: ItemNoise, contest: Contest, row: int) -> Iterator[Input]:
    assert noise.se is not None
    several = len(panel.tasks) > 1
    if contest.n is not None:
        each = ", ".join(f"{task.name} {task.n:,}" for task in panel.tasks[:12])
        note = f"Summed over tasks: {each}{', …' if len(panel.tasks) > 12 else ''}."
        if len(set(panel.item_sets)) < len(panel.tasks):
            note += " Tasks on the same items count once."
        size = panel.columns[0].resolution.n
        usual = (size and size.reason) or "The usual size of this benchmark."
        note = note if several else usual if contest.n_basis == "assumed" else ""
        yield Input("n", contest.n, contest.n_basis, note)
    stand_ins = [one.task.name for one in noise.counted if is_stand_in(panel, one)]
    basis: Basis
    if noise.published:
        basis = "reported"
        note = "From published intervals" if contest.from_intervals else "Published standard errors"
    elif not noise.counted:
        basis, note = "assumed", "Published standard errors, and the largest for a row with none"
    else:
        guessed = stand_ins or noise.unknown or contest.n_basis == "assumed"
        basis, note = "assumed" if guessed else "derived", "Binomial"
    if several:
        note += ", combined with the weights of the average"
    if stand_ins:
        note += f"; a stand-in for {name_some(stand_ins)}, not known to be a mean over items"
    yield Input("se", float(noise.se[row]), basis, f"{note}.")
