"""The ways in which a text speaks of a name, as its own or as another's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, unique
from functools import lru_cache

from bestofk.audits.papers.terms import looks_coined
from bestofk.data.vocabulary.cues import cue, says

# The characters on either side of a name that are read with it, and what may lead up to it.
CONTEXT = 70
OPENING = r"[ ,:(+“\"'‘]+(?:the )?$"


@unique
class Sign(Enum):
    """A way of using a name. Its weight is `first` after one use, and grows towards `most`."""

    TITLED = 6, 6, "the title names it"
    IN_TITLE = 2.5, 2.5, "it is in the title"
    TITLE_TOPIC = 1, 1, "it is in the title"
    TITLE_CLIPPED = 1.8, 1.8, "it is short for a word of the title"
    TITLE_INITIALS = 3, 3, "it abbreviates words of the title"
    PROPOSED_INITIALS = 2, 2, "it abbreviates what the text proposes"
    PROPOSED = 3.5, 5, "the text proposes it"
    NEAR_PROPOSAL = 1, 1.5, "it is part of what the text proposes"
    NAMED = 3, 4, "the text gives it its name"
    DENOTED = 1, 1, "the text gives it its name"
    OWNED = 3, 4.5, "the text calls it “our” or “proposed”"
    MARKED = 4, 5, "a table marks it as theirs"
    WINNING = 1, 2, "the text reports its gains"
    WINNING_ALL = 2, 2.5, "the text sets it against the baselines"
    COMPARED = 1.5, 2, "the text compares it with the others"
    IN_ABSTRACT = 0.7, 1.5, "the abstract names it"
    IN_HEADING = 0.7, 1, "a section is named after it"
    FREQUENT = 2, 2, "the text names it more than any other"
    SHORTENED = 5, 5, "it is short for the name of their method"
    EXTENDED = -3, -3, "their method is named after it"
    BEATEN = -1, -2, "the text compares with it"
    BORROWED = -1.2, -2.5, "the text treats it as earlier work"
    DATA = -2, -5, "the text calls it a data set"
    BOUND = -3, -4, "the text calls it an upper bound"
    CITED = -5, -5, "it is cited"

    def __init__(self, first: float, most: float, reason: str) -> None:
        self.first, self.most, self.reason = first, most, reason


def proposals_in(text: str) -> Iterator[tuple[int, int, int]]:
    """After each `we propose`: its end, the end of the phrase proposed, and the sentence's end."""
    for verb in cue("sentence.proposing").finditer(text):
        stop = re.compile(r"[.;] [A-Z]|$").search(text, verb.end())
        ends = stop.start() if stop else len(text)
        limits = cue("sentence.limit", "(?!-)").finditer(text, verb.end(), ends)
        limit = next((one for one in limits if text[one.start() - 1] != "-"), None)
        yield verb.end(), limit.start() if limit else ends, ends


def signs_around(
    text: str, start: int, end: int, proposals: Sequence[tuple[int, int, int]]
) -> Iterator[Sign]:
    before = text[max(0, start - CONTEXT) : start]
    after = re.sub(r"^[)”\"’]?[ -]?", "", text[end : end + CONTEXT])
    if cue("after.borrowed").match(after):
        yield Sign.BORROWED
        return
    if cue("after.data").match(after):
        yield Sign.DATA
        return
    if cue("after.bound").match(after) or cue("before.bound", OPENING).search(before):
        yield Sign.BOUND
        return
    if cue("after.comparing").match(after) and cue("before.comparing", OPENING).search(before):
        yield Sign.COMPARED
    if wins := cue("after.winning").match(after):
        beaten = " ".join(after[wins.end() :].split()[:3])
        if says("label.ours", beaten):
            yield Sign.BORROWED
        else:
            yield Sign.WINNING_ALL if says("after.the_rest", beaten) else Sign.WINNING
    if says("label.ours", after[:6]) and after.startswith("("):
        yield Sign.MARKED
    sign = _sign_before(before)
    if sign == Sign.NAMED and not says("sentence.speaking", text[:start].rpartition(". ")[2]):
        sign = Sign.BORROWED
    if sign and not (sign.first > 0 and re.match(r"\.? ?\+ ?\w", text[end : end + 5])):
        yield sign
    for begins, head_ends, ends in proposals:
        if begins <= start < ends and sign not in (Sign.BEATEN, Sign.BORROWED):
            closes = re.match(r"[,.:)]| \(| [-–—]", text[end : end + 2]) is not None
            apposed = closes and re.search(r", (?:the )?$", before) is not None
            is_head = start < head_ends and (closes or end + 12 >= head_ends or start < begins + 6)
            # In `we propose stacked X (sX)` the new name is the one in brackets.
            is_part = looks_coined(text[start:end]) and re.match(r"[\w -]* \(\w+\)", text[end:ends])
            is_part = is_part or re.search(r"[a-z] [A-Z][a-z]+ $", before)
            yield Sign.PROPOSED if (is_head or apposed) and not is_part else Sign.NEAR_PROPOSAL


def _sign_before(before: str) -> Sign | None:
    # In `our long form (LF)` the cue stands before the long form.
    before = re.sub(r"(?:[A-Z][\w-]* ){2,}\($", "", before)
    # What is said of `X + Y` is said of the addition.
    before = re.sub(r"[\w.-]+ ?\+ ?$", "", before)
    for name, sign in (
        ("before.naming", Sign.NAMED),
        ("before.owning", Sign.OWNED),
        ("before.denoting", Sign.DENOTED),
        ("before.winning", Sign.WINNING),
        ("before.beaten", Sign.BEATEN),
        ("before.borrowed", Sign.BORROWED),
    ):
        if cue(name, OPENING).search(before):
            return sign
    return None


def own_scores(texts: Iterable[str]) -> set[float]:
    """The figures that the texts say that the authors reached."""
    return {float(figure) for text in texts for figure in _figures_reached(text)}


@lru_cache(maxsize=256)
def _figures_reached(text: str) -> list[str]:
    return [
        figure
        for said in cue("sentence.reaching", r"(?:[^.;]|\.\d)*").findall(text)
        for figure in re.findall(r"\d*\d\.\d+", cue("sentence.contrast").split(said)[0])
    ]
