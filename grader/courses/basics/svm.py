"""The multiclass SVM."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, Mistake, NoLoops, show
from grader.courses.basics import _hinge
from grader.courses.basics import _linear_loss as linear
from grader.courses.basics._inputs import Array, Inputs, Rng
from reference import svm

_FAR = 1e6  # behind by this much, a class has no say


def without_penalty(rng: Rng) -> Inputs:
    for W, X, y in linear.batches(rng):
        yield W, X, y, 0.0
    # Margins of every kind, whatever the seed: far, near and just violated, just and easily satisfied.
    gaps = np.array([[0, 6, 0.4, -0.3, -0.97], [0, -1.03, -1.6, -4, -9], [0, -0.6, -2.5, -1.4, -3]])
    order = rng.permutation(5)
    scores = (gaps + rng.uniform(-0.01, 0.01, size=gaps.shape) + rng.normal(size=(3, 1)))[:, order]
    X = rng.normal(size=(3, 4))
    yield np.linalg.pinv(X) @ scores, X, np.full(3, order.argmin()), 0.0
    yield np.linalg.pinv(X[1:2]) @ scores[1:2], X[1:2], np.full(1, order.argmin()), 0.0
    yield np.zeros((4, 3)), X, rng.permutation(3), 0.0


def is_valid(W: Array, X: Array, y: Array, reg: float) -> bool:
    """Right answers differ on the gradient at a margin of exactly 0."""
    scores = X @ W
    margins = scores - scores[np.arange(len(y)), y][:, None] + 1
    return bool(W.shape[1] >= 2 and reg >= 0 and y.min() >= 0 and np.abs(margins).min() > 1e-5)


def model(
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
    return linear.total(losses, dS, W, X, reg, **steps)


MISTAKES = [
    Mistake(
        "svm_true_class_in_loss",
        "The true class is compared with itself too. That margin is always 1, so every sample's loss is 1 too "
        "high and can never reach 0. Look at which classes the sum runs over.",
        {"true_class_in_loss": True},
    ),
    Mistake(
        "svm_no_delta",
        "The margin is missing: a wrong class counts only once it beats the true one. The SVM asks for a lead, "
        "not just a win. Look at what is added to the difference of scores, in the loss and in the gradient.",
        {"loss_delta": 0.0, "gradient_delta": 0.0},
        {"loss_delta": 0.0},
        {"gradient_delta": 0.0},
    ),
    Mistake(
        "svm_true_class_in_count",
        "The true class's gradient counts one violation too many, because the true class, whose margin with "
        "itself is 1, is counted among them. Look at what is in the mask when you count.",
        {"true_slope": lambda violations: -violations - 1},
    ),
    Mistake(
        "svm_true_class_grad_missing",
        "The gradient pushes the violating classes down, but never pulls the true class up. Each margin holds two "
        "scores, so it has a slope for both. Look at column y[i] of dW.",
        {"true_slope": lambda violations: 0.0},
    ),
    Mistake(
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
    ),
    Mistake(
        "svm_true_class_pulled_once",
        "The true class is pulled up once for each sample, however many classes violate its margin. It appears in "
        "every one of those margins. Look at how often x is taken from its column.",
        {"true_slope": lambda violations: -1.0 * (violations > 0)},
        {"true_slope": lambda violations: -1.0},
    ),
    Mistake(
        "svm_true_class_grad_sign",
        "The true class's gradient has the wrong sign, so descent would lower its score. Look at the sign that "
        "the true score has in each margin.",
        {"true_slope": np.positive},
        {"true_slope": lambda violations: 1.0},
    ),
    Mistake(
        "svm_margin_reversed",
        "The scores are subtracted the wrong way round, so the loss grows as the true class does better. Look at "
        "which score should lead.",
        {"gap": lambda S, y: S[np.arange(len(y)), y][:, None] - S},
    ),
    Mistake(
        "svm_no_hinge",
        "Margins below 0 count as well, so a class that is far behind makes up for one that is ahead. Look at "
        "what should happen to a margin that is satisfied.",
        {"hinge": np.positive},
        {"hinge": np.positive, "slope": np.ones_like},
    ),
    Mistake(
        "svm_grad_ignores_hinge",
        "Every wrong class adds to the gradient, even one whose margin is satisfied and so adds nothing to the "
        "loss. Look at the test that decides which classes count, and at which lines are under it.",
        {"slope": np.ones_like},
    ),
    Mistake(
        "svm_worst_class_only",
        "Only the strongest wrong class is charged. Here every class that violates the margin has a term of its "
        "own. Look for a max where there should be a sum.",
        {"worst_only": True},
    ),
    Mistake(
        "svm_repeated_labels_dropped",
        "Of the samples that share a label, only the last pulls that class up. An assignment through an array of "
        "indices, even with -=, writes just once to an index that repeats. Look at where y indexes dW.",
        {"pulls": lambda y: np.array([label not in y[i + 1 :] for i, label in enumerate(y)])},
    ),
    Mistake(
        "svm_grad_uses_margins",
        "The gradient weights each violation by its size, but the hinge is a straight line, equally steep "
        "wherever it is above 0. Look at what your mask holds.",
        {"slope": lambda margins: np.maximum(0, margins)},
    ),
]


def _margin_working(W: Array, X: Array, y: Array) -> Iterator[str]:
    scores = X @ W
    yield f"scores = X @ W = {show(scores)}"
    for i, (row, label) in enumerate(zip(scores, y, strict=True)):
        true_score = show(row[label]) if row[label] >= 0 else f"({show(row[label])})"
        terms = [f"max(0, {show(score)} - {true_score} + 1)" for j, score in enumerate(row) if j != label]
        yield f"L[{i}] = {' + '.join(terms)} = {show(svm.hinge_loss(scores, y)[i])}"


def _loss_working(W: Array, X: Array, y: Array, reg: float) -> Iterator[str]:
    yield from _margin_working(W, X, y)
    yield linear.loss_working(svm.hinge_loss(X @ W, y), W, reg)


def _gradient_working(W: Array, X: Array, y: Array, reg: float) -> Iterator[str]:
    yield from _margin_working(W, X, y)
    yield from linear.gradient_working(svm.hinge_gradient(X @ W, y), W, X, reg)


HINGE_LOSS = Exercise(
    id="hinge_loss",
    title="Each sample's loss, from its scores",
    reference=svm.hinge_loss,
    takes={"scores": "N C", "y": "N < C"},
    returns="losses",
    valid=_hinge.is_valid,
    checks=[
        Check("losses", 6, _hinge.batches),
        Check("one sample or two classes", 3, _hinge.smallest),
        KeepsArguments(),
    ],
    model=_hinge.model,
    mistakes=_hinge.mistakes(MISTAKES),
    working={"losses": _hinge.working},
    hints=[
        "Take one row. Which of its scores is the true class's, and by how much should that lead each other one?",
        "Each wrong class has a term of its own, which is cut off at 0 before the terms are added.",
        "scores[np.arange(N), y][:, None] is a column of true scores to subtract. Add 1, apply np.maximum, set the "
        "true classes' entries to 0, and sum each row.",
    ],
)

SVM_LOSS = Exercise(
    id="svm_loss",
    title="The SVM's loss and its gradient",
    reference=svm.svm_loss,
    takes=linear.TAKES,
    returns=linear.RETURNS,
    valid=is_valid,
    checks=[
        Check("loss without a penalty", 3, without_penalty, ["loss"]),
        Check("gradient without a penalty", 3, without_penalty, ["dW"]),
        Check("loss with a penalty", 1, linear.with_penalty, ["loss"]),
        Check("gradient with a penalty", 2, linear.with_penalty, ["dW"]),
        KeepsArguments(),
    ],
    model=model,
    mistakes=[*MISTAKES, *linear.MISTAKES],
    fragilities=linear.FRAGILITIES,
    working={"loss": _loss_working, "dW": _gradient_working},
    terms=linear.terms_of(svm.svm_loss),
    gradients=linear.GRADIENTS,
    hints=[
        "Get the loss right first, and return zeros for dW. Which margins of one sample are above 0?",
        "A violated margin is X[i] · W[:, j] - X[i] · W[:, y[i]] + 1. Which two columns of W does it depend on, "
        "and with what slope?",
        "For each violation add X[i] to column j of dW, and subtract it from column y[i]. At the end divide loss "
        "and dW by N, and only then add the penalty and its gradient.",
    ],
)

SVM_LOSS_VECTORIZED = replace(
    SVM_LOSS,
    id="svm_loss_vectorized",
    title="The same with no loop",
    checks=[
        Check("loss without a penalty", 2, without_penalty, ["loss"]),
        Check("gradient without a penalty", 2, without_penalty, ["dW"]),
        Check("loss with a penalty", 1, linear.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, linear.with_penalty, ["dW"]),
        NoLoops(3, linear.small_then_large),
        KeepsArguments(),
    ],
    hints=[
        "All N · C margins fit in one array, of the same shape as the scores. What is subtracted from each row?",
        "scores[np.arange(N), y] picks each row's true score. Add an axis with [:, None] to subtract it row by row.",
        "Build dS, of shape (N, C): 1 for each violation, and minus their number at the true class. Then the data's "
        "share of dW is one matrix product with X.",
    ],
)

CHAPTER = Chapter("svm.py", "The multiclass SVM", [HINGE_LOSS, SVM_LOSS, SVM_LOSS_VECTORIZED])
