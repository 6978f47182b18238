"""A column of dates, however people and spreadsheets wrote it."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dateutil import parser

from bestofk.data.errors import name_some

_WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY_AND_MONTH = re.compile(_WEEKDAY + r"(\d\d?)([./-]) ?(\d\d?)\2 ?(?:\d{4}|(?<!-)\d\d)\b")
_SPELLED_OUT = re.compile(r"\d{4}\D|.*[a-z]{3}", re.IGNORECASE)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


@dataclass(frozen=True)
class DateColumn:
    """Each moment in UTC; None for an empty cell, and for those that `problem` names."""

    moments: tuple[datetime | None, ...]
    problem: str | None = None

    @property
    def iso(self) -> tuple[str, ...]:
        """`2025-03-31`, followed by the time if there is one; empty where there is no date."""
        return tuple(
            moment.isoformat(timespec="seconds").removesuffix("T00:00:00") if moment else ""
            for moment in self.moments
        )

    @property
    def timestamps(self) -> list[str]:
        """As `iso`, but always with the whole time, as logs keep it."""
        return [moment.isoformat() if moment else "" for moment in self.moments]


def read_dates(written: Sequence[str]) -> DateColumn:
    """One date such as 25/03/2025 settles that days come first in the whole column."""
    texts = [text.strip() for text in written]
    pairs = {text: found for text in texts if (found := _DAY_AND_MONTH.match(text))}
    orders = {int(one[1]) > 12 for one in pairs.values() if max(int(one[1]), int(one[3])) > 12}
    if not orders and all(one[2] == "." for one in pairs.values()):
        orders = {True}  # Those who write dots put the day first.
    swappable = [
        text
        for text, one in pairs.items()
        if len(orders) != 1 and int(one[1]) != int(one[3]) and max(int(one[1]), int(one[3])) <= 12
    ]
    moments = dict.fromkeys(texts) | {
        text: _moment(text, day_first=text in pairs and orders == {True})
        for text in set(texts).difference(swappable)
    }
    problem = None
    if swappable:
        problem = f"In {name_some(swappable, 3)}, the day cannot be told from the month."
    elif unread := [text for text, one in moments.items() if not one and re.search(r"\w", text)]:
        problem = f"{name_some(unread, 3)} cannot be read as a date."
    return DateColumn(
        tuple(moments[text] for text in texts), problem and f"{problem} Write dates as 2025-03-31."
    )


def _moment(text: str, *, day_first: bool) -> datetime | None:
    with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
        if re.fullmatch(r"\d{5}(?:\.\d+)?|\d{10}(?:\d{3})?(?:\.\d+)?", text):
            return _from_number(float(text))
        # A split's column may hold a million of these, which dateutil would take minutes over.
        if re.fullmatch(r"\d{8}|\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.Z+-]+)?", text):
            return _in_utc(datetime.fromisoformat(text))
        if not (_DAY_AND_MONTH.match(text) or _SPELLED_OUT.match(text)):
            return None
        # The parser fills in what is left out, so a year or month must not depend on the filling.
        moment, other = (
            parser.parse(text, default=datetime(year, year, 1), dayfirst=day_first)
            for year in (1, 3)
        )
        if moment == other and re.search(r"\d{4}|\d\d?([./ -])\w+\1\d\d", text):
            return _in_utc(moment)
    return None


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _from_number(number: float) -> datetime | None:
    """Days as spreadsheets count them, or Unix time in seconds or milliseconds."""
    if number >= 1e9:
        seconds = number / 1000 if number > 1e11 else number
        return _in_utc(datetime.fromtimestamp(seconds, UTC))
    in_use = 30_000 < number < 80_000
    return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)) if in_use else None
