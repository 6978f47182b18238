"""A paper's prose as sentences, and the tables and names that a text refers to."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bestofk.data.markup import plain
from bestofk.data.names import fold
from bestofk.data.pages import Grid, Passage
from bestofk.data.vocabulary.benchmarks import unexplained

NUMBER_WORDS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10,
}  # fmt: skip
SEVERAL = {word: value for word, value in NUMBER_WORDS.items() if value > 1}
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|et al|cf|vs?|v\.s|w\.r\.t|resp|approx|tabs?|figs?|eqn?s?|secs?|app|no|avg"
    r"|std|dev|acc|incl)|(?<![\w-])(?<!Appendix )(?<!Table )(?-i:[A-Z]))\.$",
    re.IGNORECASE,
)
_STOP = re.compile(r"(?<=[.!?])[”\"’)]? (?=[A-Z“\"(•]|[a-z]+\d*[A-Z\d])|(?<=\d\.)(?=The |We )")
_NUMBER = r"(?:[A-Z]\.?\d+|\d+|[IVX]+\b)(?:\(?[a-f]\b\)?)?"
_REFERENCE = re.compile(
    rf"\b(?i:tables?|tabs?\.?) ?({_NUMBER}(?:(?:,? and |, ?| ?& ?|[-–]){_NUMBER})*)"
)


@lru_cache(maxsize=4096)
def sentences(text: str) -> tuple[str, ...]:
    found, start = [], 0
    for stop in _STOP.finditer(text):
        if not _ABBREVIATION.search(text, max(start, stop.start() - 12), stop.start()):
            found.append(text[start : stop.end()].strip())
            start = stop.end()
    return (*found, text[start:].strip())


@lru_cache(maxsize=4096)
def tables_cited(text: str) -> tuple[str, ...]:
    """The printed numbers in `Table 2` and `Tables 3-5 and A1`."""
    numbers: list[str] = []
    for listed in _REFERENCE.findall(text):
        for first, last in re.findall(r"(?<![A-Z.\d])(\d{1,2})[-–](\d{1,2})\b", listed):
            numbers += map(str, range(int(first), int(last)))
        numbers += re.findall(r"[A-Z]\.?\d+|\d+|[IVX]+", listed)
    return tuple(dict.fromkeys(numbers))


def texts_about(grid: Grid, passages: Iterable[Passage]) -> list[str]:
    """A table's caption, and the paragraphs that refer to it."""
    return [grid.caption, *(one.text for one in passages if grid.label in tables_cited(one.text))]


@lru_cache(maxsize=4096)
def set_name(header: str) -> str:
    """What prose would call a column's test set: `SQuAD` for `SQuAD F1 (dev)`, nothing for `F1`."""
    name = re.sub(r" ?\(.*", "", plain(header))
    own = set(unexplained(name).split())
    return " ".join(one for one in name.split() if own & set(re.findall(r"[^\W_]+", one.lower())))


class Names:
    """Finds whole names in a text, whatever their case, spaces and hyphens."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_fold = {
            fold(name): name for name in names if re.search(r"[A-Za-z]\w", name) and len(name) < 40
        }

    def get(self, text: str) -> str | None:
        return self._by_fold.get(fold(text))

    def within(self, text: str) -> list[tuple[str, int]]:
        """Each name with its offset. One in lower case is an ordinary word."""
        words = list(re.finditer(r"\w[\w+]*(?:[-.]\w[\w+]*)*", text))
        folded = [fold(word[0]) for word in words]
        found, place = [], 0
        while place < len(words):
            step = 1
            for length in (5, 4, 3, 2, 1) if not words[place][0].islower() else ():
                if name := self._by_fold.get("".join(folded[place : place + length])):
                    found.append((name, words[place].start()))
                    step = length
                    break
            place += step
        return found
