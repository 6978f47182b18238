"""What a run hands back: its figures, and claims as the files that a user would have."""

import csv
import gzip
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bestofk.data.claims import Claim
from bestofk.data.experiments.result import Curve, Expectation, SearchRow


@dataclass(frozen=True)
class CaseFiles:
    """`files` holds the claim's tables and checkpoints, by their paths relative to it."""

    claim: Claim
    files: Mapping[str, bytes]


@dataclass(frozen=True)
class ExperimentRun:
    """`published_claims` are bundled cases that belong to the experiment and are not made by it."""

    design: str
    rows: tuple[SearchRow, ...]
    outcomes: tuple[Expectation, ...]
    cases: tuple[CaseFiles, ...]
    curves: tuple[Curve, ...] = ()
    published_claims: tuple[str, ...] = ()


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()


def compressed(content: bytes) -> bytes:
    """With no time stamp, so that one seed always gives the same bytes."""
    return gzip.compress(content, mtime=0)


def item_table(task: str, items: Sequence[str], correct: Mapping[str, NDArray[np.bool_]]) -> bytes:
    """Compressed CSV with a row for each item and a column of 0 or 1 for each candidate."""
    marks = zip(items, *correct.values(), strict=True)
    rows = ([item, task, *map(int, rest)] for item, *rest in marks)
    return compressed(csv_bytes(["item", "task", *correct], rows))
