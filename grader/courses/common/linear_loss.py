"""The SVM and softmax losses share their batches, the mean over them, the L2 penalty and the way to dW."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Array, Fragility, Inputs, Rng, _, extremes_of, shapes, show
from grader.courses.common import averaging, penalty
from grader.courses.common.inputs import (
    CIFAR,
    LONG,
    PAST_A_BYTE,
    float_labels_note,
    special_numbers,
)

Batch = tuple[Array, Array, Array]  # W, X, y
Loss = Callable[..., tuple[float, Array]]

TAKES = {"W": "D C", "X": "N D", "y": "N < C", "reg": ""}
RETURNS = ("loss", "dW")
GRADIENTS = {"dW": ("loss", "W")}


def batch(rng: Rng, N: int, D: int, C: int) -> Batch:
    """A row's scores spread over at most 5, so some margins hold and some do not, and no probability is tiny."""
    W, X = rng.normal(size=(D, C)), rng.normal(size=(N, D))
    W *= rng.uniform(3.5, 5) / np.ptp(X @ W, axis=1).max()
    y = rng.permutation(np.resize(rng.permutation(C), N))
    if N > 2:
        y[0] = y[-1]  # dW[:, y] += ... silently drops a repeated label
    return W, X, y


def batches(rng: Rng) -> Iterator[Batch]:
    for shape in (*shapes(rng, 3, smallest=3), (14, 3, 12)):
        yield batch(rng, *shape)


def _long_batches(rng: Rng, N: int) -> Inputs:
    for shape in ((N, 2, 2), (3, CIFAR + 1, 2)):
        yield *batch(rng, *shape), 0.3
    # Clumsy code takes time in the square of the number of classes. Here more of them compete than a byte can count.
    C = min(N, 521)
    W, X, _y = batch(rng, 2, 3, C)
    yield W / 10, X, np.array([C - 1, 4]), 0.3


def extremes(rng: Rng, N: int = PAST_A_BYTE) -> Inputs:
    W, X, y = batch(rng, 3, 2, 4)
    yield from extremes_of((W, X, y, 0.3), (1, -1, 0, -2))
    for special_W, *others in special_numbers((W, X, y, 0.3)):
        yield 2 * special_W, *others  # Even scores keep every margin away from the hinge's kink.
    yield W, np.ones_like(X), np.full(3, 1), 1e6
    yield np.array([[1.5, -1, 0], [0, 2.5, 0]]), np.diag([2.0, 1]), np.array([0, 1]), 0.3  # No margin is violated.
    yield W / 100, rng.integers(256, size=X.shape).astype(float), np.array([1, 3, 2]), 0.3  # These are pixels.
    yield from _long_batches(rng, N)


def large_batches(rng: Rng) -> Inputs:
    """These are too large to ask of code that may have loops."""
    for shape in ((1000, 3, 2), (CIFAR, 2, 3), (2, CIFAR, 3), (5003, 2, 14), (70, 67, 71)):
        yield *batch(rng, *shape), 0.3


def with_penalty(rng: Rng) -> Inputs:
    regs = (0.3, 2.5, 0.05, 7.0, 0.7)
    for shape, reg in zip(shapes(rng, 3, smallest=3), regs, strict=True):
        yield *batch(rng, *shape), reg * rng.uniform(0.9, 1.1)


def small_then_large(rng: Rng) -> Inputs:
    """The second has so many rows that a loop over chunks of them shows too."""
    yield *batch(rng, 3, 4, 2), 0.1
    yield *batch(rng, LONG, 34, 30), 0.1


def _integer_weights(rng: Rng) -> Inputs:
    _W, X, y = batch(rng, 5, 4, 3)
    yield rng.integers(-2, 3, size=(4, 3)), X, y, 0.5


def _float_labels(rng: Rng) -> Inputs:
    W, X, y = batch(rng, 5, 4, 3)
    yield W, X, y.astype(float), 0.5


FRAGILITIES = [
    Fragility(
        "integer_weights",
        "It goes wrong when W holds integers, because np.zeros_like(W) then does too. That is not graded here.",
        _integer_weights,
    ),
]

FLOAT_LABELS = float_labels_note(_float_labels)


def total(
    losses: Array,
    dS: Array,
    W: Array,
    X: Array,
    reg: float,
    *,
    loss_over: Callable[[int, int, int], float] = lambda N, D, C: N,
    gradient_over: Callable[[int, int, int], float] = lambda N, D, C: N,
    penalty: Callable[[Array, float, int], float] = lambda W, reg, N: reg * (W * W).sum(),
    dpenalty: Callable[[Array, float, int], Array] = lambda W, reg, N: 2 * reg * W,
) -> tuple[float, Array]:
    """Turns each sample's loss and the gradient of its scores into (loss, dW)."""
    N, (D, C) = len(X), W.shape
    loss = losses.sum() / loss_over(N, D, C) + penalty(W, reg, N)
    return loss, X.T @ dS / gradient_over(N, D, C) + dpenalty(W, reg, N)


def terms_of(reference: Loss) -> Callable[..., dict[str, dict[str, Any]]]:
    def terms(W: Array, X: Array, y: Array, reg: float) -> dict[str, dict[str, Any]]:
        (loss, dW), (data_loss, data_dW) = reference(W, X, y, reg), reference(W, X, y, 0.0)
        return {
            "loss": {"the data loss": data_loss, "the penalty": loss - data_loss},
            "dW": {"the data's gradient": data_dW, "the penalty's gradient": dW - data_dW},
        }

    return terms


def loss_working(losses: Array, W: Array, reg: float) -> str:
    if len(losses) == 1 and not reg:
        return f"loss = {show(losses[0])}"
    mean = show(losses[0]) if len(losses) == 1 else f"({' + '.join(map(show, losses))}) / {len(losses)}"
    squares = (W * W).sum()
    penalty = f" + {show(reg)} · {show(squares)}" if reg else ""
    return f"loss = {mean}{penalty} = {show(losses.mean() + reg * squares)}"


def gradient_working(dS: Array, W: Array, X: Array, reg: float) -> Iterator[str]:
    data = X.T @ dS / len(X)
    yield f"dS = {show(dS)}"
    if reg:
        yield _("dW = X.T @ dS / {0} + d(penalty)/dW = {1} + {2}").format(len(X), show(data), show(2 * reg * W))
    else:
        yield f"dW = X.T @ dS / {len(X)} = {show(data)}"


_WRONG_COUNTS = (lambda N, D, C: D, lambda N, D, C: C, lambda N, D, C: N * C)

_AVERAGING_MISTAKES = [
    averaging.LOSS_NOT_AVERAGED.reworded(
        "The data loss is the sum of the samples' losses, not their mean, so it grows with the batch and drowns "
        "the penalty. Look at where N comes into the loss. If you do divide by N, look for a shape (N,) that meets "
        "an (N, 1): that makes N·N terms."
    ).with_forms({"loss_over": lambda N, D, C: 1}),
    averaging.GRAD_NOT_AVERAGED.with_forms({"gradient_over": lambda N, D, C: 1}),
    averaging.MEAN_OVER_WRONG_COUNT.with_forms(
        *({"loss_over": count, "gradient_over": count} for count in _WRONG_COUNTS),
        *({"loss_over": count} for count in _WRONG_COUNTS),
        *({"gradient_over": count} for count in _WRONG_COUNTS),
    ),
]

MISTAKES = [*_AVERAGING_MISTAKES, *penalty.FACTOR_MISTAKES, *penalty.OTHER_MISTAKES]
