"""The plain lines under an audit's headline."""

from bestofk.audits.formatting import (
    amount_text,
    and_list,
    count_text,
    interval_text,
    points_text,
    score_text,
)
from bestofk.audits.result import Figures
from bestofk.audits.wording.by_task import tally_line
from bestofk.audits.wording.costs import cheapest_line, unpriced_line
from bestofk.audits.wording.phrases import (
    at_most,
    row_name,
    search_text,
    small_text,
    tries,
)
from bestofk.data.limits import MAX_K

# Inflation below this many SEs is not put into figures.
_NEGLIGIBLE = 0.05
_NAMED_LEADERS = 4


def detail_lines(audit: Figures) -> tuple[str, ...]:
    parts = (_test, tally_line, _budget, _break_even, estimate_line, leaders_line)
    last = (cheapest_line, unpriced_line, _noise, _simulation)
    return tuple(line for part in (*parts, *last) if (line := part(audit)))


def _test(audit: Figures) -> str:
    test, margin = audit.test, ""
    if test is None:
        return ""
    if audit.margin_interval:
        what = "margin" if len(audit.tasks) < 2 else "average margin"
        margin = (
            f" The {what} is {points_text(audit, audit.margin, signed=True)}"
            f"{interval_text(audit, audit.margin_interval)}."
        )
    count = round(test.df or 0, 1)
    df = "" if test.df is None else f", on {count:,g} degree{'s' * (count != 1)} of freedom"
    sides = "two-sided" if audit.rival and audit.claims != "most-tasks" else "one-sided"
    return f"Test: {sides} {test.name}{df}.{margin}"


def _budget(audit: Figures) -> str:
    budget = audit.budget
    if budget.ceiling is None:
        return _ways_to_noise(audit) if audit.verdict == "insufficient" else ""
    if audit.chosen_on == "validation" and budget.k > tries(audit):
        listed = f" Only the {tries(audit):,} listed count as tries." if tries(audit) > 1 else ""
        return (
            f"The winner was chosen among {budget.k:,} candidates on validation data, which buys "
            f"no luck on the reported set.{listed}"
        )
    if budget.k == 1:
        return ""
    luck, ceiling = points_text(audit, budget.expected_luck), points_text(audit, budget.ceiling)
    if audit.rival:
        return (
            f"Among {budget.k:,} equally good candidates, luck alone would put the leader about "
            f"{luck} ahead of the next. The ceiling on its inflation is {ceiling}."
        )
    return (
        f"If all were equally good, {search_text(audit)} would add about {luck} by luck, and "
        f"{ceiling} if they were also independent (the ceiling)."
    )


def _ways_to_noise(audit: Figures) -> str:
    if audit.evidence == "items":
        return "Measuring noise takes at least two items, or clusters, whose scores vary."
    ways = "a standard error, the SD between runs or per-item scores"
    if audit.budget.n:
        return f"Noise does not follow from n here. It takes {ways}."
    return f"A test takes the number of items, {ways}."


def _break_even(audit: Figures) -> str:
    break_even = audit.budget.break_even_k
    if break_even is None or audit.baseline is None or audit.withheld or audit.decided_by_heldout:
        return ""
    if audit.chosen_on == "validation" or (audit.margin or 0) + (audit.within or 0) <= 0:
        return ""
    what = "This lead" if audit.claims == "average" else "This claim"
    if break_even == 0:
        unless = " unless errors are correlated" if audit.verdict == "undecided" else ""
        return f"{what} would not hold even for a single try{unless}."
    if break_even >= MAX_K:
        return f"{what} would hold however many candidates were tried."
    unknown = " How many were is not known." if audit.budget.k_is_lower_bound else ""
    verb = "holds as long as" if audit.verdict == "holds" else "would hold if"
    return f"{what} {verb} {at_most(audit)}.{unknown}"


def estimate_line(audit: Figures) -> str:
    if audit.interval is None:
        return ""
    low, high = (score_text(audit, end) for end in audit.interval)
    if tries(audit) == 1:
        return f"The 95% interval for the true score is {low} to {high}."
    if (audit.inflation or 0) < _NEGLIGIBLE * (audit.budget.se or 0):
        return (
            "Selection probably added little to the score (95% interval for the true score, "
            f"allowing for selection: {low} to {high})."
        )
    return (
        f"Selection probably flatters the score by about {points_text(audit, audit.inflation)}"
        f"{_range(audit)}, which leaves {score_text(audit, audit.adjusted)} "
        f"(95% interval, allowing for selection: {low} to {high})."
    )


def _range(audit: Figures) -> str:
    if audit.inflation_range is None:
        return ""
    low, high = (amount_text(audit, end) for end in audit.inflation_range)
    return f" (likely {low} to {high})"


def leaders_line(audit: Figures) -> str:
    leaders = audit.possible_leaders
    if not leaders or audit.evidence in ("summary", "spread") or len(audit.candidates) < 2:
        return ""
    names = and_list([row_name(name) for name in leaders], _NAMED_LEADERS)
    unlisted = " An unlisted candidate could also be the best." if audit.unlisted_may_lead else ""
    if len(leaders) == 1:
        among = " among those listed" if unlisted else ""
        return f"The only possible leader{among} is {names}.{unlisted}"
    return f"The possible leaders are {names}.{unlisted}"


def _noise(audit: Figures) -> str:
    budget, baseline = audit.budget, audit.baseline
    if budget.se is None:
        return ""
    text = f"One score's standard error is {points_text(audit, budget.se)}"
    if budget.run_sd:
        text += ", run-to-run noise included" if budget.item_se else ", from run-to-run noise alone"
        text += f" ({count_text(budget.runs, 'run')})" if budget.runs else ""
    if baseline and (baseline.inflation or 0) >= _NEGLIGIBLE * budget.se:
        text += (
            f". The baseline was itself the best of {baseline.k:,}, which flatters it by about "
            f"{points_text(audit, baseline.inflation)}"
        )
    return f"{text}."


def _simulation(audit: Figures) -> str:
    errors = audit.monte_carlo_error
    parts = []
    if errors.get("inflation", 0) > 1e-3 * (audit.budget.se or 0):
        parts.append(f"{small_text(audit, errors['inflation'])} in the inflation")
    if errors.get("p_value", 0) > 1e-4:
        parts.append(f"{errors['p_value']:.1g} in p")
    if not parts:
        return ""
    return f"Monte Carlo error from {audit.draws:,} draws is about {' and '.join(parts)}."
