"""LaTeX as a page: a whole paper with the files that it includes, one table, or bare rows."""

from dataclasses import replace
from pathlib import Path

from bestofk.data.errors import InputError, name_some
from bestofk.data.markup import without_bold
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid, Page
from bestofk.data.records import Guess
from bestofk.ingest.formats.building import numbered, picture_fault
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.sections import Prose, as_prose
from bestofk.ingest.formats.signatures import TABULAR_EDGE, is_latex
from bestofk.ingest.formats.tex import tree
from bestofk.ingest.formats.tex.macros import Expander
from bestofk.ingest.formats.tex.parts import Appendix, Tabular, TexCaption, Words
from bestofk.ingest.formats.tex.tabular import tabular_grid
from bestofk.ingest.formats.tex.text import cell_text, paragraph_text, undefined_macros
from bestofk.ingest.formats.tex.walker import SourceWalker
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.latex_files import LatexFiles


def with_included_files(document: Document, root: Path | None = None) -> Document:
    """A main file on disk, with the files that it takes from `root` packed into it."""
    files = LatexFiles.of(document, root)
    Expander(files, document.origin).document()
    return files.packed(document)


class _Printer:
    """Turns a document's parts into text, once every label is known."""

    def __init__(self, document: Document) -> None:
        self.origin = document.origin
        expander = Expander(LatexFiles.of(document), self.origin)
        nodes = expander.document()
        self.walker = SourceWalker(self.origin)
        self.walker.read(nodes)
        self.warnings = list(dict.fromkeys(expander.warnings))
        self._column_types = expander.column_types
        tokens = set(tree.tokens(nodes))
        # Tables that were cut out of a paper have lost their numbers.
        self._is_whole = not tokens.isdisjoint(("\\begin{document}", "\\documentclass"))
        if "&" in nodes and not self._is_whole and not any(map(TABULAR_EDGE.match, tokens)):
            self.walker.parts = [Tabular("", nodes)]

    def page(self) -> Page:
        prose, grids = Prose(), []
        for part in self.walker.parts:
            if isinstance(part, Appendix):
                prose.appendix = True
            elif isinstance(part, Words):
                self._add_words(part, prose)
            elif isinstance(part, Tabular):
                grids.append(prose.placed(self._grid(part)))
            elif part.kind == "table" and part.number and not part.is_taken:
                unread = self._unread(picture_fault(part.number))
                grids.append(prose.placed(self._captioned(unread, part)))
            elif not part.is_taken:
                prose.add(self._caption(part), "caption")
        title = as_prose(self._text(self.walker.title))
        warnings = (*self.warnings, *map(self.cut_off, self.walker.unended))
        return Page("latex", self.origin, title, tuple(prose.passages), tuple(grids), warnings)

    def cut_off(self, begin: str) -> str:
        line = f", line {begin.line}" if isinstance(begin, tree.Located) else ""
        return f"{self._place(begin)}{line}: {begin} never ends. Is the file cut off?"

    def _add_words(self, words: Words, prose: Prose) -> None:
        if words.is_section:
            prose.heading(f"{words.number} {self._text(words.nodes)}")
        else:
            prose.add(paragraph_text(self.walker.numbering.resolved(words.nodes)), words.kind)

    def _grid(self, tabular: Tabular) -> Grid:
        name, place = tree.environment_of(tabular.begin), self._place(tabular.begin)
        resolved = self.walker.numbering.resolved_cell
        try:
            grid = tabular_grid(name, tabular.body, place, self._column_types, resolved)
        except InputError as error:
            self.warnings.append(str(error))
            grid = self._unread(str(error))
        if names := undefined_macros(tabular.body, grid.rows):
            message = (
                f"No definition was found for {name_some(names)}, so each stands as its name. The "
                "paper's main file or folder may define it."
            )
            grid = replace(grid, guesses=(Guess(message),))
        if tabular.part is not None:
            grid = replace(grid, part=self._caption(tabular.part))
        return self._captioned(grid, tabular.caption)

    def _unread(self, fault: str) -> Grid:
        return Grid("latex", self.origin, (), fault=fault)

    def _captioned(self, grid: Grid, caption: TexCaption | None) -> Grid:
        text = f"{self._caption(caption) if caption else ''} {grid.part}".strip()
        is_labelled = caption is not None and caption.kind == "table" and self._is_whole
        return replace(grid, caption=text, label=caption.number if caption and is_labelled else "")

    def _caption(self, caption: TexCaption) -> str:
        text = without_bold(self._text(caption.nodes))
        if caption.kind == "part":
            return f"({caption.number}) {text}".strip()
        is_numbered = caption.number and self._is_whole
        return f"{caption.kind.capitalize()} {caption.number}: {text}" if is_numbered else text

    def _text(self, nodes: list[tree.Node]) -> str:
        return cell_text(self.walker.numbering.resolved(nodes), is_name=True)

    def _place(self, token: str) -> str:
        file = token.file if isinstance(token, tree.Located) else ""
        return f"{self.origin} ({file})" if file else self.origin


def _page(document: Document, options: ReadOptions) -> Page:
    page = _Printer(document).page()
    return replace(page, grids=tuple(numbered(page.grids, options, whole=True)))


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    printer = _Printer(document)
    for begin in printer.walker.unended:
        raise InputError(printer.cut_off(begin))
    grids = numbered(printer.page().grids, options)
    if printer.warnings and not grids:
        raise InputError(f"{document.origin}: no table was found. {printer.warnings[0]}")
    return grids


LATEX = TableFormat("latex", is_latex, _grids, _page)
