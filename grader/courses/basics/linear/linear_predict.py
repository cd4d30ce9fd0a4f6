"""The student picks the class with the highest score."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    show,
    sizes,
    unchanged,
)
from grader.courses.basics.linear import classifiers
from grader.courses.common import prediction
from grader.courses.common.inputs import LONG, mixed_signs, probing_check
from reference import linear


def _with_scores(rng: Rng, scores: list[list[float]], b: list[float], D: int) -> tuple[Array, Array, Array]:
    """Builds a classifier with these rows of scores, in some order. Whole scores come out exactly. It needs D >= N."""
    N = len(scores)
    X = rng.integers(-2, 3, size=(N, D)).astype(float)
    X[:, :N] = np.tril(X[:, :N], -1) + np.eye(N)  # so that W[i] can set sample i's scores, and spare earlier ones
    W = rng.integers(-3, 4, size=(D, len(b))).astype(float)
    for i in range(N):
        W[i] += scores[i] - (X[i] @ W + b)
    features = rng.permutation(D)
    return rng.permutation(X)[:, features], W[features], np.array(b, dtype=float)


def _clear_winners(rng: Rng) -> Inputs:
    yield _with_scores(rng, [[1, 4, -7], [5, 2, 3], [2, 1, 3], [6, 7, 1]], [-3, 5, 1], 5)
    yield _with_scores(rng, [[2, 5, 1], [1, 3, 4], [3, 2, -6]], [4, -2, 0], 3)
    yield _with_scores(rng, [[0.25, 0.5, 0.75, 0.125], [40.25, 40.375, 3, 40.125]], [0.5, 2, -1.5, 0.25], 3)
    for N, D, C in (sizes(rng, 3), (9, 2, 12)):
        X, W, b = mixed_signs(rng, N, D), mixed_signs(rng, D, C), mixed_signs(rng, C)
        yield X, W, b + 1 - (X @ W + b).max(axis=1).min()  # negative winners have a check of their own


def _unusual_winners(rng: Rng) -> Inputs:
    yield _with_scores(rng, [[-5, -2, -9], [-4, -8, -3]], [3, -4, 1], 4)
    yield _with_scores(rng, [[-3000, -2001, -2000, -2500]], [2, 6, -1, 0], 1)
    yield _with_scores(rng, [[1, 2], [4, 3], [-2, -1]], [5, -5], 4)


def _ties(rng: Rng) -> Inputs:
    yield _with_scores(rng, [[4, 4, 1], [2, 5, 5], [3, -6, 3], [2, 2, 2]], [-2, 3, 1], 4)
    # These rows are long enough for an unstable sort to disturb the order of equal scores.
    yield _with_scores(rng, [[1, 2, 6, 6] * 5, [3, 5, 4, 5] * 5], [4, 0, -3, 2] * 5, 2)


def _extremes(rng: Rng) -> Inputs:
    yield from classifiers.extremes(rng)
    X, W, b = _with_scores(rng, [[-5, -2, -9], [-4, -8, -3]], [3, -4, 1], 4)
    yield X, W, b + 2.0**40  # The leads are tiny beside the scores, and still exact.
    # Beside the scores of the other samples, those of the first are lost in rounding.
    yield np.array([[1.0], [2.0**70], [-(2.0**70)]]), np.array([[1.0, 3, 2]]), np.zeros(3)
    yield X, W * 2.0**200, b * 2.0**200
    yield _with_scores(rng, [[3, 3], [1, 2], [-2, -2]], [5, -5], 4)
    yield np.eye(2), np.array([np.arange(LONG), np.arange(LONG) % 700], dtype=float), np.zeros(LONG)


def _has_one_answer(X: Array, W: Array, b: Array) -> bool:
    """A tie is fair only where nothing is rounded, so that every order of adding gives the same scores."""
    if len(b) < 2:
        return False
    best_two = np.sort(X @ W + b, axis=1)[:, -2:]
    has_clear_winners = np.diff(best_two).min() > 1e-6 * np.abs(best_two).max()
    is_in_eighths = all((8 * array % 1 == 0).all() for array in (X, W, b))
    return bool(has_clear_winners or is_in_eighths)


def _model(
    X: Array, W: Array, b: Array, *, pick: Callable[[Array], Any] = lambda S: S.argmax(axis=1), **steps: Any
) -> Any:
    return pick(classifiers.scores_model(X, W, b, **steps))


def _working(X: Array, W: Array, b: Array) -> Iterator[str]:
    for i, row in enumerate(X @ W + b):
        if (row == row.max()).sum() > 1:
            line = _("{0} = {1}, whose first highest score is at position {2}")
        else:
            line = _("{0} = {1}, whose highest score is at position {2}")
        yield line.format(f"X[{i}] @ W + b", show(row), row.argmax())


PREDICT_BY_MAGNITUDE = Mistake(
    "predict_by_magnitude",
    "It picks the score that is farthest from 0, but a very negative score means a very poor fit. Look for "
    "an absolute value or a square.",
    {"finish": np.abs},
    by_hand="The highest score wins, and a large negative score is a low one.",
)

_MISTAKES = [
    *classifiers.BIAS_MISTAKES,
    prediction.PREDICT_LOWEST_SCORE.with_forms({"pick": lambda S: S.argmin(axis=1)}),
    Mistake(
        "predict_returns_scores",
        "It returns scores, where it should say which class has the highest. Look at the difference between a "
        "value and its position.",
        {"pick": lambda S: S.max(axis=1)},
        {"pick": unchanged},
    ),
    prediction.PREDICT_WRONG_AXIS.with_forms({"pick": lambda S: S.argmax(axis=0)}),
    Mistake(
        "predict_no_axis",
        "It returns one position in the whole matrix of scores, but every sample needs its own label. Look at "
        "what argmax does when it has no axis.",
        {"pick": np.argmax},
        drill="best_columns",
    ),
    Mistake(
        "predict_tie_to_larger",
        "When scores tie, the larger label wins, but the stub gives it to the smaller. Look at whether an equal "
        "score replaces your best so far, or at which end of a sort you take.",
        {"pick": lambda S: S.shape[1] - 1 - S[:, ::-1].argmax(axis=1)},
        {"pick": lambda S: S.argsort(axis=1)[:, -1]},
    ),
    prediction.PREDICT_BEST_STARTS_AT_ZERO.with_forms({"pick": lambda S: np.maximum(S, 0).argmax(axis=1)}),
    PREDICT_BY_MAGNITUDE,
    Mistake(
        "predict_labels_from_one",
        "Every label is 1 too high. Classes are numbered from 0, like the columns of W. Look at how you turn a "
        "position into a label.",
        {"pick": lambda S: S.argmax(axis=1) + 1},
    ),
]

LINEAR_PREDICT = Exercise(
    id="linear_predict",
    title="The class with the highest score",
    reference=linear.linear_predict,
    takes=classifiers.TAKES,
    returns="labels",
    valid=_has_one_answer,
    checks=[
        Check("the highest score wins", 4, _clear_winners),
        Check("negative scores, one sample or two classes", 2, _unusual_winners),
        Check("tied scores", 2, _ties),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"labels": _working},
    hints=[
        "You already have the scores. In one sample's row, what do you want to know: a value, or a position?",
        "np.argmax gives the position of the largest value, and the first such position at a tie.",
        "Call your linear_scores, and take the argmax along the axis of length C, so that N labels are left.",
    ],
)
