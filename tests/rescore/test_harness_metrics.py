"""Which of an lm-eval task's metrics become per-item scores."""

import math
from statistics import fmean
from types import SimpleNamespace

from numpy import mean, nanmean

from bestofk.app.runners.harness import _item_scores
from bestofk.app.workflows.rescoring.results import results_of
from bestofk.data.checkpoints import HarnessTask, Job, Outcome, TaskData
from bestofk.data.records import Source
from bestofk.data.store.checkpoints import load_outcomes, save_outcome


def test_a_metric_that_applies_to_some_items_is_kept_with_their_mean(workspace):
    items, partial = ("0", "1", "2", "3"), [1.0, math.nan, 0.0, 1.0]
    task = SimpleNamespace(aggregation=lambda: {"acc": mean, "acc_amb": nanmean, "f1": fmean})
    samples = [
        {"doc_id": item, "filter": "none", "acc": 1.0, "acc_amb": value, "f1": 1.0}
        for item, value in zip(items, partial, strict=True)
    ]
    scores = _item_scores(task, samples, items)
    assert list(scores) == ["acc", "acc_amb"]
    job = Job(None, TaskData("t", Source("t", "0", 0, ""), "t", HarnessTask("t"), items), {})
    with workspace.transaction() as db:
        save_outcome(db, job, Outcome(items, scores, {}))
        results = results_of([{"model": (job, load_outcomes(db, [job.id])[job.id])}], "acc_amb")
    assert [(one.value, one.n) for one in results.scores] == [(2 / 3, 3)]
    assert (results.tasks[0].n, results.tasks[0].proportion) == (3, True)
