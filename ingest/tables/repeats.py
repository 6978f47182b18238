"""Runs and folds that are laid out across the page, restated as one row each."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from bestofk.data.errors import name_some
from bestofk.data.vocabulary import words
from bestofk.ingest.tables.rules.labels import share_of_models
from bestofk.ingest.tables.table import Column, Table

_NUMBERED = re.compile(r"(?<![a-z])(fold|split|rep(?:eat|etition)?)[ _=.-]?(\d+)", re.IGNORECASE)
_SEEDED = re.compile(r"(.+?)[ _/,(-]+seed[ _=-]?(\d+)\)?", re.IGNORECASE)


def one_split_a_row(table: Table) -> Table:
    """A board's seeds and repeated folds, with a column each for the seed, repeat and fold."""
    if not table.is_board:
        return table
    return _with_folds_stacked(_with_resamples_parted(_with_seeds_parted(table)))


def _parted(column: Column, labels: Mapping[str, list[str]]) -> Table:
    """The column's table, with these in its place."""
    columns = list(column.table.columns)
    columns[column.index : column.index + 1] = [
        replace(column, path=(title,), texts=texts) for title, texts in labels.items()
    ]
    return replace(column.table, columns=columns)


def _with_seeds_parted(table: Table) -> Table:
    """`Ours_seed13` is one run of `Ours`, where each of several names comes with several seeds."""
    first, *others = table.columns
    if table.options.name_column or not all(map(_SEEDED.fullmatch, first.texts)):
        return table
    names, seeds = zip(*(_SEEDED.findall(text)[0] for text in first.texts), strict=True)
    counts = Counter(names)
    if len(counts) < 2 or min(counts.values()) < 2 or any(one.says("run") for one in others):
        return table
    message = f"Names that differ only in their seed were read as runs: {name_some(counts)}."
    table.guess(message, "--name-column")
    return _parted(first, {"Candidate": list(names), "Seed": list(seeds)})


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
    side = [one for one in table.columns[:2] if one.says("run", "fold", "repeat")]
    across = table.columns[len(side) :]
    if table.candidates_in == "rows" or not (side and table.is_board) or len(across) < 2:
        return None
    titles = [one.label for one in across]
    are_named = share_of_models(titles) > 0.5 or any(
        words.mentions("ours", one) or words.says("role_baseline", one) for one in titles
    )
    are_candidates = table.candidates_in or (
        are_named and not any(one.heading.is_known for one in across)
    )
    if not (are_candidates and all(one.is_numeric for one in across)):
        return None
    table.guess(f"The columns were read as the candidates: {name_some(titles)}.", "--candidates-in")
    runs = [
        row
        for row, text in enumerate(side[0].texts)
        if not (words.says("summary_row", text) or words.mentions("sd", text))
    ]
    table = replace(table.with_rows(runs), candidates_in="columns")
    return _stacked(table, {one: {"Candidate": one.label} for one in table.columns[len(side) :]})


def _stacked(table: Table, across: Mapping[Column, Mapping[str, str]]) -> Table:
    """One row for each cell of these columns, with the labels that its column stands for."""
    cells = [(column, row) for row in range(table.height) for column in across]
    side = [replace(one, texts=one.filled) for one in table.columns if one not in across]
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
