"""Folders, archives and several files at once."""

import gzip
import io
import random
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.ingest.reading import read_sources

ONE, TWO = "model,Oak\na,80\nb,70\n", "model,Elm\na,50\nb,40\n"


def cells(results):
    return {(score.candidate, score.task): score.value for score in results.scores}


def write(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return sorted(folder.iterdir())


def test_files_join_by_candidate(tmp_path):
    results = read_sources(write(tmp_path, one_csv=ONE, two_csv=TWO))
    assert cells(results) == {
        ("a", "Oak"): 80,
        ("b", "Oak"): 70,
        ("a", "Elm"): 50,
        ("b", "Elm"): 40,
    }
    assert len(results.sources) == 2


def test_a_clash_between_files_keeps_both_rows(tmp_path):
    results = read_sources(write(tmp_path, one_csv=ONE, two_csv=ONE.replace("80", "81")))
    assert cells(results) == {
        ("a (one.csv)", "Oak"): 80,
        ("a (two.csv)", "Oak"): 81,
        ("b", "Oak"): 70,
    }
    assert "different scores" in results.warnings[-1]


def test_two_searches_that_number_their_trials_alike_both_count(tmp_path):
    log = "number,value,datetime_start,params_lr,state\n0,0.5,,1,COMPLETE\n1,,,{},FAIL\n"
    assert read_sources(write(tmp_path, a_csv=log.format(2), b_csv=log.format(3))).tried == 4


def test_a_folder_names_what_it_passed_over(tmp_path):
    write(tmp_path, one_csv=ONE, README_md="Notes")
    results = read_sources([tmp_path])
    assert len(results.scores) == 2
    assert "README.md" in results.warnings[-1]


def test_a_cut_off_file_in_a_folder_is_an_error(tmp_path):
    whole = '{"results": {"piqa": {"acc": 0.7, "acc_stderr": 0.01}}, "config": {"model": "m"}}'
    write(tmp_path, a_json=whole, b_json=whole[:30])
    with pytest.raises(InputError, match=r"b\.json"):
        read_sources([tmp_path])


def test_archive_members_never_reach_the_disk(tmp_path, monkeypatch):
    inside = tmp_path / "inside"
    inside.mkdir()
    monkeypatch.chdir(inside)
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("../escaped.csv", ONE)
    with tarfile.open("a.tar.gz", "w:gz") as archive:
        entry = tarfile.TarInfo("../escaped.csv")
        entry.size = len(ONE)
        archive.addfile(entry, io.BytesIO(ONE.encode()))
    assert len(read_sources(["a.zip"]).scores) == len(read_sources(["a.tar.gz"]).scores) == 2
    assert not list(tmp_path.rglob("escaped.csv"))


@pytest.mark.parametrize("cut", [12, -6])
def test_a_cut_off_archive_is_an_error(tmp_path, cut):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(ONE.encode())[:cut])
    with pytest.raises(InputError, match="cut-off"):
        read_sources([tmp_path / "t.csv.gz"])


def huge_file(path):
    with path.open("wb") as stream:
        stream.truncate(limits.MAX_FILE_BYTES + 1)


def gzip_bomb(path):
    """A long pattern, since zlib unpacks a run of one byte at half the speed."""
    member = gzip.compress(random.Random(0).randbytes(1 << 12) * (1 << 12))
    path.write_bytes(member * ((limits.MAX_UNPACKED_BYTES >> 24) + 1))


def workbook_bomb(path):
    """One deflated block many times over, which is far quicker than deflating the whole."""
    packer, blocks = zlib.compressobj(wbits=-15), (limits.MAX_UNPACKED_BYTES >> 20) + 1
    block = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("xl/workbook.xml", block * blocks + packer.flush())
        member = archive.getinfo("xl/workbook.xml")
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, blocks << 20


def deep_json(path):
    path.write_text('{"results":' * 200_000 + "1" + "}" * 200_000)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with a Linux limit")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (huge_file, "over the limit"),
        (gzip_bomb, "over the limit"),
        (workbook_bomb, "over the limit"),
        (deep_json, "nested too deeply"),
    ],
)
def test_past_a_limit_is_a_refusal_under_a_cap_on_memory(tmp_path, make, cause):
    import resource

    make(tmp_path / "big")
    done = subprocess.run(
        [sys.executable, "-m", "bestofk.app", "ingest", tmp_path / "big"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (700 << 20,) * 2),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert cause in done.stderr
