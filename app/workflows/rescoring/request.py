"""What a user asks to have scored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bestofk.app.runners.jobs import RunOptions
from bestofk.data.progress import Progress, no_progress


@dataclass(frozen=True)
class ScoringRequest:
    """`checkpoints` maps candidates to a path or Hub address; the rest are the flags' values."""

    tasks: tuple[str, ...]
    checkpoints: Mapping[str, str] = field(default_factory=dict)
    options: RunOptions = field(default_factory=RunOptions)
    metric: str | None = None
    limit: int | None = None
    scheduler: str | None = None


@dataclass(frozen=True)
class Probes:
    """Ways to take a held-out score apart. `perturbed` pairs a label with a changed task file."""

    shifts: tuple[int, ...] = ()
    image_shape: tuple[int, ...] | None = None
    perturbed: tuple[tuple[str, str], ...] = ()
    train: str | None = None


@dataclass(frozen=True)
class Listener:
    """Takes progress and notes as they arise, since a run can last hours."""

    progress: Progress = no_progress
    note: Callable[[str], None] = lambda text: None
