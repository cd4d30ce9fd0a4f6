"""The student finds the mean squared error of a line."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    show,
    unchanged,
)
from grader.courses.basics.regression import lines
from grader.courses.common import averaging
from grader.courses.common.by_hand import sum_of_squares
from grader.courses.common.inputs import probing_check
from reference import regression


def _timestamps(rng: Rng) -> Inputs:
    """The errors are exact, but are lost in the rounding of x^2 and y^2."""
    for now in (1.7e9, 1.7e15):  # These count seconds and microseconds.
        x = now + rng.permutation(4)
        yield 1.0, 2.0, x, x + np.array([1, -3, 0, 5])


def _model(
    m: float,
    b: float,
    x: Array,
    y: Array,
    *,
    errors: lines.Errors = lines.errors,
    each: Callable[[Array], Array] = np.square,
    average: Callable[[Array], Any] = np.mean,
    finish: Callable[[Any], Any] = unchanged,
) -> Any:
    return finish(average(each(errors(m, b, x, y))))


def _working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield from lines.error_working(m, b, x, y)
    yield f"loss = ({sum_of_squares(lines.errors(m, b, x, y))}) / {len(x)} = {show(regression.mse_loss(m, b, x, y))}"


MSE_HALF_CONVENTION = Mistake(
    "mse_half_convention",
    "The loss is halved. Some books define it so, to tidy up its derivative, but here it is the plain mean of "
    "the squares. Look at the factor in front.",
    {"finish": lambda loss: loss / 2},
    by_hand="The mean squared error has no half here.",
)

MSE_ABSOLUTE_ERRORS = Mistake(
    "mse_absolute_errors",
    "It returns the mean absolute error. That is a loss too, but another one, which minds large misses less. "
    "Look at how the formula gets rid of the sign.",
    {"each": np.abs},
    by_hand="The errors' sizes are averaged, where their squares should be.",
)

MSE_ROOT_TAKEN = Mistake(
    "mse_root_taken",
    "It takes a root, as a norm does. The mean squared error stays squared. Look at your last step.",
    {"finish": np.sqrt},
    {"average": lambda terms: np.sqrt(terms.sum()) / len(terms)},
    by_hand="That is the root of the mean squared error.",
)

_MISTAKES = [
    averaging.LOSS_NOT_AVERAGED.with_forms({"average": np.sum}),
    MSE_HALF_CONVENTION,
    Mistake(
        "mse_not_squared",
        "The errors are not squared, so points above and below the line cancel. Look at what happens to each "
        "before the mean, and remember that Python writes a power as **.",
        {"each": unchanged},
        {"each": np.negative},
        {"each": lambda errors: 2 * errors},
    ),
    MSE_ABSOLUTE_ERRORS,
    Mistake(
        "mse_square_after_mean",
        "The errors are brought together before they are squared, when those above and below the line have "
        "already cancelled. Look at which side of the bracket the square is on.",
        {"each": unchanged, "finish": np.square},
        {"each": unchanged, "average": lambda errors: errors.sum() ** 2 / len(errors)},
    ),
    MSE_ROOT_TAKEN,
    *lines.ERROR_MISTAKES,
]

MSE_LOSS = Exercise(
    id="mse_loss",
    title="How badly a line fits",
    reference=regression.mse_loss,
    takes=lines.TAKES,
    returns="loss",
    checks=[
        Check("the mean squared error", 6, lines.typical_lines),
        Check("one point, a flat line or a perfect fit", 2, lines.special_lines),
        probing_check(lines.extremes, _timestamps),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"loss": _working},
    hints=[
        "What does the line predict at x[i], and by how much does that miss y[i]?",
        "There are four steps, and their order matters: predict, subtract the targets, square, average.",
        "m * x + b gives all N predictions at once. Square the array of errors with ** 2 before you call np.mean.",
    ],
)
