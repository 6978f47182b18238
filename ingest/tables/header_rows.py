"""Where a table's header ends, and the path of labels over each column."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from bestofk.data.markup import without_bold
from bestofk.data.pages import Grid
from bestofk.data.records import Guess
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import any_cell, holds_numbers, is_missing, is_number, is_printed_score
from bestofk.ingest.tables.headings import names_scores
from bestofk.ingest.tables.table import Column, Path, Rows

_MOST_ROWS = 5
_SIZE = re.compile(r"\(?[\d.]+[kKM]\)?")


def lone_text(cells: Sequence[str]) -> str:
    """The text of a row that has only one, in one cell or spanning several."""
    filled = set(filter(None, cells))
    text = filled.pop() if len(filled) == 1 and len(cells) > 1 else ""
    return "" if is_missing(text) or (is_number(text) and any(cells[1:])) else text


def header_depth(
    rows: Rows, marked: int | None, ruled: Container[int], guesses: list[Guess]
) -> int:
    """What the source marks stands, with any rows of words that carry it on."""
    if marked is None and rows[0][0] and _starts_with_scores(rows):
        message = "The first row holds numbers, so the table was read as having no header."
        guesses.append(Guess(message))
        return 0
    if marked is None and len(rows[0]) > 1 and all(map(is_printed_score, rows[0][1:])):
        guesses.append(Guess("The numbers in the first row were read as the columns' labels."))
    depth = 1 if marked is None else marked
    while 0 < depth < min(len(rows) - 1, _MOST_ROWS) and _continues(
        rows, depth, marked is None, depth in ruled
    ):
        depth += 1
    while depth > 1 and _opens_a_section(rows, depth - 1):
        depth -= 1
    return depth


def _opens_a_section(rows: Rows, index: int) -> bool:
    text, shape = lone_text(rows[index]), list(map(bool, rows[index]))
    recurs = (lone_text(row) and list(map(bool, row)) == shape for row in rows[index + 1 : 200])
    return bool(text) and not words.names_a_label(text) and (shape[0] or any(recurs))


def _starts_with_scores(rows: Rows) -> bool:
    corner = rows[0][0]
    is_header = words.names_a_label(corner) or (len(corner) > 1 and words.says("setting", corner))
    return not is_header and _are_scores([row[1:] or row for row in rows[:20]])


def _are_scores(rows: Rows) -> bool:
    """The first row's numbers may be labels, such as years, unless those below are like them."""
    first = list(filter(None, map(any_cell, rows[0])))
    if len(first) < len(rows[0]):
        return False
    rest = [list(map(any_cell, row)) for row in rows[1:]]
    below = [[cell for row in rest if (cell := row[i])] for i in range(len(first))]
    values = [cell.value for cell in first]

    def is_near(times: float) -> Iterator[bool]:
        for value, cells in zip(map(abs, values), below, strict=True):
            yield any(value / times <= abs(cell.value) <= value * times for cell in cells)

    is_rounder = all(
        cells and all((own.decimals or 0) < (cell.decimals or 0) for cell in cells)
        for own, cells in zip(first, below, strict=True)
    )
    is_series = len(values) > 1 and sorted(set(values)) in (values, values[::-1])
    if is_series and rest and (is_rounder or not any(is_near(10))):
        return False
    return all(cell.decimals for cell in first) or all(is_near(2))


def _continues(rows: Rows, index: int, by_numbers: bool, is_ruled: bool) -> bool:
    row, above = rows[index], rows[index - 1]
    # A marked header that ends in a span has more to come.
    by_numbers |= any(a and a == b for a, b in pairwise(above[1:])) and not is_ruled
    has_groups = len(set(filter(None, above[1:]))) < len(above) - 1
    if lone_text(row) and row[0]:
        # pandas prints the name of its index in a row of its own.
        is_open = not above[0] or (index > 1 and not rows[0][0])
        is_named = words.says("candidate", row[0]) and row[0].islower()
        return is_open and is_named and not any(row[1:])
    if lone_text(row):
        return has_groups or sum(map(bool, row)) == 1
    below = rows[index + 1 : index + 40]
    columns = range(1, min(len(row), 100))
    numeric = [i for i in columns if Column((), [cells[i] for cells in below]).is_numeric]
    labels = [row[i] for i in numeric if not is_missing(row[i])]
    names = [row[i] for i in (0, *columns) if i not in numeric and row[i] not in ("", above[i])]
    heads_names = any(map(words.names_a_label, names)) and not any(
        words.names_a_label(text) for one in rows[:index] for text in one[:5]
    )
    is_unnamed = not names or heads_names
    if not any(holds_numbers(text) or re.match(r"\W*\d+[.,]\d", text) for text in labels):
        says_how = any(words.says("metric", name) or words.says("shots", name) for name in names)
        # Under groups, labels are metrics or come again for each group.
        period = len(set(labels))
        recur = 2 < 2 * period <= len(labels) and labels[period:] == labels[:-period]
        says_how |= has_groups and (recur or 2 * sum(map(names_scores, labels)) >= len(labels))
        return bool(labels) and (
            is_unnamed or says_how or (has_groups and by_numbers and not is_ruled)
        )
    # Labels can be numbers too: shots, sizes, shares of the data, years.
    cells = list(filter(None, map(any_cell, labels)))
    if is_unnamed and len(cells) > 1 and all(cell.unit not in ("", "%") for cell in cells):
        return by_numbers
    # A candidate may be called `Model` too.
    if heads_names and _are_scores([[one[i] for i in numeric] for one in (row, *below)]):
        return False
    if any(map(is_printed_score, labels)):
        return by_numbers and has_groups and heads_names
    is_spanned = any(above[i] and above[i] == above[i - 1] for i in numeric)
    scores_follow = any(is_printed_score(below[0][i]) for i in numeric)
    return by_numbers and ((has_groups and is_unnamed) or (is_spanned and scores_follow))


def header_paths(grid: Grid, header: Rows, width: int) -> list[Path]:
    levels = [[without_bold(text) for text in row] for row in header]
    if grid.format not in ("latex", "html", "pdf"):
        # Without spans, a group's label stands only over its first column.
        for level, below in pairwise(levels):
            for column in range(2, width):
                if not level[column] and below[column] and below[column - 1]:
                    level[column] = level[column - 1]
    return [_path(levels, column, grid.typeset) for column in range(width)]


def _path(levels: Rows, column: int, typeset: bool) -> Path:
    """A label that was broken over lines is one level: `hella-` and `swag`."""
    path: list[str] = []
    last, is_own = "", False
    for level in levels:
        text = level[column]
        if not text.strip("-–—") or text == last or text in path:
            continue
        if is_own and path[-1].endswith("-"):
            path[-1] = path[-1].removesuffix("-" if text[0].islower() else "") + text
        elif is_own and not (names_scores(path[-1]) or names_scores(text) or _SIZE.fullmatch(text)):
            path[-1] += f" {text}"
        else:
            path.append(text)
        last = text
        is_own = (
            typeset
            and not words.says("section", text)
            and level[max(column - 1, 0) : column + 2].count(text) == 1
        )
    return tuple(path)
