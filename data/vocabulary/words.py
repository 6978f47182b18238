"""What the usual labels of columns and rows mean, by the entries of `headers.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import resources

from bestofk.data.markup import plain

_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[a-z])(?=ID$)")
_WORD = re.compile(r"[^\W_]+|[#±$]")


@lru_cache(maxsize=1 << 14)
def words(text: str) -> str:
    """Lower-case words without accents or punctuation: `#Params (M)` gives `# params m`."""
    spaced = _CAMEL_CASE.sub(" ", plain(text))
    if not spaced.isascii():
        spaced = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
        spaced = unicodedata.normalize("NFC", spaced)  # Hangul came apart with the accents.
    return " ".join(_WORD.findall(spaced.casefold()))


@cache
def _entries() -> dict[str, list[str]]:
    return tomllib.loads(resources.files(__package__).joinpath("headers.toml").read_text("utf-8"))


def listed(entry: str) -> list[str]:
    return _entries()[entry]


@cache
def expression(entry: str) -> str:
    """An entry as one regular expression, with the entries that it refers to written out."""
    either = "|".join(listed(entry))
    return f"(?:{re.sub(r'<([a-z0-9_]+)>', lambda other: expression(other[1]), either)})"


@cache
def pattern(entry: str) -> re.Pattern[str]:
    """An entry, to be looked for as whole words inside `words(label)`."""
    return re.compile(rf"(?<!\w){expression(entry)}(?!\w)")


@lru_cache(maxsize=1 << 16)
def says(entry: str, label: str) -> bool:
    """Whether a whole label is one of an entry's."""
    return bool(pattern(entry).fullmatch(words(label)))


def are_all(entry: str, labels: Iterable[str]) -> bool:
    return all(says(entry, label) for label in labels)


@lru_cache(maxsize=1 << 16)
def mentions(entry: str, label: str) -> bool:
    return bool(pattern(entry).search(words(label)))


def about_size(text: str) -> list[str]:
    """The phrases that count or sample the scored items, such as `first 200 questions`."""
    if not mentions("about_size", text):
        return []
    return pattern("about_size").findall(pattern("training_count").sub("", words(text)))


def names_a_reference(name: str) -> bool:
    """Whether a row's name is that of a guesser, a person or a ceiling, which cannot win."""
    return _names_one_of("reference", name)


def is_surely_a_reference(name: str) -> bool:
    return _names_one_of("sure_reference", name)


def _names_one_of(entry: str, name: str) -> bool:
    return says(entry, re.sub(r"(?<=.)\(.*\)", "", name)) or name.lower().endswith("(oracle)")


def candidate_rank(header: str) -> int | None:
    """How surely a header marks the candidates' names, 0 being surest; None if it does not."""
    return next((rank for rank in range(4) if says(f"candidate_{rank + 1}", header)), None)


def unnumbered(text: str) -> str:
    """What `t1` and `t2` share."""
    return re.sub(r"\d+", "0", words(text))


def names_a_label(header: str) -> bool:
    """Whether a header is one that stands over the names of rows."""
    return says("label", header)
