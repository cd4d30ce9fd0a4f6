"""The student writes the sigmoid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, show
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks.layers import activations
from grader.courses.networks.passes import forward_exercise
from reference import layers


def far_from_zero(rng: Rng) -> Inputs:
    """The first are beyond what exp takes even in extended precision, and the last lie around where it overflows."""
    for far in (20_000.0, -20_000.0):
        yield (np.array([[far, 0.0], [rng.uniform(6, 8), -rng.uniform(6, 8)]]),)
    yield (np.array([[-20_000.0, 20_000.0, rng.uniform(1, 2)]]),)
    yield (np.outer([1, -1], [rng.uniform(1, 2), 40, 100, 400, 720, 800]),)


def _working(x: Array) -> Iterator[str]:
    for entry in x.flat:
        yield f"1 / (1 + exp({show(0 - entry)})) = {show(layers.sigmoid_forward(entry)[0])}"


SIGMOID_MIRRORED = Mistake(
    "sigmoid_mirrored",
    "The curve falls from 1 to 0, where it should rise. Look at the sign inside exp.",
    activations.giving(lambda x: 1 / (1 + np.exp(x))),
    by_hand="The exponent is $-z$, so that the curve rises.",
)

SIGMOID_BRACKETS_MISSING = Mistake(
    "sigmoid_brackets_missing",
    "The result is 1 + exp(-x), since a division binds more tightly than a sum. Look at the brackets.",
    activations.giving(lambda x: 1 + np.exp(-x)),
    by_hand="That is the denominator. The sigmoid is 1 divided by it.",
)

SIGMOID_FORWARD = forward_exercise(
    id="sigmoid_forward",
    title="The sigmoid",
    reference=layers.sigmoid_forward,
    takes={"x": "N D"},
    checks=[
        Check("matrices", 5, activations.matrices),
        Check("arrays of any shape", 2, activations.other_shapes),
        Check("entries far from 0", 2, far_from_zero),
        length_probing_check(activations.extremes),
    ],
    mistakes=[
        SIGMOID_MIRRORED,
        SIGMOID_BRACKETS_MISSING,
        Mistake(
            "sigmoid_overflows",
            "For a large x both parts of the fraction overflow, and inf / inf is nan. Look for a form in which an "
            "overflow can only reach the denominator.",
            activations.giving(lambda x: np.exp(x) / (1 + np.exp(x))),
        ),
    ],
    working={"out": _working},
    hints=[
        "Try your formula on 0, on a very large x and on a very negative one. Does it give 0.5, 1 and 0?",
        "np.exp acts on every entry. If only a denominator overflows, the result is 0, which is right.",
        "Write 1 / (1 + np.exp(-x)). The slope is easiest to find from the output, so cache that.",
    ],
)
