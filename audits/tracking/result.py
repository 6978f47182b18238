"""A board's audited history. Scores are in the board's units; unknown is None."""

from dataclasses import dataclass
from typing import Literal

from bestofk.audits.audit import Audit
from bestofk.audits.result import Verdict
from bestofk.data.boards import Change
from bestofk.data.serial import Serial

EntryState = Literal["listed", "withdrawn", "changed"]


@dataclass(frozen=True)
class BoardEntry(Serial):
    """One score that the board has shown. A `changed` one has been replaced by a later score."""

    date: str
    candidate: str
    score: float | None
    state: EntryState


@dataclass(frozen=True)
class Record(Serial):
    """The figures are those of the record's audit, whose `margin` is over `against`.

    That is the record it `replaced`, or else the runner-up of its own date. `beats` is the latest
    record that it beats clearly, and `tied_with` the entries that equalled it while it stood.
    It is `inherited_from` a better score where that was withdrawn or corrected.
    """

    number: int
    date: str
    candidate: str
    score: float
    k: int
    verdict: Verdict
    replaced: BoardEntry | None
    against: str | None
    margin: float | None
    p_value: float | None
    margin_needed: float | None
    ceiling: float | None
    inflation: float | None
    interval: tuple[float, float] | None
    beats: BoardEntry | None
    tied_with: tuple[str, ...]
    state: EntryState
    sentence: str
    inherited_from: BoardEntry | None = None


@dataclass(frozen=True)
class Update(Serial):
    """What one snapshot changed."""

    snapshot: int
    taken_at: str
    new: tuple[Change, ...]
    changed: tuple[Change, ...]
    withdrawn: tuple[Change, ...]
    redated: tuple[Change, ...]


@dataclass(frozen=True, kw_only=True)
class History(Serial):
    """`standing` audits today's leader against the rest, and `leaders` share the best score.

    `unresolved_since` is the date from which no leader has been clear of its rivals. `leads`
    has each score that has led, with the date from which it did.
    """

    board: str
    source: str
    tasks: tuple[str, ...]
    k: int
    leaders: tuple[str, ...]
    unresolved_since: str | None
    headline: str = ""
    details: tuple[str, ...] = ()
    records: tuple[Record, ...]
    entries: tuple[BoardEntry, ...]
    snapshots: tuple[Update, ...]
    standing: Audit
    leads: tuple[BoardEntry, ...] = ()
