"""What a column's header, or a caption, says of the task, the metric and its direction."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

from bestofk.data.markup import plain
from bestofk.data.records import Split
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark, unexplained
from bestofk.data.vocabulary.metrics import metric_kind, metric_mentions
from bestofk.data.vocabulary.resolver import stated_direction
from bestofk.ingest.cells import parse_count

_DIRECTION = re.compile(rf"{words.expression('direction')}|\ufe0f", re.I)
_PERCENT = re.compile(r"[(\[, ] ?(?:in )?(?:%|percent) ?[)\]]|(?<![\d ]) ?%$|^% ?", re.I)
_SIZE = re.compile(r"\(?\b[nN] ?= ?(\d[\d,]*\d|\d)\)?")
_SHOTS = re.compile(
    rf"[ ,]*\(?\b{words.expression('some_shots')}\b(?! learning)(?:,? CoT)?\)?", re.I
)
JOINERS = " _-/.:,()[]"
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_SCORE = re.compile(r"(?<![a-z])scores?(?![a-z])", re.I)
_NOISE = re.compile(r" ?\([^()]*±[^()]*\)")


@dataclass(frozen=True)
class Heading:
    """`metric` is empty where the header names none. `group` is the label over several columns."""

    name: str
    metric: str = ""
    full_name: str = ""
    group: str = ""
    lower_is_better: bool | None = None
    percent: bool = False
    n: int | None = None
    levels: tuple[str, ...] = ()

    @property
    def is_metric(self) -> bool:
        return self.metric == self.name

    @property
    def is_known(self) -> bool:
        return bool(self.metric or find_benchmark(self.name))

    @property
    def split(self) -> Split | None:
        said = [one for one in get_args(Split) if words.mentions(one, " ".join(self.levels))]
        return said[0] if len(said) == 1 else None

    def as_task(self, task: str, metric: str) -> "Heading":
        return replace(self, name=task, full_name=task, metric=metric)


def names_scores(label: str, context: str = "") -> bool:
    """Whether a label is a metric, a split or a benchmark."""
    return read_heading((label,), context).is_known


@lru_cache(maxsize=4096)
def metric_span(text: str, context: str = "") -> tuple[int, int] | None:
    """Where a header names its metric. `Error detection` is a task, and `Test error` a metric."""
    mentions = metric_mentions(text, context)
    if not mentions:
        return None
    after = words.words(_BRACKETS.sub("", text[mentions[-1][2] :])).split()
    is_last = all(words.says("after_a_metric", word) for word in after)
    # An error's abbreviation is no everyday word, only the name of a method.
    is_an_error = any(kind.lower_is_better and end - start == 3 for kind, start, end in mentions)
    is_plain = is_an_error and "_" in text and not words.mentions("model", text)
    if all(kind.everyday for kind, _, _ in mentions) and not (is_last or is_plain):
        return None
    return mentions[0][1], mentions[-1][2]


def name_and_metric(title: str, start: int, end: int) -> tuple[str, str]:
    """The two parts of `Ours F1` or `acc_svm`, from the span of its metric."""
    name, metric = (title[:start], title[start:]) if start else (title[end:], title[:end])
    return name.strip(JOINERS), metric


def share_their_metrics(parts: Iterable[tuple[str, str]]) -> bool:
    """Whether there are several names, and each comes with the same metrics."""
    metrics = defaultdict(set)
    for name, metric in parts:
        metrics[name].add(metric)
    return len(metrics) > 1 and len(set(map(frozenset, metrics.values()))) == 1


@lru_cache(maxsize=4096)
def read_heading(path: tuple[str, ...], context: str = "") -> Heading:
    """Part a header into the task that it names and the metric."""
    text = " ".join(path)
    size = _SIZE.search(text)
    levels = [level for level in map(_without_hints, path) if level]
    levels = [level for level in levels[:-1] if not words.says("bare_label", level)] + levels[-1:]
    parted = [_task_and_metric(level, context) for level in levels]
    tasks = [task for task, _ in parted if task]
    metrics = {one.casefold(): one for _, one in parted if one and not words.says("value", one)}
    full_name = " ".join(tasks or levels)
    metric = _SHOTS.sub("", " ".join(metrics.values())).strip(" ,") if tasks else full_name
    return Heading(
        name=_short_name(tasks) or full_name,
        metric="" if words.says("value", metric) else metric,
        full_name=full_name,
        group=levels[0] if len(levels) > 1 else "",
        lower_is_better=stated_direction(text),
        percent=any(_PERCENT.search(_DIRECTION.sub("", level).strip()) for level in path),
        n=parse_count(size[1]) if size else None,
        levels=tuple(map(plain, path)),
    )


def _without_hints(level: str) -> str:
    text = _NOISE.sub("", _SIZE.sub("", _DIRECTION.sub("", plain(level)))).strip()
    text = _PERCENT.sub(lambda match: ")" if match[0][0] in ", " and ")" in match[0] else "", text)
    text = " ".join(re.sub(r"[(\[][ ,]*[)\]]", "", text).split()).strip(" ,:")
    return text[1:-1] if re.fullmatch(r"\([^()]+\)", text) else text


def _task_and_metric(level: str, context: str) -> tuple[str, str]:
    """One level of a header as a task, a metric or both. A data split counts as a metric."""
    outside = _BRACKETS.sub("", level).strip()
    for inside in _BRACKETS.findall(level):
        if outside and _is_metric(inside, context) and not _is_metric(outside, context):
            return outside, _SHOTS.sub("", inside).strip(" ,")
    if find_benchmark(level):
        return level, ""
    score = _SCORE.search(level)
    split = re.search(rf"(?<![a-z])(?:{words.expression('split')}|raw)$", level, re.I)
    span = metric_span(level, context) or (score and score.span()) or (split and split.span())
    if not span:
        return ("", level) if _is_metric(level, context) else (level, "")
    for task, metric in (
        (level[: span[0]], level[span[0] :]),
        (level[span[1] :], level[: span[1]]),
    ):
        if find_benchmark(task):
            return task.strip(" _-/.:,"), metric.strip(" _-/:,")
    return "", level


def _is_metric(text: str, context: str) -> bool:
    is_said = words.says("split_alone", text) or words.says("value", text)
    return is_said or bool(metric_span(text, context))


def _short_name(tasks: Sequence[str]) -> str:
    """The task without its group and shots, so that `Knowledge / MMLU (5-shot)` is MMLU."""
    named = [task for task in (_SHOTS.sub("", task).strip() for task in tasks) if task]
    named = [task for task in named if not re.fullmatch(r"\(?[\d.]+[kKM]\)?", task)] or named
    if len(named) > 1 and find_benchmark(both := " ".join(named[-2:])):
        return both
    own = named[-1] if named else ""
    stands_alone = re.search(r"[^\W\d]{2}", own) and not any(map(find_benchmark, named[:-1]))
    return own if stands_alone or find_benchmark(own) else " ".join(named)


def read_headings(
    paths: Sequence[tuple[str, ...]], context: str, *, on_a_board: bool
) -> list[Heading]:
    """Headers read beside each other.

    `SVHN error` is a task beside `MNIST error`, and so are `R2` beside `R1` and `R3`, and
    `Vehicle Distance` among many tasks. Names keep their groups where they would collide without.
    """
    headings = [read_heading(path, context) for path in paths]
    numbered = Counter(words.unnumbered(one.name) for one in headings if not one.metric)
    unnamed = numbered.total()
    shared = {one.metric for one in headings if one.metric and not one.is_metric}

    def parted(one: Heading) -> Heading:
        if one.is_metric and numbered[words.unnumbered(one.name)] > 1:
            return replace(one, metric="")
        task, metric = _before_the_metric(one, context)
        kind = metric_kind(one.name) if one.is_metric and metric_span(one.name, context) else None
        if kind and kind.everyday and unexplained(one.name) and unnamed >= 0.8 * len(headings) > 8:
            return replace(one, metric="")
        is_task = task and not (words.mentions("split", task) or words.says("average", task))
        return one.as_task(task, metric) if is_task and metric in shared else one

    headings = list(map(parted, headings))
    groups: dict[str, set[str]] = {}
    for one in headings:
        groups.setdefault(one.name, set()).add(one.full_name)
    # Under a benchmark, a column has its group already. Its like under another needs one too.
    for one in headings:
        if one.group and one.name.startswith(f"{one.group} "):
            groups.setdefault(one.name.removeprefix(f"{one.group} "), set()).add(one.full_name)
    headings = [
        replace(one, name=one.full_name) if len(groups[one.name]) > 1 else one for one in headings
    ]
    return (
        _with_averaged_tasks(_with_bracketed_tasks(headings), context) if on_a_board else headings
    )


def _with_bracketed_tasks(headings: Sequence[Heading]) -> list[Heading]:
    """`WER (LibriSpeech)` is a task, and beside it so is `WER (calls)`."""
    found = [
        re.fullmatch(r"([^()]+?) ?\(([^()]+)\)", one.metric * one.is_metric) for one in headings
    ]
    metrics = {one[1] for one in found if one and metric_kind(one[1]) and _names_a_set(one[2])}
    return [
        one.as_task(own[2], own[1]) if own and own[1] in metrics else one
        for one, own in zip(headings, found, strict=True)
    ]


def _with_averaged_tasks(headings: Sequence[Heading], context: str) -> list[Heading]:
    """`Calls WER` and `News WER` are tasks where an `Average WER` stands beside them."""
    parts = [_before_the_metric(one, context) for one in headings]
    averaged = {metric for task, metric in parts if words.says("mean_row", task)}
    tasks = {
        (task, metric)
        for task, metric in parts
        if metric in averaged and task and not words.mentions("no_task", task)
    }
    counts = Counter(metric for task, metric in parts if (task, metric) in tasks)
    return [
        one.as_task(task, metric) if (task, metric) in tasks and counts[metric] > 1 else one
        for one, (task, metric) in zip(headings, parts, strict=True)
    ]


def _before_the_metric(heading: Heading, context: str) -> tuple[str, str]:
    span = metric_span(heading.name, context) if heading.is_metric else None
    start = span[0] if span else 0
    return heading.name[:start].strip(" _-/.:,"), heading.name[start:]


def _names_a_set(text: str) -> bool:
    return bool(find_benchmark(text)) or words.says("corpus_of_speech", text)


def caption_metrics(caption: str) -> list[str]:
    """The metrics that a caption gives as the table's, leaving out those in passing."""
    text = re.sub(r"(?:standard|std\.?) errors?|error bars?", "", caption, flags=re.I)
    text = re.sub(r"^\W*table [\w.]+[:.]? *", "", text, flags=re.I)
    found: dict[object, str] = {}
    for kind, start, end in metric_mentions(text):
        introduced = re.search(
            r"(?:^|\b(?:reports?|in terms of|measured (?:by|in)) (?:the )?)"
            rf"(?:{words.expression('before_a_metric')}(?: set)? )*$",
            text[:start],
            re.I,
        )
        ends_phrase = re.match(r" ?(?:$|[(.,:]|(?:on|of|for|in|at|across|over|and)\b)", text[end:])
        is_benchmark = words.words(text[start:end]).endswith("bench")
        if not is_benchmark and (not kind.everyday or (introduced and ends_phrase)):
            found.setdefault(kind, text[start:end].lower().replace("ies", "y"))
    return list(found.values())


def caption_says_percent(caption: str) -> bool:
    return bool(re.search(r"\( ?(?:in )?% ?[,)]|\bin (?:%|percent)|(?:0|zero)[–-]+100\b", caption))
