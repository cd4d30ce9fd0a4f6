"""The student writes Adam."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, show, unchanged
from grader.courses.common import descent
from grader.courses.common.inputs import length_probing_check, mixed_signs
from grader.courses.networks.optimizers import drivers, steps
from reference import optimizers

Correction = Callable[[float, int], float]


def _first_steps(rng: Rng) -> Inputs:
    settings = (0.1, 0.8, 0.9), (0.5, 0.6, 0.75), (2.0, 0.7, 0.95), (0.3, 0.9, 0.99), (1e-4, 0.4, 0.8)
    for shape, (rate, beta1, beta2) in zip((*steps.SHAPES, *steps.OTHER_SHAPES), settings, strict=True):
        config = {"learning_rate": rate, "beta1": beta1, "beta2": beta2, "t": 0}
        yield *steps.weights_and_gradient(rng, shape, rate), config


def _state(rng: Rng, shape: Sequence[int], t: int) -> steps.Config:
    return {"m": mixed_signs(rng, *shape), "v": rng.uniform(2, 8, size=shape), "t": t}


def _later_steps(rng: Rng) -> Inputs:
    for (w, dw, config), t in zip(_first_steps(rng), (1, 2, 5, 120, 3), strict=True):
        yield w, dw, {**config, **_state(rng, w.shape, t)}


def _defaults(rng: Rng) -> Inputs:
    for config in ({"t": 0}, _state(rng, (2, 3), 4)):
        yield *steps.weights_and_gradient(rng, (2, 3), 0.001), config
    # Starter code has begun with t at 0, and at 1. Without a gradient that makes no difference.
    yield mixed_signs(rng, 2, 3), np.zeros((2, 3)), None


def _no_gradient(rng: Rng) -> Inputs:
    w, dw, config = next(_first_steps(rng))
    yield w, dw * np.eye(*w.shape), config
    yield np.zeros_like(w), dw * np.eye(*w.shape), {**config, **_state(rng, w.shape, 30)}


def _extremes(rng: Rng) -> Inputs:
    yield from steps.extremes(rng, ["m", "v"], beta1=0.8, beta2=0.9, t=0)
    for lacking in ("m", "v"):
        config = {key: value for key, value in _state(rng, (2, 3), 4).items() if key != lacking}
        yield *steps.weights_and_gradient(rng, (2, 3), 0.1), config
    for t in (400, 5000):  # With the default betas, the first correction has died away and the second has not.
        yield *steps.weights_and_gradient(rng, (2, 3), 0.001), _state(rng, (2, 3), t)
    for t in (2053, 70_001):  # So late, only betas this near to 1 still need their corrections.
        config = {"learning_rate": 0.1, "beta1": 1 - 2 / t, "beta2": 1 - 1 / t, **_state(rng, (2, 3), t)}
        yield *steps.weights_and_gradient(rng, (2, 3), 0.1), config


def _is_valid(w: Array, dw: Array, config: steps.Config | None) -> bool:
    given, new = config or {}, optimizers.adam(w, dw, config)[1]
    is_state = ("t" in given or not dw.any()) and np.min(given.get("v", 0)) >= 0
    is_usual = steps.has_fractions(config, "beta1", "beta2")
    return is_state and is_usual and steps.is_epsilon_negligible(new["m"], new["v"])


def _corrected(beta: float, t: int) -> float:
    return 1 - beta**t


def _uncorrected(beta: float, t: int) -> float:
    return 1.0


def _no_power(beta: float, t: int) -> float:
    return 1 - beta


def _power_outside(beta: float, t: int) -> float:
    return (1 - beta) ** t


def _times_t(beta: float, t: int) -> float:
    return 1 - beta * t


def _model(
    w: Array,
    dw: Array,
    config: steps.Config | None = None,
    *,
    ignored: Sequence[str] = (),
    betas: Sequence[str] = ("beta1", "beta2", "beta1", "beta2"),  # for m and v, then for their corrections
    weights: Callable[[float], tuple[float, float]] = lambda beta: (beta, 1 - beta),
    square: Callable[[Array], Array] = np.square,
    raised: tuple[int, int] = (1, 1),  # how far t is raised where it is used, and where it is stored
    correct_m: Correction = _corrected,
    correct_v: Correction = _corrected,
    direction: Callable[[Array, Array], Array] = lambda m_hat, dw: m_hat,
    root: Callable[[Array], Array] = np.sqrt,
    epsilon: int = 1,
    sign: int = -1,
    rate: Callable[[float], float] = unchanged,
    keep: int = 1,
    stored: tuple[str, str] = ("new", "new"),
) -> tuple[Array, steps.Config]:
    c = steps.settings({**optimizers.ADAM_DEFAULTS, **steps.zeros_for(w, "m", "v"), "t": 0}, config, ignored)
    for_m, for_v, for_m_hat, for_v_hat = (c[name] for name in betas)
    m = weights(for_m)[0] * c["m"] + weights(for_m)[1] * dw
    v = weights(for_v)[0] * c["v"] + weights(for_v)[1] * square(dw)
    t = c["t"] + raised[0]
    m_hat, v_hat = m / correct_m(for_m_hat, t), v / correct_v(for_v_hat, t)
    step = rate(c["learning_rate"]) * direction(m_hat, dw) / (root(v_hat) + epsilon * c["epsilon"])
    versions: dict[str, Any] = {"old": (c["m"], c["v"]), "new": (m, v), "corrected": (m_hat, v_hat)}
    state = {"m": versions[stored[0]][0], "v": versions[stored[1]][1], "t": c["t"] + raised[1]}
    return keep * w + sign * step, {**(config or {}), **state}


def _working(w: Array, dw: Array, config: steps.Config | None) -> Iterator[str]:
    old, (next_w, new) = {**steps.zeros_for(w, "m", "v"), **(config or {})}, optimizers.adam(w, dw, config)
    yield f"t = {new['t']}"
    for key, beta, value in (("m", new["beta1"], dw), ("v", new["beta2"], dw**2)):
        yield f"{key} = {show(beta)} · {show(old[key])} + {show(1 - beta)} · {show(value)} = {show(new[key])}"
        yield f"{key}_hat = {key} / (1 - {show(beta)}^{new['t']}) = {show(new[key] / _corrected(beta, new['t']))}"
    yield f"next_w = w - {show(new['learning_rate'])} · m_hat / (sqrt(v_hat) + epsilon) = {show(next_w)}"


def _in_either_correction(wrong: Correction) -> list[dict[str, Correction]]:
    return [{"correct_m": wrong, "correct_v": wrong}, {"correct_m": wrong}, {"correct_v": wrong}]


ADAM_NO_BIAS_CORRECTION = Mistake(
    "adam_no_bias_correction",
    "A running mean goes into the step as it is. It starts at 0, so early on it is far too small. Look at what m and v "
    "should each be divided by, and at which version the step uses.",
    *_in_either_correction(_uncorrected),
    by_hand="That step has no bias correction. Divide each mean by $1 - \\beta^t$ first.",
)

ADAM_BIAS_CORRECTION_NO_POWER = Mistake(
    "adam_bias_correction_no_power",
    "The bias correction divides by 1 - beta at every step, which is right only for the first. It has to fade as the "
    "running mean fills up. Look at where t comes in.",
    *_in_either_correction(_no_power),
    by_hand="The correction is $1 - \\beta^t$, with the number of the step as its power.",
)

ADAM_BETAS_MIXED_UP = Mistake(
    "adam_betas_mixed_up",
    "beta1 is used where beta2 belongs, or the reverse. beta1 goes with m and beta2 with v, in the running "
    "mean and in its correction. Look at each of the four places.",
    *(
        {"betas": [f"beta{digit}" for digit in digits]}
        for digits in ("2121", "1111", "1211", "1222", "1221", "1112", "2212", "2112")
    ),
    by_hand="$\\beta_1$ goes with $m$, and $\\beta_2$ with $v$.",
)

ADAM_STEP_FROM_GRADIENT = Mistake(
    "adam_step_from_gradient",
    "The step follows this gradient alone, as in RMSProp, and m is kept for nothing. Look at the numerator.",
    {"direction": lambda m_hat, dw: dw},
    by_hand="The step follows the corrected $m$, and not this gradient alone.",
)

ADAM_BIAS_CORRECTION_POWER_MISPLACED = Mistake(
    "adam_bias_correction_power_misplaced",
    "t is in the bias correction, but not as the power of beta alone. Look at the brackets, and at the **.",
    {"correct_m": _power_outside, "correct_v": _power_outside},
    {"correct_m": _times_t, "correct_v": _times_t},
    by_hand="In $1 - \\beta^t$ the power belongs to $\\beta$ alone.",
)

ADAM_T_RAISED_LATE = Mistake(
    "adam_t_raised_late",
    "The bias correction uses t from before this step, so the first step divides by 1 - beta ** 0, which is 0. "
    "Look at when t is raised, and at which copy of it you use.",
    {"raised": (0, 1)},
    by_hand="The power is the number of this step, and not of the one before.",
)

ADAM = steps.rule_exercise(
    id="adam",
    title="Adam",
    reference=optimizers.adam,
    state=["m", "v"],
    returns=("next_w", "m", "v", "t"),
    driver=drivers.adam_step,
    valid=_is_valid,
    checks=[
        Check("the first step", 2, _first_steps, ["next_w"]),
        Check("a later step", 3, _later_steps, ["next_w"]),
        Check("the state that it keeps", 2, _later_steps, ["m", "v", "t"]),
        Check("the defaults", 1, _defaults),
        Check("a gradient of 0", 1, _no_gradient, ["next_w"]),
        length_probing_check(_extremes),
    ],
    model=_model,
    mistakes=[
        ADAM_NO_BIAS_CORRECTION,
        ADAM_BIAS_CORRECTION_NO_POWER,
        ADAM_BIAS_CORRECTION_POWER_MISPLACED,
        ADAM_T_RAISED_LATE,
        Mistake(
            "adam_t_not_stored",
            "config comes back with its old t, so every step is corrected as if it were the same one. Look at where "
            "you raise t, and at whether that reaches config.",
            {"raised": (1, 0)},
            {"raised": (0, 0)},
        ),
        Mistake(
            "adam_corrected_state_stored",
            "config gets a running mean after its bias correction, so the next step corrects it again. The correction "
            "is for this step only. Look at which version you store, and for a /= that alters it.",
            *({"stored": which} for which in (("corrected",) * 2, ("corrected", "new"), ("new", "corrected"))),
        ),
        ADAM_BETAS_MIXED_UP,
        ADAM_STEP_FROM_GRADIENT,
        steps.DECAY_SWAPPED.with_forms({"weights": lambda beta: (1 - beta, beta)}),
        steps.NEW_VALUE_UNWEIGHTED.with_forms(
            {"weights": lambda beta: (beta, 1)}, {"weights": lambda beta: (1 + beta, 1 - beta)}
        ),
        steps.GRADIENT_NOT_SQUARED.with_forms({"square": unchanged}, {"square": np.abs}),
        steps.ROOT_MISSING.with_forms({"root": unchanged}),
        steps.EPSILON_MISSING.with_forms({"epsilon": 0}),
        steps.STATE_NOT_STORED.with_forms(
            *({"stored": which} for which in (("old", "old"), ("old", "new"), ("new", "old"))),
            {"stored": ("old", "old"), "raised": (1, 0)},
        ),
        steps.STATE_RESET.with_forms({"ignored": ["m", "v"]}, {"ignored": ["m", "v", "t"]}),
        steps.SETTING_IGNORED.with_forms({"ignored": ["beta1", "beta2"]}, {"ignored": ["learning_rate"]}),
        descent.GD_UPHILL,
        steps.RATE_UNUSED,
        descent.GD_RETURNS_STEP,
    ],
    working=dict.fromkeys(("next_w", "m", "v"), _working),
    hints=[
        "Try the first step by hand. After the correction m_hat is dw and v_hat is dw², so how long is the step?",
        "Raise t before you use it. m and v go into config as they are, and the corrected copies serve only this step.",
        "Update t, m and v in config. Divide m by 1 - beta1 ** t and v by 1 - beta2 ** t into new names, and step as "
        "RMSProp does, with m_hat in place of dw.",
    ],
)
