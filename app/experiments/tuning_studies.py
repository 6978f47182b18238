"""Cawley and Talbot's five results, each measured on fresh samples of their mixture.

The grid, the optimiser's start and the numbers of samples and partitions are ours.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bestofk.app.experiments import mixture, ridge
from bestofk.app.experiments.mixture import Sample
from bestofk.app.experiments.tally import exactly, mean_of, sign_of
from bestofk.app.experiments.wording import agreement, figure, percent, points
from bestofk.data.experiments.result import Curve, Expectation
from bestofk.data.records import Floats

ROWS = 64
_START = np.zeros(3)
_STEPS = (0, 2, 5, 10, 15, 20, 30, 40, 60, 80, 100)
_WIDTH_STEPS = 40
_TRAINING_ROWS, _VALIDATION_ROWS, _VALIDATION_SETS = 256, (64, 256), 50
_OUTER_FOLDS = 8
_POOL_ROWS, _PARTITIONS, _FIRST_PARTITIONS = 96, 20, 5
_PUBLISHED_BAYES_ERROR = 0.1238


@dataclass(frozen=True)
class Study:
    """`measure` gives one replication's figures; `judge` takes figures x replications."""

    label: str
    replications: int
    measure: Callable[[np.random.Generator], Sequence[float]]
    judge: Callable[[Floats], Expectation]
    curves: Callable[[Floats], tuple[Curve, ...]] = lambda figures: ()


def bayes_outcome() -> Expectation:
    error = exactly(mixture.bayes_error())
    same = round(error.value, 3) == round(_PUBLISHED_BAYES_ERROR, 3)
    return Expectation(
        code="bayes_error",
        expected=f"The mixture's Bayes error is about {_PUBLISHED_BAYES_ERROR:.1%}.",
        agreement="agrees" if same else "disagrees",
        sentence=f"Integration gives {percent(error)}; the paper has {_PUBLISHED_BAYES_ERROR:.2%}.",
        figures={"bayes_error": error},
    )


def _descend(rng: np.random.Generator) -> list[float]:
    path = ridge.descend(mixture.draw(ROWS, rng), _START, 4, _STEPS[-1])
    models = [path[step] for step in _STEPS]
    return [*(ridge.criterion(one, 4) for one in models), *(one.true_error() for one in models)]


def _judge_descent(figures: Floats) -> Expectation:
    criteria, errors = np.split(figures, 2)
    # The turning point comes from half of the samples and is judged on the other half, or it
    # would itself be a selected minimum.
    turn = int(errors[:, ::2].mean(axis=1).argmin())
    rise, fall = (errors[-1] - errors[turn])[1::2], (criteria[turn] - criteria[-1])[1::2]
    return Expectation(
        code="criterion_overfits",
        expected=(
            f"With {ROWS} examples, optimising four-fold cross-validation keeps lowering the "
            "criterion after true error has begun to rise."
        ),
        agreement=agreement(sign_of(rise), sign_of(fall)),
        sentence=(
            f"True error is least at step {_STEPS[turn]}. From there to step {_STEPS[-1]} it "
            f"moves by {points(mean_of(rise))}, while the criterion goes from "
            f"{criteria[turn].mean():.3f} to {criteria[-1].mean():.3f}."
        ),
        figures={"error_rise": mean_of(rise), "criterion_fall": mean_of(fall)},
    )


def _descent_curves(figures: Floats) -> tuple[Curve, ...]:
    criteria, errors = np.split(figures, 2)
    return tuple(
        Curve(
            title=title,
            x_label="optimiser step",
            y_label=label,
            x=_STEPS,
            y=tuple(map(mean_of, values)),
        )
        for title, label, values in (
            ("The criterion as it is optimised", "cross-validated squared error", criteria),
            ("True error meanwhile", "true error (%)", 100 * errors),
        )
    )


def _validate(rng: np.random.Generator) -> list[float]:
    training = mixture.draw(_TRAINING_ROWS, rng)
    models = [ridge.fit(training, setting) for setting in ridge.GRID]
    errors = np.array([model.true_error() for model in models])
    pool = mixture.draw(8 * _VALIDATION_ROWS[-1], rng)
    squares = (ridge.predict(models, pool.x) - pool.y) ** 2
    spreads = []
    for rows in _VALIDATION_ROWS:
        sets = rng.integers(len(pool.y), size=(_VALIDATION_SETS, rows))
        spreads.append(float(errors[squares[:, sets].mean(axis=2).argmin(axis=0)].std(ddof=1)))
    return spreads


def _judge_validation(figures: Floats) -> Expectation:
    (few, many), (wide, narrow) = _VALIDATION_ROWS, map(mean_of, figures)
    return Expectation(
        code="validation_size",
        expected=(
            f"A validation set of {many} instead of {few} tightens the spread of the chosen "
            "models' true error."
        ),
        agreement=agreement(sign_of(figures[0] - figures[1])),
        sentence=f"Its SD is {points(wide)} with {few} rows, and {figure(narrow)} with {many}.",
        figures={f"n={few}": wide, f"n={many}": narrow},
    )


def _free_the_widths(rng: np.random.Generator) -> list[float]:
    sample = mixture.draw(ROWS, rng)
    one = ridge.descend(sample, ridge.tune(sample), ROWS, _WIDTH_STEPS, one_width=True)[-1]
    each = ridge.descend(sample, one.setting, ROWS, _WIDTH_STEPS)[-1]
    return [
        ridge.criterion(one, ROWS) - ridge.criterion(each, ROWS),
        each.true_error() - one.true_error(),
    ]


def _judge_widths(figures: Floats) -> Expectation:
    gain, harm = figures
    both = (gain > 0) & (harm > 0)
    return Expectation(
        code="width_per_feature",
        expected="A kernel width per feature often improves the criterion and worsens true error.",
        agreement=agreement(sign_of(gain), sign_of(harm)),
        sentence=(
            f"It lowers the leave-one-out criterion in {np.mean(gain > 0):.0%} of samples, and "
            f"in {both.mean():.0%} also raises true error. On average true error moves by "
            f"{points(mean_of(harm))}."
        ),
        figures={"error_rise": mean_of(harm), "share": mean_of(both)},
    )


def _held_out_errors(data: Sample, test: Sequence[int], setting: Floats | None) -> list[float]:
    """Measured and true error of a model trained on the other rows, and tuned there if need be."""
    training, rest = data.take(np.delete(np.arange(len(data.y)), test)), data.take(np.array(test))
    model = ridge.fit(training, ridge.tune(training) if setting is None else setting)
    return [float(np.mean(ridge.predict([model], rest.x) * rest.y <= 0)), model.true_error()]


def _protocols(data: Sample, tests: Sequence[Sequence[int]], reused: Floats) -> list[float]:
    """Measured and true error when tuning afresh for each test set, then with a reused setting."""
    errors = [
        _held_out_errors(data, test, None) + _held_out_errors(data, test, reused) for test in tests
    ]
    return list(np.mean(errors, axis=0))


def _tune_on_all(rng: np.random.Generator) -> list[float]:
    data = mixture.draw(ROWS, rng)
    return _protocols(data, np.arange(ROWS).reshape(_OUTER_FOLDS, -1).tolist(), ridge.tune(data))


def _judge_all_data(figures: Floats) -> Expectation:
    nested, nested_truth, on_all, on_all_truth = figures
    flattery, nested_bias = nested - on_all, nested_truth - nested
    return Expectation(
        code="tuned_on_all_data",
        expected=(
            "Tuning once on all the data before cross-validating is optimistic; tuning inside "
            "each fold is not."
        ),
        agreement="disagrees" if sign_of(nested_bias) > 0 else agreement(sign_of(flattery)),
        sentence=(
            f"Cross-validated error is {percent(mean_of(on_all))} after tuning on all the data "
            f"and {percent(mean_of(nested))} when nested: {points(mean_of(flattery))} of "
            f"optimism. The first understates its models' true error by "
            f"{figure(mean_of(on_all_truth - on_all))}, and the second by "
            f"{figure(mean_of(nested_bias))}."
        ),
        figures={
            "optimism": mean_of(flattery),
            "bias": mean_of(on_all_truth - on_all),
            "nested_bias": mean_of(nested_bias),
        },
    )


def _reuse_the_median(rng: np.random.Generator) -> list[float]:
    data = mixture.draw(_POOL_ROWS, rng)
    orders = np.array([rng.permutation(_POOL_ROWS) for _ in range(_PARTITIONS)])
    first = [ridge.tune(data.take(order[:ROWS])) for order in orders[:_FIRST_PARTITIONS]]
    return _protocols(data, orders[:, ROWS:].tolist(), np.median(first, axis=0))


def _judge_median(figures: Floats) -> Expectation:
    afresh, afresh_truth, reused, reused_truth = figures
    flattery, steadier = afresh - reused, afresh_truth - reused_truth
    return Expectation(
        code="tuned_once_reused",
        expected=(
            "Tuning on the first five partitions and reusing the median evaluates a different "
            "procedure, and flatters it."
        ),
        agreement=agreement(sign_of(flattery)),
        sentence=(
            f"Test error over {_PARTITIONS} partitions is {percent(mean_of(reused))} with the "
            f"median and {percent(mean_of(afresh))} when tuned afresh: "
            f"{points(mean_of(flattery))} lower, of which {figure(mean_of(steadier))} is lower "
            "true error from the other procedure."
        ),
        figures={"optimism": mean_of(flattery), "true_gain": mean_of(steadier)},
    )


STUDIES = (
    Study("Optimising the criterion", 300, _descend, _judge_descent, _descent_curves),
    Study("Validation sets", 8, _validate, _judge_validation),
    Study("A width per feature", 300, _free_the_widths, _judge_widths),
    Study("Tuning on all the data", 300, _tune_on_all, _judge_all_data),
    Study("Reusing the median", 80, _reuse_the_median, _judge_median),
)
