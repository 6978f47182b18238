"""A grid parted into its headers, its sections and its rows of data."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from bestofk.data.errors import InputError
from bestofk.data.markup import plain, without_bold
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import holds_numbers, is_missing, is_number, is_printed_score
from bestofk.ingest.formats.building import count_titles, padded
from bestofk.ingest.tables.header_rows import header_depth, header_paths, lone_text
from bestofk.ingest.tables.headings import names_scores
from bestofk.ingest.tables.table import Column, Path, Rows, Table, is_cited

_SPREAD_ONLY = re.compile(r"\(? ?(?:±|\+/-) ?[\d.,]+%? ?\)?|\( ?[\d.,]+%? ?\)")
_RULE = re.compile(r"[-=:+.…⋮⋯ ]*")


@dataclass
class _Panel:
    """Rows under one header. `rows` and `columns` are their places in the grid."""

    paths: list[Path]
    columns: Sequence[int]
    rows: list[int] = field(default_factory=list)
    cells: list[Sequence[str]] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)


def frame(grid: Grid, options: ReadOptions, header_rows: int | None) -> Table:
    """`header_rows` is the user's, and outranks what the grid marks."""
    guesses = list(grid.guesses)
    marked = grid.header_rows if header_rows is None else header_rows
    titles = count_titles(grid.rows)
    if grid.typeset and titles and words.names_a_label(lone_text(grid.rows[titles - 1])):
        titles -= 1
    titles = titles if marked is None else min(titles, max(marked - (header_rows is None), 0))
    kept = [i for i in range(titles, len(grid.rows)) if any(map(str.strip, grid.rows[i]))]
    if not kept:
        raise InputError(f"{grid.place()}: the table is empty.")
    rows = padded([grid.rows[index] for index in kept], grid.place())
    used = [i for i in range(len(rows[0])) if any(row[i].strip() for row in rows)]
    columns = range(used[0], used[-1] + 1)
    rows = [[text.strip() for text in row[used[0] : used[-1] + 1]] for row in rows]
    depth = None if marked is None else sum(index < marked for index in kept)
    ruled = [i for i, row in enumerate(kept) if row in grid.rules]
    if header_rows is None or depth is None:
        depth = header_depth(rows, depth, ruled, guesses)
    ends = [depth, *(i for i in ruled if i > depth), len(rows)]
    _spread_labels([rows[start:end] for start, end in pairwise(ends)])
    above = [text.strip() for row in grid.rows[:titles] for text in dict.fromkeys(row) if text]
    panels, footnotes = _panels(grid, rows, kept, columns, depth)
    if not panels:
        raise InputError(f"{grid.place()}: the table is empty: it has a header and no rows.")
    if grid.typeset and above and any(panels[-1].sections):
        panels[0].sections = [section or plain(above[-1]) for section in panels[0].sections]
    if grid.typeset or grid.format == "xlsx":
        panels = [half for panel in panels for half in _halves(panel)]
    numbers = [number for number, panel in enumerate(panels) for _ in panel.rows]
    return Table(
        grid=grid,
        options=options,
        columns=_joined(panels, numbers),
        sections=[section for panel in panels for section in panel.sections],
        panels=numbers,
        caption=without_bold(" ".join(filter(None, [grid.caption, *above, *footnotes]))),
        header_rows=kept[depth - 1] + 1 if depth else titles,
        guesses=guesses,
    )


def _spread_labels(bands: Sequence[Sequence[list[str]]]) -> None:
    """Where each ruled band has one label beside its names, that may stand halfway down it."""
    labels = [{row[0] for row in band} - {""} for band in bands]
    names = [row[1] * (row[1] != row[0]) for band in bands for row in band if row[1:]]
    is_beside_names = bands[1:] and names and all(names) and not Column((), names).is_numeric
    if is_beside_names and {*map(len, labels)} == {1} and not all(band[0][0] for band in bands):
        for band, (label,) in zip(bands, labels, strict=True):
            for row in band:
                row[0] = label


def _panels(
    grid: Grid, rows: Rows, places: Sequence[int], columns: Sequence[int], depth: int
) -> tuple[list[_Panel], list[str]]:
    """The rows of data under each header, and the notes under them all."""
    header = rows[:depth]
    panels = [_Panel(header_paths(grid, header, len(columns)), columns)]
    known = [[text.casefold() for text in row] for row in header]
    lone = [lone_text(cells) for cells in rows]
    last = max((index for index, text in enumerate(lone) if not text), default=0)
    footnotes: list[str] = []
    titles: list[str] = []
    new_header: list[Sequence[str]] = []
    section = ""
    for index in range(depth, len(rows)):
        cells, panel = rows[index], panels[-1]
        if lone[index] and index > last and _is_prose(lone[index], cells):
            footnotes.append(lone[index])
        elif lone[index] and index < last and _is_section(grid, rows, index):
            titles.append(plain(lone[index]).rstrip(":"))
        elif panel.cells and _is_spread_row(cells, panel.cells[-1]):
            panel.cells[-1] = [
                f"{upper} {lower}" if _SPREAD_ONLY.fullmatch(lower) else upper
                for upper, lower in zip(panel.cells[-1], cells, strict=True)
            ]
        elif grid.typeset and header and panel.cells and _is_header(cells, header, panel.cells[-1]):
            new_header.append(cells)
            if cells[0] and not words.names_a_label(cells[0]) and cells[0] != header[-1][0]:
                titles.append(plain(cells[0]))
        elif not (all(map(_RULE.fullmatch, cells)) or _repeats(cells, known)):
            if new_header:
                # New groups alone keep the labels that stood under the old ones.
                are_groups = any(a and a == b for a, b in pairwise(new_header[-1][1:]))
                levels = [*new_header, *header[len(new_header) :]] if are_groups else new_header
                paths = header_paths(grid, levels, len(columns))
                panels.append(panel := _Panel([panel.paths[0], *paths[1:]], columns))
                section = ""
            if titles and re.fullmatch(r"[(\[].*[)\]]", cells[0]) and is_cited(cells[0]):
                # A name whose citation took a line of its own is no section.
                cells = [f"{titles.pop()} {cells[0]}", *cells[1:]]
            section = ", ".join(dict.fromkeys(titles)) or section
            titles, new_header = [], []
            panel.rows.append(places[index])
            panel.cells.append(cells)
            panel.sections.append(section)
    return [panel for panel in panels if panel.rows], footnotes


def _repeats(cells: Sequence[str], header: Rows) -> bool:
    return any(
        all(text.casefold() == own for text, own in zip(cells, row, strict=True)) for row in header
    )


def _is_prose(text: str, cells: Sequence[str]) -> bool:
    return len(text.split()) > 3 or not text[0].isalnum() or ": " in text or all(cells)


def _is_section(grid: Grid, rows: Rows, index: int) -> bool:
    """In a data file, a name with no scores may be a candidate whose run failed."""
    cells = rows[index]
    text = lone_text(cells)
    if is_number(text):
        return grid.typeset and all(cells)
    if grid.typeset or sum(map(bool, cells)) > 1 or _is_prose(text, cells) or text.endswith(":"):
        return True
    names = [row[0] for row in rows[max(index - 200, 0) : index + 200]]
    return names.count(text) == 1 < names.count(rows[index + 1][0]) or words.says("section", text)


def _is_spread_row(cells: Sequence[str], above: Sequence[str]) -> bool:
    if cells[0] not in ("", above[0]):
        return False
    new = [text for text, upper in zip(cells, above, strict=True) if text != upper]
    return any(map(_SPREAD_ONLY.fullmatch, new)) and all(
        is_missing(text) or _SPREAD_ONLY.fullmatch(text) for text in new
    )


def _is_header(cells: Sequence[str], header: Rows, above: Sequence[str]) -> bool:
    """Whether a row among the data heads the rows below it."""
    if cells[0] and words.names_a_label(cells[0]) and cells[0] in (row[0] for row in header):
        # A candidate may be called `Model` too.
        return not any(map(is_printed_score, cells)) or any(map(holds_numbers, header[-1]))
    scored = [i for i in range(1, len(cells)) if holds_numbers(above[i])]
    labels = [cells[i] for i in scored if not is_missing(cells[i])]
    if not labels or len(labels) < len(scored) / 2 or any(map(holds_numbers, labels)):
        return False
    is_known = all(names_scores(text) or any(text in row for row in header) for text in labels)
    is_worded = all(re.search(r"[^\W\d]{2}", text) for text in labels)
    return is_known or (is_worded and (not cells[0] or words.names_a_label(cells[0])))


def _halves(panel: _Panel) -> list[_Panel]:
    """Tables set side by side: names come again after scores, headed or bold as the first are."""
    texts = list(zip(*panel.cells[:60], strict=True))
    bold = [[text != without_bold(text) for text in column] for column in texts]

    def is_like_first(index: int) -> bool:
        is_between = all(names_scores(" ".join(panel.paths[index + side])) for side in (-1, 1))
        is_bold_alike = bold[index] == bold[0] and any(bold[0]) and not all(bold[0])
        is_list = is_between and is_bold_alike and len(set(texts[index])) == len(texts[index])
        return is_list or panel.paths[index][-1:] == panel.paths[0][-1:]

    starts = [0] + [
        index
        for index in range(2, len(texts) - 1)
        if (names := Column((), texts[index])).sample
        and not (names.is_numeric or names.is_ticks)
        and is_like_first(index)
        and any(Column((), before).is_numeric for before in texts[max(index - 2, 1) : index])
        and not Column((), texts[0]).is_numeric
    ]
    if len(starts) == 1:
        return [panel]
    halves = []
    for start, end in pairwise([*starts, len(texts)]):
        kept = [row for row, cells in enumerate(panel.cells) if any(cells[start:end])]
        halves.append(
            _Panel(
                [panel.paths[0], *panel.paths[start + 1 : end]],
                panel.columns[start:end],
                [panel.rows[row] for row in kept],
                [panel.cells[row][start:end] for row in kept],
                [panel.sections[row] for row in kept],
            )
        )
    return halves


def _joined(panels: Sequence[_Panel], numbers: Sequence[int]) -> list[Column]:
    """The columns of all panels. They share one where its header is the same.

    A panel that lists the same names in the same sections measures something else, whatever its
    headers say. `numbers` has each row's panel.
    """
    rows = [row for panel in panels for row in panel.rows]
    # Texts, and the place in each panel. The panel and a count keep equal headers apart.
    found: dict[tuple[Path, int, int], tuple[list[str], list[int]]] = defaultdict(
        lambda: ([""] * len(rows), [0] * len(panels))
    )
    seen: set[tuple[str, str]] = set()
    start = 0
    for number, panel in enumerate(panels):
        names = {(row[0], one) for row, one in zip(panel.cells, panel.sections, strict=True)}
        is_apart = len(names & seen) > len(names) / 3
        seen |= names
        counts = Counter[tuple[Path, int]]()
        transposed = zip(*panel.cells, strict=True)
        for path, place, cells in zip(panel.paths, panel.columns, transposed, strict=True):
            key = (path, number if is_apart and Column(path, cells).is_numeric else 0)
            counts[key] += 1
            texts, places = found[*key, counts[key]]
            texts[start : start + len(cells)], places[number] = cells, place
        start += len(panel.rows)

    def column(path: Path, texts: list[str], places: list[int]) -> Column:
        return Column(path, texts, lambda row: (rows[row], places[numbers[row]]))

    return [column(path, *cells) for (path, _, _), cells in found.items()]
