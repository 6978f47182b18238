"""Cells to scores: what a ± means, and repeated runs as one score."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from bestofk.data.errors import name_some
from bestofk.data.folds import WIDENED, likely_folds, widened
from bestofk.data.observations import Observation, mean_score
from bestofk.data.prose import NUMBER_WORDS
from bestofk.data.records import Floats, Score
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.resolver import resolve
from bestofk.ingest.cells import Cell
from bestofk.ingest.tables.companions import widening
from bestofk.ingest.tables.compound import EXACT_DIGITS
from bestofk.ingest.tables.rules.companions import LEVEL
from bestofk.ingest.tables.rules.runs import REPEATS
from bestofk.ingest.tables.series import UNROUNDED, Series
from bestofk.ingest.tables.table import Table, rows_by

_Z95 = 1.959964
_FEWEST_ITEMS = 20
_COUNT = rf"(\d{{1,4}}|{'|'.join(NUMBER_WORDS)})"
_PLAIN = Cell(0)
_SPREADS = ("stderr", "sd", "spread")
_INTERVAL_LEVEL = re.compile(rf"{LEVEL.pattern}(?= (?:\w+ )?{words.expression('interval')}\b)")
_MEANINGS = {
    "ci95": ("interval", "half a 95% interval"),
    "se": ("stderr", "a standard error"),
    "sd": ("sd", "a standard deviation over runs"),
    # Many write "variance" for an SD.
    "variance": ("plus_variance", "a variance or an SD over runs, whichever is wider"),
}


class ScoreReader:
    """Reads cells by what the flags, the caption and the headers say of the table's spreads."""

    def __init__(self, table: Table, names: Sequence[str]) -> None:
        """`names` has each row's candidate."""
        self.table, self.names = table, names
        self.repeats = table.having(*REPEATS)
        titles = (
            one.title for one in table.columns if re.search(r"[±(\[]", one.title) and one.is_numeric
        )
        text, given = " ".join([table.caption, *titles]), table.options.plus_minus
        said = (meaning for meaning, (entry, _) in _MEANINGS.items() if words.mentions(entry, text))
        self.stated: str | None = given or next(said, None)
        is_rating = table.is_board and table.headed("with_interval")
        self.meaning = self.stated or ("ci95" if is_rating else "sd")
        # The best of 40 runs is no mean of them.
        of_means = words.pattern("best_of").sub("", words.words(text))
        self.over_runs = not given and words.mentions("runs", of_means)
        self.run_count, self.folds = _run_count(of_means), _fold_count(of_means)
        beside = " ".join(one.title for one in table.having(*_SPREADS, "run_count"))
        self.folds = self.folds or _fold_count(words.words(beside))
        self.are_folds = words.mentions("of_folds", beside)
        level = None if given else _INTERVAL_LEVEL.search(words.words(text))
        self.level = int(level[0]) if level else 95
        self.are_ranges = self.stated != "ci95" and words.mentions("run_range", text)

    def read(self, series: Series) -> list[Score]:
        if bounds := [
            self.names[row]
            for row, cell in series.cells.items()
            if re.search("[<>≤≥~≈∼]", cell.marks)
        ]:
            self.table.warn(
                f"On {series.task.name!r}, a bound or an approximation was read as the score of "
                f"{name_some(bounds, 3)}."
            )
        if "sd" in series.beside and _is_over_items(series, series.beside["sd"]):
            self.table.guess(
                "The SD is that of 0s and 1s over items, not over runs, so it was left out."
            )
            del series.beside["sd"]
        if not (self.table.options.plus_minus or self.table.in_paper) and _has_fractions(series):
            message = f"The spreads of {series.task.name!r} look like fractions, not percentages."
            self.table.guess(message, "--plus-minus", close_call=True)
        scores = list(self._each_cell(series))
        if not self.repeats:
            return scores
        return [
            self._mean_of(series, {int(series.rows[place]): scores[place] for place in places})
            for places in rows_by(score.candidate for score in scores).values()
        ]

    def _each_cell(self, series: Series) -> Iterator[Score]:
        task, asides = series.task, self._asides_are_spreads(series)
        cells = (one.tolist() for one in (series.rows, series.values, series.digits[series.rows]))
        for row, value, digits in zip(*cells, strict=True):
            cell = series.printed.get(row, _PLAIN)
            is_exact = digits == UNROUNDED or (digits == EXACT_DIGITS and cell.n)
            score = Score(
                self.names[row], task.name, task.metric, value,
                n=cell.n or task.n,
                run_count=cell.run_count or self.run_count,
                decimals=None if is_exact else digits,
                bold=cell.bold,
                cell=series.column.locate(row) if self.table.grid.typeset else None,
            )  # fmt: skip
            if series.singles:
                score = _with_singles(score, series, row)
            if series.beside or cell.spread or cell.aside or cell.interval:
                score = self._with_noise(score, _in_row(series.beside, row), cell, asides)
            if (score.sd or score.stderr) and not (score.folds or self.repeats):
                score = self._over_folds(score)
            yield score

    def _over_folds(self, score: Score) -> Score:
        splits = score.run_count or self.folds or 1
        folds = likely_folds(self.folds or splits * self.are_folds)
        if min(folds, splits) < 2:
            return score
        self.table.guess(WIDENED.message)
        return widened(replace(score, run_count=splits), splits, folds)

    def _asides_are_spreads(self, series: Series) -> bool:
        """A number in brackets may also be a rank, a gain or a second score."""
        cells = [cell for cell in series.cells.values() if cell.aside is not None]
        if not cells or self.stated:
            return True
        asides = [cell.aside or 0.0 for cell in cells]
        is_small = fmean(asides) < 0.25 * fmean(abs(cell.value) for cell in cells)
        are_gains = re.search(words.expression("aside"), self.table.caption.lower())
        if is_small and not (all(map(float.is_integer, asides)) or are_gains):
            return True
        self.table.guess("Numbers in brackets after a score were left out.", "--plus-minus")
        return False

    def _with_noise(
        self, score: Score, beside: dict[str, float], cell: Cell, asides: bool
    ) -> Score:
        score = replace(
            score,
            stderr=beside.get("stderr") or None,
            n=int(beside.get("n", 0)) or score.n,
            sd=score.sd or beside.get("sd") or None,
            run_count=len(score.runs) or int(beside.get("run_count", 0)) or score.run_count,
        )
        if spread := cell.spread or beside.get("spread") or (cell.aside if asides else None):
            source = "" if self.stated else ", though the table does not say so"
            self.table.guess(
                f"The spread after a score was read as {_MEANINGS[self.meaning][1]}{source}.",
                "--plus-minus",
            )
            if self.meaning == "ci95":
                spread = self._at_95(spread)
                score = replace(score, interval=(score.value - spread, score.value + spread))
            return self._with_spread(score, spread, self.meaning)
        low, high = beside.get("low"), beside.get("high")
        if cell.interval and self.are_ranges:
            self.table.warn("A range after a score is no confidence interval, and was left out.")
        elif cell.interval:
            low, high = (self._at_95(end, score.value) for end in cell.interval)
        if low is None or high is None or low >= high:
            return score
        self.table.guess("Intervals were read as 95% confidence intervals.")
        score = replace(score, interval=(low, high))
        return score if score.stderr else self._with_spread(score, (high - low) / 2, "ci95")

    def _at_95(self, end: float, centre: float = 0.0) -> float:
        if self.level == 95:
            return end
        self.table.guess(
            f"Intervals were converted from {self.level}% to 95%, as for a normal error."
        )
        return centre + (end - centre) * widening(self.level)

    def _with_spread(self, score: Score, spread: float, meaning: str) -> Score:
        if meaning == "sd":
            return replace(score, sd=spread)
        if meaning == "variance":
            return replace(score, sd=max(spread, math.sqrt(spread)))
        count = score.run_count or 1
        if meaning == "ci95":
            spread /= _t95(count) if self.over_runs and count > 1 else _Z95
        if self.over_runs:
            # The error of a mean over runs. With their number unknown, it counts as one run's SD.
            return replace(score, sd=spread * math.sqrt(count))
        return replace(score, stderr=spread)

    def _mean_of(self, series: Series, runs: dict[int, Score]) -> Score:
        """One candidate's score, from those in the rows of its runs."""
        first, *others = runs.values()
        if not others:
            return first
        observed = [
            Observation(score.value, **{one.role: one.texts[row] for one in self.repeats})
            for row, score in runs.items()
        ]
        mean = replace(mean_score(first.candidate, first.task_key, observed), cell=first.cell)
        sizes = [score.n for score in runs.values() if score.n]
        if mean.folds and "n" in series.beside:
            return replace(mean, n=sum(sizes) // max(len(set(mean.repeat_labels)), 1) or None)
        errors = [score.stderr for score in runs.values() if score.stderr]
        return replace(mean, stderr=fmean(errors) if errors else None, n=min(sizes, default=None))


def _run_count(text: str) -> int | None:
    count = re.search(
        rf"\b{_COUNT} (?:{words.expression('before_runs')} )*{words.expression('runs')}\b", text
    )
    return (NUMBER_WORDS.get(count[1]) or int(count[1]) or None) if count else None


def _fold_count(text: str) -> int | None:
    """The folds behind the scores. Beside a number of seeds, they may only have done the tuning."""
    found = re.search(rf"\b{_COUNT} ?{words.expression('some_folds')}\b", text)
    # Folds that were repeated an unknown number of times leave the count to the user.
    if not found or words.mentions("tuning" if _run_count(text) else "repeated", text):
        return None
    return NUMBER_WORDS.get(found[1]) or int(found[1])


def _in_row(columns: dict[str, Floats], row: int) -> dict[str, float]:
    return {key: float(one[row]) for key, one in columns.items() if not math.isnan(one[row])}


def _with_singles(score: Score, series: Series, row: int) -> Score:
    """The score as printed, with the runs or folds behind it."""
    field = "fold" if series.single_role == "one_fold" else "run"
    singles = _in_row(series.singles, row).items()
    if not (observed := [Observation(value, **{field: label}) for label, value in singles]):
        return score
    mean = mean_score(score.candidate, score.task_key, observed)
    return replace(
        mean,
        value=score.value,
        n=score.n,
        decimals=score.decimals,
        bold=score.bold,
        cell=score.cell,
    )


def _is_over_items(series: Series, sds: Floats) -> bool:
    full = 100 if series.values.max() > 1 else 1
    variances = np.nan_to_num(sds[series.rows]) ** 2
    return bool(
        variances.any()
        and np.allclose(variances, series.values * (full - series.values), rtol=0.04)
    )


def _has_fractions(series: Series) -> bool:
    """As in `71.5 ± 0.032`: the digits that the spread had before the score became a percentage."""
    beside = [one[series.rows] for key, one in series.beside.items() if key in _SPREADS]
    spreads = np.concatenate([[cell.spread or 0 for cell in series.cells.values()], *beside])
    spreads = spreads[spreads > 0]
    if not spreads.size or spreads.max() >= 0.1:
        return False
    values, known = series.values, resolve(series.task, series.values)
    digits = next((one for one in range(1, 7) if (values.round(one) == values).all()), UNROUNDED)
    is_finer = digits < UNROUNDED and bool((spreads.round(digits + 1) != spreads).any())
    # As a fraction, the 0.035 beside 99.2 would be the error of a mere handful of items.
    are_enough = np.mean(values * (100 - values)) >= _FEWEST_ITEMS * (100 * spreads.mean()) ** 2
    return (
        is_finer and bool(are_enough) and known.binomial_bounds and known.scale.value == "percent"
    )


def _t95(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 0.975))
