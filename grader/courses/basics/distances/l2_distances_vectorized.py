"""The student measures Euclidean distances with no loop, and with little memory."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Inputs, KeepsArguments, Mistake, NoLoops, PeakMemory, Rng
from grader.courses.common import distances
from grader.courses.common.inputs import large_arrays, probing_check


def _many_pairs(rng: Rng) -> Inputs:
    A = rng.normal(size=(60, 80))
    yield A, np.vstack([A[:3], rng.normal(size=(67, 80))])
    yield rng.normal(size=(120, 8)), rng.normal(size=(130, 8))


def _large_sets(rng: Rng) -> Inputs:
    for A, B in large_arrays(rng, "M D", "N D"):
        yield A, B + 1


_MISTAKES = [
    *distances.L2_MISTAKES,
    Mistake(
        "dist_negative_under_root",
        "Where two points are the same, rounding leaves the expanded square a hair below zero, and its root "
        "is nan. Look at what can reach the root.",
        {"finish": lambda squares: np.sqrt(np.where(squares == 0, -1.0, squares))},
    ),
]

L2_DISTANCES_VECTORIZED = distances.l2_exercise(
    id="l2_distances_vectorized",
    title="The same with no loop, and little memory",
    checks=[
        Check("distances", 2, distances.points),
        Check("one point or one feature", 1, distances.single_points),
        Check("duplicate points", 1, distances.duplicates),
        probing_check(distances.extremes, _large_sets),
        NoLoops(2, distances.small_then_large),
        PeakMemory(
            2,
            _many_pairs,
            # Right code may hold several (M, N) arrays at once, however few features there are.
            limit=lambda A, B: 8 * len(A) * len(B) * max(A.shape[1] // 3, 14),
            message="It builds an (M, N, D) array. On CIFAR-10 that would take 12 terabytes. Multiply (a - b)² "
            "out, and see which of its terms needs both sets at once.",
        ),
        KeepsArguments(),
    ],
    mistakes=_MISTAKES,
    fragilities=[distances.UINT8_INPUT],
    hints=distances.L2_VECTORIZED_HINTS,
)
