"""What the atlas's claims say together. Related boards are no independent evidence, so every figure
is a mean over families, and every interval rests on their number."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import get_args

from bestofk.audits.atlas.result import (
    AtlasClaim,
    AtlasSummary,
    FamilyMean,
    Gaps,
    Held,
    Holding,
    Prediction,
)
from bestofk.audits.estimates import Estimate, exact_interval
from bestofk.data.atlas import SecondSet
from bestofk.data.records import FULL_MARKS

Claims = Sequence[AtlasClaim]
# How many held, and of how many.
Count = Callable[[AtlasClaim], tuple[int, int]]


def summarise(claims: Claims) -> AtlasSummary:
    boards = [one for one in claims if one.kind == "leaderboard" and not one.of]
    tested = [one for one in boards if one.verdict != "insufficient"]
    by_set = {
        second: [one for one in claims if one.second_set == second and one.excess_gap is not None]
        for second in get_args(SecondSet)
    }
    return AtlasSummary(
        boards=len(boards),
        searches=sum(one.kind != "leaderboard" for one in claims),
        families=len({one.family for one in claims}),
        untested=len(boards) - len(tested),
        leaders=_holding(tested, lambda one: (one.verdict == "holds", 1)),
        records=_holding(
            [one for one in boards if one.records], lambda one: (one.records_held, one.records)
        ),
        excess_gap={second: _gaps(own) for second, own in by_set.items()},
        prediction=_prediction(
            [one for one in by_set["hidden"] if one.budget.item_se and not one.tuned]
        ),
    )


def in_ses(claim: AtlasClaim, value: float | None) -> float:
    return (value or 0.0) / (claim.budget.se or math.nan)


def _over_families(claims: Claims, figure: Callable[[AtlasClaim], float]) -> FamilyMean:
    """With Student's t interval."""
    by_family = defaultdict(list)
    for claim in claims:
        by_family[claim.family].append(figure(claim))
    mean = Estimate.of_mean([fmean(own) for own in by_family.values()])
    return FamilyMean(mean.value, mean.interval, len(claims), len(by_family))


def _holding(claims: Claims, count: Count) -> Holding:
    return Holding(
        all=_held(claims, count),
        item_noise=_held([one for one in claims if not one.runs_only], count),
        runs_only=_held([one for one in claims if one.runs_only], count),
    )


def _held(claims: Claims, count: Count) -> Held | None:
    """Clopper and Pearson's interval, with each family as one trial that may succeed in part."""
    if not claims:
        return None
    share = _over_families(claims, lambda one: count(one)[0] / count(one)[1])
    held, tested = map(sum, zip(*map(count, claims), strict=True))
    return Held(held, tested, replace(share, interval=exact_interval(share.value, share.families)))


def _gaps(claims: Claims) -> Gaps:
    def points(claim: AtlasClaim) -> float:
        return 100 * (claim.excess_gap or 0.0) / FULL_MARKS[claim.scale]

    shares = [one for one in claims if one.scale in FULL_MARKS]
    sized = [one for one in claims if one.budget.item_se]
    return Gaps(
        points=_over_families(shares, points) if shares else None,
        ses=_over_families(sized, _measured) if sized else None,
        positive=sum(points(one) > 0 for one in shares),
    )


def _measured(claim: AtlasClaim) -> float:
    return in_ses(claim, claim.excess_gap)


def _prediction(claims: Claims) -> Prediction | None:
    def predicted(claim: AtlasClaim) -> float:
        return in_ses(claim, claim.inflation)

    def error(claim: AtlasClaim) -> float:
        return predicted(claim) - _measured(claim)

    if not claims:
        return None
    ends = ((one.excess_gap_interval, one.inflation or 0.0) for one in claims)
    return Prediction(
        predicted=_over_families(claims, predicted),
        measured=_over_families(claims, _measured),
        error=_over_families(claims, error),
        absolute_error=_over_families(claims, lambda one: abs(error(one))).value,
        absolute_error_of_none=_over_families(claims, lambda one: abs(_measured(one))).value,
        inside=sum(span[0] <= estimate <= span[1] for span, estimate in ends if span),
    )
