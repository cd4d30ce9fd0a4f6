"""The student measures the Manhattan distance between every pair of points."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

import reference.distances
from grader.authoring import (
    Array,
    Check,
    Exercise,
    KeepsArguments,
    Mistake,
    show,
    unchanged,
)
from grader.courses.common import distances
from grader.courses.common.inputs import probing_check


def _working(A: Array, B: Array) -> Iterator[str]:
    for i, j in np.ndindex(len(A), len(B)):
        terms = " + ".join(f"|{difference}|" for difference in distances.differences_written_out(A[i], B[j]))
        yield f"dists[{i}, {j}] = {terms} = {show(reference.distances.l1_distances(A, B)[i, j])}"


DIST_ABS_BEFORE_DIFFERENCE = Mistake(
    "dist_abs_before_difference",
    "It subtracts absolute values, so that 3 and -3 seem to be the same place. Look at what the bars in "
    "the formula enclose.",
    {"pair": lambda a, b: np.abs(a) - np.abs(b)},
    {"pair": lambda a, b: np.abs(a) - np.abs(b), "each": unchanged},
    by_hand="Subtract first, and then take the absolute value.",
)

DIST_L2_FOR_L1 = Mistake(
    "dist_l2_for_l1",
    "The differences are squared, as for the L2 distance. L1 walks along the axes and squares nothing. "
    "If you call a norm function, look at its default.",
    {"each": np.square, "finish": np.sqrt},
    {"each": np.square},
    by_hand="That is by the L2 distance. L1 adds the absolute differences and squares nothing.",
)

_MISTAKES = [
    *distances.MISTAKES_IN_ANY_METRIC,
    distances.DIST_NO_ABS,
    distances.DIST_ABS_AFTER_SUM,
    DIST_ABS_BEFORE_DIFFERENCE,
    DIST_L2_FOR_L1,
    distances.DIST_TRUNCATED.with_forms({"finish": np.trunc}),
]

L1_DISTANCES = Exercise(
    id="l1_distances",
    title="Manhattan distance between every pair of points",
    reference=reference.distances.l1_distances,
    takes={"A": "M D", "B": "N D"},
    returns="dists",
    checks=[
        Check("distances", 6, distances.points),
        Check("one point or one feature", 2, distances.single_points),
        probing_check(distances.extremes),
        KeepsArguments(),
    ],
    model=partial(distances.model, each=np.abs, finish=unchanged),
    mistakes=_MISTAKES,
    fragilities=[distances.UINT8_INPUT],
    working={"dists": _working},
    hints=[
        "Start with one pair. Given the vectors A[i] and B[j], which three steps lead to their distance?",
        "Make an (M, N) array of zeros, and fill it in two loops: one over the rows of A, one over those of B.",
        "Subtract the two rows, take np.abs of every difference, and only then np.sum them.",
    ],
)
