import os
import shutil
import sqlite3
from dataclasses import replace

import duckdb
import numpy as np
import pytest

from bestofk.app.workflows import claims
from bestofk.app.workflows.claim_list import list_entries
from bestofk.data.digest import results_digest
from bestofk.data.errors import StoreError
from bestofk.data.records import Candidate, Guess, ItemScores, Results, Score, Source, Spread, Task
from bestofk.data.store import migrations
from bestofk.data.store.datasets import load_results, save_results
from bestofk.data.store.listing import ListQuery
from tests.claims.builders import CLEAN, case_of
from tests.support import stored_rows

NAMES = ("'; DROP TABLE scores; --", "1.10", "1.1", 'é\u0000"\\')
RESULTS = Results(
    "csv",
    candidates=tuple(
        Candidate(name, "baseline", "pruned", 3, {"a": "1", "A": ""}) for name in NAMES
    ),
    tasks=(Task("t", "acc", "f", 2, "derived", True, "fraction", True, True, ("p",), 0.5, (0.1,)),),
    scores=tuple(
        Score(n, "t", "acc", 0.1 + 0.2, 1e-300, 2, 0.2, 2, (1.0, 2.0), (3.0,), 1) for n in NAMES
    ),
    items=(
        ItemScores(
            "t",
            "acc",
            NAMES[:2],
            ("i", "j"),
            np.array([[1.0, np.nan], [0.0, 0.25]]),
            ("c", "d"),
            "r",
            {"segment": ("x", "y")},
        ),
    ),
    spreads=(Spread("t", 0.1, 0.5, "fraction"),),
    sources=(Source("t.csv", "ab", 1, "2026-01-01T00:00:00+00:00"),),
    guesses=(Guess("g", "--flag"),),
    warnings=("w",),
)


def test_every_record_comes_back_as_it_went_in(workspace):
    with workspace.transaction() as db:
        dataset = save_results(db, RESULTS)
    with workspace.transaction() as db:
        loaded = load_results(db, dataset)
        cells = db.execute("SELECT candidate, item, cluster, value FROM item_scores").fetchall()
    assert repr(loaded) == repr(RESULTS)
    assert results_digest(loaded) == dataset
    assert {(NAMES[0], "j", "d", None), (NAMES[1], "j", "d", 0.25)} < set(cells)


def test_a_failed_transaction_leaves_nothing(workspace):
    before = stored_rows(workspace)
    with pytest.raises(ZeroDivisionError), workspace.transaction() as db:
        save_results(db, RESULTS)
        raise ZeroDivisionError
    assert stored_rows(workspace) == before


def test_a_newer_store_is_refused_by_name(cli, workspace):
    with workspace.transaction() as db:
        db.execute("UPDATE store_format SET version = 99")
    content = workspace.store_file.read_bytes()
    outcome = cli("list")
    assert outcome.status == 2
    assert f"{workspace.store_file} has format version 99" in outcome.err
    assert workspace.store_file.read_bytes() == content


@pytest.fixture
def next_version(workspace, tmp_path, monkeypatch):
    """A store of today's format, and a place for the script of the next one."""
    with workspace.transaction() as db:
        save_results(db, RESULTS)
    folder = shutil.copytree(migrations.SCHEMA_FOLDER, tmp_path / "schema")
    step = folder / f"v{migrations.FORMAT_VERSION + 1}"
    step.mkdir()
    monkeypatch.setattr(migrations, "SCHEMA_FOLDER", folder)
    monkeypatch.setattr(migrations, "FORMAT_VERSION", migrations.FORMAT_VERSION + 1)
    return step / "step.sql"


def test_a_migration_backs_up_first(workspace, next_version):
    next_version.write_text("ALTER TABLE spreads ADD COLUMN added INTEGER DEFAULT 7")
    with workspace.transaction() as db:
        assert db.execute("SELECT added FROM spreads").fetchall() == [(7,)]
    (backup,) = workspace.path.glob("*.backup")
    with duckdb.connect(backup, read_only=True) as db:
        assert "added" not in db.table("spreads").columns
        assert len(db.table("scores").fetchall()) == len(NAMES)


def test_a_failed_migration_changes_nothing(workspace, next_version, monkeypatch):
    next_version.write_text("DELETE FROM scores; SELECT * FROM no_such_table")
    with pytest.raises(StoreError):
        stored_rows(workspace)
    monkeypatch.undo()
    assert len(stored_rows(workspace)["scores"]) == len(NAMES)


def other_database(path, module):
    path.unlink()
    db = module.connect(str(path))
    db.execute("CREATE TABLE theirs (x INTEGER)")
    db.close()


def overwrite_blocks(path):
    content = path.read_bytes()
    path.write_bytes(content[:12288] + b"\x55" * (len(content) - 12288))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"not a database" * 1000),
        lambda path: path.write_bytes(path.read_bytes()[:20000]),
        overwrite_blocks,
        lambda path: other_database(path, duckdb),
        lambda path: other_database(path, sqlite3),
    ],
    ids=["empty", "text", "cut off", "blocks", "other DuckDB", "SQLite"],
)
@pytest.mark.usefixtures("stocked")
def test_a_damaged_store_gets_a_message_and_is_never_overwritten(cli, workspace, damage):
    damage(workspace.store_file)
    content = workspace.store_file.read_bytes()
    outcome = cli("audit", "genesys-350m")
    assert outcome.status == 2
    assert f"{workspace.store_file} is damaged" in outcome.err
    assert workspace.store_file.read_bytes() == content


def test_a_workspace_that_is_a_file(cli, workspace_path):
    workspace_path.write_text("")
    assert "cannot be used" in cli("list").err


@pytest.mark.usefixtures("stocked")
def test_claims_are_searched_filtered_sorted_and_paged(workspace):
    for number, n in enumerate((10, 1000, 20)):
        case = case_of(CLEAN, id=f"c{number}", quote="100% mine", noise={"n": n})
        claims.add_case(workspace, case, "test")

    def ids(**query):
        entries, total = list_entries(workspace, replace(ListQuery("0% MINE"), **query))
        return [entry.claim.id for entry in entries], total

    assert ids(sort="p_value") == (["c0", "c2", "c1"], 3)
    assert ids(sort="title", descending=False, limit=1, offset=1) == (["c1"], 3)
    assert ids(verdict="holds", heldout="none") == (["c1"], 1)
    assert ids(search="'; DROP") == ([], 0)


def test_the_workspace_exports_to_parquet(cli, tmp_path):
    folder = tmp_path / "it's here"
    files = cli("export", folder, "--json").json["files"]
    assert {f"{folder}/{name}.parquet" for name in ("scores", "item_scores", "audits")} < set(files)
    query = "SELECT value FROM read_parquet(?) WHERE candidate = 'SRN' AND task = 'WNLI'"
    assert duckdb.execute(query, [f"{folder}/scores.parquet"]).fetchall() == [(65.52,)]


def test_a_table_of_many_batches_comes_back_whole(workspace, monkeypatch):
    scores = (
        Score(
            f"m{row // 3}", f"t{row % 3}", "acc", float(row), runs=(1.0,) * (row % 2), bold=row > 7
        )
        for row in range(11)
    )
    results = replace(RESULTS, scores=tuple(scores))
    whole = results_digest(results)
    for name in ("store.rows.BATCH_ROWS", "store.datasets.BATCH_ROWS", "digest._BATCH"):
        monkeypatch.setattr(f"bestofk.data.{name}", 4)
    with workspace.transaction() as db:
        assert save_results(db, results) == whole
        assert repr(load_results(db, whole)) == repr(results)


def test_the_log_of_a_deleted_store_is_set_aside(cli, workspace):
    with workspace.transaction() as db:
        db.execute("CREATE TABLE gone (x INTEGER)")
    with duckdb.connect(workspace.store_file) as db:
        db.execute("PRAGMA disable_checkpoint_on_shutdown; INSERT INTO gone VALUES (1)")
    log = workspace.store_file.with_suffix(".duckdb.wal").read_bytes()
    workspace.store_file.unlink()
    assert cli("audit", "thornbury").status == 0
    assert [file.read_bytes() for file in workspace.path.glob("orphaned-*")] == [log]


def forbid_writing(monkeypatch):
    """File modes would not bind a test that runs as root."""
    monkeypatch.setattr("os.access", lambda path, mode, **_: not mode & os.W_OK)


def test_a_read_only_workspace_is_read_and_never_written(cli, workspace, monkeypatch):
    number = cli("file", "thornbury", "--json").json["number"]
    before = {file: file.read_bytes() for file in workspace.path.iterdir() if file.is_file()}
    forbid_writing(monkeypatch)
    assert [one["number"] for one in cli("reports", "--json").json] == [number]
    assert [one["claim"] for one in cli("list", "--json").json] == ["thornbury"]
    refused = cli("ledger", "final", "a")
    assert (refused.status, "is read-only" in refused.err) == (2, True)
    assert {
        file: file.read_bytes() for file in workspace.path.iterdir() if file.is_file()
    } == before


def test_a_read_only_store_of_an_older_format_is_read(workspace, next_version, monkeypatch):
    next_version.write_text("ALTER TABLE spreads ADD COLUMN added INTEGER DEFAULT 7")
    content = workspace.store_file.read_bytes()
    forbid_writing(monkeypatch)
    with workspace.transaction() as db:
        assert db.execute("SELECT added FROM spreads").fetchall() == [(7,)]
    assert workspace.store_file.read_bytes() == content


@pytest.mark.parametrize("command", ["ledger verify", "track update"])
def test_a_check_of_a_mistyped_workspace_fails_and_creates_nothing(cli, workspace, command):
    outcome = cli(*command.split())
    assert (outcome.status, "There is no workspace at" in outcome.err) == (2, True)
    assert not workspace.path.exists()


@pytest.mark.parametrize("command", ["ledger status", "ledger log", "ledger list", "track list"])
def test_looking_into_a_mistyped_workspace_says_so_and_creates_nothing(cli, workspace, command):
    assert "There is no workspace at" in cli(*command.split()).err
    assert not workspace.path.exists()


def test_a_store_that_this_program_holds_open_is_not_called_damaged(workspace, monkeypatch):
    monkeypatch.setattr("bestofk.data.store.workspace.FOREIGN_LOCK_SECONDS", 0)
    before = stored_rows(workspace)
    with duckdb.connect(workspace.store_file), pytest.raises(StoreError, match="held open"):
        stored_rows(workspace)
    assert stored_rows(workspace) == before


def test_readers_of_a_read_only_store_do_not_shut_each_other_out(workspace, monkeypatch):
    monkeypatch.setattr("bestofk.data.store.workspace.FOREIGN_LOCK_SECONDS", 0)
    before = stored_rows(workspace)
    monkeypatch.setattr(type(workspace), "read_only", True)
    with workspace.transaction():
        assert stored_rows(workspace) == before


def test_a_store_is_whole_and_free_between_transactions(workspace):
    with workspace.transaction() as db:
        save_results(db, RESULTS)
    assert not list(workspace.path.glob("*.wal"))
    with duckdb.connect(workspace.store_file) as db:
        assert len(db.table("scores").fetchall()) == len(NAMES)


def test_a_query_that_spills_to_disk_does_not_affect_the_next(workspace):
    with workspace.transaction() as db:
        db.execute("SET memory_limit = '30MB'")
        db.execute("CREATE TEMP TABLE big AS SELECT hash(range) FROM range(5000000)")
        assert list(workspace.path.glob("*.tmp/*"))
    with workspace.transaction() as db:
        assert db.execute("SELECT current_setting('memory_limit') LIKE '%GiB'").fetchone()[0]


def test_signs_in_a_folders_name_work_or_are_named(cli, tmp_path):
    odd = tmp_path / "o'x [1]* é\"; --"
    assert cli("audit", "five-checkpoints", "--workspace", odd).status == 0
    assert (odd / "bestofk.duckdb").exists()
    assert "with ? in its name" in cli("list", "--workspace", tmp_path / "why?").err
