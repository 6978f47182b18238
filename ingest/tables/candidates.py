"""The candidate behind each row: a name of its own, a block, a role and attributes."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import PurePosixPath

from bestofk.data.errors import name_some
from bestofk.data.markup import one_spelling, plain, split_marks, without_bold
from bestofk.data.records import Candidate
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import is_missing
from bestofk.ingest.tables.rules.runs import REPEATS, is_measured, is_tuned
from bestofk.ingest.tables.standing import roles_of, status_of
from bestofk.ingest.tables.table import TICKS, Column, Table, filled_down, rows_by, unique

Traits = dict[str, Sequence[str]]


def find_candidates(table: Table, slots: Sequence[Hashable]) -> tuple[list[str], list[Candidate]]:
    """Each row's candidate, and the candidates.

    Two rows share one only if they fill different `slots` or are its runs.
    """
    if not table.having("name"):
        table.guess("No column names the candidates.", "--name-column")
    grouping = [one.filled for one in table.having("block")]
    blocks = (
        [
            ", ".join(dict.fromkeys(plain(text) for text in texts if not is_missing(text)))
            for texts in zip(table.sections, *grouping, strict=True)
        ]
        if grouping
        else table.sections
    )
    traits: Traits = {"section": table.sections}
    for column in table.having("block") + table.having("setting", "rank"):
        texts = column.filled if column.role == "block" else column.texts
        label = "date" if column.is_dates and not column.path else column.label
        traits[label + " (column)" * (label in traits)] = list(map(without_bold, texts))
    repeats = table.having(*REPEATS)
    runs = list(zip(slots, *(one.texts for one in repeats), strict=True))
    # Where a run comes twice under the same settings, some setting has passed for a score.
    is_grid = _are_runs(table, blocks, slots, traits) and not _are_runs(table, blocks, runs, traits)
    labels, traits["marks"] = _printed(table, is_grid)
    labels = _respelt(table, labels, runs)
    if _are_runs(table, labels, slots, traits):
        slots = _runs_by_setting(table, list(zip(labels, slots, strict=True)), runs, traits)
        titles = name_some(one.label for one in repeats)
        table.guess(f"Rows that differ in {titles} were read as one candidate's runs.", "--column")
    else:
        traits |= {one.label: one.texts for one in repeats}
    parts = roles_of(table, labels, traits)
    names = _unique_names(table, labels, blocks, slots, traits)
    candidates = []
    for name, rows in rows_by(names).items():
        first, attributes = rows[0], _shared(traits, rows)
        candidates.append(
            Candidate(
                name,
                parts[first],
                status_of(attributes),
                attributes=attributes,
                label=labels[first],
                block=blocks[first],
            )
        )
    if stopped := [one.name for one in candidates if one.status != "complete"]:
        table.guess(f"Tried, but by their status unable to win: {name_some(stopped)}.")
    return names, candidates


def _printed(table: Table, has_runs: bool) -> tuple[list[str], list[str]]:
    """Each row's name as printed, and its footnote marks. Unnamed runs share the file's name."""
    is_long = bool(table.having("task", "metric"))
    parts = [
        _continued(table, one, is_long) if one.role == "name" else one.texts
        for one in table.having("name", "label")
    ]
    ticks = [column for column in table.columns if column.is_ticks]
    if not parts and len(ticks) > 1:
        ticked = (
            [one.title for one in ticks if set(one.texts[row]) & set(TICKS)]
            for row in range(table.height)
        )
        parts = [[" + ".join(titles) or "none" for titles in ticked]]
    if not parts:
        stem = PurePosixPath(table.grid.origin.replace("\\", "/")).stem or "candidate"
        parts = [[stem if is_long or has_runs or table.height == 1 else ""] * table.height]
    texts = (
        parts[0]
        if len(parts) == 1
        else [
            " ".join(dict.fromkeys(text for text in row if text.strip("-–—")))
            for row in zip(*parts, strict=True)
        ]
    )
    read = {text: split_marks(text, typeset=table.grid.typeset) for text in set(texts)}
    names = [read[text][0] or f"row {row + 1}" for row, text in enumerate(texts)]
    return names, [read[text][1] for text in texts]


def _continued(table: Table, column: Column, is_long: bool) -> Sequence[str]:
    """An empty name is the one above, unless a new label stands just before it."""
    texts, index = column.texts, column.index
    if not (table.grid.typeset or is_long or table.having(*REPEATS) or table.grid.format == "xlsx"):
        return texts
    if index and not is_long and not (left := table.columns[index - 1]).is_numeric:
        labels = zip(texts, left.texts, ["", *left.texts], strict=False)
        texts = [text or label * (label != above) for text, label, above in labels]
    return filled_down(texts)


def _respelt(table: Table, names: list[str], slots: Sequence[Hashable]) -> list[str]:
    """`GPT` on one task and `gpt` on another are one candidate; on the same task they are two."""
    joined = one_spelling(names)
    if joined == names or len({*zip(joined, slots, strict=True)}) < len(
        {*zip(names, slots, strict=True)}
    ):
        return names
    changed = dict.fromkeys(old for old, new in zip(names, joined, strict=True) if old != new)
    table.guess(f"Read as other spellings of names listed earlier: {name_some(changed)}.")
    return joined


def _shared(traits: Traits, rows: list[int]) -> dict[str, str]:
    """The traits on which all of a candidate's rows agree."""
    if len(rows) == 1:
        return {label: texts[rows[0]] for label, texts in traits.items() if texts[rows[0]]}
    found = {label: {texts[row] for row in rows} - {""} for label, texts in traits.items()}
    return {label: values.pop() for label, values in found.items() if len(values) == 1}


def _are_runs(
    table: Table, names: Sequence[str], slots: Sequence[Hashable], traits: Traits
) -> bool:
    """Whether names repeat with the same settings. In a sweep, each row has settings of its own.

    The best of one candidate's seeds may be what was picked, unlike the best of its folds.
    """
    if not table.having(*REPEATS):
        return False
    settings = [texts for label, texts in traits.items() if not is_measured(label, texts)]
    counts = Counter(zip(names, slots, *settings, strict=True))
    are_several = len(set(zip(names, *settings, strict=True))) > 1
    return (are_several or bool(table.having("fold"))) and max(counts.values()) > 1


def _runs_by_setting(
    table: Table, owners: Sequence[Hashable], runs: Sequence[Hashable], traits: Traits
) -> Sequence[Hashable]:
    """Where each setting drew seeds of its own, they are counted, so that settings stay apart."""
    tuned = [texts for label, texts in traits.items() if is_tuned(table, label, texts, owners)]
    if not tuned or len(set(zip(owners, runs, strict=True))) < len(runs):
        return runs
    counted: list[Hashable] = list(runs)
    for rows in rows_by(zip(owners, *tuned, strict=True)).values():
        for number, row in enumerate(rows):
            counted[row] = owners[row], number
    return counted


def _unique_names(
    table: Table,
    labels: list[str],
    blocks: Sequence[str],
    slots: Sequence[Hashable],
    traits: Traits,
) -> list[str]:
    names = list(labels)
    used: dict[str, None] = {}
    repeated = []
    measured = {label for label, texts in traits.items() if is_measured(label, texts)}
    for label, rows in rows_by(labels).items():
        in_blocks = len({blocks[row] for row in rows}) > 1
        if in_blocks or len({slots[row] for row in rows}) < len(rows):
            keys: list[Hashable] = [(slots[row], blocks[row]) for row in rows]
            telling = _telling_traits(rows, keys, traits, measured)
            used |= dict.fromkeys(["block"] * in_blocks + telling)
            repeated.append(label)
            for row in rows:
                values = {"block": blocks[row] * in_blocks} | {
                    one: traits[one][row] for one in telling
                }
                names[row] = _qualified(label, values)
    if used:
        table.guess(
            f"Repeated names ({name_some(repeated, 3)}) were told apart by {name_some(used)}.",
            "--name-column",
        )
    return _numbered_repeats(table, names, slots) if repeated else names


def _telling_traits(
    rows: list[int], keys: list[Hashable], traits: Traits, measured: set[str]
) -> list[str]:
    """The first traits that tell rows apart. Results such as a rank would not be stable names."""
    most = max(Counter(keys).values())
    telling = []
    for label in sorted(traits, key=measured.__contains__):
        values = [traits[label][row] for row in rows]
        finer: list[Hashable] = list(zip(keys, values, strict=True))
        is_result = label in measured and not re.search("date|id", words.words(label))
        is_result |= label != "marks" and not any(map(words.words, values))
        # A trait with more values than there are namesakes belongs to the task.
        if len(set(keys)) < len(set(finer)) and len(set(values)) <= most and not is_result:
            keys = finer
            telling.append(label)
    return telling


def _qualified(name: str, traits: dict[str, str]) -> str:
    parts = [
        value if label == "block" or label.startswith("column ") else f"{label}={value}"
        for label, value in traits.items()
        if label != "marks" and value
    ]
    marked = name + traits.get("marks", "")
    return f"{marked} ({', '.join(parts)})" if parts else marked


def _numbered_repeats(table: Table, names: list[str], slots: Sequence[Hashable]) -> list[str]:
    numbered = list(names)
    for rows in rows_by(slots).values():
        for row, name in zip(rows, unique(names[row] for row in rows), strict=True):
            numbered[row] = name
    repeated = [name for name, own in zip(names, numbered, strict=True) if name != own]
    if repeated:
        table.warn(
            f"Nothing tells apart the rows named {name_some(dict.fromkeys(repeated), 3)}, so each "
            "is a candidate, numbered (2), (3) and so on. If they are runs, add a 'seed' column."
        )
    return numbered
