"""Adding a board and taking its snapshots. Each is stored with its history, or not at all."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from bestofk.app.workflows.tracking.boards import is_current, load_replay, open_board
from bestofk.app.workflows.tracking.reading import read_board
from bestofk.audits.result import METHOD_VERSION
from bestofk.audits.tracking.history import BoardReplay, audit_history
from bestofk.audits.tracking.identity import with_known_names
from bestofk.audits.tracking.result import History, Record
from bestofk.audits.tracking.standings import read_standings
from bestofk.audits.tracking.wording import update_lines
from bestofk.data.boards import Board, Change
from bestofk.data.claims import Noise, parse_claim
from bestofk.data.clock import now
from bestofk.data.digest import results_digest
from bestofk.data.errors import InputError, StoreError
from bestofk.data.files import without_home
from bestofk.data.options import ReadOptions
from bestofk.data.progress import Progress, no_progress
from bestofk.data.records import Guess, Results
from bestofk.data.store import Connection, Workspace
from bestofk.data.store import boards as store
from bestofk.data.store.datasets import save_results
from bestofk.ingest.sources.loading import is_remote
from bestofk.ingest.sources.remote import without_credentials


@dataclass(frozen=True)
class BoardReading:
    """What one reading of a board did. `records` are those that it added to the history."""

    board: str
    status: Literal["updated", "unchanged", "failed"]
    lines: tuple[str, ...]
    snapshot: int | None = None
    new: tuple[Change, ...] = ()
    changed: tuple[Change, ...] = ()
    withdrawn: tuple[Change, ...] = ()
    redated: tuple[Change, ...] = ()
    records: tuple[Record, ...] = ()
    warnings: tuple[str, ...] = ()
    problem: str | None = None


def describe_board(
    name: str,
    source: str,
    options: ReadOptions,
    *,
    dates: str | None = None,
    n: int | None = None,
    se: float | None = None,
    proportion: bool = False,
    tasks: Sequence[str] = (),
) -> Board:
    if not re.fullmatch(r"\w[\w .+-]{0,79}", name):
        raise InputError(
            f"A board's name is up to 80 letters, digits, spaces, dots and dashes, not {name!r}.",
            field="name",
        )
    source = _lasting(source, "source")
    fitness = {"metric": options.metric, "lower_is_better": options.lower_is_better}
    claim = parse_claim(
        {
            "id": "board",
            "tables": [{"source": without_home(source), **asdict(options)}],
            "fitness": {**fitness, "scale": options.scale, "tasks": tasks},
            "noise": {"n": n, "se": se, "proportion": proportion},
        }
    )
    return Board(
        name=name,
        source=source,
        table=claim.tables[0],
        dates=_lasting(dates, "dates") if dates else None,
        fitness=claim.fitness,
        noise=claim.noise,
    )


def _lasting(source: str, field: str) -> str:
    """A source that an update finds again, from whatever folder it is run in."""
    if source.strip() in ("", "-"):
        raise InputError("Give a file, folder or address that can be read again.", field=field)
    if is_remote(source) and without_credentials(source) != source.partition("#")[0]:
        raise InputError(
            "The address holds credentials or a token, which are never stored, so an update could "
            "not use them. Track a github: address with BESTOFK_GITHUB_TOKEN set, or a file that "
            "your own job downloads.",
            field=field,
        )
    return source if is_remote(source) else str(Path(source).absolute())


def add_board(workspace: Workspace, board: Board, progress: Progress = no_progress) -> BoardReading:
    with workspace.transaction() as db:
        _require_untracked(db, board.name)
    results, warnings = read_board(board, progress)
    standings = read_standings(results, board)
    fitness = board.fitness.model_copy(
        update={"tasks": standings.tasks, "metric": standings.metric}
    )
    board = board.model_copy(update={"fitness": fitness})
    replay = BoardReplay(board).with_reading(standings, now(), results_digest(results))
    history = audit_history(replay, progress)
    with workspace.transaction() as db:
        _require_untracked(db, board.name)
        store.add_board(db, board)
        _save_reading(db, replay, results, warnings, is_new=True)
        store.save_history(db, board.name, history.to_dict(), METHOD_VERSION)
    return _updated(history, (), [*warnings, *_guesses(results.guesses)])


def _save_reading(
    db: Connection, replay: BoardReplay, results: Results, warnings: Sequence[str], is_new: bool
) -> None:
    close_calls = _guesses(one for one in results.guesses if one.close_call)
    store.note_reading(db, replay.board.name, [*warnings, *close_calls])
    if is_new:
        save_results(db, results)
        store.add_snapshot(db, replay.board.name, replay.snapshots[-1])


def _guesses(guesses: Iterable[Guess]) -> list[str]:
    return [one.message + (f" ({one.flag})" if one.flag else "") for one in guesses]


def _require_untracked(db: Connection, name: str) -> None:
    if name in store.board_names(db):
        raise InputError(
            f"{name!r} is tracked already. Update it (bestofk track update), or stop tracking it "
            "to free the name (bestofk track remove).",
            field="name",
        )


def update_board(workspace: Workspace, name: str, progress: Progress = no_progress) -> BoardReading:
    """Read the board again. A source that cannot be read leaves the history as it was."""
    before = load_replay(workspace, name)
    try:
        return _update(workspace, before, None, progress)
    except StoreError:
        raise
    except InputError as error:
        with workspace.transaction() as db:
            store.note_failure(db, name, str(error))
        line = f"{name}: the update failed, and the history is kept. {error}"
        return BoardReading(name, "failed", (line,), problem=str(error))


def revise_board(
    workspace: Workspace, name: str, changes: Mapping[str, Any], progress: Progress = no_progress
) -> BoardReading:
    """Change a board's `dates`, `lower_is_better` or a key of its noise, and audit it again.

    Only new dates have the board read again. If that fails, nothing changes.
    """
    return _update(workspace, load_replay(workspace, name), changes, progress)


def _revised(board: Board, changes: Mapping[str, Any]) -> Board:
    figures = {key: value for key, value in changes.items() if key in Noise.model_fields}
    noise = parse_claim({"id": "board", "noise": board.noise.model_dump() | figures}).noise
    lower = {"lower_is_better": changes.get("lower_is_better", board.fitness.lower_is_better)}
    dates = changes.get("dates", board.dates)
    settings = {
        "noise": noise,
        "fitness": board.fitness.model_copy(update=lower),
        "table": board.table.model_copy(update=lower),
        "dates": dates and _lasting(dates, "dates"),
    }
    return board.model_copy(update=settings)


def _update(
    workspace: Workspace, before: BoardReplay, changes: Mapping[str, Any] | None, progress: Progress
) -> BoardReading:
    """With `changes` to the settings, or else with a new reading. Nothing is locked meanwhile."""
    board = before.board if changes is None else _revised(before.board, changes)
    after = before if board == before.board else load_replay(workspace, board.name, board)
    must_read = changes is None or board.dates != before.board.dates
    results, warnings = read_board(board, progress) if must_read else (None, [])
    if results is not None:
        results = with_known_names(results, after.by_snapshot[len(after.snapshots)].results)
        after = after.with_reading(read_standings(results, board), now(), results_digest(results))
    is_new = after.snapshots != before.snapshots
    known = open_board(workspace, board.name, progress).history.records if is_new else ()
    history = None if after is before else audit_history(after, progress)
    with workspace.transaction() as db:
        if (current := is_current(db, before)) and results is not None:
            _save_reading(db, after, results, warnings, is_new)
        if current and history is not None:
            store.save_settings(db, board)
            store.save_history(db, board.name, history.to_dict(), METHOD_VERSION)
    if not current:
        # Another update got in first.
        return _update(workspace, load_replay(workspace, board.name), changes, progress)
    if history is not None and is_new:
        return _updated(history, known, warnings)
    lines = (history.headline, *history.details) if history else (f"{board.name}: unchanged.",)
    return BoardReading(board.name, "unchanged", lines)


def _updated(history: History, known: Sequence[Record], warnings: Sequence[str]) -> BoardReading:
    update, old = history.snapshots[-1], {(one.candidate, one.score) for one in known}
    records = tuple(one for one in history.records if (one.candidate, one.score) not in old)
    return BoardReading(
        board=history.board,
        status="updated",
        lines=tuple(update_lines(history, update, records)),
        snapshot=update.snapshot,
        new=update.new,
        changed=update.changed,
        withdrawn=update.withdrawn,
        redated=update.redated,
        records=records,
        warnings=tuple(warnings),
    )
