"""Language models in safetensors, loaded whole or not at all, and scored through lm-eval."""

import logging
import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from bestofk.app.runners.environment import quoting_errors, versions
from bestofk.data.checkpoints import Outcome, Question, TaskData
from bestofk.data.errors import InputError, name_some
from bestofk.data.progress import Progress

# What stands between a context and a choice, as in lm-eval. Dropping it changes answers.
DELIMITER = " "

# Masks and tables that older versions saved with the weights, and that are now computed.
_BUFFERS = (".attn.bias", ".attention.bias", ".masked_bias", ".inv_freq", ".position_ids")
_BATCHES_A_STEP = 4

# A cluster's worker has threads, and they cannot share a tokenizer.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class ModelRequest:
    """`sha256` keeps a folder that has changed from being taken for the model in memory."""

    folder: Path
    sha256: str
    dtype: str
    device: str
    batch_size: int

    @property
    def environment(self) -> dict[str, str]:
        libraries = versions("lm_eval", "transformers", "torch")
        return {**libraries, "device": self.device, "dtype": self.dtype}


@contextmanager
def loaded(request: ModelRequest) -> Iterator[Any]:
    """The model as lm-eval wraps it. The last one stays in memory for its next task."""
    with _one_at_a_time:
        model = _load(request)
        with quoting_errors("lm-eval stopped", {"memory": "Try a smaller --batch-size."}):
            yield model


@lru_cache(maxsize=1)
def _load(request: ModelRequest) -> Any:
    import transformers
    from lm_eval.models.huggingface import HFLM

    _load.cache_clear()  # Free the last model before the next takes its memory.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("lm_eval.models.huggingface").addFilter(_is_about_the_task)
    with quoting_errors("transformers cannot load it", {"custom code": "Use --command."}):
        model, tokenizer = _read_model(request)
    with quoting_errors(f"--device {request.device}", field="device"):
        model.to(request.device)
    return HFLM(model, tokenizer=tokenizer, batch_size=request.batch_size)


def _is_about_the_task(record: logging.LogRecord) -> bool:
    """lm-eval warns on being handed a loaded model, which is how its weights get checked."""
    return "initialized model" not in str(record.msg) and "not of type" not in str(record.msg)


def _read_model(request: ModelRequest) -> tuple[Any, Any]:
    import transformers

    local = {"local_files_only": True, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(request.folder, **local)
    if any(name.endswith("ForMaskedLM") for name in config.architectures or ()):
        raise InputError(
            "it is a masked language model, which lm-eval cannot score. Use --command."
        )
    kind = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    model, report = getattr(transformers, kind).from_pretrained(
        request.folder,
        dtype=request.dtype,
        use_safetensors=True,
        output_loading_info=True,
        ignore_mismatched_sizes=True,  # Reported, and refused below.
        **local,
    )
    _require_whole(report)
    return model, transformers.AutoTokenizer.from_pretrained(request.folder, **local)


def _require_whole(report: dict[str, Any]) -> None:
    """transformers fills what it cannot load with random numbers, which would still get a score."""
    faults = {
        "missing": report["missing_keys"],
        "of the wrong shape": [name for name, *_ in report["mismatched_keys"]],
        "unused": [name for name in report["unexpected_keys"] if not name.endswith(_BUFFERS)],
    }
    found = [
        f"{len(names):,} {fault} ({name_some(sorted(names), 2)})"
        for fault, names in faults.items()
        if names
    ]
    if found:
        raise InputError(
            f"its weights did not all load: {'; '.join(found)}. Check that config.json belongs "
            "to them, or use --command for an architecture of your own."
        )


def score_questions(
    request: ModelRequest, task: TaskData, questions: Sequence[Question], progress: Progress
) -> Outcome:
    """lm-eval's `multiple_choice`: the likeliest choice wins, in all or per character."""
    # Items of like length share a batch, and the longest go first, to run out of memory early.
    order = sorted(range(len(questions)), key=lambda row: -_length(questions[row]))
    step = request.batch_size * _BATCHES_A_STEP
    found: dict[int, tuple[float, ...]] = {}
    with loaded(request) as model:
        for start in range(0, len(order), step):
            rows = order[start : start + step]
            values = _loglikelihoods(model, [questions[row] for row in rows])
            found.update(zip(rows, values, strict=True))
            progress("Items", len(found), len(order))
    totals = tuple(found[row] for row in range(len(questions)))
    per_character = [
        [total / len(choice) for total, choice in zip(row, question.choices, strict=True)]
        for row, question in zip(totals, questions, strict=True)
    ]
    scores = {"acc": _right(totals, questions), "acc_norm": _right(per_character, questions)}
    return Outcome(task.items, scores, request.environment, totals)


def _length(question: Question) -> int:
    return len(question.context) + max(map(len, question.choices))


def _loglikelihoods(model: Any, questions: Sequence[Question]) -> list[tuple[float, ...]]:
    from lm_eval.api.instance import Instance

    requests = [
        Instance("loglikelihood", {}, (question.context, DELIMITER + choice), position)
        for question in questions
        for position, choice in enumerate(question.choices)
    ]
    values = [float(value) for value, _ in model.loglikelihood(requests, disable_tqdm=True)]
    if not all(map(math.isfinite, values)):
        raise InputError("it gave a log-likelihood that is not finite. Try --dtype float32.")
    stream = iter(values)
    return [tuple(next(stream) for _ in question.choices) for question in questions]


def _right(values: Sequence[Sequence[float]], questions: Sequence[Question]) -> tuple[float, ...]:
    pairs = zip(values, questions, strict=True)
    return tuple(float(row.index(max(row)) == question.answer) for row, question in pairs)
