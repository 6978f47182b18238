from statistics import pstdev, stdev

import pandas as pd
import pytest
from pytest import approx

from tests.logs.reading import LOGS, column, fixture, names, read, sample, score, task_names, write


def test_folds_are_kept_and_a_failed_fit_is_tried():
    results = fixture("sklearn.csv")
    found = score(results, "mean_test_score", candidate="candidate 1")
    assert (found.value, found.folds, found.stderr, found.n) == (0.86, (0.84, 0.88), None, None)
    assert (results.tried, names(results, "failed")) == (3, ["candidate 2"])
    assert task_names(results) == ["mean_test_score"]


@pytest.mark.parametrize("form", ["transposed.csv", "columns.json", "lists.json"])
def test_other_ways_to_save_the_results(tmp_path, form):
    frame = pd.read_csv(LOGS / "sklearn.csv", index_col=0)
    contents = {
        "transposed.csv": frame.T.to_csv(),
        "columns.json": frame.to_json(),
        "lists.json": frame.to_dict("list"),
    }
    results, original = read(write(tmp_path / form, contents[form])), fixture("sklearn.csv")
    assert (results.candidates, results.scores) == (original.candidates, original.scores)


def test_a_halving_winner_comes_from_the_last_round():
    results = fixture("sklearn_halving.csv")
    assert list(column(results, "mean_test_score").values()) == [0.88, 0.90, 0.55]
    assert [one.status for one in results.candidates] == ["complete", "complete", "pruned"]
    assert (results.tried, results.k_is_lower_bound) == (3, True)


def test_a_parameter_may_be_the_resource_that_is_halved(tmp_path):
    header = "iter,n_resources,param_C,param_trees,mean_test_score"
    content = f"{header}\n0,5,1,5,0.7\n0,5,2,5,0.6\n1,15,1,15,0.8\n"
    assert list(column(read(write(tmp_path / "cv.csv", content)), "mean_test_score").values()) == [
        0.8,
        0.6,
    ]


def test_negated_losses_are_maximised_and_several_scorers_set_no_default(tmp_path):
    content = "param_C,mean_test_RMSE,mean_test_r2,mean_train_r2\n1,-3.5,0.4,0.9\n2,-2.5,0.6,0.9\n"
    results = read(write(tmp_path / "cv.csv", content))
    directions = [(one.name, one.lower_is_better) for one in results.tasks]
    assert directions == [("mean_test_RMSE", False), ("mean_test_r2", False)]
    assert results.default_metric is None


def test_real_random_search():
    results = sample("sklearn_cv/randomized_search_500.csv")
    best = max(results.scores, key=lambda one: one.value)
    assert (results.tried, {len(one.folds) for one in results.scores}) == (500, {5})
    assert (best.candidate, best.value) == ("candidate 76", 0.8709017552609746)
    assert pstdev(best.folds) == approx(0.002273093970197427)
    assert stdev(best.folds) == approx(0.0025414, abs=1e-7)
    assert sum(round(one.value, 6) == 0.758947 for one in results.scores) == 94


def test_folds_keep_their_labels():
    first = fixture("sklearn.csv").scores[0]
    assert (first.fold_labels[:2], len(first.fold_labels)) == (("0", "1"), len(first.folds))


@pytest.mark.parametrize(("index", "tried"), [("013", 4), ("123", 3), ("135", 6), ("012", 3)])
def test_gaps_in_the_index_count_as_tried(tmp_path, index, tried):
    rows = "".join(f"{row},{row},0.{row}\n" for row in index)
    assert read(write(tmp_path / "cv.csv", f",param_C,mean_test_score\n{rows}")).tried == tried
