import gzip
import threading
import time
from email.utils import formatdate

import httpx
import pytest

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.ingest.sources.remote import fetch, without_credentials
from bestofk.ingest.sources.remote.retries import asked_wait
from tests.remote.server import Answer

BOARD = b"model,accuracy\nfirst,0.91\nsecond,0.88\n"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 12\n"


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_url_is_audited_and_recorded_as_the_origin(server, cli):
    server.routes["/board.csv"] = Answer(BOARD)
    audit = cli("audit", f"{server.url}/board.csv", "--n", 400, "--json").json
    assert audit["winner"] == "first"
    assert audit["provenance"]["sources"][0]["origin"] == f"{server.url}/board.csv"


def test_a_changed_file_is_read_again_and_an_unchanged_one_is_not(server, cache):
    newer = BOARD + b"third,0.95\n"
    server.routes["/b.csv"] = [
        Answer(BOARD, headers={"ETag": '"1"'}),
        Answer(status=304),
        Answer(newer),
    ]
    contents = [fetch(f"{server.url}/b.csv", cache)[0].content for _ in range(3)]
    assert contents == [BOARD, BOARD, newer]
    assert server.requests[1][1]["If-None-Match"] == '"1"'


def test_offline_the_cached_copy_is_used_with_a_warning(server, cache, caplog):
    server.routes["/b.csv"] = Answer(BOARD)
    [first] = fetch(f"{server.url}/b.csv", cache)
    server.stop()
    [second] = fetch(f"{server.url}/b.csv", cache)
    assert second.source == first.source
    assert "cannot be reached" in caplog.text
    with pytest.raises(InputError, match=r"other\.csv: the server cannot be reached"):
        fetch(f"{server.url}/other.csv", cache)


def test_a_withdrawn_file_is_not_served_from_the_cache(server, cache):
    server.routes["/b.csv"] = [Answer(BOARD), Answer(status=404)]
    fetch(f"{server.url}/b.csv", cache)
    with pytest.raises(InputError, match="404 Not Found"):
        fetch(f"{server.url}/b.csv", cache)
    assert len(server.requests) == 2


def test_a_damaged_cache_is_repaired(server, cache):
    server.routes["/b.csv"] = Answer(BOARD, headers={"ETag": '"1"'})
    fetch(f"{server.url}/b.csv", cache)
    files_under(cache / "downloads" / "objects")[0].write_bytes(b"model,accuracy\nfirst,0.99\n")
    assert fetch(f"{server.url}/b.csv", cache)[0].content == BOARD
    assert "If-None-Match" not in server.requests[1][1]


@pytest.mark.parametrize(
    "fault", [Answer(status=503), Answer(status=429), Answer(BOARD[:20], length=len(BOARD))]
)
def test_a_passing_fault_is_retried_a_bounded_number_of_times(server, cache, fault):
    server.routes = {"/flaky.csv": [fault, fault, Answer(BOARD)], "/down.csv": fault}
    assert fetch(f"{server.url}/flaky.csv", cache)[0].content == BOARD
    with pytest.raises(InputError, match=r"down\.csv: the (server answered|download was cut off)"):
        fetch(f"{server.url}/down.csv", cache)
    assert len(server.asked("down")) == 4


def test_retry_after_is_obeyed(server, cache):
    times = []

    def note():
        times.append(time.monotonic())

    busy = Answer(status=429, headers={"Retry-After": "0.3"}, before=note)
    server.routes["/b.csv"] = [busy, Answer(BOARD, before=note)]
    fetch(f"{server.url}/b.csv", cache)
    assert times[1] - times[0] >= 0.3


def test_a_long_wait_is_reported_and_not_sat_out(server, cache):
    server.routes["/b.csv"] = Answer(status=429, headers={"Retry-After": "3600"})
    with pytest.raises(InputError, match="wait of 3,600 s"):
        fetch(f"{server.url}/b.csv", cache)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": formatdate(1090, usegmt=True)}, 90),
        ({"Retry-After": "7", "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1500"}, 7),
        ({"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1500"}, 500),
        ({"x-ratelimit-remaining": "9", "x-ratelimit-reset": "1500"}, None),
        ({"RateLimit": '"api";r=0;t=42'}, 42),
        ({"Retry-After": "soon"}, None),
    ],
)
def test_waits_are_read_by_the_servers_clock(headers, wait):
    assert asked_wait(httpx.Headers({"Date": formatdate(1000, usegmt=True), **headers})) == wait


def test_a_silent_server_times_out(server, cache, monkeypatch):
    monkeypatch.setenv("BESTOFK_TIMEOUT", "0.1")
    release = threading.Event()
    server.routes["/b.csv"] = Answer(BOARD, before=release.wait)
    with pytest.raises(InputError, match="timed out"):
        fetch(f"{server.url}/b.csv", cache)
    release.set()


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("b.csv", Answer(b"<!DOCTYPE html><html><table></table></html>"), "HTML page"),
        ("b", Answer(b"<html><title>502 Bad Gateway</title><table></table></html>"), "Bad Gateway"),
        ("b", Answer(b"<html><title>Scores</title><div id=app></div></html>"), "no table"),
        ("b.csv", Answer(POINTER), "LFS pointer"),
        ("b.csv", Answer(b""), "empty"),
        ("b.csv", Answer(status=403), "403"),
        (
            "b.csv",
            Answer(gzip.compress(BOARD)[:-9], headers={"Content-Encoding": "gzip"}),
            "cut-off",
        ),
        ("b.csv", Answer(status=302, headers={"Location": "/b.csv"}), "redirects"),
    ],
)
def test_what_is_not_the_file_is_refused_and_nothing_is_kept(
    server, cli, workspace_path, path, answer, cause
):
    server.routes[f"/{path}"] = answer
    outcome = cli("ingest", f"{server.url}/{path}")
    assert outcome.status == 2
    assert f"{server.url}/{path}" in outcome.err and cause in outcome.err
    assert not files_under(workspace_path)


def test_a_page_with_a_table_and_a_gzipped_reply_are_read(server, cache):
    page = b"<html><title>Top 500 models</title><table><tr><td>1</td></tr></table></html>"
    server.routes["/board"] = Answer(gzip.compress(page), headers={"Content-Encoding": "gzip"})
    assert fetch(f"{server.url}/board", cache)[0].content == page


def test_a_download_over_the_limit_is_refused(server, cache, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOWNLOAD_BYTES", 10)
    server.routes["/b.csv"] = Answer(BOARD)
    with pytest.raises(InputError, match="over the limit of 10"):
        fetch(f"{server.url}/b.csv", cache)


def test_credentials_are_used_but_neither_kept_nor_passed_on(server, other_server, cache):
    server.routes["/b.csv?split=test&token=hush"] = Answer(
        status=302, headers={"Location": f"{other_server.url}/b.csv"}
    )
    other_server.routes["/b.csv"] = Answer(BOARD)
    private = server.url.replace("//", "//me:hush@")
    [document] = fetch(f"{private}/b.csv?split=test&token=hush", cache)
    assert document.origin == f"{server.url}/b.csv?split=test"
    assert server.requests[0][1]["Authorization"] == "Basic bWU6aHVzaA=="
    assert "Authorization" not in other_server.requests[0][1]
    assert not any(b"hush" in path.read_bytes() for path in files_under(cache))
    with pytest.raises(InputError) as refusal:
        fetch(f"{private}/absent.csv?api_key=hush", cache)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(
    ("source", "stored"),
    [
        (
            "https://h.example/a?X-Amz-Signature=1&X-Amz-Date=2&keyword=x",
            "https://h.example/a?keyword=x",
        ),
        ("https://u:p@ss@h.example/a@b#part", "https://h.example/a@b"),
        ("github:o/r@main/a?.csv", "github:o/r@main/a?.csv"),
    ],
)
def test_stored_addresses(source, stored):
    assert without_credentials(source) == stored


@pytest.mark.parametrize("source", ["http://", "http://[bad/x", "github:only", "arxiv:../x"])
def test_a_malformed_address_is_bad_input(server, cache, source):
    with pytest.raises(InputError, match=r"no valid|write it as"):
        fetch(source, cache)
    assert not server.requests
