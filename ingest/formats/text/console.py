"""Tables that a program printed in columns of fixed width, as pandas and tabulate do."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bestofk.data.markup import tidy
from bestofk.data.pages import Grid
from bestofk.ingest.cells import holds_numbers, is_printed_score

_RULE = re.compile(r"[\s=─━_+-]{3,}")
_GAP = re.compile(r"\S {2,}\S|^ {2,}\S")
_WIDEST_LINE = 2000


def without_colour(text: str) -> str:
    """Text without a terminal's codes for colour and the cursor."""
    return re.sub(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)", "", text)


def console_grids(lines: Sequence[str], origin: str, first_line: int = 1) -> Iterator[Grid]:
    """Each run of lines through which gaps of two or more spaces run from top to bottom."""
    shown = [
        (number, without_colour(line).expandtabs().rstrip())
        for number, line in enumerate(lines, first_line)
        if not (_RULE.fullmatch(line) and line.strip())
    ]
    for is_spaced, group in groupby(shown, lambda one: bool(_GAP.search(one[1][:_WIDEST_LINE]))):
        numbers, texts = zip(*group, strict=True)
        if is_spaced and len(texts) > 1 and (rows := _columns(texts)):
            yield Grid("text", origin, rows, lines=numbers)


def _columns(lines: Sequence[str]) -> list[list[str]]:
    width = max(map(len, lines))
    if width > _WIDEST_LINE:
        return []
    places = zip(*(line.ljust(width) for line in lines), strict=True)
    inked = "".join("x" if "".join(place).strip() else " " for place in places)
    extents = [found.span() for found in re.finditer("x+(?: x+)*", inked)]
    rows = [[tidy(line[start:end]) for start, end in extents] for line in lines]
    # Typed columns are often not straight, but every line then has the same number of gaps.
    top, *parted = ([tidy(text) for text in re.split(" {2,}", line.strip())] for line in lines)
    sizes = {len(row) for row in parted}
    if sizes in ({len(top)}, {len(top) + 1}) and len(parted[0]) > len(extents):
        rows = [[""] * (len(parted[0]) - len(top)) + top, *parted]
    header, *body = rows
    is_index = not header[0] and all(row[0].isdigit() for row in body)
    # Only names may follow an index: whole numbers before scores are the candidates themselves.
    if is_index and len(header) > 2 and not all(holds_numbers(row[1]) for row in body):
        rows = [row[1:] for row in rows]
    # Two scores in one cell mean that columns have run together.
    is_glued = any(re.search(r"\d[.,]\d+ -?\d", text) for row in body for text in row)
    is_headed = all(rows[0][1:]) and not all(map(is_printed_score, rows[0][1:]))
    is_settings = any(row[0].endswith((":", "=")) for row in body)
    return rows if is_headed and not (is_glued or is_settings) else []
