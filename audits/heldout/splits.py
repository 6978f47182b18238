"""Choose a winner on part of the evidence, and score it on the rest. Higher is better."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bestofk.data.records import Floats

MAX_SPLITS = 4000
# Candidates x splits held in memory at once.
_BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Leads:
    """The winner's mean lead over the `candidates`. `error` is set where splits were sampled."""

    choosing: float
    others: float
    candidates: int
    splits: int
    error: float | None = None


def winners_leads(choosing: Floats, others: Floats) -> Floats:
    """2 x splits, from two arrays of candidates x splits. Tied winners are averaged."""
    best = choosing.max(axis=0)
    winners = choosing >= best - 1e-12 * np.abs(choosing).max()
    elsewhere = (others * winners).sum(axis=0) / winners.sum(axis=0)
    return np.array([best - choosing.mean(axis=0), elsewhere - others.mean(axis=0)])


def mean_leads(choosing: Floats, others: Floats) -> Leads:
    on_choosing, on_others = winners_leads(choosing, others).mean(axis=1)
    return Leads(float(on_choosing), float(on_others), *choosing.shape)


def replay_halves(scores: Floats, weights: Floats, seed: int, picked_share: float = 1.0) -> Leads:
    """Over halves of the columns of `scores`, candidates x families.

    With `picked_share` below 1, only that share of the choosing half is used: the families on
    which the candidates differ most.
    """
    halves, sampled = _halves(scores.shape[1], seed)
    chosen = _widest(halves, scores.std(axis=0), picked_share)
    choosing, others = _normalised(chosen * weights), _normalised(~halves * weights)
    batch = max(_BATCH_CELLS // len(scores), 1)
    leads = np.hstack(
        [
            winners_leads(scores @ choosing[at : at + batch].T, scores @ others[at : at + batch].T)
            for at in range(0, len(halves), batch)
        ]
    )
    error = float(leads.std(axis=1).max() / math.sqrt(len(halves))) if sampled else None
    return Leads(float(leads[0].mean()), float(leads[1].mean()), len(scores), len(halves), error)


def _halves(count: int, seed: int) -> tuple[NDArray[np.bool_], bool]:
    """Every way to take half, or a sample of them. Of an odd count, both sizes are taken."""
    sizes = sorted({count // 2, count - count // 2})
    if math.comb(count, count // 2) * len(sizes) <= MAX_SPLITS:
        subsets = (one for size in sizes for one in combinations(range(count), size))
        return np.array([[place in one for place in range(count)] for one in subsets]), False
    ranks = np.random.default_rng(seed).permuted(np.tile(np.arange(count), (MAX_SPLITS, 1)), axis=1)
    return ranks < np.resize(sizes, MAX_SPLITS)[:, None], True


def _widest(halves: NDArray[np.bool_], spreads: Floats, share: float) -> NDArray[np.bool_]:
    order = np.argsort(-np.round(spreads / (spreads.max() or 1), 9), kind="stable")
    wanted = np.maximum(np.round(halves.sum(axis=1, keepdims=True) * share), 1)
    kept = np.empty_like(halves)
    kept[:, order] = halves[:, order] & (halves[:, order].cumsum(axis=1) <= wanted)
    return kept


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=1, keepdims=True)
    return shares
