"""The four norms differ only in the axes over which they take statistics, so they share cases, models and mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any

import numpy as np

from grader.authoring import Array, Inputs, Mistake, Rng, show, unchanged
from grader.courses.common.inputs import mixed_signs
from grader.courses.networks.extremes import scaled, special
from reference import normalization
from reference.normalization import EPS, Axes, standardize

# With this eps and a wide spread, code that misplaces eps loses only the check that is about it.
TINY_EPS = 1e-9
WIDE = 7.0
VERY_WIDE = 100 * WIDE  # Beside this spread, it makes no difference how precisely eps is added.

# Each is a spread of x and a param with which eps matters: a large one, and the default.
EPS_MATTERS: tuple[tuple[float, dict[str, Any]], ...] = ((1.0, {"eps": 0.1}), (0.01, {}))

RETURNS = ("dx", "dgamma", "dbeta")
OWN_EPS_CHECK = "where eps matters"

# The later norms are often written as calls of these.
BATCHNORM: dict[str, Callable[..., Any]] = {
    "batchnorm_forward": normalization.batchnorm_forward,
    "batchnorm_backward": normalization.batchnorm_backward,
    "batchnorm_backward_alt": normalization.batchnorm_backward,
}
BATCHNORM_AND_LAYERNORM = BATCHNORM | {
    "layernorm_forward": normalization.layernorm_forward,
    "layernorm_backward": normalization.layernorm_backward,
}


def spread_out(rng: Rng, shape: Sequence[int], axes: Axes, spread: float) -> Array:
    """Draws numbers whose deviation over these axes is about `spread` whatever the seed, around means that differ."""
    x_hat, std = standardize(rng.normal(size=shape), axes, 0.0)
    return np.asarray(spread * (x_hat * rng.uniform(0.8, 1.4, size=std.shape) + mixed_signs(rng, *std.shape) / 2))


def scale_and_shift(rng: Rng, count: int) -> tuple[Array, Array]:
    return mixed_signs(rng, count), mixed_signs(rng, count)


def extremes(rng: Rng, layer: Callable[..., tuple[Any, ...]], shapes: Sequence[Sequence[int]]) -> Inputs:
    """`layer(rng, shape, spread)` gives all arguments but the param. The first shape is short, and the others long."""
    short, *long = (layer(rng, shape, VERY_WIDE) for shape in shapes)
    others = [0] * (len(short) - 3)
    for args in (*scaled(short, (1, 1, 0, *others), (0, 1, 1, *others)), *special(short, 1), *long):
        yield *args, {"mode": "train", "eps": TINY_EPS}


def count_of(x: Array, axes: Axes) -> int:
    return prod(x.shape[axis] for axis in axes)


def is_valid(x: Array, axes: Axes, param: dict[str, Any]) -> bool:
    """With fewer than three numbers, x_hat is the same for any x, and no example would teach anything."""
    return bool(count_of(x, axes) >= 3 and 0 < param.get("eps", EPS) <= 1)


def has_spread(x: Array, axes: Axes) -> bool:
    """Numbers that are all equal have a gradient too, and only nearly equal ones are at the mercy of rounding."""
    spread = x.std(axes)
    return bool(spread.any() and ((spread > 1e-3) | (spread == 0)).all())


def _mean(x: Array, axes: Axes) -> Array:
    return np.asarray(x.mean(axes, keepdims=True))


def variance_of(x: Array, axes: Axes) -> Array:
    return np.asarray(x.var(axes, keepdims=True))


def std_of(variance: Array, eps: float) -> Array:
    return np.sqrt(variance + eps)


def normalized(
    x: Array,
    gamma: Array,
    beta: Array,
    eps: float,
    axes: Axes,
    statistics: tuple[Array, Array] | None = None,
    *,
    variance: Callable[[Array, Axes], Array] = variance_of,
    std: Callable[[Array, float], Array] = std_of,
    centred: Callable[[Array, Array], Array] = np.subtract,
    laid_out: Callable[[Array], Array] = unchanged,
    affine: Callable[[Array, Array, Array], Array] = lambda x_hat, gamma, beta: gamma * x_hat + beta,
) -> Array:
    """This is the model of a forward pass. gamma and beta have to broadcast against x."""
    mean, var = statistics or (_mean(x, axes), variance(x, axes))
    return affine(laid_out(centred(x, mean) / std(var, eps)), gamma, beta)


def forward_working(x: Array, axes: Axes, eps: float) -> Iterator[str]:
    x_hat, std = standardize(x, axes, eps)
    yield f"mean = {show(x.mean(axes))}, var = {show(x.var(axes))}"
    yield f"std = sqrt(var + {show(eps)}) = {show(std.squeeze(axes))}"
    yield f"x_hat = (x - mean) / std = {show(x_hat)}"
    yield "out = gamma · x_hat + beta"


NORM_NO_EPS = Mistake(
    "norm_no_eps",
    "eps is never added to the variance, so numbers that are all equal give 0 / 0. Look at what is under the root.",
    {"std": lambda variance, eps: np.sqrt(variance)},
)

NORM_DIVIDES_BY_VARIANCE = Mistake(
    "norm_divides_by_variance",
    "It divides by the variance, where its root belongs. Only the root has the size of x. Look at the denominator.",
    {"std": np.add},
    by_hand="Divide by the standard deviation, which is the root of the variance.",
)

NORM_VARIANCE_CORRECTED = Mistake(
    "norm_variance_corrected",
    "The variance divides by one less than the count, as an estimate from a sample would. Here it is the plain mean of "
    "the squared deviations. Look for ddof, or for a - 1.",
    {"variance": lambda x, axes: x.var(axes, keepdims=True, ddof=1)},
    by_hand="This variance divides by $N$, not by $N - 1$.",
)

NORM_NO_SCALE_OR_SHIFT = Mistake(
    "norm_no_scale_or_shift",
    "gamma or beta has no effect on the output. They let the network undo the normalising where that helps. Look at "
    "the last step.",
    {"affine": lambda x_hat, gamma, beta: x_hat},
    {"affine": lambda x_hat, gamma, beta: gamma * x_hat},
    {"affine": lambda x_hat, gamma, beta: x_hat + beta},
    by_hand="That is not yet scaled by $\\gamma$ and shifted by $\\beta$.",
)

NORM_WRONG_AXIS = Mistake(
    "norm_wrong_axis",
    "The mean and the variance are taken over the wrong numbers. Batch norm has a pair for each feature, over the "
    "samples, and layer norm a pair for each sample, over its features. Look at the axis.",
    drill="sums_and_means",
)

NORM_NOT_CENTRED = Mistake(
    "norm_not_centred",
    "x is divided by its deviation, but its mean is not taken away first. Look at the numerator.",
    {"centred": lambda x, mean: x},
    by_hand="Subtract the mean before you divide.",
)

NORM_SCALE_AND_SHIFT_MIXED_UP = Mistake(
    "norm_scale_and_shift_mixed_up",
    "gamma and beta are applied wrongly: gamma multiplies x_hat, and beta is added after that. Look at the order, "
    "and at the brackets.",
    {"affine": lambda x_hat, gamma, beta: beta * x_hat + gamma},
    {"affine": lambda x_hat, gamma, beta: gamma * (x_hat + beta)},
    by_hand="$\\gamma$ multiplies the normalised value, and $\\beta$ is added after that.",
)

NORM_VARIANCE_NOT_CENTRED = Mistake(
    "norm_variance_not_centred",
    "What serves as the variance is the mean square of x itself. Look at what to subtract before squaring.",
    {"variance": lambda x, axes: _mean(x**2, axes)},
    by_hand="Subtract the mean from each value before you square it.",
)

FORWARD_MISTAKES = [
    NORM_NO_EPS,
    Mistake(
        "norm_eps_outside_root",
        "eps is added to the standard deviation, but it belongs to the variance. That shows when the spread is small "
        "or eps is large. Look at the brackets of the root.",
        {"std": lambda variance, eps: np.sqrt(variance) + eps},
    ),
    Mistake(
        "norm_eps_hardcoded",
        "eps is always 1e-5, whatever the caller asks for. Look at where it comes from.",
        {"std": lambda variance, eps: np.sqrt(variance + EPS)},
    ),
    NORM_DIVIDES_BY_VARIANCE,
    NORM_VARIANCE_CORRECTED,
    Mistake(
        "norm_std_for_variance",
        "What serves as the variance is the standard deviation already, so the root is taken twice. Look for np.std.",
        {"variance": lambda x, axes: x.std(axes, keepdims=True)},
    ),
    NORM_VARIANCE_NOT_CENTRED,
    NORM_NOT_CENTRED,
    NORM_NO_SCALE_OR_SHIFT,
    NORM_SCALE_AND_SHIFT_MIXED_UP,
]
