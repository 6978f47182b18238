"""Scores with a known standard error: published, stated, or half of a published interval."""

from bestofk.audits.designs.design import Design, Differences, Scenarios
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import Evidence
from bestofk.data.records import Floats


def difference_variance(own: Floats, theirs: Floats, correlation: Scenarios) -> Floats:
    return (own - theirs) ** 2 + 2 * (1 - correlation) * own * theirs


def stated_run_variance(evidence: Evidence, row: int, others: Rows) -> Floats:
    """Noise between runs that was stated and not estimated. Candidates share none of it."""
    variance: Floats = evidence.run_sd[row] ** 2 + evidence.run_sd[others] ** 2
    return variance * (evidence.runs is None)


def differences(evidence: Evidence, row: int, others: Rows, correlation: Scenarios) -> Differences:
    of_items = difference_variance(evidence.item_se[row], evidence.item_se[others], correlation)
    return Differences(
        test="z test on published intervals" if evidence.contest.from_intervals else "z test",
        estimate=evidence.scores[row] - evidence.scores[others],
        known=of_items + stated_run_variance(evidence, row, others),
    )


DESIGN = Design(
    code="standard_errors",
    sampled="Anything with a standard error or a published 95% interval",
    test="z test; an interval's SE is its half-width over 1.96",
    null="The two true scores are equal.",
    citation="Wald (1943)",
    assumptions=("Each score is about normal, and its standard error is right.",),
    applies=lambda evidence: True,
    differences=differences,
)
