"""How many runs lie behind a score, what follows its ±, and whether the authors tested it."""

import re
from collections.abc import Iterator

from bestofk.data.papers import Fact
from bestofk.data.vocabulary.cues import cue, says
from bestofk.ingest.papers.facts.text import COUNT, PaperText, Sentence, count_of, main_text_first

_MOST_RUNS = 1000
_CUE = re.compile(
    r"seed|experiments|trainings|iterations|\bruns\b|trial|times|repe|plicat|initiali|split|fold|restart",
    re.I,
)
_CROSS_VALIDATION = r"(?:cross[- ]?validation|CV\b)"
_QUALIFIERS = (
    r"(?: \(\d+\))? (?:(?!(?:of|and|or|for|in|the|with|to|on|per|\w+[^s]s)\b)[\w/-]+,? ){0,3}"
)
_REPEATS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{COUNT}{_QUALIFIERS}(?:seeds|runs|reruns|trials|trainings|repeats|repetitions"
        r"|replications|replicates|restarts|initiali[sz]ations)\b",
        rf"{COUNT}{_QUALIFIERS}(?:experiments|models|times),? (?:each )?(?:with|using|under|from)"
        r" (?:\w+ ){0,3}(?:seeds?|initiali[sz]ations?|splits)",
        rf"(?:repeat|re-?run|replicat|\brun|\bran\b|conduct|perform|train|evaluat|execut|carr)"
        rf"[^.;]{{0,70}}? {COUNT} times\b(?! (?:\w+er|more|less|as|the|of)\b)",
        rf"(?:averag|\bmean|median|deviation)[^.;]{{0,40}}? (?:of|over|across|from) {COUNT}"
        rf"{_QUALIFIERS}(?:experiments|splits|folds|iterations(?=.*deviation))\b",
        rf"{COUNT} (?:different|random){_QUALIFIERS}(?:splits|folds)\b",
        r"(?:repeat|\brun|\bran\b)[^.;]{0,50}? (twice)\b",
        rf"{COUNT}[- ](?:run|seed|trial) (?:averag|mean)",
        r"\bin (triplicate)\b",
        rf"{COUNT}[- ]fold (?:\w+ )?{_CROSS_VALIDATION}",
    )
]
_LISTED_SEEDS = re.compile(
    r"seeds (?:of |are |in |∈ |= ?)?[{\[(]?(\d+(?:(?:, ?|,? and )\d+)+)(?!\d|, ?[.…])"
)
_BEST_AMONG = cue(
    "runs.best", rf"(?:[ -][\w@()%-]+){{0,5}}?[ -]{cue('runs.among').pattern} (?:the )?$"
)

_TESTED = re.compile(
    r"ignifican[^.]{0,120}(?:\bp(?:-value)? ?(?:[<≤=]|of )|t-test|Wilcoxon|bootstrap)"
)


def find(text: PaperText) -> list[Fact]:
    tests = [(one, one.fact("significance", True)) for one in text.sentences(_TESTED)]
    counts = list(_runs(text))
    # `We perform 40 runs` is no mean where the paper also gives the best of 40.
    tries = {fact.value for _, fact in counts if fact.name == "k"}
    counts = [
        (one, fact)
        for one, fact in counts
        if fact.name != "runs" or fact.value not in tries or says("runs.averaged", one.text)
    ]
    return main_text_first([*counts, *_spreads(text), *tests])


def _runs(text: PaperText) -> Iterator[tuple[Sentence, Fact]]:
    for one in text.sentences(_CUE):
        match = next(filter(None, (pattern.search(one.text) for pattern in _REPEATS)), None)
        listed = _LISTED_SEEDS.search(one.text)
        match = match or listed
        if not match or says("runs.of_no_score", one.text):
            continue
        is_best = _is_best_of(one.text, match.start(1))
        count = len(re.findall(r"\d+", match[1])) if match is listed else count_of(match[1])
        if not 2 <= count <= _MOST_RUNS or not (is_best or says("runs.of_results", one.text)):
            continue
        if is_best:
            yield one, one.fact("k", count)
            continue
        if re.search(_CROSS_VALIDATION, one.text) and "fold" in match[0]:
            if says("runs.choosing", one.text) and not re.search(r"deviation|\bstd", one.text):
                continue
            yield one, one.fact("folds", count)
        named = [] if one.is_general or one.tables else text.tasks.within(one.text[: match.end()])
        for task in [name for name, _ in named] or [""]:
            yield one, one.fact("runs", count, task)


def _is_best_of(sentence: str, count_at: int) -> bool:
    """`The best results are in bold` speaks of the methods, and not of their runs."""
    picks = (*cue("runs.picking").finditer(sentence), *_BEST_AMONG.finditer(sentence, 0, count_at))
    clauses = (re.split("[,;]", sentence[one.start() :])[0] for one in picks)
    is_picked = not all(says("runs.highlighted", one) for one in clauses)
    return is_picked and not ("±" in sentence or says("runs.averaged", sentence))


def _spreads(text: PaperText) -> Iterator[tuple[Sentence, Fact]]:
    for one in text.sentences(cue("spread.any")):
        is_of_scores = one.passage.kind == "caption" or "±" in one.text
        is_of_scores |= says("spread.of_scores", one.text)
        meanings = [name for name in ("se", "ci95", "sd") if says(f"spread.{name}", one.text)]
        if is_of_scores and len(meanings) == 1 and not says("spread.of_others", one.text):
            yield one, one.fact("plus_minus", meanings[0])
