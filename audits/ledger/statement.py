"""What to put in a paper or model card: both scores, their gap, n and k."""

from collections.abc import Iterator
from dataclasses import dataclass

from bestofk.audits.formatting import count_text
from bestofk.audits.ledger.chain import verify_chain
from bestofk.audits.ledger.review import list_findings
from bestofk.audits.ledger.usage import SetUse, Usage, follow
from bestofk.audits.ledger.wording import rule_text, score_text, set_text
from bestofk.data.errors import InputError
from bestofk.data.ledger import Ledger
from bestofk.data.serial import Serial


@dataclass(frozen=True)
class SetScore:
    set: str
    score: float
    n: int | None


@dataclass(frozen=True)
class Statement(Serial):
    """`audit` is the first unspent audit set's score. `gap` counts in the flattering direction."""

    ledger: str
    final: str
    metric: str | None
    k: int
    selection: SetScore | None
    audit: SetScore | None
    gap: float | None
    hash: str | None
    text: str


def write_statement(ledger: Ledger) -> Statement:
    usage, chain = follow(ledger.entries), verify_chain(ledger)
    final = usage.final
    if final is None:
        raise InputError(
            "A statement is about the final candidate. Name it (bestofk ledger final NAME).",
            field="final",
        )
    chosen_on, fresh = usage.selection_set(), usage.fresh_sets()
    selection = _score(chosen_on, final, usage) if chosen_on else None
    audits = [SetScore(use.name, use.looks[0].score or 0.0, use.n) for use in fresh]
    sentences = [
        *_on_selection(usage, selection),
        *(_on_audit(usage, audit, selection) for audit in audits),
        *(finding.message for finding in list_findings(usage, chain)),
        f"The ledger has {chain.entries:,} entries and ends at hash {chain.hash}.",
    ]
    return Statement(
        ledger=ledger.name,
        final=final,
        metric=usage.rule.metric if usage.rule else None,
        k=max(usage.k, 1),
        selection=selection,
        audit=audits[0] if audits else None,
        gap=_gap(usage, selection, audits[0]) if selection and audits else None,
        hash=chain.hash,
        text=" ".join(sentences),
    )


def _score(use: SetUse, candidate: str, usage: Usage) -> SetScore | None:
    score = use.best_scores(usage.lower_is_better).get(candidate)
    return None if score is None else SetScore(use.name, score, use.n)


def _gap(usage: Usage, selection: SetScore, audit: SetScore) -> float:
    drop = selection.score - audit.score
    return float(f"{-drop if usage.lower_is_better else drop:z.12g}")


def _on_selection(usage: Usage, selection: SetScore | None) -> Iterator[str]:
    least, k = "at least " if usage.k_is_lower_bound else "", max(usage.k, 1)
    yield f"{usage.final} was chosen from {least}{count_text(k, 'candidate')} (k = {k:,})."
    if usage.rule and not usage.rule_is_late:
        yield f"The rule, {rule_text(usage.rule)}, was registered before the first logged look."
    if selection is None:
        yield "No score on selection data was logged for it."
    else:
        where = set_text(usage.sets[selection.set])
        yield f"It scored {score_text(selection.score)} on {where}, which informed the choice."


def _on_audit(usage: Usage, audit: SetScore, selection: SetScore | None) -> str:
    text = (
        f"On the audit set {set_text(usage.sets[audit.set])}, first opened after it was named, it "
        f"scored {score_text(audit.score)}"
    )
    if selection is None:
        return f"{text}."
    gap = _gap(usage, selection, audit)
    side = "worse" if gap > 0 else "better"
    return f"{text}: a gap of {score_text(abs(gap))}{f', {side} on the audit set' if gap else ''}."
