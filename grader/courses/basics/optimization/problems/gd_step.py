"""The student takes steps of gradient descent on a bowl."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import (
    EASY,
    HARD,
    TERM_SIGN,
    Draft,
    Given,
    ProblemKind,
    Slips,
    Vector,
    integers,
    require,
    results_of,
)
from grader.authoring.problems.notation import derivative, equation, final_value, num, operand, sum_of, vec
from grader.authoring.problems.precision import HUNDREDTHS, TENTHS, WHOLE
from grader.courses.basics.backprop.Value import POWER_RULE
from grader.courses.basics.optimization.gd_step import GD_RATE_MISPLACED, GD_STEP
from grader.courses.common.arithmetic import SQUARE_AS_DOUBLE
from grader.courses.common.descent import (
    GD_DIVIDES_BY_RATE,
    GD_GRADIENT_STALE,
    GD_NO_LEARNING_RATE,
    GD_NO_STEP,
    GD_RETURNS_STEP,
    GD_UPHILL,
)
from reference.backprop import Value
from reference.optimization import gd_step

COEFFICIENT_DROPPED = Mistake("coefficient_dropped", "A constant factor stays when you differentiate or evaluate.")


def _draw(rng: Random, level: int) -> Given:
    size = 1 if level == EASY else 2
    a, centre, w = [rng.randint(2, 4) for _i in range(size)], integers(rng, size, 5), integers(rng, size, 5)
    lr = rng.choice((0.05, 0.1, 0.2))
    require(all(p != q for p, q in zip(w, centre, strict=True)))
    return {"a": a, "centre": centre, "w": w, "lr": lr, "steps": 2 if level == HARD else 1}


def step_slips(weights: Any, gradient: Any, lr: float) -> Slips:
    mistakes = [GD_UPHILL, GD_NO_LEARNING_RATE, GD_RETURNS_STEP, GD_RATE_MISPLACED, GD_DIVIDES_BY_RATE, GD_NO_STEP]
    return results_of(GD_STEP, mistakes, np.array(weights, dtype=float), np.array(gradient, dtype=float), lr)


def step_working(name: str, weight: float, slope: float, lr: float) -> str:
    return equation(name, rf"{num(weight)} - {num(lr)} \cdot {operand(slope)}", num(float(gd_step(weight, slope, lr))))


def _pose(a: Vector, centre: Vector, w: Vector, lr: float, steps: int) -> Draft:
    def loss_and_gradient(at: Any) -> tuple[float, Any]:
        weights = [Value(value) for value in at]
        loss = sum((k * (v - c) ** 2 for k, v, c in zip(a, weights, centre, strict=True)), Value(0))
        loss.backward()
        return loss.data, np.array([weight.grad for weight in weights])

    def written(at: list[str]) -> str:
        return " + ".join(f"{k}({v} {'-' if c > 0 else '+'} {abs(c)})^2" for k, v, c in zip(a, at, centre, strict=True))

    def slopes(at: Any) -> list[str]:
        return [
            equation(derivative("L", name), rf"2 \cdot {k} \cdot ({sum_of([v, -c])})", num(slope))
            for name, k, v, c, slope in zip(names, a, at, centre, loss_and_gradient(at)[1], strict=True)
        ]

    names = ["w"] if len(w) == 1 else ["w_1", "w_2"]
    story = _("Gradient descent on {loss} starts at {start}, with learning rate {lr}.")
    start = f"$w = {vec(w) if len(w) > 1 else num(w[0])}$"
    draft = Draft([story.format(loss=f"$L = {written(names)}$", start=start, lr=f"${num(lr)}$")])
    before, gradient = loss_and_gradient(w)
    moved = gd_step(w, gradient, lr)
    after, next_gradient = loss_and_gradient(moved)
    draft.ask_number(
        _("Find the gradient at the start."),
        gradient,
        WHOLE,
        slopes(w),
        slips={POWER_RULE: gradient / 2, COEFFICIENT_DROPPED: gradient / a, TERM_SIGN: 2 * np.add(w, centre) * a},
    )
    draft.ask_number(
        _("Find $w$ after one step."),
        moved,
        TENTHS,
        [step_working(f"{name}'", v, slope, lr) for name, v, slope in zip(names, w, gradient, strict=True)],
        follows=[f"{v} - {lr} * @a{i}" for i, v in enumerate(w, 1)],
        slips=step_slips(w, gradient, lr),
    )
    draft.ask_number(
        _("Find the loss after one step."),
        after,
        HUNDREDTHS,
        [
            equation("L", written(list(map(num, moved))), final_value(after, HUNDREDTHS)),
            _("It has fallen from {before}.").format(before=f"${num(before)}$"),
        ],
        slips={GD_NO_STEP: before, COEFFICIENT_DROPPED: np.square(moved - centre).sum()},
        optional_slips={SQUARE_AS_DOUBLE: 2 * np.abs(moved - centre) @ a},
        follows=written([f"@b{i + 1}" for i in range(len(w))]),
    )
    if steps == 2:
        draft.ask_number(
            _("Find $w$ after two steps."),
            gd_step(moved, next_gradient, lr),
            HUNDREDTHS,
            [*slopes(moved), *(step_working(f"{names[i]}''", moved[i], next_gradient[i], lr) for i in range(len(w)))],
            slips={GD_GRADIENT_STALE: gd_step(moved, gradient, lr), GD_NO_STEP: moved},
            follows=[f"@b{i + 1} - {lr} * 2 * {a[i]} * (@b{i + 1} - {operand(centre[i])})" for i in range(len(w))],
        )
    return draft


KIND = ProblemKind("gd-step", "A step of gradient descent", _draw, _pose)
