"""The old and the new side of a change, from two sources or from two rows of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bestofk.app.workflows.readings import (
    Reading,
    file_stem,
    find_candidate,
    one_candidate,
    read_unnamed,
    read_with,
)
from bestofk.data.claims import Claim, amend, parse_claim
from bestofk.data.errors import InputError, name_some
from bestofk.data.merge import keep_candidates, merge_results, rename_candidates
from bestofk.data.names import fold
from bestofk.data.options import ReadOptions
from bestofk.data.records import UNNAMED_METRIC, Results, TaskKey
from bestofk.data.vocabulary import words

_ITEMS = "items"


@dataclass(frozen=True, eq=False)
class Sides:
    """`results` holds both. `identical` says that they are the same row of the same bytes."""

    results: Results
    old: str
    new: str
    identical: bool = False


def stated_claim(options: ReadOptions, changes: Mapping[str, Any]) -> Claim:
    """What is stated of the score and its noise, with `changes` as `amend` takes them."""
    fitness = {name: getattr(options, name) for name in ("metric", "lower_is_better", "scale")}
    given = {path: value for path, value in changes.items() if value not in (None, [])}
    return amend(parse_claim({"id": "change", "fitness": fitness}), given)


def rows_of_one(read: Reading, options: ReadOptions, old: str, new: str) -> Sides:
    results = read_with(read, options, [old, new])
    old, new = find_candidate(results, old, "old"), find_candidate(results, new, "new")
    if old == new:
        raise InputError(f"Both sides are {old!r}. Name two candidates (--old, --new).")
    return Sides(results, old, new)


def one_of_each(
    readings: Sequence[Reading], options: ReadOptions, names: Sequence[str | None]
) -> Sides:
    old, new = (
        one_candidate(read, options, name, field)
        for read, name, field in zip(readings, names, ("old", "new"), strict=True)
    )
    headings = [None if any(names) else _lone_heading(part) for part in (old, new)]
    # Such headings name candidates only where they differ.
    if len({fold(one) for one in headings if one}) == 1 and not options.metric:
        as_metric = replace(options, metric=headings[0] or headings[1])
        old, new = (
            read_unnamed(read, as_metric) if heading else part
            for read, heading, part in zip(readings, headings, (old, new), strict=True)
        )
    labels = [part.candidates[0].name for part in (old, new)]
    hashes = [sorted(source.sha256 for source in part.sources) for part in (old, new)]
    identical = hashes[0] == hashes[1] and (labels[0] == labels[1] or not any(names))
    if labels[0] == labels[1]:
        labels = [file_stem(part) for part in (old, new)]
    if labels[0] == labels[1] or not all(labels):
        labels = ["old", "new"]
    if old.items and new.items and all(read.is_log for read in readings) and not identical:
        both = Reading([one for read in readings for one in read.documents])(options)
        if found := _found_again(both, old, new):
            both = rename_candidates(
                keep_candidates(both, found), dict(zip(found, labels, strict=True))
            )
            return Sides(both, labels[0], labels[1])
    parts = [
        rename_candidates(part, {part.candidates[0].name: label})
        for part, label in zip(_on_shared_tasks(old, new), labels, strict=True)
    ]
    return Sides(merge_results(parts), labels[0], labels[1], identical)


def _lone_heading(results: Results) -> str | None:
    """The name of a candidate that may as well be a metric: a lone column's, or a lone key."""
    if {task.metric for task in results.tasks} != {UNNAMED_METRIC}:
        return None
    is_a_column = results.items and any(guess.flag == "--metric" for guess in results.guesses)
    titles = results.plan.columns if results.plan and results.format in ("json", "yaml") else {}
    is_a_key = len(results.tasks) == 1 and any(
        role == "name" and not words.names_a_label(title) for title, role in titles.items()
    )
    return results.candidates[0].name if is_a_column or is_a_key else None


def _found_again(both: Results, old: Results, new: Results) -> list[str]:
    """The sides' names in their logs read together, which pairs shuffled items by their content.

    Namesakes are then told apart, so they are known by their scores, and else by their dates.
    """
    scores: dict[str, dict[TaskKey, float]] = {one.name: {} for one in both.candidates}
    for score in both.scores:
        scores[score.candidate][score.task_key] = score.value
    found: list[str] = []
    for part in (old, new):
        own = {score.task_key: score.value for score in part.scores}
        same = [name for name in scores if scores[name] == own and name not in found]
        found += sorted(same, key=lambda name: name != part.candidates[0].name)[:1]
    return found if len(found) == 2 else []


def _on_shared_tasks(old: Results, new: Results) -> list[Results]:
    """Items that name no task are listed under their file's name, which is no difference."""
    parts = [old, new]
    names = [{task.name for task in part.tasks} for part in parts]
    if all(part.items and len(own) == 1 for part, own in zip(parts, names, strict=True)):
        metrics = {task.metric for part in parts for task in part.tasks}
        is_plain = len(old.tasks) == len(new.tasks) == 1 and all(
            words.says("outcome", one) for one in metrics
        )
        named = [
            name
            for part, own in zip(parts, names, strict=True)
            for name in own - {file_stem(part), _ITEMS, *(task.metric for task in part.tasks)}
        ]
        if len(set(named)) < 2 and {one.key for one in old.tasks} != {one.key for one in new.tasks}:
            metric = UNNAMED_METRIC if is_plain and len(metrics) > 1 else None
            parts = [_as_task(part, next(iter(named), _ITEMS), metric) for part in parts]
    if not {task.key for task in parts[0].tasks} & {task.key for task in parts[1].tasks}:
        first, second = (
            name_some(dict.fromkeys(" ".join(dict.fromkeys(one.key)) for one in part.tasks), 4)
            for part in parts
        )
        raise InputError(
            f"The two sides have no task and metric in common: the old has {first}, and the new "
            f"has {second}."
        )
    return parts


def _as_task(results: Results, name: str, metric: str | None) -> Results:
    return replace(
        results,
        tasks=tuple(replace(one, name=name, metric=metric or one.metric) for one in results.tasks),
        scores=tuple(
            replace(one, task=name, metric=metric or one.metric) for one in results.scores
        ),
        items=tuple(replace(one, task=name, metric=metric or one.metric) for one in results.items),
        default_tasks=(),
        default_metric=metric or results.default_metric,
    )
