"""The selection budget, and how it moves with k and correlation."""

import math
from collections.abc import Callable
from dataclasses import replace

from scipy.special import ndtr, stdtrit

from bestofk.audits.designs.result import TestResult
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.numerics import binomial_se, first_reaching
from bestofk.audits.result import Budget, Sensitivity, Verdict, WhatIf
from bestofk.audits.selection.maxima import (
    expected_lead,
    expected_max,
    independent_tries,
    max_test_critical,
)
from bestofk.audits.selection.model import Model
from bestofk.audits.selection.nulls import MaxNull, RankNull
from bestofk.data.limits import MAX_K

# The verdict after a search of k, at an assumed correlation if one is given.
VerdictAt = Callable[[int, TestResult | None], Verdict]

_K_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_CORRELATION_STEPS = tuple(step / 10 for step in range(10))


def selection_budget(evidence: Evidence, model: Model | None) -> Budget:
    """Without a model there is no noise level, and the budget says what it would have to be."""
    contest, se = evidence.contest, evidence.units.points(evidence.se[evidence.winner])
    unknown = contest.k is None or contest.k_is_lower_bound or contest.adaptive
    budget = Budget(
        k=contest.k or evidence.k,
        k_listed=len(evidence.search),
        n=evidence.n,
        k_is_lower_bound=unknown and contest.chosen_on != "validation",
        stages=tuple(
            replace(stage, ceiling=se * expected_max(evidence.tries(stage.k)) if se else None)
            for stage in contest.stages
        ),
        k_tested=evidence.k,
        runs=evidence.run_count,
    )
    return _with_noise(budget, model) if model else _with_noise_needed(budget, evidence)


def _with_noise_needed(budget: Budget, evidence: Evidence) -> Budget:
    """The SE, items or SD between runs, alike for the two rows, at which the lead would hold."""
    if evidence.margin is None:
        return budget
    contest, units, k = evidence.contest, evidence.units, evidence.k
    lead = evidence.margin + (contest.within or 0.0) / units.size
    # The least lead that the printed digits allow, if they allow no tie.
    least = lead - evidence.rounding_slack(evidence.opponents[0]) / units.size
    lead = least if least > 1e-12 else lead
    if lead <= 0:
        return budget
    over_baseline = len(evidence.baselines) > 0
    z = (MaxNull() if over_baseline else RankNull()).critical(k)
    se = sd = lead / (z * math.sqrt(2))
    if runs := contest.run_count:
        of_runs = MaxNull(0.0).critical(k) if over_baseline else z
        sd = lead / (stdtrit(2 * (runs - 1), ndtr(of_runs)) * math.sqrt(2 / runs))
    n = None
    if units.bounded and contest.countable:
        middle = evidence.scores[evidence.winner] - evidence.margin / 2
        # Solves lead - 1 / n = reach / √n, the score test with its continuity correction.
        reach = z * math.sqrt(2 * middle * (1 - middle))
        n = math.ceil(((reach + math.sqrt(reach**2 + 4 * lead)) / (2 * lead)) ** 2)
    return replace(budget, se_needed=units.points(se), n_needed=n, sd_needed=units.points(sd))


def _with_noise(budget: Budget, model: Model) -> Budget:
    evidence, strict = model.evidence, model.strict
    points, winner = evidence.units.points, evidence.winner
    [needed] = _margins_needed(model, [evidence.k])
    se_needed = n_needed = None
    if strict and strict.estimate > strict.margin and needed > strict.margin:
        shrink = (strict.estimate - strict.margin) / (needed - strict.margin)
        se_needed = points(evidence.se[winner]) * shrink
        n_needed = _items_needed(evidence, shrink)
    return replace(
        budget,
        se=points(evidence.se[winner]),
        ceiling=_ceiling(evidence, evidence.k),
        margin_needed=needed,
        break_even_k=allowed_search(evidence, strict.break_even_k()) if strict else None,
        expected_luck=_expected_luck(evidence, evidence.k, model.correlation),
        item_se=points(evidence.item_se[winner]) or None,
        run_sd=points(evidence.run_sd[winner]) or None,
        correlation=model.correlation,
        effective_k=_effective_k(model),
        resolvable_margin=model.resolvable_margin(),
        se_needed=se_needed,
        n_needed=n_needed,
    )


def sensitivity(model: Model, budget: Budget, verdict_at: VerdictAt) -> Sensitivity:
    """At another correlation, the margin needed is what per-item scores showing it would ask."""
    evidence = model.evidence

    def what_if(
        k: int, correlation: float, needed: float | None, assumed: TestResult | None
    ) -> WhatIf:
        tries = evidence.tries(k)
        return WhatIf(
            k=k,
            correlation=correlation,
            ceiling=_ceiling(evidence, tries),
            expected_luck=_expected_luck(evidence, tries, correlation),
            margin_needed=needed,
            verdict=verdict_at(tries, assumed),
        )

    k, break_even = budget.k, budget.break_even_k or 0
    edge = (break_even, break_even + 1) if 0 < break_even < MAX_K else ()
    counts = sorted({*_K_STEPS, *edge, k, min(10 * k, MAX_K)})
    by_k = zip(counts, _margins_needed(model, list(map(evidence.tries, counts))), strict=True)
    correlations = sorted({*_CORRELATION_STEPS, round(_usable(model.correlation), 6)})
    if evidence.folds or model.strict is None:
        by_correlation = [what_if(k, one, budget.margin_needed, None) for one in correlations]
    else:
        tests = [model.at_correlation(one) for one in correlations]
        needed = model.margins_needed(tests, correlations, evidence.k)
        by_correlation = [what_if(k, *one) for one in zip(correlations, needed, tests, strict=True)]
    return Sensitivity(
        k=tuple(what_if(count, model.correlation, margin, None) for count, margin in by_k),
        correlation=tuple(by_correlation),
    )


def _usable(correlation: float) -> float:
    return min(max(correlation, 0.0), 0.999)


def _ceiling(evidence: Evidence, k: int) -> float:
    return evidence.units.points(expected_max(k) * evidence.se[evidence.winner])


def _expected_luck(evidence: Evidence, k: int, correlation: float) -> float:
    over_rival = len(evidence.opponents) > 0 and not len(evidence.baselines)
    luck = expected_lead(max(k, 2)) if over_rival else expected_max(k)
    return evidence.units.points(luck * evidence.own_sd(_usable(correlation))[evidence.winner])


def allowed_search(evidence: Evidence, tries: int) -> int:
    """The largest k, where a claim holds for so many tries. Validation data leaves k no say."""
    if evidence.contest.chosen_on == "validation":
        return MAX_K if tries >= evidence.k else 0
    return tries


def _margins_needed(model: Model, tries: list[int]) -> list[float]:
    evidence, test = model.evidence, model.strict
    if test is None:
        return [evidence.units.points(_over_any_baseline(evidence, k)) for k in tries]
    return test.margins_at([test.null.critical(k) for k in tries])


def _over_any_baseline(evidence: Evidence, k: int) -> float:
    """With nothing to compare with: how far behind a baseline, measured alike, would have to be."""
    score, se = evidence.scores[evidence.winner], float(evidence.se[evidence.winner])
    critical, n = max_test_critical(k), evidence.binomial_n
    if n is None:
        return critical * se

    def in_ses(margin: float) -> float:
        pooled = float(binomial_se(score - min(margin, score) / 2, n))
        return (margin - 1 / n) / math.hypot(pooled, evidence.run_sd[evidence.winner])

    return first_reaching(in_ses, critical, critical * se, se)


def _items_needed(evidence: Evidence, shrink: float) -> int | None:
    """About how many items would bring the noise down by `shrink`; more items leave run noise."""
    winner = evidence.winner
    room = (evidence.se[winner] * shrink) ** 2 - evidence.run_sd[winner] ** 2
    if evidence.n is None or room <= 0 or not evidence.item_se[winner]:
        return None
    needed = evidence.n * evidence.item_se[winner] ** 2 / room
    return math.ceil(round(needed, 3)) if needed < MAX_K else None


def _effective_k(model: Model) -> float | None:
    """The number of independent candidates that would buy as much luck as these do."""
    evidence, joint = model.evidence, model.joint
    if joint is None:
        return None
    drawn = len(joint.places(evidence.search))
    if drawn > 1:
        share = joint.luck(evidence.search).value / expected_max(drawn)
    else:
        share = math.sqrt(1 - _usable(model.correlation))
    return min(independent_tries(share * expected_max(evidence.k)), float(evidence.k))
