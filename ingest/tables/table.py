"""A table as it is being read: its columns, what each holds, and what to tell the user."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Literal, TypeVar

from bestofk.data.errors import InputError
from bestofk.data.markup import plain
from bestofk.data.names import fold
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.records import CellPlace
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import Cell, any_cell, holds_numbers, is_missing, is_number
from bestofk.ingest.tables.headings import Heading, read_headings
from bestofk.ingest.tables.notes import Notes

Path = tuple[str, ...]
Rows = Sequence[Sequence[str]]
Side = Literal["rows", "columns"]
Key = TypeVar("Key")

TICKS = "✓✔☑✅√●•\uf0fc"
_SAMPLE = 60
_DATE = re.compile(r"\b20\d\d[-/]\d\d?\b|\b[A-Z][a-z]{2,8}\.? (?:\d\d?, )?20\d\d$")


@dataclass(eq=False)
class Column:
    """`path` is the header from its group down to the column's own label.

    `locate` gives the place in the grid of a row's cell. While the rules vote, `role` is the one
    that leads. A column belongs to the last `table` that was made with it.
    """

    path: Path
    texts: Sequence[str]
    locate: Callable[[int], CellPlace] = lambda row: (row, 0)
    role: str = ""
    table: "Table" = field(init=False, repr=False)
    index: int = field(init=False)

    @cached_property
    def title(self) -> str:
        return " ".join(map(plain, self.path))

    @property
    def leaf(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def label(self) -> str:
        """What the user calls it."""
        return self.table.labels[self.index]

    @property
    def heading(self) -> Heading:
        return self.table.headings[self.index]

    def says(self, *entries: str) -> bool:
        return any(words.says(entry, self.leaf) for entry in entries)

    def place(self, row: int) -> str:
        named = f" ({name[:60]})" if (name := self.table.row_label(row)) else ""
        return f"{self.table.grid.place(self.locate(row)[0])}{named}, column {self.label!r}"

    def with_rows(self, kept: Sequence[int]) -> "Column":
        texts = [self.texts[row] for row in kept]
        return replace(self, texts=texts, locate=lambda row: self.locate(kept[row]))

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from top to bottom, however few rows have one."""
        filled = list(filter(None, self.texts))
        spaced = filled[:: 1 + len(filled) // _SAMPLE]
        return [text for text in spaced if not is_missing(text)] or [
            text for text in dict.fromkeys(filled) if not is_missing(text)
        ]

    @cached_property
    def cells(self) -> list[Cell]:
        return list(filter(None, map(any_cell, self.sample)))

    @cached_property
    def values(self) -> list[float]:
        return [cell.value for cell in self.cells]

    @cached_property
    def is_numeric(self) -> bool:
        return 0 < len(self.sample) <= 2 * sum(map(holds_numbers, self.sample))

    @cached_property
    def decimals(self) -> int:
        return max((cell.decimals or 0 for cell in self.cells), default=0)

    @cached_property
    def has_fractions(self) -> bool:
        return self.is_numeric and not all(map(float.is_integer, self.values))

    @property
    def typical(self) -> float:
        return median(self.values)

    @cached_property
    def variety(self) -> int:
        return len(set(self.texts) - {""})

    @cached_property
    def is_ticks(self) -> bool:
        marks = "".join(self.sample)
        return bool(set(marks) & set(f"{TICKS}❌")) and not marks.strip(f"{TICKS}❌○xX* ")

    @cached_property
    def is_dates(self) -> bool:
        return 0 < len(self.sample) <= 2 * sum(bool(_DATE.search(text)) for text in self.sample)

    @cached_property
    def is_statistics(self) -> bool:
        """Whether it lists `mean`, `std` and their like, as pandas does."""
        return {"mean", "std"} <= set(self.sample) and words.are_all("statistic", self.sample)

    @cached_property
    def filled(self) -> list[str]:
        """An empty label continues the one above it, unless spans are written out."""
        if any(upper and upper == lower for upper, lower in pairwise(self.texts)):
            return list(self.texts)
        return filled_down(self.texts)


@dataclass(eq=False, kw_only=True)
class Table(Notes):
    """`sections` has each row's heading, and `panels` which of several headers it stands under.

    `header_rows` and `candidates_in` say how the grid was printed. Tables that are made from
    this one add to the same notes.
    """

    grid: Grid
    options: ReadOptions
    columns: Sequence[Column]
    sections: Sequence[str]
    panels: Sequence[int] = ()
    caption: str = ""
    header_rows: int = 1
    candidates_in: Side | None = None

    def __post_init__(self) -> None:
        for index, column in enumerate(self.columns):
            column.table, column.index = self, index

    @property
    def height(self) -> int:
        return len(self.sections)

    @property
    def in_paper(self) -> bool:
        """Whether nobody can be asked to mend the table or to add a flag."""
        return self.grid.format in ("pdf", "html", "latex")

    @property
    def is_board(self) -> bool:
        """Whether it is no paper's table. A web page's is one, unless it has a number."""
        return not self.in_paper or (self.grid.format == "html" and not self.grid.label)

    @cached_property
    def labels(self) -> list[str]:
        return unique(one.title or f"column {one.index + 1}" for one in self.columns)

    @cached_property
    def context(self) -> str:
        """The words that settle what an abbreviation means."""
        leaves = {words.words(one.leaf) for one in self.columns[:40]}
        initials = "precision and recall" * ({"p", "r"} <= leaves)
        return " ".join(
            [self.caption, initials, *dict.fromkeys(one.title for one in self.columns[:40])]
        )

    @cached_property
    def headings(self) -> list[Heading]:
        paths = [one.path or (one.label,) for one in self.columns]
        return read_headings(paths, self.context, on_a_board=self.is_board)

    def having(self, *roles: str) -> list[Column]:
        return [one for one in self.columns if one.role in roles]

    def headed(self, *entries: str) -> list[Column]:
        return [one for one in self.columns if one.says(*entries)]

    def is_wanted(self, *names: str) -> bool:
        """Whether --metric picks a column that goes by one of these names."""
        wanted = self.options.metric
        return wanted is not None and fold(wanted) in map(fold, filter(None, names))

    def row(self, row: int) -> list[str]:
        return [column.texts[row] for column in self.columns]

    def row_label(self, row: int) -> str:
        named = [one for one in self.columns[:30] if one.says("candidate")]
        texts = (column.texts[row] for column in (*named, *self.columns[:3]))
        return next((plain(text) for text in texts if text and not is_number(text)), "")

    def with_rows(self, kept: Sequence[int]) -> "Table":
        if len(kept) == self.height:
            return self
        return replace(
            self,
            columns=[one.with_rows(kept) for one in self.columns],
            sections=[self.sections[row] for row in kept],
            panels=[self.panels[row] for row in kept],
        )

    def refusal(self, message: str, field: str | None = None) -> InputError:
        return InputError(f"{self.grid.place()}: {message}", field=field)


def filled_down(texts: Iterable[str]) -> list[str]:
    filled = [""]
    for text in texts:
        filled.append(filled[-1] if text in ("", '"', "〃") else text)
    return filled[1:]


def rows_by(keys: Iterable[Key]) -> dict[Key, list[int]]:
    """The positions at which each key stands."""
    rows: dict[Key, list[int]] = {}
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
    return rows


def unique(labels: Iterable[str], form: str = "{} ({})") -> list[str]:
    """Labels with (2), (3) and so on after those that repeat."""
    listed = list(labels)
    taken, seen = set(listed), Counter[str]()
    for index, label in enumerate(listed):
        seen[label] += 1
        if seen[label] > 1:
            while form.format(label, seen[label]) in taken:
                seen[label] += 1
            listed[index] = form.format(label, seen[label])
    return listed


def is_cited(text: str) -> bool:
    return bool(re.search(r"\[\d+[\],]|et al\b|[(,] ?(?:19|20)\d\d[a-z]?\)", text))
