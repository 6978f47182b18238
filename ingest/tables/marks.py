"""Marks on a board that are no part of its results: struck-through entries and sort buttons."""

import re
from dataclasses import replace

from bestofk.data.errors import name_some
from bestofk.data.markup import plain
from bestofk.ingest.cells import holds_numbers
from bestofk.ingest.tables.table import Column, Table

_STRUCK = re.compile(r"(?:\*\*)?~~(.+?)~~(?:\*\*)?")
# What may remain of a withdrawn entry's name or score, as in `~~wren~~ (disqualified)`.
_REMARK = re.compile(r"\W*(?:[(\[].*[)\]]\W*)?")
_UNSORTED = re.compile(r" ?(?:[↕⇅⇵]\ufe0f?|[▲↑] ?[▼↓]|[▼↓] ?[▲↑])$")
_SORTED = re.compile(r" ?([▼↓▲↑])$")


def without_struck(table: Table) -> Table:
    """A row goes with its name or all its scores. `~~99.0~~ 81.2` is 81.2."""
    if not any("~~" in "".join((*one.path, *one.texts)) for one in table.columns):
        return table
    printed = replace(table, columns=list(map(_unmarked, table.columns)))
    gone = [row for row in range(table.height) if _is_withdrawn(table, printed, row)]
    if len(gone) == table.height:
        raise table.refusal("every row is struck through.")
    columns = []
    for column, own in zip(table.columns, printed.columns, strict=True):
        texts = list(own.texts)
        for row, text in enumerate(column.texts):
            if row not in gone and any(map(holds_numbers, _STRUCK.findall(text))):
                texts[row] = _remainder(text).lstrip("→ ")
                table.warn(f"{own.place(row)}: a struck-through number was left out.")
        columns.append(replace(own, texts=texts))
    if gone:
        table.warn(f"Struck through, and left out: {name_some(map(printed.row_label, gone))}.")
    kept = [row for row in range(table.height) if row not in gone]
    return replace(table, columns=columns).with_rows(kept)


def _unmarked(column: Column) -> Column:
    path, texts = (
        [_STRUCK.sub(r"\1", text) for text in one] for one in (column.path, column.texts)
    )
    return replace(column, path=tuple(path), texts=texts)


def _remainder(text: str) -> str:
    rest = _STRUCK.sub("", text).strip()
    return "" if _REMARK.fullmatch(rest) else rest


def _is_withdrawn(table: Table, printed: Table, row: int) -> bool:
    cells = table.row(row)
    struck = [i for i, text in enumerate(cells) if _STRUCK.search(text) and not _remainder(text)]
    if not struck:
        return False
    numbers = [i for i, text in enumerate(printed.row(row)) if i and holds_numbers(text)]
    is_named = any(plain(printed.columns[i].texts[row]) == printed.row_label(row) for i in struck)
    return is_named or (bool(numbers) and set(numbers) <= set(struck))


def without_sort_marks(table: Table) -> Table:
    """A button says nothing of which way is better: `Score ▼` would make the last row the best."""
    if not table.is_board:
        return table
    has_buttons = any(_UNSORTED.search(one.leaf) for one in table.columns)
    is_ranked = bool(table.headed("rank"))

    def unmarked(column: Column) -> Column:
        leaf = _UNSORTED.sub("", column.leaf)
        if mark := _SORTED.search(leaf):
            is_sorted = column.values == sorted(column.values, reverse=mark[1] in "▼↓")
            is_button = has_buttons or mark[1] in "▼▲" or (is_ranked and column.variety > 2)
            leaf = leaf[: mark.start()] if is_sorted and is_button else leaf
        return column if leaf == column.leaf else replace(column, path=(*column.path[:-1], leaf))

    return replace(table, columns=list(map(unmarked, table.columns)))
