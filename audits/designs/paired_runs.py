"""Runs that share their seeds, and so their luck, because the claim says so.

Equal seed numbers alone do not pair two programs.
"""

import numpy as np

from bestofk.audits.designs.design import Design, Differences, Scenarios
from bestofk.audits.designs.few_runs import welch, with_item_noise
from bestofk.audits.evidence.repeats import Rows, Runs, spread
from bestofk.audits.evidence.standard import Evidence
from bestofk.data.records import Floats


def run_variance(runs: Runs, row: int, others: Rows) -> tuple[Floats, Floats]:
    """The variance of each difference in means, and its degrees of freedom.

    A row with other seeds is left unpaired. So is one whose differences are all the same, which
    shows only that the scores are coarse.
    """
    variance, df = welch(runs, row, others)
    if not runs.paired or runs.values is None:
        return variance, df
    own, theirs = runs.values[row], runs.values[others]
    sd = np.nan_to_num(spread(own - theirs))
    matched = (np.isnan(theirs) == np.isnan(own)).all(axis=1)
    varies = matched & (sd > 1e-12)
    count = runs.df[row] + 1
    return np.where(varies, sd**2 / count, variance), np.where(matched, count - 1, df)


def differences(evidence: Evidence, row: int, others: Rows, correlation: Scenarios) -> Differences:
    assert evidence.runs is not None
    variance, df = run_variance(evidence.runs, row, others)
    return with_item_noise(evidence, row, others, correlation, "paired t test", variance, df)


DESIGN = Design(
    code="paired_runs",
    sampled="The same seeds for both, where the claim says that they pair",
    test="Paired t test on the differences by seed",
    null="The mean difference between runs of the same seed is zero.",
    citation="Student (1908); Banerjee (1961)",
    assumptions=("Differences by seed are independent and about normal.",),
    applies=lambda evidence: evidence.runs is not None and evidence.runs.paired,
    differences=differences,
    paired=True,
)
