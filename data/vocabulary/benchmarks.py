"""Common benchmarks: their sizes, and how to recognise one in a header.

`benchmarks.csv` has a row for each split of a benchmark, with the source of its size. `usual` marks
the splits that papers score without saying so. `metric`, `choices` and `aliases` stand in a
benchmark's first row. A name listed with `?` is also used for other sets or other splits, and one
with `!` is a benchmark only in that letter case. A metric with `?` is one that papers also replace
by an error rate or a perplexity. Where unrelated data go by a name with `?`, `company` has the
beginnings of words that show a paper to mean the benchmark.
"""

import csv
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from itertools import groupby

from bestofk.data.markup import plain
from bestofk.data.names import fold
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.metrics import MetricKind, metric_kind, metric_mentions

_WORD = re.compile(r"[^\W_]+|\+")
_LONGEST_NAME = 6


@dataclass(frozen=True)
class Size:
    """The items in one split. `majority` is the share of them with the commonest label."""

    split: str
    n: int
    usual: bool
    majority: float | None
    source: str


@dataclass(frozen=True)
class Benchmark:
    """The first of `sizes` is the split most often scored, under `metric`."""

    name: str
    sizes: tuple[Size, ...]
    metric: str
    chance: float | None
    spellings: tuple[str, ...]
    company: tuple[str, ...]

    @property
    def n(self) -> int:
        return self.sizes[0].n

    @property
    def majority(self) -> float | None:
        return self.sizes[0].majority

    @property
    def kind(self) -> MetricKind | None:
        return metric_kind(self.metric)

    @property
    def also_minimised(self) -> bool:
        return self.metric.endswith("?")

    @property
    def proportion(self) -> bool:
        return bool(self.kind and self.kind.proportion)


@dataclass(frozen=True)
class Mention:
    """A benchmark's name in a header.

    A name that is `ambiguous` may mean `others`, or no benchmark. `variant` has the words beside it
    that may make other items of it, as `STEM` in `MMLU (STEM)`.
    """

    benchmark: Benchmark
    ambiguous: bool
    others: tuple[Benchmark, ...]
    variant: str


def _lines(file: str) -> list[str]:
    text = resources.files(__package__).joinpath(file).read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


def _size(row: dict[str, str]) -> Size:
    n = int(row["n"])
    majority = int(row["majority"]) / n if row["majority"] else None
    return Size(row["split"], n, row["usual"] == "yes", majority, row["source"])


@cache
def benchmarks() -> tuple[Benchmark, ...]:
    found = []
    for name, group in groupby(csv.DictReader(_lines("benchmarks.csv")), lambda row: row["name"]):
        first, *_ = rows = list(group)
        chance = 1 / int(first["choices"]) if first["choices"] else None
        names, sizes = (name, *first["aliases"].split()), tuple(map(_size, rows))
        company = tuple(first["company"].split())
        found.append(Benchmark(name.rstrip("?!"), sizes, first["metric"], chance, names, company))
    return tuple(found)


@cache
def _by_name() -> dict[str, dict[Benchmark, bool]]:
    """The benchmarks that go by each name, and whether the name is in doubt."""
    named: dict[str, dict[Benchmark, bool]] = {}
    for one in benchmarks():
        for name in one.spellings:
            key = name if name.endswith("!") else fold(name)
            named.setdefault(key, {})[one] = name.endswith("?")
    return named


def _named(text: str) -> dict[Benchmark, bool]:
    return _by_name().get(f"{text.strip()}!") or _by_name().get(fold(text), {})


def find_benchmark(task: str) -> Benchmark | None:
    """The benchmark whose name this is and no more, whatever its case or punctuation."""
    return next(iter(_named(task)), None)


def unexplained(text: str, context: str = "") -> str:
    """The words of a header that are no metric, split or way of prompting."""
    for _, start, end in metric_mentions(text, context):
        text = text[:start] + " " * (end - start) + text[end:]
    rest = re.sub(words.expression("qualifier"), " ", text.lower().replace("_", " "))
    return " ".join(_WORD.findall(rest))


@lru_cache(maxsize=4096)
def benchmark_in(header: str) -> Mention | None:
    """The benchmark that whole words of a header name, as in `GSM8K (8-shot, EM)`."""
    text = plain(header)
    found = list(_WORD.finditer(text))
    for length in range(min(len(found), _LONGEST_NAME), 0, -1):
        for first, last in zip(found, found[length - 1 :], strict=False):
            if named := _named(text[first.start() : last.end()]):
                one, *others = named
                variant = unexplained(f"{text[: first.start()]} {text[last.end() :]}")
                return Mention(one, named[one] or bool(others), tuple(others), variant)
    return None


@cache
def _families() -> list[tuple[re.Pattern[str], str]]:
    rows = map(str.split, _lines("families.txt"))
    return [(re.compile(rf"{row[0]}(?![a-z])"), row[-1]) for row in rows]


def family_of(task: str) -> str:
    """The benchmark that a task belongs to, in lower case: `blimp` for `blimp_causative`."""
    name = task.casefold().replace("-", "_").replace(" ", "_")
    for prefix, family in _families():
        if prefix.match(name):
            return family
    benchmark = find_benchmark(task)
    return fold(benchmark.name if benchmark else task) or task
