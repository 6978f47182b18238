"""Numbers and labels as every screen and report shows them.

An audit keeps the input's units. People are shown fractions as percent, and differences on either
scale as points.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from bestofk.audits.result import EvidenceLevel, Figures, Verdict, Withheld
from bestofk.data.records import Scale

UNKNOWN = "unknown"
BEHIND = "Behind"

VERDICT_LABELS: dict[Verdict, str] = {
    "holds": "Holds",
    "undecided": "Undecided",
    "within_luck": "Within luck",
    "insufficient": "Insufficient evidence",
}

EVIDENCE_LABELS: dict[EvidenceLevel, str] = {
    "summary": "Summary",
    "spread": "Summary and spreads",
    "table": "Table of scores",
    "items": "Per-item scores",
}

# Each completes "The verdict is undecided because".
WITHHELD_REASONS: dict[Withheld, str] = {
    "stand_in_noise": "the noise of this metric does not follow from the number of items",
    "assumed_direction": "it is not stated whether higher or lower is better",
    "ambiguous_size": "the benchmark's name may stand for a smaller set of items",
    "unknown_column": "it is unclear which columns are the scores",
    "assumed_layout": "it is unclear whether the rows or the columns are the candidates",
    "mixed_boards": "the rows may have been scored on different data",
    "spread_unit": "the spreads may be fractions beside scores in percent",
    "odd_score": "a score may be a placeholder, a difference or in another unit",
    "borrowed_spread": "only one of the two scores has a spread",
    "rounding": "the rounding of the printed digits could undo the lead",
    "unlisted_tries": "the leader is the best of its own tries, which could have bought the lead",
    "adaptive_search": "an adaptive search can buy more than its number of tries says",
    "unknown_runs": "the number of runs is not given, and two would be too few",
    "unmatched_runs": "the tasks may share their run's luck, which only per-run scores would show",
    "missing_items": "the lead vanishes if unanswered items count as wrong",
    "heldout_disagrees": "the held-out data shows no lead, though it does not rule one out",
}

_MAX_DECIMALS = 10


def verdict_label(audit: Figures) -> str:
    """A winner that is clearly worse, or a claim that is no lead, is not "within luck"."""
    if audit.verdict == "within_luck" and audit.behind:
        return BEHIND
    lost = audit.decided_by_heldout or audit.claims in ("parity", "every-task")
    return "Not shown" if audit.verdict == "within_luck" and lost else VERDICT_LABELS[audit.verdict]


def display_value(audit: Figures, value: float) -> float:
    """A score or difference in the units that people see, and that `unit_label` names."""
    return value * 100 if audit.scale == "fraction" else value


def unit_label(audit: Figures, difference: bool = False) -> str:
    """The title of an axis of `display_value`s: scores, or differences between them."""
    metric = audit.metric or "score"
    if audit.scale == "unbounded":
        return f"difference in {metric}" if difference else metric
    return "percentage points" if difference else f"{metric} (%)"


def score_text(audit: Figures, value: float | None) -> str:
    """`95.6%`, with digits enough for the SE and to tell the winner from its opponent."""
    if value is None:
        return UNKNOWN
    unit = "" if audit.scale == "unbounded" else "%"
    return _number(display_value(audit, value), _decimals(audit)) + unit


def amount_text(audit: Figures, difference: float, signed: bool = False) -> str:
    """A difference without its unit."""
    sign = "+" if signed and difference > 0 else ""
    return sign + _number(display_value(audit, difference), _decimals(audit))


def points_text(audit: Figures, difference: float | None, signed: bool = False) -> str:
    """`0.6 points`, or a bare number for an unbounded metric."""
    if difference is None:
        return UNKNOWN
    return amount_text(audit, difference, signed) + (
        "" if audit.scale == "unbounded" else " points"
    )


def interval_text(audit: Figures, interval: tuple[float, float] | None, before: str = "") -> str:
    """` (95% interval -0.4 to +0.9)`, or nothing. `before` opens the bracket."""
    if interval is None:
        return ""
    low, high = (amount_text(audit, end, signed=True) for end in interval)
    return f" ({before}95% interval {low} to {high})"


def in_scale(audit: Figures, scale: Scale | None) -> Figures:
    """Figures to format by, for scores that are not in the audit's own units."""
    if scale is None:
        return audit
    budget = replace(audit.budget, se=None, margin_needed=None)
    reported = 0.1 if scale == "fraction" else 10.0
    return replace(audit, scale=scale, budget=budget, margin=None, reported=reported)


def p_text(p: float | None) -> str:
    """`p = 0.047`. Rounding never carries a value across 0.05."""
    if p is None:
        return f"p {UNKNOWN}"
    if p < 0.001:
        return "p < 0.001"
    if p > 0.99:
        return "p > 0.99"
    decimals = 2 if p >= 0.1 else 3
    while p != 0.05 and round(p, decimals) == 0.05 and decimals < _MAX_DECIMALS:
        decimals += 1
    return f"p = {p:.{decimals}f}"


def count_text(count: int, noun: str) -> str:
    """`1 item`, `1,062 candidates`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def and_list(parts: Sequence[str], limit: int = 4, separator: str = ", ") -> str:
    """`a, b and c`, or the first few and a count of the rest."""
    shown = [*parts[:limit], f"{len(parts) - limit:,} more"] if len(parts) > limit else [*parts]
    if len(shown) < 2:
        return "".join(shown)
    return f"{separator.join(shown[:-1])}{separator.strip(', ')} and {shown[-1]}"


def _decimals(audit: Figures) -> int:
    """Two digits of the SE; more if the margin, or its gap to the margin needed, would vanish."""
    se, margin, needed = audit.budget.se, audit.margin, audit.budget.margin_needed
    if se:
        decimals = 1 - _magnitude(display_value(audit, se))
    else:
        decimals = 3 - _magnitude(display_value(audit, audit.reported) or 1)
    decimals = max(decimals, 0)
    most = decimals + _MAX_DECIMALS
    if margin:
        decimals = max(decimals, -_magnitude(display_value(audit, margin)))
    if margin and needed:
        pair = display_value(audit, margin), display_value(audit, needed)
        while round(pair[0], decimals) == round(pair[1], decimals) and decimals < most - 7:
            decimals += 1
    return min(decimals, most)


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)) + 1e-9)


def _number(value: float, decimals: int) -> str:
    if decimals > _MAX_DECIMALS and abs(value) < 1e-4:
        return f"{value:.3g}"
    return f"{value:.6g}" if abs(value) >= 1e15 else f"{value:z,.{decimals}f}"
