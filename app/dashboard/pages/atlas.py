"""The atlas, and the page of one of its claims until its data is fetched."""

from dash import dcc, html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard import outlines
from bestofk.app.dashboard.callbacks import Kept
from bestofk.app.dashboard.forms import Form
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.dashboard.verdicts import verdict_card
from bestofk.app.views import atlas as view
from bestofk.app.views.claim_figures import budget_table
from bestofk.app.workflows.atlas import bundled_atlas, find_atlas_claim
from bestofk.app.workflows.pull import pull, pulled_as
from bestofk.audits.formatting import interval_text, points_text
from bestofk.data.errors import InputError

FORM = Form("atlas")
RECIPE = Kept("atlas-recipe")


def overview(site: Site) -> Content:
    """Origins and caveats are left to each claim's own page."""
    atlas = bundled_atlas()
    outline, table = view.atlas_outline(atlas), view.claims_table(atlas)
    rows = [[dcc.Link(name, href=ui.address("atlas", name)), *rest] for name, *rest in table.rows]
    linked = [ui.table(table.header, rows, table.numeric), ui.note(table.note)]
    return [
        ui.page_header(outline.title, outline.citation),
        ui.figures(*outline.figures),
        ui.card(*map(html.P, view.findings(atlas.summary)), ui.note(outline.limits)),
        *map(outlines.section, view.summary_sections(atlas)),
        ui.section("Every claim", html.Div(linked, className="atlas-claims")),
    ]


def detail(site: Site, claim_id: str) -> Content:
    claim = find_atlas_claim(claim_id)
    if claim is None:
        raise InputError("The atlas has no claim at this address.")
    audit = claim.audit
    if stored := pulled_as(site.workspace).get(claim.id):
        action = ui.link_button("Open the full audit", ui.page_of(stored), "primary")
    else:
        action = None if site.read_only else FORM.submit("Fetch the data and audit it")
    found = []
    if claim.second_set and claim.excess_gap is not None:
        gap = points_text(audit, claim.excess_gap, signed=True)
        span = interval_text(audit, claim.excess_gap_interval)
        found.append(f"{view.SECOND_SETS[claim.second_set]}: the excess gap is {gap}{span}.")
    if claim.records:
        found.append(f"Records that held on their day: {claim.records_held} of {claim.records}.")
    return [
        ui.page_header(claim.title, claim.citation, action, back=("Atlas", "/atlas")),
        RECIPE.holding(claim.id),
        FORM.errors(),
        verdict_card(audit, *map(html.P, found)),
        ui.section("Selection budget", ui.card(outlines.block(budget_table(audit)))),
        ui.section("Caveats", ui.card(outlines.block(view.caveat_points(claim)))),
        ui.section(
            "Origin",
            ui.command(f"{claim.origin}\n\nbestofk pull {claim.id}"),
            lead="The figures are as of this commit. bestofk ships none of the board's data: "
            "fetching it gives the full audit, with every entry and finding.",
        ),
    ]


@FORM.on_submit(recipe=RECIPE.value)
def fetch(site: Site, recipe: str) -> str:
    return ui.page_of(str(pull(site.workspace, recipe, site.progress).claim))
