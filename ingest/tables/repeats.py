"""Runs and folds that are laid out across the page, restated as one row each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bestofk.data.errors import name_some
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.ingest.tables.headings import metric_span, name_and_metric, share_their_metrics
from bestofk.ingest.tables.rules.labels import share_of_models
from bestofk.ingest.tables.rules.runs import REPEATS
from bestofk.ingest.tables.table import Column, Table, rows_by

_NUMBERED = re.compile(r"(?<![a-z])(fold|split|rep(?:eat|etition)?)[ _=.-]?(\d+)", re.IGNORECASE)
_SEEDED = re.compile(r"(.+?)[ _/,(-]+seed[ _=-]?(\d+)\)?", re.IGNORECASE)
_ON_A_SPLIT = re.compile(rf"(.+?)[ _/,(-]+({words.expression('split')})\)?", re.IGNORECASE)
_MOST_LABELS = 30
_ERRORS = ("sd", "stderr", "interval")


def one_split_a_row(table: Table) -> Table:
    """A board's seeds and repeated folds, with a column each for the seed, repeat and fold."""
    if not table.is_board:
        return table
    table = _with_names_parted(_with_folds_counted(_with_counter_titled(table)))
    return _with_folds_stacked(_with_resamples_parted(table))


def _parted(column: Column, labels: Mapping[str, list[str]]) -> Table:
    """The column's table, with these in its place."""
    columns = list(column.table.columns)
    columns[column.index : column.index + 1] = [
        replace(column, path=(title,), texts=texts) for title, texts in labels.items()
    ]
    return replace(column.table, columns=columns)


def _with_counter_titled(table: Table) -> Table:
    """`Fold 1` to `Fold 5` down the side, perhaps over their mean and SD, say what the rows are."""
    for column in () if table.options.name_column else table.columns[:_MOST_LABELS]:
        # Under a header such as System, or beside a team, `run1` is a submission.
        entry = None if column.says("candidate") else _numbering(column)
        if entry and not table.headed(entry) and (entry == "fold" or not column.index):
            return _parted(column, {entry.title(): list(column.texts)})
    return table


def _numbering(column: Column) -> str | None:
    """Which of `REPEATS` a column's labels number, as `seed_1` and `seed_2` do."""
    labels = [words.words(one) for one in column.sample if not words.mentions("of_all_runs", one)]
    for entry in REPEATS if len(labels) > 1 else ():
        if all(re.fullmatch(rf"{words.expression(entry)} ?\d+", label) for label in labels):
            return entry
    return None


def _with_folds_counted(table: Table) -> Table:
    """`cross_validate` gives a row a fold, unnumbered. A table of its means has one a name."""
    if len(table.headed("fold_time")) < 2 or table.headed(*REPEATS) or table.options.name_column:
        return table
    measured = (one for one in table.columns if not one.says("train_size"))
    own = [one for one in measured if one.says("fold_time") or one.heading.split]
    index = [one for one in table.columns[:1] if one.says("row_index") or not one.path]
    index = [one for one in index if one.is_numeric and not one.has_fractions]
    labels = [one.texts for one in table.columns if one not in own + index]
    groups = rows_by(zip(table.sections, *labels, strict=True)).values()
    if min(map(len, groups)) < 2:
        return table
    folds = {row: str(number) for rows in groups for number, row in enumerate(rows)}
    counter = replace(own[0], path=("Fold",), texts=[folds[row] for row in range(table.height)])
    return replace(table, columns=[*table.columns[len(index) :], counter])


def _with_names_parted(table: Table) -> Table:
    """`Ours_seed13` and `Ours_train` are of `Ours`, where several names each have several ends."""
    first, *others = table.columns
    endings = (("Seed", "run", _SEEDED), ("Split", "split_column", _ON_A_SPLIT))
    for title, entry, ending in () if table.options.name_column else endings:
        if not all(map(ending.fullmatch, first.texts)) or any(one.says(entry) for one in others):
            continue
        names, ends = zip(*(ending.findall(text)[0] for text in first.texts), strict=True)
        counts = Counter(name for name, _ in dict.fromkeys(zip(names, ends, strict=True)))
        is_access = any(words.says("access", end) for end in ends)
        if len(counts) > 1 and min(counts.values()) > 1 and not is_access:
            said = "runs" if entry == "run" else "one candidate"
            message = f"Names that differ only in their {title.lower()} were read as {said}"
            table.guess(f"{message}: {name_some(counts)}.", "--name-column")
            return _parted(first, {"Candidate": list(names), title: list(ends)})
    return table


def _split_of(text: str) -> dict[str, str]:
    """The fold and repeat of a label that says nothing else, such as `Fold3.Rep1`."""
    if re.search(r"[^\W_]", _NUMBERED.sub("", text)):
        return {}
    found = _NUMBERED.findall(text)
    return {"Repeat" if word[0] in "rR" else "Fold": number for word, number in found}


def _with_resamples_parted(table: Table) -> Table:
    for column in table.columns:
        if column.sample and all(len(_split_of(text)) == 2 for text in column.sample):
            splits = [_split_of(text) for text in column.texts]
            titles = ("Repeat", "Fold")
            return _parted(
                column, {one: [split.get(one, "") for split in splits] for one in titles}
            )
    return table


def _with_folds_stacked(table: Table) -> Table:
    """Repeated folds: each column is a fold, and it or its row names the repeat."""
    across = {one: split for one in table.columns if "Fold" in (split := _split_of(one.title))}
    side = [one for one in table.columns if one not in across]
    if len(across) < 2 or any(one.has_fractions for one in side):
        return table
    layouts = {len(split) for split in across.values()}
    down = any(one.says("repeat", "run") and 1 < one.variety < table.height for one in side)
    return _stacked(table, across) if layouts == {1 if down else 2} else table


def candidates_across(table: Table) -> Table | None:
    """Each row is a run or fold, and nothing but the headers can name the candidates."""
    counters = table.headed(*REPEATS)
    if table.candidates_in == "rows" or not (counters and table.is_board):
        return None
    side = [
        one
        for one in table.columns
        if one.says(*REPEATS, "task", "data")
        or (one.says("measured") and not (one.has_fractions or _names_a_candidate(one.label)))
    ]
    others = [one for one in table.columns if one not in side]
    runs = set(zip(*(one.filled for one in side), strict=True))
    # Among other columns, --metric picks each candidate's own.
    wanted = words.words(table.options.metric or "")
    picked = [one for one in others if wanted and f" {wanted} " in f" {words.words(one.title)} "]
    is_unnamed = all(one.is_numeric or one.is_dates or one.variety < 2 for one in others)
    if is_unnamed and len(runs) >= table.height - 1 and _candidates_and_metrics(picked):
        others = picked
    across = list(_compared(others))
    if len(across) < 2:
        return None
    with_metrics = _candidates_and_metrics(across)
    labels = with_metrics or {one: {"Candidate": one.label} for one in across}
    titles = list(dict.fromkeys(one["Candidate"] for one in labels.values()))
    are_named = share_of_models(titles) > 0.5 or any(map(_names_a_side, titles))
    are_unknown = not any(one.heading.is_known for one in across)
    is_short = (words.mentions("short_model", one) or _names_a_candidate(one) for one in titles)
    are_named |= bool(with_metrics) and 2 * sum(is_short) > len(titles)
    is_sure = bool(table.candidates_in or (are_named and (are_unknown or with_metrics)))
    # They could also be one candidate's tasks, but seeds are seldom what is compared.
    is_likely = (
        (others is picked or (are_unknown and table.options.metric is None))
        and len(runs) >= table.height - 1
        and all(one.is_numeric or _numbering(one) for one in counters)
        and not any(one.says("setting", "value", "split", "sd", "stderr") for one in across)
    )
    if not ((is_sure or is_likely) and all(one.is_numeric for one in across)):
        return None
    message = f"The columns were read as the candidates: {name_some(titles)}."
    table.guess(message, "--candidates-in", close_call=not is_sure)
    if left_out := [one.label for one in others if one not in across]:
        table.warn(f"Left out as counts or comparisons, not candidates: {name_some(left_out)}.")
    return _stacked(replace(table, columns=side + across, candidates_in="columns"), labels)


def _names_an_error(title: str) -> bool:
    return any(words.mentions(entry, title) for entry in _ERRORS)


def _names_a_side(title: str) -> bool:
    return words.mentions("ours", title) or words.says("role_baseline", title)


def _names_a_candidate(title: str) -> bool:
    """`PPO low rank` does, but not `gain over BERT` or `BERT std`."""
    is_derived = words.says("difference", title) or _names_an_error(title)
    return not is_derived and (_names_a_side(title) or words.mentions("model", title))


def _candidates_and_metrics(across: Sequence[Column]) -> dict[Column, dict[str, str]]:
    """The parts of `Ours F1` and `acc_svm`, where several names each have the same metrics."""
    parts = {}
    for column in across:
        span = metric_span(column.title, column.table.context) or (0, len(column.title))
        name, _ = parts[column] = name_and_metric(column.title, *span)
        is_a_score = words.mentions("no_task", name) or find_benchmark(name)
        if not name or is_a_score or column.table.is_wanted(column.label):
            return {}
    if not share_their_metrics(parts.values()):
        return {}
    # With a column each, candidates go by their whole headers, as they do in any turned table.
    are_single = len({name for name, _ in parts.values()}) == len(across)
    return {
        one: {"Candidate": one.label if are_single else name, "Metric": metric}
        for one, (name, metric) in parts.items()
    }


def _compared(columns: Sequence[Column]) -> Iterator[Column]:
    """Without counts beside the scores, or a Δ and the interval, p or remark that follows it."""
    is_after = False
    for one in columns:
        first, is_after = columns[0], is_after or one.says("difference")
        are_counts = one.cells and first.decimals and not one.decimals
        are_counts = are_counts and min(one.values) > max(100, *first.values)
        is_aside = one.says("difference", "setting") or _names_an_error(one.leaf)
        is_remark = is_after and (is_aside or one.decimals != first.decimals)
        if _names_a_candidate(one.label) or not (are_counts or is_remark):
            yield one


def _stacked(table: Table, across: Mapping[Column, Mapping[str, str]]) -> Table:
    """One row for each cell of these columns, with the labels that its column stands for."""
    cells = [(column, row) for row in range(table.height) for column in across]
    # An empty label continues the one above, except that of a mean at the foot.
    side = [
        replace(one, texts=one.texts if one.says(*REPEATS) and all(one.texts[:-1]) else one.filled)
        for one in table.columns
        if one not in across
    ]
    table = replace(table, columns=side).with_rows([row for _, row in cells])
    scores = Column(
        ("score",),
        [column.texts[row] for column, row in cells],
        lambda row: cells[row][0].locate(cells[row][1]),
    )
    labels = [
        replace(scores, path=(title,), texts=[across[column][title] for column, _ in cells])
        for title in next(iter(across.values()))
    ]
    return replace(table, columns=[*table.columns, *labels, scores])
