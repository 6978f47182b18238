"""The same runs, folds and items in the shapes that people save them in."""

import json
from statistics import fmean, stdev

import pytest
from scipy import stats

from bestofk.data.plans import TablePlan
from tests.tables.reading import csv, guessed, names, read, refusal

RUNS = {"heron": (82.21, 82.49, 82.2, 81.22), "finch": (81.36, 80.57, 81.46, 81.29)}
SEEDS = (11, 22, 33, 44)
CELLS = [(name, *run) for name in RUNS for run in zip(SEEDS, RUNS[name], strict=True)]


def long(*more):
    return csv("model,seed,accuracy", [*CELLS, *more])


def beside(title, values):
    rows = [(*cell, value) for cell, value in zip(CELLS, values, strict=True)]
    return csv(f"model,seed,accuracy,{title}", rows)


def down(corner, label, *more):
    rows = zip(map(label.format, SEEDS), *RUNS.values(), strict=True)
    return csv(f"{corner},heron,finch", [*rows, *more])


def of_each(label, statistic):
    return [(name, label, round(statistic(runs), 2)) for name, runs in RUNS.items()]


LAYOUTS = {
    "mean and SD among the seeds": long(*of_each("mean", fmean), *of_each("std", stdev)),
    "a mean with no label": long(*of_each("", fmean)),
    "a mean in another language": long(*of_each("Mittel", fmean)),
    "an ensemble": long(("heron", "ensemble", 84)),
    "a row logged twice": long(CELLS[0]),
    "a data frame's index": csv(",model,seed,accuracy", [(i, *c) for i, c in enumerate(CELLS)]),
    "names given once": csv("model,seed,accuracy", [(m * (s == 11), s, v) for m, s, v in CELLS]),
    "the epoch of stopping": beside("epochs", [12, 14, 11, 12, 20, 17, 19, 23]),
    "a best epoch that comes twice": beside("best_epoch", [9, 9, 10, 10, 8, 9, 9, 8]),
    "the size of each seed's split": beside("n_users", [3219, 3235, 3217, 3189] * 2),
    "a comparison beside the columns": csv(
        "seed,heron,finch,Δ,p,remark",
        [(*row, 0.85, 0.04, "rerun") for row in zip(SEEDS, *RUNS.values(), strict=True)],
    ),
    "counts beside the columns": csv(
        "seed,heron,finch,faces", zip(SEEDS, *RUNS.values(), (748, 774, 758, 751), strict=True)
    ),
    "a log for each run": beside("file", [f"log{row}.txt" for row in range(8)]),
    "a counter beside the seed": beside("run", [1, 2, 3, 4] * 2),
    "a failed run": beside("status", ["ok"] * 8) + "heron,55,0,failed\n",
    "a row for each seed": down("seed", "{}"),
    "an unlabelled mean under the seeds": down("seed", "{}", ("", 82.03, 81.17)),
    "the seeds last": csv("heron,finch,seed", zip(*RUNS.values(), SEEDS, strict=True)),
    "rows that call themselves seeds": down("", "Seed {}", ("Mean", 82.03, 81.17)),
    "rows that call themselves runs": down("", "Run #{}"),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_each_candidate_its_own_runs(text):
    assert {one.candidate: one.runs for one in read(text).scores} == RUNS


def test_a_mean_among_the_seeds_buys_no_significance(cli, tmp_path):
    (path := tmp_path / "runs.csv").write_text(long(*of_each("avg", fmean)))
    audit = cli("audit", path, "--baseline", "finch", "--k", 1, "--json").json
    welch = stats.ttest_ind(*RUNS.values(), equal_var=False, alternative="greater")
    assert audit["p_value"] == pytest.approx(welch.pvalue, rel=1e-3)
    assert "Not counted as runs: 'heron avg', 'finch avg'" in json.dumps(audit["findings"])


def test_a_rival_with_only_a_mean_stays_and_a_dropped_row_can_be_kept():
    assert names(read(long(("wren", "mean", 80)))) == ["heron", "finch", "wren"]
    kept = read(long(("heron", "best", 83)), plan=TablePlan(rows={"heron best": "candidate"}))
    assert kept.scores[0].runs == (*RUNS["heron"], 83)


def test_a_run_without_a_score_is_named():
    (warning,) = read(long(("heron", 55, "nan"))).warnings
    assert "runs of 'heron' have no score" in warning


def test_unknown_columns_beside_seeds_are_a_close_call_and_metrics_are_none():
    assert [one.flag for one in read(down("seed", "{}")).guesses if one.close_call] == [
        "--candidates-in"
    ]
    metrics = down("seed", "{}").replace("heron,finch", "accuracy,f1")
    assert names(read(metrics)) == list(map(str, SEEDS))
    tracked = csv("run,heron,finch", [("brisk-sun", 1.5, 2.5), ("calm-sea", 2.5, 3.5)])
    assert names(read(tracked)) == ["brisk-sun", "calm-sea"]


def test_columns_that_are_only_numbered_may_be_runs():
    results = read(csv("model,0,1,2,3", [(name, *runs) for name, runs in RUNS.items()]))
    assert any(one.close_call and "If they are runs" in one.message for one in results.guesses)


@pytest.mark.parametrize("setting", ["lr", "prompt"])
def test_settings_that_drew_their_own_seeds_stay_apart(setting):
    rows = [("bert", 1 + row // 4, 100 + row, cell[2]) for row, cell in enumerate(CELLS)]
    results = read(csv(f"model,{setting},seed,accuracy", rows), metric="accuracy")
    assert {one.candidate: one.runs for one in results.scores} == {
        f"bert ({setting}=1)": RUNS["heron"],
        f"bert ({setting}=2)": RUNS["finch"],
    }


@pytest.mark.parametrize("title", ["", "run_name"])
def test_a_grid_whose_runs_have_names_has_a_candidate_for_each_setting(title):
    rows = [(i, 0.1 if m == "heron" else 0.01, s, v) for i, (m, s, v) in enumerate(CELLS)]
    results = read(csv(f"{title},lr,seed,accuracy", rows))
    assert [one.runs for one in results.scores] == list(RUNS.values())


@pytest.mark.parametrize(
    ("title", "values"),
    [
        ("lr", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]),
        ("top_k", [5, 40, 17, 3, 90, 12, 7, 61]),
        ("style", "abcd" * 2),
        ("optimizer", ["adam", "sgd", "lion", "muon", "sgd", "muon", "adam", "lion"]),
    ],
)
def test_tries_with_settings_of_their_own_are_no_runs(title, values):
    assert len(read(beside(title, values)).candidates) == 8


@pytest.mark.parametrize(
    "header", ["acc_mean,acc_std,acc_count", "acc.mean,acc.sd,acc.n", "count,mean,std"]
)
def test_a_small_count_with_an_sd_counts_runs(header):
    rows = [(name, round(fmean(runs), 3), round(stdev(runs), 3)) for name, runs in RUNS.items()]
    rows = [(one[0], 4, *one[1:]) if header.startswith("count") else (*one, 4) for one in rows]
    assert {(one.run_count, one.n) for one in read(csv(f"model,{header}", rows)).scores} == {
        (4, None)
    }


def test_folds_stay_folds():
    for text in (
        json.dumps({name: {"cv_scores": runs} for name, runs in RUNS.items()}),
        down("", "Fold {}", ("Mean", 82.03, 81.17), ("Std", 0.56, 0.41)),
        long(*of_each("mean", fmean)).replace("seed", "fold"),
        csv("accuracy,model,Resample", [(v, m, f"Resample{s}") for m, s, v in CELLS]),
        beside("n_train", [100, 200, 300, 400] * 2).replace("seed", "fold"),
        beside("best_alpha", [1, 1, 10, 1, 10, 100, 10, 10]).replace("seed", "fold"),
    ):
        assert {one.candidate: one.folds for one in read(text).scores} == RUNS


def test_training_scores_are_no_candidates_whatever_heads_the_splits():
    rows = [(name, split, 80 + len(split)) for name in RUNS for split in ("train", "test")]
    assert names(read(csv("model,phase,accuracy", rows))) == list(RUNS)


MARKS = [(f"q{item}", int(item % 5 > 0), int(item % 3 > 0)) for item in range(30)]


def test_a_long_list_of_right_and_wrong_is_per_item_without_the_flag():
    rows = [(*row, int(row[1] == row[2])) for row in MARKS]
    results = read(csv("id,heron,finch,agree", rows))
    assert {one.candidate: one.value for one in results.scores} == pytest.approx(
        {"heron": 24 / 30, "finch": 20 / 30}
    )
    assert "per-item" in guessed(results)
    assert not read(csv("model,heron,finch", MARKS)).items
    assert not read(csv("id,warm,big,accuracy", [(*row, 70.5) for row in MARKS])).items


def test_two_files_are_paired_by_id_and_not_by_a_data_frames_index(cli, tmp_path):
    for name, rows in (("old", MARKS), ("new", MARKS[::-1])):
        numbered = [(index, item[1:], mark) for index, (item, mark, _) in enumerate(rows)]
        (tmp_path / f"{name}.csv").write_text(csv(",id,correct", numbered))
        plain = [row[1:] for row in numbered]
        (tmp_path / f"{name}2.csv").write_text(csv("id,correct", plain))
    indexed, plain = (
        cli("compare", tmp_path / f"old{end}.csv", tmp_path / f"new{end}.csv", "--json").json
        for end in ("", "2")
    )
    assert indexed["interval"] == plain["interval"]


def test_compare_does_not_pool_two_settings_as_runs(cli, tmp_path):
    rows = [(0.1 if name == "heron" else 0.01, seed, value) for name, seed, value in CELLS]
    (path := tmp_path / "sweep.csv").write_text(csv("lr,seed,accuracy", rows))
    assert "several candidates" in cli("compare", path, path).err


def test_an_unknown_setting_under_which_the_seeds_repeat_is_no_score():
    rows = [(0.5 if name == "heron" else 1.5, seed, value) for name, seed, value in CELLS]
    assert [one.runs for one in read(csv("tau,seed,zorb", rows)).scores] == list(RUNS.values())


def test_names_may_stand_last_under_any_header():
    assert names(read(csv("seed,accuracy,who", [(s, v, m) for m, s, v in CELLS]))) == list(RUNS)


def test_a_median_is_not_averaged_with_its_mean():
    scores = read("model,mean,median\nheron,82.1,82.0\nfinch,81.0,81.1\n").scores
    assert [one.value for one in scores] == [82.1, 81.0]


@pytest.mark.parametrize("cell", ["82.1 ± 0.4", "82.1 (81.7-82.5)"])
@pytest.mark.parametrize("level", [68, 90, 95])
def test_an_intervals_level_is_read_from_its_header(cell, level):
    (score, _) = read(f"model,acc ({level}% CI)\nheron,{cell}\nfinch,{cell}\n").scores
    assert score.stderr == pytest.approx(0.4 / stats.norm.ppf(0.5 + level / 200), rel=1e-4)


@pytest.mark.parametrize("header", ["acc median (IQR)", "acc [min-max]", "acc (range)"])
def test_a_range_of_runs_is_no_confidence_interval(header):
    results = read(f"model,{header}\nheron,82.1 (81.7-82.5)\nfinch,81.0 (80.5-81.5)\n")
    assert [(one.stderr, one.interval) for one in results.scores] == [(None, None)] * 2
    assert "no confidence interval" in results.warnings[0]


def test_equal_scores_of_a_repeated_fold_are_no_copies():
    folds = [(1, 80), (2, 82), (1, 80), (2, 84)]
    rows = [(name, fold, score) for name in RUNS for fold, score in folds]
    assert "Not counted" not in guessed(read(csv("model,fold,accuracy", rows)))


def test_marks_out_of_1_beside_marks_out_of_100_are_refused():
    text = csv("item,heron,finch", [(item, first, 100 * second) for item, first, second in MARKS])
    assert refusal(text, items=True).field == "scale"
    assert read(text, items=True, scale="percent").items


@pytest.mark.parametrize(
    "text",
    [
        "run,acc\nbaseline,80\nall_features,83\nmax_pool,82\nensemble,85",
        "run,acc\nv1,80\nbaseline,81\nv2,82\nmean_pooling,84",
        "name,gpu,seed,acc\nbert,a,1,80\nlstm,a,2,83\ncnn,b,1,82\nsvm,b,2,85",
        "method,acc\nKFold 3,80\nKFold 5,83\nKFold 10,82\nKFold 20,85",
        "model,resample,f1\na,none,80\na,smote,83\nb,none,82\nb,smote,85",
        "model,access,acc\na,public,80\na,private,83\nb,public,82\nb,private,85",
        "model,trained_on,acc\na,train,80\na,dev,83\nb,train,82\nb,dev,85",
        "model,finetuned_on,acc\na,train,80\na,dev,83\nb,train,82\nb,dev,85",
    ],
)
def test_names_and_settings_that_only_sound_like_runs_or_splits_stay_candidates(text):
    assert len(read(text).candidates) == 4


@pytest.mark.parametrize("labels", [("a1f", "bcd", "9e2"), ("all_s1", "x_s2", "x_s3"), "1x2"])
def test_a_run_stays_whose_score_is_the_mean_of_the_others(labels):
    rows = [(name, *run) for name in RUNS for run in zip(labels, (80, 81, 82), strict=True)]
    assert {one.runs for one in read(csv("model,run,accuracy", rows)).scores} == {(80, 81, 82)}


def test_seeds_are_pooled_where_most_rivals_ran_once():
    once = [(name, 11, 70.5, f"{name}0.txt") for name in ("wren", "lark", "kite")]
    text = beside("file", [f"log{row}.txt" for row in range(8)]) + csv("", once).lstrip()
    assert [one.runs for one in read(text).scores[:2]] == list(RUNS.values())


def test_switches_after_a_score_are_no_items():
    assert not read(
        csv("zorb,warm,big", [(70.5 + i, *row[1:]) for i, row in enumerate(MARKS)])
    ).items


def test_a_total_under_folds_with_names_is_no_fold():
    rows = [("north", 80, 70), ("south", 82, 71), ("Aggregate (192)", 162, 141)]
    assert [len(one.folds) for one in read(csv("fold,baseline,ours", rows)).scores] == [2, 2]


def test_a_mean_of_only_one_column_is_no_candidate():
    text = "run,seed,f1,psnr\nbase,0,91.8,18.6\nb1,1,92.4,18.9\nb2,2,91.9,18.7\nMean,,92.03,"
    assert names(read(text)) == ["base", "b1", "b2"]


def test_a_candidate_with_runs_goes_by_its_name_in_a_plan():
    text = long(*of_each("mean", fmean)).replace("heron", "random")
    results = read(text, plan=TablePlan(rows={"random": "candidate"}))
    assert [one.role for one in results.candidates] == ["search", "search"]


def by_fold(header, *more):
    return csv(header, zip(SEEDS, *RUNS.values(), *more, strict=True))


@pytest.mark.parametrize(
    "header", ["fold,Baseline loss,Ours loss", "fold,loss (BERT),loss (RoBERTa)"]
)
def test_headers_that_name_a_model_and_a_metric_are_candidates(header):
    results = read(by_fold(header))
    assert names(results) == header.split(",")[1:]
    assert [one.folds for one in results.scores] == list(RUNS.values())
    assert [(one.metric, one.lower_is_better) for one in results.tasks] == [("loss", True)]


def test_models_with_several_metrics_each_are_one_candidate_each():
    header = "fold,svm_acc,mlp_acc,svm_f1,mlp_f1"
    results = read(by_fold(header, (70, 71, 72, 73), (60, 61, 62, 63)))
    assert {one.metric: one.folds for one in results.scores if one.candidate == "mlp"} == {
        "acc": RUNS["finch"],
        "f1": (60, 61, 62, 63),
    }


@pytest.mark.parametrize("header", ["macro_f1,micro_f1", "train_acc,test_acc", "cat_f1,dog_f1"])
def test_kinds_of_one_metric_are_no_candidates(header):
    assert len(read(by_fold(f"fold,{header}")).candidates) == 1


@pytest.mark.parametrize("title", ["rank", "lora_rank"])
def test_an_adapters_rank_is_a_setting(title):
    rows = [("lora", 4 if name == "heron" else 8, seed, value) for name, seed, value in CELLS]
    results = read(csv(f"model,{title},seed,accuracy", rows))
    assert {one.candidate: one.runs for one in results.scores} == {
        f"lora ({title}=4)": RUNS["heron"],
        f"lora ({title}=8)": RUNS["finch"],
    }


def test_places_with_a_tie_are_no_adapters_ranks():
    text = "rank,model,zorb\n1,heron,3.5\n2,finch,4.5\n2,wren,4.5\n4,lark,6.5"
    assert read(text).plan.columns["rank"] == "rank"


def test_splits_with_names_are_tasks_and_numbered_ones_are_runs():
    def split(*labels):
        rows = [(name, *row) for name in RUNS for row in zip(labels, (90, 60), strict=True)]
        return read(csv("model,split,accuracy", rows))

    assert [(one.task, one.runs) for one in split("easy", "hard").scores[::2]] == [
        ("easy", ()),
        ("hard", ()),
    ]
    assert {one.runs for one in split("s1", "s2").scores} == {(90, 60)}


@pytest.mark.parametrize(("spread", "sd"), [(0.0004, 0.02), (2.25, 2.25)])
def test_a_spread_that_is_called_a_variance_takes_its_wider_reading(spread, sd):
    text = f"model,zorb (mean ± var)\nheron,8.1 ± {spread}\nfinch,7.9 ± {spread}\n"
    assert read(text).scores[0].sd == pytest.approx(sd)
    assert read(text, plus_minus="sd").scores[0].sd == spread


def test_counts_without_a_total_are_not_taken_for_percentages_in_silence():
    text = "model,correct\nheron,45\nfinch,40\n"
    assert "add a 'total' column" in read(text).warnings[0]
    assert not read(text, scale="percent").warnings


@pytest.mark.parametrize(
    "header", ["PPO,DQN,SAC", "baseline,ours,ours + memory", "DQN,PPO,PPO low rank"]
)
def test_a_candidate_whose_scores_are_whole_numbers_is_no_count(header):
    results = read(by_fold(f"seed,{header}", (500, 492, 500, 475)))
    assert [one.runs for one in results.scores] == [*RUNS.values(), (500, 492, 500, 475)]


def test_a_candidate_after_a_difference_stays_and_what_is_left_out_is_named():
    results = read(by_fold("seed,baseline,ours,diff,resnet", [0.85] * 4, (83.1, 83.2, 84.5, 83.3)))
    assert names(results) == ["baseline", "ours", "resnet"]
    assert "not candidates: 'diff'" in results.warnings[0]


def test_a_target_that_is_taken_for_the_task_is_announced():
    results = read("model,target,acc\na,qv,80\na,all,83\nb,qv,82\nb,all,85")
    assert any("'target' was read as the task" in one.message for one in results.guesses)


@pytest.mark.parametrize(
    ("title", "count"),
    [("Best of 40 trials", None), ("Best of 40 trials, each a mean over 3 seeds", 3)],
)
def test_the_tries_of_a_search_are_not_the_runs_behind_a_mean(title, count):
    results = read(f"{title}\nmodel\taccuracy\nheron\t71.5 ± 2.1\nfinch\t70.0 ± 2.2\n")
    assert [one.run_count for one in results.scores] == [count, count]


@pytest.mark.parametrize("counter", ["fold", "seed"])
@pytest.mark.parametrize(
    ("titles", "are_candidates"),
    [("rf_acc,svm_acc", True), ("acc_lr,acc_xgb", True), ("clean_acc,robust_acc", False)],
)
def test_short_names_of_models_beside_a_metric_are_candidates(counter, titles, are_candidates):
    results = read(f"{counter},{titles}\n1,0.91,0.85\n2,0.93,0.87\n3,0.89,0.83\n")
    assert (names(results) == titles.split(",")) == are_candidates
    if are_candidates:
        assert [one.value for one in results.scores] == pytest.approx([0.91, 0.85])
        assert not any(one.close_call for one in results.guesses)


@pytest.mark.parametrize(
    ("titles", "numbers", "count"),
    [
        ("run,max_len", "128 256 512 64 128 256", 6),
        ("run,noise", "0.1 0.2 0.3 0.05 0.15 0.25", 6),
        ("run,n_trees", "100 200 500 100 100 100", 4),
        ("run,epochs", "17 23 31 12 29 18", 2),
        ("run,epochs", "3 4 7 2 9 5", 2),
        ("run,time", "10 20 15 10 30 20", 2),
        ("seed,epochs", "15 20 35 10 25 20", 2),
    ],
)
def test_round_numbers_that_change_with_the_run_are_settings(titles, numbers, count):
    rows = (
        f"{'ab'[row // 3]},{row % 3 + 1},{number},0.8{row}3"
        for row, number in enumerate(numbers.split())
    )
    assert len(read("\n".join([f"model,{titles},acc", *rows])).candidates) == count
