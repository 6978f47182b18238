"""The sentences in which a paper speaks of its own experiments, and what each is said of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bestofk.data.markup import plain
from bestofk.data.names import fold
from bestofk.data.pages import Grid, Page, Passage, place_in_paper
from bestofk.data.papers import Fact, FactName, PaperTable
from bestofk.data.prose import SEVERAL, Names, sentences, set_name, tables_cited
from bestofk.data.records import Basis
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.data.vocabulary.cues import says

_WORDS = SEVERAL | {
    "eleven": 11, "twelve": 12, "twice": 2, "triplicate": 3, "fifteen": 15, "sixteen": 16,
    "twenty": 20, "thirty": 30, "fifty": 50, "hundred": 100,
}  # fmt: skip
COUNT = rf"(?<![\w.,/^{{-])(\d{{1,3}}(?:, ?\d{{3}})+|\d{{1,9}}|{'|'.join(_WORDS)})(?![\w%]|[.,]\d)"

_FIGURE = re.compile(r"\bFig(?:ure)?s?\b|shaded|^(?:\w+ ){0,3}curves?\b|error bars")
_OTHERS = re.compile(r"\bbaselines?\b|^They\b|\b[Pp]r(?:ior|evious) work")
_NAME = re.compile(r"\b((?:on|for|in) (?:the )?)?((?=[\w-]+[A-Z\d])[A-Z][\w+-]+)")
_LONGEST_QUOTE = 400


def count_of(text: str) -> int:
    return _WORDS.get(text.lower()) or int(re.sub(r"\D", "", text))


@dataclass(frozen=True)
class Sentence:
    """`tables` is empty where it is said of the experiments at large."""

    text: str
    passage: Passage
    tables: tuple[str, ...]

    def fact(
        self, name: FactName, value: bool | int | str, task: str = "", basis: Basis = "reported"
    ) -> Fact:
        quote = self.text if len(self.text) <= _LONGEST_QUOTE else f"{self.text[:_LONGEST_QUOTE]}…"
        return Fact(name, value, quote, self.passage.where, self.tables, task, basis)

    @property
    def is_general(self) -> bool:
        return says("sentence.throughout", self.text)


@dataclass(frozen=True)
class PaperText:
    page: Page
    tables: Sequence[PaperTable]

    @cached_property
    def passages(self) -> list[tuple[Passage, tuple[str, ...]]]:
        """Each with the table that it is the caption of, if any."""
        prose = [
            (one, ())
            for one in self.page.passages
            if one.kind in ("abstract", "body", "footnote")
            and not says("section.of_others", one.section)
        ]
        captions = {(grid.caption, grid.label): grid for grid in self.page.grids if grid.caption}
        return [
            *prose,
            *(
                (Passage(grid.caption, "caption", grid.section, grid.page, grid.appendix), (label,))
                for (_, label), grid in captions.items()
            ),
        ]

    def paragraphs(self, cue: re.Pattern[str]) -> Iterator[list[Sentence]]:
        """The sentences of each passage that has the cue, less those about a figure alone."""
        for passage, caption_of in self.passages:
            if cue.search(passage.text):
                yield list(self._sentences(passage, tuple(filter(None, caption_of))))

    def sentences(self, cue: re.Pattern[str]) -> Iterator[Sentence]:
        return (one for found in self.paragraphs(cue) for one in found if cue.search(one.text))

    def _sentences(self, passage: Passage, caption_of: tuple[str, ...]) -> Iterator[Sentence]:
        nearby = () if says("section.setup", passage.section) else tables_cited(passage.text)
        for text in sentences(passage.text):
            cited = caption_of or tables_cited(text)
            if cited or not _FIGURE.search(text):
                tables = cited or (() if says("sentence.throughout", text) else nearby)
                # A reference to a table of settings does not narrow what is said to that table.
                scored = tuple(one for one in tables if one in self.scored)
                yield Sentence(text, passage, caption_of or scored)

    @cached_property
    def scored(self) -> set[str]:
        """The numbers of the tables of results."""
        return {
            one.grid.label
            for one in self.tables
            if one.results and not says("caption.setup", one.grid.caption[:120])
        }

    @cached_property
    def tasks(self) -> Names:
        """The names of test sets over the columns of results, and in their captions."""
        read = [one for one in self.tables if one.results and one.grid.label in self.scored]
        headers = (
            name
            for table in read
            for task in (table.results.tasks if table.results else ())
            for name in (task.name, *task.headers)
            if not task.aggregate
        )
        in_captions = (
            name
            for one in read
            for after_on, name in _NAME.findall(one.grid.caption)
            if after_on or find_benchmark(name)
        )
        names = (set_name(name) for name in dict.fromkeys((*headers, *in_captions)))
        return Names(name for name in names if not self.methods.get(name))

    @cached_property
    def methods(self) -> Names:
        read = (one.results for one in self.tables if one.results and one.grid.label in self.scored)
        labels = (one.label or one.name for results in read for one in results.candidates)
        return Names(re.sub(r" ?[(\[].*", "", plain(label)) for label in labels)

    @cached_property
    def _opening(self) -> str:
        abstract = (one.text for one in self.page.passages if one.kind == "abstract")
        return fold(" ".join((self.page.title, *abstract)))

    def is_about_rivals(self, sentence: Sentence) -> bool:
        """Whether it speaks only of baselines, or of methods that the abstract does not name."""
        text = sentence.text
        if sentence.is_general or re.search(r"\b(?:our|ours|both|same|proposed)\b", text, re.I):
            return False
        if any(fold(name) in self._opening for name, _ in self.methods.within(text)):
            return False
        subject = re.match(r"(?:For|In) ([^,]+),", text)
        is_rivals = subject and self.methods.within(subject[1])
        return bool(is_rivals or _OTHERS.search(text))


def table_fact(grid: Grid, name: FactName, value: int, quote: str, task: str, basis: Basis) -> Fact:
    """A fact that a table of settings or sizes gives."""
    place = place_in_paper(grid.page, grid.section)
    where = ", ".join(filter(None, (grid.label and f"Table {grid.label}", place)))
    return Fact(name, value, quote, where, (), task, basis)


def main_text_first(found: Iterable[tuple[Sentence, Fact]]) -> list[Fact]:
    """What an appendix says in passing does not contradict what the main text says of all."""
    pairs = list(found)
    settled = {
        fact.name for one, fact in pairs if not (one.passage.appendix or fact.tables or fact.task)
    }
    return [
        fact
        for one, fact in pairs
        if fact.tables or not one.passage.appendix or fact.name not in settled
    ]
