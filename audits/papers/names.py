"""How much a paper speaks of each name in its tables as its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bestofk.audits.papers.rows import Row
from bestofk.audits.papers.signs import CONTEXT, OPENING, Sign, proposals_in, signs_around
from bestofk.audits.papers.terms import (
    VERSION,
    Finder,
    Term,
    abbreviates,
    acronym,
    key_of,
    looks_coined,
    terms_of,
)
from bestofk.data.pages import Passage
from bestofk.data.papers import Paper
from bestofk.data.vocabulary.cues import CITATION, cue, says

# Signs that do not come by chance, however common the word.
_DELIBERATE = (
    Sign.TITLED,
    Sign.IN_TITLE,
    Sign.TITLE_TOPIC,
    Sign.TITLE_CLIPPED,
    Sign.MARKED,
    Sign.CITED,
)
_OF_LISTS = (Sign.BEATEN, Sign.BORROWED, Sign.DATA, Sign.OWNED, Sign.NAMED)

# No amount of praise makes one name so strong that a second method of the paper is lost beside it.
STRONGEST = 9.0
_LEADING = 7.0
_CITED_NEXT = re.compile(rf"(?:[\w-]{{0,6}}| model| \([\w -]+\))[ ~]?(?:{CITATION.pattern})")
_TITLE_NAME = re.compile(r"(.{2,40}?)(?::| [-–—] | technical report)", re.IGNORECASE)
_ENDING = re.compile(r"(?:ing|ed|ion|s)$")
_LISTED = re.compile(r"(?:,|,? and|,? or) (?:the )?")


@dataclass(frozen=True)
class Name:
    """`proper` is false for an ordinary word, which the text may use in other senses, and `data`
    true for the name of a data set. A `bound` shows how far any method could get. `partners` are
    the keys of the names that it is said to beat the baselines together with."""

    text: str
    weight: float
    reason: str
    proper: bool
    cited: bool
    data: bool
    bound: bool
    partners: frozenset[str]


def weigh_names(paper: Paper, rows: Iterable[Row]) -> dict[str, Name]:
    """Each term of the rows' labels and headings, by its key."""
    rows = list(rows)
    terms = {term.key: term for row in rows for term in row.terms}
    terms |= {term.key: term for row in rows for term in terms_of(row.label) if term.whole}
    uses = _Uses(terms)
    uses.read_title(paper.title)
    for passage in paper.passages:
        uses.read(passage)
    for caption in dict.fromkeys(table.grid.caption for table in paper.tables):
        # A caption keeps the braces of a subscript, which labels and prose do not.
        uses.read(Passage(re.sub(r"_\{([^{}]*)\}", r"_\1", caption), "caption"))
    uses.read_labels(rows)
    return uses.names()


class _Uses:
    """Counts the signs that each term is used with."""

    def __init__(self, terms: Mapping[str, Term]) -> None:
        self._terms = terms
        self._coined = {
            key: term.text
            for key, term in terms.items()
            if " " not in term.text and (looks_coined(term.text) or term.text.isupper())
        }
        self._finder = Finder(terms)
        self._signs: dict[str, Counter[Sign]] = defaultdict(Counter)
        self._mentions, self._capitalised = Counter[str](), Counter[str]()
        self._citations = Counter[str]()
        self._cited_rows: set[str] = set()
        self._partners: dict[str, set[str]] = defaultdict(set)

    def read_title(self, title: str) -> None:
        named = _TITLE_NAME.match(title)
        name_ends = len(named[1]) if named else len(title)
        is_name = len(title[:name_ends].split()) <= (4 if named else 2)
        for key, start, _ in self._found(title):
            if cue("before.borrowed", OPENING).search(title[:start]):
                self._signs[key][Sign.BORROWED] += 1
            elif is_name and start < name_ends:
                # In `Foo Transformer`, the later word is the kind of thing that Foo is.
                is_first = title[:start].casefold().strip() in ("", "the", "introducing")
                self._signs[key][Sign.TITLED if is_first else Sign.TITLE_TOPIC] += 1
            else:
                self._signs[key][
                    Sign.TITLE_TOPIC if _is_purpose(title[:start]) else Sign.IN_TITLE
                ] += 1
        parts = re.split(
            f"(?i)(?=:|{cue('sentence.purpose').pattern}|{cue('sentence.means').pattern})", title
        )
        if is_name and len(stem := _ENDING.sub("", key_of(title[:name_ends]))) > 4:
            # A title's `Stacking` may be a table's `stacked`.
            for key, term in self._terms.items():
                if term.whole and _ENDING.sub("", key_of(term.text.split()[0])) == stem:
                    self._signs[key][Sign.TITLED] += not looks_coined(term.text.split()[0])
        # Where the title gives the name, other acronyms of its words are those of earlier methods.
        is_given = named and any(signs[Sign.TITLED] for signs in self._signs.values())
        for part in (part for part in parts if not says("before.borrowed", part)):
            is_topic = is_given or _is_purpose(part)
            self._abbreviate(part, Sign.TITLE_TOPIC if is_topic else Sign.TITLE_INITIALS)
            for key in self._clipped(part) if not is_topic else ():
                self._signs[key][Sign.TITLE_CLIPPED] = 1
        if len(parts) > 1:
            self._abbreviate(title, Sign.TITLE_TOPIC)

    def read(self, passage: Passage) -> None:
        text = passage.text
        if passage.kind == "reference":
            for key, _, end in self._found(text):
                if text[end : end + 1] == ":" and looks_coined(self._terms[key].text):
                    self._citations[key] += 1
            return
        proposals = list(proposals_in(text))
        for start, head_ends, _ in proposals:
            self._abbreviate(text[start:head_ends], Sign.PROPOSED_INITIALS)
        reached, listed, previous = 0, None, ""
        for key, start, end in self._found(text):
            self._mentions[key] += 1
            self._capitalised[key] += not text[start:end].islower()
            signs = self._signs[key]
            if passage.kind == "heading":
                signs[Sign.IN_HEADING] += 1
            elif _CITED_NEXT.match(text, end):
                self._citations[key] += 1
            else:
                found = list(signs_around(text, start, end, proposals))
                # In `outperforms A, B and C` the cue holds for the whole list.
                is_listed = previous and _LISTED.fullmatch(text, reached, start)
                if is_listed and listed and not found:
                    found.append(listed)
                elif is_listed and "and" in text[reached:start]:
                    self._share_praise(previous, key, found, text[end : end + 40])
                previous = key
                reached, listed = end, next((one for one in found if one in _OF_LISTS), None)
                signs.update([*found, Sign.IN_ABSTRACT] if passage.kind == "abstract" else found)

    def _share_praise(self, first: str, second: str, signs: Sequence[Sign], rest: str) -> None:
        """In `A and B outperform the baselines`, what follows B is said of both."""
        praise = {Sign.WINNING, Sign.WINNING_ALL}.intersection(signs)
        self._signs[first].update(praise)
        if Sign.WINNING_ALL in praise or (praise and says("sentence.beating", rest)):
            self._partners[first].add(second)
            self._partners[second].add(first)

    def read_labels(self, rows: Sequence[Row]) -> None:
        for label, cited in dict.fromkeys((row.label, row.cited) for row in rows):
            marked = re.fullmatch(
                rf"(?i)(.+?)[ ,(\[]+{cue('label.ours').pattern}(?: \w+)?[)\]]?", label
            )
            if marked and not says("label.rerun", label):
                # In `X + Y (ours)` only Y is new.
                for term in terms_of(re.split(r"\+(?= ?\w)|\bw/|\bwith\b", marked[1])[-1].strip()):
                    if term.whole:
                        self._signs[term.key][Sign.MARKED] += 1
            elif cited:
                self._cited_rows.update(term.key for term in terms_of(label) if term.whole)

    def names(self) -> dict[str, Name]:
        proper = {key for key in self._terms if self._is_proper(key)}
        cited = {key for key in self._terms if self._is_cited(key)}
        most = max((self._mentions[key] for key in proper - cited), default=0)
        for key in self._terms:
            self._signs[key][Sign.CITED] = key in cited
            is_frequent = key in proper - cited and self._mentions[key] >= max(0.7 * most, 12)
            self._signs[key][Sign.FREQUENT] = is_frequent
        for key in proper:
            if self._weigh(key, True)[0] >= _LEADING:
                self._relate(key)
        return {
            key: Name(
                term.text,
                *self._weigh(key, key in proper),
                proper=key in proper,
                cited=key in cited,
                data=self._signs[key][Sign.DATA] > 0.02 * self._mentions[key],
                bound=self._signs[key][Sign.BOUND] > 0.1 * self._mentions[key],
                partners=frozenset(self._partners[key]),
            )
            for key, term in self._terms.items()
        }

    def _weigh(self, key: str, proper: bool) -> tuple[float, str]:
        """A term's weight, and the reason that counts most towards it."""
        weights = {}
        for sign, count in (+self._signs[key]).items():
            weights[sign] = sign.most - (sign.most - sign.first) / count
            if not proper and sign not in _DELIBERATE:
                # An everyday word comes after `our` now and then, if it is used often enough.
                weights[sign] *= min(1, 3 * count / max(self._mentions[key], 1))
        if weights.keys() & {Sign.TITLED, Sign.IN_TITLE, Sign.TITLE_INITIALS}:
            weights.pop(Sign.TITLE_TOPIC, None)
        weight = min(sum(weights.values()), STRONGEST)
        chief = max(weights, key=lambda sign: weights[sign] * weight, default=None)
        return weight, chief.reason if chief else ""

    def _relate(self, key: str) -> None:
        """What the name of the paper's method says of the names that are parts of it."""
        text = self._terms[key].text
        first, *rest = re.split(r"[ -]", text)
        short = {acronym((first, *rest))}
        # In `Foo Transformer` the word that is new is the one that the text never uses alone.
        if self._mentions[key_of("".join(rest))] > 2 * self._mentions[key_of(first)]:
            short.add(key_of(first))
        for other, term in self._terms.items():
            signs = self._signs[other]
            if other == key:
                continue
            if rest and other in short and len(other) > 2 and not re.search(r"\d", text):
                signs[Sign.SHORTENED] = 1
            elif other in key and self._signs[key][Sign.TITLED] and not signs[Sign.TITLED]:
                signs[Sign.EXTENDED] = term.whole or bool(VERSION.match(key.removeprefix(other)))

    def _found(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Mentions, but for ordinary words that an acronym happens to spell."""
        for key, start, end in self._finder.find(text):
            written, printed = text[start:end], self._terms[key].text
            if not (written.islower() and written.isalpha() and looks_coined(printed)):
                yield key, start, end

    def _clipped(self, phrase: str) -> Iterator[str]:
        """The terms that are a word of the phrase cut short, as `Adv` is of `Adversarial`."""
        words = re.findall(r"\w+", f"{phrase} {phrase.replace('-', '')}".casefold())
        words = [
            word for word in words if word not in self._terms and not says("label.common", word)
        ]
        return (key for key in self._terms if key[2:] and any(w.startswith(key) for w in words))

    def _abbreviate(self, phrase: str, sign: Sign) -> None:
        keys = [
            key
            for key, text in self._coined.items()
            if abbreviates(text, phrase) and key not in key_of(phrase)
        ]
        for key in keys:
            # The end of a longer acronym is the earlier work. Two letters match by chance.
            if not any(other != key and other.endswith(key) for other in keys):
                self._signs[key][sign if len(key) > 2 else Sign.NEAR_PROPOSAL] = 1

    def _is_proper(self, key: str) -> bool:
        if self._signs[key][Sign.TITLED] and self._capitalised[key] >= self._mentions[key] / 2:
            return True
        capitalised = self._capitalised[key] > max(1, 0.7 * self._mentions[key])
        return capitalised or looks_coined(self._terms[key].text)

    def _is_cited(self, key: str) -> bool:
        """A name used on every page stands before a citation now and then, whoever coined it."""
        signs = self._signs[key]
        claimed = (
            signs[Sign.TITLED] or signs[Sign.PROPOSED] or signs[Sign.NAMED] or signs[Sign.MARKED]
        )
        if key in self._cited_rows and not signs[Sign.TITLED]:
            return True
        return self._citations[key] > (0.15 if claimed else 0.02) * self._mentions[key]


def _is_purpose(title_so_far: str) -> bool:
    """Whether a title has gone on from its method to what the method is for."""
    clause = cue("sentence.means").split(title_so_far.rpartition(":")[2])[-1]
    return says("sentence.purpose", clause)


def spellings(name: str, paper: Paper) -> set[str]:
    """The keys under which a table may print a name that the user gave as the prose has it."""
    prose = " ".join(one.text for one in paper.passages if one.kind != "reference")
    whole = [term.key for term in terms_of(name) if term.whole]
    keys = {key_of(name), max(whole, key=len, default="")}
    if len(words := re.findall(r"[^\W\d_]+", name)) > 1:
        keys.add(acronym(words))
    keys.update(map(key_of, re.findall(rf"(?i){re.escape(name)}\w? \(([\w-]{{2,12}})\)", prose)))
    for defined in re.finditer(rf" \({re.escape(name)}\)", prose):
        before = prose[max(0, defined.start() - CONTEXT) : defined.start()].split()
        keys.update(key_of("".join(before[start:])) for start in range(len(before) - 1))
    return keys
