"""Many tasks, perhaps under different metrics: only who wins each one counts."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from scipy.special import bdtrc

from bestofk.audits.designs.design import Description
from bestofk.audits.evidence.repeats import Mask, Rows
from bestofk.data.records import Floats

_MOST_SPLITS = 20_000


def sign_tail(wins: int, ties: int, losses: int) -> float:
    """The chance of so many wins, were each as likely as a loss.

    Ties are left out, unless the wins are no majority with them: then they count as losses.
    """
    tried = wins + losses + (ties if wins <= ties + losses else 0)
    return float(bdtrc(wins - 1, tried, 0.5)) if wins else 1.0


@dataclass(frozen=True)
class Splits:
    """Ours match or beat the others' best on `wins` tasks, as do `as_good` of `count` splits.

    Those are all the ways to split the rows if `exact`, and otherwise random ones.
    """

    wins: int
    as_good: int
    count: int
    exact: bool

    @property
    def p_value(self) -> float:
        return self.as_good / self.count if self.exact else (self.as_good + 1) / (self.count + 1)


def splits_as_good(merits: Floats, is_ours: Mask, seed: int) -> Splits:
    """Tests "the best of ours wins m of M tasks" by permuting which rows are ours."""
    tops, rows, others = merits == merits.max(axis=0), len(merits), int((~is_ours).sum())
    wins = int(tops[is_ours].any(axis=0).sum())
    fewer = min(others, rows - others)
    exact = fewer < 20 and comb(rows, fewer) <= _MOST_SPLITS
    counts = _wins_by_split(tops, others, exact, seed)
    return Splits(wins, int((counts >= wins).sum()), len(counts), exact)


def _wins_by_split(tops: Mask, baselines: int, exact: bool, seed: int) -> Rows:
    """The search loses a task only if every row that tops it is drawn as a baseline."""
    rows = len(tops)
    contenders = np.flatnonzero(tops.any(axis=1))
    if exact:
        drawn = np.array([np.isin(contenders, one) for one in combinations(range(rows), baselines)])
    else:
        generator = np.random.default_rng(seed)
        how_many = generator.hypergeometric(
            baselines, rows - baselines, len(contenders), _MOST_SPLITS
        )
        order = generator.permuted(np.tile(np.arange(len(contenders)), (_MOST_SPLITS, 1)), axis=1)
        drawn = order < how_many[:, None]
    wins: Rows = ((~drawn).astype(float) @ tops[contenders] > 0).sum(axis=1)
    return wins


DESIGN = Description(
    code="task_signs",
    sampled="Tasks, for a claim about most of them",
    test="Sign test that counts each family of tasks once",
    null="The winner beats its strongest opponent on half of such tasks at most.",
    citation="Demšar (2006)",
    assumptions=("Families of tasks are independent, and were not picked for their results.",),
)
