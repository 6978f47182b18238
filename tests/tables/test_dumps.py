"""Tables as pandas and scikit-learn save them, whose rows or columns are not all rivals."""

import pytest
from scipy import stats

from tests.claims.builders import audit_of
from tests.tables.reading import keys, names, read, refusal, values


def lines(text):
    return text.replace(";", "\n") + "\n"


DESCRIBED = (
    ";count,10.0,10.0;mean,0.852,0.883;std,0.020,0.020;min,0.81,0.84;50%,0.85,0.88;max,0.9,0.92"
)
REPORT = ",precision,recall,support;cat,0.9,0.8,50;dog,0.7,0.6,50;macro avg,0.8,0.7,100"
REPORT += ";weighted avg,0.8,0.7,100"


@pytest.mark.parametrize("header", [",heron,finch", ",heron_acc,finch_acc"])
def test_described_columns_are_candidates(header):
    audit = audit_of(lines(header + DESCRIBED))
    expected = stats.ttest_ind_from_stats(0.883, 0.02, 10, 0.852, 0.02, 10, equal_var=False)
    assert (audit.winner[:5], audit.p_value) == ("finch", pytest.approx(expected.pvalue))


@pytest.mark.parametrize("text", [",accuracy,f1" + DESCRIBED, REPORT])
def test_a_report_on_one_model_compares_nothing(text):
    assert refusal(lines(text)).field == "candidates_in"
    assert "cat" in names(read(lines(REPORT), candidates_in="rows"))


def test_ways_of_pooling_are_no_statistics():
    assert names(read(lines("pooling,acc;max,0.8;mean,0.7;std,0.75")))[:2] == ["max", "mean"]


def test_reports_on_several_models_compare_them():
    text = ",recall,support,model;macro avg,0.7,100,rf;macro avg,0.8,100,xgb"
    assert names(read(lines(text))) == ["rf", "xgb"]


def test_support_may_be_a_task():
    assert len(keys(read(lines("model,Support,Refute;a,71,60;b,81,70")))) == 2


@pytest.mark.parametrize("extra", ["support", "Num", "ratio", "speedup"])
def test_a_size_or_a_ratio_beside_the_models_is_none_of_them(extra):
    text = f"language,llama,mistral,{extra};en,0.85,0.87,120;de,0.80,0.82,80;sw,0.60,0.65,40"
    assert names(read(lines(text))) == ["llama", "mistral"]


def test_classes_under_each_model_are_its_tasks():
    results = read(lines("model,class,recall;A,cat,0.9;A,dog,0.5;B,cat,0.8;B,dog,0.7"))
    assert (names(results), values(results)["A", "dog"]) == (["A", "B"], 0.5)


def test_the_name_of_a_pivots_index_is_no_candidate():
    text = ",rmse,rmse;dataset,oak,elm;method,,;A,3.21,1.12;B,2.95,0.98"
    assert names(read(lines(text))) == ["A", "B"]


@pytest.mark.parametrize(
    ("text", "metrics"),
    [
        ("model,stat,rmse;a,mean,3.8;a,std,0.1;b,mean,3.5;b,std,0.2", {"mean rmse", "std rmse"}),
        ("run,acc;a_train,0.99;a_test,0.7;b_train,0.9;b_test,0.8", {"train acc", "test acc"}),
        (",acc;train,0.99;test,0.8", {"train acc", "test acc"}),
        ("model,before,after;a,0.81,0.83;b,0.6,0.9", {"before", "after"}),
        (
            "model,seed,acc;a training,1,0.9;a training,2,0.8;b training,1,0.7;b training,2,0.6",
            {"acc"},
        ),
        ("run,acc;self_train,0.9;co_train,0.7;tri_train,0.8", {"acc"}),
    ],
)
def test_splits_statistics_and_stages_are_kept_apart(text, metrics):
    assert {metric for _, metric in keys(read(lines(text)))} == metrics


@pytest.mark.parametrize(
    ("row", "can_win"),
    [
        ("xgb/rf,0.798", False),
        ("xgb - rf,-0.79", False),
        ("xgb_std,0.18;rf_std,0.2", False),
        ("Reduction,0.79", False),
        ("% change,-20.2", False),
        ("Best possible,1.05", False),
        ("Human expert (best),1.05;Non-expert,5", False),
        ("Optimal (ours),1.05", True),
        ("Change of basis,1.05", True),
        ("Weighted avg,1.05", True),
        ("xgb/rf,3.01", True),
        ("xgb (SE),1.01", True),
        ("Optimal transport,3.01", True),
    ],
)
def test_a_row_that_is_made_of_others_or_bounds_them_cannot_win(row, can_win):
    assert (audit_of(lines(f"model,rmse;rf,3.91;xgb,3.12;{row}")).winner != "xgb") == can_win


@pytest.mark.parametrize(("metric", "winner"), [("MOS", "heron"), ("ROC-AUC", "GT")])
def test_gt_is_a_recording_only_beside_opinion_scores(metric, winner):
    assert audit_of(lines(f"model,{metric};heron,4.16;finch,3.81;GT,4.55")).winner == winner


@pytest.mark.parametrize(
    ("setting", "withheld"),
    [("dataset", "mixed_boards"), ("fold", "mixed_boards"), ("train_dataset", None), ("env", None)],
)
def test_a_trackers_runs_on_other_data_do_not_hold(setting, withheld):
    text = f"run_id,metrics.accuracy,params.{setting};a1,0.981,x;a2,0.552,y;a3,0.853,y"
    assert audit_of(lines(text), noise={"n": 5000}).withheld == withheld
    narrowed = audit_of(lines(text), noise={"n": 5000}, where={f"params.{setting}": "y"})
    assert (narrowed.winner, narrowed.verdict) == ("a3", "holds")


def test_the_rows_of_cross_validate_are_folds():
    rows = ";0.1,0.01,0.81,lr;0.2,0.02,0.84,lr;1.1,0.05,0.89,rf;1.2,0.06,0.82,rf"
    results = read(lines("fit_time,score_time,test_accuracy,model" + rows))
    assert [one.folds for one in results.scores] == [(0.81, 0.84), (0.89, 0.82)]


def test_means_of_cross_validate_are_no_folds():
    text = "model,C,fit_time,score_time,test_accuracy;svm,1,0.1,0.01,0.81;svm,10,0.2,0.02,0.84"
    assert len(read(lines(text)).candidates) == 2


@pytest.mark.parametrize(("title", "winner"), [("MMLU (avg)", "a"), ("Overall", "b")])
def test_one_benchmarks_average_is_not_the_boards(title, winner):
    text = f"model,{title},GSM8K,HellaSwag;a,66.4,79.9,78.7;b,70.3,56.1,72.1"
    assert audit_of(lines(text)).winner == winner


@pytest.mark.parametrize(
    ("titles", "withheld"),
    [
        ("noise_level,acc", "mixed_boards"),
        ("k,pass@k", "mixed_boards"),
        ("k,acc", None),
        ("depth,acc", None),
    ],
)
def test_rows_under_easier_tests_do_not_hold(titles, withheld):
    text = f"model,{titles};a,1,0.951;a,5,0.702;b,1,0.853;b,5,0.804"
    assert audit_of(lines(text), noise={"n": 5000, "proportion": True}).withheld == withheld


@pytest.mark.parametrize(
    ("metric", "scores", "withheld"),
    [
        ("rmse", "3.12 2.51 -1", "odd_score"),
        ("val_loss", "0.612 0.451 0.0", "odd_score"),
        ("error rate", "18.2 11.0 0.253", "odd_score"),
        ("accuracy", "81.2 70.0 0.883", "odd_score"),
        ("accuracy", "81.2 70.0 0.9", None),
        ("accuracy", "81.2 44.0 0.68", None),
        ("mean_error", "0.451 0.021 -0.992", "odd_score"),
        ("NLL", "0.451 0.021 -0.992", None),
        ("regret", "3.12 2.51 0.00", None),
        ("rmse", "3.12 2.51 0.04", None),
    ],
)
def test_a_placeholder_or_another_unit_withholds(metric, scores, withheld):
    text = lines("model,{};a,{};b,{};c,{}".format(metric, *scores.split()))
    assert audit_of(text, noise={"se": 0.01}).withheld == withheld


@pytest.mark.parametrize(
    ("metric", "lower"),
    [
        ("TPR@FPR=0.01", False),
        ("recall@1%FPR", False),
        ("acc_at_best_loss", False),
        ("error_detection_auroc", False),
        ("Brier skill score", False),
        ("d2_absolute_error_score", False),
        ("fpr_at_95_recall", True),
        ("val_dice_loss", True),
        ("loss_dice", True),
        ("rmse_return", True),
        ("error top-1", True),
        ("Recall@1 error", True),
        ("WAIC", True),
        ("BiC", None),
        ("mse_r2", None),
        ("inverse_rmse", None),
        ("acc_rank_mean", None),
    ],
)
def test_a_name_with_two_metrics_points_the_way_of_the_one_measured(metric, lower):
    assert read(lines(f"model,{metric};a,0.51;b,0.62")).tasks[0].lower_is_better is lower


def test_an_expert_among_prompts_or_other_experts_competes():
    for text in ("prompt,acc\nplain,71\nexpert,84\n", "model,acc\nExpert 1,71\nExpert (math),84\n"):
        assert {one.role for one in read(text).candidates} == {"search"}


def test_runs_with_random_names_stay_runs():
    rows = ["wren,wren_calm-lake,80.1", "wren,wren_warm-sun,80.4", "lark,lark_odd-fox,70.2"]
    assert names(read("\n".join(["model,run,accuracy", *rows, "lark,lark_b2,70.9"]))) == [
        "wren",
        "lark",
    ]
