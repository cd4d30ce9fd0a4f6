"""The student writes inverted dropout. A mask is judged by its properties, since right answers draw different ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, unchanged
from grader.courses.common.inputs import length_probing_check, mixed_signs, random_seed
from grader.courses.networks import drivers, passes
from grader.courses.networks.extremes import scaled
from reference import normalization

Param = dict[str, Any]
Keep = Callable[[float], float]  # It gives the chance to keep a unit, from p.

# Among this many units, a fair mask misses its share by the margin less than once in 10^10 runs.
_UNITS, _MARGIN = 2400, 0.07
_CHANCES = (0.2, 0.7)
_ALL_OR_NOTHING = (0.0, 1.0)

SHARE = "the share of units that survive"
FACTOR = "the factor on the survivors"
OWN_DRAWS = "every unit has a draw of its own"
NEW_MASK = "a second call has a new mask"
SAME_MASK = "the same seed gives the same mask"


def opposite(p: float) -> float:
    return 1 - p


def training(rng: Rng) -> Inputs:
    for p, shape in zip(_CHANCES, ((40, 60), (50, 50)), strict=True):
        yield mixed_signs(rng, *shape), {"mode": "train", "p": p}


def other_shapes(rng: Rng) -> Inputs:
    for shape in ((4, 15, 40), (4, 4, 4, 40)):
        yield mixed_signs(rng, *shape), {"mode": "train", "p": _CHANCES[1]}


def seeded(rng: Rng) -> Inputs:
    for seed in (0, random_seed(rng)):
        yield mixed_signs(rng, 40, 60), {"mode": "train", "p": _CHANCES[1], "seed": seed}


def testing(rng: Rng) -> Inputs:
    for p, shape in zip(_CHANCES, ((2, 3), (4, 2)), strict=True):
        yield mixed_signs(rng, *shape), {"mode": "test", "p": p}


def _extremes(rng: Rng) -> Inputs:
    yield from scaled(next(testing(rng)))
    for shape in ((1031, 4), (4, 1031)):
        yield from scaled((mixed_signs(rng, *shape), {"mode": "train", "p": _CHANCES[1]}))


def is_valid(x: Array, param: Param) -> bool:
    has_enough_units = x.size >= _UNITS and min(x.shape) >= 4 and x.all()
    return param["p"] in _CHANCES and bool(param["mode"] == "test" or has_enough_units)


def _share(kept: Array, p: float) -> float:
    """Rounds the share to the chance that it stands for, so that it is the same whatever the mask."""
    share = float(kept.mean())
    return next((chance for chance in (p, 1 - p, *_ALL_OR_NOTHING) if abs(share - chance) < _MARGIN), round(share, 1))


def _has_own_draws(kept: Array) -> bool:
    """Says whether neighbours along every axis are no more alike than chance makes them."""
    by_chance = 2 * kept.mean() * (1 - kept.mean())
    return all(np.diff(kept, axis=axis).mean() >= by_chance / 2 for axis in range(kept.ndim))


def _observe(result: dict[str, Any], x: Array, param: Param) -> dict[str, Any]:
    out = result["out"]
    if param["mode"] == "test" or not isinstance(out, np.ndarray) or out.shape != x.shape:
        return {"out": out}
    kept, factors = out != 0, (out / x)[out != 0]
    is_repeated = np.array_equal(kept, result["again"] != 0)
    has_one_factor = factors.size and np.allclose(factors, factors[0])
    facts = {OWN_DRAWS: _has_own_draws(kept), FACTOR: float(factors[0]) if has_one_factor else None}
    if facts[OWN_DRAWS]:  # The share among a few draws would be a matter of luck.
        facts = {SHARE: _share(kept, param["p"]), **facts}
    return facts | ({SAME_MASK: is_repeated} if "seed" in param else {NEW_MASK: not is_repeated})


def in_convention(keep: Keep, function: Callable[..., Any]) -> Callable[..., Any]:
    """Takes a forward pass whose p is the chance to keep a unit."""
    return lambda x, dropout_param, **steps: function(x, {**dropout_param, "p": keep(dropout_param["p"])}, **steps)


def _model(
    x: Array,
    dropout_param: Param,
    *,
    chance: Keep = unchanged,
    factor: Keep = lambda keep: 1 / keep,
    test_factor: Keep = lambda keep: 1.0,
    shape: Callable[[Array], tuple[int, ...]] = np.shape,
    seed: Callable[[int | None], int | None] = unchanged,
) -> tuple[Array, None]:
    keep, rng = dropout_param["p"], np.random.default_rng(seed(dropout_param.get("seed")))
    if dropout_param["mode"] == "test":
        return x * test_factor(keep), None
    return x * (rng.random(shape(x)) < chance(keep)) * factor(keep), None


def _two_axes(x: Array) -> tuple[int, ...]:
    N, D = x.shape
    return N, D


DROPOUT_NOT_INVERTED = Mistake(
    "dropout_not_inverted",
    "The survivors are not scaled up in training, so the next layer gets less on average than there is without "
    "dropout. Inverted dropout makes up for that at once, and leaves test time alone. Look at where you scale.",
    {"factor": lambda keep: 1.0},
    {"factor": lambda keep: 1.0, "test_factor": unchanged},
    by_hand="Inverted dropout divides the survivors by the chance to keep them.",
)

DROPOUT_P_OPPOSITE = Mistake(
    "dropout_p_opposite",
    "It keeps a unit with the chance with which it should drop it. At p = 0.5 that makes no difference. Look at what "
    "the docstring says p is, and at the direction of your comparison.",
    {"chance": opposite, "factor": lambda keep: 1 / (1 - keep)},
    {"chance": opposite},
    by_hand="That mixes up the chance to keep a unit and the chance to drop it.",
)

DROPOUT_WRONG_SCALE = Mistake(
    "dropout_wrong_scale",
    "The right share of units survives, but their factor does not restore the mean. Look at what you divide by, and "
    "try it on an array of ones.",
    {"factor": lambda keep: 1 / (1 - keep)},
    {"factor": unchanged},
    by_hand="The survivors are divided by the chance to keep them.",
)

DROPOUT_SCALED_IN_TEST = Mistake(
    "dropout_scaled_in_test",
    "It scales at test time too. Training has made up for the dropped units already. Look at that branch.",
    {"test_factor": unchanged},
    {"test_factor": lambda keep: 1 / keep},
    by_hand="Inverted dropout has scaled in training, and leaves test time alone.",
)

_MISTAKES = [
    DROPOUT_P_OPPOSITE,
    DROPOUT_NOT_INVERTED,
    DROPOUT_WRONG_SCALE,
    DROPOUT_SCALED_IN_TEST,
    Mistake(
        "dropout_mask_shared",
        "One draw serves a whole row or column, so those units are dropped together. Look at the shape of the mask.",
        {"shape": lambda x: x.shape[1:]},
        {"shape": lambda x: x.shape[-1:]},
    ),
    Mistake(
        "dropout_2d_only",
        "The mask is drawn for two axes, but x may have any number, as a batch of images has. Look at how you get its "
        "shape.",
        {"shape": _two_axes},
        {"shape": lambda x: x.shape[:2]},
        drill="samples_and_features",
    ),
    Mistake(
        "dropout_seed_ignored",
        "The seed does not decide the mask, so a gradient check would see a new one in every call. Look at which "
        "generator you draw from, and at a seed of 0.",
        {"seed": lambda seed: None},
        {"seed": lambda seed: seed or None},
    ),
    Mistake(
        "dropout_mask_fixed",
        "Every call draws the same mask, even without a seed, so the same units are always dropped. Look at when you "
        "seed the generator.",
        {"seed": lambda seed: seed or 0},
    ),
]


def _exercise(keep: Keep, hint: str) -> Exercise:
    return passes.forward_exercise(
        id="dropout_forward",
        title="Dropout",
        reference=in_convention(keep, normalization.dropout_forward),
        takes={"x": "N D", "dropout_param": ""},
        driver=drivers.dropout_twice,
        observe=_observe,
        valid=is_valid,
        checks=[
            Check("which units survive", 3, training, [SHARE, OWN_DRAWS, NEW_MASK]),
            Check("their scale", 2, training, [FACTOR]),
            Check("test time", 2, testing),
            Check("arrays of any shape", 1, other_shapes),
            Check("a seed", 1, seeded),
            length_probing_check(_extremes),
        ],
        model=in_convention(keep, _model),
        mistakes=_MISTAKES,
        skeletons=[lambda *args: (None, None)],
        hints=[
            "If only a share of the units survives, what must happen to them for the mean to stay as it was?",
            "np.random.rand(*x.shape) draws a number from 0 to 1 for each unit. Compare it with p.",
            hint,
        ],
    )


DROPOUT_FORWARD = _exercise(unchanged, "Keep a unit if its draw is below p, and divide by p. Cache that mask.")

# In CS231n's editions of 2016 and 2017, p is the chance to drop a unit.
DROPOUT_FORWARD_P_DROPS = _exercise(opposite, "Drop a unit if its draw is below p, and divide the rest by 1 - p.")
