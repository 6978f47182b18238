"""The back-test: its protocol, its command, and the result that ships."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bestofk.app.workflows.backtest import backtest_folders, bundled_backtest
from bestofk.audits import audit_items, audit_scores, audit_summary
from bestofk.audits.backtest.boards import ItemBoard, board_settings
from bestofk.audits.backtest.outcomes import TrialFigures
from bestofk.audits.backtest.published import hidden_settings, simulated_settings
from bestofk.audits.backtest.run import run_backtest
from bestofk.audits.backtest.searches import group_searches
from bestofk.audits.backtest.trials import DRAWS
from bestofk.audits.backtest.tuning import Tuner
from bestofk.audits.result import METHOD_VERSION
from bestofk.audits.selection.constants import BOARDS, SEARCHES
from bestofk.audits.selection.model import Model
from tests.remote.remake import markdown
from tests.support import ROOT, shared

TARGETS = {"items": 0.10, "table": 0.15, "top5": 0.20, "summary": 0.30}
# The mean of the largest of 10 and of 20 standard normals, from tables of order statistics.
BEST_OF_10, BEST_OF_20 = 1.53875, 1.86748


def board(name, rates, n=200, seed=0):
    values = np.random.default_rng(seed).random((len(rates), n)) < np.array(rates)[:, None]
    return ItemBoard(name, tuple(f"{name}{row}" for row in range(len(rates))), values.astype(float))


def search_rows(count=40, n=500):
    scores = np.random.default_rng(0).binomial(n, 0.7, (count, 2)) / n
    return pd.DataFrame(scores, columns=["selection_score", "honest_score"]).rename_axis(
        "candidate"
    )


@pytest.fixture
def folder(tmp_path):
    one = board("model", np.linspace(0.5, 0.7, 8))
    frame = pd.DataFrame(one.values.astype(int), index=one.candidates).add_prefix("q")
    frame.rename_axis("candidate").to_csv(tmp_path / "board.csv.gz")
    search_rows().to_csv(tmp_path / "sweep.csv")
    return tmp_path


def test_equal_candidates_realise_the_ceiling_and_a_runaway_winner_nothing():
    boards = [board("equal", [0.5] * 10, 20_000), board("clear", [0.9, 0.3, 0.3], 20_000)]
    equal, _, clear, _ = run_backtest(boards, {}, splits=60).cells
    assert equal.realised == pytest.approx(BEST_OF_10, abs=3 * equal.realised_error)
    assert equal.predicted["items"] == pytest.approx(equal.realised, rel=0.3)
    assert clear.realised == pytest.approx(0, abs=3 * clear.realised_error)
    assert clear.predicted["items"] == pytest.approx(0, abs=0.01)


def test_what_is_back_tested_is_what_the_library_gives():
    setting = next(board_settings(board("m", np.linspace(0.6, 0.7, 12)), 1, 0, None))
    [trial] = setting.trials
    values = trial.models["items"].evidence.items.values
    scores = values.mean(axis=1)
    audits = {
        "items": audit_items(values, draws=DRAWS),
        "table": audit_scores(scores, n=100),
        "top5": audit_scores(scores[:5], n=100, k=12),
        "summary": audit_summary(scores[0], k=12, n=100),
    }
    for level, audit in audits.items():
        assert trial.predict(level, BOARDS) == pytest.approx(audit.inflation), level


def test_a_board_takes_no_part_in_the_constants_that_predict_it():
    other = board("other", np.linspace(0.3, 0.7, 6))
    crowded = board("crowded", [0.6] * 6)
    first = run_backtest([crowded, other], {}, splits=4, tune=True)
    alone = Tuner(
        [replace(one, trials=list(one.trials)) for one in board_settings(other, 4, 0, None)], BOARDS
    ).fit()
    outcome = TrialFigures.of(next(board_settings(crowded, 4, 0, None)), alone)
    assert first.cells[0].predicted == outcome.cell(alone.reach).predicted
    assert replace(first.constants["boards"], reach=alone.reach) != alone


def test_a_hidden_test_set_is_predicted_and_tunes_nothing():
    boards = [board("wide", np.linspace(0.3, 0.7, 6)), board("narrow", np.linspace(0.5, 0.6, 6))]
    scores = np.random.default_rng(0).binomial(500, (0.7, 0.6), (300, 2)) / 500
    hidden = hidden_settings("equal", "equal", scores, (500, 500), 60, 0)
    plain = run_backtest(boards, {}, splits=4, tune=True)
    widened = run_backtest(boards, {}, more_boards=[hidden], splits=4, tune=True)
    assert widened.constants == plain.constants
    assert widened.tuning_families == {"wide", "narrow"}
    # The test set is ten points, or five SEs, harder for all. That is no inflation.
    assert widened.cells[-2].realised == pytest.approx(BEST_OF_10, abs=0.6)


def test_simulated_items_give_luck_to_a_crowded_top_and_none_to_a_clear_one():
    shares = {"crowded": np.full(20, 0.6), "clear": np.array([0.9, *[0.4] * 19])}
    settings = [simulated_settings(name, name, one, None, 80, 0) for name, one in shares.items()]
    crowded, clear = run_backtest([], {}, more_boards=settings).cells
    assert 0.5 * BEST_OF_20 < crowded.realised < 0.75 * BEST_OF_20
    assert clear.realised == pytest.approx(0, abs=3 * clear.realised_error)
    assert crowded.predicted.keys() == {"summary", "none", "ceiling"}


def test_the_coverage_reported_is_that_of_the_ranges_that_audits_give():
    generator = np.random.default_rng(0)
    hardness = generator.normal(size=1000) + 0.6 * generator.normal(size=(12, 1000))
    values = (hardness < np.linspace(0.2, 0.5, 12)[:, None]).astype(float)
    setting = next(board_settings(ItemBoard("m", tuple("abcdefghijkl"), values), 30, 0, None))
    setting = replace(setting, trials=list(setting.trials))
    realised = np.mean([trial.realised for trial in setting.trials])
    tables = (trial.models["table"].evidence.scores for trial in setting.trials)
    ranges = [audit_scores(scores, n=100).inflation_range for scores in tables]
    covered = np.mean([low <= realised <= high for low, high in ranges])
    assert 0 < covered < 1
    cell = TrialFigures.of(setting, BOARDS).cell(BOARDS.reach)
    assert cell.covered["table"] == pytest.approx(covered, abs=1e-4)


def test_the_range_is_shown_and_stays_between_nothing_and_the_ceiling():
    audit = audit_summary(0.9, k=1000, n=100)
    low, high = audit.inflation_range
    assert 0 < low < audit.inflation < high < audit.budget.ceiling
    assert f"(likely {100 * low:.1f} to {100 * high:.1f})" in audit.wording.paragraph
    assert audit_summary(0.8, k=1, n=200).inflation_range == (0, 0)
    pair = audit_summary(0.99, k=2, n=30)
    assert pair.inflation_range == (0, pytest.approx(pair.budget.ceiling))


def test_no_verdict_or_interval_rests_on_the_constants(monkeypatch):
    def audits():
        summaries = [audit_summary(0.8, k=50, n=500, baseline=one) for one in (0.7, 0.74, 0.79)]
        return [*summaries, audit_scores([0.8, 0.76, 0.75], n=500, k=20)]

    before = audits()
    other = replace(BOARDS, unblur=1.0, likeness=1.0, spread=0.5, apart=0.5)
    monkeypatch.setattr(Model, "constants", other)
    for old, new in zip(before, audits(), strict=True):
        assert old.inflation != new.inflation
        assert (old.verdict, old.p_value, old.interval) == (new.verdict, new.p_value, new.interval)


def test_a_search_gets_its_noise_from_its_scores_or_its_runs():
    rows = search_rows(n=977).round(6).astype(str).to_dict("records")
    assert group_searches(rows, "sweep")[0].n == 977
    [search] = group_searches([row | {"run1": "0.5", "run2": "0.52"} for row in rows], "sweep")
    assert (search.n, search.run_sd) == (None, pytest.approx(0.02 / math.sqrt(2)))


def test_the_command_prints_json_or_tables_and_draws_the_plot(cli, folder):
    result = cli("backtest", folder, "--splits", 5, "--json", "--plot", folder / "plot.svg").json
    assert [(cell["name"], cell["n"], cell["k"]) for cell in result["cells"]] == [
        ("board", 100, 8), ("sweep", 500, 10), ("sweep", 500, 20),
    ]  # fmt: skip
    assert "<svg" in (folder / "plot.svg").read_text()
    assert "No correction" in cli("backtest", folder, "--splits", 5).out


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "holds no .csv"),
        ("selection_score,honest_score\n", "no rows"),
        ("selection_score,honest_score\n0.5,x\n0.4,0.4\n", "every honest_score"),
        ("selection_score,honest_score\n0.5,0.5\n0.4,0.4\n", "n_selection"),
        ("candidate,q1,q2\na,1,0\nb,0,0\n", "20 items"),
    ],
)
def test_unusable_folders_are_refused_by_name(cli, tmp_path, content, words):
    if content:
        (tmp_path / "file.csv").write_text(content)
    outcome = cli("backtest", tmp_path)
    assert outcome.status == 2
    assert words in outcome.err


def test_the_bundled_result_is_current_and_meets_the_targets():
    result = bundled_backtest()
    assert (result.tuned, result.method) == (True, METHOD_VERSION)
    assert result.constants == {"boards": BOARDS, "searches": SEARCHES}
    scores = {one.method: one for one in result.scores if one.corpus == "boards"}
    for level, target in TARGETS.items():
        assert scores[level].error <= target
        assert scores[level].rmse <= scores["none"].rmse
        assert scores[level].coverage >= 0.85


def test_the_manual_shows_the_bundled_result():
    manual = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
    assert markdown(*bundled_backtest().score_table()) in manual


def test_a_real_board_is_predicted_far_better_than_by_the_ceiling_or_by_nothing():
    result = backtest_folders([shared("corpus/items/swebench_verified.csv")], splits=100)
    errors = {one.method: one.error for one in result.scores}
    assert max(errors[level] for level in TARGETS) < min(errors["none"], errors["ceiling"]) / 3
