"""Audits of per-fold scores, and the finding on a claim's protocol."""

import numpy as np
import pytest
from scipy.stats import binomtest

from bestofk.app.experiments import mixture, ridge
from bestofk.app.experiments.nested_selection import audit_search
from bestofk.app.experiments.outputs import csv_bytes
from bestofk.audits import audit_scores
from bestofk.data.experiments import bundled_result
from tests.support import shared

FOLDS = np.array(
    [
        [0.80, 0.84, 0.78, 0.82, 0.81],
        [0.85, 0.83, 0.80, 0.86, 0.81],
        [0.82, 0.87, 0.79, 0.81, 0.84],
        [0.70, 0.75, 0.72, 0.69, 0.74],
    ]
)


@pytest.fixture
def audit_log(audit_file, tmp_path):
    def audit(folds, *flags):
        splits = [f"split{fold}_test_score" for fold in range(len(folds[0]))]
        rows = [[row, *own, np.mean(own)] for row, own in enumerate(folds)]
        path = tmp_path / "cv_results.csv"
        path.write_bytes(csv_bytes(["param_depth", *splits, "mean_test_score"], rows))
        return audit_file(path, *flags)

    return audit


def inputs(audit):
    return {one["name"]: one for one in audit["inputs"]}


def above_five_percent(count, trials):
    return binomtest(count, trials, 0.05, alternative="greater").pvalue < 0.01


def test_the_se_is_nadeau_and_bengios_and_its_inputs_are_marked(audit_log):
    audit = audit_log(FOLDS[1:2])
    assert audit["budget"]["se"] == pytest.approx(FOLDS[1].std(ddof=1) * (1 / 5 + 1 / 4) ** 0.5)
    low, high = audit["interval"]
    assert (high - low) / 2 == pytest.approx(2.776445 * audit["budget"]["se"], rel=1e-4)
    bases = {name: inputs(audit)[name]["basis"] for name in ("se", "folds", "fold layout")}
    assert bases == {"se": "derived", "folds": "reported", "fold layout": "assumed"}
    assert inputs(audit)["se"]["value"] == audit["budget"]["se"]


def test_repeating_the_folds_cannot_make_the_noise_vanish(audit_log):
    once, repeated = audit_log(FOLDS), audit_log(np.tile(FOLDS, 20))
    assert repeated["budget"]["se"] > 0.6 * once["budget"]["se"]


def test_the_rows_own_noise_is_a_floor_and_a_stated_se_replaces_the_folds(audit_log):
    assert audit_log(FOLDS, "--n", 50)["budget"]["se"] > (0.83 * 0.17 / 50) ** 0.5
    stated = audit_log(FOLDS, "--se", 0.001)
    assert stated["budget"]["se"] == pytest.approx(0.001)
    assert "folds" not in inputs(stated)


def test_row_order_and_a_mirrored_metric_change_nothing(audit_log):
    plain = audit_log(FOLDS)
    assert plain["inflation"] > 0
    assert plain["adjusted"] == pytest.approx(plain["reported"] - plain["inflation"])
    mirrored = audit_log(1 - FOLDS, "--lower-is-better")
    assert mirrored["adjusted"] == pytest.approx(1 - plain["adjusted"])
    for other in (audit_log(FOLDS[::-1]), mirrored):
        for key in ("inflation", "p_value", "margin"):
            assert other[key] == pytest.approx(plain[key])


def test_a_clear_winner_holds_and_has_no_inflation(audit_log):
    audit = audit_log(np.vstack([FOLDS - 0.3, FOLDS[0]]), "--baseline", "candidate 1")
    assert audit["verdict"] == "holds"
    assert audit["inflation"] == pytest.approx(0, abs=3 * audit["monte_carlo_error"]["inflation"])


def test_a_diverged_candidate_does_not_drown_the_leaders(audit_log):
    losses = FOLDS - 1
    diverged = audit_log(np.vstack([losses, [-1e9, -3e9, -2e3, -5e8, -1e9]]))
    assert diverged["budget"]["se"] == pytest.approx(audit_log(losses)["budget"]["se"], rel=0.1)


def test_identical_folds_give_no_noise_level(audit_log):
    assert audit_log([[0.9] * 3, [0.8] * 3])["verdict"] == "insufficient"


def test_unlisted_candidates_add_inflation(audit_log):
    assert audit_log(FOLDS, "--k", 100)["inflation"] > audit_log(FOLDS)["inflation"]


def test_dependent_folds_keep_false_holds_rare_where_a_naive_se_does_not():
    rng, trials, ours, naive = np.random.default_rng(0), 60, 0, 0
    for _ in range(trials):
        # Each candidate's folds correlate at 1/5, as Nadeau and Bengio suppose of five folds.
        folds = 0.7 + 0.01 * (rng.normal(size=(21, 1)) + 2 * rng.normal(size=(21, 5)))
        ours += audit_search(folds).verdict == "holds"
        se = folds.std(axis=1, ddof=1) / 5**0.5
        naive += audit_scores(folds.mean(axis=1), baseline=0, se=se).verdict == "holds"
    assert not above_five_percent(ours, trials)
    assert above_five_percent(naive, trials)


def test_equally_good_models_of_the_mixture_seldom_hold():
    rng, trials, holds = np.random.default_rng(0), 60, 0
    for _ in range(trials):
        sample = mixture.draw(64, rng)
        # Each model gets an irrelevant feature of its own, so none is better than another.
        padded = [np.c_[sample.x, rng.normal(scale=0.4, size=64)] for _ in range(11)]
        models = [ridge.fit(mixture.Sample(x, sample.y), np.array([-2, 2, 2, 2.0])) for x in padded]
        folds = np.array([model.fold_accuracies(4) for model in models])
        holds += audit_search(folds).verdict == "holds"
    assert not above_five_percent(holds, trials)


def test_inflation_matches_the_truth_of_a_grid_search_on_the_mixture():
    (row,) = (one for one in bundled_result("nested-selection").rows if (one.n, one.k) == (64, 99))
    assert row.estimate.value == pytest.approx(row.realised.value, rel=0.25)


def test_a_real_randomised_search(cli):
    audit = cli("audit", shared("formats/sklearn_cv/randomized_search_500.csv"), "--json").json
    assert (audit["verdict"], audit["budget"]["k"]) == ("within_luck", 500)
    assert inputs(audit)["folds"]["value"] == 5
    assert 0 < audit["inflation"] < audit["budget"]["ceiling"] / 4


@pytest.mark.parametrize("protocol", ["tuned_on_all_data", "tuned_once_reused", "single_split"])
def test_a_biased_protocol_raises_a_finding(audit_log, protocol):
    findings = {one["code"]: one for one in audit_log(FOLDS, "--protocol", protocol)["findings"]}
    assert findings["biased_protocol"]["severity"] == "warning"
    assert findings["biased_protocol"]["figures"] == {"protocol": protocol}


@pytest.mark.parametrize("flags", [(), ("--protocol", "nested")])
def test_a_nested_or_unstated_protocol_raises_none(audit_log, flags):
    assert "biased_protocol" not in [one["code"] for one in audit_log(FOLDS, *flags)["findings"]]
