"""Tables whose cells are parted by `|`: Markdown's, and the boxes that consoles print."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from bestofk.data.errors import InputError
from bestofk.data.markup import tidy
from bestofk.data.pages import Grid
from bestofk.data.records import Guess
from bestofk.ingest.cells import is_missing, is_number, is_printed_score
from bestofk.ingest.formats.tex.text import tex_to_text
from bestofk.ingest.formats.web.elements import drop_links, element_text, mark_struck, parse_html

_BOXES = str.maketrans("│┃║─━═┌┐└┘├┤┬┴┼┏┓┗┛┡┩┳╇╭╮╰╯╒╕╘╛╞╡╤╧╪", "|||---" + "+" * 30)
_RULE = re.compile(r"[ |:+=]*[-=][-|:+= ]*")
_MATH = re.compile(r"\$(?!\s)([^$]+)(?<!\s)\$(?!\d)|\$\s*([^$]*\\[^$]*)\$")
_LABELLED = re.compile(r"([^:]*[a-zA-Z][^:]*): +(\S.*)")


@cache
def markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


def markdown_text(source: str, place: str, *, is_cell: bool = False) -> str:
    """What a line of Markdown shows."""
    if not re.search(r"[*\[<&$`\\~]|\b_", source):
        return tidy(source)

    def math(match: re.Match[str]) -> str:
        text = tex_to_text(match[1] or match[2], place)
        return re.sub(r"[_*]", r"\\\g<0>", html.escape(text))

    marked = re.sub(r"\[\^(\w+)\]", r"<sup>\1</sup>", _MATH.sub(math, source))
    marked = re.sub(r"\[([^\[\]]+)\]\[[^\[\]]*\]", r"\1", marked)
    element = parse_html(f"<p>{markdown_parser().renderInline(marked)}</p>", place)
    if is_cell:
        drop_links(element)
        mark_struck(element)
    return element_text(element, place)


def pipe_grids(source: list[str], origin: str) -> Iterator[Grid]:
    lines = [line.translate(_BOXES).lstrip("> \t").rstrip() for line in source]
    for block in _blocks(lines):
        rows = [
            [
                markdown_text(text, f"{origin}, line {i + 1}", is_cell=True)
                for text in _split(lines[i])
            ]
            for i in block
        ]
        grid = Grid("markdown", origin, rows, lines=[index + 1 for index in block])
        if header := _labels(rows):
            body = [[row[0], *(text.partition(": ")[2] for text in row[1:])] for row in rows]
            yield replace(grid, rows=[header, *body], lines=[block[0] + 1, *grid.lines])
            continue
        if not lines[block[0]].startswith("|") and len(rows[0]) == len(rows[1]) - 1:
            rows[0].insert(0, "")
        try:
            _require_ended(lines, block, rows, origin)
            yield _evened(grid, rows)
        except InputError as error:
            yield replace(grid, fault=str(error))


def _split(line: str) -> list[str]:
    # markdown-it's own splitting drops a row's surplus cells.
    inner = re.sub(r"^\||(?<!\\)\|$", "", line)
    return [text.strip().replace("\\|", "|") for text in re.split(r"(?<!\\)\|", inner)]


def _labels(rows: list[list[str]]) -> list[str]:
    """The header of rows that repeat it in each cell: `wren | score: 81.2 | tokens: 619`."""
    found = {tuple(one and one[1] for one in map(_LABELLED.fullmatch, row[1:])) for row in rows}
    labels = [label or "" for label in found.pop()]
    return ["model", *labels] if labels and all(labels) and not found else []


def _blocks(lines: list[str]) -> Iterator[list[int]]:
    """The lines of each table, without its rules."""
    block: list[int] = []
    ruled = False
    for index, line in enumerate([*lines, ""]):
        is_rule = bool(_RULE.fullmatch(line)) and len(line) > 2
        # One dash in each cell is a row of missing values, except under the header.
        if is_rule and (block or "|" in line or "+" in line):
            is_second = "|" in line and "+" not in line and ruled and len(block) > 2
            if is_second and _is_header(_split(lines[block[-1]])):
                yield block[:-1]
                block = block[-1:]
            ruled = True
        elif "|" in line:
            block.append(index)
        elif line or not (block and ruled and _goes_on(lines, index, block[-1])):
            is_boxed = all(lines[i].startswith("|") for i in block)
            if len(block) > 1 and (ruled or is_boxed or _labels([_split(lines[i]) for i in block])):
                yield block
            block, ruled = [], False


def _goes_on(lines: list[str], gap: int, last: int) -> bool:
    """Whether an empty line only parts two groups of a table's rows."""
    below = [*lines[gap + 1 : gap + 3], "", ""]
    cells = _split(below[0])
    is_alike = len(cells) == len(_split(lines[last])) > 1
    return is_alike and any(map(is_printed_score, cells)) and not _RULE.fullmatch(below[1])


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(cells[1:]) and not any(map(is_number, cells))


def _last_score(rows: list[list[str]]) -> int:
    width = len(rows[0])
    return max(
        (i for row in rows[1:] for i, t in enumerate(row[:width]) if is_number(t)), default=0
    )


def _require_ended(lines: list[str], block: list[int], rows: list[list[str]], origin: str) -> None:
    is_open = lines[block[-2]].endswith("|") and not lines[block[-1]].endswith("|")
    if is_open and block[-1] == len(lines) - 1 and len(rows[-1]) <= _last_score(rows) + 1:
        raise InputError(f"{origin}, line {len(lines)}: the row never ends. Is the file cut off?")


def _evened(grid: Grid, rows: list[list[str]]) -> Grid:
    """A row whose scores could have moved keeps its name and loses its numbers."""
    width, scored = len(rows[0]), _last_score(rows)
    # Authors leave off cells at the end, which is harmless unless a score could have moved.
    odd = {
        index: f"{grid.place(index)}: {len(row)} cells where the header has {width}"
        for index, row in enumerate(rows)
        if any(row[width:]) or (len(row) <= scored and not all(map(is_missing, row[1:])))
    }
    remedy = "Add or remove a '|', or write one inside a cell as '\\|'."
    if len(odd) > (len(rows) - 1) / 3:
        raise InputError(f"{next(iter(odd.values()))}. {remedy}")
    guesses = []
    for index, cause in odd.items():
        name, *rest = rows[index]
        # Where all the numbers are the same, it does not matter which one is too many.
        if len(rows[index]) < width or len(set(filter(is_number, rest))) > 1:
            rows[index] = [name, *("" if is_number(text) else text for text in rest)]
            message = f"{cause}, so the scores of {name!r} were not read. {remedy}"
            guesses.append(Guess(message, close_call=True))
    return replace(grid, rows=[row[:width] for row in rows], guesses=tuple(guesses))
