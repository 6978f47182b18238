"""A ledger as a claim, with the k that its looks show."""

from collections.abc import Sequence
from typing import Any

from bestofk.audits.ledger.chain import verify_chain
from bestofk.audits.ledger.review import list_findings
from bestofk.audits.ledger.usage import SetUse, Usage, follow
from bestofk.data.claims import Case, parse_claim
from bestofk.data.errors import InputError
from bestofk.data.ledger import Ledger
from bestofk.data.names import find_name, slug
from bestofk.data.records import UNNAMED_METRIC, Candidate, Results, Score, Source, Task
from bestofk.data.vocabulary.resolver import with_scale


def ledger_case(ledger: Ledger, baselines: Sequence[str] = (), se: float | None = None) -> Case:
    """The final candidate against the others on the set that chose it, and its fresh evidence."""
    usage = follow(ledger.entries)
    chosen_on = usage.selection_set()
    if chosen_on is None:
        raise InputError(f"The ledger {ledger.name!r} has no look at selection data yet.")
    scores = chosen_on.best_scores(usage.lower_is_better)
    if usage.final is not None and usage.final not in scores:
        raise InputError(
            f"The final candidate {usage.final!r} has no score on {chosen_on.name!r}, so it cannot "
            "be compared with the others. Log a look at it first (bestofk ledger look).",
            field="final",
        )
    named = {find_name(name, list(scores), "baseline", field="baseline") for name in baselines}
    last = ledger.entries[-1]
    size = sum(len(entry.body) for entry in ledger.entries)
    source = Source(f"ledger:{ledger.name}", last.hash, size, last.made_at)
    rows = scores | _other_looks(chosen_on, scores, named)
    tables = [_table(usage, chosen_on, rows, source)]
    tables += [
        _table(usage, use, {use.looks[0].candidate: use.looks[0].score or 0.0}, source)
        for use in usage.fresh_sets()
    ]
    kinds = [log.search for log in chosen_on.imports if log.search]
    findings = list_findings(usage, verify_chain(ledger))
    values = {
        "id": slug(f"ledger {ledger.name}"),
        "title": f"Ledger {ledger.name}: {usage.final or 'the best so far'} on {chosen_on.name}",
        "citation": f"The ledger {ledger.name}, up to entry {last.number} (hash {last.hash})",
        "notes": [one.message for one in findings if one.severity == "note"],
        "caveats": [one.message for one in findings if one.severity != "note"],
        "kind": kinds[0] if kinds else "search",
        "winner": usage.final,
        "baselines": sorted(named),
        "tables": [table for table, _ in tables],
        "fitness": {"lower_is_better": usage.rule.lower_is_better if usage.rule else None},
        "search": {"k": max(usage.k - len(named), 1), "k_is_lower_bound": usage.k_is_lower_bound},
        "noise": {"se": se},
    }
    return Case(parse_claim(values), tuple(results for _, results in tables))


def _other_looks(use: SetUse, best: dict[str, float], baselines: set[str]) -> dict[str, float]:
    """A name that scored differently at several looks stood for several tries: each is a rival."""
    numbers = {
        (look.candidate, look.score): number
        for number, look in enumerate(use.looks, 1)
        if look.status == "complete" and look.candidate not in baselines
    }
    return {
        f"{name} (look {number})": score
        for (name, score), number in numbers.items()
        if score is not None and score != best[name]
    }


def _table(
    usage: Usage, use: SetUse, scores: dict[str, float], source: Source
) -> tuple[dict[str, Any], Results]:
    metric = usage.rule.metric if usage.rule else UNNAMED_METRIC
    # The task is named for its set. With no rule, a ledger holds shares of the set's items.
    unnamed = metric == UNNAMED_METRIC
    described = with_scale(Task(metric, metric), [*scores.values()])
    task = Task(
        use.name,
        metric,
        n=use.n,
        lower_is_better=usage.lower_is_better if unnamed else usage.lower_is_better or None,
        scale=described.scale,
        proportion=True if unnamed and use.n else described.proportion,
    )
    results = Results(
        "ledger",
        candidates=tuple(map(Candidate, scores)),
        tasks=(task,),
        scores=tuple(Score(name, use.name, metric, value) for name, value in scores.items()),
        sources=(source,),
    )
    role = "results" if use.informed_choice else "heldout"
    return {"source": source.origin, "role": role, "label": use.name}, results
