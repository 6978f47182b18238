"""What an experiment found. Scores are fractions, and inflation counts as in an audit."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Agreement = Literal["agrees", "disagrees", "inconclusive"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Mean(Part):
    """A mean over replications and its Monte Carlo standard error, None for a published figure."""

    value: float
    error: float | None = None


class SearchRow(Part):
    """Picking the best of `k` on `n` rows, many times over.

    `realised` is the winner's gap between `reported` and `honest`, less the mean gap of all k.
    `estimate` is the audit's from the fullest evidence, and `by_evidence` that from each level.
    `holds` is the share of audits with that verdict.
    """

    series: str
    n: int
    k: int
    reported: Mean
    honest: Mean
    realised: Mean
    estimate: Mean
    ceiling: Mean
    by_evidence: dict[str, Mean] = {}
    holds: Mean | None = None
    miss: Literal["too high", "too low"] | None = None


class Expectation(Part):
    """Something published or expected, beside what this run measured."""

    code: str
    expected: str
    agreement: Agreement
    sentence: str
    figures: dict[str, Mean] = {}


class Curve(Part):
    """A line whose values are in the units of its labels."""

    title: str
    x_label: str
    y_label: str
    x: tuple[float, ...]
    y: tuple[Mean, ...]


class ExperimentResult(Part):
    """`method` is the version of the audits behind the estimates; `claims` are claims' ids.

    `accuracy` says in words how near the estimates came, and where they missed.
    """

    name: str
    seed: int
    quick: bool
    method: int
    design: str
    rows: tuple[SearchRow, ...]
    accuracy: tuple[str, ...]
    outcomes: tuple[Expectation, ...]
    curves: tuple[Curve, ...] = ()
    claims: tuple[str, ...] = ()
