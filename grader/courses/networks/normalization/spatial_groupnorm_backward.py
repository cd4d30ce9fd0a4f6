"""The student backpropagates through group norm."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from grader.authoring import Array, Exercise, Inputs, Rng
from grader.courses.networks import drivers, passes
from grader.courses.networks.normalization import gradients, norms
from grader.courses.networks.normalization import spatial_groupnorm_forward as forward
from grader.courses.networks.normalization.spatial_groupnorm_forward import AXES, SPATIAL_GROUPNORM_FORWARD, in_groups
from reference import normalization


def _batches(rng: Rng) -> Inputs:
    yield from forward.batches(rng)
    yield from forward.one_group_or_channel(rng)


def _model(
    dout: Array, cache: normalization.NormCache, *, order: tuple[int, ...] = (0, 1, 2), **steps: Any
) -> tuple[Array, ...]:
    G = cache.x.shape[1]
    x, gamma = in_groups(cache.x.reshape(dout.shape), G), in_groups(cache.gamma, G)
    dx, dgamma, dbeta = gradients.model(in_groups(dout, G), x, gamma, cache.eps, AXES, **steps)
    parts = dx.reshape(dout.shape), dgamma, dbeta
    return tuple(parts[i] for i in order)


def _from_output(
    out: Array, x: Array, gamma: Array, beta: Array, G: int, param: Any, dout: Array
) -> Iterator[tuple[Array, ...]]:
    out, x, scale, shift, upstream = (in_groups(array, G) for array in (out, x, gamma, beta, dout))
    for dx, dgamma, dbeta in gradients.from_output(out, x, scale, shift, upstream, AXES):
        yield dx.reshape(dout.shape), dgamma.reshape(gamma.shape), dbeta.reshape(gamma.shape)


def _after(forward_pass: Exercise) -> Exercise:
    return passes.backward_exercise(
        forward_pass,
        id="spatial_groupnorm_backward",
        title="Back through group norm",
        reference=normalization.spatial_groupnorm_backward,
        dout="N C H W",
        returns=norms.RETURNS,
        driver=drivers.groupnorm_backward_pass,
        valid=lambda x, gamma, beta, G, *others: norms.has_spread(in_groups(x, G), AXES),
        from_output=_from_output,
        builds_on=norms.BATCHNORM_AND_LAYERNORM,
        checks=gradients.checks(forward_pass, _batches, forward.eps_matters),
        model=_model,
        mistakes=[
            *gradients.MISTAKES,
            gradients.LAYERNORM_GAMMA_OUTSIDE_SUMS,
            gradients.NORM_BACKWARD_WRONG_COUNT.with_forms(
                *gradients.NORM_BACKWARD_WRONG_COUNT.forms,
                {"count": lambda x, axes: len(x)},
                {"count": lambda x, axes: len(x) * x.shape[1]},
                {"count": lambda x, axes: x[0].size},
                {"count": lambda x, axes: x[0, 0, 0].size},
                {"count": lambda x, axes: x.shape[2]},
            ),
            gradients.NORM_BACKWARD_WRONG_AXIS.with_forms({"dx_axes": (3, 4)}, {"dx_axes": (2,)}),
        ],
        hints=[
            "This is layer norm on each group, but gamma belongs to the channels. Which steps need which shape?",
            "dgamma and dbeta sum over N, H and W. Multiply dout by gamma while it is still (N, C, H, W).",
            "Reshape dx_hat and x_hat to (N, G, -1), use layer norm's formula along the last axis, and reshape back.",
        ],
    )


(_FORWARD_WITH_VECTORS,) = SPATIAL_GROUPNORM_FORWARD.alternatives

SPATIAL_GROUPNORM_BACKWARD = replace(
    _after(SPATIAL_GROUPNORM_FORWARD), alternatives=[forward.with_gamma_as_vector(_after(_FORWARD_WITH_VECTORS))]
)
