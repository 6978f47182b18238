"""The columns of a table that hold scores, and which way is better in each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, median

from bestofk.audits.papers.blocks import group
from bestofk.audits.papers.rows import Row
from bestofk.data.papers import column_key
from bestofk.data.records import UNNAMED_METRIC, Score, Task, TaskKey
from bestofk.data.vocabulary.cues import says
from bestofk.data.vocabulary.metrics import metric_mentions
from bestofk.data.vocabulary.resolver import printed_directions


@dataclass(frozen=True)
class ScoreColumn:
    """The direction is `sure` or not, and `borrowed` unless its header or bold type tells it."""

    task: Task
    scores: Mapping[Row, Score]
    lower_is_better: bool
    sure: bool
    borrowed: bool = False

    def merit(self, row: Row) -> float:
        value = self.scores[row].value
        return -value if self.lower_is_better else value

    def beats(self, row: Row, other: Row) -> bool:
        return self.merit(row) > self.merit(other)

    def ranked(self, rows: Sequence[Row]) -> list[Row]:
        """Those of the rows that have a score here, best first."""
        return sorted((row for row in rows if row in self.scores), key=self.merit, reverse=True)


def score_columns(
    tasks: Sequence[Task], rows: Sequence[Row], caption: str, given: Mapping[str, bool]
) -> list[ScoreColumn]:
    """Time and memory count as scores only in a table that has no others."""
    scores: dict[TaskKey, dict[Row, Score]] = defaultdict(dict)
    for row in rows:
        for score in row.scores:
            scores[score.task_key][row] = score
    known = {task.key: given[key] for task in tasks if (key := column_key(*task.key)) in given}
    tasks = [task for task in tasks if task.key in known or not _is(task, "no_score")]
    kept = [task for task in tasks if task.key in known or not _is(task, "cost")]
    columns = [(task, list(scores[task.key].values())) for task in kept or tasks]
    columns = [(task, own) for task, own in columns if len(own) > 1]
    return [
        ScoreColumn(task, scores[task.key], lower.value, lower.sure, lower.basis == "assumed")
        for (task, _), lower in zip(
            columns, printed_directions(columns, caption, known), strict=True
        )
    ]


def _is(task: Task, kind: str) -> bool:
    names = task.headers[-1:] or (task.name if task.metric == UNNAMED_METRIC else task.metric,)
    return any(
        says(f"column.{kind}", name) for name in (*names, *task.headers[:1] * (kind == "cost"))
    )


def settle_directions(
    columns: Sequence[ScoreColumn],
    ours: Sequence[Row],
    elsewhere: Sequence[ScoreColumn],
    caption: str,
) -> list[ScoreColumn]:
    """Tell the unknown directions from the paper's other columns, and from where ours stands."""
    heights = {column.task.key: _height(column, ours) for column in columns if not column.sure}
    usual = fmean(heights.values()) if heights else 0.5
    any_lower = any(column.lower_is_better for column in columns)
    # Words such as `error` and `loss`, which a caption may use in other senses.
    hinted = {kind.lower_is_better for kind, _, _ in metric_mentions(caption)}
    # Beside other metrics, an unknown column is one more, and its neighbours say little of it.
    is_mixed = len(hinted) > 1 or any(one.task.name == one.task.metric for one in columns)

    def settled(column: ScoreColumn) -> ScoreColumn:
        for lower in (
            _direction_elsewhere(column, elsewhere),
            _direction_of_peers(column, columns),
        ):
            if lower is not None:
                return replace(column, lower_is_better=lower, sure=True)
        height = heights[column.task.key]
        if usual < 0.5 and height <= 0.5 and hinted == {True}:
            return replace(column, lower_is_better=True, sure=True)
        values = [score.value for score in column.scores.values()]
        # Errors and losses seldom fill the upper part of a percentage's range.
        is_share = any(0.3 * full < median(values) < max(values) <= full for full in (1, 100))
        is_share &= not any_lower and (height > 0.5 or not is_mixed)
        if is_share and (usual >= 0.25 or len(values) < 3):
            return replace(column, sure=usual >= 0.25)
        # A paper's own method is seldom the worst.
        if height <= 0.2 and (usual < 0.35 or any_lower):
            return replace(column, lower_is_better=True)
        return replace(
            column, sure=usual > 0.6 and height > (0.6 if any_lower or is_mixed else 0.25)
        )

    columns = [one if one.sure else settled(one) for one in columns]
    return _question_borrowed(columns, ours, is_hinted=True in hinted)


def _question_borrowed(
    columns: Sequence[ScoreColumn], ours: Sequence[Row], is_hinted: bool
) -> list[ScoreColumn]:
    """The table's direction may not hold for a column that would rank the rows the wrong way up."""
    merits = [abs(column.lower_is_better - _height(column, ours)) for column in columns]
    led = [column for column, merit in zip(columns, merits, strict=True) if merit > 0.9]

    def checked(column: ScoreColumn, merit: float) -> ScoreColumn:
        if column.borrowed and column.lower_is_better and not is_hinted and max(merits) < 0.1:
            # Ours is the worst throughout, on no better ground than a benchmark's usual metric.
            return replace(column, sure=False)
        if column.borrowed and merit < 0.1 and len(column.scores) > 3:
            lower = _direction_of_peers(column, led, least=6)
            if lower is not None and lower != column.lower_is_better:
                return replace(column, lower_is_better=lower, sure=False)
        return column

    return list(map(checked, columns, merits))


def _height(column: ScoreColumn, ours: Sequence[Row]) -> float:
    """Ours among the others, from 0 where it is lowest to 1 where it is highest."""
    own = [score.value for row, score in column.scores.items() if row in ours]
    rest = [score.value for row, score in column.scores.items() if row not in ours]
    return fmean([(a > b) + (a == b) / 2 for a in own for b in rest] or [0.5])


def _direction_elsewhere(column: ScoreColumn, others: Sequence[ScoreColumn]) -> bool | None:
    """The direction of the columns with the same header and scores of the same size."""

    def typical(one: ScoreColumn) -> float:
        return abs(median(score.value for score in one.scores.values()))

    found = {
        other.lower_is_better
        for other in others
        if other.sure
        and other.task.name == column.task.name
        and 0.7 * typical(other) < typical(column) < 1.4 * typical(other)
    }
    return found.pop() if len(found) == 1 else None


def _direction_of_peers(
    column: ScoreColumn, columns: Sequence[ScoreColumn], least: int = 10
) -> bool | None:
    """The direction under which a column ranks the rows as the known columns do."""
    votes = [
        (column.scores[a].value > column.scores[b].value) == other.beats(a, b)
        for other in columns
        if other.sure
        for a, b in combinations([row for row in column.scores if row in other.scores][:12], 2)
    ]
    agreement = sum(votes) / len(votes) if len(votes) >= least else 0.5
    return agreement < 0.5 if abs(agreement - 0.5) >= 0.2 else None


def leads(columns: Sequence[ScoreColumn]) -> dict[Row, float]:
    """The share of the columns in which each row is bold or, in a column with no bold, best."""
    shares: dict[Row, float] = defaultdict(float)
    for column in columns:
        # Methods that come again under each heading are ranked under each.
        recur = len({row.label for row in column.scores}) < len(column.scores)
        bold = [row for row, score in column.scores.items() if score.bold]
        blocks = [one.rows for one in group(column.scores, lambda row: row.heading)]
        ranked = map(column.ranked, blocks if recur else [tuple(column.scores)])
        for row in bold or [rows[0] for rows in ranked if len(rows) > 1]:
            shares[row] += 1 / len(columns)
    return shares
