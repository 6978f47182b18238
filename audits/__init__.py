"""Records to audits: statistics, checks and held-out scoring."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bestofk.audits.audit import Audit

if TYPE_CHECKING:
    from bestofk.audits.library.changes import compare_items, compare_runs
    from bestofk.audits.library.functions import audit_items, audit_scores, audit_summary

__all__ = ["Audit", "audit_items", "audit_scores", "audit_summary", "compare_items", "compare_runs"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that reading a stored audit does not wait for SciPy.
    if name in __all__:
        module = "changes" if name.startswith("compare") else "functions"
        return getattr(import_module(f"{__name__}.library.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
