"""In 2015 the learner writes momentum and RMSProp as branches of the trainer's loop."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from grader.authoring import Array, Chapter, Check, Exercise, Inputs, Mistake, Rng, extremes_of, unchanged
from grader.courses.common import descent
from grader.courses.common.inputs import extreme_check, mixed_signs
from grader.courses.cs231n_assignments import drivers
from grader.courses.networks.optimizers import steps
from reference import optimizers

_DECAY = 0.99  # The starter code sets this for RMSProp.


def _runs(rng: Rng, update: str, count: int) -> Inputs:
    for D in (3, 2):
        gradients = 10 * mixed_signs(rng, count, D)  # Beside these, it makes no difference where epsilon goes.
        yield mixed_signs(rng, D), gradients, rng.uniform(0.1, 0.3), rng.uniform(0.6, 0.8), update


def _extremes(rng: Rng) -> Inputs:
    for update in ("momentum", "rmsprop"):
        yield from extremes_of(next(_runs(rng, update, 2)), (1, 0, 1, 0, 0))
        w, gradients, rate, _momentum, _update = next(_runs(rng, update, 521))
        yield w, gradients, rate, 0.99, update  # Steps from long ago still count.
        w, gradients, rate, momentum, _update = next(_runs(rng, update, 4))
        yield w, gradients, rate, 0.0, update
        yield w, gradients * [[1, 1, 1], [0, 0, 0], [1, 0, 1], [1, 1, 1]], rate, momentum, update


def _is_valid(w: Array, gradients: Array, learning_rate: float, momentum: float, update: str) -> bool:
    """Once the first step has filled the cache, epsilon makes no difference to a gradient of 0 either."""
    are_large = gradients[0].all() and np.abs(gradients[gradients != 0]).min() >= 5
    return bool(are_large and learning_rate > 0 and 0 <= momentum < 1)


def _reference(w: Array, gradients: Array, learning_rate: float, momentum: float, update: str) -> tuple[Array, Array]:
    rule = optimizers.sgd_momentum if update == "momentum" else optimizers.rmsprop
    config = {"learning_rate": learning_rate, "momentum": momentum, "decay_rate": _DECAY}
    for dw in gradients:
        w, config = rule(w, dw, config)
    return w, -w


def _model(
    w: Array,
    gradients: Array,
    learning_rate: float,
    momentum: float,
    update: str,
    *,
    sign: int = -1,
    rate: Callable[[float], float] = unchanged,
    stores: bool = True,
    decay: float = _DECAY,
    root: Callable[[Array], Array] = np.sqrt,
    unwritten: tuple[str, ...] = (),
) -> tuple[Array, Array]:
    if update in unwritten:
        return w, -w
    state = np.zeros(w.shape)
    for dw in gradients:
        step = sign * rate(learning_rate) * dw
        new = momentum * state + step if update == "momentum" else decay * state + (1 - decay) * dw**2
        w = w + (new if update == "momentum" else step / root(new))
        state = new if stores else state
    return w, -w


_TRAIN = Exercise(
    id="ClassifierTrainer.train",
    title="Momentum and RMSProp",
    target="ClassifierTrainer.train",
    reference=_reference,
    takes={"w": "D", "gradients": "T D", "learning_rate": "", "momentum": "", "update": ""},
    returns=('model["W1"]', 'model["b1"]'),
    valid=_is_valid,
    driver=drivers.run_trainer,
    drives_reference=False,
    checks=[
        Check("the first step of momentum", 2, partial(_runs, update="momentum", count=1)),
        Check("later steps of momentum", 3, partial(_runs, update="momentum", count=3)),
        Check("the first step of RMSProp", 2, partial(_runs, update="rmsprop", count=1)),
        Check("later steps of RMSProp", 2, partial(_runs, update="rmsprop", count=3)),
        extreme_check(_extremes),
    ],
    model=_model,
    mistakes=[
        Mistake(
            "trainer_rule_unwritten",
            "With one of the two rules the parameters never move, since dx stays at 0. Look at that rule's branch.",
            {"unwritten": ("momentum",)},
            {"unwritten": ("rmsprop",)},
        ),
        descent.GD_UPHILL,
        descent.GD_NO_LEARNING_RATE,
        steps.STATE_NOT_STORED.reworded(
            "What the rule works out is never kept, so every step is like the first. Look at what you put back into "
            "self.step_cache."
        ).with_forms({"stores": False}),
        steps.DECAY_SWAPPED.with_forms({"decay": 1 - _DECAY}),
        steps.ROOT_MISSING.with_forms({"root": unchanged}),
    ],
    skeletons=[{"unwritten": ("momentum", "rmsprop")}],
    hints=["self.step_cache[p] is the velocity for momentum, and the running mean of squared gradients for RMSProp."],
)

CHAPTER = Chapter("classifier_trainer.py", "Optimisers", [_TRAIN], topic="optimizers")
