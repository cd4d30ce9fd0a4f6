"""The student writes max pooling."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, show
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks import passes
from grader.courses.networks.convolution import sliding
from grader.courses.networks.convolution.sliding import Geometry
from grader.courses.networks.extremes import LONG, scaled, special
from reference import convolution

Param = Mapping[str, int]

OTHER_STRIDES = "windows that overlap or leave gaps"
NEGATIVE = "negative or repeated values"


def _images(rng: Rng, N: int, C: int, g: Geometry) -> Array:
    """The numbers are drawn, but their order is fixed, so that no mark hangs on where a maximum happens to lie."""
    ranks = np.random.default_rng(0).permutation(N * C * g.H * g.W).reshape(N, C, g.H, g.W)
    ranks[0, 0, g.H // 2, g.W // 2] = ranks.size  # Windows that overlap there share their maximum.
    return np.asarray(np.cumsum(rng.uniform(0.1, 0.3, size=ranks.size + 1))[ranks])


def _layers(*layers: tuple[int, int, Geometry]) -> Callable[[Rng], Inputs]:
    """Each layer is N, C and a geometry."""

    def cases(rng: Rng) -> Inputs:
        for N, C, g in layers:
            yield _images(rng, N, C, g), {"pool_height": g.height, "pool_width": g.width, "stride": g.stride}

    return cases


plain = _layers((2, 3, Geometry(4, 4, 2, 2, 2)), (3, 1, Geometry(2, 2, 2, 2, 2)), (2, 2, Geometry(9, 9, 3, 3, 3)))
strides = _layers((1, 2, Geometry(3, 3, 2, 2, 1)), (2, 1, Geometry(5, 5, 3, 3, 2)), (1, 2, Geometry(5, 5, 2, 2, 3)))
oblongs = _layers(
    (1, 2, Geometry(2, 4, 2, 2, 2)),
    (2, 1, Geometry(6, 2, 2, 2, 2)),
    (1, 3, Geometry(3, 3, 1, 3, 2)),
    (1, 3, Geometry(3, 3, 3, 1, 2)),
    (1, 2, Geometry(5, 6, 2, 3, 3)),
)


def negative_or_repeated(rng: Rng) -> Inputs:
    ((x, pool_param),) = _layers((1, 2, Geometry(2, 2, 2, 2, 2)))(rng)
    yield -x, pool_param
    yield x - x.max() - 5, pool_param
    yield -1e15 * x, pool_param
    # One window's maximum is a lesser value in another.
    yield np.array([[[[3.0, 1, 3, 5], [2, 0, 4, 1], [-1, -0.5, 1, 3], [-2, -3, 2, 0]]]]), pool_param


def _extremes(rng: Rng) -> Inputs:
    ((x, pool_param),) = _layers((2, 1, Geometry(4, 4, 2, 2, 2)))(rng)
    yield from scaled((20 * x, pool_param))  # They still differ when the backward pass rounds them.
    yield from special((20 * x, pool_param))
    yield 2e7 + np.argsort(x, axis=None).reshape(x.shape) + 0.5, pool_param  # np.isclose takes these for equal.
    small = Geometry(2, 2, 2, 2, 2)
    yield from _layers((LONG, 1, small), (1, LONG, small), (1, 1, Geometry(34, 34, 2, 2, 2)))(rng)
    yield from _layers(*((1, 1, g) for g in sliding.small_geometries()))(rng)
    x, pool_param = next(_layers((1, 1, Geometry(17, 17, 17, 17, 17)))(rng))
    yield np.sort(x, axis=None).reshape(x.shape), pool_param  # The maximum's position does not fit in a byte.


def geometry(x: Array, param: Param) -> Geometry:
    return Geometry(x.shape[2], x.shape[3], param["pool_height"], param["pool_width"], param["stride"])


def _model(
    x: Array,
    pool_param: Param,
    *,
    pooled: Callable[[Array], Any] = lambda window: window.max(axis=(2, 3)),
    **steps: Any,
) -> tuple[Array, None]:
    g = geometry(x, pool_param)
    out = np.zeros((*x.shape[:2], *steps.get("size", sliding.output_size)(g)))
    for i, j, rows, columns in sliding.windows(g, **steps):
        out[:, :, i, j] = pooled(x[:, :, rows, columns])
    return out, None


def _working(x: Array, pool_param: Param) -> Iterator[str]:
    for i, j, rows, columns in sliding.windows(geometry(x, pool_param)):
        window = x[0, 0, rows, columns]
        yield f"out[0, 0, {i}, {j}] = max({show(window)}) = {show(window.max())}"


POOL_HEIGHT_FOR_WIDTH = Mistake(
    "pool_height_for_width",
    "A height is used where the width belongs, or the reverse, which shows only if the image or the window is not "
    "square. Look at the output size, where // divides by the stride, and at the ranges and the slices.",
    *sliding.HEIGHT_FOR_WIDTH,
)

POOL_ASSUMES_TILING = Mistake(
    "pool_assumes_tiling",
    "It takes the windows to tile the image, as if the stride were always their size. They may overlap, or leave gaps. "
    "Look at which of the two sets the output size, and which the size of a slice.",
    {"size": lambda g: (g.H // g.stride, g.W // g.stride)},
    {"size": lambda g: (g.H // g.height, g.W // g.width)},
    {"size": lambda g: (g.H // g.height, g.W // g.width), "step": lambda g: (g.height, g.width)},
    {"extent": lambda g: (g.stride, g.stride)},
)

POOL_ACROSS_CHANNELS = Mistake(
    "pool_across_channels",
    "One maximum is taken over several channels or samples at once. Each channel of each sample is pooled alone. Look "
    "at the axes of your max.",
    drill="sums_and_means",
)

POOL_AVERAGES = Mistake(
    "pool_averages",
    "Each window gives its mean, which is average pooling. Look at how you reduce a window to one number.",
    {"pooled": lambda window: window.mean(axis=(2, 3))},
    by_hand="That is each window's mean. Take its largest value.",
)

POOL_MAX_STARTS_AT_ZERO = Mistake(
    "pool_max_starts_at_zero",
    "A window of negative numbers gives 0, which is none of them. Look at the value that your maximum starts from.",
    {"pooled": lambda window: window.max(axis=(2, 3), initial=0)},
    by_hand="The largest of some negative numbers is one of them, and not 0.",
)

MAX_POOL_FORWARD_NAIVE = passes.forward_exercise(
    id="max_pool_forward_naive",
    title="Max pooling",
    reference=convolution.max_pool_forward_naive,
    takes={"x": "N C H W", "pool_param": ""},
    valid=lambda x, pool_param: geometry(x, pool_param).fits,
    checks=[
        Check("windows that tile the image", 4, plain),
        Check(OTHER_STRIDES, 2, strides),
        Check(sliding.NOT_SQUARE, 2, oblongs),
        Check(NEGATIVE, 1, negative_or_repeated),
        length_probing_check(_extremes),
    ],
    model=_model,
    mistakes=[
        POOL_HEIGHT_FOR_WIDTH,
        POOL_ASSUMES_TILING,
        sliding.WINDOW_STEP_NOT_STRIDE,
        sliding.LAST_WINDOWS_SKIPPED,
        POOL_ACROSS_CHANNELS.with_forms(
            {"pooled": np.max},
            {"pooled": lambda window: window.max(axis=(1, 2, 3))[:, None]},
            {"pooled": lambda window: window.max(axis=(0, 2, 3))},
        ),
        POOL_MAX_STARTS_AT_ZERO,
        POOL_AVERAGES,
    ],
    fragilities=[sliding.remainder_note(_layers((1, 1, Geometry(5, 5, 2, 2, 2))))],
    working={"out": _working},
    hints=[
        "The windows lie as in a convolution without padding. What happens to the channels this time?",
        "A window starts at row i * stride and is pool_height rows high. The stride need not equal that height.",
        "x[:, :, rows, columns].max(axis=(2, 3)) pools one position for every sample and channel at once.",
    ],
)
