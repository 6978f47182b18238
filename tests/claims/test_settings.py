"""A lead over a row that was prompted in another way is named as such."""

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


@pytest.mark.parametrize(
    "table",
    [
        "model,MMLU;heron (CoT),71.5;finch (direct),68.0",
        "model,MMLU;heron_cot,71.5;finch_no_cot,68.0",
        "model,prompt,MMLU;heron,chain-of-thought,71.5;finch,answer-only,68.0",
        "model,use_cot,MMLU;heron,True,71.5;finch,False,68.0",
    ],
)
def test_chain_of_thought_is_unlike_direct_prompting(table):
    found = unlike(table)
    assert found.severity == "warning"
    assert found.message.index("chain-of-thought") < found.message.index("direct")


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
        ("model,MMLU;heron CoT,71.5;heron direct,68.0", {}),
        ("prompt,MMLU;CoT,71.5;Direct,68.0", {}),
        ("model,MMLU;heron (CoT),71.5;finch (CoT),68.0", {}),
        ("model,MMLU;Scott,71.5;finch (direct),68.0", {}),
        (LONG.format(5), {}),
        (LONG.format(0), {"fitness": {"tasks": ["GSM8K"]}}),
    ],
)
def test_like_is_compared_with_like(table, claim):
    assert unlike(table, **claim) is None
