"""Labels that look like something else: a backbone like a method, a row like a header."""

import pytest

from bestofk.audits.papers.assemble import audit_paper
from tests.papers.layouts import grid, pairings, pairs, paper

BACKBONES = """Model | {} | Alpine accuracy
ResNet-18 | Finch | 70.5; ResNet-18 | Wren | 72.5; ResNet-18 | Heron | 75.5; ---
ViT-B | Finch | 80.5; ViT-B | Wren | 78.5; ViT-B | Heron | 85.5"""


def named(text, **parts):
    return [(one.candidate, one.rival, one.sure) for one in pairings(text, **parts)]


@pytest.mark.parametrize("header", ["Method", "Defense"])
def test_methods_beside_a_column_of_models_are_the_candidates(header):
    assert named(BACKBONES.format(header)) == [
        ("Heron (ResNet-18)", "Wren (ResNet-18)", True),
        ("Heron (ViT-B)", "Finch (ViT-B)", True),
    ]


def test_each_backbone_may_have_another_rival():
    text = """Model | Method | Accuracy; ResNet-18 | Finch | 70.5; ResNet-18 | Heron | 75.5
    ResNet-50 | Wren | 79.5; ResNet-50 | Heron | 81.5; ViT-B | Swift | 88.5; ViT-B | Heron | 84.5"""
    assert pairs(text) == "75.5:70.5 81.5:79.5 84.5:88.5"


def test_a_label_halfway_down_its_ruled_rows_is_that_of_all_of_them():
    text = """Backbone | Method | Accuracy; | Finch | 70.5; Alder | Wren | 72.5; | Heron | 75.5; ---
    | Finch | 80.5; Birch | Wren | 78.5; | Heron | 85.5"""
    assert pairs(text) == "75.5:72.5 85.5:80.5"


def test_a_row_called_model_is_no_header_among_the_rows():
    text = "Model | Accuracy; Finch | 70.5; Model | 72.5; Heron | 75.5"
    assert pairs(text) == "75.5:72.5"


@pytest.mark.parametrize("label", ["Model", "Language Model"])
def test_a_first_row_called_model_is_no_header(label):
    text = f"| Recall | Recall; {label} | 72.5 | 62.5; Finch | 70.5 | 60.5; Heron | 75.5 | 65.5"
    assert pairs(text, header_rows=None) == "75.5:72.5 65.5:62.5"


def test_a_row_of_metrics_under_a_rule_is_still_the_header():
    text = """Dataset | Alpine | Alpine; Tuning Methods | AUC | UAUC; ---
    Finch | 0.71 | 0.61; Heron | 0.75 | 0.65"""
    assert pairings(text)[0].metric == "AUC"


def test_labels_that_come_again_under_each_group_are_still_the_header():
    text = """Dataset | Alpine | Alpine | Boreal | Boreal; Methods | Wade | Dive | Wade | Dive; ---
    Finch | 71.5 | 61.5 | 51.5 | 41.5; Heron | 75.5 | 65.5 | 55.5 | 45.5"""
    assert pairs(text) == "75.5:71.5 65.5:61.5 55.5:51.5 45.5:41.5"


def test_tables_side_by_side_may_have_different_headers():
    text = """Segmenter | Dice | Classifier | AUROC; Finch | 80.5 | Swift | 0.85
    Wren | 81.5 | Tern | 0.81; **Heron** | 85.5 | **Heron-C** | 0.88"""
    assert named(text) == [("Heron", "Wren", True), ("Heron-C", "Swift", True)]


def test_methods_in_columns_may_each_carry_the_metric():
    text = "Model | Baseline accuracy | Heron accuracy; GPT-3 | 0.61 | 0.77; GPT-4 | 0.68 | 0.81"
    assert pairs(text) == "0.77:0.61 0.81:0.68"


def test_a_metric_that_all_those_columns_carry_gives_the_direction():
    text = "Model | Baseline WER | Heron WER; GPT-3 | 41.5 | 47.5; GPT-4 | 38.5 | 42.5"
    assert [one.lower_is_better for one in pairings(text)] == [True, True]


@pytest.mark.parametrize("caption", ["Accuracy under attack.", "Robustness."])
def test_clean_test_data_is_no_set_of_speech_in_a_paper_on_images(caption):
    text = """Method | Test-Clean | Test-PGD
    Finch | 84.5 | 51.5; Wren | 82.5 | 50.5; Heron | 85.5 | 53.5"""
    clean, _ = audit_paper(paper(grid(text, caption))).tables[0].comparisons
    assert (clean.rival_score, clean.lower_is_better, clean.n) == (84.5, False, None)


SPEECH = "Method | test-clean | test-other; Finch | 2.4 | 2.2; Wren | 2.3 | 2.1; Heron | {0} | {0}"


@pytest.mark.parametrize(
    ("caption", "ours", "expected"),
    [
        ("Results.", 1.9, "1.9:2.3 1.9:2.1"),
        ("PESQ of the codecs.", 2.9, "2.9:2.4 2.9:2.2"),
        ("Naturalness.", 2.9, "2.9:2.3? 2.9:2.1?"),
        ("Word error rates.", 2.9, "2.9:2.3 2.9:2.1"),
    ],
)
def test_a_set_of_speech_has_its_usual_metric_unless_the_table_speaks_against_it(
    caption, ours, expected
):
    assert pairs(SPEECH.format(ours), caption) == expected


def test_backbones_and_methods_under_one_header_part_the_blocks():
    text = """Model | Model | Accuracy; ResNet-18 | Finch [1] | 84.5; ResNet-18 | Heron | 85.5
    ViT-B | Finch | 88.5; ViT-B | Wren | 86.5; ViT-B | Heron | 83.5"""
    assert pairs(text) == "85.5:84.5 83.5:88.5"


@pytest.mark.parametrize("label", ["Dense", "Joint", "Full KV", "Retrain"])
def test_the_model_with_nothing_taken_away_is_no_sure_rival(label):
    text = f"Method | Accuracy; {label} | 85.5; Finch [1] | 70.5; Wren [2] | 72.5; Heron | 75.5"
    assert pairs(text) == "75.5:72.5?"


def test_a_score_that_should_be_close_to_real_data_is_not_compared():
    assert (
        pairs("Method | FID | Diversity→; Finch | 0.54 | 9.55; Heron | 0.11 | 9.76") == "0.11:0.54"
    )


def test_an_unknown_metric_in_which_ours_is_not_ahead_has_no_sure_direction():
    text = "Method | F1 | Muddle; Finch | 70.5 | 0.53; Wren | 72.5 | 0.31; Heron | 75.5 | 0.41"
    assert [one.sure for one in pairings(text)] == [True, False]


def test_ours_with_extra_data_is_a_question_against_rivals_without():
    text = "Method | Accuracy; Finch [1] | 72.5; Heron | 71.5; Heron† | 85.5"
    assert pairs(text, "Results. † uses extra data.") == "85.5:72.5?"
