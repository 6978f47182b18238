"""Runs and folds keep their labels however the table lays them out."""

import pytest

from tests.tables.reading import names, read, score

SAME_FOLDS = [
    "repeat,fold,RF,Ours;1,1,0.71,0.81;1,2,0.72,0.82;2,1,0.73,0.83;2,2,0.74,0.84",
    "model,rep1_fold1,rep1_fold2,rep2_fold1,rep2_fold2;RF,.71,.72,.73,.74;Ours,.81,.82,.83,.84",
    "model,repeat,fold1,fold2;RF,1,0.71,0.72;RF,2,0.73,0.74;Ours,1,0.81,0.82;Ours,2,0.83,0.84",
    "Resample,RF,Ours;Fold1.Rep1,.71,.81;Fold2.Rep1,.72,.82;Fold1.Rep2,.73,.83;Fold2.Rep2,.74,.84",
]


@pytest.mark.parametrize("table", SAME_FOLDS)
def test_repeated_folds(table):
    results = read(table.replace(";", "\n"))
    ours = score(results, "Ours", "score")
    assert (names(results), ours.folds) == (["RF", "Ours"], (0.81, 0.82, 0.83, 0.84))
    assert (ours.repeat_labels, ours.fold_labels) == (tuple("1122"), tuple("1212"))
    assert read(table.replace(";", "\n"), plan=results.plan).scores == results.scores


def test_seeds_down_the_side_without_their_summary():
    results = read("seed,Baseline,Ours\n13,70.1,71.0\n42,72.3,73.4\nMean,71.2,72.2\nStd,1.6,1.7")
    ours = score(results, "Ours", "score")
    assert (ours.runs, ours.run_labels) == ((71.0, 73.4), ("13", "42"))


def test_seeds_that_score_benchmarks_stay_the_candidates():
    assert names(read("seed,RTE,MRPC\n13,70.1,81.0\n42,72.3,83.4")) == ["13", "42"]


def test_seeds_in_the_names():
    table = "run,accuracy\nBase_seed1,80.1\nBase_seed13,80.6\nOurs_seed1,81.7\nOurs_seed13,81.2"
    ours = score(read(table), "Ours", "accuracy")
    assert (ours.runs, ours.run_labels) == ((81.7, 81.2), ("1", "13"))
    assert len(names(read(table, name_column="run"))) == 4
    assert len(names(read(table.replace("Base_seed", "Ours_seed2")))) == 4


@pytest.mark.parametrize("count", ["(n=4)", "(4 seeds)"])
def test_the_number_of_runs_in_a_cell(count):
    ours = score(
        read(f"model,accuracy\nRF,80.1 ± 0.6\nOurs,81.7 ± 0.5 {count}"), "Ours", "accuracy"
    )
    assert (ours.value, ours.sd, ours.run_count) == (81.7, 0.5, 4)


def test_seeds_of_a_sweep_without_names_are_runs():
    results = read("lr,seed,acc\n0.1,1,0.80\n0.1,2,0.90\n0.01,1,0.86\n0.01,2,0.88\n")
    found = [(one.candidate, one.runs) for one in results.scores]
    assert found == [("table (lr=0.1)", (0.8, 0.9)), ("table (lr=0.01)", (0.86, 0.88))]


@pytest.mark.parametrize(
    "text", ["fold,f1\n1,60\n2,40\n3,20\n", ",f1\nFold 1,60\nFold 2,40\nFold 3,20\nMean,40\n"]
)
def test_one_candidates_folds_do_not_compete(text):
    (only,) = read(text).scores
    assert (only.value, only.folds) == (40, (60, 40, 20))


def test_a_metric_picks_each_candidates_column_from_among_others():
    rows = "1,0.3,0.9,0.7\n2,0.4,0.8,0.6\n"
    results = read(f"fold,val_loss,heron_mrr,finch_mrr\n{rows}", metric="mrr")
    assert [one.folds for one in results.scores] == [(0.9, 0.8), (0.7, 0.6)]
    assert any(one.close_call for one in results.guesses)
    splits = read(f"fold,val_loss,train_mrr,test_mrr\n{rows}", metric="mrr")
    named = read("model,seed,clean_acc,robust_acc\na,1,0.9,0.5\nb,2,0.8,0.6\n", metric="acc")
    assert (len(splits.candidates), [one.name for one in named.candidates]) == (1, ["a", "b"])


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [("int8", "pruned", 4), ("seed1", "seed2", 2), ("a3f9", "07bc", 2), ("run_x", "run_y", 2)],
)
def test_runs_that_are_named_for_variants_are_not_pooled(first, second, count):
    rows = (
        f"{model}_{ending},{model},0.{len(model)}{place}"
        for model in ("wren", "finch")
        for place, ending in enumerate((first, second))
    )
    assert len(read("\n".join(["run,model,acc", *rows])).candidates) == count
