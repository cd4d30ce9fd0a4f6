"""Both courses set the SVM's loss and gradient, with and without loops, on these cases and mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import reference.svm
from grader.authoring import Array, Exercise, Inputs, Mistake, Rng, show
from grader.courses.common import linear_loss
from grader.courses.common.by_hand import operand
from grader.courses.common.inputs import PAST_A_BYTE

_FAR = 1e6  # behind by this much, a class has no say


def without_penalty(rng: Rng) -> Inputs:
    for W, X, y in linear_loss.batches(rng):
        yield W, X, y, 0.0
    # There are margins of every kind, whatever the seed: far, near and just violated, just and easily satisfied.
    gaps = np.array([[0, 6, 0.4, -0.3, -0.97], [0, -1.03, -1.6, -4, -9], [0, -0.6, -2.5, -1.4, -3]])
    order = rng.permutation(5)
    scores = (gaps + rng.uniform(-0.01, 0.01, size=gaps.shape) + rng.normal(size=(3, 1)))[:, order]
    X = rng.normal(size=(3, 4))
    yield np.linalg.pinv(X) @ scores, X, np.full(3, order.argmin()), 0.0
    yield np.linalg.pinv(X[1:2]) @ scores[1:2], X[[1, 1]], np.full(2, order.argmin()), 0.0
    yield np.zeros((4, 3)), X, rng.permutation(3), 0.0


def boundaries(rng: Rng) -> Inputs:
    """These have one sample, one feature or two classes. The margins are of every kind, whatever the seed."""
    scale = rng.uniform(0.95, 1.05)
    yield scale * np.array([[1.0, 2, -2, 0.2], [0.5, 0, -1, 0.2]]), np.array([[1.0, 2.0]]), np.array([1]), 0.0
    yield scale * np.array([[1.0, 1.3, -2]]), np.array([[1.0], [-2], [0.5], [2]]), np.array([0, 1, 2, 0]), 0.0
    W, X = np.array([[1.0, 2], [-1, 0.5], [2, 0]]), np.array([[1.0, 2, 0], [3, 1, 2], [0, 1, 2], [2, 2, 1]])
    yield scale * W, X, np.array([1, 1, 1, 0]), 0.0


def extremes(rng: Rng, N: int = PAST_A_BYTE) -> Inputs:
    yield from linear_loss.extremes(rng, N)
    W, X, y = linear_loss.batch(rng, 3, 2, 4)
    yield 1e6 * W, 1e6 * X, y, 0.0
    # One margin is only just violated, and one only just satisfied. Neither is rounded.
    yield np.array([[2.0, 1 + 2.0**-30, 1 - 2.0**-30], [0, 0, 0]]), np.array([[1.0, 2], [1, 3]]), np.array([0, 0]), 0.0


def _is_valid(W: Array, X: Array, y: Array, reg: float) -> bool:
    """Right answers differ on the gradient at a margin of exactly 0."""
    scores = X @ W
    margins = scores - scores[np.arange(len(y)), y][:, None] + 1
    return bool(W.shape[1] >= 2 and reg >= 0 and y.min() >= 0 and np.abs(margins).min() > 1e-10)


def _model(
    W: Array,
    X: Array,
    y: Array,
    reg: float,
    *,
    gap: Callable[[Array, Array], Array] = lambda S, y: S - S[np.arange(len(y)), y][:, None],
    loss_delta: float = 1.0,
    gradient_delta: float = 1.0,
    hinge: Callable[[Array], Array] = lambda margins: np.maximum(0, margins),
    true_class_in_loss: bool = False,
    slope: Callable[[Array], Array] = lambda margins: 1.0 * (margins > 0),
    true_slope: Callable[[Array], Array | float] = np.negative,  # from the sum of the row's other slopes
    worst_only: bool = False,
    pulls: Callable[[Array], Array | bool] = lambda y: True,
    **steps: Any,
) -> tuple[float, Array]:
    gaps, true_class = gap(X @ W, y), (np.arange(len(y)), y)
    if worst_only:
        gaps[true_class] = -_FAR
        gaps = np.where(np.arange(W.shape[1]) == gaps.argmax(axis=1)[:, None], gaps, -_FAR)
    losses, dS = hinge(gaps + loss_delta), slope(gaps + gradient_delta)
    if not true_class_in_loss:
        losses[true_class] = 0
    dS[true_class] = 0
    dS[true_class] = true_slope(dS.sum(axis=1)) * pulls(y)
    return linear_loss.total(losses, dS, W, X, reg, **steps)


def hinge_terms(row: Array, label: int) -> str:
    return " + ".join(f"max(0, {show(score)} - {operand(row[label])} + 1)" for score in np.delete(row, label))


def _margin_working(W: Array, X: Array, y: Array) -> Iterator[str]:
    scores = X @ W
    yield f"scores = X @ W = {show(scores)}"
    for i, (row, label) in enumerate(zip(scores, y, strict=True)):
        yield f"L[{i}] = {hinge_terms(row, label)} = {show(reference.svm.hinge_loss(scores, y)[i])}"


def _loss_working(W: Array, X: Array, y: Array, reg: float) -> Iterator[str]:
    yield from _margin_working(W, X, y)
    yield linear_loss.loss_working(reference.svm.hinge_loss(X @ W, y), W, reg)


def _gradient_working(W: Array, X: Array, y: Array, reg: float) -> Iterator[str]:
    yield from _margin_working(W, X, y)
    yield from linear_loss.gradient_working(reference.svm.hinge_gradient(X @ W, y), W, X, reg)


SVM_NO_DELTA = Mistake(
    "svm_no_delta",
    "The margin is missing: a wrong class counts only once it beats the true one. The SVM asks for a lead, not "
    "just a win. Look at what is added to the difference of scores, wherever you take it.",
    {"loss_delta": 0.0, "gradient_delta": 0.0},
    {"loss_delta": 0.0},
    {"gradient_delta": 0.0},
    by_hand="The margin of 1 is missing: the true class has to lead by 1, not merely win.",
)

SVM_TRUE_CLASS_IN_LOSS = Mistake(
    "svm_true_class_in_loss",
    "The true class is compared with itself too. That margin is always 1, so every sample's loss is 1 too "
    "high and can never reach 0. Look at which classes the sum runs over.",
    {"true_class_in_loss": True},
    by_hand="The true class is compared with itself, which adds 1. Sum over the others only.",
)

SVM_TRUE_SCORE_NOT_GATHERED = Mistake(
    "svm_true_score_not_gathered",
    "The rows are not each compared with their own true score. Either y does not pick one score from each "
    "row, or those N scores are subtracted along the wrong axis. Print their shape: it has to be (N, 1).",
    {"gap": lambda S, y: S - S[np.arange(len(y)), y]},
    {"gap": lambda S, y: S - S[:, y]},
    {"gap": lambda S, y: S - S[y]},
    {"gap": lambda S, y: S - S[y, np.arange(len(y))][:, None]},
    {"gap": lambda S, y: S - S.ravel()[y][:, None]},
    {"gap": lambda S, y: S - y[:, None]},
    {"gap": lambda S, y: S - S.max(axis=1, keepdims=True)},
    drill="pick_per_row",
)

SVM_MARGIN_REVERSED = Mistake(
    "svm_margin_reversed",
    "The scores are subtracted the wrong way round, so the loss grows as the true class does better. Look at "
    "which score should lead.",
    {"gap": lambda S, y: S[np.arange(len(y)), y][:, None] - S},
    by_hand="The scores are subtracted the wrong way round. It is $s_j - s_y + 1$.",
)

SVM_NO_HINGE = Mistake(
    "svm_no_hinge",
    "Margins below 0 count as well, so a class that is far behind makes up for one that is ahead. Look at "
    "what should happen to a margin that is satisfied.",
    {"hinge": np.positive},
    {"hinge": np.positive, "slope": np.ones_like},
    by_hand="A margin below 0 counts as 0. It does not make up for the others.",
)

SVM_WORST_CLASS_ONLY = Mistake(
    "svm_worst_class_only",
    "Only the strongest wrong class is charged. Here every class that violates the margin has a term of its "
    "own. Look for a max where there should be a sum.",
    {"worst_only": True},
)

SVM_TRUE_CLASS_IN_COUNT = Mistake(
    "svm_true_class_in_count",
    "The true class's gradient counts one violation too many, because the true class, whose margin with "
    "itself is 1, is counted among them. Look at what is in the mask when you count.",
    {"true_slope": lambda violations: -violations - 1},
    by_hand="The true class is counted among the violations. Count the others only.",
)

SVM_TRUE_CLASS_GRAD_MISSING = Mistake(
    "svm_true_class_grad_missing",
    "The gradient pushes the violating classes down, but never pulls the true class up. Each margin holds two "
    "scores, so it has a slope for both. Look at column y[i] of dW.",
    {"true_slope": lambda violations: 0.0},
    by_hand="The true score is in every violated margin, so it has a slope too.",
)

SVM_TRUE_CLASS_PULLED_ONCE = Mistake(
    "svm_true_class_pulled_once",
    "The true class is pulled up once for each sample, however many classes violate its margin. It appears in "
    "every one of those margins. Look at how often x is taken from its column.",
    {"true_slope": lambda violations: -1.0 * (violations > 0)},
    {"true_slope": lambda violations: -1.0},
    by_hand="The true class gets $-1$ for each violated margin, not once in all.",
)

SVM_TRUE_CLASS_GRAD_SIGN = Mistake(
    "svm_true_class_grad_sign",
    "The true class's gradient has the wrong sign, so descent would lower its score. Look at the sign that "
    "the true score has in each margin.",
    {"true_slope": np.positive},
    {"true_slope": lambda violations: 1.0},
    by_hand="The true score is subtracted in each margin, so its slope is negative.",
)

SVM_GRAD_USES_MARGINS = Mistake(
    "svm_grad_uses_margins",
    "The gradient weights each violation by its size, but the hinge is a straight line, equally steep "
    "wherever it is above 0. Look at what your mask holds.",
    {"slope": lambda margins: np.maximum(0, margins)},
    by_hand="The hinge has slope 1 wherever it is above 0, however large the violation.",
)

_MISTAKES = [
    SVM_TRUE_CLASS_IN_LOSS,
    SVM_NO_DELTA,
    SVM_TRUE_CLASS_IN_COUNT,
    SVM_TRUE_CLASS_GRAD_MISSING,
    SVM_TRUE_SCORE_NOT_GATHERED,
    SVM_TRUE_CLASS_PULLED_ONCE,
    SVM_TRUE_CLASS_GRAD_SIGN,
    SVM_MARGIN_REVERSED,
    SVM_NO_HINGE,
    Mistake(
        "svm_grad_ignores_hinge",
        "Every wrong class adds to the gradient, even one whose margin is satisfied and so adds nothing to the "
        "loss. Look at the test that decides which classes count, and at which lines are under it.",
        {"slope": np.ones_like},
    ),
    SVM_WORST_CLASS_ONLY,
    Mistake(
        "svm_repeated_labels_dropped",
        "Of the samples that share a label, only the last pulls that class up. An assignment through an array of "
        "indices, even with -=, writes just once to an index that repeats. Look at where y indexes dW.",
        {"pulls": lambda y: np.array([label not in y[i + 1 :] for i, label in enumerate(y)])},
        drill="sums_by_label",
    ),
    SVM_GRAD_USES_MARGINS,
]

HINTS = [
    "Get the loss right first, and return zeros for dW. Which margins of one sample are above 0?",
    "A violated margin is X[i] · W[:, j] - X[i] · W[:, y[i]] + 1. Which two columns of W does it depend on, "
    "and with what slope?",
    "For each violation add X[i] to column j of dW, and subtract it from column y[i]. At the end divide loss "
    "and dW by N, and only then add the penalty and its gradient.",
]

VECTORIZED_HINTS = [
    "All N · C margins fit in one array, of the same shape as the scores. What is subtracted from each row?",
    "scores[np.arange(N), y] picks each row's true score. Add an axis with [:, None] to subtract it row by row.",
    "Build dS, of shape (N, C): 1 for each violation, and minus their number at the true class. Then the data's "
    "share of dW is one matrix product with X.",
]

# Each exercise that is declared with this adds its own id, title, checks and hints.
loss_exercise = partial(
    Exercise,
    reference=reference.svm.svm_loss,
    takes=linear_loss.TAKES,
    returns=linear_loss.RETURNS,
    valid=_is_valid,
    model=_model,
    mistakes=[*_MISTAKES, *linear_loss.MISTAKES],
    fragilities=linear_loss.FRAGILITIES,
    working={"loss": _loss_working, "dW": _gradient_working},
    terms=linear_loss.terms_of(reference.svm.svm_loss),
    gradients=linear_loss.GRADIENTS,
)
