"""A ledger: which data made which decision, as a chain of entries that is only ever added to."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from bestofk.data.claims import Count, Section
from bestofk.data.errors import InputError
from bestofk.data.records import ClaimKind, Status

DEFAULT_LEDGER = "default"
# What the first entry names as the entry before it.
NO_HASH = "0" * 64

# Format 1 sealed what a split check covered only in its note: `Checked: rows, day ranges.`
_FORMAT_1_CHECK = re.compile(r", (.+?) (groups|ranges)(?=, |\.$)")

CrossingKind = Literal["rows", "groups", "time"]
SetRole = Literal["train", "selection", "audit"]

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]


class Noted(Section):
    """What every event may carry: a remark that has no effect on any status."""

    note: Text = ""


class Declare(Noted):
    """A set of data, and what it may be used for."""

    kind: Literal["declare"] = "declare"
    set: Name
    role: SetRole
    n: Count | None = None


class Rule(Noted):
    """How the final candidate is to be chosen."""

    kind: Literal["rule"] = "rule"
    metric: Name
    set: Name
    tasks: tuple[Name, ...] = ()
    tie_break: Text = ""
    lower_is_better: bool = False


class Look(Noted):
    """One candidate scored on one set. `decision` is the change that the score prompted.

    A try that gave no score still counts as tried. `sweep` tells apart imported searches that gave
    their tries the same names.
    """

    kind: Literal["look"] = "look"
    set: Name
    candidate: Name
    score: float | None = None
    status: Status = "complete"
    decision: Text = ""
    imported: bool = False
    sweep: int = 0


class Decision(Noted):
    """A change that was prompted by what a set showed."""

    kind: Literal["decision"] = "decision"
    set: Name
    decision: Annotated[Text, Field(min_length=1)]


class Final(Noted):
    kind: Literal["final"] = "final"
    candidate: Name


class Import(Noted):
    """The log that the next looks come from. It counts `unlisted` tries without naming them."""

    kind: Literal["import"] = "import"
    set: Name
    origin: str
    sha256: str
    looks: int
    unlisted: int = 0
    k_is_lower_bound: bool = False
    search: ClaimKind | None = None


class Scope(Section):
    """One comparison between sets: of rows by these columns, or of a column's groups or times."""

    kind: CrossingKind
    sets: tuple[str, ...]
    columns: tuple[str, ...]

    def covers(self, other: "Scope") -> bool:
        """Whether this finds all that `other` does. Rows agree more easily on fewer columns."""
        wide_enough = {*self.sets} >= {*other.sets} and {*self.columns} <= {*other.columns}
        return self.kind == other.kind and wide_enough


class SplitCheck(Noted):
    """What a check of the sets' rows found; nothing, if they were apart.

    `found_by` has the comparison behind each crossing. Entries of format 1 have no scopes.
    """

    kind: Literal["split"] = "split"
    sets: tuple[str, ...]
    crossings: tuple[str, ...] = ()
    found_by: tuple[Scope, ...] = ()
    checked: tuple[Scope, ...] = ()

    @property
    def by_column(self) -> set[tuple[str, str]]:
        """The checks of groups and times that were made, each as its kind and its column."""
        if self.checked:
            return {(one.kind, one.columns[0]) for one in self.checked if one.kind != "rows"}
        named = _FORMAT_1_CHECK.findall(self.note)
        return {("groups" if word == "groups" else "time", column) for column, word in named}


class Correction(Noted):
    """What an earlier look or final candidate should have said. That entry stays as written."""

    kind: Literal["correction"] = "correction"
    entry: Count
    candidate: Name | None = None
    score: float | None = None

    def applied_to(self, event: "Look | Final") -> "Look | Final":
        named = {} if self.candidate is None else {"candidate": self.candidate}
        scored = {} if self.score is None else {"score": self.score, "status": "complete"}
        return event.model_copy(update={**named, **scored})


Event = Declare | Rule | Look | Decision | Final | Import | SplitCheck | Correction

_EVENTS: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def parse_event(values: Mapping[str, Any]) -> Event:
    """Validate plain values, among them `kind`, as an event."""
    try:
        return _EVENTS.validate_python(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][1]) if len(problem["loc"]) > 1 else "kind"
        given = repr(problem["input"])[:80]
        missing = problem["type"] in ("missing", "string_too_short")
        cause = "is missing" if missing else f"is {given}: {problem['msg'].lower()}"
        raise InputError(f"The {name} {cause}.", field=name) from None


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """One event as stored. `hash` covers the other four fields, and so every entry before it."""

    number: int
    made_at: str
    body: str
    previous: str
    hash: str

    @property
    def is_sealed(self) -> bool:
        return self.hash == _hash(self.number, self.made_at, self.body, self.previous)

    def read(self) -> Event | None:
        """None where the body was changed into something that is no event."""
        try:
            return _EVENTS.validate_json(self.body)
        except ValidationError:
            return None


@dataclass(frozen=True)
class Head:
    """Where a ledger ends, and the roles of its sets: all that adding an entry needs."""

    length: int = 0
    hash: str = NO_HASH
    roles: Mapping[str, SetRole] = field(default_factory=dict)

    def extend(self, event: Event, made_at: str) -> tuple[LedgerEntry, "Head"]:
        values = {"kind": event.kind, **event.model_dump(exclude_defaults=True)}
        parts = (self.length + 1, made_at, json.dumps(values), self.hash)
        entry = LedgerEntry(*parts, _hash(*parts))
        declared = {event.set: event.role} if isinstance(event, Declare) else {}
        return entry, Head(entry.number, entry.hash, {**self.roles, **declared})


@dataclass(frozen=True)
class Ledger:
    """A `bundled` ledger is an example, and takes no entries."""

    name: str
    entries: tuple[LedgerEntry, ...]
    head: Head
    bundled: bool = False


def _hash(number: int, made_at: str, body: str, previous: str) -> str:
    return hashlib.sha256(f"{number}\n{made_at}\n{body}\n{previous}".encode()).hexdigest()
