"""The student backpropagates through the ReLU."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Inputs, Mistake, Rng
from grader.courses.networks import drivers, passes
from grader.courses.networks.layers import activations
from grader.courses.networks.layers.relu_forward import RELU_FORWARD, unusual_entries
from reference import layers


def _unusual_entries(rng: Rng) -> Inputs:
    yield from passes.with_dout(RELU_FORWARD, unusual_entries)(rng)
    # Right answers differ on the slope at 0, but with no gradient to pass there they all give 0.
    yield np.array([[0.0, 1.0], [-1.0, 2.0]]), np.array([[0.0, -3.0], [2.0, 0.5]])


RELU_GATE_ALWAYS_OPEN = Mistake(
    "relu_gate_always_open",
    "All of dout passes, even where the input was negative and so had no effect. If you compare with 0, look "
    "at whether that array still has its negative entries: the output has none.",
    lambda dout, x: dout,
    by_hand="No gradient passes a ReLU whose input was negative.",
)

RELU_GATE_ON_DOUT = Mistake(
    "relu_gate_on_dout",
    "The gradient passes where dout is positive. But a gradient may have either sign: what opened the gate "
    "was the input. Look at which array you compare with 0.",
    lambda dout, x: np.maximum(0, dout),
    lambda dout, x: np.maximum(0, dout) * (x > 0),
    by_hand="The sign of the ReLU's input decides what passes, and not the sign of the gradient.",
)

RELU_GATE_REVERSED = Mistake(
    "relu_gate_reversed",
    "The gradient passes just where the input was cut off. Look at the direction of the comparison.",
    lambda dout, x: dout * (x < 0),
    by_hand="The gradient passes where the ReLU's input was positive.",
)

RELU_VALUE_FOR_SLOPE = Mistake(
    "relu_value_for_slope",
    "dout is multiplied by the ReLU's value, where its slope belongs. Look at how steep max(0, x) is on each "
    "side of 0.",
    lambda dout, x: dout * np.maximum(0, x),
    lambda dout, x: dout * x,
    by_hand="The ReLU's slope is 1 or 0, and not its value.",
)

RELU_BACKWARD = passes.backward_exercise(
    RELU_FORWARD,
    id="relu_backward",
    title="Back through the ReLU",
    reference=layers.relu_backward,
    dout="N D",
    returns="dx",
    driver=drivers.backward_pass_from_inputs,
    valid=lambda x, dout: not dout[x == 0].any(),
    checks=[
        Check("matrices", 5, passes.with_dout(RELU_FORWARD, activations.matrices)),
        Check("arrays of any shape", 2, passes.with_dout(RELU_FORWARD, activations.other_shapes)),
        Check("small, large or one-sided entries", 2, _unusual_entries),
    ],
    mistakes=[
        passes.UPSTREAM_IGNORED.with_forms(lambda dout, x: 1.0 * (x > 0)),
        RELU_GATE_ON_DOUT,
        RELU_VALUE_FOR_SLOPE,
        RELU_GATE_REVERSED,
        RELU_GATE_ALWAYS_OPEN,
    ],
    hints=[
        "Nudge one entry of x. When does the output move, and by how much?",
        "The slope is 1 where x was positive, and 0 elsewhere. The chain rule multiplies it by dout.",
        "x > 0 is an array of True and False, which count as 1 and 0 in a product.",
    ],
)
