"""Rows that are named for other rows and made of them: `ours / baseline`, or `rf_std`."""

import re

from bestofk.data.plans import RowRole
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import any_cell
from bestofk.ingest.tables.table import Table

_OF_TWO = re.compile(r"(.+?)(?: ?/ ?| [-−] |[ _](?:vs\.?|minus)[ _])(.+)")
_OF_ONE = re.compile(rf"(.+?)[ _(]+(?:{words.expression('sd')}|{words.expression('stderr')})\)?")
_MOST_ROWS = 200


def derived_rows(table: Table) -> dict[int, tuple[RowRole, str]]:
    """`BERT/CRF` and `ResNet (SE)` may be models, so the numbers must bear a name out."""
    names, scores = table.having("name"), table.having("score")
    if not (names and scores and table.is_board and table.height <= _MOST_ROWS):
        return {}
    labels, cells = [text.lower() for text in names[0].texts], map(any_cell, scores[0].texts)
    values = {label: cell.value for label, cell in zip(labels, cells, strict=True) if cell}
    has_spreads = any(cell.spread for cell in scores[0].cells)
    spreads = [] if has_spreads else list(filter(_OF_ONE.fullmatch, labels))
    found: dict[int, tuple[RowRole, str]] = {}
    for row, label in enumerate(labels):
        own, two = values.get(label), _OF_TWO.fullmatch(label)
        one = len(spreads) > 1 and _OF_ONE.fullmatch(label)
        if own and two and (a := values.get(two[1])) and (b := values.get(two[2])):
            if min(abs(own - a + b), abs(own - a / b)) < min(abs(own - a), abs(own - b)) / 10:
                found[row] = "note", "it compares two other rows"
        elif own and one and own < abs(values.get(one[1]) or values.get(f"{one[1]}_mean", 0)) / 2:
            found[row] = "note", "it is another row's spread"
    return found
