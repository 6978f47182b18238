"""Giving a paper: dropped as a file, at an address, or in place of a new audit's table."""

import re
from collections.abc import Sequence

from dash import Input, State, ctx, dcc, html

from bestofk.app.dashboard import components as ui
from bestofk.app.dashboard import uploads
from bestofk.app.dashboard.forms import Form, typed_text
from bestofk.app.dashboard.site import Content, Site
from bestofk.app.workflows.papers.keeping import add_paper
from bestofk.data.errors import InputError
from bestofk.data.pages import Page
from bestofk.ingest.papers.loading import load_page, read_page
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.loading import is_remote

FORM = Form("papers-open", ("file", "address"))

_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
_PRINTED = ("pdf", "latex", "html")
# A leaderboard's page or one table with its caption has fewer words of prose than a paper.
_LEAST_WORDS = 600


def layout(site: Site) -> Content:
    return [ui.page_header("Audit a paper"), None if site.read_only else card()]


def card() -> Content:
    what = "PDF, HTML or LaTeX, as a file or an archive. It stays on this machine."
    address = dcc.Input(
        id=FORM.id("address"), placeholder="arxiv:ID or https://…", autoComplete="off"
    )
    typed = html.Div([address, FORM.submit("Audit it", "secondary")], className="typed")
    parts = [
        uploads.drop_zone(FORM, "Audit a whole paper", what),
        FORM.field("address", "Or the paper’s link", typed),
    ]
    return html.Div([html.Div(parts, className="ways"), FORM.errors()], className="card paper-drop")


def _open_papers(site: Site, documents: Sequence[Document]) -> str:
    """Keep each, and give the address to go to. One that cannot be read costs no other."""
    kept, problems = [], []
    for done, document in enumerate(documents):
        site.progress(f"Reading {document.origin}", done, len(documents) if done else None)
        try:
            kept.append(add_paper(site.workspace, read_page(document), document))
        except InputError as error:
            problems.append(str(error))
    if problems:
        others = [f"The other {len(kept)} are in the list of claims."] * bool(kept)
        raise InputError("\n".join(problems + others), field="file")
    return ui.page_of(kept[0].id) if len(kept) == 1 else ui.address("claims")


def _open_address(site: Site, address: str) -> str:
    try:
        if not is_remote(address):
            raise InputError(
                "A link begins with arxiv:, https:// or http://. A file can be dropped."
            )
        page, document = load_page(address, cache=site.workspace.cache, progress=site.progress)
        return ui.page_of(add_paper(site.workspace, page, document).id)
    except InputError as error:
        raise InputError(str(error), field="address") from None


@FORM.on_submit(
    *FORM.entered("address"),
    contents=Input(FORM.id("file"), "contents"),
    names=State(FORM.id("file"), "filename"),
    address=FORM.value("address"),
)
def give(site: Site, contents: list[str], names: list[str], address: str | None) -> str:
    if ctx.triggered_id == FORM.id("file"):
        return _open_papers(site, uploads.uploaded(names, contents))
    return _open_address(site, typed_text(address))


def open_if_papers(site: Site, documents: Sequence[Document]) -> str | None:
    """The address of the papers' page; None for anything else."""
    if len(documents) > 1:
        return _open_papers(site, documents) if all(map(_is_pdf, documents)) else None
    if not _may_be_paper(documents[0]):
        return None
    try:
        page = read_page(documents[0])
    except InputError:
        return None  # Reading it as a table will say what is wrong.
    if not _is_paper(page):
        return None
    return ui.page_of(add_paper(site.workspace, page, documents[0]).id)


def _is_pdf(document: Document) -> bool:
    return document.content.startswith(b"%PDF")


def _may_be_paper(document: Document) -> bool:
    """Spares a large table from being read twice."""
    marked_up = re.search(rb"(?i)<html|\\begin\{document\}", document.content[:500_000])
    return _is_pdf(document) or bool(marked_up) or document.name.lower().endswith(_ARCHIVES)


def _is_paper(page: Page) -> bool:
    prose = " ".join(passage.text for passage in page.passages)
    has_abstract = any(passage.kind == "abstract" for passage in page.passages)
    cites_tables = len(prose.split()) >= _LEAST_WORDS and re.search(
        r"\bTab(le|\.)s? ?[\dIV]", prose
    )
    return page.format in _PRINTED and bool(has_abstract or cites_tables)
