"""Printed averages, which must not be averaged again, and the tasks behind them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bestofk.data.records import UNNAMED_METRIC, Floats, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import benchmark_in, find_benchmark
from bestofk.data.vocabulary.metrics import metric_kind, metric_mentions
from bestofk.ingest.tables.series import Series, agree
from bestofk.ingest.tables.table import Table

_SAMPLE = 50


def mark_averages(table: Table, series: Sequence[Series], names: Sequence[str]) -> None:
    """Set `aggregate` and `parts` on the tasks that sum up others."""
    named = [one for one in series if _is_named_average(one.task.name)]
    plain = [one for one in series if one not in named]
    if len(series) < (2 if named else 4):
        return
    values, rounding = _by_candidate(series, names)

    def agreement(mean: Series, parts: Sequence[Series]) -> float:
        slack = rounding[mean] + np.mean([rounding[one] for one in parts], axis=0)
        return agree(values[mean], np.mean([values[one] for one in parts], axis=0), slack)

    for mean in named:
        task, group = mean.task, mean.heading.group
        # One misprint in five may pass.
        likely = _likely_parts(mean, series, named)
        parts = next((one for one in likely if len(one) > 1 and agreement(mean, one) >= 0.8), [])
        if group and not parts and sum(one.heading.group == group for one in plain) == 1:
            continue  # A task's mean over runs, beside its maximum.
        if table.is_board and not parts and _is_another_benchmark(task, plain):
            continue
        alike = sum(one.task.metric == task.metric for one in plain)
        beside_several = len(plain) > 1 and (
            task.metric == UNNAMED_METRIC or words.words(task.name).startswith("overall")
        )
        others = np.reshape([values[one] for one in plain], (-1, len(values[mean])))
        if table.is_board and not parts and _is_own_quantity(task, values[mean], others):
            mean.task = replace(task, metric=task.name)
        elif parts or (alike if words.says("value", task.name) else alike > 1 or beside_several):
            mean.task = _as_average(table, task, [one.task for one in parts])
        # Tasks point the way that their mean does.
        for part in parts if task.lower_is_better else ():
            if part.task.lower_is_better is None:
                part.task = replace(part.task, lower_is_better=True)
    # A suite's name may head the mean of the columns beside it.
    for mean in () if named else (series[0], series[-1]):
        parts = [one for one in series if one is not mean]
        is_task = find_benchmark(mean.task.name) or len(mean.rows) < 3
        is_copy = any((values[one] == values[mean]).all() for one in parts)
        if not (is_task or is_copy) and mean.decimals and agreement(mean, parts) == 1:
            mean.task = _as_average(table, mean.task, [one.task for one in parts])
            break


def _is_another_benchmark(task: Task, plain: Sequence[Series]) -> bool:
    """`MMLU avg` beside GSM8K and ARC sums up subjects that are not listed."""
    own, others = benchmark_in(task.name), [benchmark_in(one.task.name) for one in plain]
    return own is not None and all(one and one.benchmark != own.benchmark for one in others)


def _is_own_quantity(task: Task, values: Floats, others: Floats) -> bool:
    """`Avg turns` is a mean over items. One over columns would lie among their values."""
    if task.metric != UNNAMED_METRIC or not words.says("mean_of", task.name.partition("(")[0]):
        return False
    is_among = (others <= values).any(axis=0) & (others >= values).any(axis=0)
    return bool(np.sum(is_among) < 0.8 * np.isfinite(values).sum())


def _by_candidate(
    series: Sequence[Series], names: Sequence[str]
) -> tuple[dict[Series, Floats], dict[Series, Floats]]:
    """The first candidates' values on each series, and how far rounding may have moved them."""
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    codes = np.array([places[name] for name in names])
    values, rounding = {}, {}
    for one in series:
        rows = one.rows[codes[one.rows] < _SAMPLE]
        values[one], rounding[one] = both = np.full((2, min(len(places), _SAMPLE)), np.nan)
        both[:, codes[rows]] = one.by_row[rows], one.rounding[rows]
    return values, rounding


def _is_named_average(name: str) -> bool:
    if not (words.says("average", name.partition("(")[0]) or words.mentions("value", name)):
        return False
    for _, start, end in reversed(metric_mentions(name)):
        name = name[:start] + name[end:]
    return any(words.says(entry, name.partition("(")[0]) for entry in ("average", "value"))


def _likely_parts(
    mean: Series, series: Sequence[Series], named: list[Series]
) -> list[list[Series]]:
    # The columns between one average and the next.
    stretches: list[list[Series]] = [[]]
    for one in series:
        if one in named:
            stretches.append([])
        else:
            stretches[-1].append(one)
    plain, place = [one for stretch in stretches for one in stretch], named.index(mean)
    return [
        [one for one in plain if one.heading.group == mean.heading.group],
        [one for one in plain if one.task.metric == mean.task.metric],
        plain,
        [one for one in plain if one.task.metric != one.task.name],
        *stretches[place : place + 2],
        [one for one in plain if not one.task.lower_is_better],
    ]


def _as_average(table: Table, task: Task, parts: Sequence[Task]) -> Task:
    task = replace(task, aggregate=True, parts=tuple(dict.fromkeys(part.name for part in parts)))
    if not parts:
        table.guess(f"{task.name!r} was read as a printed average, so it is not averaged again.")
        return task
    table.guess(
        f"{task.name!r} is the mean of {len(parts)} other columns, and is not one more task."
    )
    first = parts[0]
    if all(part.scale == first.scale for part in parts):
        task = replace(task, scale=task.scale or first.scale)
    if task.lower_is_better is None and len({part.lower_is_better for part in parts}) == 1:
        task = replace(task, lower_is_better=first.lower_is_better)
    is_open = task.metric == UNNAMED_METRIC or metric_kind(task.metric) is metric_kind(first.metric)
    if is_open and all(part.metric == first.metric for part in parts):
        task = replace(task, metric=first.metric, proportion=first.proportion)
    return task
