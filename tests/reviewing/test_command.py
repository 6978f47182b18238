import csv
import hashlib
import io
import json
import zipfile

import duckdb
import pytest

from tests.reports.test_reports import pdf_pages, squeeze
from tests.reviewing.making import SETUP, TITLE, paper_html, paper_pdf

pytestmark = pytest.mark.usefixtures("no_bundled_cases")


@pytest.fixture
def pdf(tmp_path):
    (tmp_path / "lantern.pdf").write_bytes(paper_pdf())
    return tmp_path / "lantern.pdf"


def pairs(audit):
    comparisons = audit["tables"][0]["comparisons"]
    return [(one["candidate"], one["reported"], one["rival_score"]) for one in comparisons]


def test_a_dry_run_gives_the_comparisons_and_opens_no_store(cli, pdf, workspace_path):
    audit = cli("paper", pdf, "--dry-run", "--json").json
    assert (audit["title"], audit["headline"]["table"], audit["claim"]) == (TITLE, "1", None)
    assert [scores for _, *scores in pairs(audit)] == [[72.4, 64.8], [47.9, 47.1], [73.6, 74.9]]
    printed = cli("paper", pdf, "--dry-run").out
    assert all(text in printed for text in (TITLE, audit["paragraph"], *audit["questions"]))
    assert not workspace_path.exists()


def test_the_same_file_under_any_name_is_one_paper_and_keeps_its_corrections(cli, pdf):
    first = cli("paper", pdf, "--ours", "candle", "--k", 7, "--json").json
    again = cli("paper", pdf.rename(pdf.with_name("renamed.pdf")), "--json").json
    assert pairs(again)[0] == ("Candle", 61.2, 72.4)
    assert (again["claim"], again["tables"]) == ("paper:lantern", first["tables"])
    [listed] = cli("list", "--json").json
    assert (listed["claim"], listed["title"], listed["is_paper"]) == ("paper:lantern", TITLE, True)
    assert pairs(cli("paper", "paper:lantern", "--ours", "Torch", "--json").json)[0][0] == "Torch"


def test_another_file_of_the_same_name_is_another_paper(cli, pdf, keep):
    keep()
    assert cli("paper", pdf, "--json").json["claim"] == "paper:lantern-2"


def test_a_name_that_matches_no_row_is_pointed_out(cli, pdf):
    assert "contains 'Lantren'" in cli("paper", pdf, "--dry-run", "--ours", "Lantren").err


def test_a_folder_gives_a_row_each_and_a_bad_file_stops_no_other(cli, pdf, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(paper_pdf()[:2000])
    (tmp_path / "formula.html").write_bytes(paper_html(title="=1+1; a paper"))
    outcome = cli("paper", tmp_path, "--json", "-o", tmp_path / "all.csv")
    assert outcome.status == 2
    assert "cut off" in outcome.err
    assert [one["claim"] for one in json.loads(outcome.out)] == [
        None,
        "paper:formula",
        "paper:lantern",
    ]
    cut, formula, whole = csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text("utf-8-sig")))
    assert "cut off" in cut["problem"]
    assert (formula["title"], whole["title"], whole["behind"]) == ("'=1+1; a paper", TITLE, "1")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(lambda: paper_pdf()[:2000], "cut off"), (lambda: paper_pdf(tables=False), "no tables")],
)
def test_what_cannot_be_audited_is_named_and_not_stored(cli, pdf, workspace_path, content, cause):
    pdf.write_bytes(content())
    outcome = cli("paper", pdf)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert not workspace_path.exists()


def test_a_bad_output_is_refused_before_anything_is_stored(cli, pdf, tmp_path, workspace_path):
    assert ".csv" in cli("paper", pdf, "-o", tmp_path / "r.docx").err
    assert "one of .csv, .json." in cli("paper", tmp_path, "-o", tmp_path / "r.pdf").err
    assert cli("paper", pdf, "--runs", 1).status == 2
    assert not workspace_path.exists()


def test_a_paper_is_filed_and_verified_without_its_prose_or_its_folder(cli, pdf, tmp_path):
    audit = cli("paper", pdf, "--k", 5, "--json").json
    filed = cli("file", "paper:lantern", "-o", tmp_path / "b.zip", "--json").json
    assert (filed["title"], filed["verdict"]) == (TITLE, audit["headline"]["verdict"])
    assert cli("verify", tmp_path / "b.zip", "--fingerprint", filed["fingerprint"]).status == 0
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for private in (SETUP[:60], str(tmp_path)):
        assert not any(private.encode() in content for content in members.values())
    first = pdf_pages(members["report.pdf"])[0]
    finding = (audit["headline"]["sentence"], audit["paragraph"], *audit["questions"])
    assert all(squeeze(text) in first for text in finding)
    assert "Whole paper: k is 5." in members["report.md"].decode()


def test_a_paper_is_exported_and_deleted(cli, keep, workspace, tmp_path):
    keep()
    cli("export", tmp_path / "out")
    exported = duckdb.read_parquet(str(tmp_path / "out" / "papers.parquet"))
    assert exported.project("id, title").fetchall() == [("paper:lantern", TITLE)]
    assert cli("delete", "paper:lantern").status == 0
    assert cli("list", "--json").json == []
    assert "Unknown paper" in cli("report", "paper:lantern").err
    with workspace.transaction() as db:
        assert db.table("paper_pages").fetchall() == []


def test_a_paper_s_bundle_with_another_score_does_not_verify(cli, keep, tmp_path):
    keep()
    cli("file", "paper:lantern", "-o", tmp_path / "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["paper.json"] = members["paper.json"].replace(b"73.6", b"79.6")
    manifest = json.loads(members["manifest.json"])
    manifest["files"]["paper.json"] = hashlib.sha256(members["paper.json"]).hexdigest()
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    outcome = cli("verify", tmp_path / "b.zip")
    assert outcome.status == 1
    assert "reported: filed 73.6, recomputed 79.6" in outcome.out


def test_a_paper_in_a_guessed_encoding_says_so(cli, tmp_path):
    rows = "<tr><th>Method<th>RTE<tr><td>Jégou<td>70.1<tr><td>Heron (ours)<td>75.2"
    (tmp_path / "old.html").write_bytes(f"<html><table>{rows}</table></html>".encode("cp1252"))
    assert "read as cp1252 text" in cli("paper", tmp_path / "old.html", "--dry-run").err
