"""The options that all the public functions share, applied to a contest."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, TypedDict

import numpy as np

from bestofk.audits.engine import audit_contest
from bestofk.audits.evidence.contest import Contest, Costs, Doubts
from bestofk.audits.evidence.requirements import require_coherent, require_tasks
from bestofk.audits.evidence.sides import is_marked_ours, our_rows, require_sides
from bestofk.audits.library import arguments as read
from bestofk.audits.library.costs import COST, cost_cells
from bestofk.audits.result import Audit, Input
from bestofk.audits.table.costs import read_costs
from bestofk.data.errors import InputError
from bestofk.data.records import ChosenOn, Hypothesis, Scale


class Options(TypedDict, total=False):
    """What every audit takes, under the names of the command's options.

    `ours` are parts of the authors' rows' names: the other rows are then rivals and no tries.
    `runs` is the number of runs behind each score and `noise_sd`, and `paired` says that runs share
    their seeds. `chosen_on` and `adaptive` say how the winner was picked. `claims` is what is
    asserted, and `within` the tolerance of `parity`. `cost` is one price, size or time a row, or
    for `audit_scores` the name of the column that holds them.
    """

    ours: str | Iterable[str]
    runs: int | None
    paired: bool
    chosen_on: ChosenOn | None
    adaptive: bool
    claims: Hypothesis
    within: float | None
    cost: Any


def audit_with_options(
    contest: Contest,
    labels: Sequence[Hashable],
    options: Options,
    k: int | None,
    noise_sd: Any,
    correlation: float | None,
    seed: int,
    draws: int = 1000,
    inputs: tuple[Input, ...] = (),
) -> Audit:
    """Read the arguments that every level of evidence takes, and audit."""
    require_known(options)
    claims, within = options.get("claims", "average"), options.get("within")
    require_coherent(claims, within)
    require_tasks(claims, 1)
    runs = contest.runs if noise_sd is None else None
    if options.get("paired") and runs and runs.values is not None:
        runs = replace(runs, paired=True)
    elif options.get("paired") and contest.items is None:
        raise InputError("Pairing needs each run's own score.", field="paired")
    count = read.whole(options.get("runs"), "runs")
    if count and count > 1 and contest.item_se is not None and noise_sd is None and runs is None:
        # An error that comes with a number of runs was estimated from them.
        contest, noise_sd = replace(contest, item_se=None), contest.item_se * count**0.5
    contest = replace(
        _with_sides(contest, options),
        k=read.whole(k, "k"),
        chosen_on=options.get("chosen_on"),
        adaptive=bool(options.get("adaptive")),
        within=None if within is None else read.number(within, "within"),
        run_sd=read.noise(noise_sd, labels, "noise_sd"),
        run_count=count,
        runs=runs,
        costs=_costs(options.get("cost"), labels, contest.names),
        correlation=None if correlation is None else read.number(correlation, "correlation"),
    )
    seed, draws = read.whole(seed, "seed") or 0, read.whole(draws, "draws") or 0
    return audit_contest(contest, seed, draws, inputs)


def _costs(cost: Any, labels: Sequence[Hashable], names: Sequence[str]) -> Costs | None:
    if cost is None:
        return None
    return read_costs(COST, dict(zip(names, cost_cells(cost, labels), strict=True)), names)


def require_known(options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def our_parts(options: Options) -> list[str]:
    ours = options.get("ours") or ()
    return [ours] if isinstance(ours, str) else [str(part) for part in ours]


def _with_sides(contest: Contest, options: Options) -> Contest:
    """Rows that are not ours are rivals. Named baselines are still the ones compared with."""
    names, baselines, parts = contest.names, contest.is_baseline, our_parts(options)
    winner = None if contest.winner is None else names[contest.winner]
    ours = our_rows(names, parts, set(filter(is_marked_ours, compress(names, ~baselines))), winner)
    if winner and options.get("within") and not (ours or baselines.any()):
        ours = {winner}
    rivals = baselines | np.array([name not in ours for name in names]) if ours else baselines
    if parts:
        require_sides(ours, list(compress(names, rivals)), winner)
    return replace(contest, is_baseline=rivals, compared=baselines if baselines.any() else None)


def with_item_noise(
    contest: Contest, labels: Sequence[Hashable], n: int | None, se: Any, scale: Scale | None
) -> tuple[Contest, tuple[Input, ...]]:
    counted = n is not None and se is None
    inputs: tuple[Input, ...] = ()
    if counted and scale is None:
        scale = "percent" if np.any(contest.scores > 1) else "fraction"
        inputs = (
            Input("scale", scale, "assumed", "With n and no SE, a score is a share of n items."),
        )
    errors = read.noise(se, labels, "se")
    return replace(
        contest,
        n=read.whole(n, "n"),
        proportion=counted and scale != "unbounded",
        item_se=errors,
        scale=scale or "unbounded",
        doubts=Doubts(noise={} if errors is None else {"borrowed_spread": errors == 0}),
    ), inputs
