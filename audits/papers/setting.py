"""Which of a paper's facts bear on one column. The user's corrections come first."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, zip_longest
from typing import TypeVar

from bestofk.audits.papers.rows import topic_of
from bestofk.audits.papers.sentences import bare
from bestofk.data.claims import ChosenOn
from bestofk.data.names import fold
from bestofk.data.papers import Fact, FactName, Paper, PaperTable, column_key
from bestofk.data.prose import set_name
from bestofk.data.records import Task
from bestofk.data.vocabulary.benchmarks import benchmark_in, find_benchmark, unexplained
from bestofk.data.vocabulary.cues import says

T = TypeVar("T")

_TRAINING_DATA = re.compile(r"train\w* (?:on|with) (?:the )?\S+|\S+[ -]pre-?train", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    """None where the paper does not say. `task` has the size and split that the paper gives it."""

    task: Task
    runs: int | None
    folds: int | None
    plus_minus: str | None
    k: int | None
    chosen_on: ChosenOn | None
    adaptive: bool


def facts_for(paper: Paper, table: PaperTable, name: FactName) -> list[Fact]:
    """What is stated for this table, else what is stated of the experiments at large."""
    named = [fact for fact in paper.facts if fact.name == name]
    own = [fact for fact in named if table.grid.label in fact.tables]
    return own or [fact for fact in named if not fact.tables]


def setting_of(paper: Paper, table: PaperTable, task: Task) -> Setting:
    """Where statements disagree, the one that makes `holds` harder is taken."""
    whole, own = paper.corrections, paper.corrections.of(table.key)
    task = _in_context(paper, table, task)

    def stated(name: FactName, kind: type[T]) -> list[T]:
        facts = facts_for(paper, table, name)
        return [one.value for one in facts if isinstance(one.value, kind) and _is_about(one, task)]

    chosen_on: ChosenOn | None = None
    if splits := stated("chosen_on", str):
        # A choice made on validation data flatters the scores printed for that data.
        chosen_on = "test" if "test" in splits or task.split == "validation" else "validation"
    meanings = stated("plus_minus", str)
    n = own.n.get(column_key(*task.key)) or (None if task.n else _stated_size(paper, task))

    def own_name(name: str) -> str:
        """No size is looked up for a name with more to it than a benchmark's."""
        return f"{name} (Table {table.key})" if _is_namesake(paper, table, name) else name

    task = replace(task, name=own_name(task.name), parts=tuple(map(own_name, task.parts)))
    return Setting(
        task=replace(task, n=n, n_basis="reported") if n else task,
        runs=own.runs or whole.runs or min(stated("runs", int), default=None),
        folds=min(stated("folds", int), default=None),
        plus_minus=next((one for one in ("se", "ci95", "sd") if one in meanings), None),
        k=own.k or whole.k or max(stated("k", int), default=None),
        chosen_on=chosen_on,
        adaptive=any(stated("adaptive", bool)),
    )


def _in_context(paper: Paper, table: PaperTable, task: Task) -> Task:
    """The caption gives a column its split, and its test set where the header is a bare metric."""
    caption = table.grid.caption
    if (
        task.split is None
        and says("caption.validation", caption)
        and not says("caption.test", caption)
    ):
        task = replace(task, split="validation")
    if not unexplained(" ".join(task.headers or (task.name,)), caption):
        sized = tuple(fact.task for fact in paper.facts if fact.name == "n")
        # Later sentences name other data too, such as that for pre-training.
        texts = (table.grid.part, topic_of(table.grid), caption)
        named = next(filter(None, (_test_sets(text, sized) for text in texts)), ())
        named = tuple(one for one in named if one in sized or not _is_namesake(paper, table, one))
        parts = [one.key for one in paper.tables if one.grid.caption == caption]
        if len(named) == len(parts) > 1:
            # "Results on A and B" over two halves names them in order.
            named = (named[parts.index(table.key)],)
        if len(named) == 1 and not says("caption.other_items", caption):
            task = replace(task, headers=(*named, *(task.headers or (task.name,))))
    return task


def _is_namesake(paper: Paper, table: PaperTable, name: str) -> bool:
    """Whether a name such as `Reddit` stands in a paper of another field than the benchmark's."""
    mention = benchmark_in(name)
    if not (mention and mention.ambiguous and mention.benchmark.company):
        return False
    texts = (paper.title, *(one.grid.caption for one in paper.tables), *chain(*table.grid.rows))
    return not re.search(rf"(?i)\b(?:{'|'.join(mention.benchmark.company)})", " ".join(texts))


@lru_cache(maxsize=256)
def _test_sets(caption: str, sized: tuple[str, ...]) -> tuple[str, ...]:
    words = re.findall(r"\w[\w+]*(?:[-.]\w[\w+]*)*|[.,;:–—]", _TRAINING_DATA.sub("", bare(caption)))
    known = set(map(fold, sized))
    named = []
    for word, following in zip_longest(words, words[1:], fillvalue=""):
        joined = f"{word} {following}" if following[:1].isalnum() else word
        for name in (joined, word) if word[0].isalnum() and not word.islower() else ():
            if fold(name) in known or find_benchmark(name):
                is_variant = name == word and re.fullmatch(r"[A-Z\d]\S*|v\d\S*", following)
                named.append(f"{name} {following}" if is_variant else name)
                break
    return tuple(dict.fromkeys(named))


def _is_about(fact: Fact, task: Task) -> bool:
    names = map(set_name, (task.name, *task.headers))
    return not fact.task or fold(fact.task) in map(fold, names)


def _stated_size(paper: Paper, task: Task) -> int | None:
    """A column for a part of a test set has fewer items than the whole."""
    sizes = [one for one in paper.facts if one.name == "n" and _is_about(one, task)]
    if not sizes or task.split in ("train", "validation"):
        return None
    sizes = [one for one in sizes if one.task] or sizes
    levels = [fold(set_name(name)) for name in task.headers]
    if (name := fold(sizes[0].task)) in filter(None, levels) and any(
        map(unexplained, task.headers[levels.index(name) + 1 :])
    ):
        return None
    return min(int(fact.value) for fact in sizes)
