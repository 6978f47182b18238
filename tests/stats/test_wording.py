"""Sentences, questions and numbers as people read them."""

from dataclasses import fields, replace

import pytest

from bestofk.audits import audit_scores, audit_summary, engine
from bestofk.audits.formatting import p_text, points_text, score_text, unit_label
from bestofk.audits.result import Figures, Finding
from bestofk.audits.sections import Heldout, Provenance, Replay


def conclude(audit):
    return engine.conclude(Figures(**{one.name: audit[one.name] for one in fields(Figures)}))


def asked(audit):
    return [request.code for request in audit.requests]


@pytest.mark.parametrize(
    ("score", "headline", "words"),
    [
        (95.6, "Within luck", "a lead of 3.8 points would be needed"),
        (98.1, "Undecided", "per-item results would settle it"),
        (99.5, "Holds", "more than selection and noise would explain"),
        (94.0, "Within luck", "do not show a lead"),
        (95.0, "Within luck", "equals that of the baseline"),
    ],
)
def test_each_verdict_has_a_sentence_that_stands_alone(score, headline, words):
    wording = audit_summary(score, 60, 400, 95).wording
    assert wording.headline.startswith(headline)
    assert words in wording.sentence
    assert "best of 60 candidates on 400 items" in wording.sentence
    assert wording.paragraph.startswith(wording.sentence)
    assert "worse" not in wording.paragraph
    assert audit_summary(score / 100, 60, 400, 0.95).wording == wording


def test_an_unknown_k_leads_with_the_break_even_point():
    audit = audit_summary(95.6, None, 400, 90)
    assert audit.budget.k_is_lower_bound
    assert f"no more than {audit.budget.break_even_k} candidates" in audit.wording.headline
    assert "lower bound" in audit.wording.sentence


def test_insufficient_says_what_is_missing_and_what_it_would_have_to_be():
    no_noise = audit_summary(95.6, 60, baseline=90, scale="percent")
    assert "standard error below 1.3 points" in no_noise.wording.sentence
    assert f"about {no_noise.budget.n_needed} items" in no_noise.wording.sentence
    assert asked(no_noise)[0] == "noise"
    alone = audit_summary(95.6, 60, 400)
    assert "no baseline or rival" in alone.wording.headline
    assert asked(alone)[0] == "baseline"
    behind = 95.6 - alone.budget.margin_needed
    assert audit_summary(95.6, 60, 400, behind - 0.001).verdict == "holds"
    assert audit_summary(95.6, 60, 400, behind + 0.001).verdict != "holds"


def test_the_order_of_requests_follows_the_figures():
    assert asked(audit_summary(3, 10, se=1, baseline=0))[0] == "per_item"
    assert asked(audit_summary(2.4, None, se=1, baseline=0))[0] == "k"
    assert asked(audit_summary(0.1, None, se=1, baseline=0))[0] == "heldout"
    impacts = [request.impact for request in audit_summary(3, 10, se=1, baseline=0).requests]
    assert 1 >= impacts[0] > impacts[-1] > 0
    assert impacts == sorted(impacts, reverse=True)


def test_concluding_again_takes_in_what_was_added():
    audit = audit_summary(95.6, 60, 400, 95)
    assert conclude(audit) == audit
    fuller = conclude(
        replace(
            audit,
            heldout=Heldout("replicated", 0, 0, 0, sentence="It replicated."),
            replays=(Replay("tasks", "Tasks", 1, 0, 9, "A replay halves it."),),
            findings=(
                Finding("at_chance", "note", "A small point."),
                Finding("tasks_selected", "serious", "Tasks were picked."),
            ),
            provenance=Provenance(caveats=("Cells were not checked.",)),
        )
    )
    whole_search = conclude(replace(fuller, budget=replace(fuller.budget, k_listed=60)))
    assert "A replay halves it." in whole_search.wording.paragraph
    assert "A replay halves it." not in fuller.wording.paragraph
    for part in ("It replicated.", "Tasks were picked.", "not checked."):
        assert part in fuller.wording.paragraph
    assert "A small point." not in fuller.wording.paragraph
    assert fuller.wording.sentence.endswith("Held-out data confirms a lead.")
    assert "heldout" not in asked(fuller)
    assert asked(fuller).index("tasks_selected") < asked(fuller).index("at_chance")


def test_digits_follow_the_se_and_never_hide_a_margin():
    audit = audit_summary(0.956, 60, 400, 0.95)
    assert (score_text(audit, 0.956), points_text(audit, 0.006, True)) == ("95.6%", "+0.6 points")
    assert (unit_label(audit), score_text(audit, None)) == ("score (%)", "unknown")
    close = audit_summary(61.8104, 60, 400, 61.81)
    assert points_text(close, close.margin) == "0.0004 points"
    loss = audit_summary(2.345, 5, se=0.012, baseline=2.4, lower_is_better=True)
    assert (score_text(loss, 2.345), points_text(loss, -1e-9)) == ("2.345", "0.000")


@pytest.mark.parametrize(
    ("p", "text"),
    [(1e-9, "p < 0.001"), (0.0469, "p = 0.047"), (0.05004, "p = 0.05004"), (1, "p > 0.99")],
)
def test_rounding_never_carries_p_across_the_line(p, text):
    assert p_text(p) == text


def test_a_notebook_shows_names_as_text():
    html = audit_scores({"<script>x</script>": 0.9, "b": 0.5}, n=100)._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html
