"""distilgpt2 and gpt2 against figures from lm-eval's own task runner.

For every item of the reference: python -m tests.rescore.reference
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bestofk.app.workflows.rescoring.checkpoints import open_checkpoints
from bestofk.app.workflows.rescoring.execution import score_all
from bestofk.app.workflows.rescoring.request import Listener, ScoringRequest
from bestofk.app.workflows.rescoring.tasks import open_tasks
from bestofk.data.store import Workspace
from tests.support import shared


@dataclass
class Agreement:
    items: int = 0
    other_answers: int = 0
    loglikelihoods: int = 0
    largest_difference: float = 0.0


def compare(workspace, model, limit=None):
    """Pull a model by name and score the first items of each task."""
    expected = json.loads(shared("tasks/reference.json").read_text())["models"][model]
    checkpoint = open_checkpoints(workspace, {model: f"hf:{model}"}, False, Listener())[model]
    assert checkpoint.origin == f"hf:{model}@{expected['revision']}"
    agreement = Agreement()
    for name, wanted in expected["tasks"].items():
        request = ScoringRequest((str(shared(f"tasks/{name}.jsonl")),), limit=limit or wanted["n"])
        (task,) = open_tasks(request)
        assert task.source.sha256 == wanted["file_sha256"]
        (column,) = score_all(workspace, {model: checkpoint}, [task], request, Listener())
        _, outcome = column[model]
        answers = zip(outcome.scores["acc"], wanted["correct"][:limit], strict=True)
        agreement.items += len(outcome.items)
        agreement.other_answers += sum(ours != int(theirs) for ours, theirs in answers)
        found = dict(zip(outcome.items, outcome.loglikelihoods, strict=True))
        for item in wanted["first5"]:
            for ours, theirs in zip(found[item["id"]], item["loglikelihoods"], strict=True):
                agreement.loglikelihoods += 1
                agreement.largest_difference = max(agreement.largest_difference, abs(ours - theirs))
    return agreement


MODELS = ("distilbert/distilgpt2", "openai-community/gpt2")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for model in MODELS:
            print(model, compare(Workspace(Path(folder)), model), flush=True)
