"""The student takes one step of gradient descent."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    shapes,
    show,
    sizes,
    unchanged,
)
from grader.courses.common import descent
from grader.courses.common.inputs import CIFAR, extreme_numbers, mixed_signs, probing_check, with_outlier
from reference import optimization


def _matrices(rng: Rng) -> Inputs:
    for shape, lr in zip(shapes(rng, 2), (0.1, 0.003, 2.5, 0.6), strict=True):
        yield rng.normal(size=shape), 4 * rng.normal(size=shape), lr * rng.uniform(0.8, 1.2)


def _other_shapes(rng: Rng) -> Inputs:
    for shape in (sizes(rng, 1), sizes(rng, 3), (1, 1), (2, 1, 3, 2)):
        yield rng.normal(size=shape), rng.normal(size=shape), rng.uniform(0.1, 0.4)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 2, 3), mixed_signs(rng, 2, 3), 0.2), (1, 1, 0), (0, 1, -1))
    for shape in ((CIFAR + 1, 2), (12, 1000)):
        yield mixed_signs(rng, *shape), with_outlier(rng, *shape), 0.2


def _model(
    W: Array, dW: Array, lr: float, *, sign: int = -1, rate: Callable[[float], float] = unchanged, keep: int = 1
) -> Any:
    return keep * W + sign * rate(lr) * dW


GD_RATE_MISPLACED = Mistake(
    "gd_rate_misplaced",
    "The learning rate acts on W, which it should leave alone: it scales only the gradient. Look at the "
    "brackets and at the order of the terms.",
    lambda W, dW, lr: lr * (W - dW),
    lambda W, dW, lr: lr * W - dW,
    lambda W, dW, lr: (W - lr) * dW,
    lambda W, dW, lr: dW - lr * W,
    by_hand="The learning rate scales the gradient alone, not the weights.",
)

_MISTAKES = [
    descent.GD_UPHILL,
    descent.GD_NO_LEARNING_RATE,
    descent.GD_DIVIDES_BY_RATE,
    descent.GD_RETURNS_STEP.with_forms({"keep": 0}, {"keep": 0, "sign": 1}),
    GD_RATE_MISPLACED,
    descent.GD_NO_STEP.with_forms(lambda W, dW, lr: W),
]

GD_STEP = Exercise(
    id="gd_step",
    title="One step of gradient descent",
    reference=optimization.gd_step,
    takes={"W": "D C", "dW": "D C", "lr": ""},
    returns="new W",
    valid=lambda W, dW, lr: lr > 0,
    checks=[
        Check("a step downhill", 5, _matrices),
        Check("weights of any shape", 2, _other_shapes),
        probing_check(_extremes),
        KeepsArguments(2, new_result=True),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"new W": lambda W, dW, lr: [f"new W = {show(W)} - {show(lr)} · {show(dW)} = {show(W - lr * dW)}"]},
    terms=lambda W, dW, lr: {"new W": {"the old W": W, "the step": -lr * dW}},
    hints=[
        "The gradient points to where the loss rises fastest. Which way do you want to go?",
        "Scale dW by lr, and move W by that much. `W -= ...` would alter the caller's array, so build a new one.",
    ],
)
