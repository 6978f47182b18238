"""A random search over five model families on scikit-learn's 8x8 handwritten digits."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

from bestofk.app.experiments import digit_models, trends
from bestofk.app.experiments.digit_case import BASELINE, SHIFTS, Images, digits_case
from bestofk.app.experiments.digit_models import Model
from bestofk.app.experiments.outputs import ExperimentRun
from bestofk.app.experiments.searches import Effort, run_searches
from bestofk.app.experiments.tally import SearchFigures, exactly
from bestofk.data.experiments.result import Expectation
from bestofk.data.progress import Progress
from bestofk.data.records import Floats

SERIES = "Random search"
SELECTION_ROWS = (100, 400)
# The published accuracy of an SVM, and then with the images moved by each of the shifts.
_PUBLISHED = (0.9870, 0.5074, 0.1667)


FULL, QUICK = Effort(12, 100, 4, (1, 3, 10, 25, 50)), Effort(3, 100, 1, (1, 2, 5))


def run(seed: int, quick: bool, progress: Progress) -> ExperimentRun:
    size, tally = QUICK if quick else FULL, SearchFigures()
    everything, training, test = _published_split()
    k, n = size.counts[-1], SELECTION_ROWS[-1]
    fitted_rows = len(training.ids) - n
    for replication, rng in enumerate(np.random.default_rng(seed).spawn(size.replications)):
        # The first replication, which becomes the claim, holds out the published test images.
        source = everything if replication else training
        fitting = source.take(rng.permutation(len(source.ids))[:fitted_rows])
        models: dict[str, Model] = {BASELINE: SVC()}
        models |= digit_models.draw_candidates(k, rng)
        for done, model in enumerate(models.values(), replication * len(models)):
            progress("Training and auditing", done, size.replications * len(models))
            digit_models.fit(model, fitting.pixels, fitting.labels)
        unseen = everything.without(fitting)
        marks = np.array([unseen.correct(model) for model in models.values()])
        tally.add(replication, run_searches(SERIES, partial(_split, marks, rng), size, rng))
        if replication == 0:
            case = digits_case(models, training.without(fitting), test, seed)
    return ExperimentRun(
        design=(
            f"Each of {size.replications} replications trains a default SVM as the baseline and "
            f"{k} random settings of five families (SVM, nearest neighbours, forest, logistic "
            f"regression, neural network) on {fitted_rows} of the {len(everything.ids):,} UCI "
            f"handwritten digits. It splits the other images {size.searches} times "
            f"({size.audited} of them audited) into a selection set and an honest set. All "
            "replications share these images, and Monte Carlo error does not allow for that."
        ),
        rows=tally.rows(),
        outcomes=(
            _default_svm_check(training, test),
            trends.smaller_sets_inflate(tally, SERIES, SELECTION_ROWS, k),
            trends.saturates(tally, SERIES, n, size.counts),
            trends.false_holds(tally),
        ),
        cases=(case,),
    )


def _published_split() -> tuple[Images, Images, Images]:
    pixels, labels = load_digits(return_X_y=True)
    everything = Images(np.arange(len(labels)), pixels.astype(np.float32), labels)
    training, test = train_test_split(everything.ids, test_size=0.3, random_state=42)
    return everything, everything.take(training), everything.take(test)


def _split(
    marks: NDArray[np.bool_], rng: np.random.Generator
) -> list[tuple[NDArray[np.bool_], Floats]]:
    """Some of the images choose, and the rest give the honest score."""
    shuffled = rng.permutation(marks, axis=1)
    return [(shuffled[:, :n], shuffled[:, n:].mean(axis=1)) for n in SELECTION_ROWS]


def _default_svm_check(training: Images, test: Images) -> Expectation:
    model = digit_models.fit(SVC(), training.pixels, training.labels)
    ours = np.array([test.shifted(pixels).correct(model).mean() for pixels in (0, *SHIFTS)])
    published, count = np.array(_PUBLISHED), len(test.ids)
    apart = np.abs(ours - published)
    near = apart <= 2 * np.sqrt(published * (1 - published) / count)
    return Expectation(
        code="shifts",
        expected=(
            "As published, an SVM scores {:.1%}, and {:.1%} and {:.1%} once the images move by "
            "one and two pixels."
        ).format(*published),
        agreement="agrees" if near.all() else "disagrees",
        sentence=(
            "A default SVC scores {:.1%}, {:.1%} and {:.1%}: ".format(*ours)
            + f"at most {apart.max() * count:.0f} of the {count} test images from those figures."
        ),
        figures={
            f"shift={pixels}": exactly(score)
            for pixels, score in zip((0, *SHIFTS), ours.tolist(), strict=True)
        },
    )
