"""In a table with a row for each run or fold: what only describes a run, and what is no run."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from bestofk.data.plans import RowRole
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import any_cell, parse_rank
from bestofk.ingest.tables.rules import HEADER, LABEL, Vote
from bestofk.ingest.tables.table import Column, Table, filled_down, rows_by

REPEATS = ("run", "fold", "repeat")

_ROUND = re.compile(r"[0.]*[1-9]\.?5?[0.]*(?:e-?\d+)?|0|16|32|64|128|256|512|1024|2048|4096")

Keys = Sequence[Hashable]


def are_adapter_ranks(texts: Sequence[str]) -> bool:
    """Powers of two that could be no places, as they lack a first or pass the number of rows."""
    ranks = set(filter(None, map(parse_rank, set(texts))))
    are_doubled = bool(ranks) and all(one.bit_count() == 1 for one in ranks)
    return are_doubled and (1 not in ranks or (max(ranks) > len(texts) and len(ranks) > 2))


def is_measured(label: str, texts: Sequence[str]) -> bool:
    """Whether a column came of the runs, as a time or a place does, and was not set before them."""
    is_a_size = words.mentions("rank_word", label) and are_adapter_ranks(texts)
    return words.says("measured", label) and not is_a_size


def is_tuned(table: Table, label: str, texts: Sequence[str], owners: Keys) -> bool:
    """Whether a column that varies within an owner's rows parts them into several settings.

    Its header or its round numbers may say so, or else each value was run more than once.
    """
    if is_measured(label, texts) or not _parts(texts, owners):
        return False
    groups = rows_by(zip(owners, texts, strict=True)).values()
    is_said = words.mentions("chosen", label) or _are_picked(table, texts)
    return is_said or all(len(rows) > 1 for rows in groups)


def _are_picked(table: Table, texts: Sequence[str]) -> bool:
    """Numbers such as 0.85, 200 and 256 beside `run`, which unlike `seed` may count the tries."""
    if not all(one.says("run_name") for one in table.having(*REPEATS)):
        return False
    numbers = {text.removesuffix(".0") for text in texts if text}
    # Any small count has one digit.
    return max(map(len, numbers), default=0) > 1 and all(map(_ROUND.fullmatch, numbers))


def named_variants(table: Table) -> Iterator[Vote]:
    """Under `run`, `wren_int8` and `wren_pruned` are candidates, unlike `wren_calm-lake`."""
    repeats, names = table.having(*REPEATS), table.having("name")
    if not (names and len(repeats) == 1 and (run := repeats[0]).says("run_name")):
        return
    pairs = list(zip(names[0].texts, run.texts, strict=True))
    if run.variety == table.height and all(name and name in label for name, label in pairs):
        variant = words.pattern("made_otherwise")
        said = [" ".join(variant.findall(words.words(one))) for one in run.texts]
        if _parts(said, _keys(table, _owning(table) + table.headed("maybe_task"))):
            yield Vote(run, "name", LABEL + 0.75, "it names variants of each model", announced=True)


def splits_and_statistics(table: Table) -> Iterator[Vote]:
    """Rows of training scores or of SDs would otherwise compete with the scores themselves."""
    for column in table.having("name", "setting") if table.is_board else ():
        if column.role == "name" and _lists_splits(column):
            yield Vote(column, "split", LABEL + 0.75, "it lists splits")
        elif column.role == "setting" and column.is_statistics and column.says("over_statistics"):
            # A split's label is put before the metric's.
            role = "split" if table.having("metric") else "metric"
            yield Vote(column, role, HEADER + 0.5, "it lists statistics")


def _lists_splits(column: Column) -> bool:
    return column.variety > 1 and words.are_all("split_alone", column.sample)


def about_one_run(table: Table) -> Iterator[Vote]:
    """A row number, a log's path or the epoch at which a run stopped makes no new candidate."""
    repeats, has_folds = table.having(*REPEATS), bool(table.having("fold"))
    if not (repeats and table.is_board and table.having("score", "one_run", "one_fold")):
        return
    names = [one for one in table.having("name") if _may_name_runs(one)]
    owners = _keys(table, [one for one in _owning(table) if one not in names])
    seeds = _keys(table, repeats)
    runs, others = _joined(owners, seeds), []
    for column in sorted(table.having("setting") + names, key=lambda one: one.variety):
        # In a nested cross-validation, each fold has a best setting of its own.
        is_set = not has_folds and _was_chosen(column, owners, seeds)
        if column.path and (is_set or _parts(column.texts, runs)):
            owners, runs = _joined(owners, column.texts), _joined(runs, column.texts)
        elif not (column.is_dates or column.says("status")):
            others.append(column)
    if not (has_folds or _share_their_seeds(owners, seeds)):
        # In a random search, the numbers are the only names that the tries have.
        kept = names if table.having("setting") else []
        others = [one for one in others if _numbers_the_rows(one) and one not in kept]
    for column in others:
        if _parts(column.texts, owners):
            reason = "it differs from run to run"
            yield Vote(column, "note", LABEL + 0.75, reason, announced=bool(column.path))


def _was_chosen(column: Column, owners: Keys, seeds: Keys) -> bool:
    """Whether a column was set before the runs. What comes of one is a number, a path or an id."""
    is_outcome = is_measured(column.leaf, column.texts) or column.says("status")
    if is_outcome or column.says("maybe_run", *REPEATS) or column.role == "name":
        return False
    if is_tuned(column.table, column.label, column.texts, owners):
        return True
    if not column.is_numeric:
        return not _labels_the_rows(column)
    # The same for everyone's first run, yet unlike what describes random splits, which is close.
    are_close = column.cells and min(column.values) > 0.8 * max(column.values)
    return not (are_close or _parts(column.texts, seeds))


def swept_numbers(table: Table) -> Iterator[Vote]:
    """Unknown numbers under each of which the same seeds come again are no scores."""
    if not (table.having(*REPEATS) and table.is_board):
        return
    runs = _keys(table, _owning(table) + table.having("setting", *REPEATS))
    for column in table.having("score")[:-1]:
        if column.heading.is_known:
            continue
        if 1 < column.variety <= table.height / 2 and _parts(column.texts, runs):
            yield Vote(column, "setting", HEADER, "the same runs come under each of its values")
        elif table.having("score")[-1].heading.is_metric and _are_picked(table, column.texts):
            yield Vote(column, "setting", HEADER, "it holds round numbers before a metric")


def _owning(table: Table) -> list[Column]:
    return table.having("name", "label", "block", "task", "metric", "split")


def _keys(table: Table, columns: Sequence[Column]) -> Keys:
    """An empty label continues the one above, but an empty seed or setting does not."""
    owning = _owning(table)
    texts = (filled_down(one.texts) if one in owning else one.texts for one in columns)
    return _joined(table.sections, *texts)


def _joined(*keys: Iterable[Hashable]) -> Keys:
    """A number for each row, which rows share that agree in all the keys."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in zip(*keys, strict=True)]


def _parts(texts: Sequence[str], keys: Keys) -> bool:
    """Whether some rows with the same key differ in their text."""
    first: dict[Hashable, str] = {}
    return any(first.setdefault(key, text) != text for key, text in zip(keys, texts, strict=True))


def _labels_the_rows(column: Column) -> bool:
    """Whether no two rows share a text, and most have a number in theirs, as paths and ids do."""
    numbered = [text for text in column.sample if re.search(r"\d", text)]
    return column.variety == column.table.height and len(numbered) > len(column.sample) / 2


def _numbers_the_rows(column: Column) -> bool:
    is_bare = not column.path or column.says("row_index")
    return is_bare and column.is_numeric and column.variety == column.table.height


def _may_name_runs(column: Column) -> bool:
    is_open = column.says("run_name") or words.mentions("step", column.leaf)
    return (is_open and _labels_the_rows(column)) or _numbers_the_rows(column)


def _share_their_seeds(owners: Keys, seeds: Keys) -> bool:
    """Whether several owners were run on the same seeds, as no random search is."""
    lists = (frozenset(seeds[row] for row in rows) for rows in rows_by(owners).values())
    several = [one for one in lists if len(one) > 1]
    fullest = max(several, key=len, default=frozenset())
    return len(set(several)) < len(several) or sum(one <= fullest for one in several) > 1


def rows_that_are_no_runs(table: Table) -> dict[int, tuple[RowRole, str]]:
    """Each with its reason. Counted as a run, a mean or a copy would shrink the noise."""
    repeats = table.having(*REPEATS) or [one for one in table.having("name") if one.says(*REPEATS)]
    if not (repeats and (scores := table.having("score"))):
        return {}
    owning = [one for one in _owning(table) if one not in repeats]
    labels = [" ".join(row).strip() for row in zip(*(one.texts for one in repeats), strict=True)]
    reasons = dict.fromkeys(_failed_runs(table, owning), "it failed")
    reasons |= dict.fromkeys(_copies(table, labels), "it repeats a row above")
    are_names = any(one.says("run_name") for one in repeats)
    for rows in rows_by(_keys(table, owning)).values():
        summaries = _summaries({row: labels[row] for row in rows}, scores[0], are_names)
        reasons |= dict.fromkeys(summaries, "it sums up the runs")
    return {row: ("no_run", reason) for row, reason in reasons.items()}


def _summaries(labels: Mapping[int, str], scores: Column, are_names: bool) -> Iterator[int]:
    """Among one owner's rows. Where runs have names and no numbers, `all_features` is one."""
    numbered = {row for row, label in labels.items() if words.says("numbered_run", label)}
    others = [row for row in labels if row not in numbered]
    said = {row for row in others if words.mentions("of_all_runs", labels[row])}
    runs = numbered or set(others) - said
    cells = (any_cell(scores.texts[row]) for row in runs if others)
    values = [cell.value for cell in cells if cell]
    mean, last = fmean(values or [0]), max(runs, default=0)
    for row in others:
        own = any_cell(scores.texts[row]) if row > last and len(values) > 1 else None
        is_mean = own and abs(mean - own.value) <= 2 * own.rounding + 1e-9 * abs(mean)
        is_said = row in said and (numbered if are_names else runs)
        if is_mean or is_said or words.says("sd", labels[row]):
            yield row


def _copies(table: Table, labels: Sequence[str]) -> list[int]:
    """Where a label also comes again with another score, equal rows are a coincidence."""
    runs = rows_by(_keys(table, _owning(table) + table.having("setting", *REPEATS))).values()
    again = [(rows[0], row) for rows in runs for row in rows[1:]]
    columns = [one.texts for one in table.columns if one.role != "note"]
    are_equal = all(texts[first] == texts[row] for first, row in again for texts in columns)
    return [row for _, row in again if are_equal and labels[row]]


def _failed_runs(table: Table, owning: Sequence[Column]) -> set[int]:
    """Beside others of the same settings. Where all of those failed, the candidate did."""
    failed = {
        row
        for one in table.headed("status")
        for row, text in enumerate(one.texts)
        if words.says("status_failed", text)
    }
    settings = [
        one
        for one in table.having("setting")
        if not (one.says("status") or is_measured(one.leaf, one.texts))
    ]
    peers = rows_by(_keys(table, [*owning, *settings])).values() if failed else ()
    return {
        row for rows in peers if not failed.issuperset(rows) for row in failed.intersection(rows)
    }
