"""Which columns are scores, and which only describe a candidate."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import family_of, find_benchmark
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import are_changes, is_number
from bestofk.ingest.tables.rules import (
    DEFAULT,
    EXCEPTION,
    HEADER,
    HINT,
    NUMBERS,
    USER,
    Vote,
    column_named,
)
from bestofk.ingest.tables.table import Column, Table

_MANY = 20
_COUNTING = [list("0123"[start:][:length]) for start in (0, 1) for length in (1, 2, 3)]
_COST_UNIT = re.compile(rf"[(\[]{words.expression('cost_unit')}[)\]]")


def as_given(table: Table) -> Iterator[Vote]:
    if (name := table.options.heldout_column) is not None:
        yield Vote(column_named(table, name, "heldout_column"), "heldout", USER, "as given")
    for column in table.columns:
        if table.is_wanted(column.label, column.leaf):
            yield Vote(column, "score", USER, "picked by --metric")


def by_content(table: Table) -> Iterator[Vote]:
    for column in table.columns:
        cells = column.cells
        if not (column.is_numeric and cells):
            yield Vote(column, "setting", DEFAULT, "it holds no numbers")
        elif sum(cell.unit not in ("", "%") for cell in cells) > len(cells) / 2:
            yield Vote(column, "setting", HEADER, "its numbers have a unit")
        elif are_changes(cells) and not column.says("with_interval"):
            # A rating has signs too, where one entry is its zero.
            yield Vote(column, "setting", HEADER, "its numbers are changes")
        elif (not column.path or column.says("candidate")) and list(column.texts[:3]) in _COUNTING:
            yield Vote(column, "setting", HEADER, "it numbers the rows")
        else:
            yield Vote(column, "score", HINT, "it holds numbers")


def by_header(table: Table) -> Iterator[Vote]:
    """A header that promises scores makes any other text in its column a fault."""
    for column, heading in zip(table.columns, table.headings, strict=True):
        if not any(re.match(r"\W*\d", text) for text in column.sample):
            continue
        kind = metric_kind(heading.metric)
        has_numbers = any(map(is_number, column.sample))
        is_plain = kind and not (kind.everyday or kind.unbounded) and heading.is_metric
        if _names_a_setting(table, column):
            yield Vote(column, "setting", HEADER, "its header names a setting, cost or change")
        elif column.says("value") and _follows_a_setting(table, column):
            yield Vote(column, "setting", HEADER, "it holds the values of the settings before it")
        elif column.says("value") or (heading.is_known and (has_numbers or is_plain)):
            yield Vote(column, "score", NUMBERS + 0.5, "its header names a metric or a benchmark")


def _follows_a_setting(table: Table, column: Column) -> bool:
    is_swept = column.index > 0 and table.columns[column.index - 1].says("swept")
    is_value = words.words(column.title) == "value"
    return (
        is_swept and is_value and any(one.is_metric for one in table.headings[column.index + 1 :])
    )


def _names_a_setting(table: Table, column: Column) -> bool:
    heading = column.heading
    levels = [words.words(re.sub(r"(?<=.)[(\[].*", "", level)) for level in column.path]
    is_subtask = words.words(heading.name).startswith(f"{family_of(heading.name)} ")
    if not levels or (is_subtask and not heading.metric):
        return False
    kind, leaf = metric_kind(heading.metric, table.context), levels[-1]
    if any(
        words.says("difference", re.sub(r"(?<=.)[(\[].*", "", one.lower())) for one in column.path
    ):
        return True
    if find_benchmark(leaf) or (kind and not kind.everyday):
        return words.says("about_a_score", leaf)
    if kind is None and _COST_UNIT.search(column.title):
        return True
    if words.says("tally", leaf) and {cell.unit for cell in column.cells} == {"%"}:
        return False
    if len(leaf) == 1 and leaf.isalpha():
        # One letter is a setting (k, r) or a domain (A, C, P); domains have decimals.
        return not column.decimals and len(levels) == 1
    named = [one for one in levels if words.says("setting", one) and not words.says("level", one)]
    if leaf not in named and (
        (kind and not kind.unbounded) or (leaf[:1].isdigit() and column.decimals)
    ):
        # A group such as `Batch size` stands over the scores at each size.
        return any(words.says("cost", one) for one in named)
    return bool(named)


def _scores(table: Table) -> list[Column]:
    return [one for one in table.having("score") if one.cells]


def _unmarked(table: Table) -> list[Column]:
    """Of several columns of scores, those that no %, ± or bold vouches for."""
    scores = _scores(table)
    return [
        column
        for column in scores
        if len(scores) > 1 and not any(c.unit == "%" or c.spread or c.bold for c in column.cells)
    ]


def before_the_scores(table: Table) -> Iterator[Vote]:
    """Settings stand before the first benchmark or metric, and look unlike it."""
    benchmark = next((one.index for one in _scores(table) if find_benchmark(one.heading.name)), 0)
    metric = next((one.index for one in _scores(table) if one.heading.is_metric), 0)
    for column in _unmarked(table):
        if column.index < benchmark and _sets_the_scene(column, table.columns[benchmark]):
            yield Vote(column, "setting", NUMBERS, "it stands before the benchmarks, unlike them")
        elif column.index < metric and table.height > 5 and column.variety <= table.height / 3:
            yield Vote(column, "setting", NUMBERS, "it varies a few values before the metrics")


def counts_and_grids(table: Table) -> Iterator[Vote]:
    """Beside a named metric, a program's other numbers are mostly counts and settings."""
    unmarked = _unmarked(table) if _beside_metric(table) and table.is_board else []
    has_fractions = any(column.has_fractions for column in unmarked)
    for column in unmarked:
        values, kind = column.values, metric_kind(column.heading.metric)
        if len(unmarked) >= _MANY and max(values) <= 1:
            continue  # Among many subtasks, some are solved or failed by all.
        is_whole = not (column.decimals or column.has_fractions)
        is_grid = len(values) > 3 and column.variety <= min(len(values) / 2, 12)
        is_grid |= len(values) > 2 and column.variety == 1
        is_logarithmic = 0 < min(values) < max(values) / 100 and column.typical < 0.05
        if is_whole and has_fractions and kind and kind.everyday and _counts_events(column):
            yield Vote(column, "setting", HEADER, "it counts events")
        elif is_whole or is_grid or is_logarithmic:
            yield Vote(column, "setting", NUMBERS, "its numbers are counts or a grid")


def _counts_events(column: Column) -> bool:
    return column.leaf.endswith("errors") or (column.says("successes") and max(column.values) > 100)


def other_statistics(table: Table) -> Iterator[Vote]:
    """`Min WER` and `Max WER` beside `Avg WER` show its range, and `WER var` its spread."""
    titles = {column: words.words(column.title) for column in table.having("score")}
    means = {words.pattern("mean_row").sub("~", title) for title in titles.values()}
    is_described = {"mean", "std", "min", "max"} <= {one.leaf for one in table.columns}
    for column, title in titles.items() if table.is_board else ():
        if is_described and re.fullmatch(r"[\d.]+%", column.leaf):
            yield Vote(column, "setting", HEADER, "it is a quantile")
        for entry in ("extreme", "median", "variance"):
            if (own := words.pattern(entry).sub("~", title)) != title and own in means:
                yield Vote(column, "setting", HEADER, f"it is the {entry} of a mean beside it")


def among_the_costs(table: Table) -> Iterator[Vote]:
    """An unknown column that costs or sizes cut off from a run of scores."""
    numeric = [one for one in table.columns if one.is_numeric]
    has_run = any(a.role == b.role == "score" for a, b in pairwise(numeric))
    unmarked = _unmarked(table) if has_run else []
    for before, column, after in zip(numeric, numeric[1:], numeric[2:], strict=False):
        if before.role == after.role == "setting" and column in unmarked:
            yield Vote(column, "setting", NUMBERS, "it stands among costs and settings")


def whole_numbers(table: Table) -> Iterator[Vote]:
    """Whole numbers among rounded scores, which stand out or repeat before them."""
    scores = table.having("score")
    rounded = [one for one in scores if one.decimals]
    if not rounded or len(rounded) < (len(scores) - 1) / 2:
        return
    highest = max(max(one.values) for one in rounded)
    for column in _unmarked(table):
        stands_out = max(column.values) > (1 if highest <= 1 else 100) >= highest
        repeats = column.index < rounded[0].index and len(set(column.values)) < len(column.values)
        if (stands_out or repeats) and not (column.decimals or column.has_fractions):
            yield Vote(column, "setting", NUMBERS, "it holds whole numbers, unlike the scores")


def _beside_metric(table: Table) -> bool:
    return any(one.heading.metric or one.says("value") for one in table.having("score"))


def _sets_the_scene(column: Column, benchmark: Column) -> bool:
    """Small rates beside percentages, or a level that rises from nothing."""
    rises = column.values[0] == 0 and column.values == sorted(column.values)
    falls = benchmark.values[0] == max(benchmark.values)
    return max(column.values) <= 1 < 10 < max(benchmark.values) or (rises and falls)


def like_the_scores(table: Table) -> Iterator[Vote]:
    """Columns passed over that are tasks after all: `t1` beside `t2`, `id` among languages."""
    scores = _scores(table)
    others = [one for one in table.having("setting") if one.is_numeric and one.cells]
    if not scores:
        letters = [one for one in others if one.says("letter")]
        costs = [one for one in others if metric_kind(one.title)]
        rest = [one for one in others if one.index and not table.is_board and one.decimals]
        for column in letters if len(letters) > 1 else costs or rest:
            yield Vote(column, "score", EXCEPTION, "no other column holds scores")
    elif table.in_paper or not _beside_metric(table):
        siblings = {words.unnumbered(one.title) for one in scores if one.title[-1:].isdigit()}
        for column in others:
            is_alike = column.says("maybe_setting") and any(
                0 < column.decimals == one.decimals
                and one.typical / 3 <= column.typical <= one.typical * 3
                for one in scores
            )
            is_bound = words.says("bound", column.title)
            if (is_alike and not is_bound) or words.unnumbered(column.title) in siblings:
                yield Vote(column, "score", EXCEPTION, "it is like the other scores")
