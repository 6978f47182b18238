"""The published best-of-k sweep, and its protocol on synthetic patients of our own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bestofk.app.experiments import networks, trends
from bestofk.app.experiments.outputs import CaseFiles, ExperimentRun, csv_bytes, item_table
from bestofk.app.experiments.searches import Effort, run_searches
from bestofk.app.experiments.tally import SearchFigures, SearchSetting, exactly, mean_of, sign_of
from bestofk.app.experiments.wording import agreement, figure, points
from bestofk.audits import audit_summary
from bestofk.data.cases import bundled_claim_files
from bestofk.data.claims import Claim, Search, Table
from bestofk.data.experiments.result import Expectation, Mean, SearchRow
from bestofk.data.progress import Progress
from bestofk.data.records import Floats
from bestofk.ingest.claim_files import read_claim_file

COUNTS = (1, 2, 5, 10, 25, 50, 100)
USUAL_ROWS = 400
TRAINING_ROWS, HONEST_ROWS = 2000, 6000
# Selection sets are drawn from this many further patients.
_POOL_ROWS = 12_000
_RATE = 0.01
# Weak on purpose: the variant is there to show a real gain that 400 rows can resolve.
_BASELINE_INPUTS = 2


@dataclass(frozen=True)
class NetworkFamily:
    """Networks that differ in their seeds, and if `varied` in their learning rates and inputs."""

    name: str
    varied: bool
    selection_rows: tuple[int, ...]
    claim_id: str
    title: str
    note: str


ALIKE = NetworkFamily(
    name="Synthetic, alike",
    varied=False,
    selection_rows=(100, USUAL_ROWS, 1600),
    claim_id="thornbury-synthetic",
    title="Synthetic: the best of 100 networks that are alike",
    note="The candidates and the baseline differ only in their random seeds.",
)
DIFFERENT = NetworkFamily(
    name="Synthetic, different",
    varied=True,
    selection_rows=(USUAL_ROWS,),
    claim_id="thornbury-different",
    title="Synthetic: the best of 100 networks that really differ",
    note="The candidates differ in learning rate and inputs, and the baseline sees only "
    f"{_BASELINE_INPUTS} of the {networks.MEASUREMENTS} measurements.",
)

FULL, QUICK = Effort(20, 50, 2, COUNTS), Effort(4, 50, 1, (1, 10, 100))


@dataclass(frozen=True, eq=False)
class Field:
    """Trained networks, the baseline first: their marks on the pool, and their honest scores."""

    correct: NDArray[np.bool_]
    honest: Floats

    def draw(
        self, sizes: Sequence[int], rng: np.random.Generator
    ) -> Iterator[tuple[NDArray[np.bool_], Floats]]:
        for n in sizes:
            yield self.correct[:, rng.choice(_POOL_ROWS, n, replace=False)], self.honest


def run(seed: int, quick: bool, progress: Progress) -> ExperimentRun:
    size, tally, cases = QUICK if quick else FULL, SearchFigures(), []
    for replication, rng in enumerate(np.random.default_rng(seed).spawn(size.replications)):
        progress("Training and auditing", replication, size.replications)
        for series in (ALIKE, DIFFERENT):
            field = _train_field(series, rng)
            draw = partial(field.draw, series.selection_rows, rng)
            tally.add(replication, run_searches(series.name, draw, size, rng))
            if replication == 0:
                cases.append(_case(series, field, seed))
    published = tuple(_published_rows())
    return ExperimentRun(
        design=(
            f"The published sweep, then its protocol on synthetic patients of our own. Each of "
            f"{size.replications} replications trains {COUNTS[-1]} networks "
            f"({networks.HIDDEN_UNITS} hidden units, {networks.EPOCHS} epochs) and a baseline on "
            f"{TRAINING_ROWS:,} patients, picks the best of k on {size.searches} selection sets "
            f"({size.audited} of them audited), and scores it on {HONEST_ROWS:,} honest rows. "
            "Networks that are alike differ only in their seeds, which leaves small true "
            "differences. Those that are different also differ in learning rate and inputs, and "
            "face a baseline that is weak on purpose."
        ),
        rows=(*published, *tally.rows()),
        outcomes=(
            trends.smaller_sets_inflate(tally, ALIKE.name, ALIKE.selection_rows, COUNTS[-1]),
            trends.saturates(tally, ALIKE.name, USUAL_ROWS, size.counts),
            _honest_is_flat(tally, published),
            _real_gains_hold(tally),
            trends.false_holds(tally),
        ),
        cases=tuple(cases),
        published_claims=("thornbury",),
    )


def _train_field(series: NetworkFamily, rng: np.random.Generator) -> Field:
    count = COUNTS[-1] + 1
    rates, inputs = np.full(count, _RATE), np.ones((count, networks.MEASUREMENTS), dtype=bool)
    if series.varied:
        rates[1:] = 10 ** rng.uniform(-3.5, -1, count - 1)
        inputs[1:] = rng.random(inputs[1:].shape) < 0.8
        inputs[0, _BASELINE_INPUTS:] = False
    trained = networks.train(networks.draw_patients(TRAINING_ROWS, rng), rates, inputs, rng)
    pool, honest = (networks.draw_patients(rows, rng) for rows in (_POOL_ROWS, HONEST_ROWS))
    return Field(trained.correct(pool), trained.correct(honest).mean(axis=1))


def _published_rows() -> Iterator[SearchRow]:
    """With only winners published, the gap at k = 1 stands for the mean gap of all."""
    case = read_claim_file(bundled_claim_files()["thornbury"], cache=None)
    reported, honest = ([score.value for score in table.scores] for table in case.results)
    for k, score, later in zip(COUNTS, reported, honest, strict=True):
        audit = audit_summary(score, k, USUAL_ROWS, kind="search")
        estimate = exactly(audit.inflation)
        yield SearchRow(
            series="Published",
            n=USUAL_ROWS,
            k=k,
            reported=Mean(value=score),
            honest=Mean(value=later),
            realised=exactly(score - later - (reported[0] - honest[0])),
            estimate=estimate,
            ceiling=exactly(audit.budget.ceiling),
            by_evidence={"summary": estimate},
        )


def _climb(tally: SearchFigures, series: NetworkFamily, name: str) -> Floats:
    first, last = (SearchSetting(series.name, USUAL_ROWS, k) for k in (COUNTS[0], COUNTS[-1]))
    return tally.get(last, name) - tally.get(first, name)


def _honest_is_flat(tally: SearchFigures, published: tuple[SearchRow, ...]) -> Expectation:
    reported, honest = (_climb(tally, ALIKE, name) for name in ("reported", "honest"))
    theirs = Mean(value=published[-1].honest.value - published[0].honest.value)
    sentence = (
        f"From k = 1 to {COUNTS[-1]}, the reported score of networks that are alike moves by "
        f"{points(mean_of(reported))} and the honest score by {figure(mean_of(honest))} "
        f"(published: {figure(theirs)})."
    )
    if sign_of(honest) > 0:
        sentence += " Here some seeds train a truly better network, and selection finds them."
    return Expectation(
        code="honest_is_flat",
        expected="As published, the reported score climbs with k and the honest score is flat.",
        agreement="disagrees" if sign_of(honest) else agreement(sign_of(reported)),
        sentence=sentence,
        figures={"reported": mean_of(reported), "honest": mean_of(honest)},
    )


def _real_gains_hold(tally: SearchFigures) -> Expectation:
    reported, honest = (_climb(tally, DIFFERENT, name) for name in ("reported", "honest"))
    different, alike = (
        tally.get(SearchSetting(series.name, USUAL_ROWS, COUNTS[-1]), "holds")
        for series in (DIFFERENT, ALIKE)
    )
    return Expectation(
        code="real_gains_hold",
        expected="Where candidates really differ, both scores climb and the verdict is holds.",
        agreement=agreement(sign_of(reported), sign_of(honest), sign_of(different - 0.5)),
        sentence=(
            f"The reported score moves by {points(mean_of(reported))} and the honest score by "
            f"{figure(mean_of(honest))}. At k = {COUNTS[-1]} the lead over the baseline holds in "
            f"{different.mean():.0%} of audits, against {alike.mean():.0%} where all are alike."
        ),
        figures={
            "reported": mean_of(reported),
            "honest": mean_of(honest),
            "holds": mean_of(different),
            "holds_when_alike": mean_of(alike),
        },
    )


def _case(series: NetworkFamily, field: Field, seed: int) -> CaseFiles:
    """The first replication on the pool's first rows, however that came out."""
    names = ["baseline network", *(f"network {number}" for number in range(1, COUNTS[-1] + 1))]
    patients = [f"patient-{number}" for number in range(1, USUAL_ROWS + 1)]
    marks = dict(zip(names, field.correct[:, :USUAL_ROWS], strict=True))
    honest = [(name, f"{score:.6f}") for name, score in zip(names, field.honest, strict=True)]
    claim = Claim(
        id=series.claim_id,
        title=series.title,
        citation=f"Our own synthetic data, from “bestofk experiment thornbury --seed {seed}”.",
        notes=(f"The patients are synthetic: no real person's data is used. {series.note}",),
        kind="search",
        protocol="single_split",
        baselines=(names[0],),
        tables=(
            Table(source="selection.csv.gz", label="Selection", items=True, metric="accuracy"),
            Table(source="honest.csv", role="heldout", label="Honest", n=HONEST_ROWS),
        ),
        search=Search(k=COUNTS[-1]),
    )
    files = {
        "selection.csv.gz": item_table("selection", patients, marks),
        "honest.csv": csv_bytes(["Candidate", "Honest accuracy"], honest),
    }
    return CaseFiles(claim, files)
