"""What lm-evaluation-harness's files and console tables share: sizes, groups and the default."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bestofk.data.errors import name_some
from bestofk.data.records import FULL_MARKS, Results, Score, Task, TaskKey
from bestofk.ingest.logs.fields import count
from bestofk.ingest.logs.harnesses.assembly import assemble, ranked_by
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log

Groups = Mapping[str, Sequence[str]]

# Groups that gather unrelated benchmarks, and so make no family.
_SUITES = frozenset({"all", "glue", "leaderboard", "openllm", "pythia", "super-glue-lm-eval-v1"})
# Pooling formulas differ by a few percent between versions; the faulty one by several times.
_STDERR_SLACK = 1.5


def implied_size(share: float, stderr: float | None) -> float | None:
    """The n at which right-or-wrong items give this standard error."""
    if stderr is None or not 0 < share < 1:
        return None
    return share * (1 - share) / stderr**2 + 1


def with_size(task: Task, value: float, stderr: float | None) -> Task:
    """The task with what an unrounded standard error shows: its n, and whether it is a share."""
    size = implied_size(value, stderr)
    if size is None:
        return task
    n = task.n or count(size)
    if n and abs(size - n) < 1e-3 and abs(value * n - round(value * n)) < 1e-3:
        basis = task.n_basis if task.n else "derived"
        return replace(task, n=n, n_basis=basis, scale="fraction", proportion=True)
    # Some tasks call a mean of probabilities `acc`, which shows as a smaller error.
    return replace(task, proportion=False) if task.n and size > 1.05 * task.n + 1 else task


def nest(rows: Sequence[tuple[str, int]]) -> dict[str, list[str]]:
    """Each group's members, from names and their depth of indentation in printed order."""
    groups: dict[str, list[str]] = {}
    above: list[tuple[str, int]] = []
    for name, depth in rows:
        while above and above[-1][1] >= depth:
            above.pop()
        if above:
            groups.setdefault(above[-1][0], []).append(name)
        above.append((name, depth))
    return groups


def indentation(alias: str) -> int:
    """How deep ` - humanities` or `  - formal_logic` is; 0 for a plain name."""
    name = alias.lstrip()
    return len(alias) - len(name) + 1 if name.startswith("- ") else 0


def mark_groups(report: Report, groups: Groups) -> None:
    """Make groups aggregates of their leaves, with a standard error that the leaves bear out."""
    below = {group: _below(group, groups) for group in groups}
    leaves = {group: [name for name in below[group] if name not in groups] for group in groups}
    families: dict[str, str] = {}
    scored = {name for name, _ in report.scores}
    # The outermost group that has a score names the family.
    for group in sorted(groups, key=lambda group: (group in scored, len(below[group]))):
        if group not in _SUITES and (group in scored or leaves[group] == list(groups[group])):
            families |= dict.fromkeys(leaves[group], group)
    replaced = []
    for key, task in report.tasks.items():
        if task.name in groups:
            stated = report.scores[key].stderr
            _aggregate(report, key, leaves[task.name])
            if stated and (pooled := report.scores[key].stderr) != stated:
                replaced.append(f"{task.name} {stated:.3g} -> {pooled:.3g}")
        elif task.name in families:
            report.tasks[key] = replace(task, family=families[task.name])
    if replaced:
        report.warnings.append(
            f"{report.origin}: the stderr of a group disagrees with those of its tasks, as it does "
            f"before lm-eval 0.4.2, and was recomputed from them: {name_some(replaced, 5)}."
        )


def ranked_results(log: Log, reports: Sequence[Report]) -> Results:
    """Ranked by plain accuracy where most tasks have it."""
    results = assemble(log, reports)
    tasks = [task for task in results.tasks if not task.aggregate]
    uses = Counter(task.metric for task in tasks)
    metric = max(("acc,none", "acc"), key=uses.__getitem__)
    names = {task.name for task in tasks}
    reason = f"which {uses[metric]} of {len(names)} tasks report"
    return ranked_by(log, results, metric if 2 * uses[metric] > len(names) else None, reason)


def _below(group: str, groups: Groups) -> list[str]:
    """Everything under a group, each once, even where groups hold one another."""
    found: dict[str, None] = {}
    waiting = [group]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found[name] = None
            waiting += reversed(groups.get(name, ()))
    return list(found)[1:]


def _aggregate(report: Report, key: TaskKey, leaves: list[str]) -> None:
    task, group = report.tasks[key], report.scores[key]
    keys = [part for leaf in leaves if (part := (leaf, task.metric)) in report.scores]
    sizes = [report.tasks[part].n or 0 for part in keys]
    task = replace(task, aggregate=True, parts=tuple(name for name, _ in keys), proportion=None)
    if keys and all(sizes):
        task = replace(task, n=count(sum(sizes)), n_basis="derived")
        stderr = _pooled_stderr(task, group, [report.scores[part] for part in keys], sizes)
        if stderr and not 1 / _STDERR_SLACK < (group.stderr or 0) / stderr < _STDERR_SLACK:
            report.scores[key] = replace(group, stderr=stderr)
    report.tasks[key] = task


def _pooled_stderr(task: Task, group: Score, parts: list[Score], sizes: list[int]) -> float | None:
    """The error of whichever mean of its parts the group is: weighted by size, or plain."""
    full_marks = FULL_MARKS.get(task.scale or "fraction", 1.0)
    # All right or all wrong has no error to add; any other part must state one.
    if any(part.stderr is None and part.value not in (0, full_marks) for part in parts):
        return None

    def miss(weights: Sequence[int]) -> float:
        total = sum(weight * part.value for weight, part in zip(weights, parts, strict=True))
        return abs(total / sum(weights) - group.value)

    weights = min(sizes, [1] * len(parts), key=miss)
    if miss(weights) > 0.002 * full_marks:
        return None
    errors = [weight * (part.stderr or 0) for weight, part in zip(weights, parts, strict=True)]
    return math.hypot(*errors) / sum(weights) or None
