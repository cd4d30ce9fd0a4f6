"""What the SVM and softmax losses share: the mean over the batch, the L2 penalty, and the way to dW."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Fragility, Mistake, show
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from grader.language import _

Batch = tuple[Array, Array, Array]  # W, X, y
Loss = Callable[..., tuple[float, Array]]

TAKES = {"W": "D C", "X": "N D", "y": "N < C", "reg": ""}
RETURNS = ("loss", "dW")
GRADIENTS = {"dW": ("loss", "W")}


def batch(rng: Rng, N: int, D: int, C: int) -> Batch:
    """Scores that spread over at most 5 in a row: some margins hold and some do not, and no probability is tiny."""
    W, X = rng.normal(size=(D, C)), rng.normal(size=(N, D))
    W *= rng.uniform(3.5, 5) / np.ptp(X @ W, axis=1).max()
    y = rng.permutation(np.resize(rng.permutation(C), N))
    if N > 2:
        y[0] = y[-1]  # dW[:, y] += ... silently drops a repeated label
    return W, X, y


def batches(rng: Rng) -> Iterator[Batch]:
    N, D, C = sizes(rng, 3, smallest=3)
    for shape in (*shapes(rng, 3, smallest=3), (1, D, C), (N, 1, C), (N, D, 2), (14, 3, 12)):
        yield batch(rng, *shape)


def with_penalty(rng: Rng) -> Inputs:
    regs = (0.3, 2.5, 0.05, 7.0, 0.7)
    for shape, reg in zip(shapes(rng, 3, smallest=3), regs, strict=True):
        yield *batch(rng, *shape), reg * rng.uniform(0.9, 1.1)


def small_then_large(rng: Rng) -> Inputs:
    yield *batch(rng, 3, 4, 2), 0.1
    yield *batch(rng, 32, 34, 30), 0.1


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
FLOAT_LABELS = Fragility(
    "float_labels",
    "It fails when the labels come as floats, as they do from many data files. That is not graded here.",
    _float_labels,
)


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
    """From each sample's loss and the gradient of its scores to (loss, dW)."""
    N, (D, C) = len(X), W.shape
    loss = losses.sum() / loss_over(N, D, C) + penalty(W, reg, N)
    return loss, X.T @ dS / gradient_over(N, D, C) + dpenalty(W, reg, N)


def half_penalty(W: Array, reg: float, N: int) -> float:
    return float(0.5 * reg * (W * W).sum())


def half_gradient(W: Array, reg: float, N: int) -> Array:
    return reg * W


def _nothing(W: Array, reg: float, N: int) -> Any:
    return 0.0


_WRONG_COUNTS = (lambda N, D, C: D, lambda N, D, C: C, lambda N, D, C: N * C)

AVERAGING_MISTAKES = [
    Mistake(
        "loss_not_averaged",
        "The data loss is the sum of the samples' losses, not their mean, so it grows with the batch and drowns "
        "the penalty. Look at where N comes into the loss. If you do divide by N, look for a shape (N,) that meets "
        "an (N, 1): that makes N·N terms.",
        {"loss_over": lambda N, D, C: 1},
    ),
    Mistake(
        "grad_not_averaged",
        "The samples' gradients are added up but not averaged, so the data's share of dW is N times too large. "
        "Whatever scales the loss scales its gradient too. Look at where N comes into dW.",
        {"gradient_over": lambda N, D, C: 1},
    ),
    Mistake(
        "mean_over_wrong_count",
        "A total is divided by something other than the number of samples: by D, by C, or by N·C, as a mean over "
        "a whole matrix does. Look at which shape you take the count from.",
        *({"loss_over": count, "gradient_over": count} for count in _WRONG_COUNTS),
        *({"loss_over": count} for count in _WRONG_COUNTS),
        *({"gradient_over": count} for count in _WRONG_COUNTS),
    ),
]

PENALTY_MISTAKES = [
    Mistake(
        "reg_omitted",
        "There is no penalty, in the loss or in the gradient: reg has no effect, so nothing keeps the weights "
        "small. Look at the second term of the formula.",
        {"penalty": _nothing, "dpenalty": _nothing},
    ),
    Mistake(
        "reg_grad_missing",
        "The penalty is in the loss but not in dW, so descent would never shrink the weights. Every term of the "
        "loss that depends on W has a share in the gradient.",
        {"dpenalty": _nothing},
    ),
    Mistake(
        "reg_loss_missing",
        "The penalty is in dW but not in the loss, so the two describe different functions. Look at what you add "
        "to the loss after averaging.",
        {"penalty": _nothing},
    ),
    Mistake(
        "reg_loss_no_lambda",
        "The loss adds the squared weights without scaling them by reg, so the penalty is there even when reg is "
        "0. Look at where reg appears in the loss.",
        {"penalty": lambda W, reg, N: (W * W).sum()},
        {"penalty": lambda W, reg, N: 0.5 * (W * W).sum()},
    ),
    Mistake(
        "reg_grad_no_lambda",
        "The penalty's gradient is not scaled by reg, so it is there even when reg is 0. Look at where reg "
        "appears in dW.",
        {"dpenalty": lambda W, reg, N: 2 * W},
        {"dpenalty": lambda W, reg, N: W},
    ),
    Mistake(
        "reg_loss_gram",
        "The penalty adds up a matrix product of W with itself, which also multiplies different weights together. "
        "It should square each weight alone. Look at the difference between @ and *.",
        {"penalty": lambda W, reg, N: reg * (W @ W.T).sum()},
        {"penalty": lambda W, reg, N: reg * (W.T @ W).sum()},
    ),
    Mistake(
        "reg_loss_not_squares",
        "The penalty is not the sum of the squared weights, but their norm, their plain sum, or the square of "
        "that. Look at the order of square and sum, and at any root.",
        {"penalty": lambda W, reg, N: reg * np.sqrt((W * W).sum())},
        {"penalty": lambda W, reg, N: reg * W.sum()},
        {"penalty": lambda W, reg, N: reg * W.sum() ** 2},
    ),
    Mistake(
        "reg_averaged",
        "The penalty is divided by N along with the data term, so it fades as the batch grows. It belongs to the "
        "weights, not to any sample. Look at the order of adding and dividing.",
        {"penalty": lambda W, reg, N: reg * (W * W).sum() / N, "dpenalty": lambda W, reg, N: 2 * reg * W / N},
        {"penalty": lambda W, reg, N: reg * (W * W).sum() / N},
        {"dpenalty": lambda W, reg, N: 2 * reg * W / N},
    ),
]

GRAD_HALF = Mistake(
    "reg_grad_half",
    "The penalty's share of dW is half of what the penalty in your loss calls for, so the two disagree whenever "
    "reg is not 0. Differentiate reg * w² by hand for a single weight, and compare.",
    {"dpenalty": half_gradient},
)

MISTAKES = [
    *AVERAGING_MISTAKES,
    GRAD_HALF,
    Mistake(
        "reg_half_convention",
        "The penalty is halved, in the loss and in dW alike. Some books define it so, but here it is "
        "reg * sum(W²) with no half. Look at the factor in front of both.",
        {"penalty": half_penalty, "dpenalty": half_gradient},
    ),
    Mistake(
        "reg_grad_double",
        "The penalty in the loss is halved, but here it is reg * sum(W²) with no half. Look at the factor in "
        "front of it in the loss.",
        {"penalty": half_penalty},
    ),
    *PENALTY_MISTAKES,
]


def terms_of(reference: Loss) -> Callable[..., dict[str, dict[str, Any]]]:
    def terms(W: Array, X: Array, y: Array, reg: float) -> dict[str, dict[str, Any]]:
        (loss, dW), (data_loss, data_dW) = reference(W, X, y, reg), reference(W, X, y, 0.0)
        return {
            "loss": {"the data loss": data_loss, "the penalty": loss - data_loss},
            "dW": {"the data's gradient": data_dW, "the penalty's gradient": dW - data_dW},
        }

    return terms


def loss_working(losses: Array, W: Array, reg: float) -> str:
    mean = show(losses[0]) if len(losses) == 1 else f"({' + '.join(map(show, losses))}) / {len(losses)}"
    penalty = f" + {show(reg)} · {show((W * W).sum())}" if reg else ""
    return f"loss = {mean}{penalty}" + (
        f" = {show(losses.mean() + reg * (W * W).sum())}" if reg or len(losses) > 1 else ""
    )


def gradient_working(dS: Array, W: Array, X: Array, reg: float) -> Iterator[str]:
    data = X.T @ dS / len(X)
    yield f"dS = {show(dS)}"
    if reg:
        yield _("dW = X.T @ dS / {0} + d(penalty)/dW = {1} + {2}").format(len(X), show(data), show(2 * reg * W))
    else:
        yield f"dW = X.T @ dS / {len(X)} = {show(data)}"
