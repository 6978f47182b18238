import os

import pytest

from bestofk.ingest import reading
from tests.remote.server import Server


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every base address points at this server, so no test can reach another host."""
    server = Server()
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.endswith("GITHUB_TOKEN"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BESTOFK_GITHUB_API_URL", f"{server.url}/api")
    monkeypatch.setenv("BESTOFK_GITHUB_RAW_URL", f"{server.url}/raw")
    monkeypatch.setenv("BESTOFK_ARXIV_URL", f"{server.url}/arxiv")
    monkeypatch.setenv("BESTOFK_ARXIV_DELAY", "0")
    monkeypatch.setenv("BESTOFK_RETRY_DELAY", "0")
    yield server
    server.stop()


@pytest.fixture
def other_server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture(scope="package")
def readings():
    return {}


@pytest.fixture
def read_once(readings, monkeypatch):
    """The atlas and the recipes fetch the same large files. Each test still downloads them."""
    read = reading.read_documents

    def remembered(documents, options, *, found):
        files = [[(one.origin, one.source.sha256) for one in part] for part in (documents, found)]
        if (key := repr((files, options))) not in readings:
            readings[key] = read(documents, options, found=found)
        return readings[key]

    monkeypatch.setattr(reading, "read_documents", remembered)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"
