"""Lines that a script printed with each number under its key: `wren  acc=0.81 loss: 0.4`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bestofk.data.markup import tidy
from bestofk.data.pages import Grid
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import is_missing, is_number, is_printed_score
from bestofk.ingest.formats.text.console import without_colour

_PAIR = re.compile(
    r"(?<![^\s,;|(\[{])((?:(?i:train|val|valid|test|dev|eval|mean|avg|best) )?[^\W\d][\w@/.%-]*)"
    r"(?: ?= ?|: +)(?=[-.\d]|(?i:nan|n/a|none|inf)\b)"
    r"([^\s,;|=:)\]}]+(?: ?(?:±|\+/-) ?[\d.]+%?)?)(?=[\s,;|)\]}]|$)"
)
_LISTED = re.compile(r"(?:[-*] )?([^:=]+?) ?: ([^:]+)")
_BARE_SCORE = re.compile(r"(?<![^\s,;|])-?\d+\.\d+%?(?![^\s,;|])")
_LONGEST_LINE = 1000


def keyed_grids(lines: Sequence[str], origin: str) -> Iterator[Grid]:
    """Each run of lines with the same keys. What else a line says is its name."""
    parsed = [(number, *_fields(line)) for number, line in enumerate(lines, 1)]
    for keys, group in groupby(parsed, lambda one: tuple(one[2])):
        numbers, names, fields = zip(*group, strict=True)
        is_named = len(set(names)) > 1
        # Whole numbers and a lone setting under a key are part of a name, as in `beam=4`.
        is_scored = any(map(is_printed_score, fields[0].values())) and (
            len(keys) > 1 or (is_named and not words.says("setting", keys[0]))
        )
        if is_scored and len(numbers) > 1:
            header = ["name"] * is_named + list(keys)
            rows = [
                [name] * is_named + list(own.values())
                for name, own in zip(names, fields, strict=True)
            ]
            above = parsed[numbers[0] - 2][1] if numbers[0] > 1 else ""
            yield Grid("text", origin, [header, *rows], caption=above, lines=numbers[:1] + numbers)


def listed_grids(lines: Sequence[str], origin: str) -> Iterator[Grid]:
    """Each run of lines such as `wren: 81.2`, unless it lists one candidate's metrics."""
    found = [(n, _LISTED.fullmatch(tidy(line[:_LONGEST_LINE]))) for n, line in enumerate(lines, 1)]
    for _, group in groupby(found, lambda one: bool(one[1] and is_printed_score(one[1][2]))):
        rows = {n: [one[1], one[2]] for n, one in group if one and is_printed_score(one[2])}
        known = sum(
            bool(metric_kind(name) or find_benchmark(name) or words.says("setting", name))
            for name, _ in rows.values()
        )
        if len(rows) > 1 and known < len(rows) / 2:
            top = min(rows)
            above = (tidy(line) for line in reversed(lines[: top - 1]) if re.search(r"\w", line))
            cells = [["name", "score"], *rows.values()]
            yield Grid("text", origin, cells, caption=next(above, ""), lines=[top, *rows])


def _fields(line: str) -> tuple[str, dict[str, str]]:
    """A line's name and its numbers, or none where a key is repeated."""
    text = tidy(without_colour(line)) if len(line) <= _LONGEST_LINE else ""
    pairs: list[tuple[str, str]] = []

    def take(pair: re.Match[str]) -> str:
        if not (is_number(pair[2]) or is_missing(pair[2])):
            return pair[0]
        pairs.append((pair[1], pair[2]))
        return ""

    name = re.sub(r"(?: ?[,;|-])+ |\(\W*\)", " ", _PAIR.sub(take, text) + " ")
    # A number without a key is a table's cell, and the pair only a part of its row's name.
    is_keyed = len(dict(pairs)) == len(pairs) and not _BARE_SCORE.search(name)
    return " ".join(name.split()).strip(" :=#*"), dict(pairs) if is_keyed else {}
