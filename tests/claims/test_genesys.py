"""The bundled Genesys claim, and the population behind it."""

import tarfile

import pytest

from bestofk.app.workflows.claims import bundled_case
from bestofk.app.workflows.targets import case_from_results
from bestofk.audits.claim.assemble import audit_case
from bestofk.data.claims import Case, amend
from bestofk.data.options import ReadOptions
from bestofk.ingest.reading import read_sources
from tests.support import shared


def by(entries, key):
    return {entry[key]: entry for entry in entries}


@pytest.fixture(scope="module")
def audit():
    return audit_case(bundled_case("genesys-350m")).to_dict()


def test_the_margin_is_within_luck_at_any_k(audit):
    assert (audit["verdict"], audit["evidence"]) == ("within_luck", "table")
    assert (audit["winner"], audit["baseline"]["name"]) == ("Geogate", "GPT")
    assert round(audit["margin"], 2) == 0.03
    budget = audit["budget"]
    assert (budget["k"], budget["k_listed"], budget["break_even_k"]) == (1062, 5, 0)
    assert budget["se"] == pytest.approx(0.89, abs=0.005)
    assert budget["ceiling"] == pytest.approx(2.9, abs=0.02)
    assert [stage["k"] for stage in budget["stages"]] == [1062, 5]
    assert audit["baseline"]["k"] == 5
    assert 0 < audit["inflation"] < budget["ceiling"]


def test_table_16_gives_the_reach_of_selection(audit):
    tasks = by(audit["tasks"], "name")
    assert round(tasks["CoLA"]["reach"], 2) == round(tasks["SST2"]["reach"], 2) == 4.50
    assert round(audit["population"]["reach"], 2) == 6.27
    assert round(tasks["MRPC"]["variance_share"], 2) == 0.71


def test_the_findings(audit):
    findings = by(audit["findings"], "code")
    wins = findings["task_wins"]["figures"]
    assert (wins["wins"], wins["splits_as_good"], wins["splits"]) == (6, 35, 252)
    assert findings["fragile_winner"]["figures"]["changes"] == 6
    assert "68.38 on MRPC" in findings["constant_predictor"]["message"]
    assert "65.52 on WNLI" in findings["impossible_score"]["message"]
    for code in ("constant_predictor", "impossible_score"):
        assert "checked against the PDF" in findings[code]["message"]
    assert {"tasks_selected", "no_heldout", "dominant_task"} <= findings.keys()
    assert by(audit["inputs"], "name")["se"]["basis"] == "assumed"


def test_flags_on_a_bundled_claim_are_a_what_if(cli, audit):
    assert cli("audit", "genesys-350m", "--k", 5, "--json").json["budget"]["k"] == 5
    stored = cli("audit", "genesys-350m", "--json").json
    assert (stored["budget"]["k"], stored) == (1062, audit)


def test_the_pasted_table_is_within_luck_though_two_sizes_are_unknown(cli):
    names = ("GPT", "Mamba2", "RWKV7", "RetNet", "TTT")
    flags = [word for name in names for word in ("--baseline", name)]
    audit = cli("audit", shared("formats/paper/pasted.txt"), "--k", 1062, *flags, "--json").json
    assert (audit["verdict"], audit["winner"]) == ("within_luck", "Geogate")
    assert audit["budget"]["se"] == pytest.approx(0.89, abs=0.01)


def test_the_population_as_a_folder(tmp_path):
    """tests/remote/test_recipes.py takes the same reports through the store."""
    with tarfile.open(shared("genesys/verifications.tar.xz")) as archive:
        archive.extractall(tmp_path / "reports", filter="data")
    results = read_sources([tmp_path / "reports"])
    assert len(results.candidates) == 251
    case = case_from_results(results, "reports", ReadOptions(), None)
    audit = audit_case(case).to_dict()
    assert (audit["winner"], round(audit["reported"], 4)) == ("adaptivettt_1", 0.7313)
    assert (audit["budget"]["k_listed"], len(audit["tasks"])) == (98, 106)
    findings = by(audit["findings"], "code")
    assert {"hellaswag", "lambada_openai"} <= set(findings["at_chance"]["figures"]["tasks"])
    assert {"mrpc 0.6838: 14", "mrpc 0.3162: 16"} <= set(
        findings["constant_predictor"]["figures"]["matches"]
    )
    assert findings["dominant_task"]["figures"]["task"] == "blimp"
    assert findings["duplicate_candidates"]["figures"]["repeats"] > 0
    mrpc = by(audit["tasks"], "name")["mrpc"]
    assert (round(mrpc["measured_sd"], 4), mrpc["published_sd"]) == (0.1384, 0.1465)
    one_task = Case(amend(case.claim, {"fitness.tasks": ["piqa"]}), case.results)
    assert audit_case(one_task).population is None
