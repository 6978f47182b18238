"""The metric of each column whose header names none.

Columns that share a metric are averaged, so one that is unlike the rest gets its own.
"""

from collections.abc import Sequence

import numpy as np

from bestofk.data.errors import name_some
from bestofk.data.names import fold
from bestofk.data.records import UNNAMED_METRIC
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import benchmark_in, find_benchmark
from bestofk.data.vocabulary.metrics import MetricKind, metric_kind
from bestofk.data.vocabulary.resolver import direction_of_name
from bestofk.ingest.tables.headings import caption_metrics
from bestofk.ingest.tables.series import Series
from bestofk.ingest.tables.table import Table

_UNLIKE = 20


def find_metrics(table: Table, series: Sequence[Series]) -> list[str]:
    unnamed = [one for one in series if not one.heading.metric]
    names = [one.heading.name for one in unnamed]
    shared = _shared_metric(table, series) if unnamed else UNNAMED_METRIC
    apart = _unlike_the_rest(unnamed, metric_kind(shared) or MetricKind())
    if table.is_board:
        apart += _without_percent(unnamed)
    if table.is_board and len(unnamed) > 1:
        are_unlike = shared == UNNAMED_METRIC and _are_unlike_fields(unnamed)
        apart += names if are_unlike else filter(_is_a_quantity, names)
    own = {name: name for name in apart}
    if any(one.heading.is_metric for one in series):
        if len(names) == 1 and shared == UNNAMED_METRIC and not find_benchmark(names[0]):
            own[names[0]] = names[0]
        own |= {name: UNNAMED_METRIC for name in names if words.says("value", name)}
    if not direction_of_name(shared):
        own |= _usually_lower(table, names)
    spellings: dict[str, str] = {}
    metrics = []
    for one in series:
        name = one.heading.name
        metric = one.heading.metric or own.get(name, shared)
        if shared != UNNAMED_METRIC and words.says("split", metric.lower().removesuffix(" set")):
            metric = f"{metric} {shared}"
        metrics.append(metric if metric == name else spellings.setdefault(fold(metric), metric))
    return metrics


def _are_unlike_fields(unnamed: Sequence[Series]) -> bool:
    """A program's unknown fields are its measurements, and no tasks, where their sizes differ."""
    names = [one.heading.name for one in unnamed]
    if any(benchmark_in(name) or words.says("average", name) for name in names):
        return False
    tops = [top for one in unnamed if (top := np.abs(one.values).max())]
    are_fields = 2 * sum("_" in name for name in names) > len(names)
    return bool(are_fields and tops and max(tops) > _UNLIKE * min(tops))


def _is_a_quantity(name: str) -> bool:
    """`refusal_rate` and `drift_mm` are no tasks, unlike `MNLI-m` and `MNLI-mm`."""
    return words.says("quantity", name) and not benchmark_in(name)


def _without_percent(unnamed: Sequence[Series]) -> list[str]:
    """Unknown columns that lack the % of their neighbours hold something else."""
    names = (one.heading.name for one in unnamed if not (one.has_percent or one.heading.percent))
    return [
        name
        for name in (names if any(one.has_percent for one in unnamed) else ())
        if not (find_benchmark(name) or words.says("average", name) or words.says("value", name))
    ]


def _usually_lower(table: Table, names: Sequence[str]) -> dict[str, str]:
    """Papers print a corpus's perplexity, or a word error rate, among accuracies."""
    found = {
        name: benchmark.metric
        for name in names
        if (benchmark := find_benchmark(name)) and benchmark.kind and benchmark.kind.lower_is_better
    }
    if any(words.says("corpus", name) for name in names):
        found |= {name: "perplexity" for name in names if words.says("maybe_corpus", name)}
    if found:
        table.guess(f"Read under their usual metric, of which less is better: {name_some(found)}.")
    return found


def _shared_metric(table: Table, series: Sequence[Series]) -> str:
    """The caption's metric, unless a column of its own accounts for it."""
    headings = [one.heading for one in series]
    groups = {one.group for one in headings if one.group and not one.metric}
    headed = {metric_kind(one.metric) for one in headings if one.is_metric or one.group in groups}
    stated = [one for one in caption_metrics(table.caption) if metric_kind(one) not in headed]
    if 2 * sum(one.heading.is_metric and not one.heading.split for one in series) > len(series):
        return UNNAMED_METRIC  # Among metrics, an unknown header is one more metric.
    if len(stated) == 1:
        table.guess(f"The metric {stated[0]!r} was taken from the caption.")
        return stated[0]
    is_open = any(one.heading.lower_is_better is None for one in series if not one.heading.metric)
    if is_open and len({kind.lower_is_better for kind in map(metric_kind, stated) if kind}) > 1:
        table.warn(
            f"The caption names {name_some(stated)}, and the headers do not say which column is "
            "which. Pick a column with --metric, and give --lower-is-better if it is so."
        )
    return UNNAMED_METRIC


def _unlike_the_rest(unnamed: Sequence[Series], shared: MetricKind) -> list[str]:
    """The names of columns that point the other way, are out of range, or stand beside `score`."""
    unknown = [one for one in unnamed if not find_benchmark(one.heading.name)]
    not_value = [one for one in unknown if not words.says("value", one.heading.name)]
    if len(not_value) < len(unknown) == len(unnamed):
        return [one.heading.name for one in not_value]
    apart = []
    if not (shared.lower_is_better or all(one.heading.lower_is_better for one in unnamed)):
        apart += [one for one in unnamed if one.heading.lower_is_better]
    too_large = [
        one
        for one in unknown
        if one.values.min() > 100 and not words.says("average", one.heading.name)
    ]
    rest_fits = sum(one.values.max() > 100 for one in unnamed) == len(too_large)
    is_share = rest_fits or len(unknown) < len(unnamed) or shared.name
    if is_share and not shared.unbounded and len(too_large) <= len(unnamed) / 2:
        apart += too_large
    return [one.heading.name for one in apart]
