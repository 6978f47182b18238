"""`compare`, from its sources. Nothing is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bestofk.app.workflows.readings import Reading
from bestofk.app.workflows.sides import one_of_each, rows_of_one, stated_claim
from bestofk.audits.change.result import ChangeAudit
from bestofk.audits.change.tables import audit_change
from bestofk.data.errors import InputError, name_some
from bestofk.data.options import ReadOptions

# The flags of a reader's guesses on what the score is made of.
_ON_SCORES = ("--column", "--task", "--scale")


def compare_sources(
    readings: Sequence[Reading],
    options: ReadOptions,
    old: str | None = None,
    new: str | None = None,
    within: float | None = None,
    changes: Mapping[str, Any] | None = None,
) -> ChangeAudit:
    """One source with both names, or two. `changes` are a claim's keys as `amend` takes them."""
    claim = stated_claim(options, changes or {})
    if len(readings) == 2:
        sides = one_of_each(readings, options, (old, new))
    elif old is not None and new is not None:
        sides = rows_of_one(readings[0], options, old, new)
    else:
        names = name_some(one.name for one in readings[0](options).candidates)
        raise InputError(
            f"Give a second source, or name both sides with --old and --new. This one has {names}."
        )
    change = audit_change(sides.results, sides.old, sides.new, claim, within, sides.identical)
    asked = (
        one.message for one in sides.results.guesses if one.close_call or one.flag in _ON_SCORES
    )
    return replace(change, notes=(*change.notes, *sides.results.warnings, *asked))
