"""Several sets of results as one, with nothing overwritten."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Candidate, Results, Score, Task, TaskKey

T = TypeVar("T")


def rename_candidates(results: Results, names: Mapping[str, str]) -> Results:
    """The same results with the candidates in `names` renamed."""

    def new(name: str) -> str:
        return names.get(name, name)

    return replace(
        results,
        candidates=tuple(replace(one, name=new(one.name)) for one in results.candidates),
        scores=tuple(replace(one, candidate=new(one.candidate)) for one in results.scores),
        items=tuple(
            replace(block, candidates=tuple(map(new, block.candidates))) for block in results.items
        ),
        recorded_winner=results.recorded_winner and new(results.recorded_winner),
    )


def keep_candidates(results: Results, names: Iterable[str]) -> Results:
    """The results of these candidates alone; the log's own count no longer applies."""
    kept = set(names)
    blocks = (
        block.with_rows(rows)
        for block in results.items
        if (rows := [row for row, name in enumerate(block.candidates) if name in kept])
    )
    return replace(
        results,
        candidates=tuple(one for one in results.candidates if one.name in kept),
        scores=tuple(one for one in results.scores if one.candidate in kept),
        items=tuple(blocks),
        logged_k=None,
        recorded_winner=results.recorded_winner if results.recorded_winner in kept else None,
    )


def merge_results(parts: Sequence[Results]) -> Results:
    """Join by name. A candidate scored differently on one task in two parts is kept twice."""
    if len(parts) == 1:
        return parts[0]
    parts, warnings = _separate_clashes(parts)
    candidates: dict[str, Candidate] = {}
    scores: dict[tuple[str, TaskKey], Score] = {}
    for part in parts:
        for candidate in part.candidates:
            candidates.setdefault(candidate.name, candidate)
        for score in part.scores:
            scores.setdefault((score.candidate, score.task_key), score)
    counts = [part.logged_k for part in parts if part.logged_k is not None]
    unlisted = sum(part.tried - sum(one.tries for one in part.candidates) for part in parts)
    listed = sum(candidate.tries for candidate in candidates.values())
    return Results(
        format="+".join(_distinct(part.format for part in parts)),
        candidates=tuple(candidates.values()),
        tasks=_merge_tasks(parts),
        scores=tuple(scores.values()),
        items=tuple(block for part in parts for block in part.items),
        spreads=_distinct(spread for part in parts for spread in part.spreads),
        sources=_distinct(source for part in parts for source in part.sources),
        kind=_agreed(part.kind for part in parts),
        logged_k=listed + unlisted if counts else None,
        k_is_lower_bound=any(part.k_is_lower_bound for part in parts),
        default_metric=_agreed(part.default_metric for part in parts),
        default_tasks=_agreed(part.default_tasks or None for part in parts) or (),
        caption=_agreed(part.caption or None for part in parts) or "",
        guesses=_distinct(guess for part in parts for guess in part.guesses),
        warnings=_distinct([*(text for part in parts for text in part.warnings), *warnings]),
    )


def _distinct(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(values))


def _agreed(values: Iterable[T | None]) -> T | None:
    stated = _distinct(value for value in values if value is not None)
    return stated[0] if len(stated) == 1 else None


def _labels(parts: Sequence[Results]) -> list[str]:
    """A short label for each part: its file's name, else its path, else its place in order."""
    origins = [part.sources[0].origin if part.sources else "" for part in parts]
    for labels in ([PurePosixPath(origin).name for origin in origins], origins):
        if all(labels) and len(set(labels)) == len(labels):
            return labels
    return [f"source {number}" for number in range(1, len(parts) + 1)]


def _separate_clashes(parts: Sequence[Results]) -> tuple[Sequence[Results], list[str]]:
    first: dict[tuple[str, TaskKey], float] = {}
    clashing = {
        score.candidate
        for part in parts
        for score in part.scores
        if first.setdefault((score.candidate, score.task_key), score.value) != score.value
    }
    # Each search numbers its own trials, so a shared name there is no shared candidate.
    searches = {
        tuple(source.sha256 for source in part.sources): part
        for part in parts
        if part.kind == "search" and part.logged_k is not None
    }
    trials = Counter(one.name for part in searches.values() for one in part.candidates)
    clashing |= {name for name, count in trials.items() if count > 1}
    if not clashing:
        return parts, []
    renamed = [
        rename_candidates(part, {name: f"{name} ({label})" for name in clashing})
        for part, label in zip(parts, _labels(parts), strict=True)
    ]
    return renamed, [
        "Two sources have different scores or trials under one name "
        f"({name_some(sorted(clashing), 3)}), so each source's row is a candidate of its own."
    ]


def _merge_tasks(parts: Sequence[Results]) -> tuple[Task, ...]:
    tasks: dict[TaskKey, Task] = {}
    for part in parts:
        for task in part.tasks:
            known = tasks.setdefault(task.key, task)
            if known.scale and task.scale and known.scale != task.scale:
                raise InputError(
                    f"{task.name!r} is {known.scale} in one source and {task.scale} in another. "
                    "Convert one, or give --scale if they are the same.",
                    field="scale",
                )
            if known.n is None and task.n is not None:
                tasks[task.key] = replace(known, n=task.n, n_basis=task.n_basis)
    return tuple(tasks.values())
