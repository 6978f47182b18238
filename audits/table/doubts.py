"""What had to be guessed about a panel, on which no verdict of `holds` may rest."""

from collections.abc import Iterator

import numpy as np

from bestofk.audits.evidence.contest import Doubts, rounding_of
from bestofk.audits.evidence.repeats import Mask
from bestofk.audits.result import Withheld
from bestofk.audits.table.fitness import ResolvedTask
from bestofk.audits.table.noise import ItemNoise
from bestofk.audits.table.panel import Panel
from bestofk.data.records import UNNAMED_METRIC, Floats, Score, Task
from bestofk.data.vocabulary import words

# The options that settle a reader's close call on which columns count.
_COLUMN_FLAGS = ("--task", "--metric")
# A whole number among decimals, or a figure this many digits short, has only lost its zeros.
_LOST_ZEROS = 3


def panel_doubts(panel: Panel, noise: ItemNoise, has_items: bool) -> Doubts:
    scores = tuple(_about_scores(panel))
    searched = {one.name: one.tries for one in panel.results.candidates if one.tries > 1}
    tries = tuple(searched.get(name, 1) for name in panel.names) if searched else ()
    if has_items:
        return Doubts(scores, tries=tries)
    if panel.claim.noise.se:
        return Doubts(scores, rounding=_rounding(panel), tries=tries)
    guessed: dict[Withheld, Mask] = {"borrowed_spread": np.any(noise.borrowed, axis=1)}
    fewest = 1.0
    for column, rows in noise.counted.items():
        size, others = column.resolution.n, column.resolution.other_sizes
        if is_stand_in(panel, column):
            guessed["stand_in_noise"] = guessed.get("stand_in_noise", rows) | rows
        if size and others:
            fewest = min(fewest, min(others) / size.value)
        unsure = rows if size and not (size.sure or others) else rows & panel.sampled(column)
        if unsure.any():
            guessed["ambiguous_size"] = guessed.get("ambiguous_size", unsure) | unsure
    partial = bool(noise.unknown) and noise.se is not None
    return Doubts(scores, guessed, _rounding(panel), fewest, partial, tries)


def is_stand_in(panel: Panel, column: ResolvedTask) -> bool:
    """Whether nothing says that a binomial error bounds the column's noise."""
    known = column.resolution
    if known.noise is not None:
        return not known.binomial_bounds
    # Giving n for a plain score, or for a table's tasks, says that they are counts.
    counted = column.task.n_basis != "assumed" and _is_plain(panel, column)
    return not (counted or panel.claim.noise.proportion)


def direction_is_open(panel: Panel, column: ResolvedTask, *, by_size: bool) -> bool:
    """Tasks of unknown names are higher-is-better where the claim has sides, or counts items.

    `by_size` also lets a number of items in the source speak for that.
    """
    if column.resolution.lower_is_better.sure or _is_anonymous(panel, column.task):
        return False
    counted = column.task.n and (by_size or panel.claim.noise.n)
    corroborated = panel.is_baseline.any() or panel.claim.winner or counted
    return not (_is_plain(panel, column) and corroborated)


def _is_anonymous(panel: Panel, task: Task) -> bool:
    has_items = any(block.task_key == task.key for block in panel.results.items)
    plain = task.name.casefold() == UNNAMED_METRIC or (has_items and task.metric == UNNAMED_METRIC)
    return plain or panel.claim.summary is not None


def _is_plain(panel: Panel, column: ResolvedTask) -> bool:
    """An unknown heading names a task where there are several; a lone one may name a metric."""
    task = column.task
    if _is_anonymous(panel, task):
        return True
    siblings = sum(one.metric == task.metric and not one.aggregate for one in panel.results.tasks)
    return (
        siblings > 1 and task.metric == UNNAMED_METRIC and panel.claim.fitness.metric != task.name
    )


def unknown_columns(panel: Panel) -> list[str]:
    """Those that joined known benchmarks in the fitness without being asked for."""
    unknown = [one.task.name for one in panel.columns if one.is_unknown]
    named = panel.claim.fitness.tasks or panel.results.default_tasks
    return [] if named or len(unknown) == len(panel.columns) else unknown


def _about_scores(panel: Panel) -> Iterator[Withheld]:
    fitness = panel.claim.fitness
    open_flags = {guess.flag for guess in panel.results.guesses if guess.close_call}
    asked = fitness.lower_is_better is None and "--lower-is-better" in open_flags
    if any(
        (asked and not column.resolution.kind) or direction_is_open(panel, column, by_size=True)
        for column in panel.columns
    ):
        yield "assumed_direction"
    asked = not (fitness.tasks or fitness.metric) and not open_flags.isdisjoint(_COLUMN_FLAGS)
    if asked or unknown_columns(panel):
        yield "unknown_column"
    if "--candidates-in" in open_flags and not (panel.is_baseline.any() or panel.winner):
        yield "assumed_layout"
    if "--where" in open_flags and not (panel.claim.where or panel.baselines):
        yield "mixed_boards"
    if "--plus-minus" in open_flags and not panel.claim.noise.se and _has_tiny_spreads(panel):
        yield "spread_unit"
    if ("--scale" in open_flags and fitness.scale is None) or (
        not panel.winner and any(_has_an_odd_score(panel, column) for column in panel.columns)
    ):
        yield "odd_score"


def _has_an_odd_score(panel: Panel, column: ResolvedTask) -> bool:
    """A failed run's 0 or -1 would win among errors, and 0.88 among percentages may be the best."""
    kind, lower = column.resolution.kind, column.task.lower_is_better
    cells = sorted(panel.column(column.task), key=lambda cell: cell.value)
    least, rest = cells[0], [cell for cell in cells if cell.value > cells[0].value]
    if not (kind and rest and rest[-1].value > 0):
        return False
    if least.value < 0:
        # The lowest of some signed errors is not the smallest.
        is_signed = words.mentions("may_be_negative", column.task.metric)
        return bool(lower) and (not is_signed or (least.value == -1 and rest[0].value > 0))
    digits = max(9 if cell.decimals is None else cell.decimals for cell in rest)
    if kind.unbounded:
        # A regret may well be 0, as may an error that was rounded.
        is_zero = least.value == 0 and kind.name != "cost" and rest[0].value > 20 * 10**-digits
        return bool(lower) and is_zero
    is_fraction = (
        (least.decimals or 0) > max(digits, 1) and 0 < least.value < 1 and rest[0].value > 5
    )
    could_lead = bool(lower) or 100 * least.value > rest[-1].value
    return is_fraction and could_lead and panel.claim.fitness.scale is None


def _has_tiny_spreads(panel: Panel) -> bool:
    """The reader's doubt may be about a column that takes no part."""
    cells = (cell for task in panel.tasks for cell in panel.column(task))
    return any(0 < (cell.stderr or cell.sd or 0) < 0.1 * (cell.run_count or 1) for cell in cells)


def _rounding(panel: Panel) -> Floats | None:
    slack = np.array([_column_rounding(task, panel.column(task)) for task in panel.tasks]).T
    return slack @ (panel.weights * panel.factors) if slack.any() and panel.averaged else None


def _column_rounding(task: Task, cells: list[Score]) -> Floats:
    exact = (cell.decimals is None or cell.runs or cell.folds for cell in cells)
    digits = np.array(
        [np.inf if one else cell.decimals for one, cell in zip(exact, cells, strict=True)]
    )
    finest = digits[np.isfinite(digits)].max(initial=0)
    digits = np.where((digits == 0) | (finest - digits >= _LOST_ZEROS), finest, digits)
    counted = task.proportion is not False and not any(cell.sd for cell in cells)
    return rounding_of(digits, task.n if counted else None, task.scale)
