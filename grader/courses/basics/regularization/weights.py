"""The L1 and L2 penalties share their cases, a model and many of their mistakes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Inputs, Mistake, Rng, shapes, sizes, unchanged
from grader.courses.common import penalty
from grader.courses.common.inputs import extreme_numbers, large_arrays, mixed_signs, square_arrays

TAKES = {"W": "D C", "reg": ""}
RETURNS = ("penalty", "dW")
GRADIENTS = {"dW": ("penalty", "W")}


def without_zeros(rng: Rng) -> Inputs:
    for shape, scale, reg in zip(shapes(rng, 2), (1, 0.001, 20, 1), (0.3, 700, 0.05, 2.5), strict=True):
        yield scale * mixed_signs(rng, *shape), reg * rng.uniform(0.9, 1.1)


def with_zeros(rng: Rng) -> Inputs:
    D, C = sizes(rng, 2, smallest=3)
    W = mixed_signs(rng, D, C)
    W[0, 1:] = 0
    yield W, rng.uniform(0.2, 0.4)
    yield np.zeros((2, 3)), rng.uniform(3, 4)
    yield mixed_signs(rng, 3, 2), 0.0
    yield np.insert(mixed_signs(rng, 2, 1), 1, 0, axis=0), rng.uniform(3, 4)


def extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 2, 3), 0.3), (1, 0), (0, 1))
    yield np.array([[1e-15, -3.0, 1e6, -0.0]]), 1.0
    for (W,) in (*square_arrays(rng, "D C"), *large_arrays(rng, "D C")):
        yield W, 2.5


def is_valid(W: Array, reg: float) -> bool:
    return reg >= 0


def model(
    W: Array,
    reg: float,
    *,
    each: Callable[[Array], Array],
    slope: Callable[[Array], Any],
    combine: Callable[[Array], Any] = np.sum,
    penalty_factor: Callable[[float], float] = lambda reg: reg,
    gradient_factor: Callable[[float], float] = lambda reg: reg,
    gradient: Callable[[Array], Any] = unchanged,
    swapped: bool = False,
) -> tuple[Any, Any]:
    penalty, dW = penalty_factor(reg) * combine(each(W)), gradient_factor(reg) * gradient(slope(W))
    return (dW, penalty) if swapped else (penalty, dW)


def doubled(W: Array) -> Array:
    return 2 * W


def terms_of(reference: Callable[..., tuple[float, Array]]) -> Callable[..., dict[str, dict[str, Any]]]:
    def terms(W: Array, reg: float) -> dict[str, dict[str, Any]]:
        penalty, dW = reference(W, reg)
        return {"penalty": {"the penalty": penalty}, "dW": {"the penalty's gradient": dW}}

    return terms


MISTAKES = [
    penalty.REG_LOSS_NO_LAMBDA.with_forms({"penalty_factor": lambda reg: 1}),
    penalty.REG_GRAD_NO_LAMBDA.with_forms({"gradient_factor": lambda reg: 1}),
    penalty.REG_GRAD_MISSING.with_forms({"gradient": np.zeros_like}),
    Mistake(
        "reg_mean_not_sum",
        "The weights' contributions are averaged, so each counts for less the more there are. The data loss is a "
        "mean, but the penalty is a sum. Look for a mean or a division.",
        {"combine": np.mean},
        {"combine": np.mean, "gradient": lambda slopes: slopes / slopes.size},
    ),
    Mistake(
        "reg_loss_not_summed",
        "The penalty is an array, but it has to be one number, to be added to the loss. Python's own sum only adds "
        "the rows of a matrix to each other. Look at the shape of what your sum gives.",
        {"combine": unchanged},
        {"combine": lambda terms: terms.sum(axis=0)},
        {"combine": lambda terms: terms.sum(axis=1)},
    ),
    Mistake(
        "reg_grad_summed",
        "dW is a single number, but every weight has a slope of its own. When one weight changes, only one term of "
        "the sum does. Look for a sum in your gradient.",
        {"gradient": np.sum},
    ),
    Mistake(
        "reg_grad_sign",
        "dW points towards 0, the way that the weights should move. But a gradient points to where the penalty "
        "rises, and descent supplies the minus. Look at the sign.",
        {"gradient": np.negative},
    ),
    Mistake(
        "reg_results_swapped",
        "The gradient comes first and the penalty second, the opposite of what the caller expects. Look at the order "
        "in your return.",
        {"swapped": True},
    ),
]
