"""What was guessed or left out in reading the table."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.formatting import and_list
from bestofk.audits.result import Figures, Finding, Severity
from bestofk.audits.table.doubts import direction_is_open, unknown_columns

# Ratings run to 5 or 10.
HIGHEST_RATING = 10
MAX_WARNINGS = 8


def assumed_scale(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Small scores of an unknown kind that were taken for percentages, as a rating could be."""
    panel = grounds.panel
    binomial = grounds.noise.se is not None and not grounds.noise.published
    rests_on_it = binomial and not panel.claim.noise.se and audit.evidence != "items"
    small = panel.scale == "percent" and panel.values.max() <= HIGHEST_RATING
    if rests_on_it and small and panel.scale_is_guessed:
        yield Finding(
            "assumed_scale",
            "warning",
            f"The scores, at most {panel.values.max():g}, were taken as percentages of the items. "
            "If they are ratings or another measure, this verdict does not apply: it then needs "
            "their standard error.",
        )


def guesses(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Guesses about what the scores mean, any of which keeps a verdict from being `holds`."""
    panel = grounds.panel
    if unsure := [
        one.task.name for one in panel.columns if direction_is_open(panel, one, by_size=False)
    ]:
        yield Finding(
            "assumed_direction",
            "warning",
            f"Nothing says which way is better for {and_list(unsure)}, so higher was taken to be. "
            "If lower is, the ranking is the reverse.",
            {"tasks": unsure},
        )
    if unknown := unknown_columns(panel):
        yield Finding(
            "unknown_column",
            "warning",
            f"Beside known benchmarks, the audit counts {and_list(unknown)} as a score. If that is "
            "a setting or a cost, name the columns that are scores.",
            {"tasks": unknown},
        )
    sizes = (one.resolution.n for one in grounds.noise.counted)
    reasons = [size.reason for size in sizes if size and not size.sure]
    reasons += dict.fromkeys(
        f"By its own row, {name} was scored on {one.samples[name]:,} items."
        for one in grounds.noise.counted
        for name in compress(panel.names, panel.sampled(one))
    )
    if reasons and audit.evidence != "items" and not panel.claim.noise.se:
        severity: Severity = "warning" if audit.withheld == "ambiguous_size" else "note"
        yield Finding("ambiguous_size", severity, " ".join(reasons[:3]))


def incomplete_table(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Rows and columns that the audit had to leave out."""
    panel = grounds.panel
    stopped = Counter(str(one.status) for one in panel.unranked.values() if not one.absent)
    if stopped:
        counts = and_list([f"{count:,} {status}" for status, count in stopped.items()])
        yield Finding(
            "unfinished_candidates",
            "note",
            f"Candidates that did not complete ({counts}) count as tried and cannot win.",
            dict(stopped),
        )
    gaps = {name: reason for name, reason in panel.unranked.items() if reason.absent}
    if gaps:
        described = and_list([f"{name} ({reason})" for name, reason in gaps.items()], 3)
        ahead = [name for name in gaps if panel.averaged and _is_ahead(grounds, name)]
        doubt = f" Ahead of the winner where both have a score: {and_list(ahead)}." if ahead else ""
        yield Finding(
            "missing_scores",
            "warning",
            f"Rows with a missing score are not ranked, and none was filled in: {described}."
            + doubt,
            {"rows": len(gaps), "candidates": list(gaps)[:50]},
        )
    if panel.dropped_tasks:
        yield Finding(
            "missing_scores",
            "warning",
            f"The average leaves out {and_list(panel.dropped_tasks)}, for which the winner, a "
            "baseline or half of the candidates have no score.",
            {"tasks": list(panel.dropped_tasks)},
        )


def _is_ahead(grounds: Grounds, name: str) -> bool:
    panel, lead = grounds.panel, 0.0
    for column, task in enumerate(panel.tasks):
        if cell := panel.cells.get((name, task.key)):
            gap = cell.value * panel.factors[column] - panel.values[grounds.tasks.winner, column]
            lead += panel.weights[column] * gap
    return bool(panel.sign * lead > 0)


def reading_notes(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """What the readers warned of or guessed, and a winner that is not the one its log recorded."""
    warnings = list(dict.fromkeys(text for one in grounds.case.results for text in one.warnings))
    if len(warnings) > MAX_WARNINGS:
        rest = len(warnings) - MAX_WARNINGS
        warnings[MAX_WARNINGS:] = [f"{rest:,} more warnings are shown by a dry run of the reading."]
    for warning in warnings:
        yield Finding("source_warning", "note", warning)
    # Only guesses that a flag would overrule. Unread columns are no matter once the score is named.
    fitness = grounds.case.claim.fitness
    given = {"--metric": fitness.metric or fitness.tasks, "--task": fitness.tasks}
    settled = {None, *(flag for flag, value in given.items() if value)}
    made = dict.fromkeys(
        guess for _, one in grounds.case.tables("results") for guess in one.guesses
    )
    for guess in [guess for guess in made if guess.flag not in settled][:MAX_WARNINGS]:
        yield Finding("source_guess", "note", guess.message, {"option": guess.flag})
    recorded, winner = grounds.panel.results.recorded_winner, audit.winner
    if recorded is not None and recorded != winner and grounds.case.claim.winner is None:
        yield Finding(
            "other_recorded_winner",
            "warning",
            f"The log records {recorded} as its choice, but {winner} has the best score on this "
            "metric and is the one audited.",
            {"recorded": recorded},
        )
