"""Of 60 items, heron misses every tenth and finch every third."""

import pytest

from bestofk.data.options import ReadOptions
from bestofk.data.plans import TablePlan
from bestofk.ingest.reading import read_documents
from tests.tables.reading import document, guessed, read, refusal

ACCURACY = {"heron": 54 / 60, "finch": 40 / 60}
MISSES = {"heron": 10, "finch": 3}


def predicted(classes, count=60):
    """Each item's id, its answer, and then each candidate's prediction."""
    for at in range(count):
        wrong = [at % every == 0 for every in MISSES.values()]
        yield f"q{at}", *(classes[(at + off) % len(classes)] for off in (0, *wrong))


def csv(header, rows):
    return "".join(f"{line}\n" for line in (header, *(",".join(map(str, row)) for row in rows)))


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


def test_zeros_and_ones_that_follow_the_answers_are_asked_about():
    content = csv("item,y_true,heron,finch", predicted("01"))
    assert "may hold scores, or predictions of 'y_true'" in str(refusal(content))
    as_scores = read(content, plan=TablePlan(columns={"y_true": "setting"}))
    assert [one.value for one in as_scores.scores] == pytest.approx([36 / 60, 30 / 60])


@pytest.mark.parametrize("header", ["item,label,heron,finch", "item,label,prediction,correct"])
def test_scores_beside_the_answers_stay_scores(header):
    rows = [(f"q{at}", at % 2, int(at % 5 > 0), int(at % 3 > 0)) for at in range(60)]
    assert read(csv(header, rows), items=True).scores[-1].value == pytest.approx(40 / 60)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("item,y_true,heron,finch", "may hold scores, or predictions"),
        ("item,y_true,pred_heron,pred_finch", "only where they are classes"),
        ("item,length,pred_heron,pred_finch", "holds predictions, not scores"),
    ],
)
def test_predicted_quantities_are_not_averaged(header, cause):
    rows = [(f"q{at}", at + 0.5, at + 0.75, at + 9.25) for at in range(60)]
    assert cause in str(refusal(csv(header, rows), items=True))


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
