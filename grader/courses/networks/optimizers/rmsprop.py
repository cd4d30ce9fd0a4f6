"""The student writes RMSProp."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, show, unchanged
from grader.courses.common import descent
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks.optimizers import drivers, steps
from reference import optimizers


def _first_steps(rng: Rng) -> Inputs:
    settings = (0.3, 0.9), (0.1, 0.75), (2.0, 0.6), (0.5, 0.8), (1e-4, 0.95)
    for shape, (rate, decay) in zip((*steps.SHAPES, *steps.OTHER_SHAPES), settings, strict=True):
        yield *steps.weights_and_gradient(rng, shape, rate), {"learning_rate": rate, "decay_rate": decay}


def _later_steps(rng: Rng) -> Inputs:
    for w, dw, config in _first_steps(rng):
        yield w, dw, {**config, "cache": rng.uniform(2, 8, size=w.shape)}


def _defaults(rng: Rng) -> Inputs:
    for config in (None, {}, {"cache": rng.uniform(2, 8, size=(2, 3))}):
        yield *steps.weights_and_gradient(rng, (2, 3), 0.01), config


def _no_gradient(rng: Rng) -> Inputs:
    w, dw, config = next(_first_steps(rng))
    yield w, dw * np.eye(*w.shape), config


def _is_valid(w: Array, dw: Array, config: steps.Config | None) -> bool:
    is_mean_square = np.min((config or {}).get("cache", 0)) >= 0
    cache = optimizers.rmsprop(w, dw, config)[1]["cache"]
    return is_mean_square and steps.has_fractions(config, "decay_rate") and steps.is_epsilon_negligible(dw, cache)


def _model(
    w: Array,
    dw: Array,
    config: steps.Config | None = None,
    *,
    ignored: Sequence[str] = (),
    weights: Callable[[float, float], tuple[float, float]] = lambda decay, rate: (decay, 1 - decay),
    square: Callable[[Array], Array] = np.square,
    used: Callable[[Array, Array], Array] = lambda old, new: new,
    root: Callable[[Array], Array] = np.sqrt,
    epsilon: int = 1,
    sign: int = -1,
    rate: Callable[[float], float] = unchanged,
    keep: int = 1,
    stored: Callable[[Array, Array], Array] = lambda old, new: new,
) -> tuple[Array, steps.Config]:
    c = steps.settings({**optimizers.RMSPROP_DEFAULTS, **steps.zeros_for(w, "cache")}, config, ignored)
    of_old, of_new = weights(c["decay_rate"], c["learning_rate"])
    old, new = c["cache"], of_old * c["cache"] + of_new * square(dw)
    step = rate(c["learning_rate"]) * dw / (root(used(old, new)) + epsilon * c["epsilon"])
    return keep * w + sign * step, {**(config or {}), "cache": stored(old, new)}


def _cache_working(w: Array, dw: Array, config: steps.Config | None) -> Iterator[str]:
    new, old = optimizers.rmsprop(w, dw, config)[1], (config or {}).get("cache", np.zeros_like(w))
    decay = new["decay_rate"]
    yield f"cache = {show(decay)} · {show(old)} + {show(1 - decay)} · {show(dw**2)} = {show(new['cache'])}"


def _working(w: Array, dw: Array, config: steps.Config | None) -> Iterator[str]:
    next_w, new = optimizers.rmsprop(w, dw, config)
    yield from _cache_working(w, dw, config)
    yield f"next_w = w - {show(new['learning_rate'])} · dw / ({show(np.sqrt(new['cache']))} + epsilon) = {show(next_w)}"


RMSPROP_RATE_FOR_DECAY = Mistake(
    "rmsprop_rate_for_decay",
    "The squared gradient is weighted by the learning rate, where 1 - decay_rate belongs. At the defaults both are "
    "0.01, which hides it. Look at the settings in the line that updates the cache.",
    {"weights": lambda decay, rate: (decay, rate)},
)

RMSPROP = steps.rule_exercise(
    id="rmsprop",
    title="RMSProp",
    reference=optimizers.rmsprop,
    state=["cache"],
    returns=("next_w", "cache"),
    driver=drivers.rmsprop_step,
    valid=_is_valid,
    checks=[
        Check("the first step", 2, _first_steps, ["next_w"]),
        Check("a later step", 3, _later_steps, ["next_w"]),
        Check("the state that it keeps", 2, _later_steps, ["cache"]),
        Check("the defaults", 1, _defaults),
        Check("a gradient of 0", 1, _no_gradient, ["next_w"]),
        length_probing_check(partial(steps.extremes, state=["cache"], decay_rate=0.9)),
    ],
    model=_model,
    mistakes=[
        RMSPROP_RATE_FOR_DECAY,
        steps.DECAY_SWAPPED.with_forms({"weights": lambda decay, rate: (1 - decay, decay)}),
        steps.NEW_VALUE_UNWEIGHTED.with_forms(
            {"weights": lambda decay, rate: (decay, 1)},
            {"weights": lambda decay, rate: (1, 1)},
            {"weights": lambda decay, rate: (1, 1 - decay)},
            {"weights": lambda decay, rate: (1 + decay, 1 - decay)},
        ),
        steps.GRADIENT_NOT_SQUARED.with_forms(
            {"square": unchanged},
            {"square": np.abs},
            {"square": lambda dw: 2 * dw},
            {"square": lambda dw: (dw**2).sum()},
        ),
        steps.ROOT_MISSING.with_forms({"root": unchanged}),
        steps.EPSILON_MISSING.with_forms({"epsilon": 0}),
        steps.STALE_STATE.with_forms({"used": lambda old, new: old}),
        steps.STATE_NOT_STORED.with_forms({"stored": lambda old, new: old}),
        steps.STATE_RESET.with_forms({"ignored": ["cache"]}),
        steps.SETTING_IGNORED.with_forms({"ignored": ["decay_rate"]}, {"ignored": ["learning_rate"]}),
        descent.GD_UPHILL,
        steps.RATE_UNUSED,
        descent.GD_RETURNS_STEP,
    ],
    working={"next_w": _working, "cache": _cache_working},
    hints=[
        "The cache has an entry for each weight. What does a large entry do to that weight's step?",
        "Update the cache first, and divide by the root of the new one. Every operation is entry by entry.",
        "Weight the old cache by decay_rate and dw ** 2 by 1 - decay_rate. Write it into config, and put brackets "
        "around the root plus epsilon.",
    ],
)
