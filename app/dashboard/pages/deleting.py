"""Deleting a claim or a paper."""

from dash import html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard.forms import Form
from bestofk.app.dashboard.pages.claims.filing import CLAIM
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.workflows.claims import delete_claim, get_entry
from bestofk.app.workflows.papers import PAPER_PREFIX, is_paper_id
from bestofk.app.workflows.papers.keeping import delete_paper, get_paper

FORM = Form("claims-delete")


def claim(site: Site, claim_id: str) -> Content:
    site.require_writable()
    entry = get_entry(site.workspace, claim_id)
    if entry.bundled:
        verb, effect = "Reset", "It is a bundled case, so it comes back as it was shipped."
    else:
        verb, effect = "Delete", "The claim and its audits are removed. This cannot be undone."
    title = entry.claim.title or claim_id
    return _ask(claim_id, title, verb, f"{effect} Filed reports stay.", "/claims")


def paper(site: Site, name: str) -> Content:
    site.require_writable()
    stored = get_paper(site.workspace, PAPER_PREFIX + name)
    effect = (
        "The paper, its audit and your corrections are removed. This cannot be undone. Filed "
        "reports stay, and so do claims that were opened from it."
    )
    return _ask(stored.id, stored.audited.audit.title, "Delete", effect, ui.page_of(stored.id))


def _ask(claim_id: str, title: str, verb: str, effect: str, back: str) -> Content:
    kind = "paper" if is_paper_id(claim_id) else "claim"
    buttons = FORM.submit(f"{verb} the {kind}", "danger"), ui.link_button("Keep it", back)
    return [
        CLAIM.holding(claim_id),
        ui.page_header(f"{verb} this {kind}?", back=("Claims", "/claims")),
        ui.card(html.P(effect), ui.button_row(*buttons), FORM.errors(), title=title),
    ]


@FORM.on_submit(claim_id=CLAIM.value)
def delete(site: Site, claim_id: str) -> str:
    (delete_paper if is_paper_id(claim_id) else delete_claim)(site.workspace, claim_id)
    return "/claims"
