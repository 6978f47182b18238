"""A table whose candidates are columns, turned so that they are rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bestofk.data.errors import name_some
from bestofk.data.markup import plain
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.ingest.cells import is_missing
from bestofk.ingest.tables.headings import read_heading
from bestofk.ingest.tables.rules.orientation import sides
from bestofk.ingest.tables.table import Column, Path, Table, filled_down

# The lower line of a header that is no name without the line above.
_CONTINUES = re.compile(r"\d|\(.*\)$|with ")


def turn(table: Table) -> Table:
    """Rows become columns, headed by their section and labels; header levels become labels."""
    labels, numeric = sides(table)
    facts = list(filter(_describes_tasks, numeric))
    if 0 < len(facts) < len(numeric) - 1:
        names = name_some(one.label for one in facts)
        table.guess(f"Columns read as describing the tasks, not as candidates: {names}.")
        numeric = [one for one in numeric if one not in facts]
    owners, meaning = _with_errors(numeric)
    paths = [one.path or (one.label,) for one in owners]
    groups, candidates = _groups_of_tasks(paths), list(owners)
    parts = [_parted(path, table.context, groups) for path in paths]
    sections, printed = _named([name for name, _, _ in parts])

    def column(path: Path, texts: Sequence[str], row: int = 0) -> Column:
        return Column(path, texts, lambda place: candidates[place].locate(row))

    columns = [column(("Candidate",), printed)]
    for title, texts in (("Task", [p[1] for p in parts]), ("Metric", [p[2] for p in parts])):
        columns += [column((title,), [text or "-" for text in texts])] * any(texts)
    tasks = _task_paths(table, labels, numeric[0].index)
    columns += map(column, tasks, zip(*owners.values(), strict=True), range(table.height))
    caption = f"{table.caption} {meaning}".strip()
    return replace(
        table, columns=columns, sections=sections, panels=[0] * len(owners), caption=caption
    )


def _describes_tasks(column: Column) -> bool:
    """A data set's size or classes are no candidate. Its number of items is read once turned."""
    title = column.title
    if words.says("letter", title) or words.says("size", title.removeprefix("#")):
        return False
    is_named = words.says("of_a_task", title) and not words.mentions("model", title)
    return (is_named and not column.decimals) or words.says("comparison", title)


def _with_errors(numeric: Sequence[Column]) -> tuple[dict[Column, Sequence[str]], str]:
    """Each candidate's cells with the error beside them as a ±, and words for what that is."""
    owners: dict[Column, Sequence[str]] = {}
    meaning = ""
    for column in numeric:
        if (last := next(reversed(owners), None)) and (error := _error_of(last, column)):
            pairs = zip(owners[last], column.texts, strict=True)
            owners[last] = [a if is_missing(a) or is_missing(b) else f"{a} ± {b}" for a, b in pairs]
            meaning = f"(± {error})"
        else:
            owners[column] = column.texts
    return owners, meaning


def _error_of(owner: Column, column: Column) -> str | None:
    """`sd` or `stderr`, if a header says that and otherwise only names the owner."""
    said = words.words(column.title)
    if len(said) <= 2 and sum(one.path == column.path for one in column.table.columns) == 1:
        return None  # A lone `SD` or `SE` is a method.
    for entry in ("stderr", "sd"):
        rest, found = words.pattern(entry).subn(" ", said)
        if found and set(rest.split()) <= set(words.words(owner.title).split()):
            return entry
    return None


def _groups_of_tasks(paths: Sequence[Path]) -> set[str]:
    """Where most groups of columns are known benchmarks, the others are tasks too."""
    groups = {path[0] for path in paths if len(path) > 1}
    return groups if 2 * sum(bool(find_benchmark(one)) for one in groups) > len(groups) else set()


def _parted(path: Path, context: str, groups: set[str]) -> tuple[Path, str, str]:
    """A header as the levels that name its candidate, its task and its metric."""
    levels = [one for one in path if not (words.says("bare_label", one) or one == "mean")]
    levels = levels or [*path]
    tasks = [one for one in levels if one in groups or find_benchmark(one)]
    metrics = [one for one in levels if read_heading((one,), context).is_metric]
    if len(metrics) > 1 and metrics == levels:
        metrics = metrics[1:]  # A method may be named like a metric, as MAE and DICE are.
    name = tuple(one for one in levels if one not in (*tasks, *metrics))
    return (name, " ".join(tasks), " ".join(metrics)) if name else (tuple(levels), "", "")


def _named(paths: Sequence[Path]) -> tuple[list[str], list[str]]:
    """`Baselines` over `GPT` is a section; `Llama 2` over `7B` is the start of a name."""
    distinct = list(dict.fromkeys(paths))
    groups, leaves = Counter(one[0] for one in distinct), Counter(one[-1] for one in distinct)
    are_variants = any(words.says("variant", leaf) for leaf in leaves)
    sections, names = [], []
    for path in paths:
        is_group = len(path) > 1 < groups[path[0]] and not _CONTINUES.match(path[-1])
        is_group &= leaves[path[-1]] == 1 or not are_variants
        is_group &= words.says("section", path[0]) or not words.mentions("model", path[0])
        sections.append(plain(path[0]) if is_group else "")
        names.append(" ".join(path[is_group:]))
    return sections, names


def _task_paths(table: Table, labels: Sequence[Column], first_score: int) -> list[Path]:
    """Each row's labels, but not a version or a mode where the task's name is enough."""
    naming = [one for one in labels if one.index < first_score or one.says("metric")]
    task = max((i for i, one in enumerate(naming) if one.says("task", "maybe_task")), default=None)
    if task is not None:
        needed = [
            one for i, one in enumerate(naming) if i <= task or one.says("metric") or not one.path
        ]
        if len(set(zip(*(filled_down(one.texts) for one in needed), strict=True))) == table.height:
            naming = needed
    has_metric = any(one.says("metric") for one in naming)
    paths = []
    for row, section in enumerate(table.sections):
        is_under = has_metric or naming[-1].texts[row]
        texts = [
            one.filled[row] if is_under and one is not naming[-1] else one.texts[row]
            for one in naming
        ]
        paths.append(tuple(text for text in dict.fromkeys([section, *texts]) if text.strip("-–")))
    return paths
