"""Every update rule is judged on single steps, each from a given state, and can make these mistakes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, long_shapes
from grader.courses.common import descent
from grader.courses.common.inputs import mixed_signs
from grader.courses.networks.extremes import scaled, special
from grader.courses.networks.passes import KEEPS_ARGUMENTS

Config = dict[str, Any]

SHAPES = ((2, 3), (4, 2), (3, 3))
OTHER_SHAPES = ((3,), (2, 1, 2, 2))  # Biases and filters are updated too.

_EPSILON = 1e-8
_SMALLEST_SQUARE = 0.004


def weights_and_gradient(rng: Rng, shape: Sequence[int], rate: float) -> tuple[Array, Array]:
    """The weights are a few steps long, so that they do not drown a step.

    The gradients are large enough that it makes no difference where epsilon is added.
    """
    return 10 * rate * mixed_signs(rng, *shape), 2.5 * mixed_signs(rng, *shape)


def extremes(rng: Rng, state: Sequence[str] = (), **settings: Any) -> Inputs:
    """`state` names the arrays that a later step is given."""

    def later(rate: float) -> Config:
        return {"learning_rate": rate, **settings, **{key: rng.uniform(2, 8, size=(2, 3)) for key in state}}

    for w, dw, rate in scaled((*weights_and_gradient(rng, (2, 3), 0.1), 0.1), (1, 0, 1), (1, 1, 0)):
        yield w, dw, {"learning_rate": rate, **settings}
    for w, dw in special(weights_and_gradient(rng, (2, 3), 0.1)):
        yield w, dw, later(0.125)
    config = later(0.1)
    for key in ("learning_rate", *settings):  # A setting of 0 is not a missing one.
        yield *weights_and_gradient(rng, (2, 3), 0.1), config | {key: 0}
    for shape in long_shapes(2):
        yield *weights_and_gradient(rng, shape, 0.1), {"learning_rate": 0.1, **settings}


def has_fractions(config: Config | None, *keys: str) -> bool:
    """Says whether the rate is not negative, epsilon is the usual one, and these settings lie from 0 to below 1."""
    config = config or {}
    is_usual = config.get("learning_rate", 1) >= 0 and config.get("epsilon", _EPSILON) == _EPSILON
    return is_usual and all(0 <= config.get(key, 0.5) < 1 for key in keys)


def is_epsilon_negligible(numerator: Array, square: Array) -> bool:
    """Right answers add epsilon after the root, inside it, or before a correction. They agree where this holds."""
    return bool(((square >= _SMALLEST_SQUARE) | ((numerator == 0) & (square == 0))).all())


def rule_exercise(
    *,
    reference: Callable[..., Any],
    state: Sequence[str],
    checks: Sequence[Check],
    mistakes: Sequence[Mistake],
    **fields: Any,
) -> Exercise:
    """`state` names the arrays that the rule keeps in its config."""

    def with_state_alone(*args: Any) -> tuple[Array, Config]:
        next_w, config = reference(*args)
        return next_w, {key: config[key] for key in (*state, "t") if key in config}

    return Exercise(
        reference=reference,
        takes={"w": "N D", "dw": "N D", "config": dict.fromkeys(state, "N D") or ""},
        checks=[*checks, KEEPS_ARGUMENTS],
        mistakes=[
            *mistakes,
            CONFIG_NOT_RETURNED.with_forms(lambda *args: reference(*args)[0]),
            SETTINGS_LOST.with_forms(with_state_alone),
        ],
        **{"skeletons": [lambda w, dw, config=None: (None, {})], **fields},
    )


def settings(defaults: Mapping[str, Any], config: Config | None, ignored: Sequence[str]) -> Config:
    """Returns the config that a model works with: the defaults, overridden by all that it does not ignore."""
    return {**defaults, **{key: value for key, value in (config or {}).items() if key not in ignored}}


def zeros_for(w: Array, *keys: str) -> Config:
    return {key: np.zeros_like(w) for key in keys}


CONFIG_NOT_RETURNED = Mistake(
    "config_not_returned",
    "It does not return the pair (next_w, config). The caller hands that config to the next step. Look at the return "
    "line.",
)

SETTINGS_LOST = Mistake(
    "config_settings_lost",
    "The config that comes back lacks settings that it was given, so the next step falls back on their defaults. Look "
    "at how you build it.",
)

SETTING_IGNORED = Mistake(
    "setting_ignored",
    "A setting in config has no effect: its default is used whatever the caller asks for. Look for a number that is "
    "written out, or for a line that overwrites the setting.",
)

STATE_RESET = Mistake(
    "state_reset",
    "Every step starts from a state of zeros, so nothing is remembered. Look at where you read the old state from "
    "config, and at whether a line overwrites it first.",
    by_hand="That forgets the earlier steps. Start from the state that they left.",
)

STATE_NOT_STORED = Mistake(
    "state_not_stored",
    "The step is right, but config comes back with its old state, so the next step will not build on this one. Look "
    "at what you write into config.",
)

STALE_STATE = Mistake(
    "step_uses_old_state",
    "The state is updated, but w moves by the old one, from before this gradient. Look at the order of the two lines, "
    "and at which name the step reads.",
    by_hand="That step uses the old state. Update the state first.",
)

DECAY_SWAPPED = Mistake(
    "decay_swapped",
    "The running mean gives the large weight to the new value and the small one to the old, so it forgets almost at "
    "once. Look at which term gets the decay, and which gets 1 minus it.",
    by_hand="The two weights are swapped: the decay belongs to the old value.",
)

NEW_VALUE_UNWEIGHTED = Mistake(
    "new_value_unweighted",
    "The weights of the old and the new value do not add up to 1, so this is no running mean. Look "
    "at the factor on each of the two terms.",
    by_hand="The weights of the old and the new value have to add up to 1.",
)

GRADIENT_NOT_SQUARED = Mistake(
    "gradient_not_squared",
    "The running mean under the root is not one of each entry's own squared gradient. Look at what you add to it.",
    by_hand="The mean under the root is one of squared gradients.",
)

ROOT_MISSING = Mistake(
    "root_missing",
    "The step is divided by the mean of the squares itself. Only its root has the size of a gradient. Look at the "
    "denominator.",
    by_hand="Divide by the root of the mean square.",
)

EPSILON_MISSING = Mistake(
    "epsilon_missing",
    "Where the gradient has always been 0, the step is 0 / 0, and the weight turns into nan. Look at whether epsilon "
    "is inside the denominator.",
)

RATE_UNUSED = descent.GD_NO_LEARNING_RATE.reworded(
    "The learning rate is never used. Look at what should scale the step."
)
