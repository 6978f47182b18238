"""Stored boards: their histories, and their records as claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from bestofk.app.workflows.claims import open_case
from bestofk.audits.audit import Audit
from bestofk.audits.result import METHOD_VERSION
from bestofk.audits.tracking.history import BoardReplay, audit_history
from bestofk.audits.tracking.records import Lead, lead_case
from bestofk.audits.tracking.result import History
from bestofk.audits.tracking.standings import read_standings
from bestofk.audits.tracking.timeline import needed_snapshots
from bestofk.data.boards import Board
from bestofk.data.errors import InputError
from bestofk.data.names import find_name
from bestofk.data.progress import Progress, no_progress
from bestofk.data.store import Connection, Workspace
from bestofk.data.store import boards as store
from bestofk.data.store.datasets import load_results


@dataclass(frozen=True)
class Tracked:
    """`problem` says why the update at `checked_at` failed, if it did.

    `warnings` are those of the last reading that did not.
    """

    board: Board
    history: History
    checked_at: str
    problem: str | None
    warnings: Sequence[str]

    @property
    def warning(self) -> str | None:
        return self.problem and f"The update at {self.checked_at} failed: {self.problem}"


def board_names(workspace: Workspace) -> list[str]:
    if not workspace.exists:
        return []
    with workspace.transaction() as db:
        return store.board_names(db)


def load_replay(workspace: Workspace, name: str, board: Board | None = None) -> BoardReplay:
    """The board's snapshots, under its stored settings or those of `board`."""
    with workspace.require_existing().transaction() as db:
        board = board or store.get_board(db, name).board
        snapshots = store.load_snapshots(db, name)
        needed = {one.number: load_results(db, one.dataset) for one in needed_snapshots(snapshots)}
    by_snapshot = {number: read_standings(results, board) for number, results in needed.items()}
    return BoardReplay(board, snapshots, by_snapshot)


def open_board(workspace: Workspace, name: str, progress: Progress = no_progress) -> Tracked:
    """The stored history, made afresh if it is from an older method."""
    with workspace.require_existing().transaction() as db:
        stored = store.get_board(db, name)
    if stored.method == METHOD_VERSION:
        history = History.from_dict(stored.history)
    else:
        replay = load_replay(workspace, name)
        history = audit_history(replay, progress)
        with workspace.transaction() as db:
            if not workspace.read_only and is_current(db, replay):
                store.save_history(db, name, history.to_dict(), METHOD_VERSION)
    return Tracked(stored.board, history, stored.checked_at, stored.problem, stored.warnings)


def is_current(db: Connection, replay: BoardReplay) -> bool:
    """Whether the board is still as it was loaded, since reading and auditing run unlocked."""
    name = replay.board.name
    stored = store.get_board(db, name).board, store.load_snapshots(db, name)
    return stored == (replay.board, replay.snapshots)


def remove_board(workspace: Workspace, name: str) -> None:
    with workspace.require_existing().transaction() as db:
        store.delete_board(db, name)


def open_as_claim(
    workspace: Workspace, name: str, candidate: str | None = None, number: int | None = None
) -> Audit:
    """Store a record as a claim: the one `number`ed, or the candidate's latest.

    With neither, the claim is that today's leader is best.
    """
    replay = load_replay(workspace, name)
    lead = (
        replay.today if candidate is None and number is None else _find(replay, candidate, number)
    )
    origin = f"board:{name}:{lead.moment}:{lead.leader.name}:{bool(lead.replaced)}"
    return open_case(workspace, lead_case(replay.board, lead), origin)


def _find(replay: BoardReplay, candidate: str | None, number: int | None) -> Lead:
    numbered = dict(enumerate(replay.records, 1))
    if candidate is not None:
        holders = list(dict.fromkeys(lead.leader.name for lead in reversed(replay.records)))
        holder = find_name(candidate, holders, "record holder", field="candidate")
        numbered = {at: lead for at, lead in numbered.items() if lead.leader.name == holder}
    if number is not None and number not in numbered:
        known = ", ".join(map(str, numbered))
        raise InputError(
            f"There is no such record {number}. The records are {known} (--record).", field="record"
        )
    return numbered[max(numbered) if number is None else number]
