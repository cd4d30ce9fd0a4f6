"""The loss of a line and its gradients share their cases, and the mistakes in finding the errors."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from grader.authoring import Array, Inputs, Mistake, Rng, show, unchanged
from grader.courses.common import averaging
from grader.courses.common.by_hand import operand
from grader.courses.common.inputs import LONG, extreme_numbers, far_from_zero, large_arrays, mixed_signs

Errors = Callable[[float, float, Array, Array], Array]

TAKES = {"m": "", "b": "", "x": "N", "y": "N"}


def _line(rng: Rng, N: int, m: float, b: float, spread: float = 2.0) -> tuple[float, float, Array, Array]:
    """Points lie on both sides of the line, and neither derivative is so near 0 that a wrong factor could hide."""
    m, b = m * rng.uniform(0.9, 1.1), b * rng.uniform(0.9, 1.1)
    while True:
        x, errors = mixed_signs(rng, N), mixed_signs(rng, N)
        if min(abs(errors.mean()), abs((errors * x).mean())) > 0.2:
            return m, b, x, m * x + b - spread * errors


def typical_lines(rng: Rng) -> Inputs:
    yield _line(rng, 2, 2, -3)
    yield _line(rng, 3, -1.5, 4)
    yield _line(rng, int(rng.integers(4, 8)), 0.4, 0.7)
    yield _line(rng, 13, -3, -0.5, spread=10)


def special_lines(rng: Rng) -> Inputs:
    yield _line(rng, 1, 2.5, -1.5)
    yield _line(rng, 3, 0, 0)
    x = rng.permutation(np.arange(-2.0, 6))[:4]  # whole numbers, so that the errors are exactly 0
    yield 3.0, -2.0, x, 3 * x - 2


def extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers(_line(rng, 3, 2, -3, spread=0.2), (1, 1, 0, 1), (-1, 0, 1, 0))
    x = far_from_zero(rng, 4)
    yield 1.0, 2.0, x, x + np.array([1, -3, 0, 5])
    yield 1.0, 0.0, np.arange(4.0), np.array([1.0, 0, 1, 4])  # The errors cancel, also when weighted by x.
    yield 1.0, 0.0, np.arange(4.0), np.array([1.0, 2, 1, 2])  # These cancel only when they are not.
    yield 2.0, -3.0, np.arange(4.0), 2 * np.arange(4.0)  # They are all the same.
    for x, errors in large_arrays(rng, "N", "N"):
        yield 2.0, -3.0, x, x - 3 * errors - 4
    x = np.sort(rng.uniform(0, 3, size=LONG))
    yield 2.0, 1.0, x, rng.normal(size=LONG) - x


def errors(m: float, b: float, x: Array, y: Array) -> Array:
    return m * x + b - y


def error_working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield f"predictions = {show(m)} · {show(x)} + {operand(b)} = {show(m * x + b)}"
    yield f"errors = {show(m * x + b)} - {show(y)} = {show(errors(m, b, x, y))}"


MSE_INTERCEPT_MISSING = Mistake(
    "mse_intercept_missing",
    "The predictions leave out b, so the line is forced through the origin. Look at how you calculate them.",
    {"errors": lambda m, b, x, y: m * x - y},
    by_hand="The intercept $b$ is left out of the prediction.",
)

ERROR_MISTAKES = [
    MSE_INTERCEPT_MISSING,
    Mistake(
        "mse_intercept_sign",
        "b enters the error with the wrong sign. y - m * x + b does that: the minus reaches only m * x. "
        "Look at the brackets around the prediction.",
        {"errors": lambda m, b, x, y: m * x - b - y},
    ),
    Mistake(
        "mse_wrong_prediction",
        "The predictions do not come from the line m x + b: two of the arguments have changed places, or m scales b "
        "too. Look at what is multiplied by what.",
        {"errors": lambda m, b, x, y: b * x + m - y},
        {"errors": lambda m, b, x, y: m * y + b - x},
        {"errors": lambda m, b, x, y: m * (x + b) - y},
    ),
    Mistake(
        "mse_target_not_subtracted",
        "The targets are left out or added, so even a perfect line has errors. An error is how far a prediction is "
        "from its target. Look at where y comes in.",
        {"errors": lambda m, b, x, y: m * x + b},
        {"errors": lambda m, b, x, y: m * x + b + y},
    ),
    Mistake(
        "mse_all_pairs",
        "Every prediction is compared with every target, not just with its own. Subtracting shapes (N, 1) and (N,) "
        "gives (N, N). Print the shape of your errors.",
        {"errors": lambda m, b, x, y: m * x + b - y[:, None]},
        drill="pairwise_differences",
    ),
    averaging.MEAN_OVER_WRONG_COUNT.reworded(
        "The total is divided by N - 1, as for a sample's variance. This is a plain mean over all N points. Look at "
        "your count."
    ).with_forms({"average": lambda terms: terms.sum() / (len(terms) - 1)}),
    Mistake(
        "mse_one_point_only",
        "Only one point counts. Either each term replaces the total instead of joining it, or the function returns "
        "in the loop's first round. Look at the assignment in your loop, and at the indentation of return.",
        {"average": lambda terms: terms[-1] / len(terms)},
        {"average": lambda terms: terms[0] / len(terms)},
    ),
    Mistake(
        "mse_not_reduced",
        "There is a number for each point, where a single one should speak for the whole line. Look for the step "
        "that brings the points together.",
        {"average": unchanged},
        {"average": lambda terms: terms / len(terms)},
    ),
]
