"""Predictions beside the right answers, which are marked right or wrong and never averaged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import StatisticsError, correlation
from unicodedata import normalize

from bestofk.data.errors import name_some
from bestofk.data.names import fold
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import TRUTH, any_cell, is_missing, is_number
from bestofk.ingest.tables.rules import USER, Vote
from bestofk.ingest.tables.rules.items import holds_outcomes, is_headed_as_score, is_long
from bestofk.ingest.tables.table import Column, Table

# A score on an item has little to do with its answer, and a prediction much.
_LEAST_LIKENESS = 0.3
_FEWEST_ROWS = 20
_MOST_COLUMNS = 200
_MOST_GRADES = 10
_LONGEST_ANSWER = 40
_REMEDY = "In place of a prediction, write its score, such as 1 for right and 0 for wrong."

_Meaning = float | str


def _meaning(text: str) -> _Meaning:
    """`1`, `1.0` and `True` are one answer, as are `(A)` and `a`."""
    typed = "" if is_missing(text) else normalize("NFKC", text).strip().casefold()
    cell = any_cell(typed) if is_number(typed) else None
    return cell.value if cell else TRUTH.get(typed, typed.strip("().") or typed)


def _pairs(column: Column, answers: Column) -> list[tuple[_Meaning, _Meaning]]:
    rows = zip(map(_meaning, column.texts), map(_meaning, answers.texts), strict=True)
    return [pair for pair in rows if "" not in pair]


def _go_together(pairs: Sequence[tuple[_Meaning, _Meaning]]) -> bool:
    numbers = [(x, y) for x, y in pairs if isinstance(x, float) and isinstance(y, float)]
    if 2 * len(numbers) <= len(pairs):
        return sum(said == right for said, right in pairs) > _LEAST_LIKENESS * len(pairs)
    with suppress(StatisticsError, OverflowError, ValueError):
        by_chance = 3 / len(numbers) ** 0.5
        return correlation(*zip(*numbers, strict=True)) > max(_LEAST_LIKENESS, by_chance)
    return False


def _follows(column: Column, answers: Column) -> bool:
    return _go_together(_pairs(column, answers))


def _holds_classes(column: Column) -> bool:
    return not column.has_fractions and max(map(len, column.texts)) <= _LONGEST_ANSWER


def _can_be_marked(column: Column, answers: Column) -> bool:
    """A file that is sorted by its answers shows few of them. A quantity misses narrowly."""
    pairs, classes = _pairs(column, answers), set(map(_meaning, answers.texts))
    misses = [(said, right) for said, right in pairs if said != right]
    is_quantity = len(classes) > _MOST_GRADES and _go_together(misses)
    is_alike = sum(said in classes for said, _ in pairs) > 0.9 * len(pairs)
    is_alike = is_alike or len(misses) < (1 - _LEAST_LIKENESS) * len(pairs)
    return _holds_classes(column) and _holds_classes(answers) and is_alike and not is_quantity


def _sides(table: Table) -> tuple[list[Column], list[Column]]:
    """The answers and the other columns, unless a header or the user says where the scores are."""
    if len(table.columns) > _MOST_COLUMNS or table.candidates_in == "rows":
        return [], []
    given = table.options.plan.columns if table.options.plan else {}
    columns = table.having("score", "setting", "cluster")
    sides = table.headed("answer", "prediction")
    has_scores = any(is_headed_as_score(one) for one in columns if one not in sides)
    is_given = "score" in given.values() or any(fold(one.leaf) in map(fold, given) for one in sides)
    if has_scores or is_given or any(table.is_wanted(one.leaf) for one in columns):
        return [], []
    aside = ("answer", "no_item", "bare_id", "item_attribute", "confidence")
    others = [
        one for one in table.having("score", "setting") if one.sample and not one.says(*aside)
    ]
    return [one for one in columns if one.says("answer")], others


def holds_predictions(table: Table) -> bool:
    """Whether a table is plainly of predictions, although nobody said so."""
    if table.height <= _FEWEST_ROWS or not any(
        one.says("answer") for one in table.columns[:_MOST_COLUMNS]
    ):
        return False
    answers, others = _sides(table)
    if not answers or any(
        2 * one.variety > table.height for one in others if one.says("candidate")
    ):
        return False
    has_items = table.headed("item", "bare_id")
    return any(
        (one.says("prediction") or (has_items and _follows(one, answers[0])))
        and _can_be_marked(one, answers[0])
        for one in others
    )


def predictions(table: Table) -> Iterator[Vote]:
    """Columns of predictions are the scores, once `marked` has set them against the answers."""
    answers, others = _sides(table)
    named = [one for one in others if one.says("prediction")]
    if not answers:
        if named and set(table.having("score")) <= set(named) and not table.options.metric:
            raise table.refusal(
                f"{named[0].leaf!r} seems to hold predictions. If it holds scores, name their "
                f"metric (--metric). {_REMEDY}",
                field="metric",
            )
        return
    found = [one for one in others if one in named or _follows(one, answers[0])]
    if found and not named and all(map(holds_outcomes, found)):
        table.guess(
            f"{name_some(one.leaf for one in found)} was read as scores, but may predict "
            f"{answers[0].leaf!r}. Name the scores' metric, or head each prediction as pred_NAME.",
            "--metric",
            close_call=True,
        )
    elif found and not any(holds_outcomes(one) for one in others if one not in found):
        # A class may have its probability beside it.
        yield from _as_predictions(table, list(filter(_holds_classes, found)) or found, answers)


def _as_predictions(table: Table, found: list[Column], answers: list[Column]) -> Iterator[Vote]:
    listed, metric = name_some(one.leaf for one in found), table.options.metric or "accuracy"
    kind, right = metric_kind(metric), answers[0]
    if len(answers) > 1 or (is_long(table) and len(found) > 1):
        every = name_some(one.leaf for one in (*answers, *found))
        raise table.refusal(f"which of {every} is to be marked against which? {_REMEDY}")
    is_accuracy = kind is not None and kind.name in ("accuracy", "exact match")
    if not (is_accuracy and all(_can_be_marked(one, right) for one in found)):
        raise table.refusal(
            f"predictions ({listed}) give only an accuracy, and only where they are classes or "
            f"short answers, written as in {right.leaf!r}. {_REMEDY}"
        )
    table.guess(f"Marked right where it equals {right.leaf!r}: {listed}.", "--column")
    table.options = replace(table.options, metric=metric)
    if len(found) == 1:
        found[0].path = (metric,)
    for column in (right, *table.having("score", "setting")):
        role = "answer" if column is right else "score" if column in found else "setting"
        yield Vote(column, role, USER + 1, "predictions stand beside their answers")


def marked(
    table: Table, rows: Iterable[tuple[int, Sequence[str]]]
) -> Iterator[tuple[int, Sequence[str]]]:
    """No prediction is a wrong one, and an item with no answer has no score."""
    (answers,), places = table.having("answer"), {one.index for one in table.having("score")}
    for number, row in rows:
        right = _meaning(row[answers.index])
        marks = {at: "" if right == "" else str(int(_meaning(row[at]) == right)) for at in places}
        yield number, [marks.get(at, text) for at, text in enumerate(row)]
