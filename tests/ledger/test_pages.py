import pytest

from tests.browser import NARROW, settle, sideways_overflow, visit
from tests.ledger.test_splits import LEAKY, TRAIN

pytestmark = pytest.mark.browser


def submit(page, title, form, **typed):
    page.get_by_text(title, exact=True).click()
    for field, text in typed.items():
        page.locator(f"#ledger-{form}-{field}").fill(text)
    page.locator(f"#ledger-{form}-submit").click()


def upload(page, form, **texts):
    files = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    page.locator(f"#ledger-{form}-file input").set_input_files(files)
    page.get_by_text(f"Chosen: {files[0]['name']}").wait_for()
    page.locator(f"#ledger-{form}-submit").click()


def test_a_ledger_is_kept_from_its_page(page, book):
    visit(page, "/ledger")
    submit(page, "Register the rule", "rule", metric="accuracy")
    page.get_by_text("Written before the first look.").wait_for()
    submit(page, "Log a look", "look", candidate="<i>a</i>", score="high")
    page.get_by_text("which is not a number").wait_for()
    page.locator("#ledger-look-score").fill("0.7")
    page.locator("#ledger-look-submit").click()
    page.get_by_text("Looked at <i>a</i> on val: 0.7.").wait_for()
    upload(page, "import", log="model,accuracy\nb,0.72\nc,0.69\n")
    page.locator("#ledger-entries").get_by_text("Imported 2 looks").wait_for()
    page.get_by_text("Imported 2 looks at val, by accuracy. k is 3.").wait_for()
    submit(page, "Name the final candidate", "final", candidate="b")
    page.get_by_text("b was chosen from 3 candidates").wait_for()
    page.locator("#ledger-split-group").fill("patient")
    upload(page, "split", train=TRAIN, test=LEAKY)
    page.get_by_text("Values of patient in both train and test").wait_for()
    assert book("verify")["entries"] == 8


def test_the_bundled_example_shows_its_repair_and_opens_as_a_claim(page):
    page.set_viewport_size(NARROW)
    visit(page, "/ledger/five-checkpoints")
    settle(page)
    text = page.inner_text("main")
    assert "22.6%" in text
    assert "spent: now a regression fixture" in text
    assert sideways_overflow(page) <= 0
    page.get_by_role("button", name="Audit as a claim").click()
    page.wait_for_url("**/claims/ledger-five-checkpoints")


def test_a_second_ledger_asks_about_a_slip_and_its_statement_stays_current(page, book):
    visit(page, "/ledger")
    submit(page, "Start another ledger", "start", ledger="paper")
    page.get_by_role("heading", name="Ledger: paper").wait_for()
    page.locator("#ledger-declare-set").fill("val")
    page.locator("#ledger-declare-submit").click()
    page.get_by_text("Declared val as selection data.").wait_for()
    for entry in (
        "declare train --role train",
        "look val --candidate wide --score 0.75",
        "final wide",
    ):
        book(*entry.split(), "--ledger", "paper")
    submit(page, "Log a look", "look", candidate="deep", score="73.1")
    page.get_by_text("seems to be in other units").wait_for()
    assert book("verify", "--ledger", "paper")["entries"] == 4
    page.get_by_role("checkbox", name="It is right as it stands").check()
    page.locator("#ledger-look-submit").click()
    page.get_by_text("Looked at deep on val: 73.1.").wait_for()
    submit(page, "Correct an entry", "correction", entry="5", score="0.731")
    statement = page.locator(".copyable", has_text="wide was chosen")
    statement.get_by_text("corrected it to 0.731").wait_for()
    page.locator("#ledger-split-group").fill("patient")
    upload(page, "split", train=TRAIN, val=LEAKY)
    statement.get_by_text("Values of patient in both train and val").wait_for()
