"""What a board ranks by, and which way: from its rank column, its order or its overall score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from bestofk.data.errors import name_some
from bestofk.data.records import Floats, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import benchmark_in, find_benchmark
from bestofk.data.vocabulary.resolver import resolve
from bestofk.ingest.cells import parse_rank
from bestofk.ingest.tables.rules.companions import COUNTS
from bestofk.ingest.tables.rules.labels import is_crossed_with
from bestofk.ingest.tables.series import Series
from bestofk.ingest.tables.table import Column, Table

# Fewer rows fall into order by chance, or because models are listed by size.
_FEWEST_TO_SUGGEST = 4
_FEWEST_TO_SHOW = 10
# Boards misplace a few rows, and some rank by an interval's end.
_IN_ORDER = 0.97
_MOST_LOOKED_AT = 200
# The orders of a column's values, for each column that might have been in order.
_ODDS = 3


@dataclass(frozen=True)
class _Order:
    """The rows follow the mean of `series`, whose values go up the page or `rise` down it."""

    series: list[Series]
    rises: bool
    by_rank: bool
    is_sure: bool = True
    is_alone: bool = True

    @property
    def source(self) -> str:
        return "rank column" if self.by_rank else "order of the rows"


def ranking(
    table: Table, series: Sequence[Series], is_history: bool
) -> tuple[str | None, tuple[str, ...]]:
    """The metric that the table ranks by, and its tasks where only some of them count.

    A paper's numbered table is in no order, nor is a log or a table with a row for each run.
    """
    is_long = any(one.variety > 1 for one in table.having("task", "metric", "run", "fold"))
    is_unordered = is_long or is_history or (table.in_paper and table.grid.label)
    tasks = [one.task for one in series]
    if is_history and table.is_board:
        _announce_unknown(table, series, is_history)
    if is_unordered or not (task := _ranked_by(table, series)):
        asked = (one.metric for one in tasks if table.is_wanted(one.metric))
        return next(asked, None) or _only_metric(table, series), ()
    # The parts of a mean say more of its noise than it does, where their sizes are known.
    parts = [one for one in tasks if one.name in task.parts and one.metric == task.metric]
    is_sized = all(one.n or find_benchmark(one.name) for one in parts)
    names = task.parts if is_sized and len(parts) == len(task.parts) > 0 else (task.name,)
    return task.metric, names


def _ranked_by(table: Table, series: Sequence[Series]) -> Task | None:
    if order := _find_order(table, series):
        _give_direction(table, series, order)
    for column in table.having("setting", "block") if not table.having("rank") else ():
        if table.is_board and _parts_the_rows(column, series[0]):
            message = f"Rows differ in {column.label!r}, but all were read as one board."
            table.guess(message, "--where", close_call=True)
    tasks, is_open = [one.task for one in series], table.options.metric is None
    for column in table.having("rank") if is_open else ():
        _check_ranks(table, column, series, order)
    held = [one for one in series if one.column.role == "heldout"]
    if is_open and order and len(order.series) == 1 < len(series) and order.series != held:
        task = order.series[0].task
        message = f"By the {order.source}, candidates are ranked by {task.name!r}."
        table.guess(message, "--metric", close_call=not (order.is_sure and order.is_alone))
        return task
    if overall := _overall([one for one in tasks if is_open or table.is_wanted(one.metric)]):
        flag, is_close = "--task", len(overall) > 1
    elif is_open and table.is_board and (overall := _overall_of_metrics(tasks)):
        flag, is_close = "--metric", words.says("value", overall[0].name)
    else:
        _announce_unknown(table, series)
        return None
    message = f"Candidates are ranked by {overall[0].name!r}, the overall score."
    table.guess(message, flag, close_call=is_close)
    return overall[0]


def _parts_the_rows(column: Column, series: Series) -> bool:
    """Whether a few labels may be test sets: by their header, or as their scores do not overlap."""
    is_cut_off = column.says("cut_off") and words.mentions("at_a_cut_off", series.task.metric)
    is_said = is_cut_off or column.says("difficulty")
    if (column.is_numeric and not is_said) or not 1 < column.variety <= column.table.height / 2:
        return False
    by_score = (column.filled[row] for row in series.rows[series.values.argsort()])
    names = [] if words.mentions("candidate", column.leaf) else column.table.having("name")
    are_apart = is_said or len(list(groupby(by_score))) == column.variety
    return column.says("data") or (are_apart and any(is_crossed_with(one, column) for one in names))


def _check_ranks(
    table: Table, column: Column, series: Sequence[Series], order: _Order | None
) -> None:
    """Say where a board's own ranks would give another leader than its scores."""
    ranks = _ranks(column)
    if not (firsts := np.flatnonzero(ranks == np.nanmin(ranks, initial=np.inf)).tolist()):
        return
    parting = [
        one.label
        for one in table.having("setting", "block")
        if 1 < len(firsts) == one.variety <= table.height / 2
        and len({one.texts[row] for row in firsts}) == len(firsts)
    ]
    if parting and (np.diff(firsts) > 1).all():
        message = f"Each {parting[0]!r} has ranks of its own, but all were read as one board."
        table.guess(message, "--where", close_call=True)
    elif order is None and (len(series) > 1 or len(series[0].rows) > 2):
        message = "The rank follows no one column of scores, nor their mean."
        table.guess(message, "--metric", close_call=True)
    elif order and order.by_rank:
        values = np.where(np.isnan(ranks), np.nan, _mean(order.series) * (-1 if order.rises else 1))
        if (values[firsts] < values[best := int(np.nanargmax(values))]).all():
            table.warn(f"{table.row_label(best)!r} has the best score, but is not ranked first.")


def _ranks(column: Column) -> Floats:
    return np.array([parse_rank(text) for text in column.texts], dtype=float)


def _mean(series: Sequence[Series]) -> Floats:
    return np.asarray(np.mean([one.by_row for one in series], axis=0))


def _overall(tasks: Sequence[Task]) -> list[Task]:
    """Printed overall scores that the mean of all other columns would not give."""
    overall = [one for one in tasks if one.aggregate]
    plain = [one for one in tasks if not one.aggregate]
    if len(overall) == 1 and overall[0].parts:
        rest = [one for one in plain if one.name not in overall[0].parts]
        return overall * bool(rest and not any(one.split or benchmark_in(one.name) for one in rest))
    is_of_all = len({one.metric for one in plain}) == 1
    return overall * (is_of_all and not any(one.parts for one in overall))


def _overall_of_metrics(tasks: Sequence[Task]) -> list[Task]:
    """The one column that is headed as the overall score, beside several metrics."""
    named = [one for one in tasks if words.says("overall", one.name.partition("(")[0])] or [
        one for one in tasks if one.aggregate and not one.parts and "overall" in one.name.lower()
    ]
    return named * (len(named) == 1 < len({one.metric for one in tasks if not one.aggregate}))


def _give_direction(table: Table, series: Sequence[Series], order: _Order) -> None:
    first = order.series[0].task
    known = resolve(first, order.series[0].values, context=table.context).lower_is_better
    if known.sure or not order.is_sure:
        return
    way = "lower" if order.rises else "higher"
    message = f"By the {order.source}, {way} is better in {first.name!r}."
    # Some lists end with their best, but none ranks it last.
    table.guess(message, "--lower-is-better", close_call=order.rises and not order.by_rank)
    # A board's two splits are one score.
    is_pair = len(series) == 2 and any(one.task.split for one in series)
    for one in series:
        is_ranked = one in order.series or one.task.name in first.parts or is_pair
        if is_ranked and one.task.lower_is_better is None:
            one.task = replace(one.task, lower_is_better=order.rises)


def _find_order(table: Table, series: Sequence[Series]) -> _Order | None:
    filled = [
        one
        for one in series[:_MOST_LOOKED_AT]
        if 3 * len(one.rows) > table.height and (one.task.split != "train" or len(series) == 1)
    ]
    peers: dict[str, list[Series]] = {}
    for one in filled:
        if not one.task.aggregate:
            peers.setdefault(one.task.metric, []).append(one)
    # Of those that fit equally well, a printed overall score comes first, then a mean of tasks.
    overall = [
        [one]
        for one in filled
        if one.task.aggregate or words.says("value", one.task.name.partition("(")[0])
    ]
    overall += [[one] for one in filled if words.mentions("headline", one.task.name)]
    # So does a first score that alone has an error bar.
    with_noise = [[one] for one in filled if set(one.beside) - set(COUNTS)]
    headline = with_noise * (with_noise == [[series[0]]])
    means = [group for group in peers.values() if len(group) > 1]
    likely = headline + overall + means
    choices = likely + [[one] for one in filled if [one] not in likely]
    values = list(map(_mean, choices))
    for rank in (*map(_ranks, table.having("rank")), *[None] * (not _is_swept(table.columns[0]))):
        places = np.arange(table.height, dtype=float) if rank is None else rank
        trends = [_trend(places, one) for one in values]
        best = max([_IN_ORDER, *map(abs, trends)])
        fitting = [
            (choice, trend > 0)
            for choice, trend in zip(choices, trends, strict=True)
            if abs(trend) == best and choice[0].task.lower_is_better in (None, trend > 0)
        ]
        if not fitting:
            continue
        choice, rises = fitting[0]
        rows, lower = len(choice[0].rows), bool(choice[0].task.lower_is_better)
        is_sure = rows >= _FEWEST_TO_SHOW
        is_alone = is_sure or len(fitting) == 1 or choice in likely
        # Columns that all follow the rank have one leader, and boards put their own score first.
        if rank is not None and (is_alone or lower or not rises):
            return _Order(choice, rises, by_rank=True, is_alone=is_alone)
        # Among many columns, one with few values falls into order by chance.
        variety = len(np.unique(values[choices.index(choice)]))
        is_chance = variety < _FEWEST_TO_SHOW and math.factorial(variety) < _ODDS * len(choices)
        is_one_of_several = choice not in headline and any(choice[0] in one for one in means)
        is_hinted = rows >= _FEWEST_TO_SUGGEST and not (is_one_of_several or choice in overall)
        if not is_chance and (is_sure or (is_hinted and rises == lower)):
            return _Order(choice, rises, by_rank=False, is_sure=is_sure)
    return None


def _is_swept(first: Column) -> bool:
    """Rows that follow a setting are in no order of merit, whatever else rises with it."""
    values = first.values if first.is_numeric and first.role in ("name", "setting") else []
    is_numbering = all(one.is_integer() and one <= first.table.height for one in values)
    return not is_numbering and len(set(values)) > 2 and sorted(values) in (values, values[::-1])


def _trend(places: Floats, values: Floats) -> float:
    """From -1 where values only fall with the place, to 1 where they only rise."""
    known = np.flatnonzero(~np.isnan(places + values))[:: 1 + len(places) // _MOST_LOOKED_AT]
    steps = [np.sign(np.subtract.outer(one[known], one[known])) for one in (places, values)]
    signs = steps[0] * steps[1]
    untied = np.abs(signs).sum()
    return float(signs.sum() / untied) if untied > len(known) * (len(known) - 1) / 2 else 0.0


def _announce_unknown(table: Table, series: Sequence[Series], is_history: bool = False) -> None:
    """Unknown columns may be settings if they run against benchmarks, and runs beside steps."""
    plain = [
        one for one in series[:_MOST_LOOKED_AT] if not (one.task.aggregate or one.heading.metric)
    ]
    if not (known := [one for one in plain if benchmark_in(one.task.name)]):
        is_averaged = len(plain) > 1 and len({one.task.metric for one in plain}) == 1
        if is_averaged and table.is_board and table.options.metric is None:
            names = name_some(one.task.name for one in plain)
            message = f"Taken for tasks with one metric, and averaged: {names}."
            if are_numbered := all(one.task.name.isdigit() for one in plain):
                message += " If they are runs, title them seed1, seed2 and so on."
            table.guess(message, "--task", close_call=is_history or are_numbered)
    elif unknown := [
        one for one in plain if one not in known and one.task.metric == known[0].task.metric
    ]:
        mean, names = _mean(known), name_some((one.task.name for one in unknown), 30)
        is_against = len(mean) > 2 and any(_trend(mean, one.by_row) < -0.6 for one in unknown)
        message = f"Taken for tasks like the benchmarks beside them: {names}."
        table.guess(message, "--task", close_call=is_against)


def _only_metric(table: Table, series: Sequence[Series]) -> str | None:
    """The metric to rank by, where the table leaves nothing to pick."""
    rest = [one.task for one in series if one.task.split != "train"]
    if table.is_board and len(rest) == 1 < len(series) and rest[0].split == "validation":
        table.guess(f"Ranked by {rest[0].name!r}, as the rest are on training data.", "--metric")
        return rest[0].metric
    runs = [np.array(list(one.singles.values())) for one in series[:2]]
    if len(series) == 2 and runs[0].size and np.array_equal(runs[0], runs[1], equal_nan=True):
        return series[1].task.metric  # The other column only prints the mean of the same runs.
    values = [one.task for one in series if words.says("value", one.task.name)]
    is_only_named = not any(one.heading.metric for one in series)
    return values[0].metric if len(values) == 1 < len(series) and is_only_named else None
