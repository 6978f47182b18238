"""reStructuredText's `list-table`, which has a list item for each row and each cell."""

import re
from collections.abc import Iterator, Sequence

from bestofk.data.markup import tidy
from bestofk.data.pages import Grid

LIST_TABLE = re.compile(r"^( *)\.\. list-table::(.*)", re.MULTILINE)
_ITEM = re.compile(r" *(\* +)?-(?: +(.*))?")
_LINK = re.compile(r"(?::[\w:]+:)?`+([^`<]*)(?:<[^`]*>)?`+_*")


def list_grids(lines: Sequence[str], origin: str) -> Iterator[Grid]:
    """Each table, captioned by its title or else the last line of text above it."""
    above, end = "", 0
    for start, line in enumerate(lines):
        if not (opened := LIST_TABLE.match(line)):
            above = line if start >= end and re.search(r"\w", line) else above
            continue
        inner = f"{opened[1]} "
        outside = (i for i in range(start + 1, len(lines)) if not _is_inside(lines[i], inner))
        end = next(outside, len(lines))
        rows: list[list[str]] = []
        numbers = []
        for number, text in enumerate(lines[start + 1 : end], start + 2):
            item = _ITEM.fullmatch(text.rstrip())
            if item and item[1]:
                rows.append([])
                numbers.append(number)
            if item and rows:
                rows[-1].append(item[2] or "")
            elif rows:
                rows[-1][-1] += f" {text}"
        cells = [[tidy(_LINK.sub(r"\1", text)) for text in row] for row in rows]
        odd = (n for n, row in zip(numbers, rows, strict=True) if len(row) != len(rows[0]))
        fault = next((f"{origin}, line {n}: the row has too many or few cells." for n in odd), "")
        caption = tidy(opened[2] if opened[2].strip() else above).strip("* ")
        yield Grid("text", origin, cells, caption=caption, lines=numbers, fault=fault)


def _is_inside(line: str, indent: str) -> bool:
    return line.startswith(indent) or not line.strip()
