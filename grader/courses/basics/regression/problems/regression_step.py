"""The student takes a step of gradient descent on a line's mean squared error."""

from __future__ import annotations

from random import Random

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, DataTable, Draft, Given, ProblemKind, Vector, integers, require, sum_slips
from grader.authoring.problems.figures import Plot
from grader.authoring.problems.notation import (
    derivative,
    equation,
    frac,
    num,
    operand,
    sum_of,
    sum_of_products,
    sum_of_squares,
)
from grader.authoring.problems.precision import HUNDREDTHS, TENTHS, THOUSANDTHS, WHOLE
from grader.courses.basics.optimization.problems.gd_step import step_slips, step_working
from grader.courses.basics.regression.lines import MSE_INTERCEPT_MISSING
from grader.courses.basics.regression.mse_gradients import MSE_GRAD_SIGN
from grader.courses.basics.regression.mse_loss import MSE_ABSOLUTE_ERRORS, MSE_HALF_CONVENTION, MSE_ROOT_TAKEN
from grader.courses.common.arithmetic import SQUARE_KEEPS_SIGN
from grader.courses.common.averaging import GRAD_NOT_AVERAGED, LOSS_NOT_AVERAGED
from reference.optimization import gd_step
from reference.regression import mse_gradients, mse_loss, predict_line

ERROR_REVERSED = Mistake("error_reversed", "The error is the prediction minus the target, not the other way round.")
MSE_GRAD_NO_TWO = Mistake("mse_grad_no_two", "Differentiating a square brings down a factor of 2.")
MSE_DM_NO_X = Mistake(
    "mse_dm_no_x", "By the chain rule, each error is multiplied by its $x$ for the slope, and by 1 for $b$."
)


def _draw(rng: Random, level: int) -> Given:
    x = sorted(rng.sample(range(-2, 5) if level > EASY else range(1, 5), (2, 4, 5)[level]))
    m, b = rng.choice((-2, -1, 1, 2)), rng.choice((-2, -1, 1, 2))
    y = [m * value + b + error for value, error in zip(x, integers(rng, len(x), 3), strict=True)]
    require(max(map(abs, y)) <= 8)
    return {"x": x, "y": y, "m": m, "b": b, "lr": rng.choice((0.1, 0.05) if level > EASY else (0.1,))}


def _pose(x: Vector, y: Vector, m: float, b: float, lr: float) -> Draft:
    N, predictions = len(x), predict_line(m, b, x)
    plot = Plot(
        _("The points, and the line before the step."), zip([*x, *x], [*y, *predictions], strict=True), ("x", "y")
    )
    plot.straight(m, -1, b)
    for point in zip(x, y, strict=True):
        plot.spot("disc", point)
    story = _(
        r"The line $\hat{{y}} = mx + b$ starts at {m} and {b}. Its loss $L$ is the mean squared error, with no half."
    )
    rows = [[f"${num(p)}$", f"${num(q)}$"] for p, q in zip(x, y, strict=True)]
    draft = Draft([story.format(m=f"$m = {m}$", b=f"$b = {b}$"), DataTable(["$x$", "$y$"], rows), plot.figure])
    errors, loss, (dm, db) = predictions - y, mse_loss(m, b, x, y), mse_gradients(m, b, x, y)
    names = [f"@a{i + 1}" for i in range(N)]
    draft.ask_number(
        _(r"Find each point's error $\hat{y} - y$."),
        errors,
        WHOLE,
        [
            equation(f"e_{i + 1}", f"{sum_of_products([m], [x[i]])} + {operand(b)} - {operand(y[i])}", num(errors[i]))
            for i in range(N)
        ],
        slips={ERROR_REVERSED: -errors, MSE_INTERCEPT_MISSING: errors - b},
    )
    draft.ask_number(
        _("Find the loss."),
        loss,
        HUNDREDTHS,
        [equation("L", frac(sum_of_squares(errors), N), frac(num(float(errors @ errors)), N), num(loss))],
        slips={
            LOSS_NOT_AVERAGED: N * loss,
            MSE_HALF_CONVENTION: loss / 2,
            MSE_ROOT_TAKEN: loss**0.5,
            MSE_ABSOLUTE_ERRORS: abs(errors).mean(),
        },
        optional_slips=[(SQUARE_KEEPS_SIGN, (errors * abs(errors)).mean()), *sum_slips(errors**2 / N, signed=False)],
        follows=f"({' + '.join(f'{name}^2' for name in names)}) / {N}",
    )
    for name, slope, other, inputs in (("m", dm, db, x), ("b", db, dm, [1] * N)):
        general, terms = (r"\sum e_i x_i", sum_of_products(errors, x)) if name == "m" else (r"\sum e_i", sum_of(errors))
        draft.ask_number(
            _("Find {derivative}.").format(derivative=f"${derivative('L', name)}$"),
            slope,
            TENTHS,
            [equation(derivative("L", name), f"{frac(2, 'N')} {general}", f"{frac(2, N)} ({terms})", num(slope))],
            slips={MSE_GRAD_NO_TWO: slope / 2, GRAD_NOT_AVERAGED: N * slope, MSE_GRAD_SIGN: -slope, MSE_DM_NO_X: other},
            optional_slips=sum_slips(2 * errors * inputs / N),
            follows=f"2 / {N} * ({' + '.join(f'{e} * {operand(v)}' for e, v in zip(names, inputs, strict=True))})",
        )
    draft.ask_number(
        _("Find $(m, b)$ after one step of gradient descent with learning rate {lr}.").format(lr=f"${num(lr)}$"),
        gd_step([m, b], [dm, db], lr),
        THOUSANDTHS,
        [step_working("m'", m, dm, lr), step_working("b'", b, db, lr)],
        follows=[f"{m} - {lr} * @c", f"{b} - {lr} * @d"],
        slips=step_slips([m, b], [dm, db], lr),
    )
    return draft


KIND = ProblemKind("regression-step", "Fitting a line", _draw, _pose)
