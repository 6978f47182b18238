"""A count beside its total on each item, such as the tests passed of those that were run."""

from collections.abc import Iterable, Iterator, Sequence

from bestofk.ingest.cells import parse_cell
from bestofk.ingest.tables.rules import LABEL, Vote
from bestofk.ingest.tables.rules.items import is_headed_as_score
from bestofk.ingest.tables.table import Column, Table


def _is_part_of(count: Column, total: Column) -> bool:
    """Beside 0s and 1s, or a mean, a `total` counts something else."""
    is_named = count.says("successes") or (count.says("value") and total.says("full_marks"))
    cells = zip(map(parse_cell, count.texts), map(parse_cell, total.texts), strict=True)
    pairs = [(part.value, whole.value) for part, whole in cells if part and whole]
    is_within = all(0 <= part <= whole for part, whole in pairs)
    return is_named and is_within and any(part > 1 for part, _ in pairs)


def counts_out_of_totals(table: Table) -> Iterator[Vote]:
    columns = table.having("score", "setting") if table.candidates_in != "rows" else []
    totals = (
        [] if table.options.scale else [one for one in columns if one.says("total", "full_marks")]
    )
    found = [(count, total) for total in totals for count in columns if _is_part_of(count, total)]
    for count, total in found[:1]:
        has_others = any(map(is_headed_as_score, set(columns) - {count, total}))
        if not table.is_wanted(count.leaf) and (table.options.metric or has_others):
            return
        table.guess(f"{count.leaf!r} was read as a share of {total.leaf!r}.", "--scale")
        for column in columns:
            role = "score" if column is count else "total" if column is total else "setting"
            yield Vote(column, role, LABEL, "a count stands beside its total")


def as_shares(
    table: Table, rows: Iterable[tuple[int, Sequence[str]]]
) -> Iterator[tuple[int, Sequence[str]]]:
    count, total = table.having("score")[0], table.having("total")[0]
    decimal = table.options.decimal or "."
    for number, row in rows:
        part, whole = (parse_cell(row[one.index].strip(), decimal) for one in (count, total))
        if part:
            # The loader refuses the words, and names their place.
            share = f"{row[count.index]} out of {row[total.index] or 'nothing'}"
            if whole and 0 <= part.value <= whole.value:
                share = repr(part.value / whole.value) if whole.value else ""
            row = [*row[: count.index], share.replace(".", decimal), *row[count.index + 1 :]]
        yield number, row
