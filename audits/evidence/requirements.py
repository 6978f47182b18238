"""What a contest must satisfy before it is audited."""

from typing import get_args

import numpy as np

from bestofk.audits.evidence.contest import Contest, ItemMatrix
from bestofk.audits.evidence.repeats import FEWEST_RUNS
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.result import BY_TASK
from bestofk.data.errors import InputError, name_some
from bestofk.data.limits import MAX_ITEM_CELLS, MAX_K, require_within
from bestofk.data.records import FULL_MARKS, ChosenOn, ClaimKind, Floats, Hypothesis, Scale

MIN_DRAWS, MAX_DRAWS = 100, 100_000
# Means of scores at the end of the scale can overshoot it by a rounding error.
_ROUNDING = 1e-9


def require_valid(contest: Contest, seed: int, draws: int) -> None:
    """Raise an `InputError` that names the first field at fault."""
    _require_choice("kind", contest.kind, get_args(ClaimKind))
    _require_choice("scale", contest.scale, get_args(Scale))
    _require_choice("chosen_on", contest.chosen_on or "test", get_args(ChosenOn))
    _require_scores(contest)
    _require_tolerance(contest)
    _require_counts(contest)
    if contest.within and not contest.is_baseline.any():
        raise InputError(
            "A claim of parity must say who is level with whom. Name a baseline (--baseline) or "
            "the authors' rows (--ours).",
            field="baseline",
        )
    _require_noise("se", contest.item_se, contest)
    _require_noise("noise_sd", contest.run_sd, contest)
    if contest.correlation is not None and not 0 <= contest.correlation < 1:
        raise InputError(
            f"The correlation is {contest.correlation}; it must be at least 0 and below 1.",
            field="correlation",
        )
    if contest.items is not None:
        _require_items(contest.items, contest)
    if seed < 0:
        raise InputError(f"The seed is {seed}; it must be 0 or more (--seed).", field="seed")
    if not MIN_DRAWS <= draws <= MAX_DRAWS:
        raise InputError(
            f"draws is {draws:,}; it must be from {MIN_DRAWS} to {MAX_DRAWS:,}.", field="draws"
        )


def _require_choice(field: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {field} {value!r}. Use {name_some(choices)}.", field=field)


def _require_scores(contest: Contest) -> None:
    scores = contest.scores
    if contest.is_baseline.all():
        cause = "every row is a baseline (--baseline)" if len(scores) else "there are no scores"
        raise InputError(f"Nothing to audit: {cause}.", field="baseline" if len(scores) else None)
    for row in np.flatnonzero(~np.isfinite(scores))[:1]:
        raise _bad_score(contest, row, "it must be a finite number")
    if contest.proportion and contest.scale not in FULL_MARKS:
        raise InputError(
            "An unbounded score is no share of n items. Give its standard error (--se).", field="se"
        )
    if contest.proportion:
        full = FULL_MARKS[contest.scale]
        for row in np.flatnonzero(abs(scores / full - 0.5) > 0.5 + _ROUNDING)[:1]:
            raise _bad_score(
                contest,
                row,
                f"a share of items lies between 0 and {'100%' if full > 1 else '1'}. For another "
                "kind of metric, give its standard error (--se) in place of --n",
            )
    if contest.winner is not None and contest.is_baseline[contest.winner]:
        raise InputError(
            f"{contest.names[contest.winner]!r} is both the winner (--winner) and a baseline "
            "(--baseline).",
            field="winner",
        )


def _bad_score(contest: Contest, row: int, rule: str) -> InputError:
    name, role = contest.names[row], "baseline" if contest.is_baseline[row] else "score"
    subject = f"The score of {name!r}" if name else f"The {role}"
    return InputError(f"{subject} is {contest.scores[row]:g}, but {rule}.", field=role)


def _require_tolerance(contest: Contest) -> None:
    within, full = contest.within, FULL_MARKS.get(contest.scale)
    if within is None:
        return
    if not 0 < within < np.inf:
        raise InputError(f"The tolerance is {within:g}; it must be above 0.", field="within")
    if full and within >= full / 2:
        raise InputError(
            f"A tolerance of {within:g} is half of the scale or more, since the scores run from 0 "
            f"to {full:g}. Give it in their units (--within).",
            field="within",
        )


def require_tasks(claims: Hypothesis, count: int) -> None:
    if claims in BY_TASK and count < 2:
        raise InputError(
            "A claim about most or all tasks needs several, and this has one.", field="claims"
        )


def require_coherent(claims: str, within: float | None) -> None:
    """Parity is a claim about a tolerance, and nothing else is."""
    _require_choice("claims", claims, get_args(Hypothesis))
    if claims == "parity" and within is None:
        raise InputError(
            "A claim of parity needs the largest loss that still counts as level (--within).",
            field="within",
        )
    if claims != "parity" and within is not None:
        raise InputError(
            "A tolerance belongs to a claim of parity. Claim that (--claims parity), or leave the "
            "tolerance out (--within).",
            field="within",
        )


def require_one_unit(score: float, baseline: float) -> None:
    """For two shares of items whose scale nobody has stated."""
    if 0 < min(score, baseline) < 1 and 10 < max(score, baseline) <= 100:
        raise InputError(
            f"The score is {score:g} and the baseline {baseline:g}: one looks like a fraction "
            "and the other like a percentage. Give both in one unit, or state the scale.",
            field="baseline",
        )


def require_matched_runs(evidence: Evidence) -> None:
    """Paired runs need the same labels for the winner and those it is named against."""
    given = evidence.contest.runs
    if given is None or not given.paired:
        return
    assert given.values is not None
    have = ~np.isnan(given.values[evidence.source])
    named = evidence.contest.compared is not None
    for row in evidence.opponents[: None if named else 1]:
        if have[row].sum() < FEWEST_RUNS or (have[row] != have[evidence.winner]).any():
            raise InputError(
                f"The runs cannot be paired: {evidence.name(evidence.winner)!r} has "
                f"{have[evidence.winner].sum()} and {evidence.name(row)!r} has {have[row].sum()}, "
                f"of which {(have[row] & have[evidence.winner]).sum()} have the same seed. List "
                "the same seeds for both, or leave them unpaired (--paired).",
                field="paired",
            )


def _require_counts(contest: Contest) -> None:
    if contest.run_count is not None and not FEWEST_RUNS <= contest.run_count <= MAX_K:
        raise InputError(
            f"The number of runs is {contest.run_count:,}, but an SD takes at least 2 (--runs).",
            field="runs",
        )
    runs, stated = contest.runs, contest.run_count
    if runs and stated:
        for row in np.flatnonzero((runs.count > 1) & (runs.count != stated))[:1]:
            raise InputError(
                f"The number of runs is given as {stated:,}, but {contest.names[row]!r} has "
                f"{int(runs.count[row]):,}. Leave it to the table (--runs).",
                field="runs",
            )
    for field, count in (("n", contest.n), ("k", contest.k), ("baseline_k", contest.baseline_k)):
        if count is not None and not 1 <= count <= MAX_K:
            flag = "" if field == "baseline_k" else f" (--{field})"
            raise InputError(
                f"{field} is {count:,}; it must be at least 1 and at most {MAX_K:,}{flag}.",
                field=field,
            )
    listed = int(np.count_nonzero(~contest.is_baseline))
    k = contest.k or listed
    for stage in contest.stages:
        if stage.k > k:
            raise InputError(
                f"The stage {stage.name!r} has {stage.k:,} candidates, more than k ({k:,}).",
                field="k",
            )
    require_enough_tries(k, listed)


def require_enough_tries(k: int, listed: int) -> None:
    if k < listed:
        raise InputError(
            f"k is {k:,}, below the {listed:,} candidates listed. k counts every "
            "candidate tried, baselines excluded: raise --k, or mark baselines with --baseline.",
            field="k",
        )


def _require_noise(field: str, noise: Floats | None, contest: Contest) -> None:
    if noise is None:
        return
    flag = "--" + field.replace("_", "-")
    if noise.shape != contest.scores.shape:
        raise InputError(
            f"{field} has {noise.size:,} values for {contest.scores.size:,} scores.", field=field
        )
    for value in noise[~(np.isfinite(noise) & (noise >= 0))][:1]:
        raise InputError(
            f"{field} is {value:g}; it must be a finite number above 0 ({flag}).", field=field
        )


def _require_items(items: ItemMatrix, contest: Contest) -> None:
    require_within(items.values.size, MAX_ITEM_CELLS, "cells", "Per-item scores")
    for row, column in np.argwhere(np.isinf(items.values))[:1]:
        raise InputError(
            f"The score of {contest.names[row]!r} on item {column + 1:,} is infinite. Give a "
            "number, or leave the cell empty.",
            field="items",
        )
    count = items.values.shape[1]
    for field, labels in (("clusters", items.clusters), ("weights", items.weights)):
        if labels is not None and labels.shape != (count,):
            raise InputError(
                f"{field} has {labels.size:,} values for {count:,} items.", field=field
            )
