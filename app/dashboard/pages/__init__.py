"""The dashboard's pages.

To add one, write a module here and give it an entry in `load_pages`:

    FORM = Form("notes", fields=("text",))

    def layout(site: Site) -> Content:                # an InputError here is shown as a page
        return [
            ui.page_header("Notes", "What this page is for."),
            ui.section("Add", FORM.text("text", "Note"), FORM.submit("Add"), FORM.errors()),
        ]

    @FORM.on_submit(text=FORM.value("text"))          # read-only mode, errors beside fields
    def add(site: Site, text: str) -> str:
        ...                                           # call a workflow, with site.progress
        return ui.address("notes", text)

`components` (imported as `ui`) has the building blocks and `forms` the controls. Describe a chart
in `app/views`, and draw it with `plots.plot`. Start every id with the page's slug. Styles of your
own go in `assets/<slug>.css`. Pass users' text as plain strings, never through `dcc.Markdown`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bestofk.app.dashboard.pages import atlas, deleting, experiments, method, plan, reports
from bestofk.app.dashboard.pages.claims import detail, editing, listing
from bestofk.app.dashboard.pages.ledger import page as ledger
from bestofk.app.dashboard.pages.new_audit import marking, start
from bestofk.app.dashboard.pages.papers import actions as actions  # It declares callbacks alone.
from bestofk.app.dashboard.pages.papers import giving
from bestofk.app.dashboard.pages.papers import page as paper
from bestofk.app.dashboard.pages.tracking import board, boards
from bestofk.app.dashboard.site import Content
from bestofk.data.errors import InputError

Layout = Callable[..., Content]


@dataclass(frozen=True)
class Page:
    """An entry of the navigation. One with an empty `label` is reached by links alone.

    `layouts` are by the address below `/<slug>`. Each gets the site, and the name at `*`.
    """

    slug: str
    label: str
    layouts: Mapping[str, Layout]


def load_pages() -> list[Page]:
    """In the order of the navigation. The first is the home page."""
    return [
        Page(
            "claims",
            "Claims",
            {
                "": listing.layout,
                "*": detail.layout,
                "*/edit": editing.layout,
                "*/delete": deleting.claim,
            },
        ),
        Page("atlas", "Atlas", {"": atlas.overview, "*": atlas.detail}),
        Page("papers", "", {"": giving.layout, "*": paper.layout, "*/delete": deleting.paper}),
        Page("new", "New audit", {"": start.layout, "*": marking.layout}),
        Page("reports", "Reports", {"": reports.listing, "*": reports.detail}),
        Page("plan", "Plan", {"": plan.layout}),
        Page("tracking", "Tracking", {"": boards.layout, "*": board.layout}),
        Page("ledger", "Ledger", {"": ledger.layout, "*": ledger.layout}),
        Page("experiments", "Experiments", {"": experiments.overview, "*": experiments.detail}),
        Page("method", "Method", {"": method.layout}),
    ]


def find_layout(slug: str, parts: Sequence[str]) -> Layout:
    below = "/".join(["*", *parts[1:]]) if parts else ""
    for page in load_pages():
        if page.slug == slug and below in page.layouts:
            return page.layouts[below]
    raise InputError("There is no page at this address.")
