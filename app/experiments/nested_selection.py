"""Tuning on Cawley and Talbot's mixture: their five results, and our audit of per-fold scores."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bestofk.app.experiments import mixture, ridge, trends
from bestofk.app.experiments.outputs import CaseFiles, ExperimentRun, csv_bytes
from bestofk.app.experiments.tally import Figures, SearchFigures, SearchSetting, predict, realise
from bestofk.app.experiments.tuning_studies import STUDIES, bayes_outcome
from bestofk.audits import Audit
from bestofk.audits.engine import audit_contest
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.repeats import Folds
from bestofk.data.claims import Claim, Noise, Table
from bestofk.data.experiments.result import Curve, Expectation
from bestofk.data.progress import Progress
from bestofk.data.records import Floats

SERIES = "Grid search"
FOLDS = 4
SIZES = (64, 128)
COUNTS = (1, 10, 99)
_SAMPLES = 100
# A held-out table needs a size; this one gives about the error of the integration.
_AS_IF_ROWS = 1_000_000
# A quick run has this share of the replications, and at least this many.
_QUICK_SHARE, _QUICK_LEAST = 0.1, 3


@dataclass(frozen=True, eq=False)
class GridScores:
    """The whole grid on one sample: settings x folds, and each setting's true accuracy."""

    folds: Floats
    honest: Floats


def run(seed: int, quick: bool, progress: Progress) -> ExperimentRun:
    def scaled(replications: int) -> int:
        return max(round(replications * _QUICK_SHARE), _QUICK_LEAST) if quick else replications

    searching, *studying = np.random.default_rng(seed).spawn(1 + len(STUDIES))
    tally, samples = SearchFigures(), scaled(_SAMPLES)
    for replication, rng in enumerate(searching.spawn(samples)):
        progress("Searching the grid", replication, samples)
        for n in SIZES:
            search = search_grid(n, rng)
            tally.add(replication, _select(search, n, rng))
            if (replication, n) == (0, SIZES[0]):
                case = _case(search, seed)
    outcomes: list[Expectation] = [bayes_outcome()]
    curves: list[Curve] = []
    for study, rng in zip(STUDIES, studying, strict=True):
        measured, total = [], scaled(study.replications)
        for done in range(total):
            progress(study.label, done, total)
            measured.append(study.measure(rng))
        outcomes.append(study.judge(np.transpose(measured)))
        curves += study.curves(np.transpose(measured))
    return ExperimentRun(
        design=(
            "Kernel ridge regression on the synthetic mixture of Cawley and Talbot (JMLR 11, "
            f"2010), where true error is an integral. On each of {samples} samples, the best of k "
            f"settings from a grid is picked by {FOLDS}-fold cross-validated accuracy and audited "
            "from its per-fold scores. Its honest score is the true accuracy of the models that "
            "the folds trained. The baseline is the truly best setting, so holds is always wrong. "
            "The paper's five results are all tried on this mixture, with a grid, a starting point "
            "and numbers of samples of our own."
        ),
        rows=tally.rows(),
        outcomes=(
            *outcomes,
            trends.smaller_sets_inflate(tally, SERIES, SIZES, COUNTS[-1]),
            trends.saturates(tally, SERIES, SIZES[0], COUNTS),
            trends.false_holds(tally),
        ),
        cases=(case,),
        curves=tuple(curves),
    )


def search_grid(n: int, rng: np.random.Generator) -> GridScores:
    sample = mixture.draw(n, rng)
    models = [ridge.fit(sample, setting) for setting in ridge.GRID]
    return GridScores(
        np.array([model.fold_accuracies(FOLDS) for model in models]),
        np.array([1 - model.true_error_of_folds(FOLDS) for model in models]),
    )


def audit_search(folds: Floats) -> Audit:
    """Row 0 is the baseline. As with `cv_results_`, the audit is not told the number of rows."""
    contest = Contest(
        evidence="table",
        names=tuple(map(str, range(len(folds)))),
        scores=folds.mean(axis=1),
        is_baseline=np.arange(len(folds)) == 0,
        k=len(folds) - 1,
        folds=Folds(folds, parts=folds.shape[1]),
        kind="search",
        scale="fraction",
    )
    return audit_contest(contest)


def _select(
    search: GridScores, n: int, rng: np.random.Generator
) -> Iterator[tuple[SearchSetting, Figures]]:
    best = int(search.honest.argmax())
    others = rng.permutation(np.delete(np.arange(len(ridge.GRID)), best))
    for k in COUNTS:
        tried = others[:k]
        figures = realise(search.folds[tried].mean(axis=1), search.honest[tried])
        audit = audit_search(search.folds[np.append(best, tried)])
        yield SearchSetting(SERIES, n, k), figures | predict({"folds": audit}, truly_better=False)


def _case(search: GridScores, seed: int) -> CaseFiles:
    """The first sample, as scikit-learn would have logged it, however that came out."""
    splits = [f"split{fold}_test_score" for fold in range(FOLDS)]
    log = [
        (2 ** setting[0], 2 ** setting[1], *folds, folds.mean())
        for setting, folds in zip(ridge.GRID, search.folds, strict=True)
    ]
    truth = [(f"candidate {row}", f"{score:.6f}") for row, score in enumerate(search.honest)]
    default = int(np.flatnonzero(~ridge.GRID.any(axis=1))[0])
    claim = Claim(
        id="nested-selection",
        title="Synthetic: a grid search tuned on all the data",
        citation=(
            "Our own sample of the synthetic mixture in Cawley and Talbot, JMLR 11 (2010), "
            f"2079-2107, from “bestofk experiment nested-selection --seed {seed}”."
        ),
        notes=(
            f"The data is synthetic. Kernel ridge regression was tuned by {FOLDS}-fold "
            f"cross-validation on all {SIZES[0]} rows, and the best cross-validated accuracy is "
            "reported. The baseline has a penalty and a scale of 1.",
            "The held-out scores are true accuracies, by integration. They are entered as if "
            f"measured on {_AS_IF_ROWS:,} rows.",
        ),
        protocol="tuned_on_all_data",
        baselines=(f"candidate {default}",),
        tables=(
            Table(source="cv_results.csv", label="Cross-validation"),
            Table(source="truth.csv", role="heldout", label="True accuracy", n=_AS_IF_ROWS),
        ),
        noise=Noise(n=SIZES[0]),
    )
    files = {
        "cv_results.csv": csv_bytes(
            ["param_alpha", "param_gamma", *splits, "mean_test_score"], log
        ),
        "truth.csv": csv_bytes(["Candidate", "True accuracy"], truth),
    }
    return CaseFiles(claim, files)
