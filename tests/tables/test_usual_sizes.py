"""A benchmark's usual size gives no `holds` where the source shows that fewer items were scored.

On MMLU's 14,042 items a lead of 3.5 points is over six standard errors. On 200 it is under one.
"""

import json

import numpy as np
import pytest

from bestofk.data.records import Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.resolver import resolve

TABLE = "model,MMLU\nheron,71.5\nfinch,68.0\n"
PIPES = "|model|MMLU|\n|-|-|\n|heron|71.5|\n|finch|68.0|\n"
BOARD = '"results": {"heron": {"MMLU": 71.5}, "finch": {"MMLU": 68.0}}'


def beside(title, value):
    return f"model,MMLU,{title}\nheron,71.5,{value}\nfinch,68.0,{value}\n"


@pytest.fixture
def audit(audit_file, tmp_path):
    def run(text, *flags):
        (path := tmp_path / "results").write_text(text)
        return audit_file(path, *flags)

    return run


@pytest.mark.parametrize(
    "text",
    [
        beside("limit", 200),
        beside("max_samples", 200),
        beside("limit", "2000.0"),
        beside("limit", 0.01),
        f'{{"limit": 200.0, {BOARD}}}',
        beside("subject", "anatomy"),
        beside("subset", "de"),
        f"GSM8K and the rest were run on 200 random questions\n{TABLE}",
        f"Trained on GSM8K and evaluated on 200 examples\n{TABLE}",
        f"GSM8K is below. We used 200 questions\n{TABLE}",
        "model,MMLU (64 samples)\nheron,71.5\nfinch,68.0\n",
        beside("subset", "v20240"),
        f"Effect of tuning on 200 random questions\n{TABLE}",
        f"MMLU and MATH (500 questions each)\n{TABLE}",
        f"# Results of 2024\n\n{PIPES}\nWe used 200 questions.\n",
        f"Trained on 900 problems and evaluated on 200 examples\n{TABLE}",
        beside("notes", "first 200 questions only"),
        f"# MMLU, 200 questions\n{TABLE}",
        f"Evaluated on 200 examples\n{TABLE}",
        f"{PIPES}\nScored on 200 random questions.\n",
        f'{{"limit": 200, {BOARD}}}',
        f'{{"config": {{"n_samples": 200}}, {BOARD}}}',
    ],
)
def test_a_sign_of_fewer_items_withholds_the_verdict_until_n_is_given(audit, text):
    assert audit(text)["withheld"] == "ambiguous_size"
    assert audit(text, "--n", 200)["verdict"] == "within_luck"


@pytest.mark.parametrize(
    "text",
    [
        beside("limit", "None"),
        beside("subset", "all"),
        f'{{"n_samples": 20, {BOARD}}}',
        beside("subset", "default"),
        beside("notes", "trained on 200 random examples"),
        f"# MMLU, 14042 questions\n{TABLE}",
        beside("subset", "mmlu_all"),
        beside("subset", "en"),
        f"GSM8K was run on 200 random questions\n{TABLE}",
        f"MMLU results; see below for GSM8K (250 problems)\n{TABLE}",
        beside("subset", "all subjects"),
        beside("limit", 100_000),
        beside("notes", "fine-tuned on 200 random examples"),
        beside("notes", "distilled from a subset of 200 samples"),
        beside("notes", "step limit 50"),
        f"Fine-tuned on 1,000 problems\n{TABLE}",
        f"MMLU and MATH (500 problems)\n{TABLE}",
        f"SFT with 200 questions\n{TABLE}",
        f"Tuned with 200 examples\n{TABLE}",
        f"Evaluated on 10,000 questions\n{TABLE}",
        f'{{"limit": null, "seed": 200, {BOARD}}}',
    ],
)
def test_a_lead_holds_on_the_whole_set_or_on_enough_of_it(audit, text):
    assert audit(text)["verdict"] == "holds"


@pytest.mark.parametrize(
    "text",
    [
        f"{PIPES}\nMMLU has 14,042 questions. For latency, lower is better.\n",
        f'{{"about": "MMLU has 14,042 questions. For cost, lower is better.", {BOARD}}}',
        f"{PIPES}\nGSM8K was scored on 200 random questions:\n\n{PIPES}",
        f"Table 1: MMLU\n\n{PIPES}\nTable 2: GSM8K, on 200 random questions\n\n{PIPES}",
        f'{{"limit": 50, "offset": 0, {BOARD}}}',
    ],
)
def test_words_near_a_table_that_are_about_something_else_change_nothing(audit, text):
    found = audit(text, "--table", 1)
    assert (found["winner"], found["verdict"]) == ("heron", "holds")


def test_a_header_behind_a_hash_stays_one_above_a_row_called_agent(audit):
    found = audit("# name,MMLU\nagent,71.5\nheron,68.0\nfinch,60.0\n")
    assert (found["winner"], found["verdict"]) == ("agent", "holds")


def test_settings_are_read_once_however_many_boards_they_stand_beside(audit, monkeypatch):
    calls = []
    monkeypatch.setattr(words, "about_size", lambda text: calls.append(text) or [])
    rows = [{"model": "heron", "MMLU": 71.5}, {"model": "finch", "MMLU": 68.0}]
    audit(json.dumps({"about": "Boards", "old": rows, "new": rows}), "--table", 2)
    assert calls.count("Boards") == 1


def test_a_caption_with_endless_digits_is_no_count(audit):
    digits = "9" * 5000
    text = f"Table 1: {digits} questions, best of {digits} runs\n\n{PIPES}"
    assert audit(text)["verdict"] == "holds"


@pytest.mark.parametrize(("split", "n"), [("validation", "1,531"), ("Test", "14,042")])
def test_the_split_that_all_rows_share_gives_a_benchmarks_size(cli, tmp_path, split, n):
    (path := tmp_path / "mmlu.csv").write_text(beside("split", split))
    assert f"MMLU ({n} items)" in cli("audit", path).out


@pytest.mark.parametrize(
    ("scores", "others"),
    [
        ([71.5, 68.0, 66.5, 64.0, 61.5, 55.0], (200,)),
        ([214 / 300, 203 / 300, 191 / 300], (300,)),
        ([71.5, 68.0, 66.5], ()),
        ([71, 68, 66, 64, 61, 55, 53, 47], ()),
        ([75, 70, 65, 60, 55, 50], ()),
    ],
)
def test_the_steps_of_enough_scores_show_a_sample(scores, others):
    assert resolve(Task("MMLU"), scores).other_sizes == others


@pytest.mark.parametrize(("name", "n"), [("MMLU", 14_042), ("CIFAR-10", 10_000), ("GSM8K", 1319)])
@pytest.mark.parametrize("digits", [1, 2, 12])
def test_scores_on_a_whole_set_seldom_look_like_a_sample(name, n, digits):
    rng = np.random.default_rng(0)
    tables = [rng.binomial(n, rng.uniform(0.6, 0.9, 2 + one % 7)) for one in range(300)]
    flagged = [resolve(Task(name), (100 * one / n).round(digits)).other_sizes for one in tables]
    assert sum(map(bool, flagged)) <= 1


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        # Finch is on the whole set. On 200 items, wren's SE is 3.5 points, and on 20 it is 11.
        ("heron,71.5,;finch,68.0,;wren,50.0,first 200 questions", "holds"),
        ("heron,71.5,;finch,68.0,;wren,60.0,first 20 questions", "within_luck"),
        ("heron,71.5,;finch,68.0,first 200 questions", "within_luck"),
        ("heron,91.5,first 200 questions;finch,68.0,", "undecided"),
        ("Human,89.5,subset of 200 questions;heron,71.5,;finch,68.0,", "holds"),
    ],
)
def test_one_rows_note_gives_that_rows_size(audit, rows, verdict):
    assert audit(f"model,MMLU,notes;{rows};".replace(";", "\n"))["verdict"] == verdict


@pytest.mark.parametrize(
    ("header", "n", "sure"),
    [
        ("MMLU (100 samples)", 100, True),
        ("MMLU (5-shot, 1,140 questions)", 1140, True),
        ("accuracy (500 questions)", 500, True),
        ("accuracy (500 samples)", 500, False),
        ("HumanEval (200 samples)", 164, True),
        ("GSM8K (8 samples)", 1319, False),
        ("AIME 2024 (960 problems)", 30, True),
    ],
)
def test_a_count_in_a_header_is_the_size_where_it_can_be(header, n, sure):
    known = resolve(Task(header), [71.3, 68.1])
    assert (known.n.value, known.n.sure, known.lower_is_better.sure) == (n, sure, True)


def test_the_english_half_of_headqa_has_its_size():
    assert resolve(Task("headqa_en"), [37.3, 40.1]).n.value == 2742


def accuracies(titles, values):
    return f"model,{titles},test_accuracy\nheron,{values},71.5\nfinch,{values},68.0\n"


@pytest.mark.parametrize(
    ("titles", "values", "verdict"),
    [
        ("n_samples", "50000", "holds"),
        ("eval_samples,test_size", "50000,0.2", "holds"),
        ("n_samples,n_test", "50000,200", "within_luck"),
        ("n_test,n_samples", "200,50000", "within_luck"),
        ("samples,test_size", "50000,0.01", "insufficient"),
        ("n_samples,n_features", "50000,20", "insufficient"),
    ],
)
def test_the_size_of_all_the_data_is_not_the_tests(audit, titles, values, verdict):
    assert audit(accuracies(titles, values))["verdict"] == verdict


def test_a_size_can_be_given_its_role(audit):
    text = accuracies("n_samples,n_features", "50000,20")
    assert audit(text, "--column", "n_samples=n")["verdict"] == "holds"


@pytest.mark.parametrize(
    ("task", "withheld"), [("AIME24", "ambiguous_size"), ("AIME", None), ("Zorb", None)]
)
def test_many_tries_at_few_items_are_not_many_items(audit, task, withheld):
    text = f"model,benchmark,correct,total\nheron,{task},1373,1920\nfinch,{task},1267,1920\n"
    assert audit(text)["withheld"] == withheld


@pytest.mark.parametrize(
    ("rows", "withheld"),
    [
        ("acc,acc_stderr\nheron,71.5,0.032\nfinch,68.0,0.033", "spread_unit"),
        ("acc\nheron,71.5% ± 0.032\nfinch,68.0% ± 0.033", "spread_unit"),
        ("acc,acc_stderr\nheron,71.500,0.032\nfinch,68.000,0.033", "spread_unit"),
        ("acc\nheron,99.2 ± 0.035\nfinch,98.1 ± 0.031", None),
        ("acc,acc_stderr\nheron,71.52,0.03\nfinch,68.01,0.04", None),
        ("acc,acc_stderr\nheron,71.5,0.381\nfinch,68.0,0.394", None),
        ("PSNR,stderr\nheron,31.5,0.032\nfinch,28.0,0.033", None),
    ],
)
def test_errors_that_look_like_fractions_beside_percentages_withhold(audit, rows, withheld):
    assert audit(f"model,{rows}\n")["withheld"] == withheld
    assert audit(f"model,{rows}\n", "--plus-minus", "se")["verdict"] == "holds"


@pytest.mark.parametrize(
    ("titles", "labels", "clusters"),
    [
        ("item", "q{group}_sample{member}", "prefix:_sample"),
        ("item", "q{group}#{member}", "prefix:#"),
        ("item,patient_id", "q{group}-{member},p{group}", "patient_id"),
        ("item", "test_sample{group}{member}", None),
        ("item,passage_id", "q{group}-{member},p{group}-{member}", None),
    ],
)
def test_items_that_seem_related_are_named_with_the_flag_that_groups_them(
    audit, titles, labels, clusters
):
    # Heron alone solves all 8 items of 7 groups, and finch those of 3: 7 to 3 is no lead.
    rows = [
        f"{name},{labels.format(group=group, member=member)},{(group < 7) == (name == 'heron')}"
        for name in ("heron", "finch")
        for group in range(10)
        for member in range(8)
    ]
    text = "\n".join([f"model,{titles},correct", *rows, ""])
    advice = [one["message"] for one in audit(text)["findings"] if "independent" in one["message"]]
    assert [f"--clusters {clusters!r}" in one for one in advice] == [True] * bool(clusters)
    if clusters:
        assert audit(text, "--clusters", clusters)["verdict"] == "within_luck"


def test_a_doubt_about_one_columns_spreads_spares_another(audit):
    text = "model,acc,acc_se,EM,EM_se\nheron,71.5,0.032,61.5,0.4\nfinch,68.0,0.033,58.0,0.4\n"
    assert audit(text, "--metric", "acc")["withheld"] == "spread_unit"
    assert audit(text, "--metric", "EM")["verdict"] == "holds"
