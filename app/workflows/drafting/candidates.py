"""What a person changed among the candidates: marks, names and cells."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bestofk.app.workflows.drafting.rows import CandidateRow, FormRows, cell_key, marks
from bestofk.app.workflows.typed import read_number
from bestofk.data.claims import Case, amend
from bestofk.data.errors import InputError, name_some
from bestofk.data.merge import rename_candidates
from bestofk.data.records import UNNAMED_METRIC, Results, Score, Task, TaskKey

_FIELD = "candidates"


def apply_candidates(case: Case, laid_out: FormRows, rows: Sequence[CandidateRow]) -> Case:
    """Every changed cell or name is written into the claim's caveats."""
    case = _with_marks(case, laid_out, rows)
    if not laid_out.editable:
        return case
    case, cell_edits = _with_cells(case, laid_out, rows)
    case, name_edits = _with_names(case, laid_out, rows)
    if edits := [*cell_edits, *name_edits]:
        caveat = f"The table was edited after it was read: {'; '.join(edits)}."
        case = replace(case, claim=amend(case.claim, {"caveats": (*case.claim.caveats, caveat)}))
    return case


def _with_marks(case: Case, laid_out: FormRows, rows: Sequence[CandidateRow]) -> Case:
    marked = marks(laid_out.results, case.claim) | {row["was"]: row["mark"] for row in rows}

    def named(mark: str) -> list[str]:
        return [name for name in marked if marked[name] == mark]

    if len(winners := named("winner")) > 1:
        raise InputError(f"Only one of {name_some(winners)} can be the winner.", field=_FIELD)
    # A named baseline is the only one compared with, so rivals that merely follow from the table
    # or from `ours` are named only once their ticks are changed.
    shown, ticked = (
        {row["was"] for row in side if row["mark"] == "baseline"}
        for side in (laid_out.candidates, rows)
    )
    changes = {
        "winner": winners[0] if winners else None,
        "baselines": case.claim.baselines if ticked == shown else named("baseline"),
        "references": named("reference"),
    }
    # A claim can only add to the roles that a reader guessed, so a wrong guess is undone here.
    case = _changed(case, lambda results: _as_search(results, set(named("search"))))
    return replace(case, claim=amend(case.claim, changes))


def _changed(case: Case, change: Callable[[Results], Results]) -> Case:
    """The case with its results changed, and its other tables as they are."""
    tables = zip(case.claim.tables, case.results, strict=True)
    return Case(
        case.claim, tuple(change(one) if table.role == "results" else one for table, one in tables)
    )


def _as_search(results: Results, names: set[str]) -> Results:
    candidates = (
        replace(one, role="search") if one.name in names else one for one in results.candidates
    )
    return replace(results, candidates=tuple(candidates))


def _with_cells(
    case: Case, laid_out: FormRows, rows: Sequence[CandidateRow]
) -> tuple[Case, list[str]]:
    before = {row["was"]: row["cells"] for row in laid_out.candidates}
    values: dict[tuple[str, TaskKey], Score | None] = {}
    edits = []
    for row in rows:
        for place in laid_out.columns:
            old = before[row["was"]].get(cell_key(place), "")
            new = str(row["cells"].get(cell_key(place)) or "").strip()
            if new == old:
                continue
            task = laid_out.results.tasks[place]
            cell = f"{row['was']} on {_column(task)}"
            value = read_number(new.removesuffix("%"), _FIELD, cell)
            if value != (float(old) if old else None):
                digits = len(new.removesuffix("%").strip().partition(".")[2])
                decimals = None if "e" in new.lower() else digits
                values[row["was"], task.key] = (
                    None
                    if value is None
                    else Score(row["was"], *task.key, value, decimals=decimals)
                )
                edits.append(f"{cell} from {old or 'blank'} to {new or 'blank'}")
    return _changed(case, lambda results: _rescored(results, values)) if values else case, edits


def _column(task: Task) -> str:
    return task.name if task.metric in (UNNAMED_METRIC, task.name) else f"{task.name} {task.metric}"


def _rescored(results: Results, values: Mapping[tuple[str, TaskKey], Score | None]) -> Results:
    scores = {(score.candidate, score.task_key): score for score in results.scores}
    was_scored = {score.candidate for score in results.scores}
    for cell, typed in values.items():
        if typed is None:
            del scores[cell]
            continue
        # What was printed beside the old value stays. Its runs, folds and interval no longer fit.
        old = scores.get(cell, typed)
        scores[cell] = replace(
            typed, stderr=old.stderr, n=old.n, sd=old.sd, run_count=old.run_count, cell=old.cell
        )
    filled = {name for name, _ in scores} - was_scored
    candidates = (
        replace(one, status="complete")
        if one.name in filled and one.status == "unfinished"
        else one
        for one in results.candidates
    )
    return replace(results, scores=tuple(scores.values()), candidates=tuple(candidates))


def _with_names(
    case: Case, laid_out: FormRows, rows: Sequence[CandidateRow]
) -> tuple[Case, list[str]]:
    names = {row["was"]: (row["name"] or "").strip() for row in rows if row["name"] != row["was"]}
    names = {old: new for old, new in names.items() if old != new}
    if blank := [old for old, new in names.items() if not new]:
        raise InputError(f"The row that was {blank[0]!r} needs a name.", field=_FIELD)

    def new(name: str) -> str:
        return names.get(name, name)

    counts = Counter(new(one.name) for one in laid_out.results.candidates)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise InputError(f"Two rows are named {repeated[0]!r}. Tell them apart.", field=_FIELD)
    if not names:
        return case, []
    claim = case.claim
    changes = {
        "winner": claim.winner and new(claim.winner),
        "ours": [new(name) for name in claim.ours],
        "baselines": [new(name) for name in claim.baselines],
        "references": [new(name) for name in claim.references],
        "checkpoints": {new(name): where for name, where in claim.checkpoints.items()},
    }
    results = tuple(rename_candidates(one, names) for one in case.results)
    edits = [f"{old} renamed to {name}" for old, name in names.items()]
    return Case(amend(claim, changes), results), edits
