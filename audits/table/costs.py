"""The column of a table that gives each candidate's cost: a price, a size or a time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bestofk.audits.evidence.contest import Costs
from bestofk.data.errors import InputError, name_some
from bestofk.data.names import find_name
from bestofk.data.records import FULL_MARKS, Results

_AMOUNT = re.compile(
    r"[~≈]?\s*(?P<before>[$€£¥]?)\s*(?P<number>[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)\s*(?P<unit>\D*)"
)
_SAMPLED = 200
_WRITTEN_OUT = 1e5
_UNROUNDED = re.compile(r"\d+\.\d{7,}(?![\deE])")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
# Each suffix as a multiple of a base unit, so that a column may mix 350M with 7B.
_MULTIPLES: dict[str, tuple[float, str]] = {
    **{letter: (1000.0**power, "") for power, letter in enumerate("kmbt", 1)},
    "g": (1e9, ""),
    **{f"{letter}b": (1000.0**power, "bytes") for power, letter in enumerate("kmgt", 1)},
    "ms": (1e-3, "s"),
    "s": (1, "s"),
    "sec": (1, "s"),
    "min": (60, "s"),
    "h": (3600, "s"),
}


def cost_columns(results: Results) -> list[str]:
    """Those that could be a cost: settings with amounts in them, and scores that are no shares."""
    cells = (cell for one in results.candidates[:_SAMPLED] for cell in one.attributes.items())
    scores = [task.name for task in results.tasks if task.scale not in FULL_MARKS]
    settings = [title for title, text in cells if _amount(text)]
    return list(dict.fromkeys(settings + scores * (len(results.tasks) > 1)))


def part_off_costs(results: Results, column: str) -> tuple[Results, str, dict[str, str]]:
    """The results without that column among their scores, its own title, and its cells."""
    settings = dict.fromkeys(title for one in results.candidates for title in one.attributes)
    scores = dict.fromkeys(title for task in results.tasks for title in task.key)
    title = find_name(column, list(settings | scores), "cost column", field="cost")
    if title in settings:
        return (
            results,
            title,
            {one.name: one.attributes.get(title, "") for one in results.candidates},
        )
    keys = [task.key for task in results.tasks if title in task.key]
    if len(keys) > 1 or len(results.tasks) == 1:
        cause = f"stands over {len(keys)} columns" if len(keys) > 1 else "is the only score"
        raise InputError(f"{title!r} {cause}, so it cannot be the cost (--cost).", field="cost")
    cells = {one.candidate: f"{one.value:.6g}" for one in results.scores if one.task_key in keys}
    rest = replace(
        results,
        tasks=tuple(task for task in results.tasks if task.key not in keys),
        scores=tuple(one for one in results.scores if one.task_key not in keys),
    )
    return rest, title, cells


def read_costs(title: str, cells: Sequence[str]) -> Costs:
    """A cell that is no amount, or is in another unit than most, costs only that cell."""
    texts = [cell.strip() for cell in cells]
    digits = (found["number"] for text in texts if (found := _AMOUNT.fullmatch(text)))
    comma = any("," in one and not _THOUSANDS.fullmatch(one) for one in digits)
    amounts = [_amount(text, comma) for text in texts]
    units = Counter(one.unit for one in amounts if one and one.unit)
    usual = max(units, key=units.__getitem__, default="")
    # Among 7B and 350 ms, a bare 13 could mean anything.
    scaled = any(one and one.suffix in _MULTIPLES.keys() - {"k"} for one in amounts)

    def value(one: _Amount | None) -> float:
        if one is None or (scaled and not one.suffix and one.value < _WRITTEN_OUT):
            return np.nan
        return one.value if one.unit == usual or not (one.unit or one.suffix) else np.nan

    values = np.array([value(one) for one in amounts])
    words = [text for text, one in zip(texts, amounts, strict=True) if not one and len(text) > 3]
    if not (values > 0).any() or len(words) > np.count_nonzero(values >= 0):
        examples = name_some(list(dict.fromkeys(filter(None, words or texts)))[:3]) or "nothing"
        raise InputError(
            f"The column {title!r} holds {examples}, and a cost is a number above 0, such as 1.2, "
            "$1.20 or 7B. Name another column (--cost).",
            field="cost",
        )
    printed = (_UNROUNDED.sub(lambda long: f"{float(long[0]):.5g}", text) for text in texts)
    return Costs(title, values, tuple(printed))


class _Amount(NamedTuple):
    """`value` is in the base `unit`, such as seconds, of which `suffix` was a multiple."""

    value: float
    unit: str
    suffix: str


def _amount(text: str, decimal_comma: bool = False) -> _Amount | None:
    found = _AMOUNT.fullmatch(text.strip("*†‡ "))
    if found is None:
        return None
    digits, suffix = found["number"], found["unit"].casefold()
    if decimal_comma and "," in digits:
        digits = digits.replace(".", "").replace(",", ".")
    try:
        number = float(digits.replace(",", ""))
    except ValueError:
        return None
    multiple, unit = _MULTIPLES.get(suffix, (1.0, suffix))
    return _Amount(number * multiple, found["before"] + unit, suffix) if number < np.inf else None
