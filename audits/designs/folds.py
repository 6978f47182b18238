"""The same folds of a cross-validation for every candidate, perhaps repeated.

The variance of the mean of J differences is theirs times 1 / J + 1 / (folds - 1), by the real
layout: five repeats of two folds are far less evidence than ten folds.
"""

import numpy as np

from bestofk.audits.designs.design import Design, Differences, Scenarios
from bestofk.audits.designs.standard_errors import stated_run_variance
from bestofk.audits.evidence.repeats import Rows, spread
from bestofk.audits.evidence.standard import Evidence


def differences(evidence: Evidence, row: int, others: Rows, correlation: Scenarios) -> Differences:
    folds = evidence.folds
    assert folds is not None
    sd = spread(folds.values[row] - folds.values[others])
    # Differences that are all the same show only that the scores are coarse: leave those unpaired.
    unpaired = evidence.item_se[row] ** 2 + evidence.item_se[others] ** 2
    return Differences(
        test="corrected paired t test",
        estimate=evidence.scores[row] - evidence.scores[others],
        known=stated_run_variance(evidence, row, others),
        measured=np.where(sd > 1e-12, sd**2 * folds.variance_factor, unpaired),
        df=np.full(len(others), folds.count - 1.0),
    )


DESIGN = Design(
    code="folds",
    sampled="Folds, perhaps repeated",
    test="Paired t test, corrected for shared training rows by the real layout",
    null="The two candidates have the same expected score on new data.",
    citation="Nadeau and Bengio (2003); Bouckaert and Frank (2004)",
    assumptions=(
        "Both candidates were scored on the same splits.",
        "Two splits' differences correlate by the share of rows held out.",
    ),
    applies=lambda evidence: evidence.folds is not None,
    differences=differences,
    measures_correlation=True,
    paired=True,
)
