"""Columns that were read under a benchmark's usual metric, where the paper speaks against it."""

from itertools import chain

from bestofk.data.pages import Grid, Page
from bestofk.data.records import Results, Task
from bestofk.data.vocabulary.benchmarks import benchmark_in
from bestofk.data.vocabulary.cues import says
from bestofk.data.vocabulary.metrics import metric_mentions
from bestofk.data.vocabulary.resolver import direction_of_name
from bestofk.ingest.tables.headings import caption_metrics


def qualified_headers(page: Page, key: str, grid: Grid, results: Results) -> dict[str, str]:
    """Each such column's label, with a bracket that rules the usual metric out.

    `Test-Clean` is a word error rate only in a paper on speech, and even there not if the caption
    names a metric that no other column could have. Captions use `accuracy` too loosely for that.
    """
    usual = [task for task in results.tasks if _is_lower_by_custom(task)]
    stated = caption_metrics(grid.caption) if len(usual) == len(results.tasks) else []
    found = {}
    for *groups, label in (task.headers for task in usual):
        if says("column.of_speech", " ".join((*groups, label))) and not _is_on_speech(page):
            found[label] = f"{label} (Table {key})"
        elif len(stated) == 1 and stated[0] != "accuracy" and direction_of_name(stated[0]) is False:
            found[label] = f"{label} ({stated[0]})"
    return found


def _is_lower_by_custom(task: Task) -> bool:
    header = " ".join(task.headers)
    kind = (found := benchmark_in(header)) and found.benchmark.kind
    return bool(kind and kind.lower_is_better and not metric_mentions(header))


def _is_on_speech(page: Page) -> bool:
    cells = (text for grid in page.grids for text in chain([grid.caption], *grid.rows))
    texts = chain([page.title], cells, (one.text for one in page.passages))
    return any(says("sentence.of_speech", text) for text in texts)
