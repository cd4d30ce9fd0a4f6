"""The student writes gradient descent with momentum."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, show, unchanged
from grader.courses.common import descent
from grader.courses.common.inputs import length_probing_check, mixed_signs
from grader.courses.networks.optimizers import drivers, steps
from reference import optimizers


def _first_steps(rng: Rng) -> Inputs:
    for shape, rate in zip((*steps.SHAPES, *steps.OTHER_SHAPES), (0.1, 0.5, 2.0, 0.3, 1e-5), strict=True):
        yield *steps.weights_and_gradient(rng, shape, rate), {"learning_rate": rate, "momentum": 0.8}


def _later_steps(rng: Rng) -> Inputs:
    for (w, dw, config), momentum in zip(_first_steps(rng), (0.9, 0.7, 0.4, 0.99, 0.0), strict=True):
        yield w, dw, {**config, "momentum": momentum, "velocity": config["learning_rate"] * mixed_signs(rng, *w.shape)}


def _defaults(rng: Rng) -> Inputs:
    for config in (None, {}, {"velocity": 0.02 * mixed_signs(rng, 2, 3)}):
        yield *steps.weights_and_gradient(rng, (2, 3), 0.01), config


def _model(
    w: Array,
    dw: Array,
    config: steps.Config | None = None,
    *,
    ignored: Sequence[str] = (),
    rate: Callable[[float], float] = unchanged,
    velocity: Callable[[Array, Array, float, float], Array] = lambda old, dw, mu, rate: mu * old - rate * dw,
    move: Callable[[Array, Array, float], Array] = lambda old, new, rate: new,
    keep: int = 1,
    stored: Callable[[Array, Array], Array | None] = lambda old, new: new,
) -> tuple[Array, steps.Config]:
    c = steps.settings({**optimizers.MOMENTUM_DEFAULTS, **steps.zeros_for(w, "velocity")}, config, ignored)
    old, lr = c["velocity"], rate(c["learning_rate"])
    new = velocity(old, dw, c["momentum"], lr)
    return keep * w + move(old, new, lr), {**(config or {}), "velocity": stored(old, new)}


def _velocity_working(w: Array, dw: Array, config: steps.Config | None) -> Iterator[str]:
    new, old = optimizers.sgd_momentum(w, dw, config)[1], (config or {}).get("velocity", np.zeros_like(w))
    change = f"{show(new['momentum'])} · {show(old)} - {show(new['learning_rate'])} · {show(dw)}"
    yield f"velocity = {change} = {show(new['velocity'])}"


def _working(w: Array, dw: Array, config: steps.Config | None) -> Iterator[str]:
    yield from _velocity_working(w, dw, config)
    yield f"next_w = w + velocity = {show(optimizers.sgd_momentum(w, dw, config)[0])}"


MOMENTUM_NO_LEARNING_RATE = Mistake(
    "momentum_no_learning_rate",
    "The whole gradient goes into the velocity, and the learning rate is never used. Look at what should scale dw.",
    {"rate": lambda rate: 1.0},
    by_hand="The gradient has to be scaled by the learning rate before it goes into the velocity.",
)

MOMENTUM_VELOCITY_NOT_STORED = Mistake(
    "momentum_velocity_not_stored",
    "The step is right, but config comes back without the new velocity, so no speed ever builds up. Look at what you "
    "write into config.",
    {"stored": lambda old, new: old},
    {"stored": lambda old, new: old if old.any() else None},
)

MOMENTUM_OTHER_CONVENTION = Mistake(
    "momentum_other_convention",
    "The velocity that you keep points uphill, and is subtracted from w. Some libraries do that, but here the velocity "
    "is the step itself, with the learning rate and the minus sign in it. Look at the formula again.",
    {"velocity": lambda old, dw, mu, rate: mu * old + rate * dw, "move": lambda old, new, rate: -new},
    {"velocity": lambda old, dw, mu, rate: mu * old + dw, "move": lambda old, new, rate: -rate * new},
    {"velocity": lambda old, dw, mu, rate: mu * old + (1 - mu) * dw, "move": lambda old, new, rate: -rate * new},
)

MOMENTUM_RATE_TWICE = Mistake(
    "momentum_rate_twice",
    "The learning rate is in the velocity already, and scales it once more on its way into w. Look at the "
    "line that moves w.",
    {"move": lambda old, new, rate: rate * new},
    by_hand="The learning rate is in the velocity already, and does not scale it again.",
)

MOMENTUM_NO_FRICTION = Mistake(
    "momentum_no_friction",
    "The old velocity is kept in full, so the speed never dies down. Look at where momentum comes in.",
    {"velocity": lambda old, dw, mu, rate: old - rate * dw},
    {"velocity": lambda old, dw, mu, rate: old + mu * old - rate * dw},
    by_hand="The old velocity has to be scaled by the momentum.",
)

SGD_MOMENTUM = steps.rule_exercise(
    id="sgd_momentum",
    title="Momentum",
    reference=optimizers.sgd_momentum,
    state=["velocity"],
    returns=("next_w", "velocity"),
    driver=drivers.momentum_step,
    valid=lambda w, dw, config: steps.has_fractions(config, "momentum"),
    checks=[
        Check("the first step", 2, _first_steps, ["next_w"]),
        Check("a later step", 3, _later_steps, ["next_w"]),
        Check("the state that it keeps", 3, _later_steps, ["velocity"]),
        Check("the defaults", 1, _defaults),
        length_probing_check(partial(steps.extremes, state=["velocity"], momentum=0.8)),
    ],
    model=_model,
    mistakes=[
        MOMENTUM_NO_LEARNING_RATE,
        MOMENTUM_VELOCITY_NOT_STORED,
        MOMENTUM_OTHER_CONVENTION,
        descent.GD_UPHILL.with_forms(
            {"velocity": lambda old, dw, mu, rate: mu * old + rate * dw}, {"move": lambda old, new, rate: -new}
        ),
        descent.GD_RETURNS_STEP,
        MOMENTUM_RATE_TWICE,
        MOMENTUM_NO_FRICTION,
        steps.STALE_STATE.with_forms({"move": lambda old, new, rate: old}),
        steps.STATE_RESET.with_forms({"ignored": ["velocity"]}),
        steps.SETTING_IGNORED.with_forms({"ignored": ["momentum"]}, {"ignored": ["learning_rate"]}),
    ],
    working={"next_w": _working, "velocity": _velocity_working},
    hints=[
        "Think of a ball. The gradient no longer moves w: what does it change instead?",
        'config.get("velocity", np.zeros_like(w)) gives the old velocity, or zeros on the first step.',
        "Work out the new velocity, write it into config, and add it to w. The minus sign is inside the velocity.",
    ],
)
