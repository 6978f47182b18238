import io
import sys

import pytest

from bestofk.app.workflows.targets import case_from_results
from bestofk.data.options import ReadOptions
from tests.claims.builders import CLEAN, read
from tests.support import shared, stored_rows


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "board.csv"
    path.write_text(CLEAN)
    return path


def test_no_row_of_the_timm_board_is_merged_or_lost(cli):
    board = shared("corpus/upstream/timm/results-imagenet.csv")
    audit = cli("audit", board, "--metric", "top1", "--n", 50000, "--json").json
    assert (audit["budget"]["k"], audit["budget"]["k_listed"]) == (1556, 1556)
    assert (audit["reported"], audit["verdict"]) == (90.056, "within_luck")


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, "", "no such file"),
        ("", "", "empty"),
        ("model,accuracy\n", "", "a header and no rows"),
        (CLEAN, "--metric Yew", "Unknown metric or column 'Yew'"),
        (CLEAN, "--baseline odl", "Did you mean 'old'"),
        (CLEAN.replace("ours", "first"), "--k 2", "below the 4 candidates listed"),
        (CLEAN, "--n 0", "--n is 0"),
        (CLEAN, "--noise-sd 0", "--noise-sd is 0"),
        (CLEAN, "--k 10000000000000", "k is 10000000000000"),
        ("model,accuracy\na,120\nb,90", "--n 100", "120"),
        ("model,score\na,120\nb,90", "--n 100", "120"),
        ("model,MMLU\na,120\nb,90", "", "120"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "", "LFS"),
    ],
    ids=range(13),
)
def test_bad_input_names_its_cause_and_stores_nothing(cli, workspace, table, content, flags, cause):
    cli("audit", table, "--n", 1000)
    before, bad = stored_rows(workspace), table.with_name("bad.csv")
    if content is not None:
        bad.write_text(content)
    outcome = cli("audit", bad, *flags.split(), "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert stored_rows(workspace) == before


def test_ingesting_the_same_bytes_again_changes_nothing(cli, workspace, table):
    assert cli("ingest", table, "--json").json["changed"]
    cli("audit", "board", "--n", 1000)
    before = stored_rows(workspace)
    copy = table.with_name("copy.csv")
    copy.write_text(CLEAN)
    for path in (table, copy):
        again = cli("ingest", path, "--json").json
        assert (again["claim"], again["changed"]) == ("board", False)
    assert stored_rows(workspace) == before


def test_auditing_the_same_file_again_changes_nothing(cli, workspace, table):
    first = cli("audit", table, "--n", 1000, "--json").json
    before = stored_rows(workspace)
    assert cli("audit", table, "--n", 1000, "--json").json == first
    assert stored_rows(workspace) == before


def test_flags_complete_an_ingested_claim(cli, table):
    cli("ingest", table, "--name", "My Board")
    cli("audit", "my-board", "--n", 1000, "--baseline", "old")
    cli("audit", "my-board", "--k", 30)
    audit = cli("report", "my-board", "--json").json
    assert (audit["baseline"]["name"], audit["budget"]["k"]) == ("old", 30)


def test_two_claims_about_one_table_are_both_kept(cli, table):
    ids = [
        cli("audit", table, "--n", 1000, "--baseline", name, "--json").json["claim"]
        for name in ("old", "third")
    ]
    assert ids == ["board", "board-2"]
    listed = {one["claim"]: one["verdict"] for one in cli("list", "--json").json}
    assert listed["board"] == listed["board-2"] == "holds"
    assert listed["genesys-350m"] == "within_luck"


def test_a_dry_run_shows_the_table_and_stores_nothing(cli, table, workspace):
    understood = cli("ingest", table, "--dry-run", "--json").json
    assert (understood["format"], understood["candidates"], understood["tried"]) == ("csv", 4, 4)
    cells = {(one["candidate"], one["task"]): one["value"] for one in understood["scores"]}
    assert (len(cells), cells["ours", "Oak"]) == (20, 90.1)
    assert "90.1" in cli("ingest", table, "--dry-run").out
    assert not workspace.store_file.exists()


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert cli("audit", "-", "--n", 1000, "--json").json["winner"] == "ours"


def test_require_sets_the_exit_status(cli, table):
    assert cli("audit", table, "--n", 1000, "--require", "holds").status == 0
    assert cli("audit", table, "--n", 10, "--require", "holds").status == 1


def test_the_workspace_flag_stands_anywhere(cli, table, tmp_path, workspace_path):
    chosen = tmp_path / "chosen"
    cli("audit", table, "--workspace", chosen, "--n", 1000)
    assert cli("--workspace", chosen, "audit", "board", "--json").json["winner"] == "ours"
    assert not workspace_path.exists()


def test_deleting(cli, table):
    cli("audit", table, "--n", 1000)
    assert cli("delete", "board").status == 0
    assert cli("audit", "board").status == cli("delete", "board").status == 2


def test_names_cannot_drive_the_terminal(cli, table):
    table.write_text("model,accuracy\n[red]a\x1b]0;x\x07[/red],90\nb,80")
    for outcome in (cli("audit", table, "--n", 100), cli("ingest", table, "--dry-run")):
        assert "[red]a" in outcome.out
        assert "\x1b" not in outcome.out


def test_the_home_folder_is_not_named_in_a_report(cli, table, monkeypatch):
    monkeypatch.setenv("HOME", str(table.parent))
    cli("audit", table, "--n", 1000)
    report = cli("report", "board", "--json")
    assert report.json["provenance"]["sources"][0]["origin"] == "~/board.csv"
    assert str(table.parent) not in report.out


def test_credentials_in_an_address_are_no_part_of_the_claim():
    address = "http://me:secret@127.0.0.1/board.csv?token=secret"
    claim = case_from_results(read(CLEAN), address, ReadOptions(), None).claim
    assert (claim.id, claim.tables[0].source) == ("board", "http://127.0.0.1/board.csv")
    assert "secret" not in claim.model_dump_json()


@pytest.mark.parametrize("flags", ["--items", "--table 2", "--clusters prefix:_", "--decimal ,"])
def test_a_reading_flag_is_never_lost_on_a_claim(cli, table, flags):
    claim_file = table.with_name("claim.toml")
    claim_file.write_text('id = "own"\n[[tables]]\nsource = "board.csv"\nformat = "csv"')
    cli("audit", table, "--format", "csv")
    for target in ("board", claim_file):
        outcome = cli("audit", target, *flags.split())
        assert (outcome.status, flags.split()[0] in outcome.err) == (2, True)
        assert cli("audit", target, "--format", "csv").status == 0
