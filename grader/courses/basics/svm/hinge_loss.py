"""The student finds each sample's hinge loss from its scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

import reference.svm
from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    shapes,
    show,
)
from grader.courses.common import linear_loss, svm
from grader.courses.common.inputs import (
    extreme_numbers,
    far_from_zero,
    large_arrays,
    mixed_signs,
    probing_check,
    square_arrays,
)


def _scores_with_gaps(rng: Rng, gaps: Sequence[Sequence[float]], y: Sequence[int]) -> tuple[Array, Array]:
    """Builds scores whose wrong classes lie about `gaps` above the true one."""
    rows = [np.insert(row + rng.uniform(-0.01, 0.01, len(row)), label, 0) for row, label in zip(gaps, y, strict=True)]
    # The true scores alternate in sign and double in size, so that no row can stand in for another.
    true_scores = rng.uniform(2.2, 2.8, size=len(y)) * (-2.0) ** np.arange(len(y))
    return np.array(rows) + true_scores[:, None], np.array(y)


def _batches(rng: Rng) -> Inputs:
    for N, C in shapes(rng, 2, smallest=3):
        W, X, y = linear_loss.batch(rng, N, 3, C)
        yield X @ W, y
    # There are margins of every kind, whatever the seed: far, near and just violated, just and easily satisfied.
    yield _scores_with_gaps(rng, [[60, 0.4, -0.3, -0.97], [-1.03, -1.6, -4, -9], [-0.6, -2.5, -1.4, -3]], [2, 4, 0])
    # One row has equal scores, and the other a lead of exactly 1.
    yield np.array([[0.0, 0.0, 0.0], [2.0, 3.0, 3.0]]), np.array([0, 1])


def _smallest(rng: Rng) -> Inputs:
    yield _scores_with_gaps(rng, [[1.5, -0.4, -3]], [2])
    yield _scores_with_gaps(rng, [[2], [-0.5], [-3]], [1, 0, 1])


def _extremes(rng: Rng) -> Inputs:
    y = np.array([2, 0, 1])
    yield from extreme_numbers((mixed_signs(rng, 3, 4), y))
    yield far_from_zero(rng, 3, 4), y
    yield np.array([[2.0, 1 + 2.0**-40, 1 - 2.0**-40]]), np.array([0])  # These margins are tiny, and exact.
    yield mixed_signs(rng, 3, 4), np.zeros(3, dtype=int)
    for (scores,) in (*square_arrays(rng, "N C"), *large_arrays(rng, "N C")):
        N, C = scores.shape
        yield scores, C - 1 - rng.integers(2, size=N)


def _is_valid(scores: Array, y: Array) -> bool:
    return bool(scores.shape[1] >= 2 and y.min() >= 0)


def _model(
    scores: Array,
    y: Array,
    *,
    gap: Callable[[Array, Array], Array] = lambda S, y: S - S[np.arange(len(y)), y][:, None],
    delta: float = 1.0,
    hinge: Callable[[Array], Array] = lambda margins: np.maximum(0, margins),
    true_class_in_loss: bool = False,
    combine: Callable[[Array], Any] = lambda terms: terms.sum(axis=1),
) -> Any:
    terms = hinge(gap(scores, y) + delta)
    if not true_class_in_loss:
        terms[np.arange(len(y)), y] = 0
    return combine(terms)


def _working(scores: Array, y: Array) -> Iterator[str]:
    for i, (row, label, loss) in enumerate(zip(scores, y, reference.svm.hinge_loss(scores, y), strict=True)):
        yield f"losses[{i}] = {svm.hinge_terms(row, label)} = {show(loss)}"


_MISTAKES = [
    svm.SVM_TRUE_CLASS_IN_LOSS,
    svm.SVM_NO_DELTA.with_forms({"delta": 0.0}),
    svm.SVM_TRUE_SCORE_NOT_GATHERED,
    svm.SVM_MARGIN_REVERSED,
    svm.SVM_NO_HINGE.with_forms({"hinge": np.positive}),
    Mistake(
        "svm_delta_subtracted",
        "The margin is subtracted, so a wrong class may be ahead by 1 and cost nothing. It is the true class "
        "that has to lead. Look at the sign of the 1, and at any bracket around it.",
        {"delta": -1.0},
    ),
    Mistake(
        "svm_hinge_after_sum",
        "The margins are added up before they are cut off at 0, so a class that is far behind makes up for one "
        "that is ahead. Look at the order of the max and the sum.",
        {"hinge": np.positive, "combine": lambda terms: np.maximum(0, terms.sum(axis=1))},
    ),
    svm.SVM_WORST_CLASS_ONLY.with_forms({"combine": lambda terms: terms.max(axis=1)}),
    Mistake(
        "svm_mean_over_classes",
        "A sample's margins are averaged over the classes. That only rescales the loss, but here it is their "
        "sum. Look at how you combine a row.",
        {"combine": lambda terms: terms.mean(axis=1)},
        {"combine": lambda terms: terms.sum(axis=1) / (terms.shape[1] - 1)},
    ),
    Mistake(
        "svm_not_per_sample",
        "The result does not have one loss for each sample. Only the classes are added up here; the mean over "
        "the batch comes later, in svm_loss. Look at the axis of your sum, and at the shape that it leaves.",
        {"combine": np.sum},
        {"combine": lambda terms: terms.sum() / len(terms)},
        {"combine": lambda terms: terms.sum(axis=0)},
        {"combine": lambda terms: terms.sum(axis=1, keepdims=True)},
        {"combine": np.asarray},
        drill="sums_and_means",
    ),
    Mistake(
        "svm_total_not_reset",
        "Each sample's loss includes those of the samples before it. Look at which loop your running total "
        "starts afresh in.",
        {"combine": lambda terms: terms.sum(axis=1).cumsum()},
    ),
    Mistake(
        "svm_counts_violations",
        "It counts the classes that violate the margin, so a narrow miss costs as much as a wide one. Look at "
        "what you add up: the margins, or whether they are above 0?",
        {"hinge": lambda margins: 1.0 * (margins > 0)},
    ),
    Mistake(
        "svm_hinge_squared",
        "The margins are squared. That is a loss too, but another one, which minds large violations far more. "
        "Look at the formula again.",
        {"hinge": lambda margins: np.maximum(0, margins) ** 2},
    ),
    Mistake(
        "svm_loss_truncated",
        "The losses are cut to whole numbers. Look at the dtype of the array that you store them in: one that "
        "is made like y holds integers.",
        {"combine": lambda terms: np.trunc(terms.sum(axis=1))},
    ),
]

HINGE_LOSS = Exercise(
    id="hinge_loss",
    title="Each sample's loss, from its scores",
    reference=reference.svm.hinge_loss,
    takes={"scores": "N C", "y": "N < C"},
    returns="losses",
    valid=_is_valid,
    checks=[
        Check("losses", 6, _batches),
        Check("one sample or two classes", 2, _smallest),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"losses": _working},
    hints=[
        "Take one row. Which of its scores is the true class's, and by how much should that lead each other one?",
        "Each wrong class has a term of its own, which is cut off at 0 before the terms are added.",
        "scores[np.arange(N), y][:, None] is a column of true scores to subtract. Add 1, apply np.maximum, set the "
        "true classes' entries to 0, and sum each row.",
    ],
)
