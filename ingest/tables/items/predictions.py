"""Predictions beside the right answers, which are marked right or wrong and never averaged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import StatisticsError, correlation

from bestofk.data.errors import name_some
from bestofk.data.names import fold
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import TRUTH, any_cell, is_number
from bestofk.ingest.tables.rules import USER, Vote
from bestofk.ingest.tables.rules.items import is_headed_as_score, is_long
from bestofk.ingest.tables.table import Column, Table

# A score on an item has little to do with its answer, and a prediction much.
_LEAST_LIKENESS = 0.3
_FEWEST_ROWS = 20
_MOST_COLUMNS = 200
_LONGEST_ANSWER = 40
_REMEDY = "In place of a prediction, write its score, such as 1 for right and 0 for wrong."


def _meaning(text: str) -> float | str:
    """`1`, `1.0` and `True` are one answer, as are `Cat` and `cat`."""
    typed = text.strip().casefold()
    cell = any_cell(typed) if is_number(typed) else None
    return cell.value if cell else TRUTH.get(typed, typed)


def _follows(column: Column, answers: Column) -> bool:
    rows = zip(map(_meaning, column.texts), map(_meaning, answers.texts), strict=True)
    pairs = [(said, right) for said, right in rows if "" not in (said, right)]
    numbers = [(x, y) for x, y in pairs if isinstance(x, float) and isinstance(y, float)]
    if 2 * len(numbers) <= len(pairs):
        return sum(said == right for said, right in pairs) > _LEAST_LIKENESS * len(pairs)
    with suppress(StatisticsError):
        by_chance = 3 / len(numbers) ** 0.5
        return correlation(*zip(*numbers, strict=True)) > max(_LEAST_LIKENESS, by_chance)
    return False


def _is_among(column: Column, answers: Column) -> bool:
    classes, said = set(map(_meaning, answers.texts)), list(map(_meaning, column.sample))
    return sum(one in classes for one in said) > 0.9 * len(said)


def _is_like(column: Column, answers: Column) -> bool:
    return _is_among(column, answers) or _follows(column, answers)


def _holds_classes(column: Column) -> bool:
    return not column.has_fractions and max(map(len, column.texts)) <= _LONGEST_ANSWER


def _sides(table: Table) -> tuple[Column | None, list[Column]]:
    """The answers and the other columns, unless a header or the user says where the scores are."""
    if len(table.columns) > _MOST_COLUMNS or table.candidates_in == "rows":
        return None, []
    given = table.options.plan.columns if table.options.plan else {}
    columns = table.having("score", "setting")
    sides = table.headed("answer", "prediction")
    has_scores = any(is_headed_as_score(one) for one in columns if one not in sides)
    is_given = any(fold(one.leaf) in map(fold, given) for one in sides)
    if has_scores or is_given or any(table.is_wanted(one.leaf) for one in columns):
        return None, []
    answers = next((one for one in columns if one.says("answer")), None)
    return answers, [one for one in columns if not one.says("answer", "no_item")]


def holds_predictions(table: Table) -> bool:
    """Whether a table is plainly of predictions, although nobody said so."""
    answers, others = _sides(table)
    if answers is None or table.height <= _FEWEST_ROWS:
        return False
    if named := [one for one in others if one.says("prediction")]:
        return any(_is_like(one, answers) for one in named)
    has_items = bool(table.headed("item", "bare_id"))
    return has_items and any(_is_among(one, answers) and _follows(one, answers) for one in others)


def predictions(table: Table) -> Iterator[Vote]:
    """Columns of predictions are the scores, once `marked` has set them against the answers."""
    answers, others = _sides(table)
    named = [one for one in others if one.says("prediction")]
    if answers is None:
        if named and set(table.having("score")) <= set(named):
            raise table.refusal(f"{named[0].leaf!r} holds predictions, not scores. {_REMEDY}")
        return
    if not (named or any(_follows(one, answers) for one in others)):
        return
    found = named or [one for one in others if _is_like(one, answers)]
    # A class may have its probability beside it.
    found = list(filter(_holds_classes, found)) or found
    _require_markable(table, found, answers)
    listed, metric = name_some(one.leaf for one in found), table.options.metric or "accuracy"
    table.guess(f"Marked right where it equals {answers.leaf!r}: {listed}.", "--column")
    table.options = replace(table.options, metric=metric)
    if len(found) == 1:
        found[0].path = (metric,)
    for column in table.having("score", "setting"):
        role = "answer" if column is answers else "score" if column in found else "setting"
        yield Vote(column, role, USER + 1, "predictions stand beside their answers")


def _require_markable(table: Table, found: Sequence[Column], answers: Column) -> None:
    listed = name_some(one.leaf for one in found)
    are_classes = all(map(_holds_classes, [answers, *found]))
    could_be_scores = not are_classes or set(map(_meaning, answers.sample)) <= {0.0, 1.0}
    if could_be_scores and not found[0].says("prediction"):
        raise table.refusal(
            f"{listed} may hold scores, or predictions of {answers.leaf!r}. For scores, make that "
            f"column a setting (--column NAME=ROLE). {_REMEDY}",
            field="column",
        )
    kind = metric_kind(table.options.metric or "accuracy")
    is_accuracy = kind is not None and kind.name in ("accuracy", "exact match")
    is_matched = any(_is_like(one, answers) for one in found)
    if not (are_classes and is_accuracy and is_matched) or (is_long(table) and len(found) > 1):
        raise table.refusal(
            f"predictions ({listed}) give only an accuracy, and only where they are classes or "
            f"short answers, written as in {answers.leaf!r}. {_REMEDY}"
        )


def marked(
    table: Table, rows: Iterable[tuple[int, Sequence[str]]]
) -> Iterator[tuple[int, Sequence[str]]]:
    """No prediction is a wrong one, and an item with no answer has no score."""
    (answers,), places = table.having("answer"), {one.index for one in table.having("score")}
    for number, row in rows:
        right = _meaning(row[answers.index])
        marks = {at: "" if right == "" else str(int(_meaning(row[at]) == right)) for at in places}
        yield number, [marks.get(at, text) for at, text in enumerate(row)]
