"""A claim with no table, from its score, n and k."""

import uuid
from typing import Any

from dash import State, html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard.editor import design
from bestofk.app.dashboard.editor.form import FLAGS
from bestofk.app.dashboard.forms import Form, field_row
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.dashboard.verdicts import verdict_card
from bestofk.app.remedies import reworded
from bestofk.app.workflows.drafting.answers import keep_new, quick_case
from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case

_TYPED = ("score", "n", "k", "baseline", "se", "run_sd", "runs", "within")
_FIELDS = (*_TYPED, "direction", "chosen_on", "adaptive", "claims")
FORM = Form("new-quick", _TYPED, FLAGS, {"noise_sd": "run_sd"})
_STALE = "The figures have changed. Check them again."


def section() -> Content:
    return ui.section(
        "No table? A quick check",
        ui.card(
            field_row(
                FORM.text("score", "Winner's score", hint="Such as 95.6% or 0.956."),
                FORM.text("n", "Test items (n)", hint="How many it was scored on."),
                FORM.text("k", "Candidates tried (k)", hint="How many it was the best of."),
                FORM.text("baseline", "Baseline's score (optional)", hint="Needed for a verdict."),
            ),
            FORM.submit("Check"),
            ui.disclosure(
                "The score is no accuracy, or a mean over runs",
                field_row(
                    FORM.text("se", "Standard error", hint="Of one score, in place of n."),
                    FORM.text("run_sd", "Run-to-run SD", hint="Between training seeds."),
                    design.runs(FORM, {}),
                    design.direction(FORM, {}),
                ),
            ),
            ui.disclosure(
                "How it was chosen, and what is claimed",
                field_row(design.chosen_on(FORM, {}), design.claimed(FORM, {}, False)),
                design.tick(FORM, {}, "adaptive"),
            ),
            FORM.errors(),
        ),
        FORM.outcome(_STALE),
        lead="Three figures from an abstract are enough to see what selection could have added.",
    )


design.follow_claim(FORM)
FORM.watch_outcome(_FIELDS)


@FORM.on(
    FORM.clicked("submit"),
    *FORM.entered(*_TYPED),
    output=FORM.answer,
    writes=False,
    answers=FORM.values(*_FIELDS),
)
def check(site: Site, answers: dict[str, Any]) -> list[Any]:
    audit = reworded(audit_case(quick_case(answers)), FORM.flags)
    return [_outcome(site, audit), answers | {"sent_as": uuid.uuid4().hex}]


@FORM.on(
    FORM.clicked("keep"), checked=State(FORM.id("answered"), "data"), title=FORM.value("title")
)
def keep(site: Site, checked: dict[str, Any], title: str) -> str:
    """What is kept is what was shown, whatever the fields hold by now."""
    case = quick_case(checked | {"title": title})
    return ui.page_of(str(keep_new(site.workspace, case, checked["sent_as"]).claim))


def _outcome(site: Site, audit: Audit) -> Content:
    keeping = [
        html.Div(FORM.text("title", "Title", "Quick check"), className="short"),
        ui.button("Keep as a claim", FORM.id("keep")),
    ]
    return [
        verdict_card(audit, ui.bullets(audit.wording.details)),
        ui.card(ui.copyable(audit.wording.sentence, "Copy the sentence")),
        None if site.read_only else ui.card(*keeping, title="Keep it, to file a report"),
    ]
