"""The outcome of a contest of two rows, the old and then the new, from one 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bestofk.audits.change.result import POINTS, ChangeAudit, Doubt, Flip, Outcome, Side
from bestofk.audits.designs.paired_items import FEW_DIFFERENCES
from bestofk.audits.designs.result import TestResult
from bestofk.audits.engine import named_test
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.items import NO_SPREAD
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.hypotheses.lead import Ruling, rule_on
from bestofk.audits.numerics import ALPHA
from bestofk.data.errors import InputError
from bestofk.data.records import FULL_MARKS, Floats

OLD, NEW = 0, 1
# An item's task, which is empty where there is only one, and its name.
ItemLabel = tuple[str, str]


def shown_factor(contest: Contest) -> float:
    return 100.0 if contest.scale == "fraction" else 1.0


def judge_change(
    contest: Contest,
    within: float | None,
    labels: Sequence[ItemLabel] = (),
    against_new: Doubt | None = None,
) -> ChangeAudit:
    """The figures, without words. `against_new` withholds each finding for the new side."""
    _require_usable(contest, within)
    factor, sign = shown_factor(contest), -1 if contest.lower_is_better else 1
    missing = np.zeros((2, 1), bool) if contest.items is None else np.isnan(contest.items.values)
    shared = _on_items(contest, ~(missing[OLD] | missing[NEW]))
    ruling = rule_on(shared)
    interval = _interval(ruling) if ruling.test else None
    # Each end also allows for the worst score on the items skipped by the side that it favours.
    if interval and missing[NEW].any():
        interval = min(interval[0], _with_skipped_as_worst(contest, NEW)[0]), interval[1]
    if interval and missing[OLD].any():
        interval = interval[0], max(interval[1], _with_skipped_as_worst(contest, OLD)[1])
    outcome, no_worse, withheld = _decide(ruling, interval, within and within / factor, against_new)
    old, new = (
        Side(contest.names[row], _tidy(shared.scores[row] * factor), int(missing[row].sum()))
        for row in (OLD, NEW)
    )
    gained, lost = _flips(contest, labels)
    design = ruling.test and ruling.test.design
    return ChangeAudit(
        outcome=outcome,
        difference=_tidy(sign * (shared.scores[NEW] - shared.scores[OLD]) * factor),
        interval=interval and (_tidy(interval[0] * factor), _tidy(interval[1] * factor)),
        unit=POINTS if contest.scale in FULL_MARKS else contest.metric or "score",
        within=within,
        no_worse=None if within is None else no_worse,
        withheld=withheld,
        old=old,
        new=new,
        metric=contest.metric,
        lower_is_better=contest.lower_is_better,
        paired=bool(design and design.paired),
        test=named_test(design, ruling.judgement) if design else None,
        n=ruling.evidence.n,
        runs=ruling.evidence.run_count,
        gained=gained,
        lost=lost,
    )


def _tidy(value: float) -> float:
    return float(f"{value:.12g}") + 0.0


def _require_usable(contest: Contest, within: float | None) -> None:
    if within is not None and not 0 < within < math.inf:
        raise InputError(
            f"The tolerance is {within:g}; it must be above 0 (--within).", field="within"
        )
    if within and contest.scale in FULL_MARKS and within >= 100:
        raise InputError(
            f"A tolerance of {within:g} percentage points would pass anything (--within).",
            field="within",
        )
    if contest.items is not None and np.isnan(contest.items.values).any(axis=0).all():
        raise InputError(
            f"{contest.names[OLD]!r} and {contest.names[NEW]!r} have no items in common.",
            field="items",
        )


def _on_items(contest: Contest, kept: np.ndarray, fill: float = math.nan) -> Contest:
    """The contest on some of its items, with `fill` where a score is missing."""
    items = contest.items
    if items is None or not np.isnan(items.values).any():
        return contest
    values = np.nan_to_num(items.values[:, kept], nan=fill)
    weights = None if items.weights is None else items.weights[kept] / items.weights[kept].sum()
    clusters = None if items.clusters is None else items.clusters[kept]
    return replace(
        contest,
        scores=np.average(values, axis=1, weights=weights),
        n=values.shape[1],
        items=replace(items, values=values, weights=weights, clusters=clusters),
    )


def _with_skipped_as_worst(contest: Contest, side: int) -> tuple[float, float]:
    """The interval on all of the other side's items."""
    assert contest.items is not None
    values, full = contest.items.values, FULL_MARKS.get(contest.scale)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if full:
        low, high = min(low, 0.0), max(high, full)
    worst = high if contest.lower_is_better else low
    return _interval(rule_on(_on_items(contest, ~np.isnan(values[1 - side]), worst)))


def _interval(ruling: Ruling) -> tuple[float, float]:
    """The design's own. Where no item moved one way, the exact bound on that side is closer."""
    assert ruling.test is not None
    low, high = ruling.test.interval()
    evidence = ruling.evidence
    if evidence.items and not evidence.run_sd.any():
        moved, unseen = _moves(evidence), _unseen(evidence)
        low = low if (moved < -NO_SPREAD).any() else max(low, -unseen)
        high = high if (moved > NO_SPREAD).any() else min(high, unseen)
    return low, high


def _moves(evidence: Evidence) -> Floats:
    assert evidence.items is not None
    values = evidence.items.values
    moves: Floats = values[evidence.winner] - values[evidence.opponents[0]]
    return moves


def _unseen(evidence: Evidence) -> float:
    """The largest change that could lie wholly in items of a kind that the sample missed."""
    items = evidence.items
    assert items is not None
    units = 1 / items.by_unit(np.ones(items.count)).max()
    reach = 1.0 if evidence.units.bounded else items.span
    return evidence.units.points(reach * (1 - (ALPHA / 2) ** (1 / units)))


def _decide(
    ruling: Ruling,
    interval: tuple[float, float] | None,
    within: float | None,
    against_new: Doubt | None,
) -> tuple[Outcome, bool, Doubt | None]:
    """The outcome, whether a loss of `within` is ruled out, and the doubt that held either back."""
    if interval is None:
        return "unclear", False, None
    low, high = interval
    doubts: list[Doubt] = []

    def shown(margin: float, above: bool) -> bool:
        def shows(test: TestResult, slack: float) -> bool:
            moved = replace(test, margin=margin + (slack if above else -slack))
            return (moved.p_value() if above else moved.p_below()) <= ALPHA / 2

        if not (low > margin if above else high < margin):
            return False
        doubt = (against_new if above else None) or ruling.doubt(shows)
        doubts.extend(filter(None, [doubt]))
        return doubt is None

    better, worse = shown(0.0, above=True), shown(0.0, above=False)
    no_worse = better or (within is not None and shown(-within, above=True))
    if no_worse and within and not better and _may_hide_a_loss(ruling, within):
        no_worse = False
        doubts.append("rare_losses")
    if no_worse and within and shown(within, above=False):
        return "level", True, None
    outcome: Outcome = "better" if better else "worse" if worse and not no_worse else "unclear"
    return outcome, no_worse, doubts[0] if doubts and outcome == "unclear" else None


def _may_hide_a_loss(ruling: Ruling, within: float) -> bool:
    """Small differences say nothing of a collapse on items of a kind that the sample missed.

    An unbounded score has no worst case, so there many differences are trusted.
    """
    evidence, test = ruling.evidence, ruling.test
    if evidence.items is None or evidence.items.two_valued or test is None:
        return False
    few = np.count_nonzero(abs(_moves(evidence)) > NO_SPREAD) <= FEW_DIFFERENCES
    return bool((few or evidence.units.bounded) and test.estimate - _unseen(evidence) <= -within)


def _flips(
    contest: Contest, labels: Sequence[ItemLabel]
) -> tuple[tuple[Flip, ...], tuple[Flip, ...]]:
    if contest.items is None:
        return (), ()
    old, new = contest.items.values
    gains = np.nan_to_num(old - new if contest.lower_is_better else new - old)
    order = np.argsort(-abs(gains), kind="stable")
    least = NO_SPREAD * np.nanmax(abs(contest.items.values))

    def listed(places: np.ndarray) -> tuple[Flip, ...]:
        scores = zip(places.tolist(), old[places].tolist(), new[places].tolist(), strict=True)
        return tuple(Flip(labels[at][1], was, now, labels[at][0]) for at, was, now in scores)

    return listed(order[gains[order] > least]), listed(order[gains[order] < -least])
