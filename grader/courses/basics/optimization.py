"""Finding weights with a low loss."""

from __future__ import annotations

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._fit_line import FIT_LINE
from grader.courses.basics._inputs import Inputs, Rng, shapes, sizes
from grader.courses.basics._numerical_gradient import NUMERICAL_GRADIENT
from grader.courses.basics._random_search import RANDOM_SEARCH
from reference import optimization


def _matrices(rng: Rng) -> Inputs:
    for shape, lr in zip(shapes(rng, 2), (0.1, 0.003, 2.5, 0.6), strict=True):
        yield rng.normal(size=shape), 4 * rng.normal(size=shape), lr * rng.uniform(0.8, 1.2)


def _other_shapes(rng: Rng) -> Inputs:
    for shape in (sizes(rng, 1), sizes(rng, 3), (1, 1)):
        yield rng.normal(size=shape), rng.normal(size=shape), rng.uniform(0.1, 0.4)


GD_STEP = Exercise(
    id="gd_step",
    title="One step of gradient descent",
    reference=optimization.gd_step,
    takes={"W": "D C", "dW": "D C", "lr": ""},
    returns="new W",
    valid=lambda W, dW, lr: lr > 0,
    checks=[
        Check("a step downhill", 6, _matrices),
        Check("weights of any shape", 2, _other_shapes),
        KeepsArguments(2),
    ],
    model=lambda W, dW, lr, *, sign=-1, rate=lambda lr: lr, keep=1: keep * W + sign * rate(lr) * dW,
    mistakes=[
        Mistake(
            "gd_uphill",
            "It steps along the gradient, which is the direction in which the loss rises fastest. Look at the sign.",
            {"sign": 1},
        ),
        Mistake(
            "gd_no_learning_rate",
            "The step is the whole gradient, whatever lr is. The gradient gives the direction; look at what should "
            "set the length.",
            {"rate": lambda lr: 1},
        ),
        Mistake(
            "gd_divides_by_rate",
            "It divides by lr, so a small learning rate gives a huge step. Look at how the two should combine.",
            {"rate": lambda lr: 1 / lr},
        ),
        Mistake(
            "gd_returns_step",
            "It returns the step alone, and the old weights are lost. The result is where the step leads.",
            {"keep": 0},
            {"keep": 0, "sign": 1},
        ),
        Mistake(
            "gd_rate_misplaced",
            "The learning rate acts on W, which it should leave alone: it scales only the gradient. Look at the "
            "brackets and at the order of the terms.",
            lambda W, dW, lr: lr * (W - dW),
            lambda W, dW, lr: lr * W - dW,
            lambda W, dW, lr: (W - lr) * dW,
            lambda W, dW, lr: dW - lr * W,
        ),
        Mistake(
            "gd_no_step",
            "It returns the weights as they were. If you calculate the new ones, look at whether you keep them.",
            lambda W, dW, lr: W,
        ),
    ],
    working={"new W": lambda W, dW, lr: [f"new W = {show(W)} - {show(lr)} · {show(dW)} = {show(W - lr * dW)}"]},
    terms=lambda W, dW, lr: {"new W": {"the old W": W, "the step": -lr * dW}},
    hints=[
        "The gradient points to where the loss rises fastest. Which way do you want to go?",
        "Scale dW by lr, and move W by that much. `W -= ...` would alter the caller's array, so build a new one.",
    ],
)

CHAPTER = Chapter("optimization.py", "Optimisation", [RANDOM_SEARCH, NUMERICAL_GRADIENT, GD_STEP, FIT_LINE])
