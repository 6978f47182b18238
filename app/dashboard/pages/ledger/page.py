"""Ledgers: the default one at `/ledger`, and each other below it."""

from dash import html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard.forms import Form, typed_text
from bestofk.app.dashboard.pages.ledger import entry_forms, file_forms, overview
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.workflows.ledger.entries import ledger_names, open_ledger, require_writable
from bestofk.audits.ledger.review import review_ledger
from bestofk.data.ledger import DEFAULT_LEDGER

START = Form("ledger-start", ("ledger",))
_LEAD = "Which data made which decision: every look at a set, and what it cost."


def layout(site: Site, name: str = DEFAULT_LEDGER) -> Content:
    ledger = open_ledger(site.workspace, name, may_be_new="new" in site.query)
    review = review_ledger(ledger)
    others = [
        ui.link_button(f"Open {name}", ui.address("ledger", name))
        for name in ledger_names(site.workspace)
        if name != ledger.name
    ]
    writable = not (site.read_only or ledger.bundled)
    forms = ui.section("Add an entry", *entry_forms.layout(review)) if writable else None
    standing, entries, chain = overview.regions(site, ledger, review)
    return [
        overview.LEDGER.holding(ledger.name),
        ui.page_header(f"Ledger: {ledger.name}", _LEAD, *others),
        standing,
        None if site.read_only else _another(),
        forms,
        entries,
        html.Div(file_forms.layout(review)) if writable else None,
        chain,
    ]


def _another() -> Content:
    name = START.text("ledger", "Name of the new ledger", hint="One for each project or paper.")
    card = ui.card(html.Div(name, className="short"), START.submit("Start it"), START.errors())
    return ui.disclosure("Start another ledger", card)


@START.on_submit(typed=START.value("ledger"))
def start(site: Site, typed: str | None) -> str:
    require_writable(typed_text(typed))
    return ui.address("ledger", typed_text(typed), new="yes")
