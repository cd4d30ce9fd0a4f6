"""The student writes a convolution. The cases are small, since seven nested loops are a right answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, show, unchanged
from grader.courses.common.by_hand import operand, sum_of_products
from grader.courses.common.inputs import PAST_A_BYTE, length_probing_check
from grader.courses.networks import passes
from grader.courses.networks.convolution import conv_output_size, sliding
from grader.courses.networks.convolution.sliding import Geometry
from grader.courses.networks.extremes import scaled, special
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from reference import convolution

Param = Mapping[str, int]


def _layers(*layers: tuple[int, int, int, Geometry]) -> Callable[[Rng], Inputs]:
    """Each layer is N, C, F and a geometry."""

    def cases(rng: Rng) -> Inputs:
        for N, C, F, g in layers:
            x, w = rng.normal(size=(N, C, g.H, g.W)), rng.normal(size=(F, C, g.height, g.width))
            yield x, w, rng.normal(size=F), {"stride": g.stride, "pad": g.pad}

    return cases


plain = _layers(
    (2, 3, 4, Geometry(2, 2, 3, 3, stride=1, pad=1)),
    (3, 2, 1, Geometry(2, 2, 2, 2, stride=1, pad=1)),
    (2, 2, 2, Geometry(3, 3, 3, 3, stride=1, pad=1)),
)
strides = _layers(
    (2, 1, 2, Geometry(3, 3, 3, 3, stride=2, pad=1)),
    (1, 2, 3, Geometry(4, 4, 2, 2, stride=2, pad=1)),
    (1, 1, 1, Geometry(6, 6, 2, 2, stride=3, pad=1)),
)
paddings = _layers(
    (2, 3, 2, Geometry(4, 4, 3, 3, stride=1, pad=0)),
    (1, 2, 2, Geometry(2, 2, 1, 1, stride=1, pad=0)),
    (1, 2, 2, Geometry(2, 2, 3, 3, stride=1, pad=2)),
    (1, 1, 1, Geometry(4, 4, 4, 4, stride=3, pad=3)),
    (1, 1, 1, Geometry(1, 1, 3, 3, stride=6, pad=4)),
)
oblongs = _layers(
    (1, 2, 2, Geometry(2, 3, 2, 2, stride=1, pad=1)),
    (2, 1, 1, Geometry(4, 2, 2, 2, stride=2, pad=1)),
    (1, 2, 2, Geometry(3, 3, 2, 3, stride=1, pad=1)),
    (1, 1, 2, Geometry(2, 2, 3, 1, stride=1, pad=1)),
    (1, 1, 1, Geometry(2, 2, 1, 3, stride=1, pad=1)),
)


_unusual = _layers(
    (2, 2, 2, Geometry(2, 3, 1, 1, stride=1, pad=1)),
    (1, 2, 2, Geometry(3, 5, 1, 1, stride=2, pad=0)),
    *((1, 1, 1, small) for small in sliding.small_geometries()),
    (2, 2, 2, Geometry(3, 2, 3, 2, stride=1, pad=0)),
    (1, 1, 2, Geometry(5, 8, 3, 6, stride=2, pad=2)),
    (PAST_A_BYTE, 1, 1, Geometry(2, 2, 3, 3, stride=1, pad=1)),
    (1, PAST_A_BYTE, 1, Geometry(2, 2, 3, 3, stride=1, pad=1)),
    (1, 1, PAST_A_BYTE, Geometry(2, 2, 3, 3, stride=1, pad=1)),
    (1, 1, 1, Geometry(33, 33, 3, 3, stride=1, pad=1)),
)


def _extremes(rng: Rng) -> Inputs:
    (short,) = _layers((2, 2, 2, Geometry(2, 2, 3, 3, stride=1, pad=1)))(rng)
    yield from scaled(short, (1, 0, 1, 0), (0, 1, 1, 0))
    yield from special([3 * short[0], 3 * short[1], *short[2:]])
    yield from _unusual(rng)


def geometry(x: Array, w: Array, conv_param: Param) -> Geometry:
    return Geometry(x.shape[2], x.shape[3], w.shape[2], w.shape[3], conv_param["stride"], conv_param["pad"])


def _model(
    x: Array,
    w: Array,
    b: Array,
    conv_param: Param,
    *,
    padded: Callable[[Array, int], Array] = convolution.zero_pad,
    filters: Callable[[Array], Array] = unchanged,
    channels: Callable[[Array], Array] = lambda sums: sums.sum(axis=2),
    biases: Callable[[Array], int] = lambda w: 1,
    **steps: Any,
) -> tuple[Array, None]:
    g = geometry(x, w, conv_param)
    image = padded(x, g.pad)
    out = np.zeros((len(x), len(w), *steps.get("size", sliding.output_size)(g)))
    for i, j, rows, columns in sliding.windows(g, **steps):
        out[:, :, i, j] = channels((image[:, None, :, rows, columns] * filters(w)).sum(axis=(3, 4))) + biases(w) * b
    return out, None


def _padding(before: int, after: int, mode: Any = "constant") -> Callable[[Array, int], Array]:
    return lambda x, pad: np.pad(x, [(0, 0)] * 2 + [(before * pad, after * pad)] * 2, mode)


def _working(x: Array, w: Array, b: Array, conv_param: Param) -> Iterator[str]:
    g = geometry(x, w, conv_param)
    for i, j, rows, columns in sliding.windows(g):
        window = convolution.zero_pad(x, g.pad)[0, :, rows, columns].ravel()
        products = sum_of_products(window[window != 0], w[0].ravel()[window != 0]) or "0"
        yield f"out[0, 0, {i}, {j}] = {products} + {operand(b[0])} = {show(window @ w[0].ravel() + b[0])}"


CONV_HEIGHT_FOR_WIDTH = Mistake(
    "conv_height_for_width",
    "A height is used where the width belongs, or the reverse, which shows only if the image or the filter is not "
    "square. Look at the output size, where // divides by the stride, and at the ranges and the slices.",
    *sliding.HEIGHT_FOR_WIDTH,
    by_hand="The height is used where the width belongs.",
)

CONV_FILTER_FLIPPED = Mistake(
    "conv_filter_flipped",
    "The filter is flipped or transposed before it meets the window. Signal processing flips it, but a network's "
    "convolution does not. Look at which weight meets the window's top left pixel.",
    {"filters": lambda w: w[:, :, ::-1, ::-1]},
    {"filters": lambda w: w.swapaxes(2, 3)},
    by_hand="The filter is not flipped: its top left weight meets the window's top left pixel.",
)

CONV_PAD_HARDCODED_1 = Mistake(
    "conv_pad_hardcoded_1",
    "The padding is taken to be one pixel, whatever pad is. Look for a 1 where you add the border, or cut it off.",
)

CONV_FORWARD_NAIVE = passes.forward_exercise(
    id="conv_forward_naive",
    title="Convolution",
    reference=convolution.conv_forward_naive,
    takes={"x": "N C H W", "w": "F C HH WW", "b": "F", "conv_param": ""},
    valid=lambda x, w, b, conv_param: geometry(x, w, conv_param).fits,
    checks=[
        Check("stride 1 and padding 1", 3, plain),
        Check("other strides", 2, strides),
        Check("other paddings", 2, paddings),
        Check(sliding.NOT_SQUARE, 2, oblongs),
        length_probing_check(_extremes),
    ],
    model=_model,
    mistakes=[
        CONV_HEIGHT_FOR_WIDTH,
        CONV_FILTER_FLIPPED,
        CONV_PAD_HARDCODED_1.with_forms({"padded": lambda x, pad: convolution.zero_pad(x, 1)}),
        sliding.WINDOW_STEP_NOT_STRIDE,
        sliding.LAST_WINDOWS_SKIPPED,
        conv_output_size.PADDING_MISCOUNTED.with_forms(
            {"size": lambda g: sliding.output_size(g._replace(H=g.H - g.pad, W=g.W - g.pad))}
        ),
        BIAS_LEFT_OUT.with_forms({"biases": lambda w: 0}),
        Mistake(
            "conv_bias_repeated",
            "The bias is added for every channel or every weight, but each output gets it once. Look at whether it is "
            "inside the sum, or inside a loop over the window.",
            {"biases": lambda w: w.shape[1]},
            {"biases": lambda w: w[0].size},
        ),
        Mistake(
            "conv_channels_not_summed",
            "An output comes from one channel alone, or from their mean. A filter spans all the channels, and their "
            "products are added up. Look at how you gather them, and at the axes of your sum.",
            {"channels": lambda sums: sums[:, :, -1]},
            {"channels": lambda sums: sums[:, :, 0]},
            {"channels": lambda sums: sums.mean(axis=2)},
        ),
        Mistake(
            "conv_wrong_border",
            "The border is not pad zeros on each of the four sides. Look at the widths and the mode that you pad with.",
            {"padded": _padding(0, 2)},
            {"padded": _padding(2, 0)},
            {"padded": _padding(1, 1, "edge")},
        ),
    ],
    fragilities=[sliding.remainder_note(_layers((1, 1, 1, Geometry(3, 3, 2, 2, stride=2, pad=1))))],
    working={"out": _working},
    hints=[
        "Work out the output's shape first, and make zeros of that shape. Which window lies under out[n, f, i, j]?",
        "np.pad(x, ((0, 0), (0, 0), (pad, pad), (pad, pad))) pads just the last two axes. A window starts at row "
        "i * stride of that.",
        "Slice a window (C, HH, WW) out of the padded image, multiply it by w[f] entry by entry, sum, and add b[f].",
    ],
)
