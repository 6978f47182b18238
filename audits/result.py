"""An audit's figures, and the records that they and its words are made of.

Scores are in the units of the input. `margin` and `inflation` count in the flattering direction,
also where lower is better. Unknown is None.
"""

from dataclasses import dataclass, field
from typing import Literal

from bestofk.audits.sections import (
    AcrossTasks,
    CostField,
    Heldout,
    Population,
    Provenance,
    Replay,
    Stress,
    TaskMargin,
)
from bestofk.audits.sections import Verdict as Verdict
from bestofk.data.records import Basis, ChosenOn, ClaimKind, Hypothesis, Role, Scale
from bestofk.data.serial import Serial

# Raised whenever the same input and seed would give other figures.
METHOD_VERSION = 4

EvidenceLevel = Literal["summary", "spread", "table", "items"]
Severity = Literal["note", "warning", "serious"]

# The claims about single tasks, which then need not share a metric.
BY_TASK: tuple[Hypothesis, ...] = ("most-tasks", "every-task")

# Why a lead is `undecided`, where the cause is not the candidates' unknown correlation.
Withheld = Literal[
    "stand_in_noise",  # a binomial SE, for a score that is no mean over items
    "assumed_direction",  # nothing says whether higher or lower is better
    "ambiguous_size",  # n comes from a name that also stands for a smaller set
    "unknown_column",  # a column that may be no score is part of the average
    "assumed_layout",  # the candidates may be the columns, and the tasks the rows
    "mixed_boards",  # a column seems to part the rows by what they were scored on
    "spread_unit",  # the spreads look like fractions, beside scores in percent
    "odd_score",  # a score looks like a placeholder or a difference, or is in another unit
    "borrowed_spread",  # one row's spread stands in for another's
    "rounding",  # the printed digits' rounding could undo it
    "unlisted_tries",  # the leader's row shows only the best of its tries
    "adaptive_search",  # k does not count an adaptive search's looks
    "unknown_runs",  # it holds at a usual number of runs, and not at the fewest
    "unmatched_runs",  # it holds only if tasks do not share their run's luck
    "missing_items",  # it vanishes if unanswered items count as wrong
    "heldout_disagrees",  # the held-out margin is no lead, and is not decisive
]


@dataclass(frozen=True)
class Baseline(Serial):
    """The baseline to beat. Where it was itself a best of `k`, that side's budget too."""

    name: str | None
    score: float
    k: int = 1
    inflation: float | None = None
    ceiling: float | None = None


@dataclass(frozen=True)
class StageBudget(Serial):
    """What one round of a staged search could buy."""

    name: str
    k: int
    ceiling: float | None
    note: str = ""


@dataclass(frozen=True)
class Budget(Serial):
    """What the search spent, and what that buys by luck.

    `se` is the winner's whole noise, of which `item_se` and `run_sd` are the parts. `correlation`
    is the one used for the estimate: measured with per-item scores, else the kind's default.
    `expected_luck` is the margin that luck alone gives this search on average, at that correlation.
    `se_needed` and `n_needed` are about the noise, and the items, at which this margin would hold.
    `sd_needed` is the SD between runs at which it would, where there is no noise level. `k_tested`
    is the tries that the test allows for: fewer than `k` after a choice on validation data.
    A `break_even_k` of `limits.MAX_K` stands for any k.
    """

    k: int
    k_listed: int
    n: int | None
    se: float | None = None
    ceiling: float | None = None
    margin_needed: float | None = None
    break_even_k: int | None = None
    k_is_lower_bound: bool = False
    expected_luck: float | None = None
    item_se: float | None = None
    run_sd: float | None = None
    correlation: float | None = None
    effective_k: float | None = None
    resolvable_margin: float | None = None
    stages: tuple[StageBudget, ...] = ()
    se_needed: float | None = None
    n_needed: int | None = None
    sd_needed: float | None = None
    k_tested: int | None = None
    runs: int | None = None


@dataclass(frozen=True)
class Standing(Serial):
    """One candidate. `interval` is its own 95% interval, before any allowance for selection."""

    name: str
    role: Role
    score: float
    rank: int
    se: float | None = None
    interval: tuple[float, float] | None = None
    rank_interval: tuple[int, int] | None = None
    possible_leader: bool = False


@dataclass(frozen=True)
class WhatIf(Serial):
    """The budget and verdict at another k or correlation."""

    k: int
    correlation: float
    ceiling: float
    expected_luck: float
    margin_needed: float | None
    verdict: Verdict


@dataclass(frozen=True)
class Sensitivity(Serial):
    k: tuple[WhatIf, ...] = ()
    correlation: tuple[WhatIf, ...] = ()


@dataclass(frozen=True)
class Finding(Serial):
    """One neutral observation, with a stable code and the figures behind its sentence."""

    code: str
    severity: Severity
    message: str
    figures: dict[str, float | int | str | list[str] | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Input(Serial):
    """One thing that the audit rests on, and whether it was reported, derived or assumed."""

    name: str
    value: float | int | str | None
    basis: Basis
    note: str = ""


@dataclass(frozen=True)
class Request(Serial):
    """A question for the authors. `impact`, 0 to 1, is how far the answer may move the verdict."""

    code: str
    question: str
    why: str
    impact: float


@dataclass(frozen=True)
class Wording(Serial):
    """The audit in words. Every screen and report takes its sentences from here.

    `headline` is the verdict in one short sentence and `details` a few plain lines under it.
    `sentence` is fit to quote alone; `paragraph` is the text to copy for a review.
    """

    headline: str = ""
    details: tuple[str, ...] = ()
    sentence: str = ""
    paragraph: str = ""


@dataclass(frozen=True)
class NamedTest(Serial):
    """The test behind the p-value. `design` is its code in `audits.designs`."""

    name: str
    df: float | None
    design: str
    null: str = ""
    citation: str = ""
    assumptions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Judgement(Serial):
    """An audit's verdict, without its estimates, findings or words.

    `k` is the tries that the test allowed for. With no noise level, `n_needed` and `sd_needed` are
    the items, and the SD between runs, at which the lead would hold.
    """

    verdict: Verdict
    behind: bool = False
    margin: float | None = None
    p_value: float | None = None
    test: str | None = None
    df: float | None = None
    k: int = 1
    n: int | None = None
    n_basis: Basis | None = None
    runs: int | None = None
    n_needed: int | None = None
    sd_needed: float | None = None
    withheld: Withheld | None = None
    decided_by_heldout: bool = False


@dataclass(frozen=True, kw_only=True)
class Figures(Serial):
    """The numbers of an audit and all that was noted beside them, from which its words are made.

    With no baseline, `rival` is the runner-up and `margin` is the lead over it. The lower end of
    the 95% `margin_interval` allows for the search. `behind` says that the winner is clearly worse.
    `p_value` is on the reported set, also where the verdict is `decided_by_heldout`.

    `inflation_range` is where the back-test finds inflation about nine times in ten.
    `candidates` holds the leading rows, the winner and the baselines, best first.
    `possible_leaders` names listed rows; `unlisted_may_lead` says that others could be the best.
    With `costs`, the `frontier` names the rows that no other beats for the same cost or less,
    cheapest first, and `cheapest_tied` the cheapest possible leader.
    """

    schema: int = 1
    claim: str | None = None
    evidence: EvidenceLevel
    verdict: Verdict
    behind: bool = False
    withheld: Withheld | None = None
    decided_by_heldout: bool = False
    winner: str | None
    reported: float
    baseline: Baseline | None
    margin: float | None
    margin_interval: tuple[float, float] | None = None
    p_value: float | None
    test: NamedTest | None = None
    inflation: float | None = None
    inflation_range: tuple[float, float] | None = None
    adjusted: float | None = None
    interval: tuple[float, float] | None = None
    possible_leaders: tuple[str, ...]
    budget: Budget
    claims: Hypothesis = "average"
    within: float | None = None
    chosen_on: ChosenOn | None = None
    adaptive: bool = False
    rival: Baseline | None = None
    p_value_typical: float | None = None
    monte_carlo_error: dict[str, float] = field(default_factory=dict)
    kind: ClaimKind = "leaderboard"
    metric: str | None = None
    scale: Scale = "unbounded"
    lower_is_better: bool = False
    candidates: tuple[Standing, ...] = ()
    sensitivity: Sensitivity = Sensitivity()
    tasks: tuple[TaskMargin, ...] = ()
    across_tasks: AcrossTasks | None = None
    population: Population | None = None
    method: int = METHOD_VERSION
    seed: int = 0
    draws: int | None = None
    unlisted_may_lead: bool = False
    frontier: tuple[str, ...] = ()
    cheapest_tied: str | None = None
    costs: CostField | None = None
    heldout: Heldout | None = None
    replays: tuple[Replay, ...] = ()
    stress: tuple[Stress, ...] = ()
    findings: tuple[Finding, ...] = ()
    inputs: tuple[Input, ...] = ()
    provenance: Provenance = field(default_factory=Provenance)
