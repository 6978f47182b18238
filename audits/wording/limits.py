"""Findings about the limits of the audit's own statistics."""

from collections.abc import Iterator

import numpy as np

from bestofk.audits.evidence.items import NO_SPREAD, Items
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.formatting import WITHHELD_REASONS, count_text, points_text, score_text
from bestofk.audits.hypotheses.lead import Ruling, lead_with_missing_as_wrong
from bestofk.audits.numerics import first_reaching
from bestofk.audits.result import Figures, Finding
from bestofk.audits.selection.maxima import expected_max_binomial

_FEW_UNITS = 30
# With fewer right or wrong answers than this, a share is too lopsided for a normal ceiling.
_FEW_ANSWERS = 5


def list_limits(ruling: Ruling, audit: Figures) -> tuple[Finding, ...]:
    evidence = ruling.evidence
    found = [*_on_the_search(evidence, audit), *_on_the_scale(evidence, audit)]
    found += (*_on_sample_size(evidence, audit), *_on_runs(evidence, audit))
    if evidence.items is not None:
        found += _on_cells(evidence, evidence.items, audit)
    if audit.withheld:
        message = f"The verdict is undecided because {WITHHELD_REASONS[audit.withheld]}."
        found.append(Finding("holds_withheld", "warning", message, {"reason": audit.withheld}))
    return tuple(found)


def _on_runs(evidence: Evidence, audit: Figures) -> Iterator[Finding]:
    runs, pair = evidence.runs, evidence.pair
    if runs is None:
        return
    if runs.borrowed is not None and runs.borrowed[pair].any():
        lacking = evidence.name(pair[int(runs.borrowed[pair].argmax())])
        yield Finding(
            "borrowed_spread",
            "note" if audit.verdict == "within_luck" else "warning",
            f"{lacking or 'One score'} lacks a spread of its own, so an SD is borrowed for it, "
            "as for a single run. Its own may be larger.",
            {"candidate": lacking},
        )
    if evidence.run_count is None:
        yield Finding(
            "runs_unreported",
            "warning" if audit.verdict == "undecided" else "note",
            "The number of runs behind each SD is not given. The test takes two, the fewest that "
            "give an SD.",
        )


def _on_k(evidence: Evidence, audit: Figures) -> Finding:
    k, contest = audit.budget.k, evidence.contest
    matters = audit.baseline is not None and audit.verdict in ("holds", "undecided")
    figures: dict[str, float | int | str | list[str] | None]
    figures = {"k": k, "break_even_k": audit.budget.break_even_k}
    if evidence.is_adaptive:
        return Finding(
            "adaptive_search",
            "warning",
            "The search was adaptive: each try built on the scores of earlier ones, so k "
            "understates its looks at the data. Inflation is taken at its ceiling.",
            figures,
        )
    # Rows that were tried and cannot be ranked raise k without anyone having reported it.
    reported = contest.k is not None and contest.k_basis != "assumed"
    cause = "may be larger than recorded" if reported else "is not reported"
    return Finding(
        "k_lower_bound" if reported else "k_unreported",
        "warning" if matters else "note",
        f"The number of candidates tried {cause}. The audit uses k = {k:,}, a lower bound, so "
        "luck may buy more than is shown.",
        figures,
    )


def _on_the_search(evidence: Evidence, audit: Figures) -> Iterator[Finding]:
    if audit.budget.k_is_lower_bound:
        yield _on_k(evidence, audit)
    gaps = evidence.scores[evidence.search] - evidence.scores[evidence.winner]
    if evidence.contest.winner is not None and gaps[0] > 0:
        name, gap = evidence.name(evidence.search[0]), evidence.units.points(gaps[0])
        yield Finding(
            "winner_not_best",
            "note",
            f"{name} scores {points_text(audit, gap)} better than the claimed winner, which may "
            "have been picked on other grounds.",
            {"best": name, "gap": gap},
        )
    tied = evidence.search[gaps == 0]
    if len(tied) > 1:
        yield Finding(
            "tied_winner",
            "note",
            f"{len(tied):,} candidates share the winner's score of "
            f"{score_text(audit, audit.reported)}.",
            {"count": len(tied), "names": [evidence.name(row) for row in tied[:20]]},
        )


def _on_the_scale(evidence: Evidence, audit: Figures) -> Iterator[Finding]:
    needed, n = audit.budget.margin_needed, evidence.binomial_n
    if evidence.units.bounded and needed is not None and len(evidence.opponents):
        room = evidence.units.points(1 - evidence.scores[evidence.opponents[0]])
        if needed > room and not audit.within:
            yield Finding(
                "no_headroom",
                "warning",
                f"The scale leaves room for a lead of {points_text(audit, room)}, short of the "
                f"{points_text(audit, needed)} needed, so even a perfect score would not hold.",
                {"headroom": room, "margin_needed": needed},
            )
    score, k = float(evidence.scores[evidence.winner]), evidence.k
    if n and k > 1 and score > 0.5 and (1 - score) * n < _FEW_ANSWERS:
        # The expected best never reaches a perfect score, so aim half an item short of it.
        target = min(score, 1 - 0.5 / n)
        level = first_reaching(
            lambda true: expected_max_binomial(k, n, min(max(true, 0.0), 1.0)),
            target,
            target,
            1 / n,
        )
        yield Finding(
            "near_perfect",
            "note",
            "So near a perfect score the SE, and with it the ceiling, is a rough guide. The best "
            f"of {k:,} independent candidates would score about this if each were truly at "
            f"{score_text(audit, evidence.units.score(level))}.",
            {"equal_true_score": evidence.units.score(level)},
        )


def _on_sample_size(evidence: Evidence, audit: Figures) -> Iterator[Finding]:
    n, contest = audit.budget.n, evidence.contest
    if audit.budget.run_sd and not audit.budget.item_se:
        yield Finding(
            "item_noise_unknown",
            "note" if audit.verdict == "within_luck" else "warning",
            "Only run-to-run noise is known, so the audit speaks for these test items alone. With "
            "the noise from the choice of items, the margin needed would be larger.",
        )
    if contest.items is not None and contest.items.clusters is not None:
        clusters = len(np.unique(contest.items.clusters))
        if clusters != n:
            few = clusters < _FEW_UNITS
            yield Finding(
                "few_clusters" if few else "clustered",
                "warning" if few else "note",
                f"The {n:,} items fall in {count_text(clusters, 'cluster')}, and noise is measured "
                f"between clusters.{' So few measure it poorly.' if few else ''}",
                {"clusters": clusters, "items": n},
            )
            return
    if n is not None and n < _FEW_UNITS:
        yield Finding(
            "few_items",
            "warning",
            f"With {count_text(n, 'item')}, only a very large margin can hold, and the estimate of "
            "inflation is rough.",
            {"items": n},
        )


def _on_cells(evidence: Evidence, items: Items, audit: Figures) -> Iterator[Finding]:
    own = items.values[evidence.winner]
    if items.missing:
        answered = int(np.count_nonzero(~np.isnan(own)))
        figures: dict[str, float | int | str | list[str] | None] = {
            "missing": items.missing,
            "winner_answered": answered,
        }
        message = (
            f"{items.missing:,} of {items.values.size:,} per-item scores are missing. A score is "
            f"the mean of the items answered ({answered:,} of {items.count:,} for the winner), and "
            "each pair is compared on the items that both answered."
        )
        if len(evidence.opponents):
            common = int(np.count_nonzero(~np.isnan(own - items.values[evidence.opponents[0]])))
            as_wrong = lead_with_missing_as_wrong(evidence)
            figures |= {"common_items": common, "common_margin": audit.margin}
            figures["margin_with_missing_as_wrong"] = as_wrong
            message += (
                f" On {count_text(common, 'common item')} the margin is "
                f"{points_text(audit, audit.margin, signed=True)}. With the missing ones counted "
                f"as wrong, it is {points_text(audit, as_wrong, signed=True)}."
            )
        yield Finding("missing_cells", "warning", message, figures)
    if np.nanmax(own) - np.nanmin(own) < NO_SPREAD:
        yield Finding(
            "zero_variance",
            "warning",
            "The winner has the same score on every item, so its noise cannot be measured from "
            "them. The items may be too easy or too hard, or a mean may have been repeated.",
        )
