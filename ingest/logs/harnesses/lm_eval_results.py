"""One results file of lm-evaluation-harness, v0.3 or v0.4, alone or inside a wrapper."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from bestofk.data.errors import name_some
from bestofk.data.records import Task
from bestofk.data.vocabulary.benchmarks import family_of
from bestofk.ingest.logs.fields import (
    Fields,
    count,
    listing,
    mapping,
    number,
    positive,
    text,
    texts,
)
from bestofk.ingest.logs.harnesses.lm_eval_tasks import indentation, mark_groups, nest, with_size
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.sources.document import Document

TIMESTAMP = re.compile(r"_(\d{4}-\d\d-\d\d)T(\d\d)[-:](\d\d)[-:](\d\d)(\.\d+)?$")

_WRAPPER_DEPTH = 3
_LANDMARKS = ("versions", "n-shot", "n-samples", "group_subtasks", "config_general")
_NOT_METRICS = frozenset({"alias", "name", "samples", "sample_len", "sample_count"})
_MODEL_ARGUMENTS = ("pretrained", "model", "model_name", "path", "engine", "load")
# Arguments that say where or how fast a model ran, or that are secret.
_INCIDENTAL = re.compile(
    r"key|token$|secret|password|auth|header|url|dir$|folder|device|batch|parallel|accelerate|"
    r"gpu|memory|remote_code|concurrent|retries|timeout"
)
_PERCENT_METRICS = frozenset({"bleu", "chrf"})


def find_results(value: Any, depth: int = 0) -> Iterator[tuple[str, Fields]]:
    """Each lm-eval result in a JSON value, with the keys that lead to it."""
    if _is_result(mapping(value)):
        yield "", value
    elif depth < _WRAPPER_DEPTH:
        for key, inner in (*mapping(value).items(), *enumerate(listing(value), 1)):
            for place, result in find_results(inner, depth + 1):
                yield f"{text(key)}/{place}".rstrip("/"), result


def read_result(result: Fields, document: Document, place: str = "") -> Report:
    """`place` tells apart several results in one file."""
    config = mapping(result, "config")
    arguments = _arguments(config.get("model_args"))
    shots = set(texts(mapping(result, "n-shot")).values()) or {text(config.get("num_fewshot"))}
    settings = {
        **{
            key: value
            for key, value in arguments.items()
            if key not in _MODEL_ARGUMENTS and not _INCIDENTAL.search(key.lower())
        },
        **_arguments(config.get("gen_kwargs")),
        **texts({"seed": config.get("random_seed"), "limit": config.get("limit")}),
        **texts({"shots": "/".join(sorted(shots)), "entry": place}),
        **({"chat_template": "yes"} if result.get("chat_template") else {}),
    }
    report = Report(
        origin=document.origin,
        path=document.name,
        model=_model(result, arguments) or place or model_in_path(document.name),
        settings=settings,
        date=_date(result, document.name),
        role="reference" if config.get("model") == "dummy" else "search",
    )
    for name, fields in result["results"].items():
        _add_scores(report, name, mapping(fields), result)
    mark_groups(report, _groups(result))
    if unusable := _unusable(result):
        report.warnings.append(
            f"{document.origin} has no finite score for {name_some(unusable, 4)}."
        )
    if limit := settings.get("limit"):
        report.warnings.append(
            f"{report.model} was run with --limit {limit}, so its scores cover part of each task."
        )
    return report


def model_in_path(name: str) -> str:
    """What a file that names no model is called: its own name, or its folder's if that is stock."""
    path = PurePosixPath(name)
    stem = TIMESTAMP.sub("", path.stem)
    is_stock = stem.startswith("samples_") or stem in ("results", "result", "eval_results")
    return (path.parent.name.replace("__", "/") or "model") if is_stock else stem or "model"


def model_in_arguments(model_args: str) -> str:
    return _model({}, _arguments(model_args))


def date_in_path(name: str) -> str:
    found = TIMESTAMP.search(PurePosixPath(name).stem)
    return f"{found[1]}T{found[2]}:{found[3]}:{found[4]}" if found else ""


def _is_result(fields: Fields) -> bool:
    tasks = mapping(fields, "results").values()
    keys = (key for task in tasks for key in mapping(task))
    if not tasks or not all(isinstance(task, dict | None) for task in tasks):
        return False
    has_landmark = any(key in fields for key in _LANDMARKS)
    return has_landmark or any("_stderr" in key or key.endswith(",none") for key in keys)


def _arguments(value: Any) -> dict[str, str]:
    """Arguments given as an object, as `a=1,b=2`, or as a printed dict."""
    written = re.sub(r"': ", "=", text(value)) if text(value).startswith("{") else text(value)
    pairs = (pair.partition("=") for pair in written.split(","))
    given = {key.strip("{' "): setting.strip("}'\" ") for key, equals, setting in pairs if equals}
    return texts(mapping(value) or given)


def _model(result: Fields, arguments: dict[str, str]) -> str:
    config, general = mapping(result, "config"), mapping(result, "config_general")
    names = [
        *(arguments.get(key) for key in _MODEL_ARGUMENTS),
        *(text(fields.get("model_name")) for fields in (result, general, config)),
        "dummy" if config.get("model") == "dummy" else None,
    ]
    base = next((name for name in names if name), "")
    model = " + ".join(filter(None, [base, arguments.get("peft"), arguments.get("delta")]))
    revision = arguments.get("revision", "main")
    return f"{model}@{revision}" if model and revision != "main" else model


def _date(result: Fields, name: str) -> str:
    seconds = positive(result.get("date"))
    if seconds is None or seconds > 1e11:
        return date_in_path(name)
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _stderr_key(key: str) -> str:
    metric, comma, filter_name = key.partition(",")
    return f"{metric}_stderr{comma}{filter_name}"


def _lighteval_family(name: str) -> str:
    """`mmlu` for `harness|hendrycksTest-anatomy|5`; nothing for lm-eval's own names."""
    parts = name.split("|")
    return family_of(parts[1].partition(":")[0]) if len(parts) > 2 else ""


def _add_scores(report: Report, name: str, fields: Fields, result: Fields) -> None:
    n = count(mapping(result, "n-samples", name).get("effective")) or count(
        fields.get("sample_len") or fields.get("samples")
    )
    task_name, directions = text(name), mapping(result, "higher_is_better", name)
    family = _lighteval_family(task_name)
    # SQuAD 2's own script scores out of 100, beside tasks that score out of 1.
    is_squad = any("HasAns_" in key for key in fields)
    for key, written in fields.items():
        metric = key.partition(",")[0]
        value = None if metric in _NOT_METRICS or metric.endswith("_stderr") else number(written)
        if value is None:
            continue
        stderr, higher = positive(fields.get(_stderr_key(key))), directions.get(metric)
        lower = not higher if isinstance(higher, bool) else None
        task = Task(task_name, text(key), family, n, lower_is_better=lower)
        if is_squad or metric in _PERCENT_METRICS:
            report.add(replace(task, scale="percent"), value, stderr=stderr)
        else:
            report.add(with_size(task, value, stderr), value, stderr=stderr)


def _unusable(result: Fields) -> list[str]:
    """Metrics that were run, as their stderr shows, and came out as NaN, infinite or null."""
    return [
        f"{text(name)} {text(key)}"
        for name, fields in result["results"].items()
        for key, written in mapping(fields).items()
        if _stderr_key(key) in fields and number(written) is None
    ]


def _groups(result: Fields) -> dict[str, list[str]]:
    tasks = mapping(result, "results")
    stated = {
        text(group): [text(member) for member in listing(members)]
        for group, members in mapping(result, "group_subtasks").items()
        if listing(members) and members != [group]
    }
    # Early 0.4 versions show what a group holds only by indenting aliases, or by its name.
    aliases = {text(name): str(mapping(tasks, name).get("alias", "")) for name in tasks}
    indented = nest([(name, indentation(alias)) for name, alias in aliases.items()])
    for group in map(text, mapping(result, "groups")):
        by_name = [name for name in aliases if name.startswith(f"{group}_")]
        stated.setdefault(group, indented.get(group, by_name))
    if "config_general" in result or any("|" in name for name in aliases):
        # Lighteval writes the same layout, with its means among the tasks.
        stated |= {name: [] for name in aliases if name == "all" or ":_average" in name}
    return stated
