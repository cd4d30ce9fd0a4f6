"""The student backpropagates through the sigmoid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from grader.authoring import Array, Check, Mistake, show
from grader.courses.common.by_hand import operand
from grader.courses.networks import passes
from grader.courses.networks.layers import activations
from grader.courses.networks.layers.sigmoid_forward import SIGMOID_FORWARD, far_from_zero
from reference import layers


def _from_input(dout: Array, out: Array) -> Array:
    x = np.log(out / (1 - out))
    return np.asarray(dout * x * (1 - x))


def _working(x: Array, dout: Array) -> Iterator[str]:
    for upstream, out in zip(dout.flat, layers.sigmoid_forward(x)[0].flat, strict=True):
        yield f"{operand(upstream)} · {show(out)} · (1 - {show(out)}) = {show(upstream * out * (1 - out))}"


SIGMOID_SLOPE_FROM_INPUT = Mistake(
    "sigmoid_slope_from_input",
    "The slope is worked out as x * (1 - x), but that formula is about the sigmoid's output. Look at which of "
    "the two your cache holds.",
    _from_input,
    by_hand="The slope is $a(1 - a)$, from the output $a$ and not from $z$.",
)

SIGMOID_APPLIED_TWICE = Mistake(
    "sigmoid_applied_twice",
    "The sigmoid is applied to a value that is its output already. Look at whether your cache holds the "
    "input or the output.",
    lambda dout, out: layers.sigmoid_backward(dout, layers.sigmoid_forward(out)[0]),
    by_hand="$a$ is the sigmoid's output already, and does not go through it again.",
)

SIGMOID_SLOPE_ONE_FACTOR = Mistake(
    "sigmoid_slope_one_factor",
    "The slope has only one of its two factors, so it does not vanish at both ends of the curve. Look at the "
    "formula again.",
    lambda dout, out: dout * out,
    lambda dout, out: dout * (1 - out),
    by_hand="The slope has two factors, $a$ and $1 - a$.",
)

SIGMOID_BACKWARD = passes.backward_exercise(
    SIGMOID_FORWARD,
    id="sigmoid_backward",
    title="Back through the sigmoid",
    reference=layers.sigmoid_backward,
    dout="N D",
    returns="dx",
    from_output=lambda out, x, dout: [layers.sigmoid_backward(dout, out)],
    checks=[
        Check("matrices", 6, passes.with_dout(SIGMOID_FORWARD, activations.matrices)),
        Check("arrays of any shape", 2, passes.with_dout(SIGMOID_FORWARD, activations.other_shapes)),
        Check("entries far from 0", 1, passes.with_dout(SIGMOID_FORWARD, far_from_zero)),
    ],
    mistakes=[
        passes.UPSTREAM_IGNORED.with_forms(lambda dout, out: out * (1 - out)),
        SIGMOID_SLOPE_FROM_INPUT,
        SIGMOID_APPLIED_TWICE,
        SIGMOID_SLOPE_ONE_FACTOR,
    ],
    working={"dx": _working},
    hints=[
        "Where is the curve steepest, and where is it flat? Your slope should be 0.25 at x = 0.",
        "Differentiate 1 / (1 + exp(-x)), and look for the sigmoid itself in the result.",
        "With the output s from the cache, the slope is s * (1 - s). Multiply it by dout.",
    ],
)
