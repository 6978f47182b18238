"""Candidates on one score, as given: the input of every audit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bestofk.audits.evidence.repeats import Folds, Mask, Runs
from bestofk.audits.result import EvidenceLevel, StageBudget, Withheld
from bestofk.data.records import FULL_MARKS, Basis, ChosenOn, ClaimKind, Floats, Scale


@dataclass(frozen=True, eq=False)
class ItemMatrix:
    """Per-item scores, candidates x items in the contest's order and units, NaN where missing.

    A candidate's score is the mean of its items under `weights`, which sum to 1 (equal if None).
    `clusters` holds one integer an item.
    """

    values: Floats
    weights: Floats | None = None
    clusters: NDArray[np.intp] | None = None


@dataclass(frozen=True, eq=False)
class Doubts:
    """What was guessed in setting a contest up. No verdict of `holds` may rest on it.

    `scores` are doubts about what the scores mean, and `noise` marks the rows whose item noise is
    a guess. `rounding` is how far each printed score may be off. `fewest_items` is the share of n
    that its smallest other reading leaves. With `partial_noise`, some tasks' noise is left out.
    `tries` is the number that each row is the best of.
    """

    scores: tuple[Withheld, ...] = ()
    noise: Mapping[Withheld, Mask] = field(default_factory=dict)
    rounding: Floats | None = None
    fewest_items: float = 1.0
    partial_noise: bool = False
    tries: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Costs:
    """Each row's cost, NaN where it has none, and the text that it was read from."""

    column: str
    values: Floats
    printed: tuple[str, ...]


def rounding_of(decimals: Floats, counted: int | None, scale: Scale | None) -> Floats:
    """Half a unit of each score's last digit. For shares of `counted` items, digits finer than one
    item give the count itself, and leave no doubt."""
    step = 10.0**-decimals
    if counted and scale in FULL_MARKS:
        step[step * counted <= FULL_MARKS[scale]] = 0
    return step / 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Contest:
    """Scores are finite and in the input's own units and direction.

    Rows that are `is_baseline` are no tries of the search; `compared` narrows them to those that
    the winner must beat. `k` counts the search's candidates, listed or not; None means unreported.
    `winner` is the claimed winner's row, by default the search's best. With `within`, the claim is
    that it is no more than that behind.

    `proportion` says that each score is a share of `n` items, whose noise is binomial. Otherwise
    `item_se` gives that noise, and `of_shares` says that it is a share's, or that of a mean of
    shares. `countable` is false for a metric whose noise no n would give. Noise between runs is
    either known (`run_sd`) or estimated (`runs`); with a stated `run_count`, `run_sd` is an
    estimate too.
    """

    evidence: EvidenceLevel
    names: tuple[str, ...]
    scores: Floats
    is_baseline: Mask
    compared: Mask | None = None
    winner: int | None = None
    within: float | None = None
    k: int | None = None
    k_basis: Basis = "reported"
    k_is_lower_bound: bool = False
    baseline_k: int | None = None
    stages: tuple[StageBudget, ...] = ()
    chosen_on: ChosenOn | None = None
    adaptive: bool = False
    n: int | None = None
    n_basis: Basis = "reported"
    proportion: bool = False
    of_shares: bool = False
    countable: bool = True
    item_se: Floats | None = None
    from_intervals: bool = False
    run_sd: Floats | None = None
    run_count: int | None = None
    runs: Runs | None = None
    folds: Folds | None = None
    items: ItemMatrix | None = None
    correlation: float | None = None
    kind: ClaimKind = "leaderboard"
    scale: Scale = "unbounded"
    lower_is_better: bool = False
    metric: str | None = None
    costs: Costs | None = None
    doubts: Doubts = field(default_factory=Doubts)

    def resized(self, factor: float) -> Self:
        """The same scores on `factor` times the items."""
        return replace(
            self,
            n=self.n and max(round(self.n * factor), 1),
            item_se=None if self.item_se is None else self.item_se / factor**0.5,
        )
