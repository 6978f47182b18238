"""Ways of choosing the winner, its tasks or its baseline that k does not allow for."""

import re
from collections.abc import Iterator

import numpy as np

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.formatting import and_list
from bestofk.audits.result import Figures, Finding, Severity
from bestofk.data.claims import Protocol
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import metric_kind

_BIASED: dict[Protocol, str] = {
    "tuned_on_all_data": (
        "Settings were tuned on all the data, the evaluation folds included, so the "
        "cross-validated score is optimistic. Repeating the tuning inside each fold would remove "
        "that bias."
    ),
    "tuned_once_reused": (
        "Settings were tuned on a few partitions and reused on all of them. That evaluates a "
        "steadier procedure than tuning afresh, on rows that the tuning has seen, and tends to "
        "flatter it. Tuning within each partition would remove that bias."
    ),
    "single_split": (
        "One split both chose the winner and gave its score, so the score is optimistic. A set "
        "that took no part in the choice would measure by how much."
    ),
}


def protocol(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A way of tuning that is known to flatter the reported score.

    Cawley and Talbot (2010), On over-fitting in model selection and subsequent selection bias in
    performance evaluation.
    """
    protocol = grounds.case.claim.protocol
    on_training = (
        one.split == "train" and (kind := metric_kind(one.metric)) and kind.name != "cost"
        for one in grounds.panel.tasks
    )
    if protocol is None and all(on_training):
        message = "The scores are on training data, where a lead may be no more than a closer fit."
        yield Finding("biased_protocol", "warning", message, {"protocol": None})
    if protocol is None or protocol not in _BIASED:
        return
    measured = grounds.held is not None
    follow_up = (
        "The held-out scores in this audit are free of it."
        if measured
        else "The audit allows only for the candidates counted in k."
    )
    yield Finding(
        "biased_protocol",
        "note" if measured else "warning",
        f"{_BIASED[protocol]} {follow_up}",
        {"protocol": protocol},
    )


def tasks_selected(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Reported tasks chosen from the search's own results."""
    fitness = grounds.case.claim.fitness
    if not fitness.tasks_selected:
        return
    reported = len(fitness.tasks) or len(grounds.panel.tasks)
    among = f", out of {fitness.tasks_considered:,}," if fitness.tasks_considered else ""
    yield Finding(
        "tasks_selected",
        "warning",
        f"The reported tasks ({reported}) were chosen{among} from the search's own results. That "
        "is a second selection, and the budget here does not include it.",
        {"reported": reported, "considered": fitness.tasks_considered},
    )


def larger_search(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A caption or header such as `best of 200 trials`. It does not say whose tries those were."""
    panel = grounds.panel
    if panel.claim.search.k is not None:
        return
    text = " ".join([panel.results.caption, *(one for task in panel.tasks for one in task.headers)])
    for said in words.pattern("best_of").findall(words.words(text)):
        tries = int(re.findall(r"\d+(?: \d+)?", said)[-1].replace(" ", ""))
        if tries > audit.budget.k:
            yield Finding(
                "larger_search",
                "warning",
                f"The table speaks of the best of {tries:,} {said.split()[-1]}, and the audit "
                f"allows for {audit.budget.k:,}. If scored on these items, they count in k.",
                {"tries": tries},
            )
            return


def no_heldout(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """No score from data that took no part in the choice."""
    if grounds.held is not None or audit.chosen_on == "validation":
        return
    stated = grounds.case.claim.heldout
    named = f"The claim names {and_list(stated.tasks)} as held out." if stated.tasks else ""
    sentences = (
        "The audit has no score from data that took no part in choosing the winner, so inflation "
        "is estimated and not measured.",
        named,
        stated.note,
    )
    severity: Severity = "note" if audit.verdict == "holds" else "warning"
    yield Finding("no_heldout", severity, " ".join(filter(None, sentences)))


def stronger_rival(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A rival that scores better than the baseline that the claim names."""
    evidence = grounds.ruling.evidence
    if not len(evidence.baselines):
        return
    scores, named = evidence.scores, evidence.baselines[0]
    stronger = np.flatnonzero(evidence.is_baseline & (scores > scores[evidence.baselines].max()))
    if len(stronger):
        names = [evidence.name(row) for row in stronger]
        also = scores[stronger[0]] >= scores[evidence.winner]
        yield Finding(
            "stronger_rival",
            "warning",
            f"The verdict is against {evidence.name(named)}, as the claim asks. Rivals with a "
            f"better score are listed: {and_list(names)}."
            + (f" {names[0]} also matches or beats the winner." if also else ""),
            {"candidates": names[:50]},
        )
