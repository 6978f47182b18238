"""Columns that belong to a column of scores: its error, interval, n and single runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from bestofk.data.errors import InputError
from bestofk.data.records import Floats
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import Cell, is_missing, parse_count, parse_margins
from bestofk.ingest.tables.headings import read_heading
from bestofk.ingest.tables.rules.companions import (
    COUNTS,
    LEVEL,
    NUMBERED_RUN,
    owner_words,
    title_words,
)
from bestofk.ingest.tables.series import UNROUNDED, Series, agree, read_series
from bestofk.ingest.tables.table import Column, Table, rows_by

_MEANINGS = {
    "run_count": "the number of runs",
    "n": "the number of items",
    "stderr": "the standard error",
    "sd": "the standard deviation over runs",
    "spread": "the ±",
    "interval": "the 95% interval",
    "low": "the lower end of the 95% interval",
    "high": "the upper end of the 95% interval",
}


def item_count(text: str, place: str) -> int | None:
    """A cell that gives a number of items or runs."""
    count = None if is_missing(text) else parse_count(text)
    if not is_missing(text) and (count is None or not 1 <= count < 2**53):
        raise InputError(f"{place}: {text!r} is not a count of 1 or more.", field="n")
    return count


def attach_companions(table: Table, scores: list[Series]) -> None:
    """Give each companion's values to its scores. One that belongs to none becomes a setting."""
    singles = table.having("one_run", "one_fold")
    for (stem, _), places in rows_by((_stem(one.title), one.role) for one in singles).items():
        _add_singles(table, stem, [singles[place] for place in places], scores)
    for column in table.having("setting") if table.is_board else ():
        has_ends = any(len(re.findall(r"\d\.\d", text)) == 2 for text in column.sample)
        if has_ends and words.mentions("interval", column.title):
            table.guess(f"{column.label!r} was not read as a score's interval.", "--column")
        elif words.mentions("variance", column.title) and column.is_numeric:
            table.guess(
                f"{column.label!r} was not used as noise. With the role sd (if it is over runs) or "
                "stderr (if it is of the mean), its square root is used.",
                "--column",
            )
    orphans = [one for one in table.having(*_MEANINGS) if not _attach(table, one, scores)]
    for column in orphans:
        column.role = "setting"


def _stem(title: str) -> str:
    return NUMBERED_RUN.sub("", title).strip(" _-") if NUMBERED_RUN.search(title) else ""


def _add_singles(table: Table, stem: str, columns: Sequence[Column], scores: list[Series]) -> None:
    """Give single runs to the column that prints their mean, or add that mean as a score."""
    group, role = list(map(read_series, columns)), columns[0].role
    kind = "folds" if role == "one_fold" else "runs"
    stacked = np.array([one.by_row for one in group])
    counts = (~np.isnan(stacked)).sum(axis=0)
    means = np.where(counts, np.nansum(stacked, axis=0) / np.maximum(counts, 1), np.nan)
    owners = [
        one for one in scores if agree(one.by_row, means, 2 * one.rounding + 1e-6 * abs(means)) == 1
    ][:1]
    heading = read_heading((stem or (f"mean of {kind}" if scores else "score"),))
    if scores and not stem:
        heading = replace(heading, metric=heading.name)
    if not owners or (stem and heading.name != owners[0].heading.name):
        units = {row: Cell(0, unit=cell.unit) for row, cell in group[0].printed.items()}
        digits = np.full(len(means), UNROUNDED, np.int8)
        owners.append(Series(columns[-1], heading, means, digits, units))
        scores.append(owners[-1])
    titles = [one.label for one in columns]
    labels = [
        match["number"] if (match := NUMBERED_RUN.search(title)) else title for title in titles
    ]
    singles = dict(zip(labels if len(set(labels)) == len(labels) else titles, stacked, strict=True))
    for owner in owners:
        owner.singles, owner.single_role = singles, role
    span = f"{titles[0]!r} to {titles[-1]!r}"
    table.guess(f"{span} were read as {kind} behind {owners[-1].heading.name!r}.", "--metric")


def _attach(table: Table, column: Column, scores: Sequence[Series]) -> bool:
    owners = _owners(table, column, scores)
    # One end does not say how wide an interval is, nor surely whose.
    is_lone_end = column.role in ("low", "high") and not (
        table.having("low") and table.having("high")
    )
    if is_lone_end or not owners:
        return False
    try:
        fields = _fields(column, owners[0].by_row)
    except InputError as error:
        table.fault(str(error), costs_a_cell=table.in_paper, field=error.field)
        return False
    level = LEVEL.search(column.label)
    if level and level[0] != "95" and fields.keys() & {"low", "high"}:
        table.guess(
            f"{column.label!r} was converted from {level[0]}% to 95%, as for a normal error."
        )
        factor, centres = widening(int(level[0])), owners[0].by_row
        fields = {end: centres + (values - centres) * factor for end, values in fields.items()}
    for owner in owners:
        owner.beside = fields | owner.beside
        if column.role == "n" and words.mentions("any_owner", column.title):
            # An `n` before `n_test` is the size of all the data.
            owner.beside["n"] = np.fmin(owner.beside["n"], fields["n"])
    whose = "every score" if len(owners) > 1 else repr(owners[0].heading.full_name)
    table.guess(f"{column.label!r} was read as {_MEANINGS[column.role]} of {whose}.")
    return True


def widening(level: int) -> float:
    """From an interval of this many percent to one of 95, for a normal error."""
    quantile = NormalDist().inv_cdf
    return quantile(0.975) / quantile(0.5 + level / 200)


def _owners(table: Table, column: Column, scores: Sequence[Series]) -> Sequence[Series]:
    """The scores that the rest of a header names, else the one just before it."""
    rest = owner_words(column.title)
    left = [one for one in scores if one.column.index < column.index][-1:]
    named = [one for one in scores if rest <= title_words(one.column)]
    if column.role in COUNTS and rest:
        return named or (scores if words.are_all("any_owner", rest) else [])
    if column.role in COUNTS:
        return left if sum(one.leaf == column.leaf for one in table.columns) > 1 else scores
    if not rest:
        return left or (scores if len(scores) == 1 else [])
    if named:
        exact = [one for one in named if rest == title_words(one.column)]
        before = [one for one in named if one.column.index < column.index]
        return exact[:1] or before[-1:] or named[:1]
    between = table.columns[left[0].column.index + 1 : column.index] if left else []
    return left if all(one.role in _MEANINGS for one in between) else []


def _fields(column: Column, scores: Floats) -> dict[str, Floats]:
    texts, role = column.texts, column.role
    if role in COUNTS:
        rows = {text: row for row, text in reversed(list(enumerate(texts)))}
        counts = {text: item_count(text, column.place(row)) for text, row in rows.items()}
        return {role: np.array([counts[text] for text in texts], dtype=float)}
    pairs = [parse_margins(text, bare=True) for text in texts] if role == "interval" else []
    if any(pairs):
        lows, highs = np.array([pair or (np.nan, np.nan) for pair in pairs]).T
        are_ends = np.mean((lows <= scores) & (scores <= highs)) >= 0.9 * np.mean(
            ~np.isnan(lows + scores)
        )
        is_signed = any("+" in text for text in texts)
        shift = 0 if are_ends and not is_signed else scores
        return {"low": lows + shift, "high": highs + shift}
    values = read_series(column, [text.removeprefix("±").strip() for text in texts]).by_row
    if role in ("low", "high"):
        # An end lies nearer to its score than to nothing; a margin does not.
        is_end = np.nansum(np.abs(values - scores)) < np.nansum(np.abs(values))
        is_end &= column.title[-1:] not in "+-"
        return {role: values if is_end else scores + np.abs(values) * (1 if role == "high" else -1)}
    for row in np.flatnonzero(values < 0).tolist():
        raise InputError(f"{column.place(row)}: a spread cannot be negative.")
    if words.mentions("variance", column.title) and not words.mentions(role, column.title):
        values = np.sqrt(values)
    return (
        {"low": scores - values, "high": scores + values} if role == "interval" else {role: values}
    )
