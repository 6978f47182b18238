"""Every score that a board has shown, in the order of its dates."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import pairwise

from bestofk.audits.tracking.result import EntryState
from bestofk.audits.tracking.standings import Standings
from bestofk.data.boards import Change, Snapshot

# A day, the snapshot that showed it, and the time of day if any. What shares one came together.
Moment = tuple[str, int, str]


@dataclass(eq=False)
class Posting:
    """One score of one entry, shown from `moment`. A changed score is a further posting.

    `entered` is the moment of the entry's first posting, and `earlier` the one before this.
    """

    name: str
    score: float | None
    moment: Moment
    standings: Standings
    entered: Moment
    earlier: "Posting | None"
    withdrawn: Moment | None = None
    superseded: Moment | None = None

    @property
    def date(self) -> str:
        return self.moment[0]

    @property
    def state(self) -> EntryState:
        return "withdrawn" if self.withdrawn else "changed" if self.superseded else "listed"

    @cached_property
    def merit(self) -> float:
        """The score, turned so that higher is better."""
        if self.score is None:
            return -math.inf
        return -self.score if self.standings.lower_is_better else self.score

    def is_latest(self, moment: Moment) -> bool:
        return self.moment <= moment and not (self.superseded and self.superseded <= moment)

    def is_withdrawn(self, moment: Moment) -> bool:
        return self.withdrawn is not None and self.withdrawn <= moment

    def is_shown(self, moment: Moment) -> bool:
        return self.is_latest(moment) and not self.is_withdrawn(moment)


def needed_snapshots(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """The latest, and each that holds a score which the next changed or withdrew."""
    needed = [
        snapshot
        for snapshot, following in pairwise(snapshots)
        if any(change.kind in ("changed", "withdrawn") for change in following.changes)
    ]
    return [*needed, snapshots[-1]]


def list_postings(
    snapshots: Sequence[Snapshot], by_snapshot: Mapping[int, Standings]
) -> list[Posting]:
    """`by_snapshot` holds the needed snapshots, by number."""
    changes = defaultdict(list)
    for snapshot in snapshots:
        for change in snapshot.changes:
            if change.kind != "redated":
                changes[change.candidate].append((snapshot, change))
    postings = [one for own in changes.values() for one in _of_one_entry(own, by_snapshot)]
    return sorted(postings, key=lambda posting: (posting.moment, posting.name))


def list_moments(postings: Sequence[Posting]) -> list[Moment]:
    return sorted({moment for one in postings for moment in (one.moment, one.withdrawn) if moment})


def changes_of_lead(postings: Sequence[Posting]) -> Iterator[tuple[Moment, Posting]]:
    """Each moment from which another posting leads. Of tied ones, the earliest does."""
    arrivals = defaultdict(list)
    for place, posting in enumerate(postings):
        if posting.score is not None:
            arrivals[posting.moment].append((-posting.merit, place))
    best_first: list[tuple[float, int]] = []
    leader = None
    for moment in list_moments(postings):
        for arrival in arrivals[moment]:
            heappush(best_first, arrival)
        while best_first and not postings[best_first[0][1]].is_shown(moment):
            heappop(best_first)
        if best_first and postings[best_first[0][1]] is not leader:
            leader = postings[best_first[0][1]]
            yield moment, leader


def _of_one_entry(
    changes: Sequence[tuple[Snapshot, Change]], by_snapshot: Mapping[int, Standings]
) -> Iterator[Posting]:
    posting = None
    last_seen = [snapshot.number - 1 for snapshot, _ in changes[1:]] + [max(by_snapshot)]
    for (snapshot, change), last in zip(changes, last_seen, strict=True):
        moment = _moment(snapshot.taken_at[:10], snapshot, posting)
        if posting and change.kind == "withdrawn":
            posting.withdrawn = moment
            continue
        name, standings = change.candidate, by_snapshot[last]
        stated = standings.dates[name]
        if stated and not (posting and stated == posting.standings.dates[name]):
            moment = _moment(stated, snapshot, posting)
        if posting:
            posting.superseded = moment
        entered = posting.entered if posting else moment
        posting = Posting(name, change.score, moment, standings, entered, posting)
        yield posting


def _moment(date: str, snapshot: Snapshot, earlier: Posting | None) -> Moment:
    """Nothing happens to an entry before what was already seen of it."""
    moment = (date[:10], snapshot.number, date[10:])
    if earlier is None:
        return moment
    return max(moment, ((earlier.withdrawn or earlier.moment)[0], snapshot.number, ""))
