"""Recording an event, and saying what it changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bestofk.app.workflows.ledger.entries import append
from bestofk.audits.ledger.slips import doubts
from bestofk.audits.ledger.steps import Step, plain_step, take_step
from bestofk.audits.ledger.usage import Usage, follow
from bestofk.data.errors import InputError
from bestofk.data.ledger import Correction, Event, Final, Look, Rule, SetRole, parse_event
from bestofk.data.records import UNNAMED_METRIC
from bestofk.data.store import Workspace
from bestofk.data.store import ledger as store
from bestofk.data.vocabulary.metrics import metric_kind


class DoubtError(InputError):
    """An entry that looks like a slip. Nothing was added, and it can be sent again as `sure`."""


def record(
    workspace: Workspace,
    name: str,
    values: Mapping[str, Any],
    declaration: Mapping[str, Any] | None = None,
    *,
    sure: bool = False,
) -> Step:
    """Add the event that `values` describe, after the `declaration` of its set if that is new.

    A `sure` look at a set that is no audit set changes no status, and so reads no earlier entry.
    """
    given = {key: value for key, value in values.items() if value is not None}
    with workspace.transaction() as db:
        roles = dict(store.load_head(db, name).roles)
        event = parse_event(_rule_defaults(given, roles) | given)
        if isinstance(event, Look) and event.score is None and event.status == "complete":
            raise InputError("The score is missing.", field="score")
        events: list[Event] = [event]
        if declaration and roles.get(declaration["set"]) != declaration["role"]:
            events.insert(0, parse_event(declaration))
        if sure and isinstance(event, Look) and roles.get(event.set, "audit") != "audit":
            return plain_step(append(db, name, events)[-1], event)
        entries = store.load_ledger(db, name).entries
        usage = follow(entries)
        if isinstance(event, Rule) and usage.rule == event:
            # A script that is run again adds no late rule.
            entry = next(one for one in reversed(entries) if one.read() == event)
            return plain_step(entry, event, "This rule is already in force, so nothing was added.")
        if isinstance(event, Correction):
            _require_correctable(usage, event)
        added = append(db, name, events)
        if (doubt := " ".join(doubts(usage, event))) and not sure:
            raise DoubtError(f"{doubt} Nothing was added. If it is right, confirm it (--yes).")
    steps = [take_step(usage, entry) for entry in added]
    return replace(steps[-1], doubt=doubt)


def _require_correctable(usage: Usage, correction: Correction) -> None:
    target = usage.events.get(correction.entry)
    if not isinstance(target, Look | Final):
        raise InputError(
            f"Entry {correction.entry} is no look and names no final candidate, and only those can "
            "be corrected.",
            field="entry",
        )
    if isinstance(target, Final) and correction.score is not None:
        raise InputError(f"Entry {correction.entry} has no score to correct.", field="score")
    if correction.applied_to(target) == target:
        raise InputError(
            f"That would not change entry {correction.entry}. Give the right candidate "
            "(--candidate) or the right score (--score).",
            field="candidate",
        )


def _rule_defaults(given: Mapping[str, Any], roles: Mapping[str, SetRole]) -> dict[str, Any]:
    if given["kind"] != "rule":
        return {}
    sets = [name for name, role in roles.items() if role == "selection"]
    if "set" not in given and len(sets) != 1:
        raise InputError("Say which set the rule chooses on (--set).", field="set")
    kind = metric_kind(given.get("metric", UNNAMED_METRIC))
    return {
        "metric": UNNAMED_METRIC,
        "set": sets[0] if sets else None,
        "lower_is_better": bool(kind and kind.lower_is_better),
    }
