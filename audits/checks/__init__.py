"""Checks on a claim and its table. A new check is one module and one line in `CHECKS`."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import get_args

from bestofk.audits.checks.subject import Subject
from bestofk.audits.result import Finding, Severity

CHECKS: tuple[Callable[[Subject], Iterator[Finding]], ...] = tuple(
    resolve_name(f"{__name__}.{check}")
    for check in (
        "assumed_scale:check",
        "protocol:check",
        "tasks_selected:check",
        "no_heldout:check",
        "guesses:check",
        "stronger_rival:check",
        "n_unknown:check",
        "noise_basis:check",
        "seed_noise:check",
        "task_wins:check",
        "fragile_winner:check",
        "dominant_task:check",
        "average_mismatch:check",
        "impossible_score:check",
        "at_chance:check",
        "constant_predictor:check",
        "duplicate_candidates:check",
        "incomplete_table:check",
        "reading_notes:check",
    )
)


def run_checks(subject: Subject, earlier: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """The findings of every check and the `earlier` ones, most severe first."""
    found = [*(finding for check in CHECKS for finding in check(subject)), *earlier]
    return tuple(sorted(found, key=lambda finding: -get_args(Severity).index(finding.severity)))
