"""A paper's way through the dashboard, in a real Chromium."""

import gzip
import json

import pytest

from bestofk.app.workflows import claims
from bestofk.app.workflows.filing import filed_report, list_filings
from tests.browser import NARROW, expect, press, settle, sideways_overflow, visit
from tests.claims.builders import CLEAN, case_of
from tests.remote.conftest import server  # noqa: F401
from tests.remote.server import Answer
from tests.reviewing.making import ROWS, TITLE, paper_html, paper_pdf
from tests.support import FIXTURES

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("no_bundled_cases")]


def drop(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def table(page, key):
    return page.locator(f'details[data-table="{key}"]')


def cells(page, key):
    shown = table(page, key)
    if shown.get_attribute("open") is None:
        shown.locator("summary").first.click()
    shown.locator(".printed").wait_for()
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return shown.locator(".printed tr").evaluate_all(script)


def correct(page, text, label, value):
    table(page, "1").locator(".printed").get_by_text(text, exact=True).click()
    page.get_by_label(label).fill(value)
    press(page, "Save")
    expect(page.locator(".dock")).to_contain_text("Saved.")


def file_report(page, workspace):
    press(page, "File this report")
    expect(page.locator("h1")).to_have_text("Report 1")
    return json.loads(filed_report(workspace, 1, "json"))["tables"][0]["comparisons"]


def test_from_a_dropped_pdf_to_a_filed_report_with_a_correction(page, workspace):
    visit(page, "/")
    drop(page, "cut.pdf", paper_pdf()[:2000])
    expect(page.locator(".paper-drop")).to_contain_text("cut.pdf: the PDF is cut off")
    drop(page, "lantern.pdf", paper_pdf())
    expect(page.locator("h1")).to_have_text(TITLE)
    assert cells(page, "1") == [list(row) for row in ROWS]
    expect(table(page, "1").locator(".marked.behind")).to_have_text("73.6")
    picture = table(page, "1").get_by_alt_text("Table 1 as the paper prints it")
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
    assert picture.bounding_box()["x"] < table(page, "1").locator(".printed").bounding_box()["x"]
    correct(page, "73.6", "The cell reads", "78.6")
    expect(page.locator(".verdict-card")).to_contain_text("all 3")
    page.reload()
    expect(page.locator("#papers-corrections")).to_contain_text("row 4, column 4 reads “78.6”")
    page.set_viewport_size(NARROW)
    settle(page)
    assert sideways_overflow(page) <= 0
    assert [one["reported"] for one in file_report(page, workspace)] == [72.4, 47.9, 78.6]
    press(page, "Open the paper", "link")
    expect(page.locator(".filings")).to_contain_text("Report 1")


def test_from_an_arxiv_address_to_a_filed_report_with_a_correction(page, workspace, server):  # noqa: F811
    server.routes["/arxiv/html/2401.00001v2"] = Answer(paper_html())
    visit(page, "/")
    page.get_by_label("Or the paper’s link").fill("arxiv:2401.00001v2")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(TITLE)
    correct(page, "Dusk", "Test items (n)", "2,000")
    expect(table(page, "1").locator(".marked.clear")).to_have_text("72.4")
    dusk = file_report(page, workspace)[0]
    assert (dusk["n"], dusk["verdict"]) == (2000, "holds")


def test_sides_are_corrected_and_undone_and_a_comparison_opens_as_a_claim(page, keep):
    keep(paper_html(more=23))
    visit(page, "/papers/lantern")
    expect(page.locator("details[data-table]")).to_have_count(25)
    expect(page.locator(".printed")).to_have_count(1)
    rivals = table(page, "1").locator(".rival-score")
    table(page, "1").locator("[data-cell='0,0']").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.locator("#papers-edit-side").click()
    page.get_by_role("option", name="Neither").click()
    press(page, "Save")
    expect(rivals).to_have_text(["61.2", "40.5", "70.3"])
    press(page, "Undo")
    expect(rivals).to_have_text(["64.8", "47.1", "74.9"])
    assert cells(page, "25")[3][0] == "Lantern"
    table(page, "25").get_by_role("button", name="Correct the table").click()
    page.get_by_label("Runs behind each mean").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".dock")).to_contain_text("Runs is 1")
    rivals.first.click()
    page.locator(".dock").get_by_role("button", name="Open as claim").click()
    expect(page.locator("h1")).to_contain_text("against Torch on Dusk")


def test_an_unsure_comparison_counts_once_it_is_confirmed(page, keep):
    # Nothing says whether higher is better.
    rows = (("Method", "Zorp"), ("Candle", "312.5"), ("Lantern", "455.1"), ("Torch", "640.3"))
    keep(paper_html(rows, caption="Results."))
    visit(page, "/papers/lantern")
    expect(table(page, "1").locator(".marked.unsure")).to_have_count(1)
    table(page, "1").get_by_role("button", name="Confirm as read").click()
    expect(table(page, "1").locator("summary").first).to_contain_text("Ahead in 0 of 1")
    expect(table(page, "1").locator(".marked.unsure")).to_have_count(0)


def test_file_refuses_a_verdict_that_the_page_never_showed(page, workspace, cli, keep):
    keep()
    claims.add_case(workspace, case_of(CLEAN, title="Board", noise={"n": 1000}), "source:t")
    visit(page, "/")
    changes = {
        "Board": ("audit", "t", "--n", 10),
        TITLE: ("paper", "paper:lantern", "--ours", "Torch"),
    }
    for title, change in changes.items():
        press(page, title, "link")
        expect(page.locator("h1")).to_have_text(title)
        assert cli(*change).status == 0
        press(page, "File this report")
        expect(page.locator("main")).to_contain_text("changed elsewhere")
        page.go_back()
    assert list_filings(workspace) == []


def test_the_list_finds_two_words_without_accents_and_back_keeps_the_search(page, keep):
    keep()
    keep(paper_html(title="Réseaux for Lamplight"), "other.html")
    visit(page, "/")
    titles = page.locator(".claim-row .title")
    page.get_by_label("Search").fill("lamplight  RESEAUX")
    expect(titles).to_have_text(["Réseaux for Lamplight"])
    titles.click()
    expect(page.locator("h1")).to_have_text("Réseaux for Lamplight")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("lamplight  RESEAUX")
    expect(titles).to_have_count(1)


def test_an_audit_of_the_older_method_is_marked_and_offers_a_fresh_one(page, workspace, cli):
    workspace.path.mkdir()
    stored = (FIXTURES / "format-1" / "bestofk.duckdb.gz").read_bytes()
    workspace.store_file.write_bytes(gzip.decompress(stored))
    assert "older method" in cli("report", "example").out
    visit(page, "/claims/example")
    notice = page.get_by_text("This audit was made with an older method")
    expect(notice).to_be_visible()
    press(page, "File this report")
    expect(page.locator("main")).to_contain_text("nothing was filed")
    assert claims.get_entry(workspace, "example").audit.method == 1
    press(page, "Audit it afresh")
    expect(notice).to_have_count(0)
    assert claims.get_entry(workspace, "example").audit.method > 1
