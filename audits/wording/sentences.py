"""An audit in words: plain, neutral, and equally clear whether or not the claim holds."""

import math
from collections.abc import Iterator, Sequence

from bestofk.audits.formatting import (
    WITHHELD_REASONS,
    count_text,
    in_scale,
    interval_text,
    p_text,
    points_text,
    score_text,
    verdict_label,
)
from bestofk.audits.result import BY_TASK, Figures, Request, Wording
from bestofk.audits.sections import Heldout
from bestofk.audits.wording.by_task import tally_line, task_verdict
from bestofk.audits.wording.details import detail_lines, estimate_line, leaders_line
from bestofk.audits.wording.phrases import (
    at_most,
    is_named,
    is_selected,
    name_or,
    noise_name,
    opponent_name,
    proviso,
    rests_on_k,
    rough_count,
    search_text,
    small_text,
    tries,
    winner_name,
)
from bestofk.data.records import FULL_MARKS

_MAIN_FINDINGS = 3
_MAIN_REQUESTS = 2
# The paragraph says these in its own words.
_ALREADY_SAID = ("k_unreported", "k_lower_bound", "n_unknown", "not_replicated", "holds_withheld")


def put_in_words(audit: Figures, requests: Sequence[Request]) -> Wording:
    if audit.heldout and audit.decided_by_heldout:
        headline, sentence = _heldout_verdict(audit, audit.heldout)
    else:
        across = audit.across_tasks if audit.claims in BY_TASK else None
        headline, sentence = task_verdict(audit, across) if across else _verdict(audit)
        sentence += _heldout_ending(audit)
    return Wording(
        headline=f"{verdict_label(audit)}: {headline}.",
        details=detail_lines(audit),
        sentence=sentence,
        paragraph=" ".join(part for part in (sentence, *_support(audit, requests)) if part),
    )


def _heldout_ending(audit: Figures) -> str:
    """A measurement outranks an estimate, so the sentence is not fit to quote without it."""
    heldout = audit.heldout
    if heldout is None or heldout.status == "inconclusive":
        return ""
    if heldout.status == "not_replicated":
        return " The lead did not replicate on held-out data."
    if audit.verdict == "holds" or heldout.opponent is None:
        return " Held-out data confirms a lead."
    opponent = name_or(heldout.opponent, "the baseline")
    return f" Held-out data shows a lead over {opponent}, which alone does not settle the claim."


def _heldout_verdict(audit: Figures, heldout: Heldout) -> tuple[str, str]:
    shown, opponent = in_scale(audit, heldout.scale), name_or(heldout.opponent, "the baseline")
    if audit.verdict == "holds":
        does = "confirms parity with" if audit.within else "confirms the lead over"
    elif audit.within or (audit.margin or 0) <= 0:
        does = f"puts {winner_name(audit)} behind"
    else:
        does = "reverses the lead over"
    margin = points_text(shown, heldout.margin, signed=True)
    margin += interval_text(shown, heldout.margin_interval)
    found = f"{does} {opponent}, with a margin of {margin}"
    before = "" if audit.p_value is None else f" on the reported set ({p_text(audit.p_value)})"
    return f"held-out data {found}", f"{_claim(audit)}{before}. Held-out data {found}."


def _verdict(audit: Figures) -> tuple[str, str]:
    """The headline, and the sentence to quote."""
    claim, p = _claim(audit), p_text(audit.p_value)
    winner, opponent = winner_name(audit), opponent_name(audit)
    if audit.verdict == "insufficient" or audit.margin is None:
        gaps = ["the noise of the score is not known"] * (audit.budget.se is None)
        gaps += ["there is no baseline or rival to compare with"] * (audit.margin is None)
        missing = ", and ".join(gaps)
        joint = " cannot be tested, because" if audit.margin is None else ", but"
        return missing, f"{claim}{joint} {missing}{_what_it_would_take(audit)}."
    gap, noise = points_text(audit, abs(audit.margin)), noise_name(audit)
    if audit.behind and audit.verdict == "within_luck":
        return (
            f"against {opponent}, {winner} is behind by {gap}, which is more than noise",
            f"{claim}, which is more than {noise} would explain"
            f"{interval_text(audit, audit.margin_interval)}.",
        )
    if audit.within:
        parity, figures = _parity(audit), interval_text(audit, audit.margin_interval, f"{p}; ")
        return parity, f"{claim}, so {parity}{figures}."
    needed = points_text(audit, audit.budget.margin_needed)
    lead = f"the lead of {gap} over {opponent}"
    if audit.margin <= 0:
        return (
            f"{winner} does not lead {opponent} on this score"
            if audit.margin
            else f"{winner} ties with {opponent}",
            f"{claim}, so these results do not show a lead; it would take {needed} to show one.",
        )
    if rests_on_k(audit):
        luck = "luck" if audit.budget.item_se else "luck between runs"
        return (
            f"provided {at_most(audit)}, {lead} is too large to be luck",
            f"{claim}, which is more than {luck} would explain provided {at_most(audit)} "
            f"({p} at k = {audit.budget.k:,}, a lower bound).",
        )
    luck = f"luck from {search_text(audit)}" if is_selected(audit) else noise
    cause = f"selection and {noise}" if is_selected(audit) else noise
    if audit.verdict == "holds":
        return (
            f"{lead} is too large to be {luck}",
            f"{claim}, which is more than {cause} would explain ({p}; {needed} would suffice).",
        )
    if audit.withheld:
        reason = WITHHELD_REASONS[audit.withheld]
        return (
            f"{lead} may be more than luck, but {reason}",
            f"{claim}, which may be more than {cause} would explain ({p}), but {reason}.",
        )
    if audit.verdict == "undecided":
        return (
            f"{lead} may be more than luck, and per-item results would settle it",
            f"{claim}, which is more than {cause} would explain if the candidates' errors are "
            f"correlated at {audit.budget.correlation:.2g} ({p_text(audit.p_value_typical)}) but "
            f"not if they are independent ({p}); per-item results would settle it.",
        )
    return (
        f"{lead} could be {luck}",
        f"{claim}, which {cause} alone could explain ({p}); a lead of {needed} would be needed to "
        "rule that out.",
    )


def _parity(audit: Figures) -> str:
    winner = winner_name(audit)
    loss = f"more than {points_text(audit, audit.within)} behind {opponent_name(audit)}"
    if audit.verdict == "holds":
        return f"{winner} is no {loss}{proviso(audit)}"
    if audit.withheld:
        return f"{winner} may be no {loss}, but {WITHHELD_REASONS[audit.withheld]}"
    settled = ", and per-item results would settle it" if audit.verdict == "undecided" else ""
    return f"{winner} could be {loss}{settled}"


def _claim(audit: Figures) -> str:
    """What was reported, as the opening of a sentence."""
    budget, opponent = audit.budget, audit.baseline or audit.rival
    codes, score = {finding.code for finding in audit.findings}, score_text(audit, audit.reported)
    named = is_named(audit.winner, "the winner")
    text = (
        f"The score of {score} for {winner_name(audit)}"
        if named
        else f"The reported score of {score}"
    )
    search = sample = ""
    if len(audit.tasks) > 1:
        sample = f"on the average of {len(audit.tasks):,} tasks"
    elif budget.n:
        sample = f"on {count_text(budget.n, 'item')}"
    elif budget.runs and budget.run_sd:
        sample = f"over {budget.runs:,} runs"
    if budget.k > tries(audit):
        search = f"chosen on validation data among {budget.k:,} candidates"
        search += ", and then scored" if sample else ""
    elif budget.k > 1:
        place = "one" if "winner_not_best" in codes else "the best"
        search = f"{place} of {'at least ' * budget.k_is_lower_bound}{budget.k:,} candidates"
    text += f" ({f'{search} {sample}'.strip()})" if search or sample else ""
    if opponent is None or audit.margin is None:
        return text
    common = " on the items that both answered" if "missing_cells" in codes else ""
    if audit.margin == 0:
        return f"{text} equals that of {opponent_name(audit)}{common}"
    side = "ahead of" if audit.margin > 0 else "behind"
    gap, theirs = points_text(audit, abs(audit.margin)), score_text(audit, opponent.score)
    return f"{text} is {gap} {side} {opponent_name(audit)} ({theirs}){common}"


def _what_it_would_take(audit: Figures) -> str:
    budget = audit.budget
    if budget.se is None and budget.se_needed is not None:
        what = "parity" if audit.within else "the lead"
        text = f"; {what} would hold with a standard error below "
        text += small_text(audit, budget.se_needed)
        if budget.n_needed:
            text += (
                f", which for an accuracy takes about {rough_count(budget.n_needed, True)} items"
            )
            text += " over all tasks" if len(audit.tasks) > 1 else ""
        if budget.sd_needed:
            runs = f"the {budget.runs:,} runs" if budget.runs else "single runs"
            text += f", or if the SD between {runs} is under {small_text(audit, budget.sd_needed)}"
        return text
    full = FULL_MARKS.get(audit.scale)
    room = math.inf if full is None else abs(audit.reported - full * audit.lower_is_better)
    if budget.margin_needed is not None and budget.margin_needed <= room:
        return f"; it would hold over a baseline {points_text(audit, budget.margin_needed)} behind"
    return ""


def _support(audit: Figures, requests: Sequence[Request]) -> Iterator[str]:
    """The paragraph after its first sentence."""
    open_lead = audit.claims == "average" and (audit.margin or 0) >= 0 and not audit.heldout
    if audit.verdict == "within_luck" and open_lead:
        yield "This leaves open whether there is a real gain; it does not show that there is none."
    if audit.budget.k_is_lower_bound and audit.baseline and not rests_on_k(audit):
        yield f"The number of candidates tried is taken as {audit.budget.k:,}, a lower bound."
    if audit.across_tasks and audit.across_tasks.wins > audit.across_tasks.winner_wins:
        yield tally_line(audit)
    yield estimate_line(audit)
    if audit.rival and audit.verdict != "holds":
        yield leaders_line(audit)
    if audit.heldout:
        yield audit.heldout.sentence
    if audit.budget.k_listed * 2 >= audit.budget.k:  # A replay on a few finalists says little.
        yield from (replay.sentence for replay in audit.replays[:1])
    main = [
        finding
        for severity in ("serious", "warning")
        for finding in audit.findings
        if finding.severity == severity and finding.code not in _ALREADY_SAID
    ]
    yield from (finding.message for finding in main[:_MAIN_FINDINGS])
    yield from audit.provenance.caveats
    yield from (request.question for request in requests[:_MAIN_REQUESTS])
