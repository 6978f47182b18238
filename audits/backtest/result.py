"""A back-test's result. Every figure is in standard errors of the winner's score."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from bestofk.audits.result import METHOD_VERSION
from bestofk.audits.selection.constants import Calibration
from bestofk.data.serial import Serial

# `simulated` boards have real scores and simulated items, and `hidden` ones a hidden test set.
Corpus = Literal["boards", "searches", "simulated", "hidden"]
# A header and its rows, as text.
Table = tuple[tuple[str, ...], Sequence[tuple[str, ...]]]

# What an audit sees at each level of evidence.
LEVELS = {
    "items": "per-item scores",
    "table": "table of scores",
    "top5": "top 5 of k",
    "summary": "summary",
}
# Our estimate at each level, then what it is compared with.
METHOD_LABELS = {
    **{level: f"bestofk, {evidence}" for level, evidence in LEVELS.items()},
    "honestboard": "honestboard, per-item scores",
    "none": "No correction",
    "ceiling": "The ceiling",
}


@dataclass(frozen=True)
class GroupResult(Serial):
    """One board or search at one size, averaged over splits.

    `rmse` is that of each method's adjusted score against the honest one; under `none` it is the
    reported score's. `realised_error` is the Monte Carlo standard error of `realised`, and
    `covered` the share of splits whose range for the estimate holds it.
    """

    corpus: Corpus
    name: str
    n: int | None
    k: int
    realised: float
    realised_error: float
    predicted: dict[str, float]
    rmse: dict[str, float]
    family: str = ""
    covered: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class MethodScore(Serial):
    """Means over cells: the absolute and signed error of predicted inflation, and the RMSE."""

    corpus: Corpus
    method: str
    label: str
    cells: int
    error: float
    bias: float
    rmse: float
    coverage: float | None = None


@dataclass(frozen=True, kw_only=True)
class Backtest(Serial):
    """If `tuned`, each family was predicted with constants fitted on the others, and `constants`
    is the fit on all of them. Otherwise it holds the constants that audits use."""

    scores: tuple[MethodScore, ...]
    cells: tuple[GroupResult, ...]
    constants: dict[Corpus, Calibration]
    tuned: bool
    splits: int
    seed: int
    method: int = METHOD_VERSION

    @property
    def tuning_families(self) -> set[str]:
        return {cell.family for cell in self.cells if cell.corpus != "hidden"}

    def score_table(self) -> Table:
        rows = [
            (
                one.corpus,
                one.label,
                *(f"{one.error:.2f}", f"{one.bias:+z.2f}", f"{one.rmse:.2f}"),
                "-" if one.coverage is None else f"{one.coverage:.0%}",
            )
            for one in self.scores
        ]
        return ("corpus", "estimate", "error", "bias", "RMSE", "covered"), rows

    def cell_table(self) -> Table:
        used = {method for cell in self.cells for method in cell.predicted} - {"none"}
        methods = [method for method in METHOD_LABELS if method in used]
        rows = [
            (
                cell.name,
                f"{cell.n:,}" if cell.n else "-",
                f"{cell.k:,}",
                f"{cell.realised:z.2f} ± {cell.realised_error:.2f}",
                *(
                    f"{cell.predicted[one]:.2f}" if one in cell.predicted else "-"
                    for one in methods
                ),
            )
            for cell in self.cells
        ]
        return ("name", "n", "k", "realised", *methods), rows


def score_methods(cells: tuple[GroupResult, ...]) -> tuple[MethodScore, ...]:
    scores = []
    for corpus in dict.fromkeys(cell.corpus for cell in cells):
        for method, label in METHOD_LABELS.items():
            own = [cell for cell in cells if cell.corpus == corpus and method in cell.predicted]
            if own:
                misses = [cell.predicted[method] - cell.realised for cell in own]
                error, rmse = fmean(map(abs, misses)), fmean(cell.rmse[method] for cell in own)
                covered = fmean(cell.covered[method] for cell in own) if method in LEVELS else None
                figures = error, fmean(misses), rmse, covered
                scores.append(MethodScore(corpus, method, label, len(own), *figures))
    return tuple(scores)
