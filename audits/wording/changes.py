"""Why an audit made under an older method comes out otherwise today."""

import math
from collections.abc import Iterator

from bestofk.audits.formatting import WITHHELD_REASONS
from bestofk.audits.result import Figures, Standing
from bestofk.audits.sections import Heldout

_BY_DESIGN = {
    "few_runs": (
        "Runs are now compared by Welch's t test on the two rows' own SDs, each run counted once "
        "over all its tasks. Before, other rows' SDs were pooled in and a widened z test was used."
    ),
    "paired_runs": "Runs that share their seeds are now compared by a paired t test.",
    "folds": (
        "Folds are now paired, and compared by the corrected t test at their real layout. Before, "
        "the candidates were taken as independent."
    ),
    "paired_items": (
        "Per-item scores are now compared over all the items that both answered, ties included, "
        "and samples of an item add no noise of their own. Tries far behind no longer shape the "
        "allowance for the search."
    ),
}
_BY_PAIR = "The allowance for the search no longer takes its noise from rows far behind."


def why_changed(filed: Figures, now: Figures) -> list[str]:
    """The corrections that bear on the figures that differ; empty if none does."""
    if filed.method >= now.method:
        return []
    if filed.method >= 2:
        return [*_by_guess(filed, now), *_by_facts(filed, now)]
    return list(dict.fromkeys(_reasons(filed, now)))


def _by_guess(filed: Figures, now: Figures) -> Iterator[str]:
    if now.withheld and filed.verdict != now.verdict:
        yield f"Nothing now holds on a guess, and here {WITHHELD_REASONS[now.withheld]}."


def _by_facts(filed: Figures, now: Figures) -> Iterator[str]:
    if filed.budget.n != now.budget.n or filed.lower_is_better != now.lower_is_better:
        yield "What is known of this benchmark's size or this metric's direction was corrected."


def _differ(before: float | None, after: float | None) -> bool:
    if before is None or after is None:
        return before is not after
    return not math.isclose(before, after, rel_tol=1e-6, abs_tol=1e-12)


def _reasons(filed: Figures, now: Figures) -> Iterator[str]:
    explained = False
    if now.decided_by_heldout and (filed.verdict != now.verdict or now.behind):
        yield "Held-out data now decides the verdict where its interval excludes zero."
    yield from _by_guess(filed, now)
    if set(map(_role, filed.candidates)) != set(map(_role, now.candidates)) or (
        filed.baseline and now.baseline and filed.baseline.k != now.baseline.k
    ):
        explained = True
        yield (
            "Rivals' rows no longer count as the authors' tries, and a baseline that the claim "
            "names is the one compared with."
        )
    if any(finding.code == "missing_cells" for finding in now.findings) and (
        _differ(filed.margin, now.margin) or filed.winner != now.winner
    ):
        yield "With missing items, the winner and its margin now come from the items in common."
    for reason in _by_facts(filed, now):
        explained = True
        yield reason
    figures = ("p_value", "inflation")
    moved = any(_differ(filed[name], now[name]) for name in figures)
    moved |= any(map(_differ, filed.interval or (), now.interval or ()))
    if moved or _differ(filed.budget.se, now.budget.se):
        if now.test is None:
            yield "No noise level is now borrowed from rows other than the two compared."
        elif now.test.design in _BY_DESIGN:
            yield _BY_DESIGN[now.test.design]
        elif not explained:
            yield _BY_PAIR
    if (
        filed.heldout
        and now.heldout
        and _heldout_figures(filed.heldout) != _heldout_figures(now.heldout)
    ):
        yield (
            "The held-out margin's interval now comes from the same test as any other comparison "
            "of such data, and no longer from a normal approximation."
        )
    curves = zip(filed.sensitivity.k, now.sensitivity.k, strict=False)
    if any(
        (before.verdict, after.verdict) == ("holds", "undecided")
        and not _differ(before.margin_needed, after.margin_needed)
        for before, after in curves
    ):
        yield "At any k, a lead that holds only on a guess or by its rounding is now undecided."
    if now.budget.se is None and filed.budget.n_needed != now.budget.n_needed:
        yield "The number of items that a lead would need now allows for rounding and its metric."


def _heldout_figures(heldout: Heldout) -> list[str]:
    ends = (*(heldout.margin_interval or ()), *(heldout.excess_gap_interval or ()))
    return [f"{end:.6g}" for end in ends]


def _role(standing: Standing) -> tuple[str, str]:
    return standing.name, standing.role
