"""The first step of a new audit: giving the table."""

from typing import Any

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard import uploads
from bestofk.app.dashboard.forms import Form
from bestofk.app.dashboard.pages.new_audit import drafts, quick_check, reading
from bestofk.app.dashboard.pages.papers.giving import open_if_papers
from bestofk.app.dashboard.site import READ_ONLY, Content, Site
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions

FORM = Form("new-source", uploads.SOURCE_FIELDS)
_EXAMPLE = """As copied, with its header row:

Model      MMLU   GSM8K   Avg
Baseline   70.1   81.2    75.7
Ours-A     70.9   81.0    76.0
Ours-B     70.4   82.3    76.4"""


def layout(site: Site) -> Content:
    lead = (
        "Give a whole paper, or one table of results. It stays on the machine that runs this "
        "dashboard."
    )
    one_table = FORM.tick("one_table", "Of a whole paper, let me pick one table")
    source = ui.card(uploads.source_fields(FORM, "Read", _EXAMPLE, one_table), FORM.errors())
    return [
        ui.page_header("New audit", lead),
        ui.notice(READ_ONLY) if site.read_only else source,
        quick_check.section(),
    ]


uploads.offer_file_again(FORM)


@FORM.on(source=uploads.source_arguments(FORM), one_table=FORM.value("one_table"))
def read(site: Site, source: dict[str, Any], one_table: list[str] | None) -> str:
    draft = drafts.Draft(uploads.given_table(site, source))
    site.progress(f"Reading {draft.given.origin}", 0, None)
    if not one_table and (paper := open_if_papers(site, draft.given.documents)):
        return paper
    try:
        draft.case(ReadOptions())
    except InputError as error:
        if not reading.can_mend(error):
            raise InputError(str(error), field=draft.given.field) from None
    return ui.address("new", drafts.keep(draft))
