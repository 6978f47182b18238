"""The columns of a table of per-item scores, judged from its header and first rows.

A long table has a `name` and an `item` in each row, and a metric in each column of scores. A wide
one has either down the side and the other across. A `sample` is one more answer to an item, and
a `cluster` or `segment` groups items.
"""

from collections.abc import Iterable, Iterator, Sequence

from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import TRUTH, is_missing, is_number
from bestofk.ingest.tables.rules import (
    DEFAULT,
    EXCEPTION,
    HEADER,
    HINT,
    LABEL,
    NUMBERS,
    USER,
    Vote,
    column_named,
)
from bestofk.ingest.tables.table import Column, Side, Table

SAMPLE_ROWS = 200
# Labels stand at either end of a wide table, so its middle need not be searched.
EDGE = 12
# No table has this many tasks on which everyone scores exactly 0 or 1.
_FEWEST_PLAIN_ITEMS = 20
_MOST_CONDITIONS = 60
_BINARY = frozenset(words.listed("binary"))
_MARKS = _BINARY | {"", *TRUTH}


def is_binary(text: str) -> bool:
    return text.strip().lower() in _BINARY


def is_long(table: Table) -> bool:
    return len(table.having("name", "item")) == 2


def _edges(table: Table) -> Sequence[Column]:
    columns = table.columns
    return columns if len(columns) < 200 else [*columns[:EDGE], *columns[-EDGE:]]


def _first(columns: Iterable[Column], entry: str) -> Column | None:
    return next((one for one in columns if one.says(entry)), None)


def open_columns(table: Table) -> list[Column]:
    """The columns at the edges that label nothing so far, without blank ones."""
    return [one for one in _edges(table) if one.role in ("score", "setting") and not is_blank(one)]


def is_blank(column: Column) -> bool:
    return not (column.path or any(map(str.strip, column.texts)))


def present(column: Column) -> list[str]:
    return [text for text in column.texts if not is_missing(text)]


def holds_outcomes(column: Column) -> bool:
    are_outcomes = [
        is_outcome
        for text in column.texts
        if (is_outcome := text.strip().lower() in TRUTH or is_number(text)) or not is_missing(text)
    ]
    return sum(are_outcomes) >= len(are_outcomes) / 2


def is_headed_as_score(column: Column) -> bool:
    """A cost is not the table's score, nor is a metric that only some candidates have."""
    kind = metric_kind(column.leaf)
    is_metric = kind and not (kind.everyday and kind.unbounded) and present(column)
    return column.says("outcome") or bool(is_metric)


def _name_column(table: Table) -> Column | None:
    named = (one for one in _edges(table) if one.says("candidate"))
    return min(named, key=lambda one: words.candidate_rank(one.leaf) or 0, default=None)


def is_per_item(table: Table) -> bool:
    """Whether a table cannot be anything but per-item scores."""
    item, name = _first(_edges(table), "item"), _name_column(table)
    if name and (item := item or _bare_item_column(table)):
        # In a file sorted by item, the sample may not reach the second one.
        repeats = len(set(name.texts)) < table.height or (
            len(set(item.texts)) == 1 and table.height > SAMPLE_ROWS / 2
        )
        others = (one for one in table.columns if one not in (item, name))
        is_sure = not item.says("maybe_item") or item.variety > _MOST_CONDITIONS
        return repeats and (is_sure or any(all(map(is_binary, one.texts)) for one in others))
    if not item and len(table.columns) <= _FEWEST_PLAIN_ITEMS:
        is_headed = name or table.headed("item_run", "step", "date", "item_task")
        return not is_headed and _is_tall_and_binary(table)
    has_total = words.says("items_total", table.columns[0].texts[-1])
    rows = min(20, table.height - has_total)
    start = not all(map(is_binary, table.columns[0].texts))
    columns = (one for one in table.columns[start:2000] if one is not item)
    inner = [text for one in columns for text in one.texts[:rows] if not is_missing(text)]
    marks = _MARKS if item is table.columns[0] and table.height > _FEWEST_PLAIN_ITEMS else _BINARY
    binary = sum(text.strip().lower() in marks for text in inner) / max(len(inner), 1)
    return binary >= (0.5 if item is table.columns[0] else 0.9)


def _is_tall_and_binary(table: Table) -> bool:
    """Many rows, with only right and wrong beside their labels."""
    marks = [one for one in table.columns if present(one) and holds_outcomes(one)]
    binary = [one for one in marks if {text.strip().lower() for text in one.texts[:-2]} <= _MARKS]
    # Beside a score, the marks are an ablation's or a board's, and the rows are candidates.
    are_labels = all(
        (one.says("no_item") or not (one.index or one.has_fractions))
        and not one.says("items_total", "rank")
        for one in marks
        if one not in binary
    )
    return table.height > _FEWEST_PLAIN_ITEMS and len(binary) > 1 and are_labels


def _bare_item_column(table: Table) -> Column | None:
    """An `id` beside outcomes of 0 and 1 numbers items, unless it only numbers a few runs."""
    column = _first(_edges(table), "bare_id")
    if not (column and any(map(_is_right_or_wrong, _named_outcomes(table)))):
        return None
    return None if len(set(column.texts)) == table.height < SAMPLE_ROWS / 2 else column


def _is_right_or_wrong(column: Column) -> bool:
    """A metric of one item, such as its recall, is now and then a fraction."""
    is_varied = column.says("outcome") or column.variety > 1
    return is_varied and sum(map(is_binary, column.texts)) >= 0.8 * len(column.texts)


def _named_outcomes(table: Table) -> list[Column]:
    """Columns headed as scores, unless so many others stand beside them that those are items."""
    edges = _edges(table)
    named = [one for one in edges if one.says("outcome", "prediction") or metric_kind(one.leaf)]
    if not named and len(edges) == 3 and table.headed("bare_id", "some_id"):
        # Beside a name and an id, the one column left holds the outcomes, whatever its header.
        rest = [one for one in edges if not one.says("candidate", "bare_id", "some_id")]
        return list(filter(holds_outcomes, rest)) if table.height > _FEWEST_PLAIN_ITEMS else []
    return named if len(table.columns) - len(named) < EDGE - 1 else []


def cluster_column(table: Table) -> Column | None:
    given = table.options.clusters
    if given and not given.startswith("prefix:"):
        return column_named(table, given, "clusters")
    return _first(_edges(table), "cluster")


def _headed(column: Column | None, role: str, weight: float = LABEL) -> list[Vote]:
    return [Vote(column, role, weight, "its header says so")] if column else []


def by_content(table: Table) -> Iterator[Vote]:
    for column in table.columns:
        if is_blank(column):
            yield Vote(column, "setting", HINT, "it is blank")
    for column in _edges(table):
        role = "score" if holds_outcomes(column) else "setting"
        yield Vote(column, role, DEFAULT, "of what it holds")


def by_header(table: Table) -> Iterator[Vote]:
    columns = _edges(table)
    yield from _headed(_name_column(table), "name")
    item, outer = _first(columns, "item"), _first(columns, "bare_id")
    # `sample_idx` beside `task_id` numbers the answers to one item.
    is_inner = (
        item and outer and item is _first(columns, "item_sample") and item.variety < outer.variety
    )
    yield from _headed(outer if is_inner else item, "item")
    yield from _headed(_first(columns, "item_run"), "run")
    yield from _headed(_first(columns, "date"), "date")
    # Clusters may be those of a column that has another role too, but are not tasks or splits.
    yield from _headed(cluster_column(table), "cluster", HEADER)
    yield from _headed(_first(columns, "item_task"), "task", NUMBERS)
    if (split := _first(columns, "split_column")) and not holds_outcomes(split):
        yield from _headed(split, "split", NUMBERS)


def items_by_another_name(table: Table) -> Iterator[Vote]:
    """With a single column of outcomes, the items must be down the rows."""
    if table.having("name") and not table.having("item") and _named_outcomes(table):
        ids = [one for one in table.having("score", "setting") if one.says("some_id")]
        for column in (table.headed("bare_id") or table.having("task") or ids)[:1]:
            yield Vote(column, "item", LABEL, "it tells a candidate's rows apart")


def beside_the_items(table: Table) -> Iterator[Vote]:
    """An `epoch` is one more sample in a long table, and a run in a wide one."""
    items = table.having("item")
    if items:
        yield from _headed(_first(_edges(table), "segment"), "segment")
    sample = _first(open_columns(table), "item_sample") if is_long(table) else None
    yield from _headed(sample, "sample")
    if not (sample or (is_long(table) and not items[0].says("item_sample"))):
        yield from _headed(_first(open_columns(table), "step"), "run")
    if table.having("name") and not items:
        yield from _headed(_first(open_columns(table), "item_sample"), "run")


def no_runs(table: Table) -> Iterator[Vote]:
    """Runs score the same items again. Folds part them, and a sampler's seed is new for each."""
    labels = table.having("name", "item")
    are_once = len(set(zip(*(one.texts for one in labels), strict=True))) == table.height
    for run in table.having("run"):
        items = (one.variety for one in table.having("item"))
        is_fresh = are_once and any(10 <= count <= run.variety for count in items)
        if is_fresh or (run.says("fold") and run.variety < table.height and not labels):
            yield Vote(run, "setting", LABEL + 0.5, "it tells no two scores on an item apart")


def down_the_side(table: Table) -> Iterator[Vote]:
    """What a wide table's rows are, which also settles `candidates_in`."""
    if is_long(table):
        return
    side = table.having("name", "item")
    said: Side | None = ("rows" if side[0].role == "name" else "columns") if side else None
    table.candidates_in = table.options.candidates_in or said or _likely_side(table)
    rest = table.having("score", "setting")[:EDGE]
    if _is_answered(table):
        side += table.headed("bare_id")
        rest = [one for one in rest if not one.says("answer", "prediction")]
    side += [one for one in rest if not holds_outcomes(one)]
    side += [one for one in open_columns(table) if one.says("bare_id") and not holds_outcomes(one)]
    # With nothing else to go by, named runs and steps of training are what is compared.
    side += [
        one
        for one in table.having("run")
        if one.variety == table.height
        and (not holds_outcomes(one) or not one.says("item_run", "item_sample"))
    ]
    # A data frame's own index numbers the rows as they lie, where an id would pair them.
    side += [one for one in rest[:2] if one is _first(_edges(table), "bare_id")]
    side += [one for one in rest[:1] if not one.path]
    for column in side[:1]:
        # The way round that the user gives outweighs even a column that they name.
        role = "name" if table.candidates_in == "rows" else "item"
        yield Vote(column, role, USER + 0.5, "it names the rows")


def _is_answered(table: Table) -> bool:
    """Alone, a `label` may name the rows."""
    return bool(table.headed("answer") and table.headed("prediction", "bare_id"))


def _likely_side(table: Table) -> Side:
    first, width = table.columns[0], len(table.columns)
    across = {words.unnumbered(one.leaf) for one in table.columns[1:]}
    # Items are numbered more often than candidates are, and there are more of them.
    is_numbered = len(across) == 1 < width - 1 and "0" in min(across)
    counts_down = words.are_all("numbered_item", first.texts)
    are_items = (
        table.height >= SAMPLE_ROWS > 4 * width
        or (width == 2 and table.headed("outcome"))
        or (width < table.height and _is_answered(table))
        or (first.says("some_id") and first.role != "run")
        or all(words.candidate_rank(title[:-1]) is not None for title in across or [""])
        or (counts_down and table.height >= width and not is_numbered)
    )
    row, column = ("an item", "a candidate") if are_items else ("a candidate", "an item")
    table.guess(f"Each row was read as {row}, and each column as {column}.", "--candidates-in")
    return "columns" if are_items else "rows"


def metrics_of_a_long_table(table: Table) -> Iterator[Vote]:
    if not is_long(table):
        return
    rest = table.having("score", "setting")
    numeric = list(filter(holds_outcomes, rest))
    named = list(filter(is_headed_as_score, rest))
    asked = [one for one in table.columns if table.is_wanted(one.leaf)]
    scores = (
        asked
        or [one for one in named if one in numeric]
        or (numeric if len(numeric) == 1 else named)
    )
    yield from (Vote(one, "score", EXCEPTION, "it holds the outcomes") for one in scores)
    yield from _headed(_first(_edges(table), "metric"), "metric", NUMBERS)
    yield from (Vote(one, "setting", HINT, "it holds no outcomes") for one in rest)


def conditions(table: Table) -> list[Column]:
    """Columns of a long table, such as a prompt or a subject, in which repeats may differ."""
    given = table.options.plan.columns if table.options.plan else {}
    said = [column_named(table, name, "column") for name in given]
    return [
        one
        for one in (table.having("setting") if is_long(table) else ())
        if 0 < one.variety <= min(_MOST_CONDITIONS, table.height / 2) and one not in said
    ]


def own_outcome(table: Table) -> Iterator[Vote]:
    """The column of one candidate's own file, beside which others are times, flags or the like.

    A mean of candidates has such a title too, but needs two others and is not alone in being 0/1.
    """
    rest = open_columns(table) if table.candidates_in == "columns" else []
    columns = [one for one in rest if holds_outcomes(one) and not one.says("answer")]
    if sum(one.role == "score" and not one.says("outcome") for one in columns) > 1:
        columns = [one for one in columns if all(map(is_binary, present(one)))]
        columns *= len(columns) == 1
    asked = [one for one in rest if one.role == "score" and table.is_wanted(one.leaf)]
    titled = asked or [one for one in columns if one.says("outcome")]
    for column in table.having("score", "setting") if len(titled) == 1 else ():
        role = "score" if column in titled else "setting"
        yield Vote(column, role, EXCEPTION, "the file is one candidate's")
