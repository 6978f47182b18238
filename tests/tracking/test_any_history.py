"""Boards that change in every way at once."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bestofk.audits.tracking.dates import ENTERED
from bestofk.audits.tracking.history import BoardReplay, audit_history
from bestofk.audits.tracking.standings import compare_standings, read_standings
from bestofk.audits.tracking.timeline import needed_snapshots
from bestofk.data.boards import Snapshot
from bestofk.data.records import Candidate, Results, Score, Task
from tests.tracking.simulation import BOARD

ROW = st.tuples(
    st.sampled_from([None, 0.4, 0.5, 0.51, 0.7]),
    st.sampled_from(["", "2024-01-01", "2024-06-01", "2024-06-01T12:00:00", "2099-01-01"]),
)
ROWS = st.dictionaries(st.sampled_from("abcde"), ROW).filter(
    lambda rows: any(score for score, _ in rows.values())
)


def sheet_of(rows):
    results = Results(
        "test",
        candidates=tuple(Candidate(name, attributes={ENTERED: rows[name][1]}) for name in rows),
        tasks=(Task("task", n=500, scale="fraction"),),
        scores=tuple(Score(name, "task", "score", rows[name][0]) for name in rows if rows[name][0]),
    )
    return read_standings(results, BOARD)


@settings(max_examples=40)
@given(st.lists(ROWS, min_size=1, max_size=4))
def test_any_run_of_snapshots_ends_on_the_board_as_it_stands(boards):
    by_snapshot, snapshots = {}, []
    for number, rows in enumerate(boards, 1):
        by_snapshot[number] = sheet_of(rows)
        changes = compare_standings(by_snapshot.get(number - 1), by_snapshot[number])
        snapshots.append(Snapshot(number, f"2025-01-0{number}T00:00:00+00:00", "", changes))
    needed = {one.number: by_snapshot[one.number] for one in needed_snapshots(snapshots)}
    history = audit_history(BoardReplay(BOARD, snapshots, needed))
    scores = {name: score for name, (score, _) in boards[-1].items()}
    best = max(filter(None, scores.values()))
    assert {one.candidate: one.score for one in history.entries if one.state == "listed"} == scores
    assert set(history.leaders) == {name for name in scores if scores[name] == best}
    counts = [*(record.k for record in history.records), history.k]
    assert counts == sorted(counts)
    assert history.k >= len(set().union(*boards))
    assert all(one.margin > 0 for one in history.records if one.verdict == "holds")
