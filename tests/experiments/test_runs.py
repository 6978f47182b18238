"""A reduced run of each experiment, through the command."""

import sys
from dataclasses import replace

import pytest

from bestofk.app.experiments import nested_selection
from bestofk.app.workflows import claims
from bestofk.app.workflows.experiments import latest_results
from bestofk.data.cases import bundled_claim_files
from tests.support import need_extra


def outcomes(result):
    return {one["code"]: one for one in result["outcomes"]}


def assert_inflation_is_bracketed(result):
    for row in result["rows"]:
        if row["k"] > 1:
            assert 0 < row["realised"]["value"] < row["ceiling"]["value"]
            assert 0 <= row["estimate"]["value"] <= row["ceiling"]["value"]
        if row["k"] > 1 and row["series"] != "Published":
            assert row["realised"]["error"] > 0


def test_alone_it_lists_the_experiments(cli):
    names = ["thornbury", "digits", "nested-selection"]
    assert [one["name"] for one in cli("experiment", "--json").json] == names
    assert all(name in cli("experiment").out for name in names)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["digit"], "Did you mean 'digits'"), (["thornbury", "--seed", "-1"], "--seed")],
)
def test_bad_input_is_named(cli, arguments, words):
    outcome = cli("experiment", *arguments)
    assert outcome.status == 2
    assert words in outcome.err


def test_a_missing_extra_gets_the_line_that_installs_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    outcome = cli("experiment", "digits")
    assert outcome.status == 2
    assert 'pip install ".[experiments]"' in outcome.err


def test_thornbury_stores_its_result_and_ordinary_claims(cli, workspace):
    result = cli("experiment", "thornbury", "--quick", "--seed", 1, "--json").json
    assert_inflation_is_bracketed(result)
    found = outcomes(result)
    assert found["smaller_sets_inflate"]["agreement"] == "agrees"
    assert found["saturates"]["agreement"] == "agrees"
    assert found["real_gains_hold"]["figures"]["honest"]["value"] > 0.02
    audit = cli("audit", "thornbury-different-seed1", "--json").json
    assert (audit["evidence"], audit["verdict"], audit["budget"]["k"]) == ("items", "holds", 100)
    assert all(claims.is_claim(workspace, one) for one in result["claims"])
    latest = latest_results(workspace)[0]
    assert not latest.bundled
    assert latest.result.model_dump(mode="json") == result


def test_digits_makes_checkpoints_that_rescore_runs(cli):
    need_extra("experiments", "sklearn", "skl2onnx", "onnxruntime")
    result = cli("experiment", "digits", "--quick", "--json").json
    assert_inflation_is_bracketed(result)
    scores = [one["value"] for one in outcomes(result)["shifts"]["figures"].values()]
    assert scores == pytest.approx([0.987, 0.511, 0.163], abs=5e-4)
    (claim,) = result["claims"]
    before = cli("audit", claim, "--json").json["heldout"]
    tasks = bundled_claim_files()["digits"].parent / "heldout.csv.gz"
    assert cli("rescore", claim, "--tasks", tasks).status == 0
    assert cli("audit", claim, "--json").json["heldout"]["score"] == pytest.approx(before["score"])


@pytest.fixture
def few_samples(monkeypatch):
    """Every study runs, but only the one whose outcome is asserted needs its samples."""
    studies = [
        one
        if one.label == "Tuning on all the data"
        else replace(one, replications=min(one.replications, 40))
        for one in nested_selection.STUDIES
    ]
    monkeypatch.setattr(nested_selection, "STUDIES", studies)
    monkeypatch.setattr(nested_selection, "_SAMPLES", 30)


def test_nested_selection_prints_its_table_and_remakes_the_bundled_case(
    cli, tmp_path, workspace, few_samples
):
    outcome = cli("experiment", "nested-selection", "--quick", "--output", tmp_path)
    assert outcome.status == 0
    assert not workspace.store_file.exists()
    for words in ("Realised", "Our estimate", "Ceiling", "±", "Integration gives 12.37%"):
        assert words in outcome.out
    assert "[As expected] Tuning once on all the data" in outcome.out
    made, bundled = tmp_path / "cases/nested-selection", bundled_claim_files()["nested-selection"]
    for name in ("claim.toml", "cv_results.csv"):
        assert (made / name).read_text() == (bundled.parent / name).read_text()
