"""A claim under other figures, changed as the terminal's flags would change it.

Every value that a hint names has been tried on the claim, so none is refused or without effect.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bestofk.app.workflows.targets import with_changes
from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case, judge_case
from bestofk.data.claims import Case
from bestofk.data.errors import InputError
from bestofk.data.limits import MAX_K

_ROUND_COUNTS = [digit * 10**power for power in range(13) for digit in (1, 2, 5)]
_TWO_DIGIT_COUNTS = [digits * 10**power for power in range(8) for digits in range(10, 100)]
_CORRELATIONS = [step / 20 for step in range(20)]


@dataclass(frozen=True)
class Dial:
    """The values worth trying for one figure: none, where it has no bearing on the claim.

    `own` is the claim's, if it has just one, and the verdict turns at `edge`.
    """

    steps: Sequence[float]
    own: float | None
    hint: str
    edge: float | None = None


def what_if(case: Case, changes: Mapping[str, Any]) -> Audit:
    return audit_case(with_changes(case, changes))


def dials(case: Case, audit: Audit) -> dict[str, Dial]:
    return {"k": _k(case, audit), "n": _n(case, audit), "correlation": _correlation(case, audit)}


def _verdict(case: Case, path: str, value: float) -> str | None:
    try:
        return judge_case(with_changes(case, {path: value})).verdict
    except InputError:
        return None


def _matters(case: Case, audit: Audit, path: str, value: float) -> bool:
    try:
        other = what_if(case, {path: value})
    except InputError:
        return False
    own, theirs = (
        (one.verdict, one.p_value, one.budget.margin_needed, one.budget.expected_luck)
        for one in (audit, other)
    )
    return own != theirs


def _round_counts(least: int, most: int) -> list[int]:
    return [count for count in _ROUND_COUNTS if least <= count <= min(most, MAX_K)]


def _k(case: Case, audit: Audit) -> Dial:
    budget, edge = audit.budget, audit.budget.break_even_k or 0
    least, most = budget.k_listed, max(100 * budget.k, 10 * edge * (edge < MAX_K), 10_000)
    steps = [least, *_round_counts(least, most)]
    if edge >= least and _verdict(case, "search.k", edge) == "holds":
        if edge >= MAX_K:
            return Dial(steps, budget.k, "It holds at any k.")
        return Dial(steps, budget.k, f"◆ It holds up to k = {edge:,}.", edge)
    if _verdict(case, "search.k", least) == "holds":
        return Dial(steps, budget.k, "")
    listed = f", from the {least:,} listed up," if least > 1 else ""
    return Dial(steps, budget.k, f"No k{listed} would make this margin hold.")


def _n(case: Case, audit: Audit) -> Dial:
    total, sizes = audit.budget.n, {task.n for task in audit.tasks} or {audit.budget.n}
    own = sizes.pop() if len(sizes) == 1 else None
    usual = own or (total or 1000) // max(len(audit.tasks), 1) or 1
    if not _matters(case, audit, "noise.n", 4 * usual + 1):
        counted = "The items are counted from their own scores."
        hint = counted if audit.evidence == "items" else "The noise does not follow from n here."
        return Dial((), own, hint)
    hint = "" if own or not total else f"Blank keeps each task's own, {total:,} in all. "
    first = bisect_left(
        _TWO_DIGIT_COUNTS, True, key=lambda n: _verdict(case, "noise.n", n) == "holds"
    )
    edge = _TWO_DIGIT_COUNTS[first] if first < len(_TWO_DIGIT_COUNTS) else None
    hint += (
        f"◆ It holds from about {edge:,} in each." if edge else "More items would not make it hold."
    )
    least, most = max(min(usual // 20, edge or usual), 10), max(100 * usual, 2 * (edge or 0))
    return Dial(_round_counts(least, most), own, hint, edge)


def _correlation(case: Case, audit: Audit) -> Dial:
    own, path = round(min(max(audit.budget.correlation or 0.0, 0.0), 0.99), 2), "noise.correlation"
    hint = "How alike the candidates' errors are. "
    if not _matters(case, audit, path, 0.9 if own < 0.5 else 0.1):
        return Dial((), own, f"{hint}This claim does not depend on it.")
    at_zero = _verdict(case, path, 0.0)
    first = bisect_left(_CORRELATIONS, True, key=lambda one: _verdict(case, path, one) != at_zero)
    if first == len(_CORRELATIONS):
        return Dial(_CORRELATIONS, own, f"{hint}The verdict is the same at any.")
    edge = _CORRELATIONS[first]
    return Dial(_CORRELATIONS, own, f"{hint}◆ The verdict turns by {edge:.2g}.", edge)
