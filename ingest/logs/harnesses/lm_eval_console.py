"""The tables that lm-evaluation-harness prints: one model, with tasks as rows.

Console text is read as text, where indentation shows the groups and the line above a table names
the model. The layout reads the same table after it has been copied into another container.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bestofk.data.errors import InputError
from bestofk.data.pages import Grid
from bestofk.data.records import FULL_MARKS, Results, Score, Task
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import any_cell
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.fields import count, normal, positive
from bestofk.ingest.logs.harnesses.lm_eval_results import model_in_arguments, model_in_path
from bestofk.ingest.logs.harnesses.lm_eval_tasks import (
    implied_size,
    indentation,
    mark_groups,
    nest,
    ranked_results,
)
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log, not_format, numbered_table
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.text import peek

_NAME = "lm-eval-console"
_NAME_COLUMNS = ("tasks", "task", "groups")
_HEADER = Columns(("version", "metric", "value", "|".join(_NAME_COLUMNS)))
_RULE = re.compile(r"[\s|:+-]*")
_RUN_LINE = re.compile(r"^\S+ \((.*?)\), (?:gen_kwargs|limit):")
_HEADER_START = r"\| *(?i:Version) *\|"
_SNIFFED_BYTES = 1 << 22


@dataclass(frozen=True)
class _Table:
    """`depths` has the indentation of each row's name, by its line."""

    export: Export
    depths: dict[int, int]
    model: str = ""
    heading: str = ""


@dataclass
class _PrintedTask:
    """`lower_is_better` is by metric."""

    name: str
    depth: int
    is_group: bool
    scores: list[Score] = field(default_factory=list)
    lower_is_better: dict[str, bool | None] = field(default_factory=dict)


def _cells(line: str) -> list[str]:
    return line.strip().removeprefix("|").removesuffix("|").split("|")


def _has_only_own_tables(document: Document) -> bool:
    head = peek(document.content, document.encoding, _SNIFFED_BYTES)
    headers = [
        above
        for above, line in pairwise(head.splitlines())
        if "|" in line and "--" in line and _RULE.fullmatch(line)
    ]
    return (
        bool(re.search(rf"(?i:Tasks?|Groups) *{_HEADER_START}", head))
        and not head.lstrip().startswith("{")
        and all(_HEADER.fits(_cells(header)) for header in headers)
    )


def _tables(document: Document, log: Log) -> Iterator[_Table]:
    blocks: list[tuple[str, str, dict[int, list[str]]]] = []
    model, heading, rows = "", "", None
    for line_number, line in enumerate(document.text.splitlines(), 1):
        cells = _cells(line)
        if _HEADER.fits(cells):
            rows = {line_number: cells}
            blocks.append((model, heading, rows))
        elif rows is not None and "|" in line and (line.strip()[0] == "|" or len(cells) > 4):
            if _RULE.fullmatch(line):
                continue
            if len(cells) != len(next(iter(rows.values()))) or _is_cut(line, document.text):
                raise InputError(
                    f"{document.origin}, line {line_number}: the row does not fit its header. "
                    "The table is malformed or cut off."
                )
            rows[line_number] = cells
        elif line.strip():
            rows = None
            run = _RUN_LINE.match(normal(line))
            model = model_in_arguments(run[1]) if run else model
            heading = line.strip("# \t") if line.startswith("#") else heading
    for model, heading, block in blocks:
        grid = Grid(_NAME, document.origin, list(block.values()), lines=list(block))
        depths = {line: indentation(cells[0]) for line, cells in block.items()}
        yield _Table(LAYOUT.export(grid, log), depths, model, heading)


def _is_cut(line: str, whole: str) -> bool:
    return line.startswith("|") and not line.rstrip().endswith("|") and whole.endswith(line)


def _read_text(documents: Sequence[Document], log: Log) -> Results:
    reports = []
    for document in documents:
        tables = list(_tables(document, log))
        if not tables:
            raise not_format(document.origin, _NAME, "a table of Tasks")
        if log.options.table is not None:
            tables = [numbered_table(tables, log.options.table, document.origin)]
        reports += _reports(tables, document.name)
    return _results(reports, log)


def _read_export(export: Export) -> Results:
    return _results(_reports([_Table(export, {})], export.grid.origin), export.log)


def _results(reports: list[Report], log: Log) -> Results:
    log.guess("Task sizes are worked out from rounded standard errors, and are rough.", "--n")
    return ranked_results(log, reports)


def _reports(tables: list[_Table], path: str) -> list[Report]:
    listed = [_entries(table) for table in tables]
    # A table of groups repeats rows of the table above it, and so says which of those are groups.
    for index, table in enumerate(tables):
        if index and "groups" in table.export.keys and tables[index - 1].model == table.model:
            groups = [(entry.name, entry.scores[:1]) for entry in listed[index]]
            for entry in listed[index - 1]:
                entry.is_group |= (entry.name, entry.scores[:1]) in groups
            seen = {entry.name for entry in listed[index - 1]}
            listed[index] = [entry for entry in listed[index] if entry.name not in seen]
    is_percent = any(
        score.value > 1 and score.metric.startswith(("acc", "mc1", "exact_match"))
        for entries in listed
        for entry in entries
        for score in entry.scores
    )
    reports = []
    for table, entries in zip(tables, listed, strict=True):
        if any(entry.scores for entry in entries):
            groups_of_table = _groups(entries)
            settings = {"section": table.heading} if table.heading else {}
            model = table.model or model_in_path(path)
            reports.append(Report(table.export.grid.origin, path, model, settings))
            for entry in entries:
                _add_scores(reports[-1], entry, is_percent)
            mark_groups(reports[-1], groups_of_table)
    if not reports:
        raise InputError(f"{tables[0].export.grid.origin}: the table holds no scores.")
    return reports


def _entries(table: _Table) -> list[_PrintedTask]:
    """Each task with its metrics. An empty first cell continues the task above."""
    export = table.export
    names, metrics = export.texts(export.find(*_NAME_COLUMNS)), export.texts(export.find("metric"))
    versions, shots, filters = (
        export.texts(export.find(key)) for key in ("version", "n-shot", "filter")
    )
    printed = export.texts(export.find("value"))
    # Some versions print a task's alias as if it were a metric.
    rows = [
        [""] * len(row) if metric == "alias" else row
        for row, metric in zip(export.grid.rows[1:], metrics, strict=True)
    ]
    scores = Export(replace(export.grid, rows=[export.grid.rows[0], *rows]), export.log)
    values, errors = scores.numbers(export.find("value")), scores.numbers(export.find("stderr"))
    entries: list[_PrintedTask] = []
    filter_name = ""
    for row, metric in enumerate(metrics):
        if names[row]:
            depth = table.depths.get(export.grid.lines[row + 1], indentation(names[row]))
            has_no_shots = "n-shot" in export.keys and not shots[row] and any(shots)
            is_group = (
                "groups" in export.keys or has_no_shots or _is_mean(names[row], versions[row])
            )
            entries.append(_PrintedTask(names[row].removeprefix("- "), depth, is_group))
        elif not entries:
            raise InputError(f"{export.place(row)}: the first row names no task.")
        filter_name = filters[row] or filter_name
        value, cell = values[row], any_cell(printed[row])
        if metric == "alias" and printed[row].startswith("- "):
            entries[-1].depth = 1
        elif value is not None and cell is not None:
            name, arrow = ",".join(filter(None, [metric, filter_name])), {"↓", "↑"} & set(rows[row])
            entries[-1].lower_is_better[name] = {"↓": True, "↑": False}.get("".join(arrow))
            score = Score("", "", name, value, positive(errors[row]), decimals=cell.decimals)
            entries[-1].scores.append(score)
    return entries


def _is_mean(name: str, version: str) -> bool:
    return version == "N/A" or (not version and (name == "all" or ":_average" in name))


def _groups(entries: list[_PrintedTask]) -> dict[str, list[str]]:
    """Each group's members. A name that recurs under several groups gains its group's name."""
    if len({entry.depth for entry in entries}) <= 2:
        # Deeper indentation is lost once a table is rendered, but groups precede their members.
        is_below_group = False
        for entry in entries:
            is_below_group = entry.depth > 0 and (entry.is_group or is_below_group)
            entry.depth += is_below_group and not entry.is_group
    nested = nest([(str(index), entry.depth) for index, entry in enumerate(entries)])
    members = {int(group): [entries[int(one)] for one in own] for group, own in nested.items()}
    uses = Counter(entry.name for entry in entries)
    for index, own in members.items():
        for entry in own:
            if uses[entry.name] > 1:
                entry.name = f"{entries[index].name}_{entry.name}"
    return {
        entry.name: [member.name for member in members.get(index, [])]
        for index, entry in enumerate(entries)
        if index in members or entry.is_group
    }


def _add_scores(report: Report, entry: _PrintedTask, is_percent: bool) -> None:
    """Each score with its scale, and the size that its error implies."""
    for score in entry.scores:
        value, stderr, decimals = score.value, score.stderr, score.decimals
        task = Task(entry.name, score.metric, lower_is_better=entry.lower_is_better[score.metric])
        kind = metric_kind(task.metric.partition(",")[0])
        # The harness prints fractions to four places; percentages are a later edit, to fewer.
        if is_percent and kind and kind.span and (value > 1 or (decimals or 0) < 4):
            task = replace(task, scale="percent")
        if kind and kind.proportion and not entry.is_group and "mc2" not in entry.name:
            full_marks = FULL_MARKS[task.scale or "fraction"]
            size = implied_size(value / full_marks, stderr and stderr / full_marks)
            task = replace(task, n=count(size), n_basis="derived")
        report.add(task, value, stderr=stderr, decimals=decimals)


READER = Reader(
    _NAME,
    [Signature(text=(_HEADER_START,), reach=_SNIFFED_BYTES, test=_has_only_own_tables)],
    _read_text,
)
LAYOUT = Layout(_NAME, [_HEADER], _read_export, "Tasks, Version, Metric and Value")
