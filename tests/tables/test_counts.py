"""Columns that count folds, episodes, trials and submissions."""

import pytest
from scipy import stats

from tests.claims.builders import audit_of
from tests.tables.reading import read


def table(titles, first, second):
    return f"model,{titles}\nheron,{first}\nfinch,{second}\n"


@pytest.mark.parametrize(("titles", "between"), [("acc,std", ","), ("acc", " ± ")])
def test_an_sd_over_folds_gets_the_corrected_variance(titles, between):
    text = table(f"{titles},n_folds", f"0.910{between}0.02,5", f"0.850{between}0.02,5")
    t = 0.06 / (2 * 0.02**2 * (1 / 5 + 1 / 4)) ** 0.5
    assert audit_of(text).p_value == pytest.approx(2 * stats.t.sf(t, 8))


@pytest.mark.parametrize("cells", ["0.91,5", "0.91 ± 0.02,50", "0.91 ± 0.02,nested"])
def test_folds_without_a_spread_or_in_repeats_count_no_runs(cells):
    assert read(table("acc,n_folds", cells, cells)).scores[0].run_count is None


@pytest.mark.parametrize(
    ("titles", "cells", "n"),
    [
        ("n_episodes", "200", 200),
        ("n_episodes,eval_episodes", "5000,200", 200),
        ("n_trials", "200", 200),
        ("episodes", "5000", None),
        ("train_episodes", "5000", None),
    ],
)
def test_episodes_that_were_scored_are_items(titles, cells, n):
    assert read(table(f"success_rate,{titles}", f"0.81,{cells}", f"0.55,{cells}")).tasks[0].n == n


@pytest.mark.parametrize(
    ("titles", "first", "second", "tried"),
    [
        ("accuracy,submissions", "0.91,120", "0.85,3", 123),
        ("best_accuracy,n_trials", "0.91,200", "0.85,100", 300),
        ("accuracy,std,n_trials,best_epoch", "0.91,0.01,5,17", "0.85,0.01,5,23", 2),
        ("accuracy,submissions", "0.91,open", "0.85,closed", 2),
    ],
)
def test_submissions_and_a_searchs_trials_are_tries(titles, first, second, tried):
    results = read(table(titles, first, second))
    assert (results.tried, results.tasks[0].n) == (tried, None)


@pytest.mark.parametrize(("last", "n"), [("math500_total", 50), ("total_tokens", None)])
def test_a_tasks_own_total_outranks_its_usual_size(last, n):
    text = table(f"math500_acc,math500_correct,{last}", "0.44,22,50", "0.40,20,50")
    assert read(text).tasks[0].n == n


@pytest.mark.parametrize("title", ["sd_across_folds", "标准差", "표준편차"])
def test_other_headers_of_an_sd(title):
    results = read(table(f"mean_deviance,{title}", "1.31,0.03", "1.33,0.04"))
    assert ([one.sd for one in results.scores], results.tasks[0].lower_is_better) == (
        [0.03, 0.04],
        True,
    )


SPREADS = table("acc", "0.910 ± 0.02", "0.850 ± 0.02")


@pytest.mark.parametrize(
    "text",
    [
        f"# Mean ± SD over 5 folds\n{SPREADS}",
        f"# Five-fold CV\n{SPREADS}",
        f"# Tuned with 5-fold cross-validation\n{SPREADS}",
        SPREADS.replace("acc", "acc (5-fold CV)"),
    ],
)
def test_folds_in_a_title_get_the_same_correction(text):
    t = 0.06 / (2 * 0.02**2 * (1 / 5 + 1 / 4)) ** 0.5
    assert audit_of(text).p_value == pytest.approx(2 * stats.t.sf(t, 8))


@pytest.mark.parametrize(
    ("titles", "more", "runs"),
    [("cv_acc,cv_acc_std,count", ",5", None), ("cv_acc,std", "", 5), ("acc,std_5fold", "", 5)],
)
def test_folds_in_a_header_get_it_too(titles, more, runs):
    text = table(titles, f"0.910,0.02{more}", f"0.850,0.02{more}")
    t = 0.06 / (2 * 0.02**2 * (1 / 5 + 1 / 4)) ** 0.5
    assert audit_of(text, noise={"runs": runs}).p_value == pytest.approx(2 * stats.t.sf(t, 8))


@pytest.mark.parametrize(("count", "runs"), [(3, 3), (25, None)])
def test_a_small_count_beside_an_error_is_of_runs(count, runs):
    text = table("acc_mean,acc_sem,n", f"0.85,0.008,{count}", f"0.82,0.008,{count}")
    assert read(text).scores[0].run_count == runs


def test_an_sd_over_a_bootstrap_is_an_error():
    first = read(table("acc,acc_boot_std", "0.86,0.02", "0.85,0.02")).scores[0]
    assert (first.sd, first.stderr) == (None, 0.02)


@pytest.mark.parametrize(("trained", "n"), [(4000, None), (100, 5000), (60000, 5000)])
def test_samples_that_include_the_training_set_are_no_items(trained, n):
    text = table("acc,n_samples,n_train", f"0.86,5000,{trained}", f"0.85,5000,{trained}")
    assert read(text).tasks[0].n == n


@pytest.mark.parametrize(
    "title",
    [
        "Over 5 seeds, tuned by 3-fold CV",
        "Over 5 seeds, with 3-fold CV for tuning",
        "At 8-fold acceleration, over 5 seeds",
    ],
)
def test_folds_that_gave_no_scores_widen_nothing(title):
    first = read(f"# {title}\n{SPREADS}").scores[0]
    assert (first.sd, first.run_count) == (0.02, 5)


def test_an_sd_beside_episodes_may_be_over_runs_and_is_not_narrowed():
    cells = "251.3,60,100"
    assert read(table("mean_reward,std_reward,n_episodes", cells, cells)).scores[0].sd == 60


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("expert", "reference"),
        ("Expert policy", "reference"),
        ("random_agent", "reference"),
        ("Expert Choice", "search"),
        ("expert 2", "search"),
    ],
)
def test_an_expert_cannot_win(name, role):
    assert read(f"agent,reward\n{name},290.1\nppo,251.3\n").candidates[0].role == role
