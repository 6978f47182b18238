"""A document's headings and paragraphs, gathered in reading order under their sections."""

import re
from dataclasses import dataclass, field, replace

from bestofk.data.markup import tidy, without_bold
from bestofk.data.pages import Grid, Passage, PassageKind

_NUMBER = r"(?:(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.:]? )?"
_ABSTRACT = re.compile(rf"{_NUMBER}abstract\W*", re.IGNORECASE)
_REFERENCES = re.compile(rf"{_NUMBER}(?:references?|bibliography)\W*", re.IGNORECASE)
_APPENDIX = re.compile(rf"{_NUMBER}(?:appendix|appendices|supplementary)\b", re.IGNORECASE)


def as_prose(text: str) -> str:
    """Cell text as a sentence has it: without bold, and with scripts beside their base."""
    text = re.sub(r"\^\{(\W+|st|nd|rd|th)\}", r"\1", without_bold(tidy(text)))
    text = re.sub(r"([_^])\{([^{}]*)\}", r"\1\2", text)
    return re.sub(r" (?=[,.;:)](?: |$))", "", text)


@dataclass
class Prose:
    """Takes a document's parts in order, and knows which section each falls in."""

    passages: list[Passage] = field(default_factory=list)
    section: str = ""
    appendix: bool = False
    _kind: PassageKind = "body"

    def heading(self, text: str) -> None:
        if not (text := as_prose(text)):
            return
        is_references = bool(_REFERENCES.fullmatch(text))
        follows_references = self._kind == "reference" and not is_references
        self.appendix |= follows_references or bool(_APPENDIX.match(text))
        self.section = text
        self._kind = "abstract" if _ABSTRACT.fullmatch(text) else "body"
        self._kind = "reference" if is_references else self._kind
        self.add(text, "heading")

    def add(self, text: str, kind: PassageKind | None = None) -> None:
        if re.search(r"\w", text := as_prose(text)):
            self.passages.append(
                Passage(text, kind or self._kind, self.section, appendix=self.appendix)
            )

    def placed(self, grid: Grid) -> Grid:
        """A table that stands here."""
        return replace(grid, section=self.section, appendix=self.appendix)
