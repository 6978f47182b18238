"""HELM runs: stats.json, per_instance_stats.json and run_spec.json, or a suite's runs.json."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePosixPath

from bestofk.data.errors import InputError, name_some
from bestofk.data.names import fold
from bestofk.data.records import Results, Task
from bestofk.ingest.logs.fields import Fields, count, mapping, number, objects, positive, text
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.harnesses.assembly import assemble, ranked_by
from bestofk.ingest.logs.harnesses.items import LoggedItems
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document

_BOOKKEEPING = re.compile(
    r"num_|finish_reason_|training_|inference_|batch_size$|prompt_truncated$|max_prob$|logprob$"
)
# These belong to language modelling. Other scenarios log them too, about their own output.
_LIKELIHOODS = frozenset({"perplexity", "bits_per_byte", "logprob_per_byte"})
_NOT_OF_THE_TASK = ("model", "model_deployment", "groups")


@dataclass
class _Run:
    document: Document
    spec: Fields = field(default_factory=dict)
    stats: list[Fields] = field(default_factory=list)
    instances: list[Fields] = field(default_factory=list)

    @property
    def name(self) -> str:
        """As in `mmlu:subject=law,model=lab_wren`."""
        return text(self.spec.get("name")) or PurePosixPath(self.document.name).parent.name or "run"

    @property
    def scenario(self) -> str:
        return re.split("[:,]", self.name)[0]

    @property
    def arguments(self) -> dict[str, str]:
        return dict(re.findall(r"[:,]([^:,=]+)=([^,]*)", self.name))

    @property
    def model(self) -> str:
        stated = text(mapping(self.spec, "adapter_spec").get("model"))
        return stated or self.arguments.get("model", "")


def _part(document: Document) -> str:
    """Which of HELM's files this is, if any."""
    if {"adapter_spec", "scenario_spec"} <= mapping(document.json).keys():
        return "spec"
    for entry in objects(document.json):
        if "name" in mapping(entry, "name") and "count" in entry:
            return "stats"
        if "stats" in entry and ("instance_id" in entry or "run_spec" in entry):
            return "instances" if "instance_id" in entry else "runs"
    return ""


def _read(documents: Sequence[Document], log: Log) -> Results:
    runs = _runs(documents)
    if not any(run.stats or run.instances for run in runs):
        raise InputError(f"{log.origin}: a HELM run_spec holds no scores. Give the run's folder.")
    scenarios = grouped(runs, lambda run: (run.scenario, _scenario_spec(run)))
    reports = []
    for rivals in scenarios.values():
        keys = _task_arguments(rivals)
        reports += [_report(run, keys, log) for run in rivals]
    methods = [text(mapping(run.spec, "adapter_spec").get("method")) for run in runs]
    is_choice = all(method.startswith("multiple_choice") for method in methods)
    metric = "exact_match" if is_choice else None
    return ranked_by(log, assemble(log, reports), metric, "HELM's measure for multiple choice")


def _runs(documents: Sequence[Document]) -> list[_Run]:
    folders: dict[PurePosixPath, _Run] = {}
    listed: list[_Run] = []
    for document in documents:
        part = _part(document)
        if part == "runs":
            listed += [
                _Run(document, mapping(run, "run_spec"), objects(run.get("stats")))
                for run in objects(document.json)
            ]
            continue
        path = PurePosixPath(document.name)
        run = folders.setdefault(path.parent, _Run(document))
        if getattr(run, part):
            # Files of several runs that were renamed into one folder.
            run = folders.setdefault(path, _Run(document))
        setattr(run, part, document.json if part == "spec" else objects(document.json))
    # A suite's runs.json repeats its folders, without their per-instance scores.
    names = {text(run.spec.get("name")) for run in folders.values() if run.stats}
    return [*folders.values(), *(run for run in listed if text(run.spec.get("name")) not in names)]


def _scenario_spec(run: _Run) -> str:
    """What fixes a run's questions. Without a spec, only its name is left to go by."""
    named = {key: one for key, one in run.arguments.items() if key not in _NOT_OF_THE_TASK}
    return json.dumps(mapping(run.spec, "scenario_spec") or named, sort_keys=True)


def _task_arguments(rivals: list[_Run]) -> list[str]:
    """The arguments that name one scenario's task. The others say how a model was run on it."""
    by_model = grouped(rivals, lambda run: run.model).values()

    def varies(key: str, runs: list[_Run]) -> bool:
        return len({run.arguments[key] for run in runs}) > 1

    return [
        key
        for key in rivals[0].arguments
        if key not in _NOT_OF_THE_TASK and all(key in run.arguments for run in rivals)
        if not varies(key, rivals) or any(varies(key, own) for own in by_model)
    ]


def _report(run: _Run, keys: list[str], log: Log) -> Report:
    arguments, model = run.arguments, run.model
    task = f"{run.scenario}:{','.join(f'{key}={arguments[key]}' for key in keys)}".rstrip(":")
    settings = {key: one for key, one in arguments.items() if key not in (*keys, *_NOT_OF_THE_TASK)}
    report = Report(run.document.origin, run.document.name, model or run.name, settings)
    if settings:
        log.guess(f"Runs on {task!r} differ in {name_some(settings)}, and ask the same questions.")
    if not model:
        task = "task"
        log.guess("Without a run_spec.json, a run is named after its folder, and its task unknown.")
    _add_scores(report, task, run, log)
    return report


def _add_scores(report: Report, name: str, run: _Run, log: Log) -> None:
    family, asked = name.partition(":")[0] if ":" in name else "", log.options.metric
    is_modelling = mapping(run.spec, "adapter_spec").get("method") == "language_modeling"
    stats, logged = dict(_plain(run.stats)), _items(run.instances)
    wanted = [
        (split, metric)
        for split, metric in stats or logged
        if metric == asked
        or not (_BOOKKEEPING.match(metric) or (metric in _LIKELIHOODS and not is_modelling))
    ]
    splits = {split for split, _ in stats or wanted}
    main = next((split for split in ("test", "valid") if split in splits), None)
    for split, metric in chain(*grouped(wanted, lambda key: key[0]).values()):
        n = count(stats.get((split, "num_instances"), {}).get("mean"))
        task = Task(name, metric if main in (None, split) else f"{metric},{split}", family, n)
        if task.metric != metric:
            message = f"Scores are from the {main} split. Name another as in 'exact_match,{split}'."
            log.guess(message, "--metric")
        if task.metric not in (metric, asked):
            continue
        if stats:
            _add_stat(
                report, task, stats[split, metric], logged.get((split, metric), LoggedItems())
            )
        else:
            report.add_items(task, logged[split, metric])


def _plain(stats: list[Fields]) -> Iterator[tuple[tuple[str, str], Fields]]:
    """Stats by split and metric, without the repeats for perturbations and parts of a split."""
    for stat in stats:
        name = mapping(stat, "name")
        is_variant = name.get("perturbation") is not None or name.get("sub_split")
        if not is_variant and number(stat.get("mean")) is not None:
            yield (fold(text(name.get("split"))), text(name.get("name"))), stat


def _items(instances: list[Fields]) -> dict[tuple[str, str], LoggedItems]:
    logged: dict[tuple[str, str], LoggedItems] = {}
    for instance in instances:
        if instance.get("perturbation"):
            continue
        trial = f"trial {text(instance.get('train_trial_index', 0))}"
        for key, stat in _plain(objects(instance.get("stats"))):
            items = logged.setdefault(key, LoggedItems())
            items.add(text(instance.get("instance_id")), float(stat["mean"]), trial)
    return logged


def _add_stat(report: Report, task: Task, stat: Fields, items: LoggedItems) -> None:
    value = float(stat["mean"])
    # `count` is the number of train trials, and `stddev` the population SD over them.
    trials, spread = count(stat.get("count")) or 1, positive(stat.get("stddev"))
    sd = spread * math.sqrt(trials / (trials - 1)) if spread and trials > 1 else None
    noise = {"sd": sd, "run_count": trials if sd else None}
    if items.averages_to(value) and task.n in (None, items.size):
        report.add(items.shown(task), value, items, stderr=items.stderr(), **noise)
    else:
        report.add(task, value, None, **noise)


READER = Reader(
    "helm",
    [
        Signature(keys=("adapter_spec", "scenario_spec")),
        Signature(mentions=("name", "count"), test=lambda document: bool(_part(document))),
    ],
    _read,
    "a HELM run's stats or run_spec",
)
