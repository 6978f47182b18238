"""One tabular, or one of its relatives, as a grid."""

import re
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from bestofk.data import limits
from bestofk.data.markup import bold
from bestofk.data.pages import Grid
from bestofk.ingest.cells import holds_numbers, is_number
from bestofk.ingest.formats.tex import tree
from bestofk.ingest.formats.tex.columns import ColumnSpec, read_columns
from bestofk.ingest.formats.tex.text import cell_text, commands, is_known, siunitx_number
from bestofk.ingest.formats.tex.tree import Node, source_of
from bestofk.ingest.formats.typesetting import WIDEST_SPAN, SourceCell, SourceRow, placed_grid

TABULAR = re.compile(
    r"tabular[*xy]?|x?longtable\*?|xltabular|(?:long)?tabu|(?:long|tall)?tblr|booktabs"
    r"|NiceTabular[*X]?|(?:super|x)tabular\*?"
)
_HAS_WIDTH = re.compile(r".*[tT]abular[*xyX]|xltabular")
_RULES = commands("toprule midrule bottomrule hline Hline hdashline specialrule Xhline hhline")
_PART_RULE = re.compile(r"\\(?:cmidrule|c(?:dash)?line|Xcline)[^{}]*\{ ?(\d{1,4}) ?- ?(\d{1,4})")
_OWN_RULE = re.compile(r"\\(?:\w*(?:[hc]line|rule)\w*|ChangeRT)", re.IGNORECASE)
_ROW_ENDS = commands("\\ tabularnewline cr")
_REPEATS = commands("endfirsthead endhead endfoot endlastfoot")
_UNDERLINE = re.compile(r"\\(?:underline|uu?line|ul|underbar)\b")
_COLOUR = r"(?:\[\w+\])? ?\{(?!white\}|FFFFFF\})"
_SHADE = re.compile(rf"\\(?:cellcolor|colorbox){_COLOUR}|\\hl\b|\\SetCell[^}}]*bg ?=")
_ROW_SHADE = re.compile(rf"\\rowcolor{_COLOUR}|\\SetRow[^}}]*bg ?=")
_ROW_BOLD = re.compile(r"\\(?:rowfont|rowstyle|RowStyle)[^{}]*\{[^{}]*\\bf")


@dataclass
class _Row:
    line: int
    cells: list[list[Node]] = field(default_factory=lambda: [[]])
    is_header: bool = False
    lined: set[int] = field(default_factory=set)
    after_rule: bool = False
    after_two_rules: bool = False


def is_layout(body: list[Node]) -> bool:
    """Whether a tabular only arranges other tables, as opposed to stacking lines in its cells."""
    counts, largest = [0], 0
    for token in tree.tokens(body):
        if TABULAR.fullmatch(tree.environment_of(token)):
            counts.append(0)
        elif TABULAR.fullmatch(tree.environment_of(token, "end")) and len(counts) > 1:
            largest = max(largest, counts.pop())
        counts[-1] += token == "&"
    return largest > 1 and largest >= counts[0] / 2


def split_preamble(name: str, body: list[Node]) -> tuple[list[Node], list[Node]]:
    """A tabular's column specification, and its rows."""
    nodes = deque(body)
    while name.endswith("tabu") and nodes and isinstance(nodes[0], str):
        nodes.popleft()  # As in `to \linewidth`.
    specification = tree.arguments(nodes, 1 + bool(_HAS_WIDTH.fullmatch(name)))[-1] if name else []
    if name.startswith("Nice"):
        tree.optional(nodes)
    rows = list(nodes)
    start = rows.index("\\Body") if "\\CodeBefore" in rows and "\\Body" in rows else 0
    return specification, rows[start : rows.index("\\CodeAfter") if "\\CodeAfter" in rows else None]


def tabular_grid(
    name: str,
    body: list[Node],
    origin: str,
    column_types: Mapping[str, str],
    resolved: Callable[[list[Node]], list[Node]],
) -> Grid:
    """`resolved` prints a cell's references and citations."""
    specification, nodes = split_preamble(name, body)
    is_keyed = "=" in specification and name.endswith(("tblr", "booktabs"))
    columns = [] if is_keyed else read_columns(specification, column_types)
    rows = _split_rows(deque(nodes))
    settings = source_of(specification) if is_keyed else ""
    for index in _listed_rules(settings, len(rows)):
        rows[index].after_rule = True
    placed = []
    covered = 0
    for index, row in enumerate(rows):
        row.cells = [resolved(cell) for cell in row.cells]
        placed.append(_placed_row(row, columns, _listed_spans(settings, index)))
        covered += len(placed[-1])
        limits.require_within(covered, limits.MAX_TABLE_CELLS, "cells", origin)
    width = max(map(len, placed), default=0)
    limits.require_within(width * len(rows), limits.MAX_TABLE_CELLS, "cells", origin)
    placed = [[*row, *(SourceCell("") for _ in range(width - len(row)))] for row in placed]
    for index, column, cell in [
        (index, column, cell)
        for index, cells in enumerate(placed)
        for column, cell in enumerate(cells)
        if cell.rows != 1 and cell.text
    ]:
        _fill_rows(placed, rows, index, column, cell)
    _join_columns(placed, columns)
    _keep_stronger_rules(placed, rows)
    sources = [
        SourceRow(
            row.line,
            ruled=row.after_rule or len(row.lined) >= width,
            ruled_beside_labels=row.lined >= set(range(min(2, width - 1), width)),
            is_header=row.is_header,
        )
        for row in rows
    ]
    return placed_grid("latex", origin, sources, placed)


def _split_rows(nodes: deque[Node]) -> list[_Row]:
    rows = [_Row(1)]
    depth = printed = 0
    while nodes:
        node, row = nodes.popleft(), rows[-1]
        depth += bool(tree.environment_of(node)) - bool(tree.environment_of(node, "end"))
        if depth or isinstance(node, list):
            row.cells[-1].append(node)
        elif node in _ROW_ENDS:
            tree.starred(nodes)
            if re.match(r" ?\[ ?[-+]?(?:[\d.]+ ?[a-z\\]|\\)", source_of(islice(nodes, 12))):
                tree.optional(nodes)
            rows.append(_Row(row.line + 1))
        elif node == "&":
            if len(row.cells) == 1 and isinstance(node, tree.Located):
                row.line = node.line
            row.cells.append([])
        elif node == "\\caption":
            tree.arguments(nodes, 1)
        elif len(row.cells) == 1 and _OWN_RULE.fullmatch(node) and not is_known(node):
            while nodes and (isinstance(nodes[0], list) or nodes[0] == "["):
                if tree.optional(nodes) is None:
                    nodes.popleft()
            row.after_rule = True
        elif node in _REPEATS:
            # A long table states its header and footer once more, for its later pages.
            if not printed and "head" in node:
                printed = len(rows) - 1
                for header in rows[:printed]:
                    header.is_header = True
            rows[printed:] = [_Row(row.line, after_rule=True)]
        else:
            if node in _RULES and len(row.cells) == 1:
                row.after_two_rules, row.after_rule = row.after_rule, True
            row.cells[-1].append(node)
    for row in rows:
        start = source_of(row.cells[0]).partition("\\begin")[0]
        row.after_rule |= bool(re.search(r"\\noalign\{[^}]*\\hrule", start))
        for first, last in _PART_RULE.findall(start):
            row.lined.update(range(int(first) - 1, int(last)))
    return rows


def _placed_row(
    row: _Row, columns: list[ColumnSpec], spans: Mapping[int, tuple[int, int]]
) -> list[SourceCell]:
    """A row's cell in each of its columns."""
    opening = source_of(row.cells[0])
    placed: list[SourceCell] = []
    covered = 0
    for nodes in row.cells:
        if covered:
            covered -= 1
            continue
        source, at = source_of(nodes), len(placed)
        column = columns[at] if at < len(columns) else ColumnSpec()
        own = source.partition("\\begin")[0]
        # These leave the cells that they cover in the source, as `\multicolumn` does not.
        height, breadth = spans.get(at) or _block(own)
        covered = min(breadth, WIDEST_SPAN) - 1
        text = cell_text(nodes, is_name=not at)
        text = siunitx_number(text) if column.is_siunitx else text
        is_bold = _ROW_BOLD.search(opening) or (column.is_bold and "\\multicolumn" not in own)
        cell = SourceCell(
            bold(text) if is_bold else text,
            min(max(_count(own, "multicolumn") or breadth, 1), WIDEST_SPAN),
            _count(own, "multirow(?:cell|thead)?") or height,
            bool(_UNDERLINE.search(source)),
            column.is_shaded or bool(_SHADE.search(source) or _ROW_SHADE.search(opening)),
        )
        placed += [cell] * cell.columns
    return placed


def _count(source: str, command: str) -> int | None:
    """The first argument of `\\multicolumn` or `\\multirow`, wherever in the cell it stands."""
    match = re.search(rf"\\{command} ?(?:\[\w\])? ?\{{? ?(-?\d{{1,6}})", source)
    return int(match[1]) if match else None


def _block(source: str) -> tuple[int, int]:
    """The rows and columns that nicematrix's `\\Block` or tabularray's `\\SetCell` covers."""
    if found := re.search(r"\\Block(?:\[[^\]]*\])?\{(\d{0,4})-(\d{0,4})\}", source):
        return max(int(found[1] or 1), 1), max(int(found[2] or 1), 1)
    found = re.search(r"\\SetCell ?\[([^\]]*)\]", source)
    return _extents(found[1] if found else "")


def _extents(options: str) -> tuple[int, int]:
    stated = dict(re.findall(r"\b([rc]) ?= ?([1-9]\d{0,3})", options))
    return int(stated.get("r", 1)), int(stated.get("c", 1))


def _listed_spans(settings: str, row: int) -> dict[int, tuple[int, int]]:
    """The spans that tabularray's `cell{1}{2} = {c=3}{}` gives a row."""
    return {
        int(column) - 1: _extents(options)
        for rows, columns, options in re.findall(
            r"cell\{([\d,]+)\}\{([\d,]+)\} ?= ?\{([^{}]*)\}", settings
        )
        if str(row + 1) in rows.split(",")
        for column in re.findall(r"\d{1,4}", columns)
    }


def _listed_rules(settings: str, count: int) -> list[int]:
    listed = ",".join(re.findall(r"hline\{([^{}]*)\} ?= ?(?:\{-\}|(?!\{\d+(?:-\d+)?\}))", settings))
    ranges = re.findall(r"(\d{1,4})(?:-(\d{1,4}))?", listed)
    return [
        row
        for first, last in ranges
        for row in range(max(int(first), 1) - 1, min(int(last or first), count))
    ]


def _fill_rows(
    placed: list[list[SourceCell]], rows: list[_Row], index: int, column: int, cell: SourceCell
) -> None:
    """Repeat a `\\multirow`. Its count is often wrong, so a label runs on to the next rule."""
    step = 1 if cell.rows > 0 else -1
    for distance in range(1, len(placed)):
        other = index + step * distance
        if not 0 <= other < len(placed) or placed[other][column].text:
            return
        lower = rows[max(other, other - step)]
        is_parted = lower.after_rule or column in lower.lined
        if distance >= abs(cell.rows) and (is_number(cell.text) or is_parted):
            return
        if any(one.text for one in placed[other]):
            placed[other][column] = cell


def _keep_stronger_rules(placed: list[list[SourceCell]], rows: list[_Row]) -> None:
    """Where every row is ruled, it is the longer or double rules that set groups of rows apart."""
    scored = [
        row
        for row, cells in zip(rows, placed, strict=True)
        if any(holds_numbers(one.text) for one in cells[1:])
    ][1:]
    if all(row.after_rule or row.lined for row in scored) and any(row.after_rule for row in scored):
        for row in scored:
            row.lined = row.lined if 0 in row.lined else set()
    if all(row.after_rule for row in scored) and any(row.after_two_rules for row in scored):
        for row in scored:
            row.after_rule = row.after_two_rules


def _join_columns(placed: list[list[SourceCell]], columns: list[ColumnSpec]) -> None:
    """Leave out hidden columns, and make one of the two in `r@{$\\pm$}l` or `r@{.}l`."""
    for at, column in reversed(list(enumerate(columns))):
        for row in placed if column.is_hidden or (column.joint and at) else ():
            if at >= len(row):
                continue
            right = row.pop(at)
            if column.is_hidden or (left := row[at - 1]) is right or not right.text:
                continue
            if is_number(left.text) and is_number(right.text):
                text = f"{left.text}{column.joint}{right.text}"
                row[at - 1] = replace(left, text=re.sub(r"\*\*\.\*\*", ".", text))
            elif not left.text:
                row[at - 1] = right
