"""Tables that the first release misread, as the browser shows them. The names are the papers'."""

import pytest

from bestofk.app.workflows.papers.keeping import add_paper
from bestofk.ingest.papers.loading import load_page
from tests.browser import visit
from tests.reviewing.test_browser import cells, table
from tests.support import shared

pytestmark = pytest.mark.browser

# File: its number of tables, one table's key, its first row, some of its methods and a row.
PRINTED = {
    "olmo.pdf": (
        10, "6",
        "7B Models|arc challenge|arc easy|boolq|hellaswag|open bookqa|piqa|sciq|winogrande|avg.",
        "Falcon|LLaMA|Llama 2|MPT|Pythia|RPJ-INCITE|OLMo-7B",
        "Falcon|47.5|70.4|74.6|75.9|53.0|78.5|93.9|68.9|70.3",
    ),
    "speechstew.pdf": (
        2, "1",
        "Task|AMI|Common Voice|LibriSpeech|Switchboard/Fisher|Tedlium|WSJ",
        "Single domain|Multi-domain|SpeechStew (100M)|SpeechStew (1B)",
        "SpeechStew (100M)|9.0|21.7|12.1 (9.7†)|2.0|4.0|4.7|8.3|5.3|1.3",
    ),
    "node2vec.pdf": (
        4, "2",
        "Algorithm|Dataset",
        "Spectral Clustering|DeepWalk|LINE|node2vec",
        "node2vec|0.2581|0.1791|0.1552",
    ),
    "lats.pdf": (
        8, "3-2",
        "Prompt Method|Pass@1",
        "CoT (Wei et al., 2022)|RAP (Hao et al., 2023)|LATS (Ours)",
        "LATS (Ours)|81.1",
    ),
    "cramming.pdf": (
        10, "3",
        "|MNLI|SST-2|STSB|RTE|QNLI|QQP|MRPC|CoLA|GLUE",
        "BERT-base (Fully trained)|BERT (normal protocol)|crammed BERT",
        "crammed BERT|82.8/83.4|91.5|83.1|54.0|89.0|87.2|86.2|47.2|78.3",
    ),
    "dsv3": (
        9, "3",
        "|Benchmark (Metric)|# Shots|DeepSeek-V2|Qwen2.5|LLaMA-3.1|DeepSeek-V3",
        "DeepSeek-V2|Qwen2.5|LLaMA-3.1|DeepSeek-V3",
        "BBH (EM)|3-shot|78.8|79.8|82.9|87.5",
    ),
}  # fmt: skip


def test_real_tables_read_as_printed(page, workspace):
    for file, (count, key, header, methods, row) in PRINTED.items():
        paper = add_paper(workspace, *load_page(str(shared(f"papers/{file}"))))
        visit(page, f"/papers/{paper.id.removeprefix('paper:')}")
        shown = ["|".join(one) for one in cells(page, key)]
        assert shown[0] == header
        assert row in shown
        named = table(page, key).locator("[data-side]").all_text_contents()
        assert set(methods.split("|")) <= set(named), file
        names = page.locator("details[data-table] .name b").all_text_contents()
        assert {one.partition(",")[0] for one in names} == {f"Table {n + 1}" for n in range(count)}
