"""Searches whose truth is known, audited with held-out scores."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtr

from bestofk.audits.claim.assemble import decide_case
from tests.heldout.cases import case_of, item_results, table_results


@dataclass(frozen=True)
class World:
    """Candidates get an item right where ability plus noise, partly shared, is above zero.

    `spread` is the SD of abilities, and `harder` is taken off each on the held-out set.
    """

    k: int
    n: int
    n_heldout: int
    ability: float = 0.7
    spread: float = 0.0
    correlation: float = 0.0
    harder: float = 0.0
    items: bool = False


WORLDS = {
    "2 equal": World(2, 200, 400),
    "5 equal, per item": World(5, 200, 400, correlation=0.5, items=True),
    "4 unequal, harder set": World(4, 400, 400, spread=0.4, harder=0.6),
    "12 equal": World(12, 100, 2000),
    "24 equal": World(24, 100, 2000),
    "60 equal, correlated": World(60, 200, 400, correlation=0.8),
    "40 unequal, harder set": World(40, 400, 400, spread=0.3, correlation=0.5, harder=0.4),
    "10 near 100%, per item": World(10, 100, 60, ability=1.9, correlation=0.8, items=True),
}


def _draw(rng, abilities, n, correlation):
    """0/1 scores, and the accuracy that each candidate could expect on these very items."""
    shared = abilities[:, None] + correlation**0.5 * rng.normal(size=n)
    own = (1 - correlation) ** 0.5
    return (shared + own * rng.normal(size=shared.shape) > 0) * 1.0, ndtr(shared / own).mean(axis=1)


def _trials(world, count, seed=0):
    """Each trial's `Heldout`, the winner's true luck, and its true held-out margin."""
    rng = np.random.default_rng(seed)
    names = [f"c{row}" for row in range(world.k)]

    def results(task, values):
        if world.items:
            return item_results(task, dict(zip(names, values, strict=True)))
        means = {name: [row.mean()] for name, row in zip(names, values, strict=True)}
        return table_results([task], means, n=values.shape[1])

    for _ in range(count):
        abilities = world.ability + world.spread * rng.normal(size=world.k)
        chosen_on, expected = _draw(rng, abilities, world.n, world.correlation)
        fresh, _ = _draw(rng, abilities - world.harder, world.n_heldout, world.correlation)
        case = case_of(results("old", chosen_on), heldout=results("new", fresh))
        decision = decide_case(case)
        panel, winner, heldout = decision.panel, decision.tasks.winner, decision.held.heldout
        truth = ndtr(abilities - world.harder)
        margin = truth[winner] - truth[names.index(heldout.opponent)]
        yield heldout, panel.fitness[winner] - expected[winner], margin


@cache
def trials(world, count):
    return list(_trials(world, count))


def covered(world, count):
    """How often the two intervals hold the truth, and how often the lead is called replicated."""
    counts = np.zeros(3, int)
    for heldout, luck, margin in trials(world, count):
        counts += [
            heldout.excess_gap_interval[0] <= luck <= heldout.excess_gap_interval[1],
            heldout.margin_interval[0] <= margin <= heldout.margin_interval[1],
            heldout.status == "replicated",
        ]
    return counts.tolist()
