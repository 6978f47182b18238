"""Per-item scores, wide or long, from any container."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from bestofk.data.errors import InputError, name_some
from bestofk.data.markup import without_bold
from bestofk.data.names import find_name
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.records import Results
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import decimal_mark, is_number
from bestofk.ingest.formats import delimited, jsonl, parquet
from bestofk.ingest.formats.registry import find_format, pick_table
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.text import peek
from bestofk.ingest.tables.items import bulk
from bestofk.ingest.tables.items.cautions import warn_of_related_items
from bestofk.ingest.tables.items.loading import load_rows
from bestofk.ingest.tables.items.means import results_of
from bestofk.ingest.tables.items.predictions import holds_predictions, marked, predictions
from bestofk.ingest.tables.items.shares import as_shares, counts_out_of_totals
from bestofk.ingest.tables.rules import Rule, give_roles, name_as_given, roles_as_given
from bestofk.ingest.tables.rules import items as rules
from bestofk.ingest.tables.rules.bystanders import beside_a_wide_table
from bestofk.ingest.tables.rules.items import EDGE, SAMPLE_ROWS, is_binary
from bestofk.ingest.tables.table import Column, Rows, Table

ITEM_RULES: tuple[Rule, ...] = (
    name_as_given,
    roles_as_given,
    rules.by_content,
    rules.by_header,
    rules.items_by_another_name,
    rules.beside_the_items,
    rules.no_runs,
    rules.down_the_side,
    rules.metrics_of_a_long_table,
    beside_a_wide_table,
    rules.own_outcome,
    counts_out_of_totals,
    predictions,
)

# Below this, starting DuckDB takes longer than reading the rows.
_LARGE_BYTES = 1 << 20
_SAMPLE_CELLS = 100_000
_NumberedRows = Iterable[tuple[int, Sequence[str]]]
# Beside a column of one of these roles, each row's score has yet to be worked out.
_WORKED_OUT = {"answer": marked, "total": as_shares}


def read_items(document: Document, options: ReadOptions) -> Results:
    """Read a document whose columns, or rows, are test items."""
    table_format = find_format(document, options)
    name, origin = table_format.name, document.origin
    source = Grid(name, origin, ())
    top = [] if options.plan and options.plan.rows else _top_rows(document, name)
    if top and bulk.suits(document, name, len(top[0])):
        table = _planned(source, top, options)
        if not table.having(*_WORKED_OUT) and (loaded := bulk.load(document, table)):
            return results_of(table, loaded)
    if name in ("csv", "tsv"):
        _, rows = delimited.read_rows(document, name)
        return _read_rows(source, rows, lambda line: f"{origin}, line {line}", options)
    grids = table_format.grids(document, replace(options, items=True))
    return read_grid_items(pick_table(grids, origin, options), options)


def read_grid_items(grid: Grid, options: ReadOptions) -> Results:
    rows = (
        (index, [*map(without_bold, row)] if grid.typeset else row)
        for index, row in enumerate(grid.rows)
    )
    return _read_rows(grid, rows, grid.place, options)


def holds_items(grid: Grid, options: ReadOptions) -> bool:
    """Whether a grid is plainly per-item scores, although nobody said so."""
    if len(grid.rows) < 2:
        return False
    top = grid.rows[_is_group_row(*grid.rows[:2]) : SAMPLE_ROWS]
    return options.clusters is not None or _is_per_item(top, options)


def is_large_item_file(document: Document, options: ReadOptions) -> bool:
    """Whether a document plainly holds per-item scores, too many to be worth making a grid of."""
    if len(document.content) < _LARGE_BYTES:
        return False
    return _is_per_item(_top_rows(document, find_format(document, options).name), options)


def _is_per_item(top: Rows, options: ReadOptions) -> bool:
    if not (len(top) > 1 and len(top[0]) > 1 and len(set(map(len, top))) == 1):
        return False
    table = _table(Grid("", "", top), top, options)
    return rules.is_per_item(table) or holds_predictions(table)


def _is_group_row(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether the first row only groups the columns, which the second row names."""
    has_scores = any(is_binary(text) or is_number(text) for text in second[:EDGE])
    is_header = any(map(words.names_a_label, first[:1]))
    return not (is_header or has_scores) and any(map(words.names_a_label, second[:EDGE]))


def _lacks_header(first: Sequence[str]) -> bool:
    """Whether the first row is already 0s and 1s. Columns numbered 0 and 1 do not repeat."""
    return all(map(is_binary, first[1:])) and len(set(first[1:])) < len(first) - 1


def _top_rows(document: Document, format_name: str) -> Rows:
    """The header and first rows of a large file, read without the rest. Empty if irregular."""
    if format_name == "parquet":
        return parquet.read_rows(document, SAMPLE_ROWS)
    if len(document.content) < _LARGE_BYTES or format_name not in ("csv", "tsv", "jsonl"):
        return []
    lines = peek(document.content, document.encoding, _LARGE_BYTES).split("\n")[:-1]
    head = replace(
        document, content="\n".join([*lines[: SAMPLE_ROWS + 1], ""]).encode(), encoding=None
    )
    try:
        if format_name == "jsonl":
            return jsonl.flat_rows(head)
        titles, rows = delimited.read_rows(head, format_name)
        top = list(rows)
    except InputError:
        return []
    is_regular = len(top) > 1 and top[0][0] == 1 and len({len(row) for _, row in top}) == 1
    is_headed = is_regular and not titles and not _lacks_header(top[0][1])
    return [row for _, row in top] if is_headed else []


def _table(source: Grid, top: Rows, options: ReadOptions) -> Table:
    """A header and its first rows. Each column holds scores until a rule says otherwise."""
    columns = [
        Column((title.strip(),) if title.strip() else (), texts, role="score")
        for title, texts in zip(top[0], zip(*top[1:], strict=True), strict=True)
    ]
    return Table(grid=source, options=options, columns=columns, sections=[""] * (len(top) - 1))


def _planned(source: Grid, top: Rows, options: ReadOptions) -> Table:
    """The top of a table, with each column's role and the decimal mark."""
    if len(top) < 2:
        raise InputError(f"{source.origin}: the table is empty: it has no rows under its header.")
    table = _table(source, top, options)
    if not options.items:
        table.guess("The table was read as per-item scores.", "--items")
    give_roles(table, ITEM_RULES)
    scores, aside = table.having("score"), table.having("setting")
    if not scores and rules.is_long(table):
        offered = list(filter(rules.holds_outcomes, aside)) or table.columns
        raise table.refusal(
            "which column holds the scores? Pick one of "
            f"{name_some(one.leaf for one in offered)} with --metric.",
            field="metric",
        )
    if not scores:
        raise table.refusal(
            "no column holds per-item scores. In place of a prediction, write 1 for right and 0 "
            "for wrong.",
            field="items",
        )
    if answers := [one for one in aside if table.candidates_in == "columns" and one.says("answer")]:
        table.warn(
            f"{answers[0].leaf!r} seems to hold the right answers. The other columns were read "
            "as scores; if they are predictions, head each as pred_NAME."
        )
    names = [one.leaf for one in aside if not rules.is_blank(one)]
    if names and not rules.is_long(table):
        could_be_scores = any(one.leaf in names and rules.holds_outcomes(one) for one in aside)
        flag = "--column" if could_be_scores or table.having("answer") else None
        table.guess(f"Not read as scores: {name_some(names)}.", flag)
    warn_of_related_items(table)
    texts = list({row[one.index].strip(): None for row in top[1:] for one in scores[:50]})
    decimal = options.decimal or decimal_mark(texts, lambda _: source.origin)
    table.options = replace(table.options, decimal=decimal)
    return table


def _read_rows(
    source: Grid, rows: _NumberedRows, place: Callable[[int], str], options: ReadOptions
) -> Results:
    filled = (numbered for numbered in rows if any(numbered[1]))
    start = list(islice(filled, 2)) or [(0, [""])]
    if len(start) == 2 and _is_group_row(start[0][1], start[1][1]):
        del start[0]
    width = len(start[0][1])
    header = (
        [f"column {i + 1}" for i in range(width)] if _lacks_header(start[0][1]) else start.pop(0)[1]
    )
    # Short rows are comments and footnotes; the container has refused the incomplete ones.
    body = (
        (number, row if len(row) == width else [*row, *[""] * width][:width])
        for number, row in chain(start, filled)
        if row != header and (len(row) == width or (len(row[0].split()) < 3 and row[0][:1] != "#"))
    )
    top = list(islice(body, min(SAMPLE_ROWS, 5 + _SAMPLE_CELLS // width)))
    table = _planned(source, [header, *(row for _, row in top)], options)
    kept = _as_given(table, chain(top, body))
    for column in table.having(*_WORKED_OUT):
        kept = _WORKED_OUT[column.role](table, kept)
    return results_of(table, load_rows(kept, table, place))


def _as_given(table: Table, rows: _NumberedRows) -> _NumberedRows:
    """Without the rows of each candidate or item that --row calls something else."""
    if not (given := table.options.plan and table.options.plan.rows):
        return rows
    rows, side = list(rows), [one.index for one in table.having("name", "item")]
    names = list({row[index].strip(): None for index in side for _, row in rows})
    roles = {find_name(name, names, "row", field="row"): role for name, role in given.items()}
    gone = {name for name, role in roles.items() if role != "candidate"}
    if not (kept := [one for one in rows if gone.isdisjoint(one[1][i].strip() for i in side)]):
        raise table.refusal("the table has no row that is a candidate.")
    return kept
