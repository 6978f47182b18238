"""Classifiers in ONNX, through onnxruntime."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from bestofk.app.runners.environment import quoting_errors, versions
from bestofk.data.checkpoints import Examples, Outcome, TaskData, label_text
from bestofk.data.errors import InputError, name_some
from bestofk.data.progress import Progress

_INPUT_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64"}
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_BATCH = 256
# Among this many items, a model that shares the task's labels will give one of them.
_ENOUGH_TO_COMPARE_LABELS = 20


def score_examples(
    path: Path, task: TaskData, examples: Examples, device: str, progress: Progress
) -> Outcome:
    """1 for each item whose label the model gives, else 0."""
    session = _open(path, device)
    entrance = session.get_inputs()[0]
    dtype = _INPUT_TYPES[entrance.type]
    features = _in_model_shape(examples, entrance.shape).astype(dtype)
    fixed = entrance.shape[0] if entrance.shape and _is_size(entrance.shape[0]) else None
    batch = fixed or _BATCH
    predicted: list[str] = []
    for start in range(0, len(features), batch):
        rows = features[start : start + batch]
        # A model with a fixed batch size needs its last batch filled up.
        given = np.resize(rows, (fixed, *rows.shape[1:])) if fixed else rows
        with quoting_errors("onnxruntime stopped"):
            output = session.run([session.get_outputs()[0].name], {entrance.name: given})[0]
        predicted += _labels(output, len(given), examples)[: len(rows)]
        progress("Items", len(predicted), len(features))
    _require_shared_labels(predicted, examples)
    right = tuple(float(a == b) for a, b in zip(predicted, examples.labels, strict=True))
    environment = {**versions("onnxruntime"), "device": _device_used(session), "dtype": dtype}
    return Outcome(task.items, {"acc": right}, environment)


def _open(path: Path, device: str) -> Any:
    import onnxruntime

    kind, _, number = device.partition(":")
    provider = _PROVIDERS.get(kind)
    if provider not in onnxruntime.get_available_providers():
        raise InputError(f"this onnxruntime cannot use --device {device}.", field="device")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    with quoting_errors("onnxruntime cannot load it"):
        session = onnxruntime.InferenceSession(
            path, options, providers=[(provider, {"device_id": number} if number else {})]
        )
    types = [one.type for one in session.get_inputs()]
    if len(types) != 1 or types[0] not in _INPUT_TYPES:
        raise InputError(
            f"it takes {name_some(types) or 'no input'}, not one float tensor. Use --command."
        )
    return session


def _device_used(session: Any) -> str:
    """onnxruntime falls back on the CPU where the provider that was asked for fails."""
    provider = session.get_providers()[0]
    kind = next((kind for kind, name in _PROVIDERS.items() if name == provider), provider)
    number = session.get_provider_options().get(provider, {}).get("device_id")
    return kind if number is None or kind == "cpu" else f"{kind}:{number}"


def _is_size(dimension: object) -> bool:
    return isinstance(dimension, int) and dimension > 0


def _in_model_shape(examples: Examples, declared: list[object]) -> Any:
    """Flat features fill any shape in order. Images are never rearranged to fit."""
    features, wanted = examples.features, declared[1:]
    if not wanted or not all(map(_is_size, wanted)):
        return features.reshape(len(features), -1) if len(wanted) == 1 else features
    sizes = [int(str(size)) for size in wanted]
    ours, theirs = ([size for size in shape if size > 1] for shape in (features.shape[1:], sizes))
    if math.prod(ours) != math.prod(theirs) or (min(len(ours), len(theirs)) > 1 and ours != theirs):
        raise InputError(
            f"it takes {'x'.join(map(str, sizes))} features, and the task has "
            f"{'x'.join(map(str, features.shape[1:]))}. Every column but label, id and segment "
            "counts as a feature."
        )
    return features.reshape(-1, *sizes)


def _labels(output: Any, count: int, examples: Examples) -> list[str]:
    """Labels as they are; class scores by their largest."""
    if isinstance(output, list) and len(output) == count and isinstance(output[0], dict):
        return [label_text(max(scores, key=scores.get)) for scores in output]
    values = np.asarray(output)
    if values.shape[:1] != (count,) or sum(size > 1 for size in values.shape[1:]) > 1:
        raise InputError(f"its first output has the shape {values.shape} for {count} items.")
    values = values.reshape(count, -1)
    is_float = values.dtype.kind == "f"
    if is_float and np.isnan(values).any():
        raise InputError("its first output holds NaN. Does the task have empty cells?")
    if values.shape[1] > 1:
        _require_positions(examples, values.shape[1])
        return [str(position) for position in values.argmax(axis=1)]
    if is_float and (values != np.round(values)).any():
        raise InputError(
            "its first output is one real number an item, which is neither a label nor a score "
            "for each class. Use --command."
        )
    return [label_text(value) for value in values[:, 0].tolist()]


def _require_positions(examples: Examples, classes: int) -> None:
    if odd := set(examples.labels) - set(map(str, range(classes))):
        raise InputError(
            f"it gives {classes} class scores, so labels must be 0 to {classes - 1}, and the task "
            f"has {name_some(sorted(odd), 3)}."
        )


def _require_shared_labels(predicted: list[str], examples: Examples) -> None:
    varied = len(predicted) >= _ENOUGH_TO_COMPARE_LABELS and len(set(examples.labels)) > 1
    if varied and set(predicted).isdisjoint(examples.labels):
        raise InputError(
            f"it gives labels such as {name_some(sorted(set(predicted)), 3)}, and the task has "
            f"{name_some(sorted(set(examples.labels)), 3)}. Write the task's labels as the model's."
        )
