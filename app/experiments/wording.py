"""An experiment's figures in words and as a table, for the command line and the dashboard."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import fmean

from bestofk.data.experiments.result import Agreement, ExperimentResult, Mean, SearchRow

AGREEMENT_LABELS: dict[Agreement, str] = {
    "agrees": "As expected",
    "disagrees": "Not reproduced",
    "inconclusive": "Inconclusive",
}
TABLE_HEADER = ("k", "Realised", "Our estimate", "Ceiling", "Miss", "Reported", "Honest", "Holds")
TABLE_NOTE = (
    "Inflation is in points, and ± is one Monte Carlo standard error. Realised "
    "inflation is the winner's reported minus its honest score, less the same gap averaged over "
    "all k. A miss is an estimate that differs from it by more than Monte Carlo error (95%). Holds "
    "is the share of audits with that verdict, right or wrong."
)
_EVIDENCE = {
    "summary": "the summary",
    "table": "the table",
    "folds": "per-fold scores",
    "items": "per-item scores",
}


def figure(mean: Mean) -> str:
    """`0.45 ± 0.02`: a fraction as percent or points."""
    error = "" if mean.error is None else f" ± {100 * mean.error:.2f}"
    return f"{100 * mean.value:z.2f}{error}"


def points(mean: Mean) -> str:
    return f"{figure(mean)} points"


def percent(mean: Mean) -> str:
    return f"{100 * mean.value:.2f}%"


def sweeps(rows: Iterable[SearchRow]) -> dict[str, list[SearchRow]]:
    """The rows that differ only in k, under a title."""
    alike = groupby(rows, lambda row: (row.series, row.n))
    return {f"{series}: chosen on {n:,} rows": list(own) for (series, n), own in alike}


def by_series(rows: Iterable[SearchRow]) -> dict[str, list[SearchRow]]:
    return {series: list(own) for series, own in groupby(rows, lambda row: row.series)}


def table_row(row: SearchRow) -> list[str]:
    return [
        f"{row.k:,}",
        *map(figure, (row.realised, row.estimate, row.ceiling)),
        row.miss or "",
        *map(percent, (row.reported, row.honest)),
        "" if row.holds is None else f"{row.holds.value:.0%}",
    ]


def agreement(*signs: int) -> Agreement:
    """From the signs of differences that should all be positive."""
    if min(signs) < 0:
        return "disagrees"
    return "agrees" if min(signs) > 0 else "inconclusive"


def overview(result: ExperimentResult) -> str:
    rows = [row for row in result.rows if row.k > 1]
    off = _mean_errors(rows)
    counts = Counter(outcome.agreement for outcome in result.outcomes)
    found = ", ".join(
        f"{counts[key]} {label.lower()}" for key, label in AGREEMENT_LABELS.items() if counts[key]
    )
    return (
        f"Over {len(rows)} settings our estimate is off by {off['estimate']:.2f} points on "
        f"average, no correction by {off['none']:.2f} and the ceiling by {off['ceiling']:.2f}. "
        f"Results checked: {found}."
    )


def _mean_errors(rows: Sequence[SearchRow]) -> dict[str, float]:
    """In points: of our estimate, of that from each level, of the ceiling and of no correction."""
    errors = defaultdict(list)
    for row in rows:
        others = {"estimate": row.estimate, "ceiling": row.ceiling, "none": Mean(value=0)}
        for name, guess in (row.by_evidence | others).items():
            errors[name].append(abs(guess.value - row.realised.value))
    return {name: 100 * fmean(own) for name, own in errors.items()}


def describe_accuracy(rows: Sequence[SearchRow]) -> tuple[str, ...]:
    """A paragraph for each series. A single try has no inflation to estimate, and is left out."""
    series = by_series(row for row in rows if row.k > 1)
    return tuple(f"{name}: {' '.join(_accuracy(own))}" for name, own in series.items())


def _accuracy(rows: Sequence[SearchRow]) -> Iterator[str]:
    off, levels = _mean_errors(rows), rows[0].by_evidence
    ours = ", ".join(f"{off[one]:.2f} points from {_EVIDENCE[one]}" for one in reversed(levels))
    yield (
        f"on average our estimate is off by {ours}; no correction is off by {off['none']:.2f} "
        f"and the ceiling by {off['ceiling']:.2f}."
    )
    if worse := [_EVIDENCE[level] for level in levels if off[level] > off["none"]]:
        yield f"From {' or '.join(worse)}, we do worse here than no correction."
    yield _misses(rows)


def _misses(rows: Sequence[SearchRow]) -> str:
    if rows[0].realised.error is None:
        return f"No Monte Carlo error was published. It is furthest off {_furthest(rows)}."
    missed = [row for row in rows if row.miss]
    if not missed:
        return "It is within Monte Carlo error in every setting."
    high = sum(row.miss == "too high" for row in missed)
    return (
        f"We miss in {len(missed)} of {len(rows)} settings ({high} too high, {len(missed) - high} "
        f"too low), most {_furthest(missed)}."
    )


def _furthest(rows: Sequence[SearchRow]) -> str:
    row = max(rows, key=lambda one: abs(one.estimate.value - one.realised.value))
    return (
        f"at k = {row.k:,} on {row.n:,} rows: {figure(row.estimate)} estimated against "
        f"{figure(row.realised)} realised"
    )
