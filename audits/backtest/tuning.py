"""Fitting the constants of `audits.selection.constants`, and testing them on boards left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from bestofk.audits.backtest.trials import TrialGroup
from bestofk.audits.selection.constants import Calibration

# Each level of evidence fits the constant that it adds to the level before. The top 5 of k adds
# none, and so checks them all.
_GRIDS: dict[str, tuple[str, tuple[Any, ...]]] = {
    "items": ("unblur", (1.0, 1.05, 1.1, 1.13, 1.16, 1.19, 1.22)),
    "table": ("likeness", (0.4, 0.425, 0.45, 0.475, 0.5, 0.525, 0.55, 0.6, 0.7, 0.85, 1.0)),
    "summary": ("apart", tuple(tenths / 10 for tenths in range(5, 31))),
}
_SUMMARY_TRIALS = 45


class Tuner:
    """Remembers each setting's error under each set of constants, which the folds share."""

    def __init__(self, settings: Sequence[TrialGroup], start: Calibration) -> None:
        self._settings, self._start = settings, start
        self._error = cache(_error)

    def fit(self, without: str | None = None) -> Calibration:
        """The constants with the least error on all but the family `without`."""
        settings = [setting for setting in self._settings if setting.family != without]
        best = self._start
        for level in _GRIDS:
            if usable := [one for one in settings if _tunes(one, level)]:
                best = self._descend(best, level, usable)
        return best

    def _descend(
        self, start: Calibration, level: str, settings: Sequence[TrialGroup]
    ) -> Calibration:
        """Step to a better neighbour on the grid until there is none."""
        # Simulated boards, however many, count for no more than the others do together.
        sizes = Counter(one.corpus for one in settings)

        def error(choice: Calibration) -> float:
            return sum(self._error(one, level, choice) / sizes[one.corpus] for one in settings)

        name, values = _GRIDS[level]
        place = values.index(getattr(start, name))
        near = [replace(start, **{name: one}) for one in values[max(place - 1, 0) : place + 2]]
        best = min([start, *near], key=error)
        return start if best == start else self._descend(best, level, settings)


def _tunes(setting: TrialGroup, level: str) -> bool:
    models = next(iter(setting.trials)).models
    if level == "summary":
        # A search's lone winner has a k that is a lower bound, and would teach too much luck.
        return "table" in models or setting.corpus == "simulated"
    # The other constants describe right and wrong answers. Graded scores only test them.
    graded = "items" in models and not models["items"].evidence.binomial_n
    return level in models and not graded


def _error(setting: TrialGroup, level: str, constants: Calibration) -> float:
    """The squared error, in SEs. On few boards its minimum is steadier than an absolute one's."""
    trials = list(setting.trials)
    # A summary's estimate hardly varies between splits, so a few of them do.
    some = trials[:_SUMMARY_TRIALS] if level == "summary" else trials
    predicted = sum(one.predict(level, constants) for one in some) / sum(one.se for one in some)
    return (predicted - sum(one.realised for one in trials) / sum(one.se for one in trials)) ** 2
