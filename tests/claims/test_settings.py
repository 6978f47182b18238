"""A lead over a row with another number of shots is named as such."""

import pytest

from tests.claims.builders import audit_of, finding

LONG = (
    "model,task,shots,acc;heron,MMLU,5,71.5;heron,GSM8K,8,68.5;"
    "finch,MMLU,{},68.0;finch,GSM8K,8,56.1"
)


def unlike(table, **claim):
    return finding(audit_of(table.replace(";", "\n"), **claim), "unlike_settings")


@pytest.mark.parametrize(
    "table",
    [
        "model,shots,MMLU;heron,5,71.5;finch,0,68.0",
        "model,num_fewshot,MMLU;heron,5.0,71.5;finch,0.0,68.0",
        "model,setting,MMLU;heron,five-shot,71.5;finch,zero-shot,68.0",
        "model,MMLU;heron (5-shot),71.5;finch_0shot,68.0",
        "model,MMLU;heron,71.5 (5-shot);finch,68.0 (0-shot)",
        "model,shots,MMLU;heron,5,71.5;heron,0,69.5;finch,0,68.0",
        LONG.format(0),
    ],
)
def test_unlike_shots_are_found_wherever_they_are_printed(table):
    found = unlike(table)
    assert found.severity == "warning"
    assert found.message.index("as 5-shot") < found.message.index("as 0-shot")


def test_shots_beside_a_row_that_gives_none_are_a_note():
    assert unlike("model,MMLU;heron (5-shot),71.5;finch,68.0").severity == "note"


@pytest.mark.parametrize(
    ("table", "claim"),
    [
        ("model,shots,MMLU;heron,5,71.5;finch,5,68.0;wren,0,60.0", {}),
        ("model,shots,MMLU;heron,5,71.5;finch,0,68.0;wren,5,60.0", {"baselines": ["wren"]}),
        ("model,MMLU;heron 5-shot,71.5;heron 0-shot,68.0", {}),
        ("model,MMLU;heron (5-shot),71.5;finch (few-shot),68.0", {}),
        ("model,MMLU;heron (0-shot),71.5;finch,68.0", {}),
        ("model,snapshot,MMLU;heron,5,71.5;finch,0,68.0", {"fitness": {"tasks": ["MMLU"]}}),
        (LONG.format(5), {}),
        (LONG.format(0), {"fitness": {"tasks": ["GSM8K"]}}),
    ],
)
def test_like_is_compared_with_like(table, claim):
    assert unlike(table, **claim) is None
