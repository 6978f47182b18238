"""A claim with no table, from the few figures that a person types."""

import re
from dataclasses import dataclass

from bestofk.data.errors import InputError
from bestofk.data.records import FULL_MARKS, Scale
from bestofk.data.vocabulary.resolver import scales_of_typed


@dataclass(frozen=True)
class TypedScores:
    """A score and its baseline in the same units: the score's."""

    score: float
    baseline: float | None
    scale: Scale | None


def split_spread(text: str, field: str) -> tuple[str, float | None]:
    """`81.2 ± 0.4` as the score's text and its SD."""
    score, *spread = re.split(r"±|\+/?-", text, maxsplit=1)
    return score, read_figure(spread[0], field)[0] if spread else None


def printed_decimals(score: str, baseline: str | None) -> int | None:
    """Two figures typed to the same decimal place were copied as rounded; others may be exact."""
    places = {
        len(found[1]) if (found := re.fullmatch(r"\s*-?\d*[.,](\d+)\s*%?\s*", text)) else None
        for text in (score, baseline or "")
    }
    return places.pop() if len(places) == 1 else None


def read_figure(text: str, field: str) -> tuple[float, bool]:
    """A typed number, and whether a percent sign follows it."""
    digits = text.strip().removesuffix("%").strip()
    whole, comma, decimals = digits.partition(",")
    # 95,6 is a decimal comma; 1,234 could be a thousands mark, and is refused.
    if comma and (len(decimals) != 3 or whole == "0"):
        digits = f"{whole}.{decimals}"
    try:
        value = float(digits)
    except ValueError:
        value = float("nan")
    if not abs(value) < float("inf"):
        raise InputError(
            f"The {field} {text!r} is not a number. Write it as 95.6, 95.6% or 0.956.", field=field
        )
    return value, text.strip().endswith("%")


def read_scores(score: str, baseline: str | None, *, counted: bool) -> TypedScores:
    """`0.956`, `95.6` and `95.6%` mean the same where scores are shares of items (`counted`)."""
    value, percent = read_figure(score, "score")
    other, other_percent = read_figure(baseline, "baseline") if baseline else (None, False)
    if not (counted or percent or other_percent):
        return TypedScores(value, other, None)
    for field, one in (("score", value), ("baseline", other)):
        if one is not None and not 0 <= one <= 100:
            raise InputError(
                f"The {field} {one:g} is outside 0 to 100%, so it is no share of items. For "
                "another kind of score, give its standard error with --se instead of --n.",
                field=field,
            )
    if other is None:
        return TypedScores(value, None, *scales_of_typed([(value, percent)]))
    scale, other_scale = scales_of_typed([(value, percent), (other, other_percent)])
    if scale != other_scale and not counted:
        raise InputError(
            f"The score is {score} and the baseline {baseline}, so the unit of the noise is "
            "unclear. Give all three as percentages, or all as fractions.",
            field="baseline",
        )
    converted = round(other * FULL_MARKS[scale] / FULL_MARKS[other_scale], 12)
    return TypedScores(value, other if scale == other_scale else converted, scale)
