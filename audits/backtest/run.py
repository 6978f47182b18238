"""The whole back-test."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from bestofk.audits.backtest.boards import ItemBoard, Peer, board_settings
from bestofk.audits.backtest.outcomes import TrialFigures, fit_reach
from bestofk.audits.backtest.result import Backtest, Corpus, GroupResult, score_methods
from bestofk.audits.backtest.searches import RecordedSearch, search_settings
from bestofk.audits.backtest.trials import TrialGroup
from bestofk.audits.backtest.tuning import Tuner
from bestofk.audits.selection.constants import BOARDS, SEARCHES, Calibration
from bestofk.data.errors import InputError
from bestofk.data.progress import Progress, no_progress

Step = TypeVar("Step")


def run_backtest(
    boards: Sequence[ItemBoard],
    searches: Mapping[str, Sequence[RecordedSearch]],
    *,
    more_boards: Sequence[Iterator[TrialGroup]] = (),
    splits: int = 200,
    seed: int = 0,
    tune: bool = False,
    peer: Peer | None = None,
    progress: Progress = no_progress,
) -> Backtest:
    """With `tune`, constants are refitted, and each family is predicted from the others.

    `more_boards` have no per-item scores, and share the constants of those that have.
    """
    of_boards = [*(board_settings(board, splits, seed, peer) for board in boards), *more_boards]
    of_searches = [search_settings(name, group, splits, seed) for name, group in searches.items()]
    corpora: list[tuple[Corpus, list[Iterator[TrialGroup]], Calibration]] = [
        ("boards", of_boards, BOARDS),
        ("searches", of_searches, SEARCHES),
    ]
    cells: list[GroupResult] = []
    constants: dict[Corpus, Calibration] = {}
    for corpus, files, shipped in corpora:
        if not files:
            continue
        label = f"Back-testing {corpus}"
        settings = chain.from_iterable(_reported(files, label, len(files), progress))
        if tune:
            start = replace(shipped, unblur=constants.get("boards", BOARDS).unblur)
            own, constants[corpus] = _leave_one_out(corpus, settings, start, progress)
        else:
            own = [TrialFigures.of(setting, shipped).cell(shipped.reach) for setting in settings]
            constants[corpus] = shipped
        cells += own
    return Backtest(
        scores=score_methods(tuple(cells)),
        cells=tuple(cells),
        constants=constants,
        tuned=tune,
        splits=splits,
        seed=seed,
    )


def _reported(steps: Iterable[Step], label: str, total: int, progress: Progress) -> Iterator[Step]:
    for done, step in enumerate(steps):
        progress(label, done, total)
        yield step
    progress(label, total, total)


def _leave_one_out(
    corpus: Corpus, streamed: Iterable[TrialGroup], start: Calibration, progress: Progress
) -> tuple[list[GroupResult], Calibration]:
    settings = [replace(setting, trials=list(setting.trials)) for setting in streamed]
    tuning = [setting for setting in settings if setting.corpus != "hidden"]
    families = list(dict.fromkeys(setting.family for setting in tuning))
    if len(families) < 2:
        raise InputError(
            f"--tune needs at least two unrelated {corpus}, to fit on some and test on others.",
            field="tune",
        )
    tuner = Tuner(tuning, start)
    folds = _reported(families, f"Tuning on {corpus}", len(families), progress)
    fitted, on_all = {family: tuner.fit(without=family) for family in folds}, tuner.fit()
    outcomes = [TrialFigures.of(one, fitted.get(one.family, on_all)) for one in settings]
    known = [one for one in outcomes if one.setting.corpus != "hidden"]
    cells = []
    for outcome in outcomes:
        others = [one for one in known if one.setting.family != outcome.setting.family]
        cells.append(outcome.cell(fit_reach(others, start.reach)))
    return cells, replace(on_all, reach=fit_reach(known, start.reach))
