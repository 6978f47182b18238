"""Kaggle's leaderboard downloads, old and new, and the table that its command line prints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bestofk.data.dates import read_dates
from bestofk.data.errors import InputError
from bestofk.data.records import UNNAMED_METRIC, Results, Task
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.fields import count, texts
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.searches.trials import Trial, by_date, search_results, warn_of_direction

_HEADER = Columns(("team_?name", "score", "team_?id|(last_?)?submission_?date"))


@dataclass(frozen=True)
class _Row:
    team: str
    name: str
    date: str
    score: float
    rank: float | None
    submissions: int


def _rows(export: Export) -> list[_Row]:
    """The columns that matter. Members' user names are personal, and are not kept."""
    columns = {key.replace("_", ""): column for column, key in enumerate(export.keys)}
    names = export.texts(columns["teamname"])
    ids = export.texts(columns.get("teamid", columns["teamname"]))
    dates = read_dates(
        export.texts(columns.get("lastsubmissiondate", columns.get("submissiondate")))
    ).timestamps
    ranks, submissions = (export.numbers(columns.get(key)) for key in ("rank", "submissioncount"))
    rows = []
    for row, score in enumerate(export.numbers(columns["score"])):
        if score is None or not ids[row]:
            raise InputError(f"{export.place(row)}: the row lacks its team or its score.")
        name = names[row] or f"team {ids[row]}"
        rows.append(
            _Row(ids[row], name, dates[row], score, ranks[row], count(submissions[row]) or 1)
        )
    return rows


def _read(export: Export) -> Results:
    rows = _rows(export)
    teams = list(grouped(rows, lambda row: row.team).values())
    if all(row.date for row in rows):
        teams = [sorted(own, key=lambda row: row.date) for own in teams]
    log, lower = export.log, export.log.options.lower_is_better
    if lower is None and (found := _direction(rows, teams)):
        lower, evidence = found
        message = f"{'Lower' if lower else 'Higher'} is better, since {evidence}."
        log.guess(message, "--lower-is-better")
    if lower is None and len(teams) < len(rows):
        raise InputError(
            f"{export.grid.place()}: teams have several scores, and nothing shows which is their "
            "best. Give --lower-is-better or --higher-is-better.",
            field="lower_is_better",
        )
    best = [(min if lower else max)(own, key=lambda row: row.score) for own in teams]
    trials = [
        Trial(
            row.name,
            {UNNAMED_METRIC: row.score},
            attributes=texts({"date": row.date}),
            tries=max(len(own), row.submissions),
            # The host's own benchmarks are listed at rank 0.
            role="reference" if row.rank == 0 else "search",
        )
        for row, own in zip(best, teams, strict=True)
    ]
    _warn(export, best, lower)
    results = search_results(log, by_date(trials), [Task(UNNAMED_METRIC, lower_is_better=lower)])
    warn_of_direction(log, results, "This leaderboard")
    return replace(results, kind="leaderboard", k_is_lower_bound=True)


def _trend(sequences: Iterable[Sequence[float]]) -> bool | None:
    """True if the values only ever rise, False if they only fall."""
    rises = {
        after > before for own in sequences for before, after in pairwise(own) if after != before
    }
    return rises.pop() if len(rises) == 1 else None


def _direction(rows: list[_Row], teams: list[list[_Row]]) -> tuple[bool, str] | None:
    """Whether lower is better, and what shows it."""
    ranked = sorted((row.rank, row.score) for row in rows if row.rank)
    if (rises := _trend([[score for _, score in ranked]])) is not None:
        return rises, "the ranks run that way"
    if len(teams) < len(rows):
        rises = _trend([row.score for row in own] for own in teams)
        is_dated = all(row.date for row in rows)
        return (
            (not rises, "each team's scores move that way")
            if is_dated and rises is not None
            else None
        )
    rises = _trend([[row.score for row in rows]])
    return None if rises is None else (rises, "the file is sorted that way")


def _warn(export: Export, best: list[_Row], lower: bool | None) -> None:
    export.log.warn(
        "Each team's score is its best, so k is the sum of SubmissionCount."
        if export.matching("submission_?count")
        else "The file lists teams' best scores, not every submission, and perhaps not every team. "
        "Give the number of submissions with --k."
    )
    perfect = 0 if lower else 1
    at_top = sum(row.score == perfect for row in best)
    if at_top > 1 and (min if lower else max)(row.score for row in best) == perfect:
        export.log.warn(f"{at_top:,} teams have a perfect score of {perfect}.")


LAYOUT = Layout("kaggle", [_HEADER], _read, "TeamId, TeamName and Score")
