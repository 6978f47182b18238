"""Charts that check the method where the truth is known: the back-test and the experiments.

An experiment's error bars are one Monte Carlo standard error.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import get_args

from bestofk.app.views.charts import ACCENT, FAINT, GOOD, LUCK, MUTED, Chart, Mark, Series, Shape
from bestofk.audits.backtest.result import Backtest, Corpus
from bestofk.audits.selection.maxima import expected_max
from bestofk.data.experiments.result import Curve, Mean, SearchRow

_COUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_LOOKS: tuple[tuple[Shape, str], ...] = (
    ("circle", ACCENT),
    ("square", LUCK),
    ("diamond", GOOD),
    ("triangle", MUTED),
)
_CORPORA: dict[Corpus, tuple[str, Shape, str]] = {
    "boards": ("Estimate, boards", "circle", ACCENT),
    "searches": ("Estimate, searches", "triangle", LUCK),
    "hidden": ("Hidden test sets", "square", GOOD),
    "simulated": ("Simulated items", "ring", ACCENT),
}


def ceiling_chart() -> Chart:
    marks = [Mark(k, expected_max(k)) for k in _COUNTS]
    return Chart(
        description="The ceiling rises quickly with the first tries, then slowly.",
        x_title="Candidates tried (k)",
        y_title="Ceiling (standard errors)",
        series=[Series("", None, LUCK, marks, line="solid", filled=True)],
        log_x=True,
    )


def backtest_chart(backtest: Backtest, level: str, title: str) -> Chart:
    def marks(method: str, *corpora: Corpus) -> list[Mark]:
        return [
            Mark(one.realised, one.predicted[method], f"{one.name}, k = {one.k:,}")
            for one in backtest.cells
            if level in one.predicted and one.corpus in corpora
        ]

    realised = [cell.realised for cell in backtest.cells]
    exact = [Mark(end, end) for end in (min(0, *realised), max(realised))]
    return Chart(
        description=f"{title}: predicted against realised inflation.",
        x_title="Realised inflation (standard errors)",
        y_title="Predicted (standard errors)",
        series=[
            Series("", None, MUTED, exact, 4, "solid"),
            Series("The ceiling", "cross", FAINT, marks("ceiling", *get_args(Corpus)), 7),
            *(Series(*look, marks(level, corpus), 8) for corpus, look in _CORPORA.items()),
        ],
    )


def _span(mean: Mean, factor: float = 100) -> tuple[float, float]:
    error = mean.error or 0
    return factor * (mean.value - error), factor * (mean.value + error)


def _setting(row: SearchRow) -> Mark:
    label = f"{row.series}: k = {row.k:,} on {row.n:,} rows"
    realised, estimate = row.realised, row.estimate
    return Mark(100 * realised.value, 100 * estimate.value, label, _span(realised), _span(estimate))


def predicted_against_realised(groups: Mapping[str, Sequence[SearchRow]]) -> Chart:
    """A point for each setting in which there was a choice to make."""
    series = [
        Series(name, *look, [_setting(row) for row in rows if row.k > 1], 8)
        for (name, rows), look in zip(groups.items(), cycle(_LOOKS))
    ]
    reach = 1.05 * max([0, *(max(mark.x, mark.y) for one in series for mark in one.marks)])
    exact = Series("Exactly right", None, FAINT, [Mark(0, 0), Mark(reach, reach)], 4, "dash")
    return Chart(
        description="Our estimate of inflation against realised inflation",
        x_title="realised inflation (points)",
        y_title="our estimate (points)",
        series=[*series, exact],
    )


def scores_against_k(rows: Sequence[SearchRow]) -> Chart:
    reported = [Mark(row.k, 100 * row.reported.value) for row in rows]
    honest = [Mark(row.k, 100 * row.honest.value) for row in rows]
    return Chart(
        description=f"Reported and honest accuracy against k: {rows[0].series}",
        x_title="candidates tried (k)",
        y_title="accuracy (%)",
        series=[
            Series("Reported", "circle", LUCK, reported, 7, "solid"),
            Series("Honest", "square", ACCENT, honest, 7, "solid"),
        ],
        log_x=True,
        ticks=[row.k for row in rows],
    )


def curve_chart(curve: Curve) -> Chart:
    marks = [Mark(x, y.value, y_span=_span(y, 1)) for x, y in zip(curve.x, curve.y, strict=True)]
    series = [Series("", "circle", ACCENT, marks, 7, "solid")]
    return Chart(
        description=curve.title, x_title=curve.x_label, y_title=curve.y_label, series=series
    )
