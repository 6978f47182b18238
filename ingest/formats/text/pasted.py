"""Text pasted from a PDF or a console, where only spaces part the cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bestofk.data.errors import InputError
from bestofk.data.markup import tidy
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.ingest.cells import any_cell, holds_numbers, is_printed_score
from bestofk.ingest.formats.building import could_hold_results, numbered
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.signatures import is_keyed_text
from bestofk.ingest.formats.text.console import console_grids
from bestofk.ingest.formats.text.keyed import keyed_grids, listed_grids
from bestofk.ingest.formats.text.lines import TextLine, data_blocks, text_lines
from bestofk.ingest.formats.text.list_tables import list_grids
from bestofk.ingest.sources.document import Document

_TWO_WORDS = re.compile(
    r"std (?:err|error|dev)|(?:win|error|success|learning) rate|(?:model|batch) size|exact match"
    r"|top \d(?: acc\w*| err\w*)?|(?:train|val|dev|test) (?:acc\w*|loss|err\w*|f1|ppl)"
    r"|inverse scaling|natural questions"
)
# Headers of columns of words, which are read as part of the name.
_DESCRIPTIVE = re.compile("backbone|type|venue|setting|encoder|pre ?train(?:ing)?|data")
_CAPTION_LINES = 4


def _labels(header: TextLine, fewest: int) -> tuple[str, list[str]]:
    """The header's corner and its labels, joining known pairs of words while there are too many."""
    labels = list(header.tokens)
    corner = labels.pop(0) if words.names_a_label(labels[0]) else ""
    for index in range(len(labels)):
        pair = " ".join(labels[index : index + 2])
        is_spare = len(labels) > fewest and _TWO_WORDS.fullmatch(words.words(pair))
        if index + 1 < len(labels) and (is_spare or find_benchmark(pair)):
            labels[index : index + 2] = [pair]
    while len(labels) > fewest and (
        words.names_a_label(labels[0]) or _DESCRIPTIVE.fullmatch(words.words(labels[0]))
    ):
        labels.pop(0)
    return corner, labels


def _by_tokens(lines: Sequence[TextLine], origin: str) -> list[list[str]]:
    """Rows whose last tokens are the cells. Names may end in a number too, as `Llama 2` does."""
    header, *body = lines
    data = [line for line in body if line.is_data]
    counts = Counter(min(len(line.cells), len(line.tokens) - 1) for line in data)
    width = max(counts, key=lambda count: (counts[count], -count))
    if header.is_data and is_printed_score(header.tokens[-1]):
        return [_row(line, width, data, origin) for line in lines]
    corner, labels = _labels(header, min(counts))
    if labels and (len(labels) <= min(counts) or (len(labels) in counts and corner)):
        width = len(labels)
    if len(labels) == width + 1 and not corner:
        corner = labels.pop(0)
    if len(labels) != width:
        raise InputError(
            f"{origin}, line {header.number}: the header has {len(labels)} labels for {width} "
            "columns of numbers. Join each label's words with '_', or part the columns with tabs."
        )
    return [[corner, *labels], *(_row(line, width, data, origin) for line in body)]


def _row(line: TextLine, width: int, data: Sequence[TextLine], origin: str) -> list[str]:
    found = min(len(line.cells), len(line.tokens) - 1)
    is_title = not any(map(is_printed_score, line.tokens)) and found < min(width, 2)
    if is_title and (not line.is_data or width > 2):
        return [tidy(line.raw)] * (width + 1)
    if found > width:
        firsts = [peer.tokens[-width] for peer in data if len(peer.cells) >= width]
        found = found if _is_like(line.tokens[-width - 1], firsts) else width
    if found != width:
        odd = [token for token in line.tokens[1:][-width:] if not holds_numbers(token)]
        cause = f"ends in {found} numbers where the table has {width} columns"
        raise InputError(
            f"{origin}, line {line.number}: the row {cause}"
            + (f"; {odd[-1]!r} is not a number" if odd else "")
            + ". Correct it, with '-' for an empty cell, or part the columns with tabs."
        )
    return [" ".join(line.tokens[:-width]), *line.tokens[-width:]]


def _is_like(token: str, column: Sequence[str]) -> bool:
    """Whether a number could belong to a column, by its size and its digits."""
    cell = any_cell(token)
    cells = list(filter(None, map(any_cell, column)))
    if cell is None or not cells or cell.decimals not in {one.decimals for one in cells}:
        return False
    return cell.unit == cells[0].unit and cell.value >= min(one.value for one in cells) / 3


def _header_index(lines: Sequence[TextLine], start: int) -> int:
    """Where the header is for rows that begin at `start`. Its labels may be numbers themselves."""
    first = lines[start]
    has_scores = any(map(is_printed_score, first.tokens))
    if not start or lines[start - 1].is_caption:
        return start
    if words.names_a_label(first.tokens[0]) and not has_scores:
        return start
    # A section's title may stand between the header and the first row.
    under_title = start > 1 and not lines[start - 2].is_caption
    if under_title and len(lines[start - 1].tokens) < len(first.cells) <= len(
        lines[start - 2].tokens
    ):
        return start - 2
    return start - 1


def _caption(lines: Sequence[TextLine], top: int, end: int) -> str:
    """The text from `Table N` on, above or below; else the lines just above the header."""
    above = lines[max(top - _CAPTION_LINES, 0) : top]
    below = lines[end : end + _CAPTION_LINES]
    told = above[-2:]
    for side in (below, above):
        told = next((side[i:] for i, line in enumerate(side) if line.is_caption), told)
    return " ".join(tidy(line.raw) for line in told if not line.is_data)


def _grid(lines: Sequence[TextLine], start: int, end: int, origin: str) -> Grid:
    top = _header_index(lines, start)
    table = lines[top:end]
    grid = Grid(
        "text",
        origin,
        [line.tokens for line in table],
        caption=_caption(lines, top, end),
        lines=[line.number for line in table],
    )
    if not any(line.is_data for line in table[1:]):
        return replace(grid, rows=[], lines=())
    try:
        return replace(grid, rows=_by_tokens(table, origin))
    except InputError as error:
        return replace(grid, fault=str(error))


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    source, lines = document.text.splitlines(), text_lines(document.text)
    found = [_grid(lines, *block, document.origin) for block in data_blocks(lines)]
    for printed in console_grids(source, document.origin):
        # Straight columns settle what tokens leave open: an index, intervals, names with spaces.
        same = [one for one in found if set(one.lines) & set(printed.lines)]
        if could_hold_results(printed, options.items) and all(
            one.fault or set(one.lines) <= set(printed.lines) for one in same
        ):
            caption = same[0].caption if same else ""
            found = [one for one in found if one not in same] + [replace(printed, caption=caption)]
    for keyed in (*listed_grids(source, document.origin), *keyed_grids(source, document.origin)):
        found = [one for one in found if set(one.lines).isdisjoint(keyed.lines)] + [keyed]
    found = list(list_grids(source, document.origin)) or found
    if grids := numbered(sorted(found, key=lambda one: min(one.lines, default=0)), options):
        return grids
    raise InputError(
        f"{document.origin}: no table or known result format was recognised. A table needs a "
        "header and rows of a name and numbers; --format names a format outright.",
        field="format",
    )


KEYED_TEXT = TableFormat("text", is_keyed_text, _grids)
TEXT = TableFormat("text", lambda document: True, _grids)
