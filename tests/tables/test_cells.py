import pytest

from bestofk.data.errors import InputError
from bestofk.data.records import Task
from bestofk.data.vocabulary.resolver import direction_of_name, with_scale
from bestofk.ingest.cells import parse_cell, parse_column


def column(*texts, decimal=None, others=()):
    cells = parse_column(texts, lambda index: f"cell {index}", decimal, others)
    return [cell and cell.value for cell in cells]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("81.20", {"value": 81.2, "decimals": 2}),
        ("**81.2** ± 0.3", {"value": 81.2, "spread": 0.3, "bold": True}),
        ("81.2_{±.3}", {"value": 81.2, "spread": 0.3}),
        ("81.2 +/- 0.3%", {"spread": 0.3, "unit": "%"}),
        ("81.2_{(0.22)}", {"value": 81.2, "aside": 0.22}),
        ("83.0²", {"value": 83.0, "marks": "2"}),
        ("83.0†", {"value": 83.0, "marks": "†"}),
        ("83.0**", {"value": 83.0, "bold": False}),
        ("83.0 (+1.2)", {"value": 83.0, "aside": None}),
        ("83.0 (5-shot)", {"value": 83.0}),
        ("2.5 (2.0, 3.0)", {"value": 2.5, "interval": (2.0, 3.0)}),
        ("123 (45.6%)", {"value": 45.6, "unit": "%"}),
        ("90% (45/50)", {"value": 90, "n": 50}),
        ("−2.4", {"value": -2.4}),
        ("2.3·10^{19}", {"value": 2.3e19}),
        ("1,234.5", {"value": 1234.5}),
        ("$154", {"value": 154, "unit": "$"}),
        ("np.float64(0.25)", {"value": 0.25}),
    ],
)
def test_printed_numbers(text, fields):
    cell = parse_cell(text)
    assert {name: getattr(cell, name) for name in fields} == fields


@pytest.mark.parametrize(
    "text", ["GPT 2", "8O.1", "1.2.3", "81,2", "0.44 0.44", "2024-01-02", "1e999", "1_0", "3-5"]
)
def test_other_text_is_no_number(text):
    assert parse_cell(text) is None


def test_missing_cells():
    assert column("", "–", "N/A", "NaN", "None", "inf", "#DIV/0!", "OOM", "1") == [None] * 8 + [1]


def test_decimal_mark_belongs_to_the_column():
    assert column("81,2", "1,234") == [81.2, 1.234]
    assert column("81.2", "1,234") == [81.2, 1234]
    assert column("90,056", others=["0,946"]) == [90.056]
    assert column("1,234", decimal=".") == [1234]


@pytest.mark.parametrize("texts", [("1,234", "2,345"), ("81.2", "79,5")])
def test_an_unsettled_decimal_mark_is_asked_for(texts):
    with pytest.raises(InputError) as caught:
        column(*texts)
    assert caught.value.field == "decimal"


@pytest.mark.parametrize(
    ("name", "numbers", "expected"),
    [
        ("eval_accuracy", [0.8], (False, "fraction", True)),
        ("Top-1", [0.5, 70, 80], (False, "percent", True)),
        ("top1_err", [9.9], (True, "percent", True)),
        ("macro_f1", [0.8], (False, "fraction", False)),
        ("val_loss", [0.8], (True, "unbounded", False)),
        ("perplexity", [21.4], (True, "unbounded", False)),
        ("neg_mean_squared_error", [-3], (False, "unbounded", False)),
        ("Elo", [1200], (False, "unbounded", False)),
        ("wer", [12, 130], (True, "percent", False)),
        ("mystery", [55], (None, None, None)),
    ],
)
def test_metric_names(name, numbers, expected):
    task = with_scale(Task("task", name), numbers)
    assert (direction_of_name(name), task.scale, task.proportion) == expected


@pytest.mark.parametrize("numbers", [[95, 120], [0.9, 1.2, 0.8], [0.5, -1]])
def test_an_impossible_accuracy_names_its_cell(numbers):
    with pytest.raises(InputError, match=r"^cell 1"):
        with_scale(Task("task", "accuracy"), numbers, lambda index: f"cell {index}")
