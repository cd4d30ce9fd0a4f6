"""The student finds the hinge loss of scores, and its gradient with respect to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import reference.svm
from grader.authoring import Array, Exercise, Rng, show
from grader.courses.common import svm
from grader.courses.networks.layers import scores
from grader.courses.networks.passes import KEEPS_ARGUMENTS
from reference import layers

# The rows have a margin that is just met, one that is just missed, several that are missed, and none.
_EVERY_KIND_OF_MARGIN = (
    np.array([[0.97, 2.0, 3.5], [0.5, -0.45, -2.0], [2.0, 1.0, -1.0], [-3.0, 4.0, 0.5]]),
    np.array([1, 0, 2, 1]),
)
_SQUARE = np.array([[0.5, 2.0, 3.5], [0.25, -0.5, -2.0], [2.0, 1.5, -1.0]]), np.array([1, 0, 0])


def _batch(rng: Rng, N: int, C: int) -> tuple[Array, Array]:
    return rng.normal(scale=2, size=(N, C)), rng.integers(C, size=N)


def _gaps(x: Array, y: Array) -> Array:
    return np.asarray(x - x[np.arange(len(y)), y][:, None])


def _model(
    x: Array,
    y: Array,
    *,
    gap: Callable[[Array, Array], Array] = _gaps,
    loss_delta: float = 1.0,
    gradient_delta: float = 1.0,
    hinge: Callable[[Array], Array] = lambda margins: np.maximum(0, margins),
    true_class_in_loss: bool = False,
    slope: Callable[[Array], Array] = lambda margins: 1.0 * (margins > 0),
    true_slope: Callable[[Array], Array | float] = np.negative,  # from the sum of the row's other slopes
    **steps: Any,
) -> tuple[float, Array]:
    gaps, true_class = gap(x, y), (np.arange(len(y)), y)
    losses, dx = hinge(gaps + loss_delta), slope(gaps + gradient_delta)
    if not true_class_in_loss:
        losses[true_class] = 0
    dx[true_class] = 0
    dx[true_class] = true_slope(dx.sum(axis=1))
    return scores.mean(losses, dx, **steps)


def _margin_working(x: Array, y: Array) -> Iterator[str]:
    for i, loss in enumerate(reference.svm.hinge_loss(x, y)):
        yield f"L[{i}] = {svm.hinge_terms(x[i], y[i])} = {show(loss)}"


def _loss_working(x: Array, y: Array) -> Iterator[str]:
    yield from _margin_working(x, y)
    yield from scores.mean_working(reference.svm.hinge_loss(x, y))


def _gradient_working(x: Array, y: Array) -> Iterator[str]:
    yield from _margin_working(x, y)
    yield f"dx = {show(reference.svm.hinge_gradient(x, y))} / {len(x)}"


SVM_LOSS = Exercise(
    id="svm_loss",
    title="The SVM loss of scores",
    reference=layers.svm_loss,
    takes=scores.TAKES,
    returns=scores.RETURNS,
    valid=lambda x, y: x.shape[1] >= 2 and np.abs(_gaps(x, y) + 1).min() > 1e-5,
    checks=[*scores.checks(_batch, _EVERY_KIND_OF_MARGIN, _SQUARE), KEEPS_ARGUMENTS],
    model=_model,
    mistakes=[
        svm.SVM_NO_HINGE,
        svm.SVM_TRUE_CLASS_IN_LOSS,
        svm.SVM_NO_DELTA,
        svm.SVM_TRUE_CLASS_IN_COUNT,
        svm.SVM_TRUE_CLASS_GRAD_MISSING.reworded(
            "The gradient pushes the violating classes down, but never pulls the true class up. Each margin holds "
            "two scores, so it has a slope for both. Look at entry y[i] of row i."
        ),
        svm.SVM_TRUE_SCORE_NOT_GATHERED,
        svm.SVM_TRUE_CLASS_PULLED_ONCE.reworded(
            "The true class is pulled up once for each sample, however many classes violate its margin. It appears "
            "in every one of those margins. Look at what goes into entry y[i] of row i."
        ),
        svm.SVM_TRUE_CLASS_GRAD_SIGN,
        svm.SVM_MARGIN_REVERSED,
        svm.SVM_GRAD_USES_MARGINS,
        *scores.MEAN_MISTAKES,
    ],
    working={"loss": _loss_working, "dx": _gradient_working},
    gradients=scores.GRADIENTS,
    hints=[
        "Get the loss right first. With equal scores it should be C - 1: is it?",
        "x[np.arange(N), y] picks each row's true score. Add an axis with [:, None] to subtract it row by row.",
        "dx is 1 for each class that violates its margin, and minus their number for the true class, all over N.",
    ],
)
