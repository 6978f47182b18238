import pytest

from tests.browser import *  # noqa: F403
from tests.browser import expect, visit

pytestmark = pytest.mark.browser


def test_the_page_plans_as_the_command_does(page, cli, tmp_path):
    pilot = tmp_path / "pilot.csv"
    rows = (
        f"{name},q{at},{int(at % every > 0)}"
        for name, every in (("a", 3), ("b", 4))
        for at in range(60)
    )
    pilot.write_text("\n".join(["model,item,score", *rows]))
    visit(page, "/plan")
    page.fill("#plan-gain", "5")
    page.click("#plan-submit")
    expect(page.locator("#plan-score-error")).to_contain_text("baseline's score")
    page.get_by_text("From a pilot").click()
    page.set_input_files("#plan-file input", pilot)
    expect(page.locator("#plan-chosen")).to_contain_text("pilot.csv")
    page.click("#plan-submit")
    outcome = page.locator("#plan-outcome")
    expect(outcome).to_contain_text(cli("plan", pilot, "--gain", 5, "--json").json["headline"])
    page.click("#plan-remove")
    expect(page.get_by_text("Plan again")).to_be_visible()
