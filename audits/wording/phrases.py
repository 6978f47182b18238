"""The parts that an audit's sentences share."""

from decimal import ROUND_DOWN, Context

from bestofk.audits.formatting import display_value
from bestofk.audits.result import Figures
from bestofk.data.limits import MAX_K


def winner_name(audit: Figures) -> str:
    return name_or(audit.winner, "the winner")


def opponent_name(audit: Figures) -> str:
    if audit.baseline:
        return name_or(audit.baseline.name, "the baseline")
    return name_or(audit.rival.name if audit.rival else None, "the runner-up")


def is_named(name: str | None, role: str) -> bool:
    """Whether a row is called by more than its role, such as `the baseline`."""
    return bool(name) and role not in (name, f"the {name}".lower())


def name_or(name: str | None, role: str) -> str:
    """A row that is called by its role reads better with the article."""
    return row_name(name) if name and is_named(name, role) else role


def row_name(name: str) -> str:
    return f"candidate {name}" if name.isdigit() else name


def tries(audit: Figures) -> int:
    """Those that the test allowed for."""
    return audit.budget.k_tested or audit.budget.k


def search_text(audit: Figures) -> str:
    least = "at least " if audit.budget.k_is_lower_bound else ""
    k = tries(audit)
    return "a single try" if k == 1 else f"picking the best of {least}{k:,} candidates"


def is_selected(audit: Figures) -> bool:
    """Whether the test allows for a search; a leader's test against its rivals needs none."""
    return audit.baseline is not None and tries(audit) > 1


def noise_name(audit: Figures) -> str:
    return "noise" if audit.budget.item_se or not audit.budget.run_sd else "run-to-run noise"


def rests_on_k(audit: Figures) -> bool:
    """A larger k than is known could overturn the verdict."""
    unknown = audit.budget.k_is_lower_bound and not audit.decided_by_heldout
    return unknown and audit.verdict == "holds" and (audit.budget.break_even_k or 0) < MAX_K


def at_most(audit: Figures) -> str:
    count = audit.budget.break_even_k or 0
    if count == 1:
        return "only one candidate was tried"
    return f"no more than {rough_count(count)} candidates were tried"


def proviso(audit: Figures) -> str:
    return f", provided {at_most(audit)}" if rests_on_k(audit) else ""


def rough_count(count: int, up: bool = False) -> str:
    """Large counts are known only roughly: keep two digits, rounding to the safe side."""
    step = 10 ** (len(str(count)) - 2) if count >= 10_000 else 1
    return f"{(-(-count // step) if up else count // step) * step:,}"


def small_text(audit: Figures, difference: float) -> str:
    """A difference that may lie below the audit's usual digits, cut to two of its own."""
    unit = "" if audit.scale == "unbounded" else " points"
    cut = Context(prec=2, rounding=ROUND_DOWN).create_decimal(
        f"{display_value(audit, difference):.12g}"
    )
    return f"{float(cut):g}{unit}"
