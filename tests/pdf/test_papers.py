"""Published papers, against what their pages show."""

import pytest

from bestofk.data.markup import without_bold
from tests.pdf.making import page_of, paper
from tests.support import shared


def parts(name, label):
    grids = [grid for grid in paper(f"{name}.pdf").grids if grid.label == label]
    return [[[without_bold(text) for text in row] for row in grid.rows] for grid in grids]


def names(rows):
    return [row[0] for row in rows]


def test_labels_broken_over_two_lines():
    ((header, *rows),) = parts("olmo", "6")
    assert header == [
        "7B Models", "arc challenge", "arc easy", "boolq", "hellaswag", "open bookqa", "piqa",
        "sciq", "winogrande", "avg.",
    ]  # fmt: skip
    assert names(rows) == ["Falcon", "LLaMA", "Llama 2", "MPT", "Pythia", "RPJ-INCITE", "OLMo-7B"]
    assert rows[-1][4] == "76.4"


def test_tasks_over_their_sets_and_rows_in_sections():
    ((tasks, sets, *rows),) = parts("speechstew", "1")
    assert list(zip(tasks, sets, strict=True))[1:] == [
        ("AMI", "IHM"), ("AMI", "SDM1"), ("Common Voice", ""), ("LibriSpeech", "clean"),
        ("LibriSpeech", "other"), ("Switchboard/Fisher", "SWBD"), ("Switchboard/Fisher", "CH"),
        ("Tedlium", ""), ("WSJ", "eval92"),
    ]  # fmt: skip
    assert names(rows) == [
        "Prior Work (no LM)", "Single domain", "Multi-domain",
        "Prior Work (with LM)", "Single domain", "Multi-domain",
        "Our Work (no LM)", "Single Domain Baseline (100M)", "SpeechStew (100M)", "SpeechStew (1B)",
    ]  # fmt: skip
    assert rows[1][1:5] == ["", "", "16.9^{†} [35]", "1.5 [4]"]


def test_rows_of_settings_and_gains():
    ((over, header, *rows),) = parts("node2vec", "2")
    assert (over[1:], header) == (["Dataset"] * 3, ["Algorithm", "BlogCatalog", "PPI", "Wikipedia"])
    assert names(rows) == [
        "Spectral Clustering", "DeepWalk", "LINE", "node2vec", "node2vec settings (p,q)",
        "Gain of node2vec [%]",
    ]  # fmt: skip
    assert rows[4][1:] == ["0.25, 0.25", "4, 1", "4, 0.5"]


def test_two_halves_under_one_caption():
    left, right = parts("lats", "3")
    assert (left[0], right[0]) == (
        ["Prompt Method", "Model", "Pass@1"],
        ["Prompt Method", "Pass@1"],
    )
    first_words = [" ".join(name.split()[0] for name in names(half[1:])) for half in (left, right)]
    assert first_words == [
        "CoT ReAct Reflexion ToT RAP LATS I/O Reflexion LATS",
        "CoT ReAct Reflexion ToT RAP LATS",
    ]
    assert (left[-1], right[-1]) == (["LATS", "GPT-4", "94.4"], ["LATS (Ours)", "81.1"])


def test_every_table_has_its_printed_number():
    grids = paper("cramming.pdf").grids
    assert [(grid.label, grid.number) for grid in grids] == [(str(n), n) for n in range(1, 11)]
    assert [grid.appendix for grid in grids] == [False] * 6 + [True] * 4


def test_tight_labels_are_parted_and_no_table_comes_twice():
    assert parts("convnext", "1")[0][0][-2:] == ["throughput (image / s)", "IN-1K top-1 acc."]
    assert [grid.label for grid in paper("convnext.pdf").grids if grid.page == 8] == [
        "3",
        "4",
    ]


def test_arrows_in_a_file_that_macos_saved_again():
    ((_, header, *_),) = parts("whisperx", "2")
    assert header[2:4] == ["WER↓", "Speed↑"]


@pytest.mark.parametrize(
    ("name", "row"),
    [("overprint", ["heron", "**77.4**", "**68.8**"]), ("invisible", ["wren", "9.3", "8.9"])],
)
def test_text_that_is_not_as_it_seems(name, row):
    assert row in page_of(shared(f"faults/{name}.pdf").read_bytes()).grids[0].rows
