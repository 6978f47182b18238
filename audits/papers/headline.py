"""The paper's main claim, and the table that backs it."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

from bestofk.audits.papers.result import MainClaim, TableInterpretation
from bestofk.audits.papers.rows import topic_of
from bestofk.audits.papers.terms import key_of
from bestofk.data.pages import Passage, place_in_paper
from bestofk.data.papers import Paper, PaperTable
from bestofk.data.prose import sentences, tables_cited
from bestofk.data.vocabulary.cues import cue, says

# A sentence of the paper, and its place.
Quote = tuple[str, str]


def find_headline(
    paper: Paper, found: Mapping[str, TableInterpretation], ours: Sequence[str]
) -> MainClaim | None:
    """None where the paper has neither a claim nor a comparison."""
    body = [one for one in paper.passages if one.kind == "body" and not one.appendix]
    abstract = _quotes([one for one in paper.passages if one.kind == "abstract"] or body[:1])
    summing_up = _quotes([one for one in body if says("section.summing_up", one.section)])
    opening = " ".join(text for text, _ in abstract)
    if summing_up and not _figures(opening):
        # The plainest claim of the introduction may give the figures instead.
        claim, _ = max(summing_up, key=lambda quote: _claim_weight(quote[0], ours, ()))
        opening = f"{opening} {claim}"
    table = _main_table(paper, found, ours, opening)
    figures = _own_figures(table, found[table.key]) if table else set()
    beside = [one for one in body if table and table.grid.label in tables_cited(one.text)]
    # The abstract has the first word, and the last where nothing is claimed outright.
    for quotes, least in ((abstract, 2.0), (summing_up + _quotes(beside), 3.0), (abstract, 1.0)):
        weights = {quote: _claim_weight(quote[0], ours, figures) for quote in quotes}
        if weights and max(weights.values()) >= least:
            return MainClaim(*max(weights, key=weights.__getitem__), table.key if table else None)
    if table is None:
        return None
    grid = table.grid
    return MainClaim(grid.caption, place_in_paper(grid.page, grid.section), table.key)


def _quotes(passages: Sequence[Passage]) -> list[Quote]:
    return [(sentence, one.where) for one in passages for sentence in sentences(one.text)]


def _figures(text: str) -> set[float]:
    return set(map(float, re.findall(r"(?<![\w.-])\d+\.\d+(?!\w)", text)))


def _main_table(
    paper: Paper, found: Mapping[str, TableInterpretation], ours: Sequence[str], abstract: str
) -> PaperTable | None:
    """Of the tables that could be the main one, authors print the main one first."""
    about = _quotes([one for one in paper.passages if "Tab" in one.text])
    called = {n for text, _ in about if says("sentence.main", text) for n in tables_cited(text)}
    weighed = [
        (_table_weight(table, found[table.key], ours, abstract, table.grid.label in called), table)
        for table in paper.tables
        if found[table.key].pairings
    ]
    top = max((weight for weight, _ in weighed), default=0)
    likely = [(weight, table) for weight, table in weighed if weight > top - 3]
    ranked = [
        (weight - 1.2 * math.sqrt(place), table) for place, (weight, table) in enumerate(likely)
    ]
    return max(ranked, key=lambda one: one[0])[1] if ranked else None


def _own_figures(table: PaperTable, found: TableInterpretation) -> set[float]:
    """The scores of ours that an abstract may quote, also as percentages."""
    compared = {(one.candidate, one.task, one.metric) for one in found.pairings}
    scores = table.results.scores if table.results else ()
    values = {score.value for score in scores if (score.candidate, *score.task_key) in compared}
    return values | {round(100 * value, 4) for value in values}


def _table_weight(
    table: PaperTable,
    found: TableInterpretation,
    ours: Sequence[str],
    abstract: str,
    is_called_main: bool,
) -> float:
    grid, pairings = table.grid, found.pairings
    topic = topic_of(grid)
    quoted = _figures(abstract) & _own_figures(table, found)
    candidates = table.results.candidates if table.results else ()
    rivals = {one.label or one.name for one in candidates if found.sides.get(one.name) == "rival"}
    columns = {(one.task, one.metric) for one in pairings}
    test_sets = _proper_words(" ".join((topic, *(task for task, _ in columns))))
    return (
        2.5 * math.sqrt(min(len(quoted), 2))
        + 0.8 * math.log(min(len(rivals), 5))
        + 0.4 * math.log(min(len(columns), 8))
        + 0.4 * min(len(test_sets & _proper_words(abstract)), 2)
        + 0.5 * any(one.sure for one in pairings)
        + 1.5 * any(one.sure or any(name in one.candidate for name in ours) for one in pairings)
        + 1.0 * (is_called_main or says("caption.main", topic))
        + 0.5 * says("caption.comparison", topic)
        + 0.4 * says("section.main", grid.section)
        - 1.0 * says("caption.aside", topic)
        - 1.0 * says("section.early", grid.section)
        - 1.0 * says("section.ablation", grid.section)
        - 4.0 * pairings[0].ablation
        - 5.0 * grid.appendix
        - 3.0 * (not grid.label)
    )


def _proper_words(text: str) -> set[str]:
    return {key_of(word) for word in text.split() if re.search(r".[A-Z]", word)}


def _claim_weight(sentence: str, ours: Sequence[str], figures: Collection[float]) -> float:
    """How plainly a sentence claims a result for the authors' method."""
    printed = _figures(sentence)
    is_theirs = says("sentence.reporting", sentence) or any(name in sentence for name in ours)
    return (
        2.0 * says("sentence.claiming", sentence)
        + 1.0 * says("sentence.beating", sentence)
        + 1.0 * min(len(cue("sentence.gaining").findall(sentence)), 1.5)
        + 2.0 * any(figure in figures for figure in printed)
        + 0.7 * bool(printed or "%" in sentence)
        + (1.0 if is_theirs else -1.0)
        - 0.8 * says("sentence.proposing", sentence)
        - 1.0 * bool(cue("sentence.adding").match(sentence))
        - 2.5 * says("sentence.background", sentence)
    )
