"""What score each cost buys, and the cheapest entry that cannot be told from the leader."""

from typing import Any

import numpy as np

from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.sections import CostField, Priced
from bestofk.audits.selection.ranks import Ranking

# Beyond the frontier and the cheapest tied entry, only the leading rows are kept for a chart.
_MOST_POINTS = 300


def cost_figures(evidence: Evidence, ranking: Ranking | None) -> dict[str, Any]:
    """The audit's fields about cost; none where no cost is given."""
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
    tied = [int(row) for row in by_cost if ranking and ranking.may_lead[row]][:1]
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
