"""Tables as papers print them."""

import pytest

from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.plans import TablePlan
from bestofk.ingest.reading import read_grid
from tests.pdf.making import paper
from tests.tables.reading import keys, names, score, values


def printed(text, caption="", plan=None, **marked):
    rows = [row.strip().split("|") for row in text.split(";")]
    grid = Grid("latex", "table", rows, caption=caption, label="1", **marked)
    return read_grid(grid, ReadOptions(plan=plan))


def blocks(results):
    return [(one.block, one.label) for one in results.candidates]


def test_a_score_keeps_its_place_digits_and_bold():
    results = printed(
        "Model|SQuAD|RTE; Model|EM/F1|Acc; Old|Old|Old; x|80.1/88.20|70; y|**81.0**/-|71.5 ± 0.3"
    )
    assert [(one.value, one.cell, one.decimals, one.bold) for one in results.scores] == [
        (80.1, (3, 1), 1, False),
        (81.0, (4, 1), 1, True),
        (88.2, (3, 1), 2, False),
        (70, (3, 2), 0, False),
        (71.5, (4, 2), 1, False),
    ]
    assert (results.scores[-1].sd, results.tasks[-1].headers) == (0.3, ("RTE", "Acc"))


@pytest.mark.parametrize(
    "text",
    [
        "Model|Acc; R50|R50; A|70.1; B|71.1; R101|R101; A|72.1; B|73.1",
        "|Model|Acc; R50|A|70.1; R50|B|71.1; R101|A|72.1; R101|B|73.1",
        "Backbone|Method|Acc; R50|A|70.1; |B|71.1; R101|A|72.1; |B|73.1",
        "Method|Backbone|Acc; A|R50|70.1; B|R50|71.1; A|R101|72.1; B|R101|73.1",
        "Metric|R50|R50|R101|R101; Metric|Ax|Bx|Ax|Bx; Acc|70.1|71.1|72.1|73.1",
    ],
)
def test_the_same_label_in_two_blocks_is_two_candidates(text):
    results = printed(text)
    found = [(block, label[0]) for block, label in blocks(results)]
    assert found == [("R50", "A"), ("R50", "B"), ("R101", "A"), ("R101", "B")]
    assert len(set(names(results))) == 4


def test_a_name_over_two_columns_and_settings_beside_it():
    results = printed("Model||#Params|Acc; Net|small|7M|70.1; Net|+ mix|7M|71.1; Old||9M|69.0")
    assert names(results) == ["Net small", "Net + mix", "Old"]
    assert results.candidates[2].attributes == {"#Params": "9M"}


def test_row_numbers_and_groups_are_no_part_of_a_name():
    results = printed(
        "Model||| Acc; 1|Baselines|A|70.1; 2|Baselines|B|70.4; 3|Ours|New|71.1; 4|Ours|+ x|72.0"
    )
    assert blocks(results) == [
        ("Baselines", "A"),
        ("Baselines", "B"),
        ("Ours", "New"),
        ("Ours", "+ x"),
    ]
    assert keys(results) == [("Acc", "Acc")]


def test_an_empty_name_beside_a_new_label_is_not_the_name_above():
    results = printed(
        "||F1; Methods|Vote|52.6; Methods|SVM|52.3; Methods|MTM|61.7; Our model||64.0"
    )
    assert results.candidates[-1].label == "Our model"


def test_a_citation_on_its_own_line_ends_the_name_above():
    results = printed("Model|Acc; Big|Big; (Roe et al., 2019)|70.1; New|71.1")
    assert blocks(results) == [("", "Big (Roe et al., 2019)"), ("", "New")]


def test_methods_as_columns_over_their_metrics():
    results = printed(
        "Models|Models|One|One|Two|Two; Metric|Metric|MSE|MAE|MSE|MAE;"
        "Rain|96|0.14|0.19|0.17|0.23; Rain|192|0.19|0.24|0.22|0.28"
    )
    (found,) = (one for one in results.scores if one.value == 0.28)
    assert (found.candidate, found.task_key, found.cell) == ("Two", ("Rain 192", "MAE"), (3, 5))


def test_a_corner_that_heads_the_row_of_models():
    results = printed(
        "Model|Model|LSTM [1]|+ gate|Ours; Toys|Acc|70.1|71.0|72.2; Toys|F1|60.1|61.0|62.2"
    )
    assert names(results) == ["LSTM", "+ gate", "Ours"]


def test_a_close_orientation_is_a_question():
    results = printed("Model|u|v|w; Acc|70.1|71.0|72.2; Mean|5.1|5.0|5.2; x|20.1|21.0|22.2")
    (guess,) = (one for one in results.guesses if one.flag == "--candidates-in")
    assert guess.close_call is True


def test_a_metric_for_each_row_and_a_column_of_gains():
    results = printed(
        "Dataset|Metric|Pop|New|Improv.; Toys|HR@5|0.03|0.22|14.1%; Toys|RMSE|0.92|0.85|11.3%"
    )
    assert (names(results), keys(results)) == (["Pop", "New"], [("Toys", "HR@5"), ("Toys", "RMSE")])
    assert [task.lower_is_better for task in results.tasks] == [False, True]


def test_a_new_header_midway_starts_new_tasks():
    results = printed("Method|u1|u2; A|90.1|70.1; B|91.1|72.1; Method|v1|v2; A|5.1|8.1; B|6.1|9.1")
    assert (names(results), values(results)["B", "v2"]) == (["A", "B"], 9.1)
    assert score(results, "B", "v2").cell == (5, 2)


def test_halves_continue_a_list_unless_they_repeat_its_names():
    listed = printed("Model|BLEU|Model|BLEU; A|20.1|C|23.2; B|21.0|D|24.4")
    assert (len(listed.tasks), score(listed, "D", "BLEU").cell) == (1, (2, 3))
    twice = printed("Model|BLEU|Model|BLEU; A|20.1|A|23.2; B|21.0|B|24.4")
    assert (names(twice), len(twice.tasks)) == (["A", "B"], 2)


def test_ticks_name_the_rows_of_an_ablation():
    results = printed("#|Aug|Mix|mIoU|Δ; 1|||70.1|-; 2|✓|✗|71.3|+1.2; 3|✓|✓|73.4|+3.3")
    assert (names(results), keys(results)) == (["none", "Aug", "Aug + Mix"], [("mIoU", "mIoU")])


@pytest.mark.parametrize(
    "cell", ["26.1 (−1.2)", "26.1_{↓1.2}", "26.1 -1.2", "26.1^{**}", "26.1† [4]", "26.1 1.2↓"]
)
def test_changes_and_marks_are_no_noise(cell):
    found = score(printed(f"Model|BLEU; A|27.3; w/o x|{cell}"), "w/o x", "BLEU")
    assert (found.value, found.sd, found.stderr) == (26.1, None, None)


def test_an_odd_cell_or_row_costs_only_itself():
    results = printed("Model|u|v; A|70.1|see text; B|71.1|60.2; C|72.0|61.0; Gain [%]|1.3|1.3")
    assert (names(results), len(results.scores)) == (["A", "B", "C"], 5)
    assert "'see text'" in results.warnings[0]


def test_sizes_splits_and_averages():
    results = printed("Model|u dev|v (n=300)|Avg; n|1,000|-|-; A|70.0|60.0|65.0; B|72.0|62.0|67.0")
    assert [(one.n, one.split, one.aggregate) for one in results.tasks] == [
        (1000, "validation", False),
        (300, None, False),
        (None, None, True),
    ]


def test_bold_on_the_lowest_gives_a_papers_direction():
    results = printed("Model|u|v; A|9.1|8.0; B|**5.2**|**4.1**; C|7.0|6.3")
    assert [task.lower_is_better for task in results.tasks] == [True, True]


def test_marked_and_corrected_header_rows():
    text = "Model|u|u; 0|1.5|2.5; A|70.1|71.1"
    assert names(printed(text, header_rows=2)) == ["A"]
    assert len(printed(text, header_rows=2, plan=TablePlan(header_rows=1)).candidates) == 2


@pytest.mark.parametrize(
    ("name", "label", "rows", "columns"),
    [
        (
            "olmo.pdf", "6",
            ["Falcon", "LLaMA", "Llama 2", "MPT", "Pythia", "RPJ-INCITE", "OLMo-7B"],
            ["arc challenge", "arc easy", "boolq", "hellaswag", "open bookqa", "piqa"],
        ),
        (
            "node2vec.pdf", "2",
            ["Spectral Clustering", "DeepWalk", "LINE", "node2vec"],
            ["Dataset BlogCatalog", "Dataset PPI", "Dataset Wikipedia"],
        ),
        (
            "speechstew.pdf", "1",
            ["Single domain", "Multi-domain"] * 2
            + ["Single Domain Baseline (100M)", "SpeechStew (100M)", "SpeechStew (1B)"],
            ["AMI IHM", "AMI SDM1", "Common Voice", "LibriSpeech clean"],
        ),
        (
            "dsv3", "3",
            ["DeepSeek-V2 Base", "Qwen2.5 72B Base", "LLaMA-3.1 405B Base", "DeepSeek-V3 Base"],
            ["English Pile-test (BPB)", "English BBH (EM)", "English MMLU (EM)"],
        ),
    ],
)  # fmt: skip
def test_rows_and_columns_as_the_page_prints_them(name, label, rows, columns):
    results = read_grid(next(grid for grid in paper(name).grids if grid.label == label))
    assert [one.label for one in results.candidates] == rows
    assert [" ".join(task.headers) for task in results.tasks][: len(columns)] == columns
