"""Boards with per-item scores: pick the winner on some items, and score it on the rest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from bestofk.audits.backtest.trials import SplitTrial, TrialGroup, make_trial, winners_gap
from bestofk.audits.evidence.contest import Contest, ItemMatrix
from bestofk.data.errors import InputError
from bestofk.data.records import Floats

_SIZES = (100, 1000)
_LEAST_ITEMS = 20

# Another tool's estimate of inflation, from candidates x items and a seed.
Peer = Callable[[Floats, int], float]


@dataclass(frozen=True, eq=False)
class ItemBoard:
    """`values` is candidates x items, and higher is better. With no `family`, it has no kin."""

    name: str
    candidates: tuple[str, ...]
    values: Floats
    family: str = ""


def sample_sizes(items: int | None) -> list[int]:
    """How many of a board's items choose the winner: at most half, and few if they are unknown."""
    return sorted({min(items // 2, size) for size in _SIZES}) if items else [_SIZES[0]]


def board_settings(
    board: ItemBoard, splits: int, seed: int, peer: Peer | None
) -> Iterator[TrialGroup]:
    # Both halves of every split must score every candidate on the same items.
    values = board.values[:, ~np.isnan(board.values).any(axis=0)]
    count, items = values.shape
    if count < 2 or items < _LEAST_ITEMS or np.ptp(values) == 0:
        raise InputError(
            f"{board.name}: a back-test needs at least 2 candidates, and {_LEAST_ITEMS} items that "
            f"all of them answered, with scores that vary. This has {count:,} and {items:,}."
        )
    binary = bool(np.isin(values, (0, values.max())).all())
    by_item = np.ascontiguousarray((values / values.max() if binary else values).T)
    totals = by_item.sum(axis=0)

    def trials(n: int) -> Iterator[SplitTrial]:
        generator = np.random.default_rng([seed, n])
        for split in range(splits):
            chosen = by_item[generator.choice(items, n, replace=False)].T
            trial = _trial(chosen, (totals - chosen.sum(axis=1)) / (items - n), binary, split)
            yield replace(trial, peer=peer(chosen, split)) if peer and binary else trial

    for n in sample_sizes(items):
        yield TrialGroup("boards", board.name, board.family or board.name, n, count, trials(n))


def _trial(chosen: Floats, honest: Floats, binary: bool, seed: int) -> SplitTrial:
    scores = chosen.mean(axis=1)
    order = np.argsort(-scores, kind="stable")
    contest = Contest(
        evidence="items",
        names=tuple(map(str, order)),
        scores=scores[order],
        is_baseline=np.zeros(len(order), dtype=bool),
        k=len(order),
        n=chosen.shape[1],
        proportion=binary,
        items=ItemMatrix(chosen[order]),
        scale="fraction" if 0 <= chosen.min() <= chosen.max() <= 1 else "unbounded",
    )
    gap = winners_gap(scores, honest)
    return make_trial(contest, gap, gap - float(np.mean(scores - honest)), seed)
