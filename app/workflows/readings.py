"""One side of a change, from a source that may not name its candidate or say what its rows are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from statistics import fmean

from bestofk.data.errors import InputError, name_some
from bestofk.data.merge import keep_candidates
from bestofk.data.names import find_name
from bestofk.data.observations import Observation, item_scores, mean_score, results_of_items
from bestofk.data.options import ReadOptions
from bestofk.data.records import UNNAMED_METRIC, Candidate, Guess, Results, Score, Task, TaskKey
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import benchmark_in
from bestofk.ingest.reading import READERS, read_documents
from bestofk.ingest.sources.document import Document

# So many rows under a bare `id`, or under no name at all, are items; fewer could be anything.
_MANY_ROWS = 20
_COUNTERS = ("item_run", "step")
_LARGE_BYTES = 50_000


@dataclass(frozen=True, eq=False)
class Reading:
    """One source's documents, to be read in more than one way."""

    documents: Sequence[Document]

    @cached_property
    def is_log(self) -> bool:
        return any(reader.matches(one) for one in self.documents for reader in READERS)

    def __call__(self, options: ReadOptions) -> Results:
        if len(self.documents) > 1:
            return read_documents([], options, found=self.documents)
        return read_documents(self.documents, options)


def one_candidate(read: Reading, options: ReadOptions, name: str | None, field: str) -> Results:
    """The named candidate of a source, or its only one."""
    if name is not None:
        results = read_with(read, options, [name])
        return keep_candidates(results, [find_candidate(results, name, field)])
    results = read_unnamed(read, options)
    if len(results.candidates) > 1:
        raise InputError(
            f"{results.sources[0].origin} holds several candidates: "
            f"{name_some(one.name for one in results.candidates)}. Name one (--{field}), "
            "or if they are metrics, pick one (--metric).",
            field=field,
        )
    return results


def read_unnamed(read: Reading, options: ReadOptions) -> Results:
    """As one candidate's results where a source can be read so, and else as it is read anyway."""
    if sum(len(one.content) for one in read.documents) > _LARGE_BYTES and not read.is_log:
        # So many rows are seldom candidates, and reading them as such is slow.
        with suppress(InputError):
            if len((results := _as_items(read, options)).candidates) == 1:
                return results
    kept = None
    for results in _readings(read, replace(options, items=False)):
        results = _rows_as_one(results, options) or results
        if results.items or not options.items:
            kept = results
            if results.items or not (_row_kind(results, options) or _are_right_or_wrong(results)):
                break
    if kept and not kept.items and _row_kind(kept, options) == "item":
        return _as_items(read, options)  # Its error says more than a list of rows would.
    return kept or read(options)


def _as_items(read: Reading, options: ReadOptions) -> Results:
    results = read(replace(options, items=True))
    name, *others = (one.name for one in results.candidates)
    if (
        not others
        and name != file_stem(results)
        and any(words.says(one, name) for one in _COUNTERS)
    ):
        raise InputError(f"{name!r} numbers runs or steps, and holds no scores.", field="items")
    return results


def _readings(read: Reading, options: ReadOptions) -> Iterator[Results]:
    """As told; then as per-item scores. The first error stands if neither way works."""
    try:
        results = read(options)
    except InputError as error:
        try:
            yield _as_items(read, options)
        except InputError:
            raise error from None
        return
    yield results
    if not (options.items or results.items):
        try:
            yield _as_items(read, options)
        except InputError:
            return


def read_with(read: Reading, options: ReadOptions, names: Sequence[str]) -> Results:
    """The first reading that has these candidates: they may head columns of per-item scores."""
    errors = []
    for results in _readings(read, options):
        try:
            for name, field in zip(names, ("old", "new"), strict=False):
                find_candidate(results, name, field)
        except InputError as error:
            errors.append(error)
        else:
            return results
    raise errors[0]


def find_candidate(results: Results, name: str, field: str) -> str:
    return find_name(name, [one.name for one in results.candidates], "candidate", field=field)


def file_stem(results: Results) -> str:
    origin = results.sources[0].origin if len(results.sources) == 1 else ""
    name = PurePosixPath(origin.replace("\\", "/").rpartition("!")[2]).name
    return PurePosixPath(name.removesuffix(".gz")).stem


def _row_kind(results: Results, options: ReadOptions) -> str | None:
    """`item`, `run` or `fold`, where that is what a table's rows are, and no candidates."""
    if results.plan is None or len(results.candidates) < 2:
        return None
    roles = results.plan.columns
    naming = [title for title, role in roles.items() if role in ("name", "label")]
    has_one_name = len({one.label for one in results.candidates}) == 1
    if any(words.says("item", title) for title in naming):
        return "item"
    are_pooled = any(one.runs or one.folds for one in results.scores)
    for kind in () if are_pooled else ("fold", "run"):
        if any(words.says(kind, title) for title in naming) and len(naming) == 1:
            return kind
        if kind in roles.values() and (has_one_name or not naming):
            return kind
    is_bare = all(words.says("bare_id", title) for title in naming)
    many = len(results.candidates) >= _MANY_ROWS and (is_bare or _are_right_or_wrong(results))
    is_named = any(words.says("candidate", title) for title in naming) and not is_bare
    return "item" if many or (options.items and not is_named) else None


def _are_right_or_wrong(results: Results) -> bool:
    return len(results.scores) >= _MANY_ROWS and all(one.value in (0, 1) for one in results.scores)


def _rows_as_one(results: Results, options: ReadOptions) -> Results | None:
    """A file of one candidate does not name it, so its items or runs were read as candidates."""
    kind = _row_kind(results, options)
    if kind is None or results.plan is None or _has_unread_columns(results):
        return None
    name, rows = file_stem(results) or "candidate", {one.name: one for one in results.candidates}
    by_task: dict[TaskKey, list[tuple[Candidate, Score]]] = defaultdict(list)
    for score in results.scores:
        by_task[score.task_key].append((rows[score.candidate], score))
    guess = Guess(f"Each row was read as one candidate's {kind}.")
    if kind == "item":
        stated = [replace(task, scale=options.scale) for task in results.tasks]
        if "task" not in results.plan.columns.values():
            stated = list(map(_as_metric, stated))
        matrices = [
            item_scores(task.key, {name: values}, run=run)
            for task, printed in zip(stated, results.tasks, strict=True)
            for run, values in _item_values(by_task[printed.key]).items()
        ]
        read = results_of_items(results.format, matrices, stated, name)
        return replace(read, sources=results.sources, guesses=(guess,))

    def observed(row: Candidate, score: Score, roles: Mapping[str, str]) -> Observation:
        labels = {role: row.attributes.get(title, "") for title, role in roles.items()}
        labels[kind] = labels.get(kind) or row.label
        return Observation(score.value, *(labels.get(one, "") for one in ("run", "fold", "repeat")))

    scores = tuple(
        mean_score(name, key, [observed(*cell, results.plan.columns) for cell in cells])
        for key, cells in by_task.items()
    )
    return replace(results, candidates=(Candidate(name),), scores=scores, guesses=(guess,))


def _as_metric(task: Task) -> Task:
    """Beside the same items, an unknown heading such as `hallucinated` is a metric, not a task."""
    is_known = benchmark_in(task.name) or any(
        words.says(entry, task.name) for entry in ("outcome", "lone_outcome")
    )
    return task if is_known or task.metric != UNNAMED_METRIC else replace(task, metric=task.name)


def _has_unread_columns(results: Results) -> bool:
    """Whether an id was passed over, or several columns name no metric and may be candidates."""
    assert results.plan is not None
    ids = [role for title, role in results.plan.columns.items() if words.says("bare_id", title)]
    if ids and "name" not in ids and _are_right_or_wrong(results):
        return True
    unnamed = [task for task in results.tasks if task.metric != task.name and not task.family]
    plain = any(words.says("outcome", task.name) for task in results.tasks)
    by_item = any(words.says("item", title) for title in results.plan.columns)
    return bool(unnamed) and by_item and not plain and "task" not in results.plan.columns.values()


def _item_values(cells: Sequence[tuple[Candidate, Score]]) -> dict[str, dict[str, float]]:
    """By run, then by item. Rows that repeat an item are its samples."""
    seen: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row, score in cells:
        runs = zip(score.run_labels, score.runs, strict=False) if score.run_labels else ()
        for run, value in runs or [("", score.value)]:
            seen[run][row.label or row.name].append(value)
    return {run: {item: fmean(own) for item, own in items.items()} for run, items in seen.items()}
