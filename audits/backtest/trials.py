"""Selections whose outcome is known, and what each method predicts for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bestofk.audits.backtest.result import Corpus
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.standard import standardise
from bestofk.audits.selection.constants import Calibration
from bestofk.audits.selection.inflation import winner_inflation
from bestofk.audits.selection.maxima import expected_max
from bestofk.audits.selection.model import Model
from bestofk.data.observations import clustered_se
from bestofk.data.records import Floats

# Monte Carlo error averages out over the splits, so each needs few draws.
DRAWS = 200
_ROWS_SHOWN = {"top5": 5, "summary": 1}


@dataclass(frozen=True, eq=False)
class SplitTrial:
    """One selection. `models` is what each level of evidence sees of it.

    `gap` is the winner's selection score minus its honest one, and `realised` what is left of
    that after the whole field's gap.
    """

    models: Mapping[str, Model]
    gap: float
    realised: float
    peer: float | None = None

    @property
    def se(self) -> float:
        evidence = self.models["summary"].evidence
        return evidence.units.points(evidence.se[0])

    def predict(self, level: str, constants: Calibration) -> float:
        """The inflation that an audit at this level of evidence gives."""
        model = self.models[level]
        return model.evidence.units.points(winner_inflation(model, constants).value)

    def predictions(self, constants: Calibration) -> dict[str, float]:
        ours = {level: self.predict(level, constants) for level in self.models}
        peers = {} if self.peer is None else {"honestboard": self.peer}
        ceiling = self.se * expected_max(self.models["summary"].evidence.k)
        return ours | peers | {"none": 0.0, "ceiling": ceiling}


def winners_gap(scores: Floats, honest: Floats) -> float:
    """The best score minus its honest one. Tied winners are averaged."""
    return float((scores - honest)[scores == scores.max()].mean())


def make_trial(contest: Contest, gap: float, realised: float, seed: int) -> SplitTrial:
    """Cut the contest, whose rows are best first, down to each lower level of evidence."""
    cuts: dict[str, Contest] = {contest.evidence: contest}
    if contest.evidence != "summary":
        table = _without_items(contest)
        cuts |= {"table": table} | {level: _top(table, rows) for level, rows in _ROWS_SHOWN.items()}
    models = {level: Model(standardise(cut), seed, DRAWS) for level, cut in cuts.items()}
    return SplitTrial(models, gap, realised)


def _without_items(contest: Contest) -> Contest:
    """Graded scores keep the standard errors that a table would print beside them."""
    table = replace(contest, evidence="table", items=None)
    if contest.items is None or contest.proportion:
        return table
    errors = [clustered_se(row) or 1e-12 for row in contest.items.values]
    return replace(table, item_se=np.array(errors))


def _top(table: Contest, rows: int) -> Contest:
    return replace(
        table,
        names=table.names[:rows],
        scores=table.scores[:rows],
        is_baseline=table.is_baseline[:rows],
        item_se=None if table.item_se is None else table.item_se[:rows],
        run_sd=None if table.run_sd is None else table.run_sd[:rows],
    )


@dataclass(frozen=True, eq=False)
class TrialGroup:
    """The trials of one board or search at one size. Those of one `family` are related.

    `trials` may be a generator, so that only one selection's items are in memory at a time.
    """

    corpus: Corpus
    name: str
    family: str
    n: int | None
    k: int
    trials: Iterable[SplitTrial]
