"""Ray Tune: a trial's progress.csv or result.json, folders of them, or `get_dataframe()`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from bestofk.data.errors import InputError, name_some
from bestofk.data.pages import Grid
from bestofk.data.records import Results, Task
from bestofk.ingest.formats.delimited import CSV
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.fields import Fields, json_lines, mapping, text, texts
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.histories import SteppedRun, curve_results
from bestofk.ingest.logs.searches.run_tables import is_score_name
from bestofk.ingest.logs.searches.trials import search_results
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.text import peek

_NAME = "ray-tune"
_ITERATION = "training_iteration"
_HEADERS = (
    Columns((_ITERATION, "time_total_s|time_this_iter_s")),
    Columns(("config[/.].*", f"trial_id|logdir|{_ITERATION}")),
)
_RESULT_FILE = Signature(line_keys=(_ITERATION, "time_total_s"))
_OWN = frozenset(
    {"", "date", "done", "experiment_id", "experiment_tag", "hostname", "logdir", "node_ip", "pid"}
    | {"should_checkpoint", "timestamp", "trial_id", "warmup_time", "checkpoint_dir_name"}
)
_OWN_PREFIXES = (
    "config", "time_", "timers/", "timesteps_", "iterations_", "episodes_", "num_", "perf/",
    "training_iteration", "info/", "sampler_", "counters/",
)  # fmt: skip
_NESTING = 4


def _has_header(document: Document) -> bool:
    """Claiming a trial's own files keeps the rest of its folder from being read as tables."""
    header = peek(document.content, document.encoding, 1 << 18).partition("\n")[0]
    return LAYOUT.is_header(header.split(","))


def _read_files(documents: Sequence[Document], log: Log) -> Results:
    exports = []
    for folder, own in grouped(documents, lambda one: PurePosixPath(one.name).parent).items():
        # A trial writes the same rows twice. Only the JSON has metrics that first appear late.
        names = {PurePosixPath(document.name).name for document in own}
        for document in own:
            if "result.json" not in names or document.name != str(folder / "progress.csv"):
                exports.append((folder.name, _export(document, log)))
    return _results(exports)


def _export(document: Document, log: Log) -> Export:
    if _RESULT_FILE.fits(document):
        lines = {number: _flat(fields) for number, fields in json_lines(document)}
        header = list(dict.fromkeys(key for fields in lines.values() for key in fields))
        rows = [header, *([fields.get(key, "") for key in header] for fields in lines.values())]
        grid = Grid(_NAME, document.origin, rows, lines=[0, *lines])
    else:
        grid = CSV.grids(document, log.options)[0]
    return LAYOUT.export(grid, log)


def _flat(fields: Fields, prefix: str = "") -> dict[str, str]:
    flat = texts(fields, prefix)
    if prefix.count("/") < _NESTING:
        for key in fields:
            flat |= _flat(mapping(fields, key), f"{prefix}{text(key)}/")
    return flat


def _read_export(export: Export) -> Results:
    return _results([(PurePosixPath(export.grid.origin).parent.name, export)])


def _results(exports: list[tuple[str, Export]]) -> Results:
    first = exports[0][1]
    runs = [run for folder, export in exports for run in _runs(export, folder)]
    if any(len(points) > 1 for run in runs for points in run.curves.values()):
        if len(runs) == 1:
            first.log.warn(
                f"This is one trial, with a row for each of its {first.size:,} iterations. Give "
                "the experiment's folder to count the others."
            )
        return curve_results(first.log, runs)
    for run in runs:
        run.values = {metric: points[0][1] for metric, points in run.curves.items() if points}
    tasks = [Task(name, name) for name in dict.fromkeys(key for run in runs for key in run.curves)]
    results = search_results(first.log, runs, tasks)
    if len({run.attributes.get(_ITERATION) for run in runs} - {None}) <= 1:
        return results
    first.log.warn(
        "Trials ran for different numbers of iterations, as when a scheduler stops some early."
    )
    return replace(results, k_is_lower_bound=True)


def _score_columns(export: Export) -> list[int]:
    """What the trial reported. Where some of that is named like a score, only that."""
    reported = [
        column
        for column, key in enumerate(export.keys)
        if key not in _OWN and not key.startswith(_OWN_PREFIXES)
    ]
    asked = (export.log.options.metric or "").removesuffix(" (last)")
    named = [column for column in reported if is_score_name(export.headers[column])]
    # A trial that diverged has only NaN under its score.
    numeric = [
        column
        for column in named or reported
        if export.is_numeric(column) or {cell.lower() for cell in export.texts(column)} == {"nan"}
    ]
    columns = sorted({*numeric, *(i for i, header in enumerate(export.headers) if header == asked)})
    if not columns:
        raise InputError(
            f"{export.grid.place()}: no score was found. Name one with --metric: "
            f"{name_some(export.headers[column] for column in reported)}.",
            field="metric",
        )
    return columns


def _runs(export: Export, folder: str) -> list[SteppedRun]:
    columns = {export.headers[column]: export.numbers(column) for column in _score_columns(export)}
    steps = export.texts(export.find(_ITERATION))
    config = export.settings(export.matching("config/.*"))
    names = export.texts(export.find("trial_id", "logdir"))
    if not any(names):
        is_one_trial = all(steps) and len(set(steps)) > len(steps) / 2 and not any(config)
        names = [
            folder or "trial" if is_one_trial else f"trial {row}" for row in range(export.size)
        ]
    runs = []
    for name, rows in grouped(range(export.size), names.__getitem__).items():
        attributes = config[rows[-1]] | texts({_ITERATION: steps[rows[-1]]})
        run = SteppedRun(PurePosixPath(name).name or "trial", {}, attributes=attributes)
        for metric, values in columns.items():
            run.add_curve(metric, ((steps[row], values[row]) for row in rows))
        runs.append(run if any(run.curves.values()) else replace(run, status="failed"))
    return runs


READER = Reader(
    _NAME, [_RESULT_FILE, Signature(ending="progress.csv", test=_has_header)], _read_files
)
LAYOUT = Layout(_NAME, _HEADERS, _read_export, "training_iteration and time_total_s")
