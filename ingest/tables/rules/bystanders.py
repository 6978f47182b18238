"""Columns at the edges of a wide table of per-item scores that describe a row and score nothing."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from bestofk.data.vocabulary import words
from bestofk.ingest.cells import any_cell, is_number
from bestofk.ingest.tables.rules import NUMBERS, Vote
from bestofk.ingest.tables.rules.items import is_binary, is_long, open_columns, present
from bestofk.ingest.tables.table import Column, Table

# On fewer items, one candidate may be the best of the others by chance.
_FEWEST_ITEMS = 50
_MOST_COLUMNS = 50


def beside_a_wide_table(table: Table) -> Iterator[Vote]:
    """Totals, lengths and the right answers stand at its edges."""
    columns = [] if is_long(table) else open_columns(table)
    aside = [*_over_one(columns), *(one for one in columns if one.says("no_item"))]
    if table.candidates_in == "columns":
        if answers := [one for one in columns if one.says("answer")]:
            aside += [*answers, *(one for one in columns if one.says("prediction"))]
        scores = [one for one in table.having("score") if one not in aside]
        described = [one for one in columns if one in scores and _describes_items(one)]
        # With fewer than two left, such a column may well be what is compared.
        aside += described if len(scores) > len(described) + 1 else []
        aside += _made_of_the_others([one for one in scores if one not in aside])
    yield from (Vote(one, "setting", NUMBERS, "it describes its row") for one in aside)


def _describes_items(column: Column) -> bool:
    """`heron_time` beside `heron` does, and `bag_of_words` is a candidate."""
    if all(map(is_binary, present(column))) and column.variety > 1:
        return column.says("item_flag")
    said = words.words(column.leaf)
    owners = (f"{words.words(one.leaf)} " for one in column.table.having("score"))
    ends = [said, *(said.removeprefix(owner) for owner in owners if said.startswith(owner))]
    return any(
        words.says("item_attribute", end) and not column.table.is_wanted(end) for end in ends
    )


def _made_of_the_others(columns: Sequence[Column]) -> list[Column]:
    """A last column that is the best, sum or mean of those before it, or a difference of two."""
    if not 2 < len(columns) < _MOST_COLUMNS or len(columns[0].texts) < _FEWEST_ITEMS:
        return []
    cells = [list(map(any_cell, one.texts)) for one in columns]
    values = np.array([[cell.value if cell else np.nan for cell in own] for own in cells])
    *others, last = values[:, np.isfinite(values).all(axis=0)]
    # A candidate that gets nearly all right, or all wrong, is also the others' best or worst.
    is_varied = len(last) >= _FEWEST_ITEMS and np.mean(last != np.median(last)) > 0.1
    if not is_varied or any(np.array_equal(one, last) for one in others):
        return []
    made = [summary(others, axis=0) for summary in (np.max, np.min, np.sum, np.mean)]
    made += [one - other for one, other in permutations(others[:6], 2)]
    slack = 1.5 * 10.0 ** -max(columns[-1].decimals, 2)
    is_made = any(np.allclose(one, last, atol=slack) for one in made)
    # Candidates that hardly differ are each other's mean.
    is_apart = np.ptp(others, axis=0).mean() > 5 * slack
    return [columns[-1], *_made_of_the_others(columns[:-1])] if is_made and is_apart else []


def _over_one(columns: Sequence[Column]) -> list[Column]:
    """Beside 0s and 1s, or many fractions, larger numbers are totals, lengths and the like."""
    texts = {one: set(present(one)) for one in columns}
    large = [
        one for one in columns if any(cell and cell.value > 1 for cell in map(any_cell, texts[one]))
    ]
    small = [one for one in columns if texts[one] and all(map(is_binary, texts[one]))]
    if len(large) <= len(columns) / 10:
        small = [one for one in columns if one not in large and any(map(is_number, texts[one]))]
    if len(small) < max(2, len(columns) / 2):
        return []
    siblings = {words.unnumbered(one.leaf) for one in small}
    return [
        one
        for one in large
        if not small[0].index < one.index < small[-1].index
        and words.unnumbered(one.leaf) not in siblings
    ]
