"""Per-item scores as a harness logs them, and lined up so that a column is one question."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TypeVar

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.observations import clustered_se, item_scores
from bestofk.data.records import ItemScores, Scale, Task, TaskKey
from bestofk.ingest.logs.fields import Fields, mapping, text
from bestofk.ingest.logs.log import Log

T = TypeVar("T")

# A few questions of a real benchmark occur twice. Where many do, content cannot tell them apart.
_LEAST_DISTINCT = 0.9


@dataclass
class LoggedItems:
    """Per-item scores by run, then by item. `fingerprints` identify an item's content."""

    runs: dict[str, dict[str, float]] = field(default_factory=dict)
    clusters: dict[str, str] = field(default_factory=dict)
    fingerprints: dict[str, str] = field(default_factory=dict)

    def add(
        self, item: str, value: float, run: str = "", cluster: str = "", fingerprint: str = ""
    ) -> None:
        self.runs.setdefault(run, {})[item] = value
        if cluster:
            self.clusters[item] = cluster
        if fingerprint:
            self.fingerprints[item] = fingerprint

    @property
    def size(self) -> int:
        return len(set().union(*self.runs.values()))

    def shown(self, task: Task) -> Task:
        """The task with the size and the scale that the items show."""
        is_share = self.are_right_or_wrong()
        scale: Scale | None = "fraction" if is_share else None
        return replace(task, n=self.size, scale=scale, proportion=is_share)

    def by_item(self) -> dict[str, float]:
        """Each item's mean over its runs."""
        values: dict[str, list[float]] = {}
        for scores in self.runs.values():
            for item, value in scores.items():
                values.setdefault(item, []).append(value)
        return {item: fmean(repeats) for item, repeats in values.items()}

    def mean(self) -> float:
        return fmean(self.by_item().values())

    def averages_to(self, value: float, tolerance: float = 1e-6) -> bool:
        return bool(self.runs) and math.isclose(self.mean(), value, abs_tol=tolerance)

    def are_right_or_wrong(self) -> bool:
        return all(value in (0, 1) for run in self.runs.values() for value in run.values())

    def stderr(self) -> float | None:
        scores = self.by_item()
        clusters = [self.clusters.get(item, item) for item in scores] if self.clusters else None
        return clustered_se(list(scores.values()), clusters)

    def relabelled(self, names: Mapping[str, str]) -> "LoggedItems":
        """The items in `names`, under their new ids."""

        def renamed(by_item: Mapping[str, T]) -> dict[str, T]:
            return {names[item]: one for item, one in by_item.items() if item in names}

        runs = {run: renamed(scores) for run, scores in self.runs.items()}
        return LoggedItems(runs, renamed(self.clusters), renamed(self.fingerprints))


def cluster_of(sample: Fields, holder: str, key: str, place: str) -> str:
    """The label under `key` in a sample's metadata, which is called `holder`. Empty for no key."""
    label = text(mapping(sample, holder).get(key)) if key else ""
    if key and not label:
        raise InputError(
            f"{place} has no {key!r} in its {holder} to cluster by. Name another field with "
            "--clusters.",
            field="clusters",
        )
    return label


def paired_items(task: TaskKey, logged: Mapping[str, LoggedItems], log: Log) -> list[ItemScores]:
    """One matrix for each run or epoch."""
    if changed := _changed_item(logged.values()):
        by_content = _by_content(logged)
        outcome = "were paired by content" if by_content else "cannot be paired and were left out"
        log.warn(
            f"Item {changed} of {task[0]!r} is another question for some candidates, so per-item "
            f"scores {outcome}."
        )
        logged = by_content
    # Logs list items as they finished, so their order means nothing.
    ids = {item for items in logged.values() for run in items.runs.values() for item in run}
    order = sorted(ids, key=lambda item: (len(item), item))
    runs = dict.fromkeys(run for items in logged.values() for run in items.runs)
    cells = len(logged) * len(order) * len(runs)
    limits.require_within(cells, limits.MAX_ITEM_CELLS, "per-item scores", task[0])
    clusters = {item: label for items in logged.values() for item, label in items.clusters.items()}
    return [
        item_scores(
            task,
            {name: items.runs[run] for name, items in logged.items() if run in items.runs},
            clusters,
            run if len(runs) > 1 else "",
            order,
        )
        for run in runs
    ]


def _changed_item(logged: Iterable[LoggedItems]) -> str | None:
    seen: dict[str, str] = {}
    for items in logged:
        for item, fingerprint in items.fingerprints.items():
            if seen.setdefault(item, fingerprint) != fingerprint:
                return item
    return None


def _by_content(logged: Mapping[str, LoggedItems]) -> dict[str, LoggedItems]:
    """The items of shuffled logs under ids made from their content; empty where that fails."""
    relabelled = {}
    for name, items in logged.items():
        copies: Counter[str] = Counter()
        ids = {}
        for item, fingerprint in items.fingerprints.items():
            copies[fingerprint] += 1
            ids[item] = f"{fingerprint[:16]}-{copies[fingerprint]}"
        if items.by_item().keys() - ids.keys() or len(copies) < _LEAST_DISTINCT * len(ids):
            return {}
        relabelled[name] = items.relabelled(ids)
    questions = [set(items.fingerprints) for items in relabelled.values()]
    shared = set.intersection(*questions)
    return relabelled if 2 * len(shared) >= min(map(len, questions)) else {}
