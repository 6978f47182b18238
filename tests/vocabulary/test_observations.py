import statistics

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bestofk.data.observations import (
    Observation,
    clustered_se,
    item_scores,
    mean_score,
    results_of_items,
)

TASK = ("quiz", "score")


def test_copies_of_an_item_in_its_cluster_add_no_precision():
    values = np.random.default_rng(0).random(30)
    assert clustered_se(values) == approx(stats.sem(values))
    assert clustered_se(np.repeat(values, 4), np.repeat(range(30), 4)) == approx(stats.sem(values))
    assert clustered_se([1, 1, np.nan]) is None


def test_a_tasks_error_respects_its_clusters():
    scores = {"a1": 1, "a2": 1, "b1": 0, "b2": 0}
    matrix = item_scores(TASK, {"wren": scores}, {item: item[0] for item in scores})
    assert results_of_items("csv", [matrix]).scores[0].stderr == approx(0.5)


def test_runs_are_averaged_within_each_item():
    first = item_scores(TASK, {"wren": {"a": 1, "b": 0}}, run="x")
    second = item_scores(TASK, {"wren": {"a": 1}}, run="y")
    (score,) = results_of_items("csv", [first, second]).scores
    assert (score.value, score.n, score.runs, score.run_labels) == (0.5, 2, (0.5, 1), ("x", "y"))


def test_ratings_are_no_percentages():
    results = results_of_items("csv", [item_scores(TASK, {"wren": {"a": 9, "b": 6}})])
    assert results.tasks[0].scale == "unbounded"


def test_folds_keep_their_repeats_and_are_no_runs():
    folds = [Observation(0.5, fold=fold, repeat=repeat) for repeat in "12" for fold in "ab"]
    score = mean_score("wren", TASK, folds)
    assert (score.fold_labels, score.repeat_labels) == (tuple("abab"), tuple("1122"))
    assert (score.runs, score.sd) == ((), None)


@pytest.mark.parametrize(
    "runs", [(0.1, 0.1, 0.1), (81.2, 80.9, 81.6), (1e9 + 0.1, 1e9 + 0.2), (1e-200, 3e-200)]
)
def test_the_sd_over_runs_is_that_of_exact_arithmetic(runs):
    score = mean_score("wren", ("task", "acc"), [Observation(value) for value in runs])
    assert (score.sd or 0) == approx(statistics.stdev(runs), rel=1e-14, abs=0)
