"""Folds share training rows, so they differ less than runs would (Nadeau and Bengio 2003)."""

from dataclasses import replace

from bestofk.data.records import Guess, Score

# What a reader says where it has done the widening, so that nobody does it again.
WIDENED = Guess("Spreads over folds were widened, as folds share their training rows.")
# More unlabelled splits than this are seldom one partition. They are taken as repeats of five
# folds, which overlap more.
_MOST_PLAIN_FOLDS, _REPEATED_FOLDS = 10, 5


def likely_folds(splits: int) -> int:
    return splits if splits <= _MOST_PLAIN_FOLDS else _REPEATED_FOLDS


def variance_factor(splits: int, folds: int) -> float:
    """From the variance over splits to that of their mean: 1 / J + test rows / training rows."""
    return 1 / splits + 1 / (folds - 1)


def widened(score: Score, splits: int, folds: int) -> Score:
    """With the spread that as many independent runs would need, to leave their mean as unsure."""
    wider = (splits * variance_factor(splits, folds)) ** 0.5
    return replace(
        score, sd=score.sd and score.sd * wider, stderr=score.stderr and score.stderr * wider
    )
