"""The student works out the size of a convolution's output, and counts its parameters."""

from __future__ import annotations

from random import Random

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, require
from grader.authoring.problems.notation import equation, frac, num
from grader.authoring.problems.precision import WHOLE
from grader.courses.networks.convolution.conv_forward_naive import CONV_HEIGHT_FOR_WIDTH
from grader.courses.networks.convolution.conv_output_size import (
    FIRST_WINDOW_NOT_COUNTED,
    PADDING_MISCOUNTED,
    STRIDE_NOT_IN_SIZE,
)
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from reference.convolution import conv_output_size

FILTER_LEFT_OUT = Mistake("filter_size_left_out", "The whole filter has to fit, so its size comes off first.")
FILTER_DEPTH_LEFT_OUT = Mistake("filter_depth_left_out", "A filter reaches through all of the input's channels.")
ONE_FILTER = Mistake("one_filter", "That is for one filter. Each has weights and an output channel of its own.")
BIAS_PER_CHANNEL = Mistake("bias_per_input_channel", "A filter has one bias, and not one for each input channel.")
WEIGHTS_NOT_SHARED = Mistake("weights_not_shared", "All positions share the same filters.")
POOL_LEFT_OUT = Mistake("pool_left_out", "That is the number before pooling.")
POOL_ONE_AXIS = Mistake("pool_one_axis", "Pooling halves both the height and the width.")
POOL_OVER_CHANNELS = Mistake("pool_over_channels", "Pooling leaves the number of channels as it is.")


def _draw(rng: Random, level: int) -> Given:
    kernel, stride = rng.choice((3, 5, 7)), 1 if level == EASY else rng.choice((2, 3))
    pad = rng.randint(1, (kernel + 1) // 2)
    # The sizes come from the output's, so that the stride fits exactly and pooling does too.
    height, width = ((outputs - 1) * stride + kernel - 2 * pad for outputs in rng.sample(range(8, 41, 2), 2))
    channels, filters = rng.choice((3, 4, 8, 16)), rng.choice((6, 10, 12, 20, 32, 64))
    require(level == EASY or stride != pad)
    given = {"height": height, "width": width, "channels": channels, "filters": filters}
    return given | {"kernel": kernel, "stride": stride, "pad": pad, "is_pooled": level == HARD}


def _pose(
    height: int, width: int, channels: int, filters: int, kernel: int, stride: int, pad: int, is_pooled: bool = False
) -> Draft:
    story = _(
        "A convolution layer gets an input of {channels} channels, {height} high and {width} wide. It has {filters} "
        "filters of {kernel} × {kernel}, each with a bias, a stride of {stride}, and padding of {pad} on every side."
    )
    sizes = {"channels": channels, "height": height, "width": width}
    draft = Draft([story.format(filters=filters, kernel=kernel, stride=stride, pad=pad, **sizes)])
    rows, columns = (conv_output_size(size, kernel, stride, pad) for size in (height, width))
    for prompt, size, outputs in (
        (_("How high is its output?"), height, rows),
        (_("How wide is its output?"), width, columns),
    ):
        draft.ask_number(
            prompt,
            outputs,
            WHOLE,
            [equation("1 + " + frac(rf"{size} + 2 \cdot {pad} - {kernel}", stride), num(outputs))],
            optional_slips=[
                (FIRST_WINDOW_NOT_COUNTED, outputs - 1),
                (PADDING_MISCOUNTED, conv_output_size(size, kernel, stride, 0)),
                (PADDING_MISCOUNTED, conv_output_size(size + pad, kernel, stride, 0)),
                (STRIDE_NOT_IN_SIZE, conv_output_size(size, kernel, 1, pad)),
                (FILTER_LEFT_OUT, conv_output_size(size, 0, stride, pad)),
                (CONV_HEIGHT_FOR_WIDTH, rows),
            ],
        )
    weights = channels * kernel**2
    total = filters * (weights + 1)
    draft.ask_number(
        _("How many parameters does the layer have?"),
        total,
        WHOLE,
        [
            _("A filter reaches through all of the input's channels, and is the same at every position."),
            equation(rf"{filters} \cdot ({channels} \cdot {kernel} \cdot {kernel} + 1)", num(total)),
        ],
        slips={
            BIAS_LEFT_OUT: filters * weights,
            FILTER_DEPTH_LEFT_OUT: filters * (kernel**2 + 1),
            ONE_FILTER: weights + 1,
            BIAS_PER_CHANNEL: filters * (weights + channels),
            WEIGHTS_NOT_SHARED: total * rows * columns,
        },
    )
    if is_pooled:
        pooled = filters * conv_output_size(rows, 2, 2, 0) * conv_output_size(columns, 2, 2, 0)
        draft.ask_number(
            _("Max pooling of 2 × 2 with stride 2 follows. How many values does it put out for one image?"),
            pooled,
            WHOLE,
            [equation(rf"{filters} \cdot {frac(rows, 2)} \cdot {frac(columns, 2)}", num(pooled))],
            slips={
                POOL_LEFT_OUT: 4 * pooled,
                POOL_ONE_AXIS: 2 * pooled,
                POOL_OVER_CHANNELS: pooled // 2,
                ONE_FILTER: pooled // filters,
            },
            follows=f"{filters} * @a * @b / 4",
        )
    return draft


_CIFAR_LAYER = {"height": 32, "width": 32, "channels": 3, "filters": 10, "kernel": 5, "stride": 1, "pad": 2}
KIND = ProblemKind("conv-size", "A convolution's output size and parameters", _draw, _pose, classic=_CIFAR_LAYER)
