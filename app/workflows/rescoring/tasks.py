"""The tasks that a request names, and their changed copies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bestofk.app.runners.harness import harness_tasks
from bestofk.app.runners.jobs import require_runner
from bestofk.app.runners.variants import first_items, shifted
from bestofk.app.workflows.rescoring.request import Probes, ScoringRequest
from bestofk.audits.heldout.overlap import OVERLAP, seen_in_training
from bestofk.data.checkpoints import Examples, TaskData, hash_values
from bestofk.data.clock import now
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Source
from bestofk.ingest.checkpoints.folders import hash_checkpoint
from bestofk.ingest.task_files import read_any_file, read_task_file


def open_tasks(request: ScoringRequest, shipped: Path | None = None) -> list[TaskData]:
    """`shipped` is a bundled case's folder, where a bare file name is looked for second."""
    tasks = [
        task for spec in dict.fromkeys(request.tasks) for task in _open(spec, request, shipped)
    ]
    if not tasks:
        raise InputError("There are no tasks. Name them with --tasks.", field="tasks")
    ((name, count),) = Counter(task.name for task in tasks).most_common(1)
    if count > 1:
        raise InputError(
            f"{count} tasks are named {name!r}. A task takes its file's name, so rename one.",
            field="tasks",
        )
    return tasks


def _find(spec: str, shipped: Path | None) -> Path:
    path = Path(spec).expanduser()
    if shipped and not path.exists() and path.name == spec and (shipped / spec).is_file():
        return shipped / spec
    return path


def _open(spec: str, request: ScoringRequest, shipped: Path | None) -> list[TaskData]:
    path, for_command = _find(spec, shipped), request.options.command is not None
    if for_command and path.is_dir():
        tasks = [TaskData(path.resolve().name, hash_checkpoint(path).source, str(path.absolute()))]
    elif path.name == spec and not path.suffix[1:].isalpha() and not path.is_file():
        named = TaskData(spec, Source(f"task:{spec}", hash_values(spec), 0, now()), spec)
        tasks = [named] if for_command else harness_tasks(spec)
    elif for_command:
        tasks = [read_any_file(path, spec)]
    elif path.suffix in (".yaml", ".yml") and path.is_file():
        tasks = harness_tasks(str(path.absolute()))
    else:
        tasks = [read_task_file(path, spec)]
        require_runner(tasks[0])
    return [first_items(task, request.limit) for task in tasks]


def changed_copies(
    tasks: Sequence[TaskData], request: ScoringRequest, probes: Probes, shipped: Path | None
) -> dict[str, list[TaskData]]:
    """The perturbed tasks by label. Each keeps the name of the task that it is a copy of."""
    shifts = sorted(set(probes.shifts) - {0})
    if shifts and request.options.command is not None:
        raise InputError(
            "--shift cannot change what a command reads. Give a shifted copy with --perturbed.",
            field="shift",
        )
    copies = {
        f"shift {pixels} px": [shifted(task, pixels, probes.image_shape) for task in tasks]
        for pixels in shifts
    }
    for label, spec in probes.perturbed:
        for copy in _open(spec, request, shipped):
            name = _original_name(copy, tasks)
            if any(task.name == name for task in copies.setdefault(label, [])):
                raise InputError(f"{label!r} labels two copies of {name!r}.", field="perturbed")
            copies[label].append(replace(copy, name=name))
    return copies


def _original_name(copy: TaskData, tasks: Sequence[TaskData]) -> str:
    names = [task.name for task in tasks]
    matches = names if len(names) == 1 else [name for name in names if copy.name.startswith(name)]
    if not matches:
        raise InputError(
            f"{copy.source.origin}: start its name with that of the task that it is a copy of, "
            f"one of {name_some(names)}.",
            field="perturbed",
        )
    return max(matches, key=len)


def with_overlap(tasks: Sequence[TaskData], spec: str, shipped: Path | None) -> list[TaskData]:
    """Each item labelled by whether its inputs are among those of the training file `spec`."""
    training, labelled = read_task_file(_find(spec, shipped), spec), []
    for task in tasks:
        if not (rows := _inputs(task)) or _form(task) != _form(training):
            raise InputError(
                f"{training.source.origin} holds {_form(training)}, and {task.name!r} "
                f"{_form(task)}, so --train cannot compare their rows.",
                field="train",
            )
        overlap = seen_in_training(_inputs(training), rows)
        labelled.append(replace(task, groups={**task.groups, OVERLAP: overlap}))
    return labelled


def _form(task: TaskData) -> str:
    if isinstance(task.content, Examples):
        return f"{task.content.features[0].size:,} features"
    return "multiple-choice items" if isinstance(task.content, tuple) else "another format"


def _inputs(task: TaskData) -> list[object]:
    if isinstance(task.content, Examples):
        return list(task.content.features)
    if isinstance(task.content, tuple):
        return [(question.context, *sorted(question.choices)) for question in task.content]
    return []
