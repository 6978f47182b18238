"""A grid as a table with its candidates as rows, and the role of everything in it."""

from collections.abc import Iterable

from bestofk.data.errors import name_some
from bestofk.data.markup import plain
from bestofk.data.names import find_name
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.plans import TablePlan
from bestofk.ingest.tables.compound import one_score_a_cell
from bestofk.ingest.tables.framing import frame
from bestofk.ingest.tables.marks import without_sort_marks, without_struck
from bestofk.ingest.tables.repeats import candidates_across, one_split_a_row
from bestofk.ingest.tables.rules import (
    Rule,
    companions,
    give_roles,
    labels,
    name_as_given,
    roles_as_given,
    runs,
    scores,
)
from bestofk.ingest.tables.rules.derived import derived_rows
from bestofk.ingest.tables.rules.orientation import orientation_votes, sides
from bestofk.ingest.tables.rules.rows import row_roles
from bestofk.ingest.tables.table import Side, Table, unique
from bestofk.ingest.tables.turning import turn

COLUMN_RULES: tuple[Rule, ...] = (
    name_as_given,
    scores.as_given,
    roles_as_given,
    scores.by_content,
    scores.by_header,
    companions.single_runs,
    companions.errors_and_sizes,
    labels.by_header,
    scores.before_the_scores,
    scores.counts_and_grids,
    scores.whole_numbers,
    scores.other_statistics,
    scores.among_the_costs,
    scores.like_the_scores,
    labels.benchmarks_alone,
    labels.names,
    runs.named_variants,
    runs.splits_and_statistics,
    labels.tasks_down_the_side,
    labels.counted_runs,
    labels.blocks,
    labels.rest_of_the_name,
    runs.swept_numbers,
    runs.about_one_run,
)


def plan_table(grid: Grid, options: ReadOptions) -> tuple[Table, dict[int, str], TablePlan]:
    """The table, the role of each row that is no candidate, and the plan to show for both."""
    given = options.plan or TablePlan()
    table = without_sort_marks(without_struck(frame(grid, options, given.header_rows)))
    table = _oriented(one_split_a_row(one_score_a_cell(table)), given)
    votes = give_roles(table, COLUMN_RULES)
    no_runs = runs.rows_that_are_no_runs(table)
    found = no_runs | derived_rows(table) | row_roles(table)
    names = _row_names(table, no_runs) if found or given.rows else []
    for name, role in given.rows.items():
        known = names if name in names else _row_names(table, ())
        found[known.index(find_name(name, known, "row", field="row"))] = role, "as given"
    rows: dict[int, str] = {
        row: role for row, (role, _) in sorted(found.items()) if role != "candidate"
    }
    if 0 < len(rows) < table.height:
        # Sizes and changes would pass for scores of another sort.
        kept = table.with_rows([row for row in range(table.height) if row not in rows])
        votes = give_roles(kept, COLUMN_RULES)
    for vote in votes:
        table.columns[vote.column.index].role = vote.role
        if vote.announced:
            said = "a note" if vote.role == "note" else f"the {vote.role}"
            message = f"{vote.column.label!r} was read as {said}: {vote.reason}."
            table.guess(message, "--name-column" if vote.role == "name" else "--column")
    plan = {
        "header_rows": table.header_rows,
        "candidates_in": table.candidates_in,
        "columns": {column.label: column.role for column in table.columns},
        "rows": {names[row]: role for row, (role, _) in sorted(found.items())},
        "reasons": {names[row]: reason for row, (_, reason) in found.items()}
        | {vote.column.label: vote.reason for vote in votes},
    }
    return table, rows, TablePlan.model_validate(plan)


def _row_names(table: Table, no_runs: Iterable[int]) -> list[str]:
    """What a plan calls each row. One that is no run has its label too, as in `bert mean`."""
    texts = (table.having("name") or table.columns)[0].texts
    printed = [
        plain(text) or table.row_label(row) or f"row {row + 1}" for row, text in enumerate(texts)
    ]
    names, repeats = unique(printed), table.having(*runs.REPEATS)
    for row in no_runs if table.having("name") else ():
        names[row] = " ".join([printed[row], *(one.texts[row] for one in repeats)]).strip()
    return unique(names)


def _oriented(table: Table, given: TablePlan) -> Table:
    options = table.options
    table.candidates_in = (
        options.candidates_in or given.candidates_in or ("rows" if options.name_column else None)
    )
    if stacked := candidates_across(table):
        return stacked
    table.candidates_in = table.candidates_in or _orientation(table)
    side, numeric = sides(table)
    can_turn = numeric and side and side[0].index < numeric[0].index
    return turn(table) if table.candidates_in == "columns" and can_turn else table


def _orientation(table: Table) -> Side:
    votes = orientation_votes(table)
    rows, columns = (sum(weight for weight, _ in votes[side]) for side in ("rows", "columns"))
    is_close = abs(rows - columns) < 1 and columns >= 1.5
    if is_close and columns >= 3 and not table.in_paper:
        raise table.refusal(
            "either the rows or the columns could be the candidates. "
            "Give --candidates-in rows or --candidates-in columns.",
            field="candidates_in",
        )
    numeric = sides(table)[1]
    if columns > rows:
        _, reason = max(votes["columns"], key=lambda vote: vote[0])
        names = name_some((one.label for one in numeric), 3)
        message = f"Candidates were read from the columns, as {reason}: {names}."
        table.guess(message, "--candidates-in", close_call=is_close)
    elif is_close or (rows < 2 and len(numeric) > 1):
        table.guess("Each row was read as a candidate.", "--candidates-in", close_call=is_close)
    return "columns" if columns > rows else "rows"
