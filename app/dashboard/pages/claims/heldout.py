"""Attaching held-out scores to a claim, and taking them off again."""

from dataclasses import asdict
from typing import Any

from dash import html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard import reading_options, uploads
from bestofk.app.dashboard.forms import Form, field_row, typed_text
from bestofk.app.dashboard.pages.claims.filing import CLAIM
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.remedies import controls_of
from bestofk.app.workflows.heldout import attach_heldout, detach, narrowed
from bestofk.app.workflows.typed import read_count, read_list
from bestofk.audits.audit import Audit
from bestofk.data.claims import Claim, Table
from bestofk.data.errors import InputError

_LABELS = {
    "n": "Test items (n)",
    "task": "Only these tasks",
    "match": "Names that differ",
    "label": "Name of this table",
}
_TYPED = (*_LABELS, *reading_options.OPTIONS)
FORM = Form(
    "claims-heldout",
    (*uploads.SOURCE_FIELDS, *_TYPED),
    reading_options.FLAGS | controls_of(_LABELS),
)
uploads.offer_file_again(FORM)
DETACH = Form("claims-detach")
_EXAMPLE = "Model    New test set\nOurs     71.4\nBaseline 70.9"


def parts(site: Site, claim: Claim, audit: Audit) -> list[Content]:
    said = ui.note(claim.heldout.note) if claim.heldout.note and not audit.heldout else None
    return [said] if site.read_only else [said, _attach(), _detach(claim)]


@FORM.on(source=uploads.source_arguments(FORM), typed=FORM.values(*_TYPED), claim_id=CLAIM.value)
def attach(site: Site, source: dict[str, Any], typed: dict[str, Any], claim_id: str) -> str:
    n, options = read_count(typed["n"], "n"), reading_options.read_options(typed)
    given = uploads.given_table(site, source)
    results = narrowed(given.read(options), read_list(typed["task"]), _pairs(typed["match"]))
    label = typed_text(typed["label"]) or given.origin
    table = Table(source=given.origin, role="heldout", label=label, n=n, **asdict(options))
    attach_heldout(site.workspace, claim_id, results, table, add=True)
    return ui.page_of(claim_id)


@DETACH.on_submit(label=DETACH.value("label"), claim_id=CLAIM.value)
def remove(site: Site, label: str, claim_id: str) -> str:
    detach(site.workspace, claim_id, label)
    return ui.page_of(claim_id)


def _pairs(text: str | None) -> dict[str, str]:
    pairs = [line.rpartition("=") for line in (text or "").splitlines() if line.strip()]
    if not all(theirs.strip() and ours.strip() for theirs, _, ours in pairs):
        raise InputError("Write one pair a line: the name there = the name here.", field="match")
    return {theirs.strip(): ours.strip() for theirs, _, ours in pairs}


def _attach() -> Content:
    lead = (
        "Rows are matched to the claim's candidates by name. Each table adds to those already "
        "attached. The boxes are optional."
    )
    options = field_row(
        FORM.text("n", _LABELS["n"], hint="Behind each held-out score."),
        FORM.text("task", _LABELS["task"], hint="Separated by commas."),
        FORM.text("label", _LABELS["label"]),
    )
    match = FORM.passage(
        "match", _LABELS["match"], hint="One pair a line.", example="name there = name in the claim"
    )
    return ui.disclosure(
        "Attach held-out scores",
        ui.card(
            ui.section_lead(lead),
            options,
            uploads.source_fields(FORM, "Attach", _EXAMPLE),
            FORM.errors(),
            ui.disclosure("Pair names that differ", match),
            reading_options.panel(FORM),
        ),
    )


def _detach(claim: Claim) -> Content:
    labels = {table.label: table.label or table.source for table in claim.tables if table.attached}
    if not labels:
        return None
    choice = html.Div(
        DETACH.select("label", "Table", labels, next(iter(labels))), className="short"
    )
    return ui.disclosure(
        "Remove an attached table",
        ui.card(choice, DETACH.submit("Remove and audit again", "secondary"), DETACH.errors()),
    )
