"""The learners' shortcuts against the long way round, and the tally's arithmetic and words."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from bestofk.app.experiments import mixture, networks, ridge, trends, wording
from bestofk.app.experiments.searches import Effort, run_searches
from bestofk.app.experiments.tally import SearchFigures, SearchSetting, realise

SETTING = np.array([-2.0, 1.0, 2.0])


@pytest.fixture
def sample():
    return mixture.draw(32, np.random.default_rng(0))


def test_the_bayes_error_is_computed():
    assert mixture.bayes_error() == pytest.approx(0.1237, abs=5e-5)


def test_true_error_matches_a_large_sample(sample):
    model, test = ridge.fit(sample, SETTING), mixture.draw(100_000, np.random.default_rng(1))
    counted = np.mean(ridge.predict([model], test.x) * test.y < 0)
    assert model.true_error() == pytest.approx(counted, abs=0.004)


@pytest.mark.parametrize("folds", [4, 32])
def test_closed_form_cross_validation_matches_refitting(sample, folds):
    model, tests = ridge.fit(sample, SETTING), np.arange(32).reshape(folds, -1)
    refits = [ridge.fit(sample.take(np.delete(np.arange(32), test)), SETTING) for test in tests]
    residuals = [
        sample.y[test] - ridge.predict([refit], sample.x[test])[0]
        for test, refit in zip(tests, refits, strict=True)
    ]
    np.testing.assert_allclose(model.residuals(folds), residuals, atol=1e-9)
    errors = [refit.true_error() for refit in refits]
    assert model.true_error_of_folds(folds) == pytest.approx(np.mean(errors))


def test_the_intercept_is_not_penalised(sample):
    flat = ridge.fit(sample, np.array([40.0, 0, 0]))
    np.testing.assert_allclose(ridge.predict([flat], sample.x), sample.y.mean(), atol=1e-6)


def test_models_predict_together_as_they_do_alone(sample):
    models = [ridge.fit(sample, setting) for setting in ridge.GRID[5:25]]
    alone = [ridge.predict([model], sample.x)[0] for model in models]
    np.testing.assert_array_equal(ridge.predict(models, sample.x), alone)


def test_the_gradient_matches_finite_differences(sample):
    def at(setting):
        return ridge.criterion(ridge.fit(sample, setting), 4)

    numeric = [(at(SETTING + step) - at(SETTING - step)) / 2e-5 for step in 1e-5 * np.eye(3)]
    np.testing.assert_allclose(ridge.criterion_slope(ridge.fit(sample, SETTING), 4), numeric, 1e-5)


def test_tuning_finds_the_least_leave_one_out_error(sample):
    """Against solving each setting's equations afresh without each row."""
    distances, errors = cdist(sample.x, sample.x, "sqeuclidean"), []
    kept = np.array([np.delete(np.arange(33), row) for row in range(32)])
    for penalty, scale, _ in 2**ridge.GRID:
        kernel = np.exp(-scale * distances) + penalty * np.eye(32)
        system = np.block([[kernel, np.ones((32, 1))], [np.ones(32), 0]])
        labels = np.append(sample.y, 0)[kept, None]
        solved = np.linalg.solve(system[kept[:, :, None], kept[:, None]], labels)[..., 0]
        predicted = (np.take_along_axis(system[:32], kept, 1) * solved).sum(axis=1)
        errors.append(np.mean((sample.y - predicted) ** 2))
    best = ridge.tune(sample)
    assert list(best) == list(ridge.GRID[np.argmin(errors)])
    assert ridge.criterion(ridge.fit(sample, best), 32) == pytest.approx(min(errors))


def test_networks_learn_from_their_own_inputs_and_rate_only():
    rng = np.random.default_rng(0)
    inputs = np.ones((3, networks.MEASUREMENTS), dtype=bool)
    inputs[1, :7] = False
    rates = np.array([0.01, 0.01, 0.0])
    trained = networks.train(networks.draw_patients(2000, rng), rates, inputs, rng)
    test = networks.draw_patients(4000, rng)
    informed, blind, untrained = trained.correct(test).mean(axis=1)
    assert informed > 0.9
    assert blind == pytest.approx(1 - test.is_ill.mean(), abs=0.01)
    assert untrained < blind


def test_realised_inflation_averages_ties_and_takes_off_the_mean_gap():
    figures = realise(np.array([0.9, 0.9, 0.6]), np.array([0.7, 0.8, 0.6]))
    assert figures == pytest.approx({"reported": 0.9, "honest": 0.75, "realised": 0.15 - 0.1})


@pytest.mark.parametrize(("honest", "expected"), [(0.6, "agrees"), (0.4, "disagrees")])
def test_a_verdict_of_holds_is_judged_against_the_honest_scores(honest, expected):
    rng, tally = np.random.default_rng(0), SearchFigures()
    correct = np.arange(100) < np.array([[50], [90]])
    sets = [(correct, np.array([0.5, honest]))]
    for replication in range(2):
        tally.add(replication, run_searches("Made up", lambda: sets, Effort(2, 1, 1, (1,)), rng))
    assert tally.rows()[0].holds.value == 1
    assert trends.false_holds(tally).agreement == expected


def tally_of(realised, estimate):
    """`realised` maps n to its value; replications differ a little."""
    tally = SearchFigures()
    for n, value in realised.items():
        for replication, wobble in enumerate((-1e-4, 0, 1e-4)):
            figures = {"reported": 0.9, "honest": 0.8, "realised": value + wobble * n}
            figures |= {"estimate": estimate, "table": estimate, "ceiling": 0.1}
            tally.add(replication, [(SearchSetting("Made up", n, 10), figures)])
    return tally


def test_a_miss_is_marked_and_put_in_words():
    rows = tally_of({1: 0.03, 2: 0.02, 3: 0.001}, estimate=0.02).rows()
    assert [row.miss for row in rows] == ["too low", None, "too high"]
    assert rows[0].realised.error == pytest.approx(1e-4 / 3**0.5, abs=1e-7)
    (words,) = wording.describe_accuracy(rows)
    assert "We miss in 2 of 3 settings (1 too high, 1 too low), most at k = 10 on 3 rows" in words
    assert "worse" not in words
    (words,) = wording.describe_accuracy(tally_of({1: 0.001}, estimate=0.02).rows())
    assert "worse here than no correction" in words


@pytest.mark.parametrize(
    ("larger_set", "expected"), [(0.01, "agrees"), (0.02, "inconclusive"), (0.03, "disagrees")]
)
def test_an_outcome_follows_the_figures(larger_set, expected):
    tally = tally_of({1: 0.02, 2: larger_set}, estimate=0.02)
    assert trends.smaller_sets_inflate(tally, "Made up", (1, 2), 10).agreement == expected
