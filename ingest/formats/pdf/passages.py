"""A paper's pieces of text as passages under their sections."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bestofk.data.pages import Grid, Passage
from bestofk.ingest.formats.pdf.blocks import is_sentence
from bestofk.ingest.formats.pdf.pieces import ENDS, ITEM, NAMED, Piece
from bestofk.ingest.formats.pdf.shapes import Line
from bestofk.ingest.formats.pdf.spelling import Speller
from bestofk.ingest.formats.sections import Prose

_RUN_IN_ABSTRACT = re.compile(r"(Abstract|ABSTRACT) ?[.:—–-]+ ?(?=\S)")
_AFTER_ABSTRACT = re.compile(
    r"(?:Key ?words|Index Terms|CCS Concepts|ACM Reference)\b", re.IGNORECASE
)


def written(
    items: Sequence[Piece | Grid], speller: Speller
) -> tuple[tuple[Passage, ...], list[Grid]]:
    """The passages, with no sentence broken by a column or page, and the tables in sections."""
    prose, grids, pages = Prose(), list[Grid](), list[int]()
    for item in _with_abstract(_rejoined(items)):
        if isinstance(item, Grid):
            grids.append(prose.placed(item))
            continue
        text = speller.joined(item.lines)
        if item.role == "heading":
            prose.heading(text.replace(" ", "") if NAMED.fullmatch(text.replace(" ", "")) else text)
        elif item.role != "body":
            prose.add(text, item.role)
        elif opening := _RUN_IN_ABSTRACT.match(text):
            prose.heading(opening[1])
            prose.add(text[opening.end() :])
        else:
            prose.add(text, "body" if _AFTER_ABSTRACT.match(text) else None)
        pages += [item.page] * (len(prose.passages) - len(pages))
    passages = (replace(one, page=page) for one, page in zip(prose.passages, pages, strict=True))
    return tuple(passages), grids


def _rejoined(items: Sequence[Piece | Grid]) -> list[Piece | Grid]:
    found: list[Piece | Grid] = []
    last: Piece | None = None
    for item in items:
        if isinstance(item, Piece) and item.role == "body" and last and _is_broken(last, item):
            # The next page is cited for its own sentences: only the broken one is carried back.
            count = len(item.lines)
            if item.page != last.page:
                count = next(
                    (i + 1 for i, line in enumerate(item.lines) if ". " in f"{line.text} "), count
                )
            last.lines += item.lines[:count]
            if count == len(item.lines):
                continue
            item.lines = [*_after_sentence(last), *item.lines[count:]]
        found.append(item)
        if isinstance(item, Piece) and item.role == "heading":
            last = None
        elif isinstance(item, Piece) and item.role == "body" and not _is_aside(item, last):
            last = item
    return found


def _is_aside(piece: Piece, last: Piece | None) -> bool:
    """Whether smaller type, such as a table's note, stands in the middle of a sentence."""
    if last is None or len(last.lines) < 2 or last.lines[-1].text.endswith(ENDS):
        return False
    return piece.lines[0].size < 0.92 * last.lines[-1].size and piece.page - last.page < 2


def _after_sentence(piece: Piece) -> list[Line]:
    """Takes from a piece's last line what follows the end of its sentence."""
    words = piece.lines[-1].words
    stop = next(
        (
            i + 1
            for i, word in enumerate(words)
            if word.text.endswith(".") and word.text not in ("al.", "e.g.", "i.e.", "vs.")
        ),
        len(words),
    )
    piece.lines[-1] = Line.of(words[:stop])
    return [Line.of(words[stop:])] if words[stop:] else []


def _is_broken(before: Piece, after: Piece) -> bool:
    end, start = before.lines[-1], after.lines[0]
    if (
        abs(end.size - start.size) > 0.1 * end.size
        or end.text.endswith(ENDS)
        or ITEM.match(start.text)
    ):
        return False
    has_jumped = after.page != before.page or start.y < end.y or start.y - end.y > 5 * end.size
    return start.text[0].islower() or (
        has_jumped
        and len(end.words) > 3
        and len(before.lines) + len(after.lines) > 2
        and not start.words[0].font.bold
    )


def _with_abstract(items: list[Piece | Grid]) -> list[Piece | Grid]:
    """Authors' names are no headings. An abstract without a heading is the first prose."""
    opening = [one for one in items if isinstance(one, Piece) and one.page <= 2]
    is_named = any(
        one.lines[0].text.replace(" ", "").lower().startswith("abstract") for one in opening
    )
    for one in opening:
        text = one.lines[0].text
        if one.role == "heading" and (
            text[0].isdigit() or text.startswith("I. ") or NAMED.fullmatch(text.replace(" ", ""))
        ):
            break
        if one.role == "heading":
            one.role = "body"
        elif one.role == "body" and sum(map(is_sentence, one.lines)) > 2:
            one.role = "body" if is_named else "abstract"
            break
    return items
