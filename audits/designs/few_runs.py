"""A few training runs of each candidate, or their mean, SD and number.

Only the two rows' own SDs count: other rows' say nothing of these. A run that scores several tasks
counts once, by its mean over them. Noise from the items is added where it is known.
"""

from dataclasses import replace

import numpy as np

from bestofk.audits.designs import shares, standard_errors
from bestofk.audits.designs.design import Design, Differences, Scenarios
from bestofk.audits.evidence.repeats import Rows, Runs
from bestofk.audits.evidence.standard import Evidence
from bestofk.data.records import Floats


def welch(runs: Runs, row: int, others: Rows) -> tuple[Floats, Floats]:
    """The variance of each difference in means, and its degrees of freedom.

    Welch's are too bold where the counts differ, and a borrowed SD adds none. There the smaller
    count less one serves, which is safe at any ratio of spreads (Mickey and Brown 1966).
    """
    own, theirs = runs.variance[row], runs.variance[others]
    total, fewer = own + theirs, np.minimum(runs.df[row], runs.df[others])
    alike = (runs.df[others] == runs.df[row]) & (total > 0)
    if runs.borrowed is not None:
        alike &= ~(runs.borrowed[row] | runs.borrowed[others])
    share = own / np.where(alike, total, np.inf)
    return total, fewer / (share**2 + (1 - share) ** 2)


def with_item_noise(
    evidence: Evidence,
    row: int,
    others: Rows,
    correlation: Scenarios,
    test: str,
    measured: Floats,
    df: Floats,
) -> Differences:
    """The differences with the variance `measured` over runs, and what is known of the items'."""
    design = shares.DESIGN if shares.DESIGN.applies(evidence) else standard_errors.DESIGN
    of_items = design.differences(evidence, row, others, correlation)
    name = f"{test}, with item noise" if evidence.item_se[row] else test
    return replace(of_items, test=name, measured=measured, df=df)


def differences(evidence: Evidence, row: int, others: Rows, correlation: Scenarios) -> Differences:
    assert evidence.runs is not None
    variance, df = welch(evidence.runs, row, others)
    return with_item_noise(evidence, row, others, correlation, "Welch's t test", variance, df)


DESIGN = Design(
    code="few_runs",
    sampled="A few runs of each candidate",
    test="Welch's t on the two rows' own SDs; with unequal counts, df is the smaller less one",
    null="The two candidates' runs have the same mean.",
    citation="Welch (1947); Mickey and Brown (1966); Banerjee (1961)",
    assumptions=("Runs are independent and about normal, and none was left out.",),
    applies=lambda evidence: evidence.runs is not None,
    differences=differences,
)
