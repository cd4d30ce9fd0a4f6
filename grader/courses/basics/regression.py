"""Regression."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._by_hand import mixed, operand, products, squares, unchanged
from grader.courses.basics._inputs import Array, Inputs, Rng
from reference import regression

Errors = Callable[[float, float, Array, Array], Array]

_TAKES = {"m": "", "b": "", "x": "N", "y": "N"}


def _line(rng: Rng, N: int, m: float, b: float, spread: float = 1.0) -> tuple[float, float, Array, Array]:
    """Points on both sides of a line, with neither derivative so near 0 that rounding or a wrong factor could hide."""
    m, b = m * rng.uniform(0.9, 1.1), b * rng.uniform(0.9, 1.1)
    while True:
        x, errors = mixed(rng, N), mixed(rng, N)
        if min(abs(errors.mean()), abs((errors * x).mean())) > 0.2:
            return m, b, x, m * x + b - spread * errors


def _lines(rng: Rng) -> Inputs:
    yield _line(rng, 2, 2, -3)
    yield _line(rng, 3, -1.5, 4)
    yield _line(rng, int(rng.integers(4, 8)), 0.4, 0.7, spread=0.2)
    yield _line(rng, 13, -3, -0.5, spread=10)


def _special_lines(rng: Rng) -> Inputs:
    yield _line(rng, 1, 2.5, -1.5)
    yield _line(rng, 3, 0, 0)
    x = rng.permutation(np.arange(-2.0, 6))[:4]  # whole numbers, so that the errors are exactly 0
    yield 3.0, -2.0, x, 3 * x - 2


def _errors(m: float, b: float, x: Array, y: Array) -> Array:
    return m * x + b - y


_ERROR_MISTAKES = [
    Mistake(
        "mse_intercept_missing",
        "The predictions leave out b, so the line is forced through the origin. Look at how you calculate them.",
        {"errors": lambda m, b, x, y: m * x - y},
    ),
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
    ),
    Mistake(
        "mean_over_wrong_count",
        "The total is divided by N - 1, as for a sample's variance. This is a plain mean over all N points. Look at "
        "your count.",
        {"average": lambda terms: terms.sum() / (len(terms) - 1)},
    ),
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


def _loss_model(
    m: float,
    b: float,
    x: Array,
    y: Array,
    *,
    errors: Errors = _errors,
    each: Callable[[Array], Array] = np.square,
    average: Callable[[Array], Any] = np.mean,
    finish: Callable[[Any], Any] = unchanged,
) -> Any:
    return finish(average(each(errors(m, b, x, y))))


def _error_working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield f"predictions = {show(m)} · {show(x)} + {operand(b)} = {show(m * x + b)}"
    yield f"errors = {show(m * x + b)} - {show(y)} = {show(_errors(m, b, x, y))}"


def _loss_working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield from _error_working(m, b, x, y)
    yield f"loss = ({squares(_errors(m, b, x, y))}) / {len(x)} = {show(regression.mse_loss(m, b, x, y))}"


MSE_LOSS = Exercise(
    id="mse_loss",
    title="How badly a line fits",
    reference=regression.mse_loss,
    takes=_TAKES,
    returns="loss",
    checks=[
        Check("the mean squared error", 6, _lines),
        Check("one point, a flat line or a perfect fit", 3, _special_lines),
        KeepsArguments(),
    ],
    model=_loss_model,
    mistakes=[
        Mistake(
            "loss_not_averaged",
            "The squared errors are added up but not averaged, so the same line seems worse the more points there "
            "are. Look at where N comes in.",
            {"average": np.sum},
        ),
        Mistake(
            "mse_half_convention",
            "The loss is halved. Some books define it so, to tidy up its derivative, but here it is the plain mean of "
            "the squares. Look at the factor in front.",
            {"finish": lambda loss: loss / 2},
        ),
        Mistake(
            "mse_not_squared",
            "The errors are not squared, so points above and below the line cancel. Look at what happens to each "
            "before the mean, and remember that Python writes a power as **.",
            {"each": unchanged},
            {"each": np.negative},
            {"each": lambda errors: 2 * errors},
        ),
        Mistake(
            "mse_absolute_errors",
            "It returns the mean absolute error. That is a loss too, but another one, which minds large misses less. "
            "Look at how the formula gets rid of the sign.",
            {"each": np.abs},
        ),
        Mistake(
            "mse_square_after_mean",
            "The errors are brought together before they are squared, when those above and below the line have "
            "already cancelled. Look at which side of the bracket the square is on.",
            {"each": unchanged, "finish": np.square},
            {"each": unchanged, "average": lambda errors: errors.sum() ** 2 / len(errors)},
        ),
        Mistake(
            "mse_root_taken",
            "It takes a root, as a norm does. The mean squared error stays squared. Look at your last step.",
            {"finish": np.sqrt},
            {"average": lambda terms: np.sqrt(terms.sum()) / len(terms)},
        ),
        *_ERROR_MISTAKES,
    ],
    working={"loss": _loss_working},
    hints=[
        "What does the line predict at x[i], and by how much does that miss y[i]?",
        "There are four steps, and their order matters: predict, subtract the targets, square, average.",
        "m * x + b gives all N predictions at once. Square the array of errors with ** 2 before you call np.mean.",
    ],
)


def _gradient_model(
    m: float,
    b: float,
    x: Array,
    y: Array,
    *,
    errors: Errors = _errors,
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
    yield from _error_working(m, b, x, y)
    dm, _db = regression.mse_gradients(m, b, x, y)
    yield f"dm = 2 · ({products(_errors(m, b, x, y), x)}) / {len(x)} = {show(dm)}"


def _db_working(m: float, b: float, x: Array, y: Array) -> Iterator[str]:
    yield from _error_working(m, b, x, y)
    _dm, db = regression.mse_gradients(m, b, x, y)
    yield f"db = 2 · ({' + '.join(map(operand, _errors(m, b, x, y)))}) / {len(x)} = {show(db)}"


def _gradient_terms(m: float, b: float, x: Array, y: Array) -> dict[str, dict[str, float]]:
    return {
        part: {
            "the share of m x": 2 * np.mean(m * x * inner),
            "the share of b": 2 * np.mean(b * inner),
            "the share of y": -2 * np.mean(y * inner),
        }
        for part, inner in (("dm", x), ("db", np.ones_like(x)))
    }


MSE_GRADIENTS = Exercise(
    id="mse_gradients",
    title="How the loss changes with slope and intercept",
    reference=regression.mse_gradients,
    takes=_TAKES,
    returns=("dm", "db"),
    checks=[
        Check("the derivative by m", 4, _lines, ["dm"]),
        Check("the derivative by b", 3, _lines, ["db"]),
        Check("one point, a flat line or a perfect fit", 2, _special_lines),
        KeepsArguments(),
    ],
    model=_gradient_model,
    mistakes=[
        Mistake(
            "grad_not_averaged",
            "The points' derivatives are added up but not averaged, so the result is N times too large. Whatever "
            "scales the loss scales its derivatives too. Look at where N comes in.",
            {"average": np.sum},
        ),
        Mistake(
            "mse_grad_half",
            "A derivative is half of what it should be. That would suit a loss with 1/2 in front, but this one has "
            "none. Differentiate e² by hand, and compare.",
            {"factors": (1, 1)},
            {"factors": (1, 2)},
            {"factors": (2, 1)},
        ),
        Mistake(
            "mse_grad_sign",
            "A derivative has the wrong sign, so descent would climb. The order of prediction and target makes no "
            "difference to a square, but it does to its derivative. Look at which you subtract from which.",
            {"signs": (-1, -1)},
            {"signs": (-1, 1)},
            {"signs": (1, -1)},
        ),
        Mistake(
            "mse_dm_inner_factor",
            "In dm, the errors are not weighted by how fast each changes with m. Tilting the line moves a far-out "
            "point's prediction more than a near one's. Look at what multiplies each error, before the mean.",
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
        *_ERROR_MISTAKES,
    ],
    working={"dm": _dm_working, "db": _db_working},
    terms=_gradient_terms,
    hints=[
        "Take one point, with error e = m x + b - y. How fast does e change with m? With b? And e² with e?",
        "Multiply those rates to get each point's two derivatives. The loss is a mean, so its derivatives are too.",
        "Calculate the array of errors once, as prediction minus target. For dm, multiply it by x entry by entry "
        "before you average. Both results need the 2 that comes from the square.",
    ],
)

CHAPTER = Chapter("regression.py", "Regression", [MSE_LOSS, MSE_GRADIENTS])
