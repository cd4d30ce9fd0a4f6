"""The backward passes of the four norms share this model and these mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, show, unchanged
from grader.courses.networks import passes
from grader.courses.networks.normalization import norms
from reference.normalization import EPS, Axes, standardize, standardize_backward


def _other_axes(gamma: Array) -> Axes:
    return tuple(axis for axis, length in enumerate(gamma.shape) if length == 1)


def model(
    dout: Array,
    x: Array,
    gamma: Array,
    eps: float,
    axes: Axes,
    *,
    with_gamma: str = "before",
    paths: tuple[float, float] = (1, 1),  # the factors of the paths through the mean and through the variance
    dx_axes: Axes | None = None,
    count: Callable[[Array, Axes], float] = norms.count_of,
    eps_slip: tuple[Callable[[float], float], int, int, int] = (unchanged, 0, 0, 0),
    for_dgamma: Callable[[Array, Array, Array], Array] = lambda x_hat, x, gamma: x_hat,
    summed: Callable[[Array, Array], Array] = lambda terms, gamma: terms.sum(_other_axes(gamma)).ravel(),
    shapes: Sequence[tuple[int, ...]] = ((-1,), (-1,)),  # of dgamma and dbeta
    order: tuple[int, ...] = (0, 1, 2),
) -> tuple[Array, ...]:
    """gamma has as many axes as x, and dgamma and dbeta come back as vectors.

    `eps_slip` is what becomes of eps, and in how many of the standard deviations: of the one in dgamma, of the one in
    the direct path, and of the three in the path through the variance.
    """
    wrong, in_dgamma, in_direct, in_variance = eps_slip
    centred, variance = x - x.mean(axes, keepdims=True), x.var(axes, keepdims=True)

    def std(power: int, slips: int) -> Array:
        return np.asarray(np.sqrt(variance + eps) ** (power - slips) * np.sqrt(variance + wrong(eps)) ** slips)

    def mean(terms: Array) -> Array:
        return np.asarray(terms.sum(dx_axes or axes, keepdims=True) / count(x, dx_axes or axes))

    dx_hat = dout * gamma if with_gamma == "before" else dout
    dx = (dx_hat - paths[0] * mean(dx_hat)) / std(1, in_direct)
    dx = dx - paths[1] * centred * mean(dx_hat * centred) / std(3, in_variance)
    dgamma = summed(dout * for_dgamma(centred / std(1, in_dgamma), x, gamma), gamma)
    parts = (
        dx * gamma if with_gamma == "after" else dx,
        dgamma.reshape(shapes[0]),
        summed(dout, gamma).reshape(shapes[1]),
    )
    return tuple(parts[i] for i in order)


def from_output(out: Array, x: Array, gamma: Array, beta: Array, dout: Array, axes: Axes) -> list[tuple[Array, ...]]:
    """Applies the usual formulas to the x_hat and the std that a wrong output implies. All have as many axes as x."""
    x_hat = (out - beta) / gamma
    spread = x.std(axes, keepdims=True)
    std = np.where(spread, spread / x_hat.std(axes, keepdims=True), np.sqrt(EPS))  # Equal numbers imply none.
    others = _other_axes(gamma)
    dx = standardize_backward(dout * gamma, x_hat, std, axes)
    step_by_step = dx - dx.mean(axes, keepdims=True)  # It differs from the short formula if x_hat is not centred.
    return [(one, (dout * x_hat).sum(others), dout.sum(others)) for one in (dx, step_by_step)]


def checks(forward: Exercise, ordinary: Callable[[Rng], Inputs], eps_matters: Callable[[Rng], Inputs]) -> list[Check]:
    cases = passes.with_dout(forward, ordinary)
    return [
        Check("dx", 4, cases, ["dx"]),
        Check("dgamma", 2, cases, ["dgamma"]),
        Check("dbeta", 2, cases, ["dbeta"]),
        Check(norms.OWN_EPS_CHECK, 1, passes.with_dout(forward, eps_matters)),
    ]


def working(axis: int) -> dict[str, Callable[..., Iterator[str]]]:
    """Returns the hand calculations for a matrix that is normalised along this axis."""

    def dx(x: Array, gamma: Array, beta: Array, param: dict[str, Any], dout: Array) -> Iterator[str]:
        x_hat, std = standardize(x, (axis,), param.get("eps", EPS))
        dx_hat = dout * gamma
        yield f"x_hat = {show(x_hat)}, std = {show(std.ravel())}"
        yield f"dx_hat = dout · gamma = {show(dx_hat)}"
        yield f"a = mean(dx_hat) = {show(dx_hat.mean(axis))}"
        yield f"b = mean(dx_hat · x_hat) = {show((dx_hat * x_hat).mean(axis))}"
        yield "dx = (dx_hat - a - x_hat · b) / std"

    def dgamma(x: Array, gamma: Array, beta: Array, param: dict[str, Any], dout: Array) -> Iterator[str]:
        x_hat, _std = standardize(x, (axis,), param.get("eps", EPS))
        yield f"x_hat = {show(x_hat)}"
        yield f"dgamma = sum({show(dout * x_hat)}, axis=0)"

    return {"dx": dx, "dgamma": dgamma}


# These are the places that a wrong eps reaches in the usual ways of writing the backward pass.
_PLACES: Sequence[tuple[int, int, int]] = ((1, 1, 3), (0, 1, 3), (0, 1, 1), (0, 0, 3), (0, 1, 0), (0, 0, 2), (0, 0, 1))

NORM_BACKWARD_EPS_MISMATCH = Mistake(
    "norm_backward_eps_mismatch",
    "The forward pass divides by sqrt(var + eps), but somewhere in the backward pass eps is left out, subtracted or "
    "fixed. That shows when the spread is small or eps is large. Look at each place where the variance appears.",
    *({"eps_slip": (wrong, *places)} for wrong in (lambda eps: 0.0, lambda eps: -eps) for places in _PLACES),
    *({"eps_slip": (lambda eps: EPS, *places)} for places in _PLACES[:2]),
)

NORM_PARAM_GRAD_ROW_SHAPE = Mistake(
    "norm_param_grad_row_shape",
    "dgamma or dbeta has the right numbers, but extra axes of length 1, so a step would change the shape of gamma "
    "and beta. Look at keepdims.",
    *({"shapes": shapes} for shapes in (((1, -1), (1, -1)), ((1, -1), (-1,)), ((-1,), (1, -1)))),
    drill="sums_and_means",
)

LAYERNORM_GAMMA_OUTSIDE_SUMS = Mistake(
    "layernorm_gamma_outside_sums",
    "gamma multiplies dx at the end, as in batch norm's short formula. There it is the same all along the summed axis, "
    "but here it varies along it. Look at what the sums are taken of.",
    {"with_gamma": "after"},
)

NORM_BACKWARD_WRONG_COUNT = Mistake(
    "norm_backward_wrong_count",
    "The sums in dx are not divided by the count of the numbers that share a mean. Look at which axes the forward pass "
    "averages over, and at which lengths you divide by.",
    {"count": lambda x, axes: 1.0},
)

NORM_BACKWARD_WRONG_AXIS = Mistake(
    "norm_backward_wrong_axis",
    "A sum runs over the wrong axes. Those in dx follow the forward pass's mean. Those in dgamma and dbeta run over "
    "everything that shares one gamma. Look at the axis of each sum.",
    drill="sums_and_means",
)

MISTAKES = [
    NORM_BACKWARD_EPS_MISMATCH,
    Mistake(
        "norm_backward_path_missing",
        "dx treats the mean or the variance as a constant. Both are made of x, so x reaches the output by three paths, "
        "whose gradients add up. Look for the one that is missing.",
        *({"paths": paths} for paths in ((0, 0), (1, 0), (0, 1))),
    ),
    Mistake(
        "norm_backward_path_sign",
        "The path through the mean or through the variance has the wrong sign. Raising either brings x_hat down or "
        "closer to 0. Look at the sign of each term of dx.",
        *({"paths": paths} for paths in ((-1, 1), (1, -1), (-1, -1))),
    ),
    Mistake(
        "norm_backward_variance_factor",
        "The path through the variance is off by a factor of 2. The root brings a half, and the square a 2. Look for "
        "both.",
        {"paths": (1, 2)},
        {"paths": (1, 0.5)},
    ),
    Mistake(
        "norm_backward_gamma_missing",
        "dx does not depend on gamma, but gamma lies between x_hat and the output. Look at the gradient of x_hat.",
        {"with_gamma": "never"},
    ),
    Mistake(
        "norm_dgamma_wrong_factor",
        "dgamma does not weight dout by what gamma multiplies in the forward pass, which is x after normalising. "
        "Look at which array you take from the cache.",
        {"for_dgamma": lambda x_hat, x, gamma: x},
        {"for_dgamma": lambda x_hat, x, gamma: x_hat * gamma},
    ),
    passes.GRADIENT_AVERAGED.with_forms({"summed": lambda terms, gamma: terms.mean(_other_axes(gamma)).ravel()}),
    passes.GRADIENTS_SWAPPED,
]
