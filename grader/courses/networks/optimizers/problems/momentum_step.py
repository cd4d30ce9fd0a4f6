"""The student takes steps of gradient descent with momentum."""

from __future__ import annotations

from random import Random

from grader.authoring import Mistake, _, listed
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, integers, require, tenths
from grader.authoring.problems.notation import definitions, equation, final_value, frac, num, operand, sum_of
from grader.authoring.problems.precision import HUNDREDTHS, THOUSANDTHS, Precision
from grader.courses.common.descent import GD_NO_STEP, GD_RETURNS_STEP, GD_UPHILL
from grader.courses.networks.optimizers.problems.rules import Step
from grader.courses.networks.optimizers.sgd_momentum import (
    MOMENTUM_NO_FRICTION,
    MOMENTUM_NO_LEARNING_RATE,
    MOMENTUM_RATE_TWICE,
    SGD_MOMENTUM,
)
from grader.courses.networks.optimizers.steps import STALE_STATE, STATE_RESET

SERIES_CUT_SHORT = Mistake("momentum_series_cut_short", "The velocity keeps a share of every earlier step.")
SERIES_DIVISOR = Mistake(
    "momentum_series_divisor", r"Each step loses the share $1 - \mu$ of the velocity, and not $\mu$."
)

_IN_VELOCITY = [GD_UPHILL, MOMENTUM_NO_LEARNING_RATE, STATE_RESET, MOMENTUM_NO_FRICTION]
_IN_WEIGHT = [*_IN_VELOCITY, STALE_STATE, MOMENTUM_RATE_TWICE, GD_RETURNS_STEP]


def _draw(rng: Random, level: int) -> Given:
    (w,), (velocity,) = tenths(rng, 1, -4, 4), tenths(rng, 1, -1.5, 1.5)
    gradients = integers(rng, 1 if level == EASY else 2, 6)
    require(w and velocity)
    settings = {"lr": rng.choice((0.1, 0.2, 0.3)), "momentum": rng.choice((0.6, 0.8, 0.9))}
    return {"w": w, "velocity": velocity, "gradients": gradients, **settings, "asks_limit": level == HARD}


def _pose(w: float, velocity: float, gradients: list[int], lr: float, momentum: float, asks_limit: bool) -> Draft:
    draft = Draft(
        [
            _(r"With the gradient $g$, a step with momentum sets $v$ to $\mu v - \eta g$ and adds that to $w$."),
            definitions(**{"w": num(w), "v": num(velocity), r"\mu": num(momentum), r"\eta": num(lr)}),
            _("The gradient at each step: {gradients}.").format(gradients=listed(f"${g}$" for g in gradients)),
        ]
    )
    formulas = [(operand(velocity), operand(w), "@a", HUNDREDTHS), ("@a", "@b", "@c", THOUSANDTHS)]
    for number, (gradient, names) in enumerate(zip(gradients, formulas, strict=False), 1):
        step = Step(SGD_MOMENTUM, w, gradient, {"learning_rate": lr, "momentum": momentum, "velocity": velocity})
        _ask_step(draft, step, number, *names)
        w, velocity = (step.result()[key] for key in ("w", "velocity"))
    if asks_limit:
        _ask_limit(draft, gradients[-1], lr, momentum)
    return draft


def _ask_step(draft: Draft, step: Step, number: int, old_v: str, old_w: str, new_v: str, precision: Precision) -> None:
    """The three texts are the formulas for those values."""
    new, lr, momentum = step.result(), step.config["learning_rate"], step.config["momentum"]
    change = rf"{num(momentum)} \cdot {operand(step.config['velocity'])} - {num(lr)} \cdot {operand(step.gradient)}"
    draft.ask_number(
        _("Find $v$ after step {number}.").format(number=number),
        new["velocity"],
        precision,
        [equation("v", change, num(new["velocity"]))],
        slips=step.slips("velocity", _IN_VELOCITY),
        follows=f"{momentum} * {old_v} - {lr} * {operand(step.gradient)}" if number > 1 else (),
    )
    draft.ask_number(
        _("Find $w$ after step {number}.").format(number=number),
        new["w"],
        precision,
        [equation("w", sum_of([step.w, new["velocity"]]), num(new["w"]))],
        slips=[*step.slips("w", _IN_WEIGHT), (GD_NO_STEP, step.w)],
        follows=f"{old_w} + {new_v}",
    )


def _ask_limit(draft: Draft, gradient: float, lr: float, momentum: float) -> None:
    plain_step = -lr * gradient
    limit, working = plain_step / (1 - momentum), frac(rf"{num(-lr)} \cdot {operand(gradient)}", f"1 - {num(momentum)}")
    draft.ask_number(
        _("If the gradient stays at {gradient} for ever, what does $v$ tend to?").format(gradient=f"${gradient}$"),
        limit,
        HUNDREDTHS,
        [
            _(r"In the end a step leaves $v$ as it is, so $v = \mu v - \eta g$."),
            equation("v", working, final_value(limit, HUNDREDTHS)),
        ],
        slips={
            STATE_RESET: plain_step,
            SERIES_CUT_SHORT: plain_step * (1 + momentum),
            SERIES_DIVISOR: plain_step / momentum,
            MOMENTUM_NO_LEARNING_RATE: limit / lr,
            GD_UPHILL: -limit,
        },
    )


KIND = ProblemKind("momentum-step", "Steps with momentum", _draw, _pose)
