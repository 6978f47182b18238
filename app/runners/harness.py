"""lm-eval's own tasks, by name or from a YAML definition."""

import contextlib
import hashlib
import json
import math
import random
import sys
from collections import defaultdict
from functools import cache, lru_cache
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from bestofk.app.runners.environment import quoting_errors, require_extra
from bestofk.app.runners.language_model import ModelRequest, loaded
from bestofk.data.checkpoints import HarnessTask, Outcome, TaskData
from bestofk.data.clock import now
from bestofk.data.errors import InputError, unknown_name
from bestofk.data.records import Source

# lm-eval's defaults, for tasks that shuffle their choices or draw examples.
_PYTHON_SEED, _OTHER_SEED = 0, 1234


def harness_tasks(spec: str) -> list[TaskData]:
    """A task, or each one of a group, hashed over its definition and its items."""
    require_extra("lm")
    return [
        TaskData(
            name,
            _source(name, task),
            spec,
            HarnessTask(spec, tuple(m for m, up in task.higher_is_better().items() if up is False)),
            tuple(map(str, range(len(task.eval_docs)))),
        )
        for name, task in _load_tasks(spec).items()
    ]


def score_harness_task(request: ModelRequest, task: TaskData, content: HarnessTask) -> Outcome:
    import torch
    from lm_eval.evaluator import evaluate

    with loaded(request) as model, contextlib.redirect_stdout(sys.stderr):
        definition = _load_tasks(content.spec)[task.name]
        if _source(task.name, definition).sha256 != task.source.sha256:
            raise InputError("this machine's lm-eval defines the task differently.")
        _seed()
        torch.manual_seed(_OTHER_SEED)
        definition.set_fewshot_seed(_OTHER_SEED)
        report = evaluate(
            model, {"tasks": {task.name: definition}}, limit=task.limit, bootstrap_iters=0
        )
    scores = _item_scores(definition, report["samples"][task.name], task.items)
    return Outcome(task.items, scores, request.environment)


def _seed() -> None:
    random.seed(_PYTHON_SEED)
    np.random.seed(_OTHER_SEED)


@cache
def _manager(with_built_in: bool) -> Any:
    import datasets
    from lm_eval.tasks import TaskManager

    # Else `datasets` calls home to be counted, even on reading a local file.
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
    return TaskManager(include_defaults=with_built_in)


def _load_tasks(spec: str) -> dict[str, Any]:
    path = Path(spec)
    return _load_version(spec, path.stat().st_mtime_ns if path.is_file() else None)


@lru_cache(maxsize=16)
def _load_version(spec: str, modified: int | None) -> dict[str, Any]:
    manager = _manager(with_built_in=modified is None)
    if modified is None and spec not in manager.all_tasks:
        raise unknown_name("task file or lm-eval task", spec, manager.all_tasks, field="tasks")
    _seed()
    with quoting_errors(f"{spec}: lm-eval cannot load it"), contextlib.redirect_stdout(sys.stderr):
        tasks: dict[str, Any] = manager.load([spec])["tasks"]
    for name, task in tasks.items():
        if getattr(task, "UNSAFE_CODE", False):
            raise InputError(f"{name} runs the code that a model writes. Use --command.")
        if task.get_config("num_fewshot") is None:
            task.set_config("num_fewshot", 0)
    return tasks


def _source(name: str, task: Any) -> Source:
    digest, size = hashlib.sha256(), 0
    # Where lm-eval is installed is no part of a task.
    config = {key: value for key, value in task.dump_config().items() if key != "metadata"}
    for part in (config, *task.eval_docs):
        content = json.dumps(part, default=lambda value: type(value).__name__).encode()
        digest.update(content)
        size += len(content)
    return Source(f"lm-eval:{name}", digest.hexdigest(), size, now())


def _item_scores(
    task: Any, samples: list[dict[str, Any]], items: tuple[str, ...]
) -> dict[str, tuple[float, ...]]:
    """Only metrics that are a mean over items: F1 or perplexity has no score an item.

    Under `nanmean` a metric need not apply to every item, and is NaN where it does not.
    """
    ways = {name: getattr(how, "__name__", "") for name, how in task.aggregation().items()}
    columns: dict[str, dict[str, float]] = defaultdict(dict)
    for sample, (metric, way) in product(samples, ways.items()):
        value = sample.get(metric)
        if way not in ("mean", "nanmean") or not isinstance(value, Real | np.bool_):
            continue
        if math.isfinite(value) or (way == "nanmean" and math.isnan(value)):
            name = metric if sample["filter"] == "none" else f"{metric},{sample['filter']}"
            columns[name][str(sample["doc_id"])] = float(value)
    scores = {
        name: tuple(column[item] for item in items)
        for name, column in columns.items()
        if len(column) == len(items) and not all(map(math.isnan, column.values()))
    }
    if not scores:
        raise InputError(
            "none of the task's metrics is a mean over items. Run lm-eval yourself, and attach "
            "its results with `bestofk heldout`."
        )
    return scores
