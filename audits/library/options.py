"""What all the public functions take, and the two things that it becomes.

One score a candidate is a `Contest` at once. Scores on several tasks are a claim on a table, and
get to theirs as a file would. Either way the contest's requirements are the checks.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, TypedDict

import numpy as np

from bestofk.audits.audit import Audit
from bestofk.audits.engine import audit_contest
from bestofk.audits.evidence.contest import Contest, Doubts, ItemMatrix, rounding_of
from bestofk.audits.evidence.repeats import Mask, Runs
from bestofk.audits.evidence.requirements import require_coherent, require_one_unit, require_tasks
from bestofk.audits.evidence.sides import is_marked_ours, our_rows, require_sides
from bestofk.audits.library import arguments as read
from bestofk.audits.library.bystanders import without_bystanders
from bestofk.audits.result import EvidenceLevel, Input
from bestofk.audits.table.costs import read_costs
from bestofk.data.errors import InputError
from bestofk.data.records import ChosenOn, Floats, Hypothesis

_PLAIN: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("k", "runs", "seed", "draws"), read.whole),
    **dict.fromkeys(("within", "correlation"), read.number),
    **dict.fromkeys(("paired", "adaptive"), read.flag),
}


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


def all_arguments(options: Options, **named: Any) -> dict[str, Any]:
    """Those that were given, by name, with numbers and lists in their plain form."""
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in {**options, **named}.items() if value is not None}
    given |= {name: _PLAIN[name](value, name) for name, value in given.items() if name in _PLAIN}
    ours = given.get("ours") or ()
    return given | {"ours": [str(part) for part in (ours if read.is_several(ours) else [ours])]}


def audit_rows(
    evidence: EvidenceLevel,
    labels: read.Labels,
    scores: Floats,
    given: dict[str, Any],
    runs: Runs | None = None,
    items: ItemMatrix | None = None,
) -> Audit:
    """One score a row, with the `runs` or `items` behind it. A summary's rows have no names."""
    claims, scale, count = given.get("claims", "average"), given.get("scale"), given.get("runs")
    require_coherent(claims, given.get("within"))
    require_tasks(claims, 1)
    kept, given = without_bystanders(labels, scores[:, None], given)
    if len(kept) < len(labels):
        labels, scores = [labels[row] for row in kept], scores[kept]
        runs, items = runs and runs.take(kept), items and replace(items, values=items.values[kept])
    names = ("",) * len(scores) if evidence == "summary" else read.unique_names(labels)
    n, inputs = read.whole(given.get("n"), "n"), []
    se, run_sd = (read.noise(given.get(name), labels, name) for name in ("se", "noise_sd"))
    counted = n is not None and se is None and scale != "unbounded"
    named = read.baseline_rows(given.get("baseline"), labels)
    if counted and scale is None:
        if 0 < named.sum() < len(named):
            try:
                require_one_unit(scores[~named].max(), scores[named].max())
            except InputError as error:
                if evidence == "summary":
                    raise
                # On a hard benchmark, a baseline may well score under 1%.
                warnings.warn(f"{error} Both were read as percentages.", stacklevel=3)
        scale = "percent" if np.any(scores > 1) else "fraction"
        note = "With n and no SE, a score is a share of n items."
        inputs.append(Input("scale", scale, "assumed", note))
    doubts = Doubts(noise={} if se is None else {"borrowed_spread": se == 0})
    if "decimals" in given:
        exact = n if counted and not (given.get("noise_sd") or runs) else None
        digits = np.full(len(scores), float(given["decimals"]))
        doubts = replace(doubts, rounding=rounding_of(digits, exact, scale))
    runs = runs if run_sd is None else None
    if given.get("paired") and runs and runs.values is not None:
        runs = replace(runs, paired=True)
    elif given.get("paired") and items is None:
        raise InputError("Pairing needs each run's own score.", field="paired")
    if count and count > 1 and se is not None and run_sd is None and runs is None:
        # An error that comes with a number of runs was estimated from them.
        se, run_sd = None, se * count**0.5
    winner = read.row_of(given["winner"], labels, "winner") if "winner" in given else None
    cells = read.cost_cells(given["cost"], labels) if "cost" in given else None
    contest = Contest(
        evidence=evidence,
        names=names,
        scores=scores,
        is_baseline=_rivals(names, named, None if winner is None else names[winner], given),
        compared=named if named.any() else None,
        winner=winner,
        within=given.get("within"),
        k=given.get("k"),
        chosen_on=given.get("chosen_on"),
        adaptive=bool(given.get("adaptive")),
        n=items.values.shape[1] if items else n,
        proportion=counted,
        item_se=se,
        run_sd=run_sd,
        run_count=count,
        runs=runs,
        items=items,
        correlation=given.get("correlation"),
        kind=given.get("kind", "leaderboard"),
        scale=scale or "unbounded",
        lower_is_better=read.flag(given.get("lower_is_better", False), "lower_is_better"),
        costs=None if cells is None else read_costs(read.COST, cells),
        doubts=doubts,
    )
    return audit_contest(contest, given.get("seed", 0), given.get("draws", 1000), tuple(inputs))


def _rivals(
    names: Sequence[str], baselines: Mask, winner: str | None, given: dict[str, Any]
) -> Mask:
    """The named baselines and, where some rows are ours, all the others."""
    marked = set(filter(is_marked_ours, compress(names, ~baselines)))
    ours = our_rows(names, given["ours"], marked, winner)
    if winner and given.get("within") and not (ours or baselines.any()):
        ours = {winner}
    rivals = baselines | np.array([name not in ours for name in names]) if ours else baselines
    if given["ours"]:
        require_sides(ours, list(compress(names, rivals)), winner)
    return rivals
