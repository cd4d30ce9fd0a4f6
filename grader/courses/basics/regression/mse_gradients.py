"""The student differentiates the mean squared error by slope and intercept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    KeepsArguments,
    Mistake,
    show,
    unchanged,
)
from grader.courses.basics.regression import lines
from grader.courses.common import averaging, squared_error
from grader.courses.common.by_hand import operand, sum_of_products
from grader.courses.common.inputs import probing_check
from reference import regression


def _model(
    m: float,
    b: float,
    x: Array,
    y: Array,
    *,
    errors: lines.Errors = lines.errors,
    each: Callable[[Array], Array] = unchanged,
    factors: tuple[int, int] = (2, 2),
    signs: tuple[int, int] = (1, 1),
    by_m: Callable[[float, Array], Any] = lambda m, x: x,  # how fast the error changes with m
    by_b: Callable[[float, Array], Any] = lambda b, x: 1,
    average: Callable[[Array], Any] = np.mean,
    swapped: bool = False,
) -> tuple[Any, Any]:
    misses = each(errors(m, b, x, y))
    dm = signs[0] * factors[0] * average(misses * by_m(m, x))
    db = signs[1] * factors[1] * average(misses * by_b(b, x))
    return (db, dm) if swapped else (dm, db)


def _dm_working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield from lines.error_working(m, b, x, y)
    dm, _db = regression.mse_gradients(m, b, x, y)
    yield f"dm = 2 · ({sum_of_products(lines.errors(m, b, x, y), x)}) / {len(x)} = {show(dm)}"


def _db_working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield from lines.error_working(m, b, x, y)
    _dm, db = regression.mse_gradients(m, b, x, y)
    yield f"db = 2 · ({' + '.join(map(operand, lines.errors(m, b, x, y)))}) / {len(x)} = {show(db)}"


def _terms(m: float, b: float, x: Array, y: Array) -> dict[str, dict[str, float]]:
    return {
        part: {
            "the share of m x": 2 * np.mean(m * x * inner),
            "the share of b": 2 * np.mean(b * inner),
            "the share of y": -2 * np.mean(y * inner),
        }
        for part, inner in (("dm", x), ("db", np.ones_like(x)))
    }


MSE_GRAD_SIGN = Mistake(
    "mse_grad_sign",
    "A derivative has the wrong sign, so descent would climb. The order of prediction and target makes no "
    "difference to a square, but it does to its derivative. Look at which you subtract from which.",
    {"signs": (-1, -1)},
    {"signs": (-1, 1)},
    {"signs": (1, -1)},
    by_hand="The sign is reversed. The error is the prediction minus the target.",
)

_MISTAKES = [
    averaging.GRAD_NOT_AVERAGED.with_forms({"average": np.sum}),
    squared_error.MSE_GRAD_HALF.with_forms({"factors": (1, 1)}, {"factors": (1, 2)}, {"factors": (2, 1)}),
    MSE_GRAD_SIGN,
    squared_error.MSE_DM_INNER_FACTOR.with_forms(
        {"by_m": lambda m, x: 1},
        {"by_m": lambda m, x: m},
        {"by_m": lambda m, x: m * x},
        {"by_m": lambda m, x: x.mean()},
        {"by_m": lambda m, x: x.sum()},
    ),
    Mistake(
        "mse_db_inner_factor",
        "In db, the errors are multiplied by something that does not belong there. Raising b lifts every "
        "prediction by just as much, wherever the point is. Look at how fast an error changes with b.",
        {"by_b": lambda b, x: x},
        {"by_b": lambda b, x: b},
    ),
    Mistake(
        "mse_grad_errors_unsigned",
        "The errors are squared or stripped of their sign, so the result cannot tell a line that is too high from "
        "one that is too low. Look at what is left of e² after differentiating.",
        {"each": np.square},
        {"each": np.abs},
    ),
    Mistake(
        "mse_grads_swapped",
        "The derivative by b comes first and the one by m second. Look at the order in your return, and at which "
        "of the two involves x.",
        {"swapped": True},
    ),
    *lines.ERROR_MISTAKES,
]

MSE_GRADIENTS = Exercise(
    id="mse_gradients",
    title="How the loss changes with slope and intercept",
    reference=regression.mse_gradients,
    takes=lines.TAKES,
    returns=("dm", "db"),
    checks=[
        Check("the derivative by m", 3, lines.typical_lines, ["dm"]),
        Check("the derivative by b", 3, lines.typical_lines, ["db"]),
        Check("one point, a flat line or a perfect fit", 2, lines.special_lines),
        probing_check(lines.extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"dm": _dm_working, "db": _db_working},
    terms=_terms,
    hints=[
        "Take one point, with error e = m x + b - y. How fast does e change with m? With b? And e² with e?",
        "Multiply those rates to get each point's two derivatives. The loss is a mean, so its derivatives are too.",
        "Calculate the array of errors once, as prediction minus target. For dm, multiply it by x entry by entry "
        "before you average. Both results need the 2 that comes from the square.",
    ],
)
