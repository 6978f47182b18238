"""A grid as results: make its plan, then apply it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bestofk.data.errors import InputError, name_some
from bestofk.data.observations import build_results
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.plans import TablePlan
from bestofk.data.records import Results
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.ingest.cells import is_printed_score, parse_count
from bestofk.ingest.tables.averages import mark_averages
from bestofk.ingest.tables.candidates import find_candidates
from bestofk.ingest.tables.companions import attach_companions, item_count
from bestofk.ingest.tables.items import holds_items, read_grid_items
from bestofk.ingest.tables.planning import plan_table
from bestofk.ingest.tables.ranking import ranking
from bestofk.ingest.tables.scores import ScoreReader
from bestofk.ingest.tables.series import Series, Slot, gather, row_slots, score_columns
from bestofk.ingest.tables.spreads import find_spreads
from bestofk.ingest.tables.standing import judged, with_shots, with_tries
from bestofk.ingest.tables.table import Table
from bestofk.ingest.tables.tasks import give_tasks


def understand(grid: Grid, options: ReadOptions) -> Results:
    """Read a grid, wide or long, as candidates, tasks and scores, naming each guess."""
    if grid.fault:
        raise InputError(grid.fault)
    if options.items or holds_items(grid, options):
        return read_grid_items(grid, options)
    table, rows, plan = plan_table(grid, options)
    spreads = find_spreads(table, rows)
    is_only_spreads = spreads and len(rows) in (0, table.height)
    results = build_results(grid.format, (), ()) if is_only_spreads else _applied(table, rows, plan)
    return table.added_to(replace(results, spreads=spreads, caption=table.caption, plan=plan))


def _applied(table: Table, rows: Mapping[int, str], plan: TablePlan) -> Results:
    if len(rows) == table.height:
        raise table.refusal("the table has no row that is a candidate.")
    if notes := [name for name, role in plan.rows.items() if role not in ("candidate", "no_run")]:
        message = f"Rows read as describing the columns, not as candidates: {name_some(notes)}."
        table.guess(message, "--row")
    if no_runs := [name for name, role in plan.rows.items() if role == "no_run"]:
        reasons = "; ".join(dict.fromkeys(plan.reasons[name] for name in no_runs))
        table.guess(f"Not counted as runs: {name_some(no_runs)} ({reasons}).", "--row")
    sizes = {
        column.index: item_count(column.texts[row], column.place(row))
        for row in [row for row, role in rows.items() if role == "n"][:1]
        for column in table.columns
        if parse_count(column.texts[row]) is not None
    }
    table = table.with_rows([row for row in range(table.height) if row not in rows])
    series, slots = _find_series(table)
    for one in series:
        one.heading = replace(one.heading, n=sizes.get(one.column.index) or one.heading.n)
    names, candidates = find_candidates(table, _cells_filled(table, slots, series))
    give_tasks(table, series)
    mark_averages(table, series, names)
    scores = list(map(ScoreReader(table, names).read, series))
    # A row that the user calls a candidate is no baseline or reference, whatever its name.
    candidates = [
        replace(one, role="search") if plan.rows.get(one.label) == "candidate" else one
        for one in judged(table, candidates, series, names)
    ]
    candidates = with_shots(table, with_tries(table, candidates), series, names)
    is_history = any(one.says("step") for one in table.having("name"))
    metric, tasks = ranking(table, series, is_history)
    columns = zip((one.task for one in series), scores, strict=True)
    return replace(
        build_results(table.grid.format, candidates, columns),
        kind="checkpoints" if is_history else None,
        default_metric=metric,
        default_tasks=tasks,
    )


def _find_series(table: Table) -> tuple[list[Series], list[Slot]]:
    """The scores of each task, and the task and metric that each row gives its own."""
    columns = score_columns(table)
    attach_companions(table, columns)
    # The same metrics may be listed under one benchmark after another.
    by_section = (
        not table.having("task")
        and all(one.heading.is_metric for one in columns)
        and all(map(find_benchmark, set(table.sections)))
    )
    slots = row_slots(table, table.sections if by_section else ())
    if by_section:
        table.sections = [""] * table.height
    series = gather(table, columns, slots)
    _require_parted(table, series)
    unread = [
        one.label for one in table.having("setting") if one.is_numeric and not one.says("date")
    ]
    if not series:
        raise _no_scores(table, unread)
    if unread:
        table.guess(f"Not read as scores: {name_some(unread, 200)}.", "--metric")
    return series, slots


def _require_parted(table: Table, series: Sequence[Series]) -> None:
    """Scores that share a cell would pass for words, and leave some setting to be ranked."""
    for column in table.having("setting") if table.is_board else ():
        parts = [text.split() for text in column.sample]
        is_glued = parts and all(len(one) > 1 and all(map(is_printed_score, one)) for one in parts)
        if is_glued and not column.says("setting"):
            place = column.place(column.texts.index(column.sample[0]))
            message = f"{place}: each cell holds several numbers."
            if not any(one.heading.is_known for one in series):
                raise InputError(f"{message} Give each a column of its own.")
            table.warn(f"{message} The column was left out.")


def _cells_filled(table: Table, slots: Sequence[object], series: Sequence[Series]) -> list[object]:
    """What each row fills. Panels that share no column of scores may list the same candidates."""
    if not any(table.panels):
        return list(slots)
    is_shared = any(len({table.panels[row] for row in one.rows}) > 1 for one in series)
    return list(slots) if is_shared else list(zip(slots, table.panels, strict=True))


def _no_scores(table: Table, unread: Sequence[str]) -> InputError:
    if unread:
        return table.refusal(
            "no column looks like a score. Pick one of "
            f"{name_some(unread, len(unread))} with --metric.",
            field="metric",
        )
    titles = name_some(table.labels)
    return table.refusal(f"the table holds no scores. Its columns are {titles}.")
