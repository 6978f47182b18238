"""What a harness says about one model in one run, before runs are joined into `Results`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bestofk.data.errors import InputError
from bestofk.data.records import Role, Score, Status, Task, TaskKey
from bestofk.ingest.logs.harnesses.items import LoggedItems


@dataclass
class Report:
    """`settings` tell apart reports of one model on one task; `path` does where they do not.

    `date` is ISO 8601, and orders the candidates. `headline` is the metric that it ranks by.
    `tasks` has what this one file says of the task of each score.
    """

    origin: str
    path: str
    model: str
    settings: Mapping[str, str] = field(default_factory=dict)
    attributes: Mapping[str, str] = field(default_factory=dict)
    date: str = ""
    headline: str = ""
    status: Status = "complete"
    role: Role = "search"
    warnings: list[str] = field(default_factory=list)
    tasks: dict[TaskKey, Task] = field(default_factory=dict)
    scores: dict[TaskKey, Score] = field(default_factory=dict)
    items: dict[TaskKey, LoggedItems] = field(default_factory=dict)

    def add(self, task: Task, value: float, items: LoggedItems | None = None, **noise: Any) -> None:
        """`noise` gives further fields of the `Score`. A score that is repeated counts once."""
        key = task.key
        if key not in self.scores:
            self.tasks[key], self.scores[key] = task, Score(self.model, *key, value, **noise)
            self.items |= {key: items} if items else {}
        elif self.scores[key].value != value:
            raise InputError(
                f"{self.origin}: {task.name!r} has two scores under {task.metric!r}, "
                f"{self.scores[key].value:g} and {value:g}. Keep one."
            )

    def add_items(self, task: Task, items: LoggedItems) -> None:
        """The score of a task for which only per-item scores were logged."""
        self.add(items.shown(task), items.mean(), items, stderr=items.stderr())

    def attach(self, key: TaskKey, items: LoggedItems) -> None:
        """Put the items behind a reported score. Its own SE stands unless they cluster."""
        self.items[key] = items
        self.tasks[key] = replace(
            self.tasks[key], n=items.size, n_basis="reported", proportion=items.are_right_or_wrong()
        )
        if items.clusters or self.scores[key].stderr is None:
            self.scores[key] = replace(self.scores[key], stderr=items.stderr())
