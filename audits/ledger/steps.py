"""A ledger entry by entry, each with what it changed."""

from collections.abc import Iterator
from dataclasses import dataclass

from bestofk.audits.ledger.usage import Usage, follow
from bestofk.audits.ledger.wording import event_text, many_looks_text, spent_text
from bestofk.data.ledger import Event, Final, Ledger, LedgerEntry, Look, Rule


@dataclass(frozen=True)
class Step:
    """`effect` is what the entry changed about the evidence, and `spends` whether that is a set.

    `doubt` says why an entry that was just added looks like a slip.
    """

    number: int
    made_at: str
    text: str
    effect: str
    spends: bool
    note: str
    hash: str
    event: dict[str, object] | None
    doubt: str = ""


def walk(ledger: Ledger, last: int | None = None) -> list[Step]:
    """Every entry as a step, or only the `last` few."""
    start = 0 if last is None else max(len(ledger.entries) - last, 0)
    usage = follow(ledger.entries[:start])
    return [take_step(usage, entry) for entry in ledger.entries[start:]]


def plain_step(entry: LedgerEntry, event: Event, effect: str = "", spends: bool = False) -> Step:
    """An entry on its own, without the entries before it."""
    text, values = event_text(event), event.model_dump()
    return Step(entry.number, entry.made_at, text, effect, spends, event.note, entry.hash, values)


def take_step(usage: Usage, entry: LedgerEntry) -> Step:
    """Add the entry to `usage`, and say what that changed."""
    event = entry.read()
    if event is None:
        text = "This entry cannot be read."
        return Step(entry.number, entry.made_at, text, "", False, "", entry.hash, None)
    was_spent = {use.name for use in usage.sets.values() if use.causes}
    first_final = usage.final is None
    usage.add(event, entry.number)
    now_spent = {use.name: spent_text(use) for use in usage.sets.values() if use.causes}
    if restored := sorted(was_spent - now_spent.keys()):
        return plain_step(entry, event, f"No longer spent: {', '.join(restored)}.")
    if spent := [text for name, text in now_spent.items() if name not in was_spent]:
        effect = " ".join([*spent, "The final result needs fresh evidence."])
        return plain_step(entry, event, effect, spends=True)
    return plain_step(entry, event, " ".join(_effects(usage, event, first_final)))


def _effects(usage: Usage, event: Event, first_final: bool) -> Iterator[str]:
    if isinstance(event, Rule):
        yield "Written after the fact." if usage.rule_is_late else "Written before the first look."
    elif isinstance(event, Final) and (chosen_on := usage.selection_set()):
        if all(look.candidate != event.candidate for look in chosen_on.looks):
            yield f"No look at {chosen_on.name} has scored a candidate of this name."
        elif first_final and len(chosen_on.looks) > 1:
            yield f"Choosing on {chosen_on.name} is legitimate, but that score is no test score."
            yield many_looks_text(len(chosen_on.looks))
    elif isinstance(event, Look) and (use := usage.sets[event.set]).role == "audit":
        if use.causes:
            yield f"{use.name} is spent, so this score is no fresh evidence."
        elif len(use.looks) == 1:
            yield "This is fresh evidence on the final candidate."
        else:
            yield "Only the first look at an audit set is reported."
