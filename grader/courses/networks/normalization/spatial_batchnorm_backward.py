"""The student backpropagates through batch norm for images."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from grader.authoring import Array
from grader.courses.networks import passes
from grader.courses.networks.normalization import batchnorm_backward, batchnorm_forward, gradients, norms
from grader.courses.networks.normalization import spatial_batchnorm_forward as forward
from grader.courses.networks.normalization.spatial_batchnorm_forward import SPATIAL_BATCHNORM_FORWARD
from reference import normalization
from reference.normalization import pixels_as_rows, rows_as_pixels

_AXES = (0, 2, 3)


def _model(
    dout: Array,
    cache: normalization.NormCache,
    *,
    as_rows: Callable[[Array], Array] = pixels_as_rows,
    as_pixels: Callable[[Array, tuple[int, ...]], Array] = rows_as_pixels,
    order: tuple[int, ...] = (0, 1, 2),
    **steps: Any,
) -> tuple[Array, ...]:
    dx, dgamma, dbeta = batchnorm_backward.model(as_rows(dout), cache, **steps)
    parts = as_pixels(dx, dout.shape), dgamma, dbeta
    return tuple(parts[i] for i in order)


def _from_output(out: Array, x: Array, gamma: Array, beta: Array, param: Any, dout: Array) -> list[tuple[Array, ...]]:
    return gradients.from_output(out, x, gamma.reshape(1, -1, 1, 1), beta.reshape(1, -1, 1, 1), dout, _AXES)


SPATIAL_BATCHNORM_BACKWARD = passes.backward_exercise(
    SPATIAL_BATCHNORM_FORWARD,
    id="spatial_batchnorm_backward",
    title="Back through batch norm for images",
    reference=normalization.spatial_batchnorm_backward,
    dout="N C H W",
    returns=norms.RETURNS,
    valid=lambda x, gamma, beta, param, dout: param["mode"] == "train" and norms.has_spread(x, _AXES),
    from_output=_from_output,
    builds_on=norms.BATCHNORM,
    checks=gradients.checks(
        SPATIAL_BATCHNORM_FORWARD,
        partial(batchnorm_forward.first_batches, forward.images),
        partial(batchnorm_forward.eps_matters, forward.images),
    ),
    model=_model,
    mistakes=[
        forward.CHANNELS_MIXED_BY_RESHAPE,
        *gradients.MISTAKES,
        gradients.NORM_BACKWARD_WRONG_COUNT,
        gradients.NORM_PARAM_GRAD_ROW_SHAPE.with_forms(
            *gradients.NORM_PARAM_GRAD_ROW_SHAPE.forms, {"shapes": [(1, -1, 1, 1)] * 2}
        ),
    ],
    hints=[
        "The forward pass was a change of layout, batch norm, and the change back. What is the gradient of each?",
        "A transpose or a reshape only rearranges numbers, so its backward pass rearranges the gradients back.",
        "Lay dout out as you did x, call your batchnorm_backward, and lay dx out as you did out.",
    ],
)
