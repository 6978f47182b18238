"""The atlas: what ships, making it again from its origins, and what its summary says."""

import json
import re
from dataclasses import replace

import pytest
from scipy import stats

from bestofk.app.views.atlas import atlas_outline, findings
from bestofk.app.workflows.atlas import bundled_atlas, find_atlas_claim
from bestofk.app.workflows.backtest import bundled_backtest
from bestofk.audits.atlas.records import record_verdicts
from bestofk.audits.atlas.summary import summarise
from bestofk.audits.result import METHOD_VERSION
from bestofk.data.atlas import listings, load_atlas
from tests.dashboard.client import Client
from tests.dashboard.tables import case_of
from tests.remote.remake import atlas_text
from tests.remote.upstream import serve_all, serve_boards
from tests.support import ROOT, shared


def leaves(value, path=""):
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: leaf for key, one in pairs for at, leaf in leaves(one, f"{path}/{key}").items()}
    return {path: value}


def board(family, *, se=0.01, **changes):
    claim = find_atlas_claim("aider-polyglot")
    budget = replace(claim.budget, se=se, item_se=se)
    return replace(claim, family=family, scale="fraction", budget=budget, tuned=False, **changes)


def test_rebuilding_from_the_origins_gives_what_ships(server, cli, read_once):
    serve_all(server)
    rebuilt = cli("atlas", "--rebuild", "--json").json
    assert leaves(rebuilt) == {
        path: pytest.approx(leaf, rel=1e-5, abs=1e-9) if isinstance(leaf, float) else leaf
        for path, leaf in leaves(load_atlas()).items()
    }


def test_the_shipped_atlas_needs_no_network(server, cli):
    atlas = cli("atlas", "--json").json
    assert "leaders hold" in cli("atlas").out
    assert not server.requests
    assert atlas["method"] == METHOD_VERSION
    assert [one["id"] for one in atlas["claims"]] == list(listings())
    assert atlas["summary"]["boards"] >= 30
    for claim in atlas["claims"]:
        assert re.match(r"github:[^@]+@[0-9a-f]{40}/", claim["origin"])
        assert claim["caveats"]
        assert {"winner", "reported", "verdict", "inflation", "excess_gap"} <= claim.keys()


@pytest.mark.parametrize(
    ("name", "winner", "score", "margin", "k"),
    [
        ("msmarco-doc", "coCondenser(maxp) + MORES+", 0.446, 0.006, 117),
        ("mmmu", "GPT-5.1", 85.4, 0.8, 206),
        ("mmmu-dev", "KiQ-v0", 72.6, 2.2, 53),
        ("bird-sql", "AskData + GPT-4o", 81.95, 0.28, 117),
        ("wikisql", "SeaD", 93.0, 0.3, 33),
        ("ogbn-arxiv", "SimTeG+TAPE+RevGAT", 0.7803, 0.0053, 81),
        ("ogb-pcqm4mv2", "EGT+Tri. Attn.+RDKit", 0.0683, 0.0015, 41),
        ("lmarena-text", "Gemini-2.5-Pro", 1470, 24, 266),
        ("mle-bench", "Disarray", 77.78, 15.12, 26),
        ("swebench-full", "Salesforce AI Research SAGE", 44.25, 2.27, 23),
    ],
)
def test_leaders_are_those_that_the_sources_print(name, winner, score, margin, k):
    claim = find_atlas_claim(name)
    assert claim.winner.startswith(winner)
    assert (claim.reported, claim.margin, claim.budget.k) == pytest.approx((score, margin, k))


def test_the_manual_shows_what_ships():
    assert atlas_text(bundled_atlas()) in (ROOT / "docs" / "atlas.md").read_text(encoding="utf-8")


def test_no_hidden_test_set_tuned_a_constant_and_no_public_split_decides_a_verdict():
    claims = bundled_atlas().claims
    hidden = {one.family for one in claims if one.second_set == "hidden"}
    assert hidden and not hidden & bundled_backtest().tuning_families
    assert find_atlas_claim("swebench-verified").tuned
    assert not any(one.decided_by_heldout for one in claims if one.second_set == "public")


def test_related_boards_count_once():
    claims = [board("large", verdict="holds")] * 9 + [board(name) for name in "abc"]
    held = summarise([*claims, board("d", verdict="insufficient")]).leaders.all
    assert (held.held, held.tested, held.share.value) == (9, 12, 0.25)
    assert held.share.interval == pytest.approx(stats.binomtest(1, 4).proportion_ci())


def test_gaps_are_kept_apart_by_their_set_and_tuned_boards_test_nothing():
    def gap(family, value, second="hidden"):
        return board(family, second_set=second, excess_gap=value, inflation=0.005)

    claims = [gap("a", 0.01), gap("a", 0.03), gap("b", 0.021), gap("c", 0.5, "public")]
    summary = summarise([*claims, replace(gap("d", 0.019), tuned=True)])
    hidden = summary.excess_gap["hidden"]
    oracle = stats.ttest_1samp([2.0, 2.1, 1.9], 0).confidence_interval()
    assert hidden.points.interval == pytest.approx(oracle) == hidden.ses.interval
    assert summary.excess_gap["public"].points.interval is None
    assert (summary.prediction.error.value, summary.prediction.error.boards) == pytest.approx(
        (0.5 - 2.05, 3)
    )
    assert "differs from zero" in " ".join(findings(summary))


def test_records_are_judged_on_their_day_and_undated_rows_set_none():
    rows = "a,2024-01-01,50\nb,2024-02-01,70\nc,2024-03-01,60\nd,2024-04-01,70.5\ne,,95\n"
    case = case_of(f"model,date,accuracy\n{rows}")
    noise = case.claim.noise.model_copy(update={"n": 1000})
    sized = replace(case, claim=case.claim.model_copy(update={"noise": noise}))
    assert record_verdicts(sized, 1000) == ["holds", "within_luck"]
    assert record_verdicts(case, None) == []


def test_the_outline_has_every_claim_with_its_origin():
    text = repr(atlas_outline(bundled_atlas()))
    assert all(one.origin in text for one in bundled_atlas().claims)


@pytest.mark.usefixtures("stocked")
def test_the_first_page_has_real_claims_and_one_click_fetches_one(server, workspace):
    client = Client(workspace)
    home = client.open("/")
    order = (
        "/claims/genesys-350m",
        "/atlas/aider-polyglot",
        "synthetic examples",
        "/claims/digits",
    )
    assert sorted(order, key=home.index) == list(order)
    assert "Fetch the data" in client.open("/atlas/aider-polyglot")
    assert "cannot be shown" in client.open("/atlas/nowhere")
    assert not server.requests

    click = {"atlas-submit.n_clicks": 1, "atlas-recipe.data": "humaneval-plus"}
    assert "404" in client.send("atlas-submit.n_clicks", click)
    assert "read-only" in Client(workspace, exposed=True).send("atlas-submit.n_clicks", click)

    origin = find_atlas_claim("aider-polyglot").origin
    name, commit, path = re.fullmatch(r"github:(.+)@(\w+)/(.+)", origin).groups()
    rows = [{"model": f"model {row}", "pass_rate_2": 40.0 + 8 * row} for row in range(4)]
    server.add_repository(name, commit, {path: json.dumps(rows).encode()})
    click["atlas-recipe.data"] = "aider-polyglot"
    assert "/claims/aider-polyglot" in client.send("atlas-submit.n_clicks", click)
    assert "model 3" in client.open("/claims/aider-polyglot")
    assert "/atlas/aider-polyglot" not in client.open("/")
    assert "Open the full audit" in client.open("/atlas/aider-polyglot")


def test_the_back_test_takes_each_recipe_by_the_best_that_it_has(server, cli):
    serve_boards(server)
    command = ("backtest", shared("corpus/items/gso.csv"), "--splits", 3, "--json")
    corpora = {"proteingym": "boards", "mmmu-dev": "hidden", "swebench-lite": "simulated"}
    cells = cli(*command, *(f"--recipe={name}" for name in corpora)).json["cells"]
    assert {cell["name"]: cell["corpus"] for cell in cells} == {"gso": "boards", **corpora}
    refused = cli(*command, "--recipe", "lmarena-text")
    assert refused.status == 2 and "no board of shares" in refused.err
