"""The exercises that take X, W and b share these cases, a model of the scores, and the bias's mistakes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Inputs, Mistake, Rng, shapes, sizes, unchanged
from grader.courses.common.inputs import extreme_numbers, far_from_zero, large_arrays, mixed_signs, square_arrays

TAKES = {"X": "N D", "W": "D C", "b": "C"}


def batches(rng: Rng) -> Inputs:
    for N, D, C in shapes(rng, 3):
        yield mixed_signs(rng, N, D), mixed_signs(rng, D, C), mixed_signs(rng, C)


def thin_batches(rng: Rng) -> Inputs:
    N, D, C = sizes(rng, 3)
    for n, d, c in ((1, D, C), (N, 1, C), (N, D, 1)):
        yield mixed_signs(rng, n, d), mixed_signs(rng, d, c), mixed_signs(rng, c)


def extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers(
        (mixed_signs(rng, 3, 2), mixed_signs(rng, 2, 4), mixed_signs(rng, 4)), (1, 0, 1), (0, 1, 1)
    )
    yield from square_arrays(rng, *TAKES.values())
    yield from large_arrays(rng, *TAKES.values())
    yield far_from_zero(rng, 3, 2), np.array([[1.0, -2], [-1, 2]]), mixed_signs(rng, 2)


def scores_model(
    X: Array,
    W: Array,
    b: Array,
    *,
    product: Callable[[Array, Array], Array] = np.matmul,
    bias: Callable[[Array, int], Any] = lambda b, D: b,
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    return finish(product(X, W) + bias(b, len(W)))


LINEAR_BIAS_MISSING = Mistake(
    "linear_bias_missing",
    "The bias is left out, so no class can be favoured whatever the image, and every boundary has to pass "
    "through the origin. Look at where b comes into the scores.",
    {"bias": lambda b, D: 0},
    by_hand="The bias is left out of the score.",
)

LINEAR_BIAS_SUBTRACTED = Mistake(
    "linear_bias_subtracted",
    "The bias is subtracted, so a class with a high bias is held back instead of favoured. Look at its sign.",
    {"bias": lambda b, D: -b},
    by_hand="The bias should be added, not subtracted.",
)

BIAS_MISTAKES = [
    LINEAR_BIAS_MISSING,
    LINEAR_BIAS_SUBTRACTED,
]
