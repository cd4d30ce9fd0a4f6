"""The learner writes LinearClassifier.predict."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    long_shapes,
    shapes,
    sizes,
)
from grader.courses.common import prediction
from grader.courses.common.inputs import extreme_numbers, length_probing_check
from grader.courses.cs231n.linear_classifier import conventions, drivers
from reference import linear


def _samples(rng: Rng) -> Inputs:
    for N, D, C in (*shapes(rng, 3, smallest=3), (30, 4, 10)):
        X, W = rng.normal(size=(N, D)), rng.normal(size=(D, C))
        yield X * np.sign((X @ W).max(axis=1, keepdims=True)), W  # Negative winners have a check of their own.


def _boundaries(rng: Rng) -> Inputs:
    D, C = sizes(rng, 2, smallest=3)
    yield rng.normal(size=(1, D)), rng.normal(size=(D, C))
    X, W = rng.uniform(0.1, 1, size=(12, D)), -rng.uniform(0.1, 0.2, size=(D, C))
    yield from ((X, W), (X, np.roll(W, 1, axis=1)))  # Every score is negative, and class 0 cannot win both.


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((rng.normal(size=(6, 3)), rng.normal(size=(3, 4))), (1, 0), (0, 1))
    for N, D, C in long_shapes(3):
        yield rng.normal(size=(N, D)), rng.normal(size=(D, C))


def _has_clear_winners(X: Array, W: Array) -> bool:
    return bool(W.shape[1] >= 2 and np.diff(np.sort(X @ W, axis=1)[:, -2:]).min() > 1e-7 * np.abs(X @ W).max())


RETURNS_SCORE = Mistake(
    "predict_returns_score",
    "It returns the highest score, not the class that has it. Look at the difference between max and argmax.",
    {"choose": np.max},
    {"choose": lambda scores, axis: scores.max(axis=axis).astype(int)},
)

_MISTAKES = [
    prediction.PREDICT_WRONG_AXIS.with_forms({"axis": 0}, {"axis": None}),
    RETURNS_SCORE,
    prediction.PREDICT_BEST_STARTS_AT_ZERO.with_forms(
        {"choose": lambda scores, axis: np.maximum(0, scores).argmax(axis=axis)}
    ),
    prediction.PREDICT_LOWEST_SCORE.with_forms({"choose": np.argmin}),
]

_IN_ROWS = Exercise(
    id="classifier_predict",
    title="The class with the highest score",
    target="LinearClassifier.predict",
    reference=lambda X, W: linear.linear_predict(X, W, np.zeros(W.shape[1])),
    takes={"X": "N D", "W": "D C"},
    returns="y_pred",
    valid=_has_clear_winners,
    driver=drivers.predict_from_rows,
    drives_reference=False,
    checks=[
        Check("predictions", 7, _samples),
        Check("one sample, or negative scores", 2, _boundaries),
        length_probing_check(_extremes, longest=2**16),
        KeepsArguments(0),
    ],
    model=lambda X, W, *, choose=np.argmax, axis=1: choose(X @ W, axis=axis),
    mistakes=_MISTAKES,
    hints=["X @ self.W has a row of scores for each sample. Which position in that row is the prediction?"],
)

_IN_COLUMNS = replace(
    _IN_ROWS,
    driver=drivers.predict_from_columns,
    convention=conventions.SAMPLES_IN_COLUMNS + " Any example here shows them transposed.",
)
CLASSIFIER_PREDICT = replace(_IN_ROWS, alternatives=[_IN_COLUMNS])
