"""The items in each test set, from the prose and from tables of datasets."""

import re
from collections.abc import Iterator, Sequence

from bestofk.data.markup import plain
from bestofk.data.names import fold
from bestofk.data.pages import Grid
from bestofk.data.papers import Fact
from bestofk.data.vocabulary.cues import cue, says
from bestofk.ingest.papers.facts.text import COUNT, PaperText, Sentence, count_of, table_fact

_FEWEST_ITEMS = 10
_ITEMS = cue("sentence.items").pattern
_CUE = re.compile(rf"\d (?:[\w-]+ ){{0,3}}{_ITEMS}|\d (?:for )?test|test set")
_OF_THE_TEST_SET = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{COUNT} (?:test|testing|evaluation) (?:set )?(?:[\w-]+ )?{_ITEMS}",
        rf"{COUNT} (?:(?:[\w-]+ )?{_ITEMS} )?(?:for|in the|as the|as a) (?:test|testing"
        rf"|evaluation)\b",
        r"test (?:set|split|data|cohort) (?:(?:of |for )?[\w-]+ )?(?:of|with|has|had|contain\w*"
        rf"|compris\w+|includ\w+|consist\w* of) {COUNT}",
        rf"(?:evaluat|test)\w* (?:\w+ ){{0,3}}on (?:all |the |a (?:random )?(?:subset|sample) of )?"
        rf"{COUNT} (?:[\w-]+ ){{0,2}}{_ITEMS}",
    )
]
# A benchmark with no training part is all test set.
_OF_THE_WHOLE = re.compile(
    rf"(?:consist\w* of|contain\w*|compris\w+|provides?|includ\w+|subset of|\ball) {COUNT} "
    rf"(?:[\w-]+ ){{0,3}}(?:questions|problems|queries|tasks|prompts|instructions|puzzles)\b",
    re.I,
)
_OTHER_PARTS = re.compile(r"train|\bdev\b|valid|split", re.I)
_FROM_EACH = re.compile(
    rf"\b(?:sampl|select|draw|evaluat)\w* (?:\w+ ){{0,4}}{COUNT} (?:[\w-]+ ){{0,2}}{_ITEMS} "
    r"(?:(?:from|of|for) (?:the test set of )?(?:each|every)|per) (?:test set|data ?set"
    r"|benchmark|task)"
)
_NAME = re.compile(r"\b(?=\w{4})[A-Z][a-z]*[A-Z\d][\w-]*")
_TEST_HEADER = re.compile(
    rf"(?:#|no\.? of|number of|num\.?|n)?[ _]?\|?test(?:ing)?\|?(?: (?:set|size|set size"
    rf"|{_ITEMS}))?",
    re.I,
)


def find(text: PaperText) -> Iterator[Fact]:
    for paragraph in text.paragraphs(_CUE):
        yield from _in_prose(paragraph, text)
    for grid in text.page.grids:
        has_splits = any("train" in cell.lower() for row in grid.rows[:2] for cell in row)
        if has_splits or says("caption.setup", grid.caption) or "dataset" in grid.caption.lower():
            rows = [[plain(cell) for cell in row] for row in grid.rows]
            yield from _in_table(grid, rows, text)
            yield from _in_table(grid, list(zip(*rows, strict=False)), text)


def _in_prose(paragraph: Sequence[Sentence], text: PaperText) -> Iterator[Fact]:
    has_parts = any(_OTHER_PARTS.search(one.text) for one in paragraph)
    for place, one in enumerate(paragraph):
        if not _CUE.search(one.text) or "respectively" in one.text:
            continue
        from_each = _FROM_EACH.search(one.text)
        is_of_tests = re.search("evaluat|test", one.text) and not re.search(
            "train|human|shot", one.text
        )
        if from_each and is_of_tests and count_of(from_each[1]) >= _FEWEST_ITEMS:
            yield one.fact("n", count_of(from_each[1]))
            continue
        matches = [match for pattern in _OF_THE_TEST_SET for match in pattern.finditer(one.text)]
        is_subset = "subset" in one.text and not _OTHER_PARTS.search(one.text)
        if (
            not matches
            and (is_subset or not has_parts)
            and not re.search(r"\b(?:each|per)\b", one.text)
        ):
            matches = list(_OF_THE_WHOLE.finditer(one.text))
        for match in matches:
            earlier = [
                re.sub(r"\b[A-Z]{8,}\b", "", one.passage.section),
                *(other.text for other in paragraph[:place]),
            ]
            task = _owner(one.text, match, " ".join(earlier), text)
            if task and count_of(match[1]) >= _FEWEST_ITEMS:
                yield one.fact("n", count_of(match[1]), task)


def _owner(sentence: str, size: re.Match[str], earlier: str, text: PaperText) -> str | None:
    """The test set named next to a size, or the only one named so far if the sentence has none."""
    following = re.match(r" (?:from|of|in) (?:the )?(.*)", sentence[size.end() :])
    after = text.tasks.within(following[1]) if following else []
    if after and after[0][1] == 0:
        return after[0][0]
    before = sentence[: size.start(1)]
    if named := text.tasks.within(before):
        task, offset = named[-1]
        return None if _names_another(before[offset:], task, text) else task
    subjects = {name for name, _ in text.tasks.within(earlier)}
    if len(subjects) != 1:
        return None
    task = subjects.pop()
    return None if _names_another(f"{earlier} {sentence}", task, text) else task


def _names_another(words: str, task: str, text: PaperText) -> bool:
    """A test set may go by another name in the prose than in its column."""
    names = (fold(name) for name in _NAME.findall(words) if not text.methods.get(name))
    return any(name not in fold(task) for name in names)


def _in_table(grid: Grid, rows: Sequence[Sequence[str]], text: PaperText) -> Iterator[Fact]:
    """Test sets down the side, under one column headed as the test split."""
    headed = {
        (column, header)
        for row in rows[:3]
        for column, header in enumerate(row)
        if _TEST_HEADER.fullmatch(header)
    }
    if len(headed) != 1:
        return
    ((column, header),) = headed
    for row in rows:
        count = re.fullmatch(COUNT, row[column]) if column < len(row) else None
        task = next(filter(None, map(text.tasks.get, row[:column])), None)
        if count and task and count_of(count[1]) >= _FEWEST_ITEMS:
            quote = f"{task}, {header}: {count[1]}"
            yield table_fact(grid, "n", count_of(count[1]), quote, task, "reported")
