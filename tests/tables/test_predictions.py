"""Of 60 items, heron misses every tenth and finch every third."""

import pytest

from bestofk.data.options import ReadOptions
from bestofk.data.plans import TablePlan
from bestofk.ingest.reading import read_documents
from tests.tables.reading import csv, document, guessed, read, refusal

ACCURACY = {"heron": 54 / 60, "finch": 40 / 60}
MISSES = {"heron": 10, "finch": 3}


def predicted(classes, count=60):
    """Each item's id, its answer, and then each candidate's prediction."""
    for at in range(count):
        wrong = [at % every == 0 for every in MISSES.values()]
        yield f"q{at}", *(classes[(at + off) % len(classes)] for off in (0, *wrong))


def means(results):
    assert {task.metric for task in results.tasks} == {"accuracy"}
    return {one.candidate.removeprefix("pred_"): one.value for one in results.scores}


@pytest.mark.parametrize("classes", ["01", "0123456", "ABCD", ("cat", "sea lion"), ("yes", "no")])
def test_predictions_are_marked_against_the_answers(classes):
    wide = read(csv("id,y_true,pred_heron,pred_finch", predicted(classes)))
    assert means(wide) == pytest.approx(ACCURACY)
    assert "Marked right where it equals 'y_true'" in guessed(wide)
    rows = [
        (name, item, right, said[at])
        for at, name in enumerate(MISSES)
        for item, right, *said in predicted(classes)
    ]
    assert means(read(csv("model,id,label,prediction", rows))) == pytest.approx(ACCURACY)


def test_a_trailing_separator_is_no_column_of_scores():
    rows = ((*row, "") for row in predicted("ABCD"))
    assert means(read(csv("id,label,pred_heron,pred_finch,", rows))) == pytest.approx(ACCURACY)


def test_a_large_file_is_marked_too():
    content = csv("id,y_true,pred_heron,pred_finch", predicted("01", 90_000))
    assert means(read_documents([document(content)], ReadOptions())) == pytest.approx(ACCURACY)


def test_spelling_is_no_miss_and_silence_is_one():
    rows = [(f"q{at}", *pair) for at, pair in enumerate([("Cat", "cat "), ("1", "1.0")] * 14)]
    rows += [("silent", "Cat", ""), ("unlabelled", "", "cat")]
    (score,) = read(csv("id,label,prediction", rows)).scores
    assert (score.value, score.n) == (pytest.approx(28 / 29), 29)


def test_bare_names_are_predictions_where_they_hold_the_answers_classes():
    results = read(csv("item,gold,heron,finch", predicted("ABCD")), items=True)
    assert means(results) == pytest.approx(ACCURACY)


def close_calls(results):
    return [guess.flag for guess in results.guesses if guess.close_call]


def test_numbers_that_follow_the_answers_are_asked_about():
    content = csv("item,y_true,heron,finch", predicted("01"))
    assert close_calls(read(content)) == ["--metric"]
    as_scores = read(content, plan=TablePlan(columns={"y_true": "setting"}))
    assert [one.value for one in as_scores.scores] == pytest.approx([36 / 60, 30 / 60])
    assert not close_calls(as_scores)


def test_a_bare_name_beside_a_prediction_is_one_too():
    rows = [(item, right, heron, f"({finch})") for item, right, heron, finch in predicted("ABCD")]
    assert means(read(csv("id,label,pred_heron,finch", rows))) == pytest.approx(ACCURACY)


def test_a_files_own_verdicts_outrank_its_predictions():
    rows = [
        (name, f"q{at}", "Paris", said, int(at % every > 0))
        for (name, every), said in zip(MISSES.items(), ("It is Paris", "Paris"), strict=True)
        for at in range(60)
    ]
    results = read(csv("model,item,answer,prediction,verdict", rows))
    assert {one.candidate: one.value for one in results.scores} == pytest.approx(ACCURACY)


def test_a_board_with_such_headers_stays_a_board():
    rows = [(f"m{at}", 50 + at, 50 + at, 70 - at) for at in range(25)]
    assert not read(csv("Method,Answer,Link Pred,Retrieval", rows)).items


@pytest.mark.parametrize("header", ["item,label,heron,finch", "item,label,prediction,correct"])
def test_scores_beside_the_answers_stay_scores(header):
    rows = [(f"q{at}", at % 2, int(at % 5 > 0), int(at % 3 > 0)) for at in range(60)]
    assert read(csv(header, rows), items=True).scores[-1].value == pytest.approx(40 / 60)


@pytest.mark.parametrize("step", [0.25, 1])
@pytest.mark.parametrize(
    ("side", "cause"),
    [("y_true", "only where they are classes"), ("length", "to hold predictions")],
)
def test_predicted_quantities_are_not_averaged(side, cause, step):
    rows = [(f"q{at}", at, at + step * (at % 2), at + step) for at in range(60)]
    assert cause in str(refusal(csv(f"item,{side},pred_heron,pred_finch", rows), items=True))


def test_an_accuracy_is_not_passed_off_as_another_metric():
    content = csv("id,y_true,pred_heron,pred_finch", predicted("01"))
    assert "give only an accuracy" in str(refusal(content, metric="f1", items=True))


def test_the_one_column_beside_a_name_and_an_id_holds_the_outcomes():
    rows = [
        (name, f"q{at}", int(at % every == 0)) for name, every in MISSES.items() for at in range(60)
    ]
    results = read(csv("model,id,hallucinated", rows))
    assert {one.task_key[1]: one.n for one in results.scores} == {"hallucinated": 60}
    assert [one.value for one in results.scores] == pytest.approx([6 / 60, 20 / 60])
