import gc
import json
import shutil
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from bestofk.data.store import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# With every library loaded, the default spends a twentieth of the run on looking for cycles.
gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption("--models", action="store_true", help="also run real language models")


def pytest_collection_finish():
    gc.freeze()
    # Dash finds the source of every frame for a name that bestofk gives it anyway.
    if dash := sys.modules.get("dash.dash"):
        dash.get_caller_name = lambda: "__main__"


def pytest_runtest_setup(item):
    if item.get_closest_marker("models") and not item.config.getoption("--models"):
        pytest.skip("runs real language models: install the 'lm' extra and pass --models")


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and xdist stops if its workers name a test differently."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def workspace_path(tmp_path, monkeypatch):
    """Every test has a workspace of its own, never the user's."""
    path = tmp_path / "workspace"
    monkeypatch.setenv("BESTOFK_WORKSPACE", str(path))
    return path


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("empty"))
    with workspace.transaction():
        return workspace.store_file


@pytest.fixture(autouse=True)
def new_stores_are_copies(empty_store, monkeypatch):
    """Building a store takes longer than most tests do. `tests/store` builds its own."""
    monkeypatch.setattr(Workspace, "_create", lambda new: shutil.copy(empty_store, new.store_file))


@pytest.fixture
def workspace(workspace_path):
    return Workspace(workspace_path)


@pytest.fixture(scope="session")
def stocked_store(tmp_path_factory):
    from bestofk.app.workflows.claims import add_bundled

    stocked = Workspace(tmp_path_factory.mktemp("stocked"))
    add_bundled(stocked)
    return stocked.store_file


@pytest.fixture
def stocked(workspace_path, stocked_store):
    """The test's workspace with the bundled cases in it, which are audited only once."""
    workspace_path.mkdir()
    shutil.copy(stocked_store, workspace_path)
    return Workspace(workspace_path)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("audit", path, "--json").json`."""
    from bestofk.app.cli import run

    def invoke(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return Outcome(status, captured.out, captured.err)

    return invoke


@pytest.fixture
def audit_file(cli, monkeypatch):
    """`bestofk audit --json`, without the storing that takes most of its time."""
    from bestofk.app.workflows import claims

    monkeypatch.setattr(claims, "add_case", lambda _, case, origin: claims.audit_case(case))
    return lambda path, *flags: cli("audit", path, "--json", *flags).json
