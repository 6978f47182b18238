"""The parts of a LaTeX document, and which caption belongs to which tabular."""

from dataclasses import dataclass

from bestofk.data.pages import PassageKind
from bestofk.ingest.formats.tex.tree import Node


@dataclass
class Words:
    """A paragraph, or a heading after its `number`. A `section` heading opens a section."""

    nodes: list[Node]
    kind: PassageKind | None = None
    number: str = ""
    is_section: bool = False


@dataclass
class TexCaption:
    """`kind` is `table`, `figure` or `part`. One that no tabular takes belongs to a picture."""

    nodes: list[Node]
    kind: str
    number: str
    is_taken: bool = False


@dataclass
class Tabular:
    begin: str
    body: list[Node]
    caption: TexCaption | None = None
    part: TexCaption | None = None


class Appendix:
    """The place where the appendix starts."""


def pair_captions(loose: list[TexCaption | Tabular]) -> list[TexCaption | Tabular]:
    """Give each tabular the nearest caption on the side where they stand. Returns what is left."""
    kinds = {one.kind for one in loose if isinstance(one, TexCaption)}
    for kind in (one for one in ("part", "table", "figure") if one in kinds):
        slot = "part" if kind == "part" else "caption"
        order = [
            one
            for one in loose
            if (one.kind == kind if isinstance(one, TexCaption) else getattr(one, slot) is None)
        ]
        # Read from the side on which the captions stand.
        order = order if isinstance(order[0], TexCaption) else order[::-1]
        caption = next(one for one in order if isinstance(one, TexCaption))
        for one in order:
            if isinstance(one, TexCaption):
                caption = one
            else:
                setattr(one, slot, caption)
                caption.is_taken = True
    return [
        one
        for one in loose
        if (
            not one.is_taken and one.kind == "table"
            if isinstance(one, TexCaption)
            else not one.caption
        )
    ]
