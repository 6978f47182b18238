"""The field: who could be the best, where each could rank, and what each cost buys."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bestofk.audits.evidence.repeats import Mask
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.numerics import ALPHA
from bestofk.audits.result import Standing
from bestofk.audits.sections import CostField, Priced
from bestofk.audits.selection.interval import limits
from bestofk.audits.selection.model import Model

_SHOWN_ROWS = 30
# A board also shows its further possible leaders, up to so many.
_MOST_LEADERS = 200
# Beyond the frontier and the cheapest tied entry, only the leading rows are kept for a chart.
_MOST_POINTS = 300


def field_figures(evidence: Evidence, model: Model | None, holds: bool) -> dict[str, Any]:
    """The audit's fields about its candidates. Without a `model`, they have only their order."""
    scores, units = evidence.scores, evidence.units
    leading = np.arange(min(_SHOWN_ROWS, len(scores)))
    shown = np.union1d(leading, [*evidence.baselines[:_SHOWN_ROWS], evidence.winner]).tolist()
    may_lead, ranks = _rank(model, shown, holds) if model else (np.zeros(len(scores), bool), {})

    def label(row: int) -> str:
        """A summary's rows may have no names."""
        return evidence.name(row) or ("baseline" if evidence.is_baseline[row] else "winner")

    rows = sorted(ranks) or shown
    standings = tuple(
        Standing(
            name=label(row),
            role="baseline" if evidence.is_baseline[row] else "search",
            score=evidence.score(row),
            rank=1 + int(above),
            se=units.points(evidence.se[row]) if model else None,
            interval=units.interval(*limits(evidence, row)) if model else None,
            rank_interval=ranks.get(row),
            possible_leader=bool(may_lead[row]),
        )
        for row, above in zip(rows, np.searchsorted(-scores, -scores[rows]), strict=True)
    )
    return {
        "candidates": standings,
        "possible_leaders": tuple(map(label, np.flatnonzero(may_lead).tolist())),
        "unlisted_may_lead": evidence.hidden > 0 and bool(may_lead[evidence.search[-1]]),
        **_cost_figures(evidence, may_lead),
    }


def _rank(model: Model, shown: list[int], holds: bool) -> tuple[Mask, dict[int, tuple[int, int]]]:
    """The possible leaders, and the best and worst rank of rows shown, unlisted rows counted.

    Multiple comparisons with the best (Hsu 1984), at 2.5% in each direction. A verdict of `holds`
    has itself shown that the opponents are not the best, so they are ruled out too, which is what
    the other 2.5% pays for.
    """
    evidence = model.evidence
    everyone = np.arange(len(evidence.scores))
    total = len(everyone) + evidence.hidden
    if len(everyone) == 1:
        return np.ones(1, dtype=bool), {0: (1, total)}
    # Noise is drawn for the tested rows only, and the top row may be a rival that is not one.
    references, tries = np.split(model.joint.rows, [1]) if model.joint else (everyone, everyone)
    null, _ = model.max_null(references, tries, ALPHA / 2)
    critical = null.critical(total - 1, ALPHA / 2)
    beaten = np.zeros(len(everyone), dtype=bool)
    opposed = np.isin(everyone, evidence.opponents) & holds
    last = evidence.search[-1]
    intervals = {}

    def rows() -> Iterator[int]:
        yield from shown
        if evidence.contest.kind == "leaderboard" and not len(evidence.baselines):
            leaders = np.flatnonzero(~beaten)[:_MOST_LEADERS]
            yield from map(int, np.setdiff1d(leaders, shown))

    for row in rows():
        gaps = model.differences(row, everyone)
        below, above = gaps.ahead() > critical, gaps.behind() > critical
        if row == evidence.winner:
            below |= opposed
        above[evidence.winner] |= opposed[row]
        beaten[below] = True
        beaten[row] |= above.any()
        worst = total - np.count_nonzero(below) - evidence.hidden * below[last]
        intervals[row] = (1 + int(np.count_nonzero(above)), int(worst))
    # Pairs compared on different common items can beat one another in a circle.
    beaten[:] &= not beaten.all()
    return ~beaten, intervals


def _cost_figures(evidence: Evidence, may_lead: Mask) -> dict[str, Any]:
    """What score each cost buys, and the cheapest entry that cannot be told from the leader."""
    costs = evidence.contest.costs
    if costs is None:
        return {}
    # Boards print 0 where a cost was not measured.
    values = costs.values[evidence.source]
    priced = np.flatnonzero(values > 0)
    by_cost = priced[np.argsort(values[priced], kind="stable")]
    frontier: list[int] = []
    for row in map(int, by_cost):
        gain = evidence.scores[row] - evidence.scores[frontier[-1]] if frontier else 1
        if gain > 0 or (gain == 0 and values[row] == values[frontier[-1]]):
            frontier.append(row)
    tied = [int(row) for row in by_cost if may_lead[row]][:1]
    entries = tuple(
        Priced(
            name=evidence.name(row),
            score=evidence.score(row),
            cost=float(values[row]),
            printed=costs.printed[evidence.source[row]],
        )
        for row in sorted({*priced[:_MOST_POINTS].tolist(), *frontier, *tied})
    )
    unpriced = tuple(evidence.name(row) for row in np.flatnonzero(~(values > 0)))
    return {
        "frontier": tuple(map(evidence.name, frontier)),
        "cheapest_tied": evidence.name(tied[0]) if tied else None,
        "costs": CostField(costs.column, entries, unpriced),
    }
