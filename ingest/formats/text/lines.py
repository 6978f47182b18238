"""Lines of pasted text as tokens, and which of them are a table's rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile

from bestofk.data.markup import tidy
from bestofk.ingest.cells import holds_numbers, is_missing

_LONGEST_LINE = 5000
_CAPTION = re.compile(r"\s*(?:Table|TABLE|Tab\.) ?[\dIVX]+\b(?! [a-z])")
# A token is a word with what clings to it: a ±, a slash, an arrow, a mark or a bracket.
_TOKEN = re.compile(
    r"\S+(?:(?: (?:±|\+/-) ?| / |(?<=[±#]) )\S+| [↑↓%†‡∗*]+(?!\S)| \([^()]{0,60}\)\S*"
    r"| \[[\d.,; –-]+\])*"
)


@dataclass(frozen=True)
class TextLine:
    number: int
    raw: str
    tokens: list[str]

    @cached_property
    def cells(self) -> list[str]:
        """The numbers, dashes and ticks that the line ends in."""
        return list(takewhile(_is_cell, reversed(self.tokens)))[::-1]

    @property
    def is_caption(self) -> bool:
        return bool(_CAPTION.match(self.raw))

    @cached_property
    def is_data(self) -> bool:
        is_prose = sum(map(str.islower, self.tokens)) > 5 or self.raw.endswith((".", ","))
        if len(self.tokens) < 2 or self.is_caption or (is_prose and len(self.cells) < 3):
            return False
        return any(map(holds_numbers, self.cells)) and not self.is_remark

    @property
    def is_remark(self) -> bool:
        """`Best score: 0.88` remarks on a table, and is no row of it."""
        return len(self.cells) == 1 < len(self.tokens) and self.tokens[-2].endswith(":")


def _is_cell(token: str) -> bool:
    return holds_numbers(token) or is_missing(token) or token in ("✓", "✔")


def text_lines(text: str) -> list[TextLine]:
    """The lines that say something, which rules drawn with dashes do not."""
    lines = [
        TextLine(number, raw.rstrip(), _TOKEN.findall(tidy(raw)))
        for number, raw in enumerate(text.splitlines(), 1)
        if len(raw) <= _LONGEST_LINE and re.search(r"\w|^ *[-–] *$", raw)
    ]
    lines = [line for line in lines if line.tokens]
    is_one_a_line = sum(len(line.tokens) == len(line.cells) == 1 for line in lines) > len(lines) / 3
    return _rejoined(lines) if is_one_a_line else lines


def _rejoined(lines: list[TextLine]) -> list[TextLine]:
    """Some viewers copy one cell a line. Each name then starts a row, under the header's labels."""
    runs = [list(run) for _, run in groupby(lines, lambda line: line.cells == line.tokens)]
    if len(runs) < 4 or runs[0][0].cells == runs[0][0].tokens:
        return lines
    captions = [line for line in runs[0] if line.is_caption]
    header = [tidy(line.raw) for line in runs[0][:-1] if not line.is_caption]
    if not header:
        return lines
    rows = [*captions, TextLine(runs[0][0].number, " ".join(header), header)]
    for names, cells in zip(runs[::2], runs[1::2], strict=False):
        tokens = [tidy(names[-1].raw), *(token for line in cells for token in line.tokens)]
        rows.append(TextLine(names[-1].number, " ".join(tokens), tokens))
    return rows


def data_blocks(lines: list[TextLine]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of rows, with any section's title or broken row among them."""
    rows: list[int] = []
    for index, line in enumerate(lines):
        if line.is_data:
            rows.append(index)
        elif rows and line.is_caption:
            yield rows[0], rows[-1] + 1
            rows = []
        elif rows and not line.is_remark and _is_broken_row(line, lines[rows[-1]]):
            rows.append(index)
        elif rows and index - rows[-1] > 1:
            yield rows[0], rows[-1] + 1
            rows = []
    if rows:
        yield rows[0], rows[-1] + 1


def _is_broken_row(line: TextLine, above: TextLine) -> bool:
    """A row whose last cell is misprinted must be refused, not taken for the text that follows."""
    numbers = sum(bool(re.match(r"\d+[.,]\d|\d\w[.,]\d", token)) for token in line.tokens)
    is_missing_only = len(line.tokens) > len(line.cells) >= len(above.cells) > 1
    return is_missing_only or (
        numbers >= len(above.cells) / 2 and len(line.tokens) <= len(above.tokens) + 3
    )
