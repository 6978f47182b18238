"""Killed processes, a full disk and many writers: all of an operation, or none of it."""

import signal
import subprocess
import sys

import httpx
import numpy as np
import pytest

from bestofk.app.workflows.filing import list_filings
from tests.browser import serving
from tests.claims.builders import CLEAN, matrix_csv
from tests.support import stored_rows

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")

# Runs a command, and dies without warning just after the named function has done its work.
DIE_AFTER = """
import importlib, os, signal, sys
from bestofk.app.cli import run
module, name = importlib.import_module(sys.argv[1]), sys.argv[2]
real = getattr(module, name)
def dying(*arguments, **keywords):
    real(*arguments, **keywords)
    os.kill(os.getpid(), signal.SIGKILL)
setattr(module, name, dying)
run(sys.argv[3:])
"""


def killed_after(function, *command):
    module, _, name = f"bestofk.{function}".rpartition(".")
    done = subprocess.run([sys.executable, "-c", DIE_AFTER, module, name, *map(str, command)])
    assert done.returncode == -signal.SIGKILL


@pytest.fixture
def matrix(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text(matrix_csv(np.random.default_rng(0).random((40, 4000)).round(6)))
    return path


@pytest.mark.parametrize(
    "step", ["data.store.datasets.insert_rows", "data.store.claims.save_claim"]
)
def test_a_killed_ingest_leaves_nothing(cli, workspace, matrix, step):
    before = stored_rows(workspace)
    killed_after(step, "ingest", matrix, "--items")
    assert stored_rows(workspace) == before
    assert cli("ingest", matrix, "--items", "--json").json["changed"]


def test_a_kill_while_the_store_is_created(cli, matrix):
    killed_after("data.store.migrations.create", "ingest", matrix, "--items")
    assert cli("ingest", matrix, "--items", "--json").json["changed"]


def test_a_killed_filing_uses_no_number(cli, workspace):
    killed_after("data.store.filings.add_filing", "file", "genesys-350m")
    assert list_filings(workspace) == []
    assert cli("file", "genesys-350m", "--json").json["number"] == 1


def test_a_full_disk_stores_nothing(cli, workspace, matrix):
    import resource

    before = stored_rows(workspace)

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    command = [sys.executable, "-m", "bestofk.app", "ingest", matrix, "--items"]
    done = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert done.returncode == 2
    assert "is full" in done.stderr
    assert stored_rows(workspace) == before
    assert cli("ingest", matrix, "--items").status == 0


# The writers are forked from a program that has used a store, as a training script's workers are.
WRITERS = """
import multiprocessing, sys
from bestofk.app.cli import run
audit = ["audit", sys.argv[1], "--n", "1000"]
def write(writer):
    return [run([*audit, "--name", f"w{writer}-{number}"]) for number in range(3)]
assert run([*audit, "--workspace", sys.argv[2]]) == 0
with multiprocessing.get_context("fork").Pool(8) as pool:
    assert pool.map(write, range(8), chunksize=1) == [[0, 0, 0]] * 8
"""


def test_eight_writers_and_an_open_dashboard_lose_nothing(cli, workspace, tmp_path):
    table = tmp_path / "board.csv"
    table.write_text(CLEAN)
    command = [sys.executable, "-c", WRITERS, table, tmp_path / "another"]
    with serving(workspace) as address, httpx.Client(timeout=120, trust_env=False) as client:
        writers = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while writers.poll() is None:
            client.get(f"{address}/download/claims.csv").raise_for_status()
    assert writers.returncode == 0
    stored = {one["claim"] for one in cli("list", "--json").json}
    assert {f"w{writer}-{number}" for writer in range(8) for number in range(3)} <= stored


INTERRUPTED = """
import os, signal, sys, threading
from bestofk.app.cli import main
from bestofk.data.store import boards
def endless(db):
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    db.execute("SELECT sum(hash(range)) FROM range(10000000000000)").fetchall()
signal.signal(signal.SIGINT, signal.default_int_handler)
boards.board_names, sys.argv[1:] = endless, ["track", "list"]
main()
"""


def test_ctrl_c_during_a_query_is_no_fault(workspace):
    before = stored_rows(workspace)
    command = [sys.executable, "-c", INTERRUPTED]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, "")
    assert stored_rows(workspace) == before
