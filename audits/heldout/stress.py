"""What one held-out number hides: perturbed copies, rows seen in training, and segments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bestofk.audits.estimates import Estimate, exact_interval
from bestofk.audits.formatting import in_scale, score_text
from bestofk.audits.heldout.eligibility import is_anonymous
from bestofk.audits.heldout.evidence import HeldoutPanel, best_first, winner_of
from bestofk.audits.heldout.matching import match_table
from bestofk.audits.heldout.overlap import OVERLAP, SEEN, SEGMENT
from bestofk.audits.result import Figures, Finding, Severity
from bestofk.audits.sections import Stress, StressRow
from bestofk.audits.table.fitness import find_task
from bestofk.audits.table.panel import Panel, scale_factor
from bestofk.data.claims import Case
from bestofk.data.observations import clustered_se, pooled_items
from bestofk.data.records import FULL_MARKS, Floats, Results, Scale, Task

Kind = Literal["perturbation", "overlap", "segment"]
# A score taken apart, and those of its rows that would stand out if it hid something.
_Parts = tuple[Stress, Sequence[StressRow]]

MAX_CANDIDATES = 6
MAX_ROWS_IN_SENTENCE = 5
_FINDINGS: dict[Kind, tuple[str, Severity]] = {
    "perturbation": ("perturbation_drop", "warning"),
    "overlap": ("training_overlap", "warning"),
    "segment": ("uneven_segments", "note"),
}


@dataclass(frozen=True)
class _Column:
    """One task of one table, to be shown in `scale`."""

    results: Results
    task: Task
    scale: Scale

    def whole(self, candidate: str, label: str) -> list[StressRow]:
        """The candidate's row, if it has a score: from its items where they add up to that."""
        for score in self.results.scores:
            if (score.candidate, score.task_key) == (candidate, self.task.key):
                printed = score.value * scale_factor(self.task.scale, self.scale)
                for row in self.parts(candidate, None):
                    if np.isclose(row.score, printed, rtol=1e-3):
                        return [replace(row, label=label)]
                n = score.n or self.task.n
                estimate = Estimate(score.value, score.stderr and score.stderr**2)
                return [self._row(label, estimate, n, n if self.task.proportion else None)]
        return []

    def parts(self, candidate: str, group: str | None) -> list[StressRow]:
        """A row for each label that the candidate's items have in `group`, or one for them all."""
        runs = [
            run
            for run in self.results.items
            if run.task_key == self.task.key
            and candidate in run.candidates
            and (group is None or run.groups.get(group))
        ]
        if not runs:
            return []
        labels = {
            item: label
            for run in runs
            for item, label in zip(run.items, run.groups.get(group or "", ()), strict=False)
        }
        pooled, places = pooled_items(runs, [candidate]), defaultdict(list)
        for place in np.flatnonzero(~np.isnan(pooled.values[0])):
            places[labels.get(pooled.items[place], "")].append(place)
        clusters = np.array(pooled.clusters or range(len(pooled.items)))
        return [
            self._of_items(label, pooled.values[0, own], clusters[own])
            for label, own in sorted(places.items())
        ]

    def _of_items(self, label: str, values: Floats, clusters: np.ndarray) -> StressRow:
        """Items that err together count for fewer (Korn and Graubard 1998), and never for more."""
        alone, together = clustered_se(values), clustered_se(values, clusters)
        widening = max(together / alone, 1) ** 2 if alone and together else 1
        trials = len(values) / widening
        mean = Estimate(float(values.mean()), alone and alone**2 * widening, max(trials - 1, 1))
        counted = np.isin(values, (0, FULL_MARKS.get(self.task.scale or "unbounded", 0))).all()
        return self._row(label, mean, len(values), trials if counted else None)

    def _row(self, label: str, mean: Estimate, n: int | None, trials: float | None) -> StressRow:
        """`trials` is given for a share of right answers."""
        full, interval = FULL_MARKS.get(self.task.scale or "unbounded"), mean.interval
        if full and trials:
            low, high = exact_interval(mean.value / full, trials)
            interval = low * full, high * full
        factor = scale_factor(self.task.scale, self.scale)
        scaled = interval and (interval[0] * factor, interval[1] * factor)
        return StressRow(label, mean.value * factor, n, scaled)


def stress_tests(
    audit: Figures, panel: Panel, held: HeldoutPanel | None, case: Case
) -> tuple[tuple[Stress, ...], list[Finding]]:
    """For the winner first, then the baselines and the nearest rivals; findings on the winner."""
    if held is None and not case.tables("perturbed"):
        return (), []
    scale = held.scale if held else panel.scale
    shown = in_scale(audit, None if scale == audit.scale else scale)
    columns = (
        [_Column(held.panel.results, task, scale) for task in held.panel.tasks] if held else []
    )
    rescored = (name for name in best_first(panel) if not held or name in held.panel.row_of)
    names = list(dict.fromkeys([winner_of(audit, panel), *rescored]))[:MAX_CANDIDATES]
    copies = _perturbed_copies(panel, columns, case, scale)
    found = [list(_take_apart(shown, name, copies, columns)) for name in names]
    findings = _findings(found[0], (held.panel if held else panel).sign)
    return tuple(stress for own in found for stress, _ in own), list(findings)


# By task, its unchanged column where that is known, and its copies by their labels.
_Copies = dict[str, tuple[_Column | None, dict[str, _Column]]]


def _perturbed_copies(
    panel: Panel, heldout: Sequence[_Column], case: Case, scale: Scale
) -> _Copies:
    """The task that was changed may be one of the selection's."""
    own = [_Column(panel.results, task, scale) for task in panel.tasks]
    originals = {column.task: column for column in (*heldout, *own)}
    copies: _Copies = {}
    for table, results in case.tables("perturbed"):
        matched = match_table(panel, table, results)
        for task in matched.results.tasks:
            named = None if is_anonymous(task) else find_task(list(originals), task.name)
            if named is None and len(heldout or own) == 1 == len(matched.results.tasks):
                named = (heldout or own)[0].task
            name, n = (named.name, task.n or named.n) if named else (task.name, task.n)
            original, changed = copies.get(name, (None, {}))
            changed[matched.place] = _Column(matched.results, replace(task, n=n), scale)
            copies[name] = originals[named] if named and not original else original, changed
    return copies


def _take_apart(
    audit: Figures, name: str, copies: _Copies, columns: Sequence[_Column]
) -> Iterator[_Parts]:
    def stress(kind: Kind, task: str, rows: Sequence[StressRow]) -> Stress:
        return Stress(kind, name, task, tuple(rows), _sentence(audit, kind, name, task, rows))

    for task, (original, changed) in copies.items():
        if rows := [row for label, copy in changed.items() for row in copy.whole(name, label)]:
            unchanged = original.whole(name, "unchanged") if original else []
            yield stress("perturbation", task, unchanged + rows), unchanged
    for column in columns:
        if rows := column.parts(name, OVERLAP):
            seen = [row for row in rows if row.label == SEEN]
            yield stress("overlap", column.task.name, rows), seen
        if rows := column.parts(name, SEGMENT):
            yield stress("segment", column.task.name, rows), rows


def _sentence(audit: Figures, kind: Kind, name: str, task: str, rows: Sequence[StressRow]) -> str:
    def told(row: StressRow) -> str:
        score = score_text(audit, row.score)
        if kind != "overlap":
            return f"{score} ({row.label})"
        also = "also" if row.label == SEEN else "not"
        return f"{score} on the {row.n:,} items {also} in training"

    opening = f"On {task}, {name} scores"
    if kind == "overlap":
        if all(row.label != SEEN for row in rows):
            return f"No item of {task} duplicates a training row."
        return f"{opening} {' and '.join(map(told, rows))}."
    if len(rows) > MAX_ROWS_IN_SENTENCE:
        low, high = (told(end(rows, key=lambda row: row.score)) for end in (min, max))
        return f"{opening} from {low} to {high} over {len(rows):,} {kind}s."
    return f"{opening} {', '.join(map(told, rows))}."


def _findings(found: Sequence[_Parts], sign: float) -> Iterator[Finding]:
    """Where rows differ by more than their intervals; any overlap is noted."""
    for kind, (code, severity) in _FINDINGS.items():
        own = [(stress, suspect) for stress, suspect in found if stress.kind == kind and suspect]
        clear = [stress for stress, suspect in own if _stands_out(suspect, stress.rows, sign)]
        if told := clear or [stress for stress, _ in own if kind == "overlap"]:
            message = " ".join(one.sentence for one in told[:3])
            tasks = [one.task for one in told]
            yield Finding(code, severity if clear else "note", message, {"tasks": tasks})


def _stands_out(suspect: Sequence[StressRow], rows: Sequence[StressRow], sign: float) -> bool:
    """Whether one of `suspect` is better, at its worst, than one of `rows` at its best."""
    lows = [min(sign * end for end in row.interval) for row in suspect if row.interval]
    highs = [max(sign * end for end in row.interval) for row in rows if row.interval]
    return bool(lows) and max(lows) > min(highs)
