"""A chart as a description, which the dashboard draws with Plotly and reports with matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

INK, MUTED, FAINT, RULE = "#1b2430", "#5c6673", "#a9b1bb", "#e6e4de"
ACCENT, LUCK, LUCK_BAND, GOOD = "#1f4e79", "#b9812a", "#f4ead9", "#1c6b4c"

Shape = Literal[
    "circle", "ring", "square", "star", "diamond", "triangle", "cross", "tick", "level", "bar"
]
Line = Literal["solid", "dash", "dot", "steps"]

# Day 0 of a dated chart, as in matplotlib.
EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Mark:
    """A point, or a bar's row. It reaches along x over `span`, and `label` says what it is."""

    x: float
    y: float
    label: str = ""
    span: tuple[float, float] | None = None
    y_span: tuple[float, float] | None = None


@dataclass(frozen=True)
class Series:
    """Marks of one look: each a `shape`, or joined by a `line`, or both.

    One with no `name` stays out of the legend. `size` is in pixels, and a line has a quarter of it.
    """

    name: str
    shape: Shape | None
    colour: str
    marks: Sequence[Mark]
    size: int = 9
    line: Line | None = None
    filled: bool = False


@dataclass(frozen=True, kw_only=True)
class Chart:
    """With `rows`, y counts them from the top. `description` stands in for the picture.

    `line_at` is a value of x to draw a line at, dotted if the legend names it, and `band_at` one to
    shade. Where it is `dated`, x counts days from `EPOCH`. `ticks` are the values of x to label, if
    not round ones.
    """

    description: str
    x_title: str
    series: Sequence[Series]
    y_title: str = ""
    rows: Sequence[str] = ()
    log_x: bool = False
    dated: bool = False
    ticks: Sequence[float] = ()
    from_zero: bool = False
    line_at: float | None = None
    line_name: str = ""
    band_at: float | None = None
    note: str = ""
    kind: Literal["chart"] = "chart"

    def __hash__(self) -> int:
        return hash(self.description)

    @property
    def drawn(self) -> list[Series]:
        return [one for one in self.series if one.marks]


def shortened(name: str, longest: int) -> str:
    """One line that has lost its middle, as names tend to differ at their ends."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    half = longest // 2
    return name if len(name) <= longest else f"{name[: half - 1]}…{name[-half:]}"
