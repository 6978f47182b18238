"""Where a ledger stands: its sets, rule and final candidate, and what is still wanting."""

from collections.abc import Iterator
from dataclasses import dataclass

from bestofk.audits.formatting import count_text
from bestofk.audits.ledger.chain import Chain, verify_chain
from bestofk.audits.ledger.slips import in_other_units
from bestofk.audits.ledger.usage import Cause, CountsAs, SetUse, Usage, follow
from bestofk.audits.ledger.wording import (
    COUNTS_AS_LABELS,
    corrected_text,
    rule_text,
    score_text,
    spent_text,
)
from bestofk.audits.result import Finding, Severity
from bestofk.data.ledger import Ledger, SetRole
from bestofk.data.serial import Serial

SET_HEADER = ("Set", "Role", "State", "n", "Looks", "Candidates")


@dataclass(frozen=True)
class SetStatus:
    """`role` is as declared. Only an audit set can be `spent`, and then `counts_as` another."""

    name: str
    role: SetRole
    looks: int
    spent: bool
    n: int | None
    candidates: int
    counts_as: CountsAs
    causes: tuple[Cause, ...]

    def cells(self) -> list[str]:
        """The set as a row under `SET_HEADER`."""
        state = ("fresh" if self.looks else "unopened") if self.role == "audit" else ""
        if self.spent:
            state = f"spent: now {COUNTS_AS_LABELS[self.counts_as]}"
        size = f"{self.n:,}" if self.n else "-"
        return [self.name, self.role, state, size, f"{self.looks:,}", f"{self.candidates:,}"]


@dataclass(frozen=True)
class RuleStatus:
    metric: str
    set: str
    tasks: tuple[str, ...]
    tie_break: str
    lower_is_better: bool
    after_the_fact: bool
    sentence: str


@dataclass(frozen=True)
class Review(Serial):
    """`fresh_evidence` is whether an unspent audit set has scored the final candidate."""

    ledger: str
    bundled: bool
    headline: str
    sets: tuple[SetStatus, ...]
    rule: RuleStatus | None
    final: str | None
    k: int
    fresh_evidence: bool
    findings: tuple[Finding, ...]
    chain: Chain


def review_ledger(ledger: Ledger) -> Review:
    usage, chain = follow(ledger.entries), verify_chain(ledger)
    return Review(
        ledger=ledger.name,
        bundled=ledger.bundled,
        headline=_headline(usage) if chain.intact else chain.sentence,
        sets=tuple(map(_set_status, usage.sets.values())),
        rule=_rule_status(usage),
        final=usage.final,
        k=usage.k,
        fresh_evidence=bool(usage.fresh_sets()),
        findings=list_findings(usage, chain),
        chain=chain,
    )


def _set_status(use: SetUse) -> SetStatus:
    return SetStatus(
        name=use.name,
        role=use.role,
        looks=len(use.looks),
        spent=bool(use.causes),
        n=use.n,
        candidates=len({look.candidate for look in use.looks}),
        counts_as=use.counts_as,
        causes=tuple(use.causes),
    )


def _rule_status(usage: Usage) -> RuleStatus | None:
    rule, late = usage.rule, usage.rule_is_late
    if rule is None:
        return None
    when = "was written after the fact" if late else "was registered before the first look"
    sentence = f"The rule, {rule_text(rule)}, {when}."
    return RuleStatus(
        rule.metric, rule.set, rule.tasks, rule.tie_break, rule.lower_is_better, late, sentence
    )


def _headline(usage: Usage) -> str:
    if not usage.sets:
        return "No set is declared yet."
    if usage.final is None:
        return f"No final candidate is named yet, after {count_text(usage.looks, 'look')}."
    if fresh := usage.fresh_sets():
        scores = (f"{score_text(use.looks[0].score)} on {use.name}" for use in fresh)
        return f"{usage.final} has fresh evidence: {', '.join(scores)}."
    return f"{usage.final} needs fresh evidence: no unspent audit set has scored it."


def list_findings(usage: Usage, chain: Chain) -> tuple[Finding, ...]:
    broken = [Finding("chain_broken", "serious", problem) for problem in chain.problems]
    return (
        *broken,
        *_on_evidence(usage),
        *_on_the_rule(usage),
        *_on_splits(usage),
        *_on_slips(usage),
    )


def _on_evidence(usage: Usage) -> Iterator[Finding]:
    fresh = usage.fresh_sets()
    if usage.final is not None and not fresh:
        message = f"No unspent audit set has scored {usage.final}, so it needs fresh evidence."
        yield Finding("needs_fresh_evidence", "serious", message)
    for use in usage.sets.values():
        if use.causes:
            severity: Severity = "note" if fresh else "warning"
            yield Finding("audit_set_spent", severity, spent_text(use), {"set": use.name})
    for use in fresh:
        if len({look.score for look in use.looks}) > 1:
            message = (
                f"{usage.final} was scored {len(use.looks):,} times on {use.name}, with different "
                "results. The first is the one reported."
            )
            yield Finding("repeated_audit", "warning", message, {"set": use.name})


def _on_the_rule(usage: Usage) -> Iterator[Finding]:
    rule = usage.rule
    if rule is None:
        if usage.looks:
            message = "No rule was registered before the first look. Higher is taken as better."
            yield Finding("no_rule", "warning", message)
        return
    if usage.rule_is_late:
        timely = [one for one, looks in usage.rules if not looks]
        message = (
            f"The rule, {rule_text(rule)}, was written after the fact, following "
            f"{count_text(usage.rules[-1][1], 'look')}."
        )
        message += f" The rule at the first look was {rule_text(timely[-1])}." if timely else ""
        yield Finding("late_rule", "warning", message)
    elif any(use.imports for use in usage.sets.values()):
        message = "Imported looks may have been made before the rule was registered."
        yield Finding("imported_looks", "note", message)
    use = usage.sets.get(rule.set)
    if use is None or use.role != "selection":
        message = f"The rule names {rule.set}, which is not declared as selection data."
        yield Finding("rule_set", "warning", message)
    if use is not None and usage.final is not None:
        yield from _on_the_choice(usage.final, use, rule.lower_is_better)


def _on_the_choice(final: str, use: SetUse, lower_is_better: bool) -> Iterator[Finding]:
    scores = use.best_scores(lower_is_better)
    if not scores:
        return
    best = (min if lower_is_better else max)(scores, key=scores.__getitem__)
    if scores.get(final) != scores[best]:
        message = (
            f"The rule picks {best} ({score_text(scores[best])} on {use.name}), and the final "
            f"candidate is {final} ({score_text(scores.get(final))})."
        )
        yield Finding("final_against_rule", "warning", message, {"best": best})


def _on_splits(usage: Usage) -> Iterator[Finding]:
    for message in dict.fromkeys(leak.message for leak in usage.leaks):
        yield Finding("split_crossing", "serious", message)


def _on_slips(usage: Usage) -> Iterator[Finding]:
    """Every correction is disclosed, since one could also undo what really happened."""
    for one in usage.corrections:
        yield Finding("corrected_entry", "note", corrected_text(one), {"entry": one.number})
    chosen_on = usage.selection_set()
    scores = chosen_on.best_scores(usage.lower_is_better) if chosen_on else {}
    for use in usage.fresh_sets():
        chosen, audited = scores.get(use.looks[0].candidate), use.looks[0].score
        if chosen and audited and in_other_units(chosen, audited):
            message = (
                f"{score_text(audited)} on {use.name} and {score_text(chosen)} in selection seem "
                "to be in different units. If so, their gap means nothing until one is corrected."
            )
            yield Finding("mixed_units", "warning", message, {"set": use.name})
