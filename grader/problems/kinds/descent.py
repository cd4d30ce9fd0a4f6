"""Steps of gradient descent: on a line's mean squared error, and on a bowl."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from grader.courses.basics.optimization.gd_step import GD_STEP
from grader.language import _
from grader.problems.figures import Plot
from grader.problems.kinds._parts import (
    EASY,
    HARD,
    Draft,
    Given,
    Kind,
    Results,
    Vector,
    catalogued,
    integers,
    miscounts,
    require,
    these,
)
from grader.problems.model import Table
from grader.problems.notation import eq, frac, num, partial, plus, products, result, squares, term, vec
from grader.problems.precision import HUNDREDTHS, TENTHS, THOUSANDTHS, WHOLE
from reference.backprop import Value
from reference.optimization import gd_step
from reference.regression import mse_gradients, mse_loss, predict_line


def _step_slips(weights: Any, gradient: Any, lr: float) -> Results:
    ids = "gd_uphill gd_no_learning_rate gd_returns_step gd_rate_misplaced gd_divides_by_rate gd_no_step"
    return catalogued(GD_STEP, ids, np.array(weights, dtype=float), np.array(gradient, dtype=float), lr)


def _step(name: str, weight: float, slope: float, lr: float) -> str:
    return eq(name, rf"{num(weight)} - {num(lr)} \cdot {term(slope)}", num(float(gd_step(weight, slope, lr))))


def _draw_regression(rng: Random, level: int) -> Given:
    x = sorted(rng.sample(range(-2, 5) if level > EASY else range(1, 5), (2, 4, 5)[level]))
    m, b = rng.choice((-2, -1, 1, 2)), rng.choice((-2, -1, 1, 2))
    y = [m * value + b + error for value, error in zip(x, integers(rng, len(x), 3), strict=True)]
    require(max(map(abs, y)) <= 8)
    return {"x": x, "y": y, "m": m, "b": b, "lr": rng.choice((0.1, 0.05) if level > EASY else (0.1,))}


def _regression(x: Vector, y: Vector, m: float, b: float, lr: float) -> Draft:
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
    draft = Draft([story.format(m=f"$m = {m}$", b=f"$b = {b}$"), Table(["$x$", "$y$"], rows), plot.figure])
    errors, loss, (dm, db) = predictions - y, mse_loss(m, b, x, y), mse_gradients(m, b, x, y)
    names = [f"@a{i + 1}" for i in range(N)]
    draft.number(
        _(r"Find each point's error $\hat{y} - y$."),
        errors,
        WHOLE,
        [eq(f"e_{i + 1}", f"{products([m], [x[i]])} + {term(b)} - {term(y[i])}", num(errors[i])) for i in range(N)],
        slips=these(error_reversed=-errors, mse_intercept_missing=errors - b),
    )
    draft.number(
        _("Find the loss."),
        loss,
        HUNDREDTHS,
        [eq("L", frac(squares(errors), N), frac(num(float(errors @ errors)), N), num(loss))],
        slips=these(
            loss_not_averaged=N * loss,
            mse_half_convention=loss / 2,
            mse_root_taken=loss**0.5,
            mse_absolute_errors=abs(errors).mean(),
        ),
        maybe=[("square_keeps_sign", (errors * abs(errors)).mean()), *miscounts(errors**2 / N, signed=False)],
        follows=f"({' + '.join(f'{name}^2' for name in names)}) / {N}",
    )
    for name, slope, other, inputs in (("m", dm, db, x), ("b", db, dm, [1] * N)):
        general, terms = (r"\sum e_i x_i", products(errors, x)) if name == "m" else (r"\sum e_i", plus(errors))
        draft.number(
            _("Find {derivative}.").format(derivative=f"${partial('L', name)}$"),
            slope,
            TENTHS,
            [eq(partial("L", name), f"{frac(2, 'N')} {general}", f"{frac(2, N)} ({terms})", num(slope))],
            slips=these(
                mse_grad_no_two=slope / 2, grad_not_averaged=N * slope, mse_grad_sign=-slope, mse_dm_no_x=other
            ),
            maybe=miscounts(2 * errors * inputs / N),
            follows=f"2 / {N} * ({' + '.join(f'{e} * {term(v)}' for e, v in zip(names, inputs, strict=True))})",
        )
    draft.number(
        _("Find $(m, b)$ after one step of gradient descent with learning rate {lr}.").format(lr=f"${num(lr)}$"),
        gd_step([m, b], [dm, db], lr),
        THOUSANDTHS,
        [_step("m'", m, dm, lr), _step("b'", b, db, lr)],
        follows=[f"{m} - {lr} * @c", f"{b} - {lr} * @d"],
        slips=_step_slips([m, b], [dm, db], lr),
    )
    return draft


def _draw_bowl(rng: Random, level: int) -> Given:
    size = 1 if level == EASY else 2
    a, centre, w = [rng.randint(2, 4) for _i in range(size)], integers(rng, size, 5), integers(rng, size, 5)
    lr = rng.choice((0.05, 0.1, 0.2))
    require(all(p != q for p, q in zip(w, centre, strict=True)))
    return {"a": a, "centre": centre, "w": w, "lr": lr, "steps": 2 if level == HARD else 1}


def _bowl(a: Vector, centre: Vector, w: Vector, lr: float, steps: int) -> Draft:
    def loss_and_gradient(at: Any) -> tuple[float, Any]:
        weights = [Value(value) for value in at]
        loss = sum((k * (v - c) ** 2 for k, v, c in zip(a, weights, centre, strict=True)), Value(0))
        loss.backward()
        return loss.data, np.array([weight.grad for weight in weights])

    def written(at: list[str]) -> str:
        return " + ".join(f"{k}({v} {'-' if c > 0 else '+'} {abs(c)})^2" for k, v, c in zip(a, at, centre, strict=True))

    def slopes(at: Any) -> list[str]:
        return [
            eq(partial("L", name), rf"2 \cdot {k} \cdot ({plus([v, -c])})", num(slope))
            for name, k, v, c, slope in zip(names, a, at, centre, loss_and_gradient(at)[1], strict=True)
        ]

    names = ["w"] if len(w) == 1 else ["w_1", "w_2"]
    story = _("Gradient descent on {loss} starts at {start}, with learning rate {lr}.")
    start = f"$w = {vec(w) if len(w) > 1 else num(w[0])}$"
    draft = Draft([story.format(loss=f"$L = {written(names)}$", start=start, lr=f"${num(lr)}$")])
    before, gradient = loss_and_gradient(w)
    moved = gd_step(w, gradient, lr)
    after, next_gradient = loss_and_gradient(moved)
    draft.number(
        _("Find the gradient at the start."),
        gradient,
        WHOLE,
        slopes(w),
        slips=these(power_rule=gradient / 2, coefficient_dropped=gradient / a, term_sign=2 * np.add(w, centre) * a),
    )
    draft.number(
        _("Find $w$ after one step."),
        moved,
        TENTHS,
        [_step(f"{name}'", v, slope, lr) for name, v, slope in zip(names, w, gradient, strict=True)],
        follows=[f"{v} - {lr} * @a{i}" for i, v in enumerate(w, 1)],
        slips=_step_slips(w, gradient, lr),
    )
    draft.number(
        _("Find the loss after one step."),
        after,
        HUNDREDTHS,
        [
            eq("L", written(list(map(num, moved))), result(after, HUNDREDTHS)),
            _("It has fallen from {before}.").format(before=f"${num(before)}$"),
        ],
        slips=these(gd_no_step=before, coefficient_dropped=np.square(moved - centre).sum()),
        maybe=these(square_as_double=2 * np.abs(moved - centre) @ a),
        follows=written([f"@b{i + 1}" for i in range(len(w))]),
    )
    if steps == 2:
        draft.number(
            _("Find $w$ after two steps."),
            gd_step(moved, next_gradient, lr),
            HUNDREDTHS,
            [*slopes(moved), *(_step(f"{names[i]}''", moved[i], next_gradient[i], lr) for i in range(len(w)))],
            slips=these(gd_gradient_stale=gd_step(moved, gradient, lr), gd_no_step=moved),
            follows=[f"@b{i + 1} - {lr} * 2 * {a[i]} * (@b{i + 1} - {term(centre[i])})" for i in range(len(w))],
        )
    return draft


KINDS = [
    Kind("regression-step", "regression", _("Fitting a line"), _draw_regression, _regression),
    Kind("gd-step", "optimization", _("A step of gradient descent"), _draw_bowl, _bowl),
]
