"""What the headers of a table with an item in each row name: candidates, metrics or both."""

import re
from collections import Counter
from typing import NamedTuple

from bestofk.data.errors import name_some
from bestofk.data.records import UNNAMED_METRIC
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.tables.headings import (
    JOINERS,
    metric_span,
    name_and_metric,
    share_their_metrics,
)
from bestofk.ingest.tables.rules.items import is_binary, is_headed_as_score
from bestofk.ingest.tables.table import Column, Table

_NUMBERED_RUN = re.compile(r"(.+?)[ _/,(-]+(?:seed|run)[ _=-]?(\d+)\)?", re.IGNORECASE)
_MOST_COLUMNS = 200


class Header(NamedTuple):
    """A file of one candidate does not name it."""

    candidate: str
    metric: str
    run: str = ""


def read_headers(table: Table) -> list[Header]:
    """One for each column of scores."""
    columns, wanted = table.having("score"), table.options.metric
    as_candidates = [Header(one.leaf, wanted or UNNAMED_METRIC) for one in columns]
    if len(columns) == 1:
        return [_alone(table, columns[0])]
    if len(columns) > _MOST_COLUMNS:
        return as_candidates
    if runs := _runs(table, as_candidates):
        return runs
    if parted := _candidates_and_metrics(columns):
        if len({one.metric for one in parted}) > 1:
            return parted
        metric = wanted or _shared_metric(table, columns, parted[0].metric)
        return [Header(one.leaf, metric) for one in columns]
    metrics = list(filter(_is_only_a_metric, columns))
    if table.options.candidates_in or not metrics:
        return as_candidates
    if len({one.leaf for one in metrics}) == len(columns):
        table.guess("The columns were read as metrics of one candidate.", "--candidates-in")
        return [Header("", one.leaf) for one in columns]
    table.guess(
        f"Each column was read as a candidate, though {name_some(one.leaf for one in metrics)} "
        "may be a metric. If all are metrics, pick one (--metric).",
        "--candidates-in",
        close_call=True,
    )
    return as_candidates


def _shared_metric(table: Table, columns: list[Column], metric: str) -> str:
    """`whisper_wer` ends in its metric. `FiD-base` is a model, and `triplet_loss` may be one."""
    kind, ends_them = metric_kind(metric), all(one.leaf.endswith(metric) for one in columns)
    if kind and kind.unbounded and all(is_binary(text) for one in columns for text in one.sample):
        return UNNAMED_METRIC
    if kind and ends_them and (kind.lower_is_better is False or not kind.everyday):
        return metric
    if not (kind and kind.lower_is_better is False) and table.options.lower_is_better is None:
        message = (
            f"Higher was taken to be better, though {metric!r} in each header may say otherwise."
        )
        table.guess(message, "--lower-is-better", close_call=True)
    return UNNAMED_METRIC


def _alone(table: Table, column: Column) -> Header:
    wanted = table.options.metric
    if column.says("outcome", "lone_outcome") or words.are_all("grade", column.sample):
        return Header("", wanted or UNNAMED_METRIC)
    if table.is_wanted(column.leaf) or metric_kind(column.leaf):
        return Header("", wanted or column.leaf)
    if not wanted:
        table.guess(f"{column.leaf!r} was read as a candidate, and not as a metric.", "--metric")
    return Header(column.leaf, wanted or UNNAMED_METRIC)


def _runs(table: Table, headers: list[Header]) -> list[Header]:
    """`heron_seed1` is one run of `heron`, where each of several names comes with several."""
    found = list(filter(None, (_NUMBERED_RUN.fullmatch(one.candidate) for one in headers)))
    counts = Counter(one[1] for one in found)
    is_given = table.options.candidates_in or len({one.groups() for one in found}) < len(headers)
    if is_given or len(counts) < 2 or min(counts.values()) < 2:
        return []
    table.guess(f"Numbered columns were read as runs: {name_some(counts)}.", "--candidates-in")
    return [Header(one[1], headers[0].metric, one[2]) for one in found]


def _parted(column: Column) -> Header:
    """`whisper_wer` and `loss_heron` name both. A rank is no metric, but has no known direction."""
    title = column.leaf
    ends = [*re.finditer(r"[^\W_]+$", title), *re.finditer(r"^[^\W_]+", title)]
    worded = next((one.span() for one in ends if _names_a_measure(one[0])), (0, 0))
    span = (0, len(title)) if column.says("outcome") else metric_span(title) or worded
    name, metric = name_and_metric(title, *span)
    return Header(name, metric.strip(JOINERS))


def _names_a_measure(word: str) -> bool:
    return bool(metric_kind(word)) or words.says("rank", word) or words.says("item_quality", word)


def _is_only_a_metric(column: Column) -> bool:
    return column.says("item_quality") or (
        is_headed_as_score(column) and not _parted(column).candidate
    )


def _candidates_and_metrics(columns: list[Column]) -> list[Header]:
    """Empty unless several names each have the same metrics."""
    parted = list(map(_parted, columns))
    are_whole = len({one for one in parted if one.candidate and one.metric}) == len(parted)
    are_alike = share_their_metrics((one.candidate, one.metric) for one in parted)
    return parted if are_whole and are_alike and not any(map(_is_only_a_metric, columns)) else []
