"""Whether lower is better: from arrows, words, the metric's name and bold type."""

import re
from collections.abc import Collection
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from bestofk.data.records import Basis, Resolved, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import MetricKind, metric_kind, metric_mentions


def stated_direction(text: str) -> bool | None:
    """Whether arrows or words say that lower is better; None if they say neither or both."""
    down, up = (
        bool(re.search(words.expression(entry), text, re.I))
        for entry in ("lower_is_better", "higher_is_better")
    )
    return down if down != up else None


def direction_of_name(metric: str, context: str = "") -> bool | None:
    kind = metric_kind(metric, context)
    return kind.lower_is_better if kind else None


def first_known(*directions: bool | None) -> bool | None:
    return next((lower for lower in directions if lower is not None), None)


def resolve_direction(
    task: Task, given: bool | None, named: MetricKind | None, custom: MetricKind | None
) -> Resolved[bool]:
    stated = first_known(given, task.lower_is_better, stated_direction(" ".join(task.headers)))
    if stated is not None:
        return Resolved(stated, "reported")
    for kind, reason in ((named, "the metric's name"), (custom, "the benchmark's usual metric")):
        if kind and kind.lower_is_better is not None:
            return Resolved(kind.lower_is_better, "derived", f"From {reason}.")
    reason = f"Nothing says which way is better for {task.name!r}, so higher was taken to be."
    return Resolved(False, "assumed", reason, sure=False)


def direction_of_bold(values: ArrayLike, bold: Collection[float]) -> Resolved[bool] | None:
    """The direction of a column whose bold type favours one end. It may also mark whole rows."""
    ranked = np.unique(np.asarray(values, dtype=float))
    is_bold = np.isin(ranked, list(bold))
    # Bold on the highest score agrees with the usual direction, and needs no more support.
    lower = bool(is_bold[0])
    if lower == is_bold[-1] or (
        lower and np.flatnonzero(is_bold).mean() / (len(ranked) - 1) >= 0.45
    ):
        return None
    # Of two scores, the bold one may well be the baseline's best.
    return Resolved(lower, "derived", sure=not lower or np.size(values) > 2)


def in_print(
    task: Task, known: Resolved[bool], in_bold: Resolved[bool] | None, caption: str, is_given: bool
) -> Resolved[bool]:
    """The direction of a paper's column, once bold type and the caption have had their say.

    It counts as assumed unless the column's own header or bold type tells it.
    """
    header, in_caption = " ".join(task.headers), _direction_of_caption(caption)
    if is_given or stated_direction(header) is not None:
        return known
    basis: Basis = "derived" if in_bold or metric_mentions(header) else "assumed"
    if in_bold and in_bold.value == in_caption:
        # Together they outweigh even a metric's name, which a test set may share.
        return Resolved(in_bold.value, basis)
    if known.sure:
        return Resolved(known.value, basis)
    if in_bold:
        return Resolved(in_bold.value, basis, sure=in_bold.sure or in_caption is not None)
    lower = first_known(stated_direction(caption), in_caption)
    return Resolved(bool(lower), basis, sure=lower is not None)


@lru_cache(maxsize=64)
def _direction_of_caption(caption: str) -> bool | None:
    """The direction of the metrics in a caption. An everyday word counts only as its subject."""
    subject = len(" ".join(caption.split()[:3]))
    mentions = metric_mentions(caption.replace("times", "time "))
    named = {kind.lower_is_better for kind, at, _ in mentions if not kind.everyday or at < subject}
    return named.pop() if len(named) == 1 else None
