import contextlib
import io
import json
import shutil

import pytest

from bestofk.app.cli import run
from tests.rescore.making import Bench


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def bench(here):
    return Bench(here)


@pytest.fixture(scope="session")
def scored_once(tmp_path_factory):
    """A bench, and a folder with copies of it and of the workspace that it was scored into."""
    bench, kept = Bench(tmp_path_factory.mktemp("trial")), tmp_path_factory.mktemp("kept")
    with contextlib.chdir(bench.folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        assert run(bench.score("--workspace", str(kept / "workspace"))) == 0
    assert json.loads(printed.getvalue())["winner"] == "good"
    bench.calls()
    shutil.copytree(bench.folder, kept / "bench")
    return bench, kept


@pytest.fixture
def trial(scored_once, workspace_path, monkeypatch):
    """The claim `trial`, chosen on choose.txt, with no calls in the log.

    The claim knows its checkpoints by their paths, so their folder is put back in place.
    """
    bench, kept = scored_once
    shutil.rmtree(bench.folder)
    shutil.copytree(kept / "bench", bench.folder)
    shutil.copytree(kept / "workspace", workspace_path)
    monkeypatch.chdir(bench.folder)
    return bench
