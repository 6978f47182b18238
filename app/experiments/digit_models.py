"""The model families of the digits search, and their export to ONNX."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from bestofk.app.experiments.networks import Singles

# A scikit-learn classifier, which has no type of its own.
Model = Any


def _log_uniform(low: float, high: float, rng: np.random.Generator) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


FAMILIES: dict[str, Callable[[np.random.Generator], Model]] = {
    "svm": lambda rng: SVC(C=_log_uniform(0.3, 100, rng), gamma=_log_uniform(1e-4, 3e-3, rng)),
    "knn": lambda rng: KNeighborsClassifier(
        int(rng.integers(1, 16)), weights=str(rng.choice(["uniform", "distance"]))
    ),
    "forest": lambda rng: RandomForestClassifier(
        int(rng.integers(10, 41)),
        max_depth=int(rng.integers(5, 13)),
        random_state=int(rng.integers(2**31)),
    ),
    "logistic": lambda rng: LogisticRegression(C=_log_uniform(1e-4, 10, rng)),
    "mlp": lambda rng: MLPClassifier(
        (int(rng.integers(16, 97)),),
        alpha=_log_uniform(1e-4, 1, rng),
        learning_rate_init=_log_uniform(1e-3, 2e-2, rng),
        max_iter=40,
        random_state=int(rng.integers(2**31)),
    ),
}


def draw_candidates(count: int, rng: np.random.Generator) -> dict[str, Model]:
    """Random settings, taking the families in turn."""
    families = list(FAMILIES)
    turns = ((families[row % len(families)], row // len(families) + 1) for row in range(count))
    return {f"{family}-{number}": FAMILIES[family](rng) for family, number in turns}


def fit(model: Model, images: Singles, labels: Any) -> Model:
    with warnings.catch_warnings():
        # A fixed number of epochs is part of the search.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return model.fit(images, labels)


def to_onnx(model: Model) -> bytes:
    """One float32 input of images x pixels; the first output is labels."""
    with warnings.catch_warnings():
        # skl2onnx reads attributes that scikit-learn is retiring.
        warnings.simplefilter("ignore", FutureWarning)
        exported = convert_sklearn(
            model,
            name=type(model).__name__,
            initial_types=[("pixels", FloatTensorType([None, model.n_features_in_]))],
            options={"zipmap": False},
            # Old enough for every onnxruntime that the extra allows.
            target_opset={"": 18, "ai.onnx.ml": 3},
        )
    return bytes(exported.SerializeToString())
