"""The student draws a layer's starting weights by He's rule."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, unchanged
from grader.courses.common import randomness
from grader.courses.common.inputs import random_seed
from grader.courses.networks.two_layers import drivers, random_weights
from reference import networks

_SHAPE = "shape of W"
_MEAN = "mean of W"
_SPREAD = "standard deviation of W"
_KIND = "kind of numbers in W"
_REPEATABLE = "the same seed gives the same weights"
_FRESH = "a second call gives new weights"


def _layers(rng: Rng) -> Inputs:
    yield int(rng.integers(9, 13)), 301, random_seed(rng)
    yield int(rng.integers(200, 240)), 23, random_seed(rng)


def _boundaries(rng: Rng) -> Inputs:
    yield from ((1, 2503, random_seed(rng)), (2503, 1, random_seed(rng)), (1, 1, random_seed(rng)))


def _observe(seen: Any, fan_in: int, fan_out: int, seed: int) -> dict[str, Any]:
    W = np.asarray(seen["W"], dtype=float)
    facts: dict[str, Any] = {_SHAPE: list(W.shape)}
    if fan_in * fan_out >= random_weights.ENOUGH:
        right = (2 / fan_in) ** 0.5
        likely = (right, right / 2**0.5, right**2, right / 12**0.5, (2 / fan_out) ** 0.5, 1.0)
        facts |= {
            _SPREAD: random_weights.spread(W, likely),
            _MEAN: random_weights.mean(W),
            _KIND: random_weights.kind(W),
            _REPEATABLE: np.array_equal(W, seen["same seed"]),
            _FRESH: not np.array_equal(W, seen["second call"]),
        }
    return facts


def _model(
    fan_in: int,
    fan_out: int,
    rng: Rng,
    *,
    source: Callable[[Rng], Rng] = unchanged,
    draw: random_weights.Draw = random_weights.normal,
    gain: int = 2,
    count: Callable[[int, int], int] = lambda fan_in, fan_out: fan_in,
    scale: Callable[[float], float] = unchanged,
    weight_shape: Callable[[tuple[int, ...]], tuple[int, ...]] = unchanged,
) -> Array:
    return draw(source(rng), weight_shape((fan_in, fan_out)), scale((gain / count(fan_in, fan_out)) ** 0.5))


INIT_WEIGHTS = Exercise(
    id="init_weights",
    title="Random weights that keep the signal's size",
    reference=networks.init_weights,
    takes={"fan_in": "", "fan_out": "", "seed": ""},
    returns="W",
    valid=lambda fan_in, fan_out, seed: min(fan_in, fan_out) >= 1 and seed >= 0 and fan_in * fan_out < 10**5,
    driver=drivers.draw_weights,
    observe=_observe,
    checks=[
        Check("shape", 2, _layers, [_SHAPE]),
        Check("normal draws around 0", 2, _layers, [_MEAN, _KIND]),
        Check("the scale", 3, _layers, [_SPREAD]),
        Check("draws from rng", 2, _layers, [_REPEATABLE, _FRESH]),
        Check("one input or one output", 1, _boundaries),
    ],
    model=_model,
    mistakes=[
        random_weights.WEIGHTS_ALIKE,
        random_weights.UNIFORM,
        random_weights.TRANSPOSED,
        random_weights.SCALE_IGNORED,
        random_weights.VARIANCE_FOR_STD,
        Mistake(
            "init_no_relu_gain",
            "The variance is 1 / fan_in, which suits a layer with no ReLU. A ReLU drops half of the signal, so this "
            "would fade from layer to layer. Look at the numerator.",
            {"gain": 1},
        ),
        Mistake(
            "init_fan_out",
            "The scale goes by the number of outputs. What makes an output large is how many terms it adds up. Look "
            "at which size you divide by.",
            {"count": lambda fan_in, fan_out: fan_out},
        ),
        randomness.RNG_IGNORED,
    ],
    hints=[
        "Draws with a standard deviation of 1, multiplied by s, have the standard deviation s. What is their variance?",
        "rng.normal(size=...) gives such draws. Multiply them by the square root of the variance that you want.",
    ],
)
