"""What a runner needs installed, and what it records of the software that it ran on."""

import importlib.util
import platform
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version

from bestofk.data.errors import InputError, MissingExtraError

_EXTRAS = {
    "lm": ("Scoring a language model", ("lm_eval", "transformers", "torch")),
    "onnx": ("Scoring an ONNX checkpoint", ("onnx", "onnxruntime")),
    "cluster": ("--scheduler", ("distributed",)),
}


def require_extra(extra: str) -> None:
    purpose, modules = _EXTRAS[extra]
    if not all(importlib.util.find_spec(module) for module in modules):
        raise MissingExtraError.for_extra(extra, purpose)


def versions(*packages: str) -> dict[str, str]:
    installed = {name: version(name) for name in ("bestofk", *packages)}
    return {"python": platform.python_version(), **installed}


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote in one of ours."""
    return str(error).strip().partition("\n")[0][:400] or type(error).__name__


@contextmanager
def quoting_errors(
    opening: str, advice: Mapping[str, str] | None = None, field: str | None = None
) -> Iterator[None]:
    """Model libraries raise every kind of error. `advice` is added where its key is in one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        hints = [hint for sign, hint in (advice or {}).items() if sign in str(error)]
        message = " ".join([f"{opening}: {first_line(error)}", *hints])
        raise InputError(message, field=field) from None
