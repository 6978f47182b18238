"""The atlas's figures. A claim's are in its board's units; the summary's in points or SEs."""

from dataclasses import dataclass

from bestofk.audits.audit import Audit
from bestofk.audits.result import (
    METHOD_VERSION,
    Baseline,
    Budget,
    EvidenceLevel,
    Input,
    Verdict,
    Wording,
)
from bestofk.data.atlas import SecondSet
from bestofk.data.records import Basis, ClaimKind, Scale
from bestofk.data.serial import Serial

# What a claim of the atlas takes from its audit as it is.
OF_AUDIT = (
    "kind", "evidence", "metric", "scale", "lower_is_better", "winner", "reported", "baseline",
    "rival", "margin", "verdict", "behind", "decided_by_heldout", "budget", "inflation",
    "inflation_range",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class AtlasClaim(Serial):
    """The headline of one recipe's audit, with no score but the winner's and its opponent's.

    `excess_gap` is on the `second_set`. `records` counts the board's new bests that could be
    tested. `tuned` says that the claim's family helped to fit the estimate of inflation, and `of`
    that it is a second reading of that board.
    """

    id: str
    title: str
    citation: str
    origin: str
    caveats: tuple[str, ...]
    family: str
    of: str | None
    kind: ClaimKind
    evidence: EvidenceLevel
    metric: str | None
    scale: Scale
    winner: str | None
    reported: float
    lower_is_better: bool
    baseline: Baseline | None
    rival: Baseline | None
    margin: float | None
    verdict: Verdict
    behind: bool
    decided_by_heldout: bool
    headline: str
    budget: Budget
    n_basis: Basis | None
    inflation: float | None
    inflation_range: tuple[float, float] | None
    second_set: SecondSet | None
    excess_gap: float | None
    excess_gap_interval: tuple[float, float] | None
    records: int
    records_held: int
    tuned: bool

    @property
    def audit(self) -> Audit:
        """As much of the audit as is shipped, for whatever shows an audit's headline."""
        return Audit(
            **{name: self[name] for name in OF_AUDIT},
            p_value=None,
            adjusted=None,
            interval=None,
            possible_leaders=(),
            inputs=(Input("n", self.budget.n, self.n_basis),) if self.n_basis else (),
            wording=Wording(self.headline),
        )

    @property
    def runs_only(self) -> bool:
        """Whether luck with the test items is missing from the noise."""
        return bool(self.budget.se and not self.budget.item_se)


@dataclass(frozen=True)
class FamilyMean(Serial):
    """A mean over families of each family's own mean. `interval` is 95%, and needs two of them."""

    value: float
    interval: tuple[float, float] | None
    boards: int
    families: int


@dataclass(frozen=True)
class Held(Serial):
    """`share` counts each family once, so it need not be `held` over `tested`."""

    held: int
    tested: int
    share: FamilyMean


@dataclass(frozen=True)
class Holding(Serial):
    """All that could be tested, and those apart by the noise that they were tested against."""

    all: Held | None
    item_noise: Held | None
    runs_only: Held | None


@dataclass(frozen=True)
class Gaps(Serial):
    """The excess gap on one kind of second set. SEs are known only with the items' noise.

    `positive` counts the boards, of those in `points`, whose winner drops more than its field.
    """

    points: FamilyMean | None
    ses: FamilyMean | None
    positive: int


@dataclass(frozen=True)
class Prediction(Serial):
    """In SEs, on hidden test sets that tuned nothing. `error` is predicted minus measured.

    `inside` counts the boards whose gap's own interval holds the prediction.
    """

    predicted: FamilyMean
    measured: FamilyMean
    error: FamilyMean
    absolute_error: float
    absolute_error_of_none: float
    inside: int


@dataclass(frozen=True, kw_only=True)
class AtlasSummary(Serial):
    """`untested` counts the leaders whose noise is unknown."""

    boards: int
    searches: int
    families: int
    untested: int
    leaders: Holding
    records: Holding
    excess_gap: dict[SecondSet, Gaps]
    prediction: Prediction | None


@dataclass(frozen=True, kw_only=True)
class Atlas(Serial):
    claims: tuple[AtlasClaim, ...]
    summary: AtlasSummary
    method: int = METHOD_VERSION
