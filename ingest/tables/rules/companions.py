"""Which columns belong to a score: its error, interval, number of items or single runs."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bestofk.data.vocabulary import words
from bestofk.ingest.cells import any_cell, parse_count, parse_margins
from bestofk.ingest.tables.rules import EXCEPTION, LABEL, Vote
from bestofk.ingest.tables.table import Column, Table

NUMBERED_RUN = re.compile(
    r"(?i)[\W_]*(?<![a-z])"
    rf"(?:{words.expression('one_run')}|(?P<fold>{words.expression('one_fold')}))"
    r"[\W_]*(?P<number>\d+)(?!\w*\d)"
)
COUNTS = ("n", "run_count")
LEVEL = re.compile(r"(?<!\d)(?:68|80|90|95|99)(?!\d)")
_USUAL_RUNS, _MOST_RUNS = 10, 30

_BY_WORD = {"interval": "interval", "stderr": "stderr", "sd": "sd", "size": "n"}


def single_runs(table: Table) -> Iterator[Vote]:
    """Columns such as run1 to run3, or `acc fold 0`."""
    groups: dict[tuple[str, str], list[Column]] = defaultdict(list)
    for column in table.columns:
        if (match := NUMBERED_RUN.search(column.title)) and column.cells:
            role = "one_fold" if match["fold"] else "one_run"
            groups[NUMBERED_RUN.sub("", column.title), role].append(column)
    for (_stem, role), group in groups.items():
        for column in group if len(group) > 1 else ():
            yield Vote(column, role, LABEL, "it is one of several numbered alike")


def errors_and_sizes(table: Table) -> Iterator[Vote]:
    # The first column names the rows, unless a program put its keys in another order.
    for column in table.columns[table.grid.typeset or not table.headed("candidate", "task") :]:
        left = table.columns[column.index - 1]
        role = column.sample and (_end(table, column) or _role(column, left))
        if role and _bears_out(column, left, role):
            is_around = role == "interval" and table.is_board and _surrounds(column, left)
            if is_around or _has_an_owner(column, role):
                yield Vote(column, role, EXCEPTION + 0.5, "its header says so")


def title_words(column: Column) -> set[str]:
    return set(words.words(column.title).split())


def owner_words(title: str) -> set[str]:
    """What is left of a companion's header to name its score: `acc` of `acc_stderr`."""
    said = "" if words.says("maybe_run_count", title) else LEVEL.sub(" ", words.words(title))
    said = said.removesuffix(" count")
    for entry in ("run_count", *_BY_WORD, "low", "high", "variance", "no_owner"):
        said = words.pattern(entry).sub(" ", said)
    return set(said.split())


def counts_tries(column: Column) -> bool:
    """Trials are a search's where the table has a best score or setting."""
    if not column.says("try_count"):
        return False
    is_search = any(words.mentions("searched", one.title) for one in column.table.columns)
    return column.is_numeric and (is_search or not column.says("trial_count"))


def _role(column: Column, left: Column) -> str | None:
    if column.says("fold_count"):
        # More folds than these are often repeats, which overlap by an unknown amount.
        is_few = max(column.values, default=0) <= _USUAL_RUNS
        return "run_count" if is_few and _has_spreads(column.table) else None
    if words.says("run_count", column.title) or _counts_runs(column, left):
        return "run_count"
    if counts_tries(column):
        return None
    if not owner_words(column.title) and all(map(parse_margins, column.sample)):
        return "interval"
    if "±" in column.title.replace("+/-", "±") and not words.mentions("interval", column.title):
        return "spread"
    found = (role for entry, role in _BY_WORD.items() if words.mentions(entry, column.title))
    is_total = column.leaf.lower().endswith("total") and words.mentions("successes", left.leaf)
    return next(found, "n" if is_total or column.says("total") else None)


def _has_spreads(table: Table) -> bool:
    return any(
        words.mentions("sd", one.title) or any(cell.spread for cell in one.cells)
        for one in table.columns
    )


def _counts_runs(column: Column, left: Column) -> bool:
    """A small n with an SD. Away from it, an n of 30 may well be a test's items."""
    last = words.words(column.leaf).rpartition(" ")[2]
    if not (column.says("maybe_run_count") or last in ("n", "count")):
        return False
    titles = [one.title for one in column.table.columns]
    has_sd = any(words.mentions(entry, title) for title in titles for entry in ("sd", "sem"))
    most = _MOST_RUNS if words.mentions("sd", left.title) else _USUAL_RUNS * has_sd
    return max(column.values, default=1) <= most


def _end(table: Table, column: Column) -> str | None:
    """One of a pair such as `elo+` and `elo-`, or `ci_low` and `ci_high`. `High` may be a task."""
    title = column.title
    if title[-1:] in ("+", "-") and {f"{title[:-1]}+", f"{title[:-1]}-"} <= set(table.labels):
        return "high" if title[-1] == "+" else "low"
    is_task = re.search("(?i)high|low(?!er)", title) and not words.mentions("interval", title)
    if is_task and (
        table.in_paper or not any(_is_between(table, column.index - i) for i in (1, 2))
    ):
        return None
    for end, other in (("low", "high"), ("high", "low")):
        twins = (
            owner_words(one.title) for one in table.columns if words.mentions(other, one.title)
        )
        is_alone = words.mentions("interval", title) and not words.mentions(other, title)
        if words.mentions(end, title) and (is_alone or owner_words(title) in twins):
            return end
    return None


def _is_between(table: Table, index: int) -> bool:
    """Whether a metric's values all lie near the middle of the two columns after it."""
    columns = [one.values for one in table.columns[max(index, 0) : index + 3]]
    if len(columns) < 3 or not table.headings[index].is_metric:
        return False
    rows = zip(*columns, strict=False)
    return all(abs(2 * value - low - high) < (high - low) / 2 for value, low, high in rows)


def _bears_out(column: Column, left: Column, role: str) -> bool:
    """`SE` is also Swedish, `N` a number of layers, and `mean ± sd` holds the scores themselves."""
    if role == "interval" and parse_margins(column.sample[0], bare=True):
        return True
    if not (column.is_numeric and column.cells):
        return column.sample[0].startswith("±")
    if role == "n" and _is_of_all_data(column):
        return False
    if column.says("maybe_size") and column.variety > 1:
        return not column.has_fractions and bool(
            column.table.headed("task", "maybe_task", "stratum")
        )
    if role in COUNTS:
        if column.says("total") and not column.says("size"):
            return any(cell.n for cell in left.cells)
        is_counted = all(parse_count(text) is not None for text in column.sample)
        is_layers = column.title == "N" and min(column.values) < 25
        return column.title == "n" or (is_counted and not is_layers)
    if any(cell.spread or cell.aside is not None or cell.interval for cell in column.cells):
        return False
    if role in ("spread", "interval") and words.mentions("mean_row", column.title):
        return False
    is_short = len(words.words(column.leaf)) <= 2 and role in ("sd", "stderr")
    return not is_short or (bool(left.cells) and column.typical < abs(left.typical) / 2)


def _is_of_all_data(size: Column) -> bool:
    """Whether a size describes a data set, of which only a part was the test."""
    table = size.table
    has_a_share = any(0 < max(one.values, default=0) < 1 for one in table.headed("test_share"))
    is_split = table.headed("feature_count") and any(one.split == "test" for one in table.headings)
    trained = (one.typical for one in table.headed("train_size") if one.cells)
    is_split = is_split or any(size.typical / 2 <= one < size.typical for one in trained)
    is_named = any(words.mentions(entry, size.title) for entry in ("test", "any_owner"))
    return bool(has_a_share or is_split) and not is_named


def _surrounds(column: Column, left: Column) -> bool:
    """Whether each interval holds the number before it, whatever its header calls that."""
    rows = zip(map(any_cell, left.texts), column.texts, strict=True)
    pairs = [(cell.value, parse_margins(text, bare=True)) for cell, text in rows if cell and text]
    inside = [ends[0] <= value <= ends[1] for value, ends in pairs if ends]
    return bool(inside) and all(inside)


def _has_an_owner(column: Column, role: str) -> bool:
    """`n_wins` counts no items, `se_passive` is a task, and `Latency SD` belongs to no score."""
    rest = owner_words(column.title)
    others = (title_words(one) for one in column.table.columns if one.title != column.title)
    if not rest or role in COUNTS:
        return words.are_all("any_owner", rest) or any(rest <= one for one in others)
    if re.search(r"\b(?:se|sd|ci)\b", words.words(column.title)) and len(column.path) == 1:
        return any(rest <= one and words.are_all("beside_owner", one - rest) for one in others)
    return not words.says("setting", " ".join(sorted(rest)))
