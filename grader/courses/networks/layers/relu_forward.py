"""The student writes the ReLU."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Inputs, Mistake, Rng
from grader.courses.common.inputs import length_probing_check, mixed_signs
from grader.courses.networks.layers import activations
from grader.courses.networks.passes import forward_exercise
from reference import layers


def unusual_entries(rng: Rng) -> Inputs:
    for scale in (1e-4, 1e4):
        yield (scale * mixed_signs(rng, 2, 3),)
    for sign in (1, -1):
        yield (sign * rng.uniform(1, 3, size=(2, 3)),)


def _unusual_entries_and_zero(rng: Rng) -> Inputs:
    yield from unusual_entries(rng)
    yield (np.array([[0.0, 1.0, -1.0], [2.0, 0.0, -3.0]]),)


RELU_KEEPS_NEGATIVES = Mistake(
    "relu_keeps_negatives",
    "It keeps the negative entries and zeroes the positive ones. Look at which side of 0 should pass.",
    activations.giving(lambda x: np.minimum(0, x)),
    by_hand="The ReLU keeps the positive entries, and not the negative ones.",
)

RELU_RETURNS_MASK = Mistake(
    "relu_returns_mask",
    "It returns whether each entry is positive, which is the ReLU's slope. Look at what a positive entry "
    "should become.",
    activations.giving(lambda x: 1.0 * (x > 0)),
    by_hand="That is the ReLU's slope. A positive entry passes as it is.",
)

RELU_ABSOLUTE_VALUE = Mistake(
    "relu_absolute_value",
    "A negative entry has its sign turned. Look at what it should become.",
    activations.giving(np.abs),
    by_hand="The ReLU turns a negative entry into 0, and not into its opposite.",
)


RELU_FORWARD = forward_exercise(
    id="relu_forward",
    title="The ReLU",
    reference=layers.relu_forward,
    takes={"x": "N D"},
    checks=[
        Check("matrices", 5, activations.matrices),
        Check("arrays of any shape", 2, activations.other_shapes),
        Check("small, large or one-sided entries", 2, _unusual_entries_and_zero),
        length_probing_check(activations.extremes),
    ],
    mistakes=[
        Mistake(
            "relu_reduces",
            "It takes the largest entry along an axis. np.max(x, 0) reads that 0 as the axis. Look for the function "
            "that compares two things entry by entry.",
            activations.giving(lambda x: x.max(axis=0)),
        ),
        RELU_KEEPS_NEGATIVES,
        RELU_RETURNS_MASK,
        RELU_ABSOLUTE_VALUE,
    ],
    hints=[
        "What should become of 3, and of -3?",
        "np.max gives one array's largest entry. Its cousin compares two arrays, or an array and a number.",
        "np.maximum(0, x) is the output. The backward pass has to know where x was positive, so cache x.",
    ],
)
