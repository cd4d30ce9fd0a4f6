"""The student finds the hyperplane on which two classes tie."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    show,
    sizes,
)
from grader.courses.common.by_hand import operand
from grader.courses.common.inputs import extreme_numbers, far_from_zero, large_arrays, mixed_signs, probing_check
from reference import linear


def _pairs_of(rng: Rng, *pairs: tuple[int, int, int, int]) -> Inputs:
    for D, C, i, j in pairs:
        # The biases lie well apart, so that no offset is 0 by chance.
        yield mixed_signs(rng, D, C), rng.permutation(2 * np.arange(C) - C + rng.uniform(0.2, 0.8, size=C)), i, j


def _class_pairs(rng: Rng) -> Inputs:
    D, C = sizes(rng, 2, smallest=4)
    return _pairs_of(rng, (3, 4, 0, 3), (D, C, C - 1, 1), (4, 4, 1, 3), (6, 3, 2, 0), (3, 5, 2, 1))


def _small_pairs(rng: Rng) -> Inputs:
    return _pairs_of(rng, (3, 2, 0, 1), (2, 2, 1, 0), (1, 3, 1, 2))


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 4, 3), mixed_signs(rng, 3), 2, 0))
    yield far_from_zero(rng, 4, 3), far_from_zero(rng, 3), 1, 2
    yield np.ones((3, 2)), np.array([2.0, -1.0]), 0, 1
    yield np.array([[1.0, 2, -1], [3, 6, -3]]), np.array([2.0, 2, -2]), 0, 1  # The weights are parallel.
    for W, b in large_arrays(rng, "D C", "C"):
        yield W, b, len(b) - 1, (len(b) - 1) // 2


def _model(
    W: Array,
    b: Array,
    i: int,
    j: int,
    *,
    weights: Callable[[Array, int], Array] = lambda W, k: W[:, k],
    normal: Callable[[Array, Array], Array] = np.subtract,
    offset: Callable[[Any, Any], Any] = np.subtract,
    finish: Callable[[Array, Any], tuple[Any, Any]] = lambda w, c: (w, c),
) -> tuple[Any, Any]:
    return finish(normal(weights(W, i), weights(W, j)), offset(b[i], b[j]))


def _second_minus_first(first: Any, second: Any) -> Any:
    return second - first


def _first_alone(first: Any, second: Any) -> Any:
    return first


BOUNDARY_SIDES_SWAPPED = Mistake(
    "boundary_sides_swapped",
    "It describes s_j - s_i. That is the same hyperplane, but with its sides exchanged: w · x + c should be "
    "positive where class i leads. Look at the order of the two classes.",
    {"normal": _second_minus_first, "offset": _second_minus_first},
    {"normal": _second_minus_first},
    by_hand="The scores are subtracted the other way round.",
)

BOUNDARY_BIAS_MISSING = Mistake(
    "boundary_bias_missing",
    "c is 0, so the boundary always passes through the origin. The scores have biases too: look at what "
    "becomes of them in s_i - s_j.",
    {"offset": lambda first, second: 0.0},
    by_hand="The biases are left out. They are what moves the boundary off the origin.",
)

BOUNDARY_CLASSES_ADDED = Mistake(
    "boundary_classes_added",
    "The two classes' numbers are added. Their scores tie where the difference is 0, not the sum. Look at "
    "the sign between them.",
    {"normal": np.add, "offset": np.add},
    {"normal": np.add},
    {"offset": np.add},
    by_hand="The scores are added. The boundary is where their difference is 0.",
)

_MISTAKES = [
    BOUNDARY_SIDES_SWAPPED,
    Mistake(
        "boundary_offset_sign",
        "c has the wrong sign, as if the equation were w · x = c. Here c stands on the same side as w · x. Write "
        "out s_i - s_j, and look at the terms without x.",
        {"offset": _second_minus_first},
    ),
    BOUNDARY_BIAS_MISSING,
    Mistake(
        "boundary_rows_for_columns",
        "It takes rows of W, but a row belongs to a feature. Look at which axis of W has an entry for each class.",
        {"weights": lambda W, k: W[k]},
        drill="crop",
    ),
    BOUNDARY_CLASSES_ADDED,
    Mistake(
        "boundary_one_class",
        "Class j is left out of w or c, as if the boundary were where class i scores 0. It is where class i "
        "scores as much as class j. Look at where j comes into each.",
        {"normal": _first_alone, "offset": _first_alone},
        {"normal": _first_alone},
        {"offset": _first_alone},
    ),
    Mistake(
        "boundary_normalized",
        "w is scaled to length 1. That suits measuring distances, but then w · x + c is no longer the difference "
        "of the two scores, as the stub asks. Look for a division.",
        {"finish": lambda w, c: (w / np.linalg.norm(w), c / np.linalg.norm(w))},
        {"finish": lambda w, c: (w / np.linalg.norm(w), c)},
    ),
    Mistake(
        "boundary_results_swapped",
        "The number comes first and the vector second, the opposite of what the caller expects. Look at the "
        "order in your return.",
        {"finish": lambda w, c: (c, w)},
    ),
]

DECISION_BOUNDARY = Exercise(
    id="decision_boundary",
    title="The hyperplane on which two classes tie",
    reference=linear.decision_boundary,
    takes={"W": "D C", "b": "C", "i": "< C", "j": "< C"},
    returns=("w", "c"),
    valid=lambda W, b, i, j: i != j and 0 <= i < len(b) and 0 <= j < len(b),
    checks=[
        Check("the direction w", 3, _class_pairs, ["w"]),
        Check("the offset c", 3, _class_pairs, ["c"]),
        Check("two classes or one feature", 2, _small_pairs),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={
        "w": lambda W, b, i, j: [
            f"s_{i} - s_{j} = ({show(W[:, i])} · x + {operand(b[i])}) - ({show(W[:, j])} · x + {operand(b[j])})",
            f"w = {show(W[:, i])} - {show(W[:, j])} = {show(W[:, i] - W[:, j])}",
        ],
        "c": lambda W, b, i, j: [f"c = {show(b[i])} - {operand(b[j])} = {show(b[i] - b[j])}"],
    },
    terms=lambda W, b, i, j: {
        "w": {"class i's weights": W[:, i], "class j's weights": -W[:, j]},
        "c": {"class i's bias": b[i], "class j's bias": -b[j]},
    },
    hints=[
        "Write out s_i and s_j for a sample x, on paper, and subtract one from the other.",
        "x · p - x · q = x · (p - q). Whatever multiplies x is w, and whatever is left over is c.",
        "Class i's weights are the column W[:, i]. Subtract class j's from them, and the biases in the same order.",
    ],
)
