"""Signs that a table's items are not independent, or were not all scored alike."""

import re

import numpy as np

from bestofk.data.errors import name_some
from bestofk.data.records import ItemScores
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.tables.items.loading import Loaded, key_of
from bestofk.ingest.tables.rules.items import cluster_column, conditions
from bestofk.ingest.tables.table import Table

_FAILURE_CODES = (-1, 99, 999, -99, -999)
_ONE_TRY = re.compile(rf"(.+?)(#|[-_/:]{words.expression('one_try')})[-_]?\d+", re.IGNORECASE)


def warn_of_related_items(table: Table) -> None:
    if table.options.clusters or cluster_column(table):
        return
    for items in table.having("item"):
        tries = list(filter(None, map(_ONE_TRY.fullmatch, set(items.texts))))
        if 2 < len({one[1] for one in tries}) <= len(tries) / 2:
            _warn(
                table,
                "have one name but for a last number",
                f"prefix:{min(one[2] for one in tries)}",
            )
        for column in table.having("setting"):
            if column.says("item_source") and 1 < column.variety <= items.variety / 2:
                _warn(table, f"share their {column.leaf!r}", column.leaf)


def _warn(table: Table, sign: str, clusters: str) -> None:
    table.warn(
        f"Items that {sign} were taken as independent. If they are related, the noise is larger "
        f"(--clusters {clusters!r})."
    )


def warn_of_unlike_scoring(table: Table, loaded: Loaded) -> None:
    for column in table.having("setting"):
        if column.says("item_weight") and column.variety > 1:
            table.warn(f"Every item counts the same: {column.leaf!r} is not used.")
    for column in conditions(table):
        names, labels = loaded.labels["candidate"], loaded.labels[key_of(column)]
        if column.says("judge") and len(labels.names) > 1 and not names.label_each(labels)[1]:
            table.warn(
                f"The candidates differ in {column.leaf!r} ({name_some(labels.names, 3)}), so a "
                "lead may be that of a milder judge."
            )
        if column.says("status"):
            is_failure = np.array([words.mentions("failed_call", one) for one in labels.names])
            counted = is_failure[labels.codes] & ~np.isnan(loaded.values).all(axis=1)
            if failed := [names.names[code] for code in np.unique(names.codes[counted])]:
                table.warn(
                    f"{name_some(failed, 3)} has {counted.sum():,} scores whose {column.leaf!r} "
                    "is an error. They count: empty them to compare on the other items."
                )


def doubt_odd_scores(table: Table, matrix: ItemScores) -> None:
    """A penalty looks just like a code for failure, so neither is taken out."""
    kind, values = metric_kind(matrix.metric), matrix.values
    if table.options.scale or table.options.lower_is_better or (kind and kind.unbounded):
        return
    tops, lows = np.fmax.reduce(values, axis=1), np.fmin.reduce(values, axis=1)
    small, large = (tops > 0.5) & (tops <= 1), (tops > 50) & (tops <= 100)
    signs = []
    for code in _FAILURE_CODES:
        has_code = (tops == code) | (lows == code)
        # Where everybody has it, or a rival's scores are all 0, -1 is a loss.
        if not has_code.any() or (code == -1 and not (tops[~has_code] > 0).any()):
            continue
        rest = values[(values != code) & ~np.isnan(values)]
        if rest.size > values.size / 2 and 0 <= rest.min() <= rest.max() <= 10:
            name = matrix.candidates[int(has_code.argmax())]
            signs.append(f"{name!r} has scores of {code}, which may mark failures")
    if small.any() and large.any() and (small | large).all() and len(matrix.items) > 20:
        first, second = (matrix.candidates[int(rows.argmax())] for rows in (small, large))
        signs.append(f"{first!r} has scores up to 1, and {second!r} up to 100")
    if signs:
        advice = "Mend or empty such cells, or confirm them by stating the scale"
        table.guess(f"{signs[0]}. {advice}.", "--scale", close_call=True)
