"""Web pages, including the papers that LaTeXML makes for arXiv."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid, Page, PassageKind
from bestofk.ingest.formats.building import numbered, picture_fault, printed_label
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.sections import Prose, as_prose
from bestofk.ingest.formats.signatures import is_html
from bestofk.ingest.formats.web.elements import has_class, inline_text, is_hidden, parse_html
from bestofk.ingest.formats.web.tables import (
    captions_of,
    is_layout,
    is_table,
    own_rows,
    table_grid,
)
from bestofk.ingest.sources.document import Document

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    {"article", "aside", "blockquote", "body", "center", "dd", "details", "div", "dl", "dt"}
    | {"figcaption", "figure", "li", "main", "ol", "p", "pre", "section", "summary", "table"}
    | {"tbody", "td", "tr", "ul", *_HEADINGS}
)
_NOT_PROSE = ("ltx_authors", "ltx_dates", "ltx_listing", "ltx_page_footer", "ltx_tag_item")
_KINDS: dict[str, PassageKind] = {
    "ltx_abstract": "abstract",
    "abstract": "abstract",
    "ltx_bibliography": "reference",
}


@dataclass
class _Walk:
    """A page's parts, met in reading order."""

    origin: str
    title: Any
    prose: Prose = field(default_factory=Prose)
    grids: list[Grid] = field(default_factory=list)

    def block(self, element: Any, kind: PassageKind | None) -> None:
        if is_hidden(element) and next(element.iter("table"), None) is None:
            return
        if element.tag == "nav" or has_class(element, *_NOT_PROSE):
            return
        self.prose.appendix |= has_class(element, "ltx_appendix")
        kind = next((named for name, named in _KINDS.items() if has_class(element, name)), kind)
        if is_table(element) and not is_layout(element):
            self._table(element)
        elif element is self.title:
            self.prose.section = ""
        elif element.tag in _HEADINGS:
            self._heading(element)
        elif element.tag == "figcaption" or has_class(element, "ltx_caption"):
            self._caption(as_prose(inline_text(element, self.origin)))
        else:
            self._children(element, kind)

    def _children(self, element: Any, kind: PassageKind | None) -> None:
        text, notes = element.text or "", []
        for child in element:
            is_item = has_class(element, "ltx_bibitem")
            if not is_item and any(one.tag in _BLOCKS or is_table(one) for one in child.iter()):
                self.prose.add(text, kind)
                text = ""
                self.block(child, kind)
            elif child.tag not in ("button", "nav") and not has_class(child, *_NOT_PROSE):
                text += inline_text(child, self.origin)
                notes += child.find_class("ltx_note_content")
            text += child.tail or ""
        self.prose.add(text, kind)
        for note in notes:
            for mark in note.xpath("./*[contains(@class, 'ltx_note_') or contains(@class, 'tag')]"):
                mark.drop_tree()
            self.prose.add(inline_text(note, self.origin), "footnote")

    def _caption(self, text: str) -> None:
        """A table's caption stands for its table until a grid takes the same label."""
        if label := printed_label(text):
            grid = Grid("html", self.origin, (), caption=text, fault=picture_fault(label))
            self.grids.append(self.prose.placed(replace(grid, label=label)))
        else:
            self.prose.add(text, "caption")

    def _heading(self, element: Any) -> None:
        text = inline_text(element, self.origin)
        if has_class(element, "ltx_title_paragraph", "ltx_runin"):
            self.prose.add(text, "heading")
        else:
            self.prose.heading(text)

    def _table(self, element: Any) -> None:
        if len(own_rows(element)) < 2 and not captions_of(element):
            return
        grid = self.prose.placed(table_grid(element, self.origin))
        grid = replace(grid, caption=grid.caption or self._caption_beside(element))
        self.grids.append(grid)

    def _caption_beside(self, table: Any) -> str:
        """A paragraph next to the table that opens as a caption does, else the heading above."""
        while len(parent := table.getparent()) == 1 and parent.tag != "body":
            table = parent
        taken = {grid.caption for grid in self.grids}
        for beside in (table.getprevious(), table.getnext()):
            text = "" if beside is None else as_prose(inline_text(beside, self.origin))
            if re.match(r"\S+ ?\S{1,8}[:.|] ", text) and printed_label(text) and text not in taken:
                return text
        above = table.getprevious()
        if above is not None and re.search("header|title|caption", above.get("class", "")):
            # Journals set the table's number as a heading over its caption.
            number = self.prose.section if printed_label(self.prose.section) else ""
            return f"{number} {as_prose(inline_text(above, self.origin))[:2000]}".strip()
        if self.prose.section or self.title is None:
            return self.prose.section
        return as_prose(inline_text(self.title, self.origin))


def html_page(text: str, origin: str) -> Page:
    """The page with every table, in reading order and not yet numbered."""
    opened, closed = (len(re.findall(tag, text, re.I)) for tag in (r"<table[\s>]", r"</table\s*>"))
    if opened > closed and not re.search(r"</(?:body|html)>\s*$", text[-200:], re.I):
        line = text.count("\n", 0, text.lower().rfind("<table")) + 1
        raise InputError(f"{origin}, line {line}: a <table> never ends. Is the file cut off?")
    root = parse_html(text, origin)
    article = max(root.find_class("ltx_document") or [root], key=len)
    titles = article.find_class("ltx_title_document") or article.xpath("(.//h1)[1]")
    walk = _Walk(origin, titles[0] if titles else None)
    walk.block(article, None)
    title = inline_text(titles[0], origin) if titles else root.xpath("string(//title)")
    title = root.xpath("string(//meta[@name='citation_title']/@content)") or title
    captions = {as_prose(text) for grid in walk.grids for text in (grid.caption, grid.part)}
    passages = [
        one for one in walk.prose.passages if one.kind == "heading" or one.text not in captions
    ]
    read = {grid.label for grid in walk.grids if grid.rows}
    grids = [grid for grid in walk.grids if grid.rows or grid.label not in read]
    return Page("html", origin, as_prose(title), tuple(passages), tuple(grids))


def _page(document: Document, options: ReadOptions) -> Page:
    page = html_page(document.text, document.origin)
    return replace(page, grids=tuple(numbered(page.grids, options, whole=True)))


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    page = html_page(document.text, document.origin)
    if grids := numbered(page.grids, options):
        return grids
    titled = f" titled {page.title[:100]!r}" if page.title else ""
    raise InputError(
        f"{document.origin}: this is an HTML page{titled} with no table of results. It may be an "
        "error or sign-in page, or fill its table with a script.",
        field="source",
    )


HTML = TableFormat("html", is_html, _grids, _page)
