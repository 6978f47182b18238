"""The number of items behind a column, and the signs that a benchmark's usual one is too many."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from bestofk.data.names import fold
from bestofk.data.records import FULL_MARKS, Candidate, Floats, Resolved, Task
from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import (
    Benchmark,
    Mention,
    benchmark_in,
    find_benchmark,
    unexplained,
)
from bestofk.data.vocabulary.resolver.scale import scale_of

# How seldom a whole set's scores may all fall on a smaller set's steps by chance.
_COINCIDENCE = 1e-4

# A size, and its other readings if it is in doubt.
_Size = tuple[Resolved[int], tuple[int, ...]]


def parts_scored(rows: Sequence[Candidate]) -> tuple[set[str], dict[str, int]]:
    """What the rows' settings say was scored, in words such as `limit 100` or `anatomy`.

    Where only some rows speak of a sample, and each counts it, their counts come instead.
    """
    said = {row.name: own for row in rows if (own := _parts(row.attributes.items()))}
    counts = {name: min(map(_count, own)) for name, own in said.items()}
    if len(said) < len(rows) and all(counts.values()):
        return set(), counts
    return set().union(*said.values()), {}


def _parts(settings: Iterable[tuple[str, str]]) -> set[str]:
    parts: set[str] = set()
    for label, value in settings:
        if words.says("part_of_a_set", label):
            parts |= set() if words.says("whole_set", value) else set(unexplained(value).split())
        elif words.says("item_limit", label):
            # lm-eval takes a limit under 1 for a share of the items.
            is_small = re.fullmatch(r"0?\.\d*[1-9]\d*|[1-9](?:\.0)?", value) and value != "1.0"
            parts |= {"few"} if is_small else _samples_in(f"limit {value.removesuffix('.0')}")
        elif " " in value:
            parts |= _samples_in(value)
    return parts


def _samples_in(text: str) -> set[str]:
    return {one for one in words.about_size(text) if words.says("subsampled", one)}


def _count(phrase: str) -> int:
    """A bare number, as in `subset = 2024`, is a name."""
    return int(re.sub(r"\D", "", phrase)[:18] or 0) if " " in phrase else 0


def resolve_size(
    task: Task,
    mention: Mention | None,
    given: int | None,
    values: ArrayLike,
    context: str,
    parts: Collection[str],
) -> tuple[Resolved[int] | None, tuple[int, ...]]:
    """The size, and its other readings if it is in doubt."""
    if given is not None:
        return Resolved(given, "reported"), ()
    if task.n is not None and task.n_basis != "assumed":
        items = (
            mention.benchmark.n
            if mention and not (mention.variant or mention.ambiguous)
            else task.n
        )
        if task.n % items or task.n < 3 * items:
            return Resolved(task.n, task.n_basis), ()
        reason = f"{task.name} has {items:,} items, so an n of {task.n:,} may count repeated tries."
        return Resolved(task.n, task.n_basis, reason, sure=False), (items,)
    looked_up = None
    if mention and not mention.variant and task.split != "train":
        looked_up = _benchmark_size(task, mention, values, context, parts)
    looked_up = _size_in_header(task, looked_up)
    if task.n is not None and not (looked_up and looked_up[0].value == task.n):
        return Resolved(task.n, "assumed"), ()
    return looked_up or (None, ())


def _size_in_header(task: Task, usual: _Size | None) -> _Size | None:
    """`(100 samples)` may also count the answers drawn for each item, or the training examples."""
    header = " ".join([task.name, *task.headers])
    counted = re.search(words.expression("header_count"), header, re.I)
    if not counted or not (n := _count(counted[0])):
        return usual
    is_plain, is_round = words.mentions("counted_items", counted[0]), n % 50 == 0
    reason = f"The {n:,} in the header {task.name!r} may not count its test items."
    if usual is None:
        size = Resolved(n, "reported") if is_plain else Resolved(n, "assumed", reason, sure=False)
        return (size, ()) if is_plain or is_round else None
    size, others = usual
    if n > size.value or not (is_plain or (n <= min(others, default=n) and (size.sure or others))):
        return usual
    if is_plain or is_round:
        return Resolved(n, "reported"), ()
    return Resolved(size.value, "assumed", reason, sure=False), (n,)


def _shares(values: ArrayLike) -> Floats:
    distinct: Floats = np.unique(np.asarray(values, dtype=float))
    return distinct / FULL_MARKS.get(scale_of(values), 1.0)


def _are_shares_of(values: ArrayLike, n: int) -> bool:
    counts = _shares(values) * n
    return bool(counts.size) and np.allclose(counts, counts.round(), rtol=0, atol=1e-6)


def _size_by_steps(values: ArrayLike, n: int) -> int | None:
    """The fewest items that give every score, where neither chance nor rounding explains them."""
    shares = [one for one in _shares(values)[:50] if 0 < one < 1]
    fewest = math.lcm(*(Fraction(one).limit_denominator(n).denominator for one in shares))
    # Whole percentages are more often rounded than counted.
    if 2 * fewest > n or 100 % fewest == 0 or not _are_shares_of(values, fewest):
        return None
    printed = next((10**digits for digits in range(3, 6) if 10**digits % fewest == 0), n)
    return fewest if (fewest / min(printed, n)) ** len(shares) < _COINCIDENCE else None


def _sizes_in(text: str, n: int) -> set[int]:
    """Round numbers of test items, as a sample has them, but for a named benchmark's own."""
    counts = {one for one in map(_count, words.about_size(text)) if 0 < one < n}
    is_shared = not counts or words.mentions("of_several", text)
    named = filter(None, map(find_benchmark, [] if is_shared else text.split()))
    counts -= {size.n for one in named for size in one.sizes}
    return {one for one in counts if one % 10 == 0}


def _without_others(caption: str, benchmark: Benchmark) -> str:
    """Without the clauses that are plainly about another benchmark."""
    if not words.mentions("about_size", caption) or words.mentions("of_several", caption):
        return caption
    own = set(map(fold, benchmark.spellings))

    def is_kept(clause: str) -> bool:
        other = benchmark_in(clause)
        if not other or other.ambiguous or words.mentions("source_of_a_model", clause):
            return True
        return any(name in fold(clause) or fold(other.benchmark.name) in name for name in own)

    return ". ".join(filter(is_kept, re.split(r"[.;,] ", caption)))


def _benchmark_size(
    task: Task, mention: Mention, values: ArrayLike, context: str, parts: Collection[str]
) -> _Size:
    header = " ".join((task.name, task.metric, *task.headers))
    said = [
        split
        for split in ("validation", "test")
        if re.search(rf"(?<![a-z]){words.expression(f'{split}_set')}(?![a-z])", header, re.I)
    ]
    split = task.split or (said[0] if len(said) == 1 else None)
    benchmark = mention.benchmark
    on_split = [size for size in benchmark.sizes if size.split == split]
    sizes = [size for size in on_split or benchmark.sizes if size.usual] or on_split
    size = sizes[0]
    # A subset of 500 is often printed under the whole set's name, and shows in the scores' steps.
    subsets = [
        one for one in benchmark.sizes if one.split == size.split and _are_shares_of(values, one.n)
    ]
    others = {one.n for one in (*sizes, *subsets)} | {one.n for one in mention.others}
    others -= {size.n}
    reason = f"The {size.split} set of {benchmark.name} has {size.n:,} items"
    doubt, caption = "", _without_others(context, benchmark)
    # `subset = Verified` takes nothing from SWE-bench Verified, nor does a limit above its size.
    samples = {*parts, *_samples_in(f"{header} {caption}")} - {*words.words(header).split()}
    if any(_count(one) < size.n for one in samples):
        doubt, others = "only a sample of them may have been scored", set()
    elif stated := _sizes_in(caption, size.n) - others:
        doubt, others = f"the source speaks of {min(stated):,}", others | stated
    elif (by_steps := _size_by_steps(values, size.n)) and by_steps not in others:
        doubt, others = f"every score is a whole count out of {by_steps:,}", others | {by_steps}
    elif others:
        doubt = f"{task.name!r} may also mean {' or '.join(f'{n:,}' for n in sorted(others))}"
    elif mention.ambiguous:
        doubt = f"{task.name!r} is also used for other sets"
    elif split and not on_split:
        doubt = f"this column is on the {split} set"
    elif task.metric != task.name and (rest := unexplained(task.metric.split(",")[0], context)):
        doubt = f"{rest!r} may be a part of it"
    reason += f", but {doubt}." if doubt else "."
    return Resolved(size.n, "assumed", reason, sure=not doubt), tuple(sorted(others))
