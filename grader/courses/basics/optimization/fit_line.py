"""The student fits a line by descent. No case runs until it settles, since most wrong paths end at the same line."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    show,
)
from grader.courses.common import averaging, descent, squared_error
from grader.courses.common.inputs import PAST_A_BYTE, extreme_numbers, large_arrays, probing_check
from reference import optimization, regression


def _points(rng: Rng, N: int, slope: float) -> tuple[Array, Array]:
    """x lies mostly on one side of 0, so that a change in m alters the slope in b."""
    x = np.linspace(2.5, -0.5, N) + rng.uniform(-0.1, 0.1, size=N)
    return x, slope * (x + 0.5) + rng.uniform(-0.1, 0.1, size=N)


def _one_step(rng: Rng) -> Inputs:
    for N, slope in ((3, 20.0), (4, -15.0)):
        yield *_points(rng, N, slope), rng.uniform(0.05, 0.08), 1


def _more_steps(rng: Rng) -> Inputs:
    for N, slope, lr, num_steps in ((2, 20.0, 0.05, 2), (5, -15.0, 0.07, 3), (6, 30.0, 0.002, 40)):
        yield *_points(rng, N, slope), lr * rng.uniform(0.9, 1.1), num_steps


def _boundaries(rng: Rng) -> Inputs:
    yield *_points(rng, 3, 20.0), 0.1, 0
    yield *_points(rng, 1, 30.0), rng.uniform(0.05, 0.08), 1


def _extremes(rng: Rng) -> Inputs:
    x, y = _points(rng, 3, 2.0)
    yield from extreme_numbers((x, y, 0.06, 4), (0, 1, 0, 0), (1, 0, 0, 0))
    yield from ((x, y, 1e-8, 3), (x, y, 1e9, 2))
    yield 1e6 * x, y, 1e-14, 3
    yield x / 1e10, y, 0.06, 1
    yield x, y, 1.5, 30  # The loss explodes.
    yield 1 + x / 1e6, y, 0.1, 300  # The line seems to have settled, but creeps on.
    yield np.array([-1.0, 1]), np.array([1.0, 5]), 1.0, 5  # The line jumps to and fro, and its loss stays the same.
    yield x, y, 0.001, PAST_A_BYTE
    for x, noise in large_arrays(rng, "N", "N"):
        yield x, x + noise + 1, 0.06, 2


def _model(
    x: Array,
    y: Array,
    lr: float,
    num_steps: int,
    *,
    start: tuple[float, float] = (0.0, 0.0),
    steps: Callable[[int], int] = lambda num_steps: num_steps,
    sign: int = -1,
    rate: Callable[[float], float] = lambda lr: lr,
    keep: int = 1,
    factor: int = 2,
    over: Callable[[Array], float] = np.mean,
    weight: Callable[[Array], Array | float] = lambda x: x,
    stale: bool = False,
    in_turn: bool = False,
    fits_b: bool = True,
    swapped: bool = False,
) -> tuple[float, float]:
    def errors(m: float, b: float) -> Array:
        return start[0] * x + start[1] - y if stale else m * x + b - y

    m, b = start
    for _step in range(steps(num_steps)):
        new_m = keep * m + sign * rate(lr) * factor * over(errors(m, b) * weight(x))
        if fits_b:
            b = keep * b + sign * rate(lr) * factor * over(errors(new_m if in_turn else m, b))
        m = new_m
    return (b, m) if swapped else (m, b)


def _working(x: Array, y: Array, lr: float, num_steps: int) -> Iterator[str]:
    m = b = 0.0
    yield _("start: m = 0, b = 0")
    for step in range(1, num_steps + 1):
        dm, db = regression.mse_gradients(m, b, x, y)
        yield _("step {0}: errors = {1}, dm = {2}, db = {3}").format(step, show(m * x + b - y), show(dm), show(db))
        m, b = m - lr * dm, b - lr * db
        yield _("  so m = {0}, b = {1}").format(show(m), show(b))


_MISTAKES = [
    descent.GD_UPHILL,
    descent.GD_NO_LEARNING_RATE,
    descent.GD_DIVIDES_BY_RATE,
    descent.GD_RETURNS_STEP,
    descent.GD_NO_STEP.with_forms({"steps": lambda num_steps: 0}),
    descent.GD_GRADIENT_STALE,
    Mistake(
        "gd_updates_in_turn",
        "The slope in b is measured after m has already moved, so the two halves of a step belong to different "
        "points. Look at the order of your lines.",
        {"in_turn": True},
    ),
    descent.GD_STEPS_OFF_BY_ONE.with_forms(
        {"steps": lambda num_steps: num_steps + 1}, {"steps": lambda num_steps: num_steps - 1}
    ),
    Mistake(
        "gd_one_step_only",
        "It gets no further than one step, whatever num_steps is. Look at the indentation of the update and of the "
        "return, and at whether m and b are reset inside the loop.",
        {"steps": lambda num_steps: min(num_steps, 1)},
        {"steps": lambda num_steps: 1},
    ),
    Mistake(
        "gd_wrong_start",
        "It does not start from m = 0 and b = 0, so it is somewhere else after the same number of steps. Look at the "
        "lines before the loop.",
        *({"start": start} for start in ((1.0, 0.0), (1.0, 1.0), (0.0, 1.0))),
    ),
    averaging.GRAD_NOT_AVERAGED.with_forms({"over": np.sum}),
    squared_error.MSE_GRAD_HALF.with_forms({"factor": 1}),
    squared_error.MSE_DM_INNER_FACTOR.with_forms({"weight": lambda x: 1.0}),
    Mistake(
        "line_intercept_fixed",
        "b never moves, so the line is pinned to the origin. Look at what each step updates.",
        {"fits_b": False},
    ),
    Mistake(
        "line_results_swapped",
        "It returns the intercept first and the slope second. Look at the order that the stub asks for.",
        {"swapped": True},
    ),
]

FIT_LINE = Exercise(
    id="fit_line",
    title="Fitting a line by gradient descent",
    reference=optimization.fit_line,
    takes={"x": "N", "y": "N", "lr": "", "num_steps": ""},
    returns=("m", "b"),
    valid=lambda x, y, lr, num_steps: lr > 0 and num_steps >= 0,
    checks=[
        Check("one step", 3, _one_step),
        Check("several steps", 4, _more_steps),
        Check("no steps, or one point", 1, _boundaries),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working=dict.fromkeys(("m", "b"), _working),
    hints=[
        "You have both pieces already: the gradients of the mean squared error, and one step of descent.",
        "The gradients depend on m and b, so they go out of date with every step. Where must they be calculated?",
        "Set m and b to 0. Then, num_steps times: get dm and db at the current m and b, and only then move both.",
    ],
)
