"""A LaTeX document's parts in reading order: headings, paragraphs, and tables with captions."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from bestofk.data import limits
from bestofk.data.pages import PassageKind
from bestofk.ingest.formats.tex import tree
from bestofk.ingest.formats.tex.macros import NUMBERING
from bestofk.ingest.formats.tex.numbering import SECTIONS, Numbering
from bestofk.ingest.formats.tex.parts import Appendix, Tabular, TexCaption, Words, pair_captions
from bestofk.ingest.formats.tex.tabular import TABULAR, is_layout, split_preamble
from bestofk.ingest.formats.tex.text import (
    DRAWINGS,
    cell_text,
    commands,
    skip_environment_arguments,
)
from bestofk.ingest.formats.tex.tree import Node, source_of

_FLOAT = re.compile(r"(?:sideways|wrap|SC|margin|floating|teaser)?(table|figure)\*?")
_BOX = re.compile(r"minipage|center|sub(?:table|figure)|threeparttable|floatrow")
_EQUATION = re.compile("equation|align|gather|eqnarray|multline")
_KINDS: dict[str, PassageKind] = {
    "abstract": "abstract", "thebibliography": "reference", "tablenotes": "footnote",
}  # fmt: skip
_CAPTIONS = commands("caption captionof subcaption tablecaption topcaption tabcaption figcaption")
_PARTS = commands("subfloat subtable subfigure subcaptionbox")
_TABLE_BOXES = commands("ttabbox capbtabbox btabbox tbl processtable")
_TITLES = commands("title icmltitle mlsystitle aistatstitle Title")
_HEADINGS = commands(f"{' '.join(SECTIONS)} paragraph subparagraph")
_STRUCTURE = (
    _CAPTIONS
    | _PARTS
    | _TABLE_BOXES
    | _TITLES
    | _HEADINGS
    | {NUMBERING, "\\appendix", "\\setcounter"}
)


@dataclass
class SourceWalker:
    """Reads expanded source. `unended` holds each tabular that is cut off."""

    origin: str
    parts: list[Words | TexCaption | Tabular | Appendix] = field(default_factory=list)
    title: list[Node] = field(default_factory=list)
    numbering: Numbering = field(default_factory=Numbering)
    unended: list[str] = field(default_factory=list)
    _paragraph: list[Node] = field(default_factory=list)
    _kind: PassageKind | None = None
    _float: str = ""
    _in_preamble: bool = False
    _depth: int = 0
    _letters: int = 0
    _has_caption: bool = False
    # The captions and tabulars of the innermost box that have yet to be paired.
    _loose: list[TexCaption | Tabular] = field(default_factory=list)

    def read(self, nodes: list[Node]) -> None:
        self._in_preamble = "\\begin{document}" in nodes
        self._walk(nodes[: nodes.index("\\end{document}")] if "\\end{document}" in nodes else nodes)
        self._end_paragraph()
        pair_captions(self._loose)

    def _walk(self, nodes: Sequence[Node]) -> None:
        self._depth += 1
        limits.require_within(self._depth, limits.MAX_NESTING, "levels of LaTeX", self.origin)
        waiting = deque(nodes)
        while waiting:
            node = waiting.popleft()
            if isinstance(node, list) and any(map(_is_structure, tree.tokens(node))):
                self._box(node)
            elif isinstance(node, list) or not node.startswith("\\"):
                self._paragraph.append(node)
            elif name := tree.environment_of(node):
                self._environment(node, name, waiting)
            elif not (self.numbering.obey(node, waiting) or self._command(node, waiting)):
                self._paragraph.append(node)
        self._depth -= 1

    def _command(self, name: str, waiting: deque[Node]) -> bool:
        if name in _TITLES:
            self.title = self.title or tree.arguments(waiting, 1)[0]
        elif name in _HEADINGS:
            self._heading(name[1:], waiting)
        elif name in _CAPTIONS:
            self._caption(name, waiting)
        elif name in _PARTS:
            words = tree.argument(waiting) if name.endswith("box") else tree.optional(waiting)
            self._box(["\\caption", words or [], *tree.arguments(waiting, 1)[0]], "part")
        elif name in _TABLE_BOXES:
            first, second = tree.arguments(waiting, 2)
            self._box(
                ["\\caption", first, *second] if "box" not in name else first + second, "table"
            )
        elif name == "\\captionsetup":
            stated = re.search(r"type ?= ?(table|figure)", tree.word(waiting))
            self._float = stated[1] if stated else self._float
        elif name == "\\author":
            tree.arguments(waiting, 1)
        elif name == "\\abstract":
            self._passages(tree.argument(waiting), "abstract")
        elif name in ("\\appendix", "\\appendices"):
            self._end_paragraph()
            self.parts.append(Appendix())
            self.numbering.start_appendix()
        elif name in ("\\par", "\\item", "\\bibitem", "\\maketitle"):
            self._end_paragraph()
            label = tree.optional(waiting) if "item" in name else None
            if name == "\\bibitem":
                cited = re.match(r"(.+?) ?\((\d{4}\w?)\)", cell_text(label or [], is_name=True))
                key = tree.word(waiting)
                self.numbering.authors[key] = f"{cited[1]} ({cited[2]})" if cited else key
            elif label and self._kind == "footnote":
                self._paragraph += [*label, " "]
        else:
            return False
        return True

    def _environment(self, begin: str, name: str, waiting: deque[Node]) -> None:
        if name == "document":
            self._in_preamble, self._paragraph = False, []
        is_tabular = bool(TABULAR.fullmatch(name)) or (name == "array" and self._float == "table")
        floating = _FLOAT.fullmatch(name)
        if name in ("appendix", "appendices"):
            self._command("\\appendix", waiting)
        if not is_tabular:
            skip_environment_arguments(name, waiting)
        if not (
            is_tabular or floating or name in _KINDS or name in DRAWINGS or _BOX.fullmatch(name)
        ):
            if _EQUATION.fullmatch(name):
                self.numbering.step("equation")
            self._paragraph.append(" ")
            return
        body = tree.environment_body(waiting, name)
        if body is None:
            self.unended += [begin] if is_tabular and self._depth == 1 else []
        elif is_tabular:
            self._tabular(begin, name, body)
        elif name in _KINDS:
            self._passages(body, _KINDS[name])
        elif name.startswith("algorithm") and name != "algorithmic":
            self.numbering.step("algorithm")
            self._labels(body)
        elif name not in DRAWINGS:
            self._box(body, floating[1] if floating else "part" if name.startswith("sub") else "")

    def _passages(self, body: list[Node], kind: PassageKind) -> None:
        self._end_paragraph()
        outer, self._kind = self._kind, kind
        self._walk(body)
        self._end_paragraph()
        self._kind = outer

    def _box(self, body: list[Node], kind: str = "") -> None:
        """A caption pairs with a tabular in the smallest box that holds both."""
        is_float = kind in ("table", "figure")
        # A float does not break the paragraph in whose source it stands.
        paragraph, self._paragraph = (self._paragraph, []) if is_float else ([], self._paragraph)
        outer, self._loose = self._loose, []
        floating, latest = self._float, self.numbering.latest
        self._float = kind or floating
        if is_float:
            self._letters, self._has_caption = 0, False
            self.numbering.floating = kind
        self._walk(body)
        if is_float:
            self._end_paragraph()
            self._paragraph = paragraph
        left = pair_captions(self._loose)
        self._loose, self._float = outer if is_float else outer + left, floating
        if kind == "part":
            self.numbering.latest = latest

    def _tabular(self, begin: str, name: str, body: list[Node]) -> None:
        if self._in_preamble:
            return
        if is_layout(body):
            self._box([node for node in split_preamble(name, body)[1] if node != "&"])
            return
        tabular = Tabular(begin, body)
        options = deque(body)
        stated = source_of(tree.optional(options) or []) if name.endswith("tblr") else ""
        keys = dict(re.findall(r"(caption|label) ?= ?\{((?:[^{}]|\{[^{}]*\})*)\}", stated))
        own = next(tree.arguments_of(body, ["\\caption"]), None) if "\\caption" in body else None
        if own is not None or keys.get("caption"):
            words = own or tree.parse(keys.get("caption", ""), self.origin)
            tabular.caption = TexCaption(
                words, "table", self.numbering.step("table"), is_taken=True
            )
            self._labels([*body, "\\label", [keys.get("label", "")]])
        elif name == "longtable":
            self.numbering.step("table")
        self.parts.append(tabular)
        self._loose.append(tabular)

    def _caption(self, name: str, waiting: deque[Node]) -> None:
        is_numbered = not tree.starred(waiting)
        kind = tree.word(waiting) if name == "\\captionof" else self._float or "table"
        kind = {"\\subcaption": "part", "\\tabcaption": "table"}.get(name, kind)
        words = tree.arguments(waiting, 1)[0]
        if not is_numbered and any(isinstance(one, TexCaption) for one in self._loose):
            self.parts.append(Words(words, "footnote"))
            return
        if kind == "part":
            self._letters += 1
            number = chr(ord("a") + (self._letters - 1) % 26)
            self.numbering.name_part(number, is_counted=self._has_caption)
        else:
            number = self.numbering.step(kind) if is_numbered else ""
            self._has_caption = True
        self._labels(words)
        caption = TexCaption(words, kind, number)
        self.parts.append(caption)
        self._loose.append(caption)

    def _heading(self, level: str, waiting: deque[Node]) -> None:
        self._end_paragraph()
        is_numbered = not tree.starred(waiting) and level in SECTIONS
        words = tree.arguments(waiting, 1)[0]
        number = self.numbering.step(level) if is_numbered else ""
        self._labels(words)
        self.parts.append(Words(words, "heading", number, level in SECTIONS))

    def _labels(self, nodes: list[Node]) -> None:
        for key in tree.arguments_of(nodes, ["\\label"]):
            self.numbering.labels[source_of(key).strip()] = self.numbering.latest

    def _end_paragraph(self) -> None:
        nodes, self._paragraph = self._paragraph, []
        if self._in_preamble and self._kind is None:
            return
        self.parts.append(Words(nodes, self._kind or ("footnote" if self._float else None)))
        notes = tree.arguments_of(nodes, commands("footnote footnotetext"))
        self.parts += [Words(note, "footnote") for note in notes]
        if not self._float and self._depth <= 1 and sum(map(len, nodes)) > 100:
            # Outside floats, prose parts a tabular from any later caption.
            pair_captions(self._loose)
            self._loose = []


def _is_structure(token: str) -> bool:
    name = tree.environment_of(token)
    return token in _STRUCTURE or bool(name and (TABULAR.fullmatch(name) or name == "abstract"))
