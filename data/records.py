"""Results as understood: what every reader returns, the store keeps and audits read.

Values stay in the units of their source. Unknown is None, never 0 or NaN; only the matrix in
`ItemScores` uses NaN, for a missing cell.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from bestofk.data.plans import TablePlan

Floats = NDArray[np.float64]
T = TypeVar("T")

Basis = Literal["reported", "derived", "assumed"]
ClaimKind = Literal["leaderboard", "search", "checkpoints"]
Role = Literal["search", "baseline", "reference"]
Scale = Literal["fraction", "percent", "unbounded"]
Split = Literal["train", "validation", "test"]
Status = Literal["complete", "pruned", "failed", "unfinished"]

# What is asserted of the winner: a better average, a lead on most tasks or on every task, or being
# no worse than a tolerance.
Hypothesis = Literal["average", "most-tasks", "every-task", "parity"]

# The data that picked the winner: the reported set itself, or a separate validation set.
ChosenOn = Literal["test", "validation"]

# A task's name and metric, which together identify a column of scores.
TaskKey = tuple[str, str]

# A row and a column of a grid as printed, counted from 0.
CellPlace = tuple[int, int]

# The metric of a column whose header names a benchmark and no metric.
UNNAMED_METRIC = "score"

FULL_MARKS: dict[Scale, float] = {"fraction": 1.0, "percent": 100.0}


@dataclass(frozen=True)
class Resolved(Generic[T]):
    """A value with its basis. One that is not `sure` cannot carry `holds`; `reason` says why."""

    value: T
    basis: Basis
    reason: str = ""
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Source:
    """A file or download. `read_at` is an ISO 8601 time in UTC."""

    origin: str
    sha256: str
    size: int
    read_at: str


@dataclass(frozen=True, slots=True)
class Candidate:
    """One thing that was scored. Its name is unique within its `Results`.

    A candidate whose status is not `complete` counts as tried and cannot win. `tries` is above 1
    where the row is itself a best of several. `attributes` keeps what is no score: settings,
    section, marks, `date`. `label` is the name as printed, where `name` had to add to it, and
    `block` the printed heading of the rows that it stands among.
    """

    name: str
    role: Role = "search"
    status: Status = "complete"
    tries: int = 1
    attributes: Mapping[str, str] = field(default_factory=dict)
    label: str = ""
    block: str = ""


@dataclass(frozen=True, slots=True)
class Task:
    """One column of scores: a task under one metric.

    `family` is shared by subtasks of one benchmark, and empty for a task that stands alone.
    `proportion` is True where the score is known to be a share of items, False where it is known
    not to be (F1, AUC, loss). An `aggregate` is a printed average or group, never averaged again;
    `parts` names its tasks where the source does. `chance` and `constant_scores` (what always
    giving one label scores) are in the column's units. `headers` is the printed header from its
    group down, and `split` what it says of the data.
    """

    name: str
    metric: str = UNNAMED_METRIC
    family: str = ""
    n: int | None = None
    n_basis: Basis = "reported"
    lower_is_better: bool | None = None
    scale: Scale | None = None
    proportion: bool | None = None
    aggregate: bool = False
    parts: tuple[str, ...] = ()
    chance: float | None = None
    constant_scores: tuple[float, ...] = ()
    headers: tuple[str, ...] = ()
    split: Split | None = None

    @property
    def key(self) -> TaskKey:
        return (self.name, self.metric)


@dataclass(frozen=True, slots=True)
class Score:
    """One candidate's finite score on one task.

    `stderr` is the standard error over items and `sd` the standard deviation over training runs,
    `run_count` of them where known; a published 0 is stored as None. `runs` and `folds` hold the
    single values behind a mean. Where the source labels them, `run_labels` has one label a run,
    and `fold_labels` and `repeat_labels` one a fold. `interval` is a published 95% interval.
    `decimals` is the number of digits printed, for rounded sources, and `cell` where they stand.
    """

    candidate: str
    task: str
    metric: str
    value: float
    stderr: float | None = None
    n: int | None = None
    sd: float | None = None
    run_count: int | None = None
    runs: tuple[float, ...] = ()
    folds: tuple[float, ...] = ()
    decimals: int | None = None
    bold: bool = False
    run_labels: tuple[str, ...] = ()
    fold_labels: tuple[str, ...] = ()
    repeat_labels: tuple[str, ...] = ()
    interval: tuple[float, float] | None = None
    cell: CellPlace | None = None

    @property
    def task_key(self) -> TaskKey:
        return (self.task, self.metric)


@dataclass(frozen=True, slots=True)
class Spread:
    """The standard deviation of a task's scores over a whole population of candidates."""

    task: str
    sd: float
    mean: float | None = None
    scale: Scale | None = None


@dataclass(frozen=True, slots=True, eq=False)
class ItemScores:
    """Per-item scores on one task: candidates x items, NaN where a cell is missing.

    Repeated runs are further `ItemScores` of the same task, told apart by `run`. `clusters` has
    one label an item, as has each of `groups`: `segment`, and `overlap` (`seen` in training or
    `unseen`).
    """

    task: str
    metric: str
    candidates: tuple[str, ...]
    items: tuple[str, ...]
    values: Floats
    clusters: tuple[str, ...] | None = None
    run: str = ""
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def task_key(self) -> TaskKey:
        return (self.task, self.metric)

    def with_rows(self, rows: Sequence[int]) -> "ItemScores":
        names = tuple(self.candidates[row] for row in rows)
        if names == self.candidates:
            return self
        return replace(self, candidates=names, values=self.values[list(rows)])


@dataclass(frozen=True, slots=True)
class Guess:
    """Something that a reader decided without being told, and the flag that overrides it.

    A `close_call` could have gone the other way, and is put to the user as a question.
    """

    message: str
    flag: str | None = None
    close_call: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Results:
    """Everything understood from one or more sources.

    Every score names a listed candidate and task, and every `ItemScores` has its means in
    `scores`. `logged_k` is set where the source is a search's own log, and so gives k;
    `k_is_lower_bound` where that log may be cut short or hides looks. `default_metric` is what the
    source itself ranks by, in the columns `default_tasks` where it ranks by only some, and
    `recorded_winner` the candidate that it says was picked. `plan` is how a single table was
    read; it is not stored.
    """

    format: str
    candidates: tuple[Candidate, ...] = ()
    tasks: tuple[Task, ...] = ()
    scores: tuple[Score, ...] = ()
    items: tuple[ItemScores, ...] = ()
    spreads: tuple[Spread, ...] = ()
    sources: tuple[Source, ...] = ()
    kind: ClaimKind | None = None
    logged_k: int | None = None
    k_is_lower_bound: bool = False
    default_metric: str | None = None
    recorded_winner: str | None = None
    caption: str = ""
    guesses: tuple[Guess, ...] = ()
    warnings: tuple[str, ...] = ()
    default_tasks: tuple[str, ...] = ()
    plan: "TablePlan | None" = None

    @property
    def tried(self) -> int:
        """How many tries the source shows, pruned and failed ones included."""
        if self.logged_k is not None:
            return self.logged_k
        return sum(candidate.tries for candidate in self.candidates)
