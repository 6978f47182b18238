"""Boards that publish no per-item scores, with a hidden test set or with one score alone."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from bestofk.audits.backtest.boards import sample_sizes
from bestofk.audits.backtest.searches import RecordedSearch, search_settings
from bestofk.audits.backtest.trials import SplitTrial, TrialGroup, make_trial, winners_gap
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.heldout.excess_gap import Noises, fit_field
from bestofk.data.records import Floats

# The part of an answer's variance, on the probit scale, that is the item's difficulty. Right and
# wrong answers then correlate by about 0.6, as the leaders' do on the boards with per-item scores.
_DIFFICULTY = 0.85


def hidden_settings(
    name: str, family: str, scores: Floats, sizes: tuple[int, int], splits: int, seed: int
) -> Iterator[TrialGroup]:
    """`scores` is the development and the test share of each entry, and `sizes` their items.

    Realised inflation is the winner's excess gap, since the drop depends on an entry's level.
    """
    chose, held = scores.T
    noises = Noises(1 / sizes[0], 1 / sizes[1])
    drops = [fit_field(chose, held, row, noises).field_gap for row in range(len(scores))]
    search = RecordedSearch(chose, held + drops, n=sizes[0], kind="leaderboard")
    for setting in search_settings(name, [search], splits, seed):
        yield replace(setting, corpus="hidden", family=family)


def simulated_settings(
    name: str, family: str, shares: Floats, items: int | None, splits: int, seed: int
) -> Iterator[TrialGroup]:
    """The published `shares` are taken as true, and the items are simulated.

    That shows how crowded real boards are at the top, which is all that a summary has to guess.
    It tests no other level of evidence, since those assume such items.
    """
    abilities = ndtri(shares)[:, None]

    def trials(n: int) -> Iterator[SplitTrial]:
        generator = np.random.default_rng([seed, n, len(shares)])
        for _ in range(splits):
            own = math.sqrt(1 - _DIFFICULTY) * generator.standard_normal((len(shares), n))
            answers = math.sqrt(_DIFFICULTY) * generator.standard_normal(n) + own < abilities
            scores = answers.mean(axis=1)
            gap = winners_gap(scores, shares)
            summary = Contest(
                evidence="summary",
                names=("",),
                scores=scores.max(keepdims=True),
                is_baseline=np.array([False]),
                k=len(shares),
                n=n,
                proportion=True,
                scale="fraction",
            )
            yield make_trial(summary, gap, gap - float(np.mean(scores - shares)), seed)

    for n in sample_sizes(items):
        yield TrialGroup("simulated", name, family, n, len(shares), trials(n))
