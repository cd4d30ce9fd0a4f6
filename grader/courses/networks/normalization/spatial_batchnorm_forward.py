"""The student applies batch norm to the channels of images."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Mistake, Rng
from grader.courses.networks.extremes import LONG
from grader.courses.networks.normalization import batchnorm_forward as batchnorm
from grader.courses.networks.normalization import norms
from reference import normalization
from reference.normalization import pixels_as_rows, rows_as_pixels


def images(rng: Rng) -> list[tuple[int, ...]]:
    return [(2, 3, 1, 2), (3, 2, 4, 5), (2, 2, 2, 2), (1, 2, 3, 2)]


def _model(
    x: Array,
    gamma: Array,
    beta: Array,
    bn_param: dict[str, Any],
    *,
    as_rows: Callable[[Array], Array] = pixels_as_rows,
    as_pixels: Callable[[Array, tuple[int, ...]], Array] = rows_as_pixels,
    **steps: Any,
) -> tuple[Array, None]:
    out, _cache = batchnorm.model(as_rows(x), gamma, beta, bn_param, **steps)
    return as_pixels(out, x.shape), None


def _channel_by_channel(x: Array, gamma: Array, beta: Array, bn_param: dict[str, Any]) -> tuple[Array, None]:
    channels = [batchnorm.model(x[:, c].reshape(len(x), -1), gamma[c], beta[c], bn_param)[0] for c in range(len(gamma))]
    return np.stack(channels, axis=1).reshape(x.shape), None


def _all_pixels_as_features(x: Array, gamma: Array, beta: Array, bn_param: dict[str, Any]) -> tuple[Array, None]:
    pixels = x[0, 0].size
    out, _cache = batchnorm.model(x.reshape(len(x), -1), gamma.repeat(pixels), beta.repeat(pixels), bn_param)
    return out.reshape(x.shape), None


def _rows_by_reshape(x: Array) -> Array:
    return x.reshape(-1, x.shape[1])


CHANNELS_MIXED_BY_RESHAPE = Mistake(
    "channels_mixed_by_reshape",
    "The images are reshaped to (N·H·W, C), or back, with the channels still on axis 1. A reshape never moves numbers, "
    "so a column then mixes several channels. Look at the transposes on the way there and on the way back.",
    {"as_rows": _rows_by_reshape, "as_pixels": np.reshape},
    {"as_rows": _rows_by_reshape},
    {"as_pixels": np.reshape},
    drill="channels_first",
)

SPATIAL_BATCHNORM_FORWARD = batchnorm.batchnorm_exercise(
    id="spatial_batchnorm_forward",
    title="Batch norm for images",
    reference=normalization.spatial_batchnorm_forward,
    takes={"x": "N C H W", "gamma": "C", "beta": "C", "bn_param": {"running_mean": "C", "running_var": "C"}},
    builds_on=norms.BATCHNORM,
    checks=batchnorm.checks(images, [(2, 3, 2, 2), (LONG, 2, 1, 1), (3, LONG, 1, 1), (1, 2, 17, 32)]),
    model=_model,
    mistakes=[
        CHANNELS_MIXED_BY_RESHAPE,
        Mistake(
            "spatial_bn_per_pixel",
            "Each pixel gets a mean and a variance of its own, over the samples alone. A filter is the same "
            "everywhere, so a channel has one pair, over N, H and W. Look at which axes end up as the samples.",
            _channel_by_channel,
            _all_pixels_as_features,
        ),
        *batchnorm.MISTAKES,
    ],
    hints=[
        "Each channel is one feature. What then counts as a sample, and how many are there?",
        "Your batchnorm_forward can do the work on an array (N·H·W, C). A reshape alone does not give that array.",
        "Transpose to (N, H, W, C) and reshape to (-1, C). Afterwards reshape to (N, H, W, C) and transpose back.",
    ],
)
