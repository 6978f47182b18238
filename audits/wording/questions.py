"""Questions for the authors, ordered by how far each answer could move the verdict.

An impact is a rough chance, from 0 to 1, worked out from the audit's own figures. It orders the
questions and is not a calibrated probability.
"""

import math
from collections.abc import Iterator
from statistics import NormalDist

from bestofk.audits.formatting import WITHHELD_REASONS, count_text, points_text
from bestofk.audits.result import Figures, Request, Severity
from bestofk.audits.wording.codes import CODES, QUESTIONS, SETTLING_QUESTIONS
from bestofk.data.limits import MAX_K

# An unreported k is taken as equally likely on a log scale, up to this many times the known one.
_UNSEEN_FACTOR = 1000
# What an answer is worth if it sharpens the estimate and cannot move the verdict.
_SHARPENS = 0.05
_SEVERITY_WEIGHT: dict[Severity, float] = {"note": 0.3, "warning": 0.6, "serious": 0.9}
# These are selection that the verdict leaves out, and so weigh more than a doubt about one cell.
_UNCOUNTED_SELECTION = ("tasks_selected", "biased_protocol")
# Authors answer a short list.
_MAX_REQUESTS = 8


def list_requests(audit: Figures) -> tuple[Request, ...]:
    asked = (
        *_on_what_is_missing(audit),
        *_on_the_search(audit),
        *_on_noise(audit),
        *_on_fresh_data(audit),
        *_on_findings(audit),
    )
    # Of two requests with one code, the weightier stays.
    unique = {request.code: request for request in sorted(asked, key=lambda one: one.impact)}
    return tuple(sorted(unique.values(), key=lambda one: (-one.impact, one.code))[:_MAX_REQUESTS])


def _request(code: str, impact: float, why: str, question: str = "") -> Request:
    """The question is the code's usual one, unless another is given."""
    return Request(
        code, question or QUESTIONS[code], why, round(min(max(impact, _SHARPENS), 1.0), 2)
    )


def _closeness(audit: Figures) -> float:
    """1 where the margin is just the margin needed, falling to 0 far to either side."""
    margin, needed = audit.margin, audit.budget.margin_needed
    if margin is None or needed is None:
        return 0.0
    # A claim of parity is a lead over the far end of its tolerance.
    smaller, larger = sorted(one + (audit.within or 0) for one in (margin, needed))
    return smaller / larger if smaller > 0 else 0.0


def _on_what_is_missing(audit: Figures) -> Iterator[Request]:
    if code := audit.withheld:
        why = f"The verdict is undecided because {WITHHELD_REASONS[code]}."
        yield _request(code, 1, why, SETTLING_QUESTIONS[code])
    if audit.budget.se is None and audit.verdict == "insufficient":
        yield _request("noise", 1, "No margin can be tested without a noise level.")
    if audit.margin is None:
        yield _request("baseline", 1, "There is nothing to compare the winner with.")
    if _on_runs_alone(audit):
        why = "The audit counts run-to-run noise only, and noise from the items adds to it."
        yield _request("noise", 0.2 if audit.verdict == "within_luck" else 0.9, why)
    if any(finding.code in ("assumed_noise", "n_unknown") for finding in audit.findings):
        yield _request(
            "noise",
            0.6 * _closeness(audit) ** 2,
            "The audit had to assume part of the noise level.",
            "How many items was each score measured on, and with what standard error?",
        )


def _on_the_search(audit: Figures) -> Iterator[Request]:
    budget = audit.budget
    if budget.k_is_lower_bound:
        impact, why = 0.0, "More tries would raise the estimate of inflation."
        if audit.baseline and audit.verdict == "holds" and budget.break_even_k:
            impact = 1 - math.log(budget.break_even_k / budget.k, _UNSEEN_FACTOR)
            if budget.break_even_k < MAX_K:
                why = f"The lead holds for up to {count_text(budget.break_even_k, 'candidate')}."
        elif audit.baseline and audit.verdict != "within_luck":
            impact, why = 0.7, "The margin needed grows with the number of tries."
        yield _request("k", impact, why)
    if audit.chosen_on == "validation":
        return
    if budget.k > budget.k_listed and audit.baseline and audit.chosen_on is None:
        would_hold = budget.k_listed <= (budget.break_even_k or 0) < budget.k
        why = "A choice on validation data buys no luck on the reported set."
        why += " The lead would then hold." if would_hold else ""
        yield _request("chosen_on", 0.9 if would_hold else 0.1, why)
    if budget.k > budget.k_listed:
        yield _request(
            "all_scores",
            0.1 + 0.1 * _closeness(audit),
            "How close the others came shows how much of the winner's score is luck.",
            f"Could you share the scores of all {budget.k:,} candidates?",
        )
    if audit.baseline and audit.baseline.k < budget.k:
        impact = 0.1 + 0.4 * _closeness(audit) * (audit.verdict != "within_luck")
        yield _request(
            "baseline_budget", impact, "A baseline given the same budget might score higher."
        )


def _on_runs_alone(audit: Figures) -> bool:
    return bool(audit.budget.run_sd and not audit.budget.item_se)


def _on_noise(audit: Figures) -> Iterator[Request]:
    if audit.margin is None:
        return
    # Per-item results would not help a test on folds, or on runs alone.
    on_folds = audit.test is not None and audit.test.design == "folds"
    if not (audit.evidence == "items" or on_folds or _on_runs_alone(audit)):
        curve = audit.sensitivity.correlation
        settled = sum(point.verdict == "undecided" for point in curve) / max(len(curve), 1)
        impact = max(settled, 0.9) if audit.verdict == "undecided" else settled
        impact = 0.0 if audit.withheld else impact
        why = "A paired test measures how alike the candidates' errors are, and is more sensitive."
        yield _request("per_item", 0.9 if audit.budget.se is None else 0.15 + 0.85 * impact, why)
    if audit.budget.run_sd is None:
        # More noise can only undo a lead; but means over runs may also move a near miss.
        weight = 0.3 if audit.verdict == "within_luck" else 0.8
        why = "The audit counts noise from the items only, and run-to-run noise adds to it."
        yield _request("seeds", 0.1 + weight * _closeness(audit) ** 2, why)


def _on_fresh_data(audit: Figures) -> Iterator[Request]:
    if audit.heldout is not None and audit.heldout.status != "inconclusive":
        return
    if audit.heldout is None and audit.chosen_on == "validation":
        return
    budget, impact = audit.budget, 0.5
    if budget.se and audit.margin is not None:
        # The chance that one planned test on as many fresh items would go the other way. The true
        # margin is itself uncertain, which doubles the variance.
        sd = (budget.resolvable_margin or 0) / 1.96 or budget.se * math.sqrt(2)
        expected = (audit.margin + (audit.within or 0) - (audit.inflation or 0)) / sd
        confirms = NormalDist(sigma=math.sqrt(2)).cdf(expected - 1.645)
        impact = 1 - confirms if audit.verdict == "holds" else confirms
    why, question = "One comparison on fresh data needs no allowance for the search.", ""
    if audit.heldout:
        why = "The held-out data so far neither confirms the lead nor rules it out."
        question = SETTLING_QUESTIONS["heldout_disagrees"]
    yield _request("heldout", 0.3 + 0.6 * impact, why, question)


def _on_findings(audit: Figures) -> Iterator[Request]:
    # A doubt about the table matters most where there is a lead for it to undo.
    stake = 0.5 + 0.5 * _closeness(audit) if audit.verdict != "within_luck" else 0.25
    for finding in audit.findings:
        impact = _SEVERITY_WEIGHT[finding.severity] * stake
        if finding.code in _UNCOUNTED_SELECTION:
            impact = math.sqrt(max(impact, 0))
        if (code := CODES[finding.code]).question:
            yield _request(finding.code, impact, code.why, code.question)
        elif finding.code == "seed_noise" and audit.budget.run_sd is not None:
            why = f"Run-to-run noise is {points_text(audit, audit.budget.run_sd)}."
            yield _request("seeds", impact, why, "Could you report means over more training runs?")
