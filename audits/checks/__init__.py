"""Checks on a claim and its table. A new check is one function and one line in `CHECKS`."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import get_args

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.result import Figures, Finding, Severity

CHECKS: tuple[Callable[[Grounds, Figures], Iterator[Finding]], ...] = tuple(
    resolve_name(f"{__name__}.{check}")
    for check in (
        "reading:assumed_scale",
        "search:protocol",
        "search:tasks_selected",
        "search:larger_search",
        "search:no_heldout",
        "reading:guesses",
        "search:stronger_rival",
        "settings:unlike_settings",
        "noise:n_unknown",
        "noise:noise_basis",
        "noise:seed_noise",
        "tasks:task_wins",
        "tasks:fragile_winner",
        "tasks:dominant_task",
        "cells:average_mismatch",
        "cells:impossible_score",
        "tasks:at_chance",
        "cells:constant_predictor",
        "cells:duplicate_candidates",
        "reading:incomplete_table",
        "reading:reading_notes",
    )
)


def run_checks(
    grounds: Grounds, audit: Figures, earlier: tuple[Finding, ...]
) -> tuple[Finding, ...]:
    """The findings of every check and the `earlier` ones, most severe first."""
    found = [*(finding for check in CHECKS for finding in check(grounds, audit)), *earlier]
    return tuple(sorted(found, key=lambda finding: -get_args(Severity).index(finding.severity)))
