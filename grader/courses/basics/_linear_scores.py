"""A linear classifier's scores, and the labels that it predicts from them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._by_hand import mixed, operand, products, unchanged
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from grader.language import _
from reference import linear

TAKES = {"X": "N D", "W": "D C", "b": "C"}


def classifiers(rng: Rng) -> Inputs:
    for N, D, C in shapes(rng, 3):
        yield mixed(rng, N, D), mixed(rng, D, C), mixed(rng, C)


def thin_classifiers(rng: Rng) -> Inputs:
    N, D, C = sizes(rng, 3)
    for n, d, c in ((1, D, C), (N, 1, C), (N, D, 1)):
        yield mixed(rng, n, d), mixed(rng, d, c), mixed(rng, c)


def _scores_model(
    X: Array,
    W: Array,
    b: Array,
    *,
    product: Callable[[Array, Array], Array] = np.matmul,
    bias: Callable[[Array, int], Any] = lambda b, D: b,
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    return finish(product(X, W) + bias(b, len(W)))


_BIAS_MISTAKES = [
    Mistake(
        "linear_bias_missing",
        "The bias is left out, so no class can be favoured whatever the image, and every boundary has to pass "
        "through the origin. Look at where b comes into the scores.",
        {"bias": lambda b, D: 0},
    ),
    Mistake(
        "linear_bias_subtracted",
        "The bias is subtracted, so a class with a high bias is held back instead of favoured. Look at its sign.",
        {"bias": lambda b, D: -b},
    ),
]


def _scores_working(X: Array, W: Array, b: Array) -> Iterator[str]:
    for i, x in enumerate(X):
        for c, bias in enumerate(b):
            yield f"scores[{i}, {c}] = {products(x, W[:, c])} + {operand(bias)} = {show(x @ W[:, c] + bias)}"


def _scores_terms(X: Array, W: Array, b: Array) -> dict[str, dict[str, Array]]:
    return {"scores": {"the product X @ W": X @ W, "the bias": np.tile(b, (len(X), 1))}}


LINEAR_SCORES = Exercise(
    id="linear_scores",
    title="A score for every sample and class",
    reference=linear.linear_scores,
    takes=TAKES,
    returns="scores",
    checks=[
        Check("scores", 6, classifiers),
        Check("one sample, one feature or one class", 3, thin_classifiers),
        KeepsArguments(),
    ],
    model=_scores_model,
    mistakes=[
        *_BIAS_MISTAKES,
        Mistake(
            "linear_bias_per_sample",
            "The bias is added down the rows, so each sample gets one entry of b. Each class should, and the classes "
            "are the columns. Look at the shape or the index that you give b.",
            {"bias": lambda b, D: b[:, None]},
        ),
        Mistake(
            "linear_bias_repeated",
            "The bias is added once for every feature, but it belongs in each score just once. Look at which loop or "
            "sum it is inside.",
            {"bias": lambda b, D: D * b},
        ),
        Mistake(
            "linear_bias_shared",
            "Every class gets the same bias, which can never change which of them wins. Look at which entry of b "
            "goes with which score.",
            {"bias": lambda b, D: b.sum()},
            {"bias": lambda b, D: b[0]},
        ),
        Mistake(
            "linear_bias_in_weights",
            "The bias is added to the weights before the product, so it is multiplied by the features too. Look at "
            "your brackets.",
            lambda X, W, b: X @ (W + b),
        ),
        Mistake(
            "linear_elementwise",
            "X and W are multiplied entry by entry, so nothing is added up over the features. A score is a dot "
            "product. Look at the difference between * and @.",
            {"product": np.multiply},
        ),
        Mistake(
            "linear_classes_as_rows",
            "The product treats each row of W as a class, as books do that write s = Wx + b. Here each class is a "
            "column. Write down the shapes of your two factors, and see which sizes meet.",
            {"product": lambda X, W: X @ W.T},
            {"product": lambda X, W: W @ X},
            {"product": lambda X, W: W @ X.T},
        ),
        Mistake(
            "linear_scores_transposed",
            "The result has a row for each class, where it should have one for each sample. Look at the order of "
            "your factors, and for a transpose.",
            {"finish": np.transpose},
        ),
    ],
    working={"scores": _scores_working},
    terms=_scores_terms,
    hints=[
        "One score is a dot product plus a number. Which operation gives all N · C dot products at once?",
        "In a matrix product the inner sizes have to match: (N, D) with (D, C) gives (N, C).",
        "Multiply with @. Adding a vector of shape (C,) to the result adds it to every row, with no reshaping.",
    ],
)


def _scoring(rng: Rng, scores: list[list[float]], b: list[float], D: int) -> tuple[Array, Array, Array]:
    """A classifier with these rows of scores, in some order. For whole scores its arithmetic is exact. D >= N."""
    N = len(scores)
    X = rng.integers(-2, 3, size=(N, D)).astype(float)
    X[:, :N] = np.tril(X[:, :N], -1) + np.eye(N)  # so that W[i] can set sample i's scores, and spare earlier ones
    W = rng.integers(-3, 4, size=(D, len(b))).astype(float)
    for i in range(N):
        W[i] += scores[i] - (X[i] @ W + b)
    features = rng.permutation(D)
    return rng.permutation(X)[:, features], W[features], np.array(b, dtype=float)


def _clear_winners(rng: Rng) -> Inputs:
    yield _scoring(rng, [[1, 4, -7], [5, 2, 3], [2, 1, 3], [6, 7, 1]], [-3, 5, 1], 5)
    yield _scoring(rng, [[2, 5, 1], [1, 3, 4], [3, 2, -6]], [4, -2, 0], 3)
    yield _scoring(rng, [[0.25, 0.5, 0.75, 0.125], [40.25, 40.375, 3, 40.125]], [0.5, 2, -1.5, 0.25], 3)
    for N, D, C in (sizes(rng, 3), (9, 2, 12)):
        X, W, b = mixed(rng, N, D), mixed(rng, D, C), mixed(rng, C)
        yield X, W, b + 1 - (X @ W + b).max(axis=1).min()  # negative winners have a check of their own


def _unusual_winners(rng: Rng) -> Inputs:
    yield _scoring(rng, [[-5, -2, -9], [-4, -8, -3]], [3, -4, 1], 4)
    yield _scoring(rng, [[-3000, -2001, -2000, -2500]], [2, 6, -1, 0], 1)
    yield _scoring(rng, [[1, 2], [4, 3], [-2, -1]], [5, -5], 4)


def _ties(rng: Rng) -> Inputs:
    yield _scoring(rng, [[4, 4, 1], [2, 5, 5], [3, -6, 3], [2, 2, 2]], [-2, 3, 1], 4)
    # Long enough for an unstable sort to disturb the order of equal scores.
    yield _scoring(rng, [[1, 2, 6, 6] * 5, [3, 5, 4, 5] * 5], [4, 0, -3, 2] * 5, 2)


def _has_one_answer(X: Array, W: Array, b: Array) -> bool:
    """A tie is fair only where nothing is rounded, so that every order of adding gives the same scores."""
    if len(b) < 2:
        return False
    best_two = np.sort(X @ W + b, axis=1)[:, -2:]
    return bool(np.diff(best_two).min() > 1e-3) or not any((8 * array % 1).any() for array in (X, W, b))


def _predict_model(
    X: Array, W: Array, b: Array, *, pick: Callable[[Array], Any] = lambda S: S.argmax(axis=1), **steps: Any
) -> Any:
    return pick(_scores_model(X, W, b, **steps))


def _predict_working(X: Array, W: Array, b: Array) -> Iterator[str]:
    for i, row in enumerate(X @ W + b):
        is_tied = (row == row.max()).sum() > 1
        line = _("{0} = {1}, whose highest score is at position {2}")
        line = _("{0} = {1}, whose first highest score is at position {2}") if is_tied else line
        yield line.format(f"X[{i}] @ W + b", show(row), row.argmax())


LINEAR_PREDICT = Exercise(
    id="linear_predict",
    title="The class with the highest score",
    reference=linear.linear_predict,
    takes=TAKES,
    returns="labels",
    valid=_has_one_answer,
    checks=[
        Check("the highest score wins", 5, _clear_winners),
        Check("negative scores, one sample or two classes", 2, _unusual_winners),
        Check("tied scores", 2, _ties),
        KeepsArguments(),
    ],
    model=_predict_model,
    mistakes=[
        *_BIAS_MISTAKES,
        Mistake(
            "predict_lowest_score",
            "It picks the class with the lowest score. With distances the smallest is best, but a score says how "
            "well a class fits. Look at which end you take.",
            {"pick": lambda S: S.argmin(axis=1)},
        ),
        Mistake(
            "predict_returns_scores",
            "It returns scores, where it should say which class has the highest. Look at the difference between a "
            "value and its position.",
            {"pick": lambda S: S.max(axis=1)},
            {"pick": unchanged},
        ),
        Mistake(
            "predict_wrong_axis",
            "It finds the best sample for each class, not the best class for each sample. The axis that you name is "
            "the one that disappears: look at which one holds the classes.",
            {"pick": lambda S: S.argmax(axis=0)},
        ),
        Mistake(
            "predict_no_axis",
            "It returns one position in the whole matrix of scores, but every sample needs its own label. Look at "
            "what argmax does when it has no axis.",
            {"pick": np.argmax},
        ),
        Mistake(
            "predict_tie_to_larger",
            "When scores tie, the larger label wins, but the stub gives it to the smaller. Look at whether an equal "
            "score replaces your best so far, or at which end of a sort you take.",
            {"pick": lambda S: S.shape[1] - 1 - S[:, ::-1].argmax(axis=1)},
            {"pick": lambda S: S.argsort(axis=1)[:, -1]},
        ),
        Mistake(
            "predict_best_starts_at_zero",
            "A class can win only with a score above 0, yet all of a sample's scores may be negative. Look at what "
            "your best score so far starts as.",
            {"pick": lambda S: np.maximum(S, 0).argmax(axis=1)},
        ),
        Mistake(
            "predict_by_magnitude",
            "It picks the score that is farthest from 0, but a very negative score means a very poor fit. Look for "
            "an absolute value or a square.",
            {"finish": np.abs},
        ),
        Mistake(
            "predict_labels_from_one",
            "Every label is 1 too high. Classes are numbered from 0, like the columns of W. Look at how you turn a "
            "position into a label.",
            {"pick": lambda S: S.argmax(axis=1) + 1},
        ),
    ],
    working={"labels": _predict_working},
    hints=[
        "You already have the scores. In one sample's row, what do you want to know: a value, or a position?",
        "np.argmax gives the position of the largest value, and the first such position at a tie.",
        "Call your linear_scores, and take the argmax along the axis of length C, so that N labels are left.",
    ],
)
