"""What a metric's name says about its direction, its scale and whether it is a share of items."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import resources
from typing import Literal

from bestofk.data.records import UNNAMED_METRIC
from bestofk.data.vocabulary import words

NoiseKind = Literal["share", "mean", "other"]


@dataclass(frozen=True)
class MetricKind:
    """An entry of `metrics.toml`, which explains the fields. `span` is its range in percent."""

    name: str = ""
    lower_is_better: bool | None = None
    noise: NoiseKind | None = None
    span: tuple[float, float] | None = None
    unbounded: bool = False
    everyday: bool = False

    @property
    def proportion(self) -> bool | None:
        return None if self.noise is None else self.noise == "share"


ANY_SHARE = (0.0, 100.0)
_AT = r"(?: ?@ ?(?:\d+|k)| at \d+)"
# A split's name may be glued on, as in `valLoss` and `mAPval`.
_SPLIT = "(?:train|val|test|eval)?"
_SEPARATORS = str.maketrans("_-./,:", "      ")


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])(?:{pattern.replace('<at>', _AT)})(?![a-z0-9])")


@cache
def _kinds() -> list[tuple[MetricKind, re.Pattern[str], re.Pattern[str] | None]]:
    text = resources.files(__package__).joinpath("metrics.toml").read_text("utf-8")
    kinds = []
    for name, entry in tomllib.loads(text).items():
        unbounded = entry.get("range") == "unbounded"
        kind = MetricKind(
            name,
            lower_is_better={"lower": True, "higher": False}.get(entry.get("better")),
            noise="other" if unbounded else entry.get("noise"),
            span=None if unbounded else tuple(entry.get("range", ())) or None,
            unbounded=unbounded,
            everyday=entry.get("everyday", False),
        )
        beside = _whole_words(entry["beside"]) if "beside" in entry else None
        kinds.append((kind, _whole_words(f"{_SPLIT}(?:{entry['match']}){_SPLIT}"), beside))
    return kinds


def _spaced(name: str) -> str:
    """Lower case with spaces between words, at the same offsets as `name`."""
    # İ is the one letter whose lower case is longer.
    return name.replace("İ", "i").lower().translate(_SEPARATORS)


@lru_cache(maxsize=64)
def _kinds_beside(context: str) -> list[tuple[MetricKind, re.Pattern[str]]]:
    spaced = _spaced(context)
    return [(kind, own) for kind, own, beside in _kinds() if not beside or beside.search(spaced)]


@lru_cache(maxsize=4096)
def metric_kind(name: str, context: str = "") -> MetricKind | None:
    """The kind of metric that a name such as `eval_loss` or `Top-1 (%)` stands for.

    `context` is the caption and the other headers, which settle abbreviations such as MR.
    """
    if name in ("", UNNAMED_METRIC):
        return None  # Compiling every pattern takes longer than reading most files.
    spaced = _spaced(name)
    matches = (
        (kind, found) for kind, own in _kinds_beside(context) if (found := own.search(spaced))
    )
    kind, found = next(matches, (None, None))
    if kind is None or found is None:
        return None
    kind, start, end = _subject(name, context) or (kind, *found.span())
    before, after = name[:start], name[end:]
    if _is_altered(before, after):
        lower = kind.lower_is_better
        is_kept = re.match(words.expression("keeps_lower" if lower else "keeps_higher"), after)
        lower = lower if is_kept and not _is_altered(before, "") else None
        return MetricKind(kind.name, lower, noise="other", everyday=kind.everyday)
    if kind.lower_is_better and re.search(r"\bneg(?:ative)?\b", spaced):
        # scikit-learn negates a loss so that higher is better; a negative likelihood is a loss.
        return replace(kind, lower_is_better="likelihood" in spaced)
    return kind


def _subject(name: str, context: str) -> tuple[MetricKind, int, int] | None:
    """Of metrics that point opposite ways, the one measured: TPR in `TPR at 1% FPR`, but AUROC in
    `error detection AUROC`. None leaves it to the order of the entries.
    """
    mentions, spaced = metric_mentions(name, context), _spaced(name)
    if not mentions[1:]:
        return None
    (first, start, end), (last, later, stop) = mentions[0], mentions[-1]
    if {first.lower_is_better, last.lower_is_better} != {True, False}:
        return None
    # A cut-off such as @1 is part of the first name.
    if re.search(words.expression("condition"), spaced[end if last.everyday else start : later]):
        return mentions[0]
    # `dice loss`, `loss dice`, `RMSE return` and `error top-1` are all errors.
    is_qualifier = last.name == "return" or re.search(r"\(|top ?\d$", spaced[end:stop])
    if last.lower_is_better or first.name == "loss" or is_qualifier:
        return None
    if first.everyday and spaced[end:later].strip():
        return mentions[-1]
    return MetricKind(first.name, noise="other", everyday=first.everyday), start, end


def _is_altered(before: str, after: str) -> bool:
    """`1 - WER` and `accuracy drop` have neither the direction nor the noise of their metric."""
    return bool(
        re.search(f"{words.expression('alters_before')}$", before)
        or re.match(words.expression("alters_after"), after)
    )


@lru_cache(maxsize=4096)
def metric_mentions(text: str, context: str = "") -> Sequence[tuple[MetricKind, int, int]]:
    """Each metric named in a text with its start and end, in reading order."""
    spaced = _spaced(text)
    found = []
    for kind, pattern in _kinds_beside(context):
        if pattern.search(spaced):
            found += [(kind, *match.span()) for match in pattern.finditer(spaced)]
            spaced = pattern.sub(lambda match: "\0" * len(match[0]), spaced)
    return tuple(sorted(found, key=lambda mention: mention[1]))
