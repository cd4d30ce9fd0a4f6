"""The student subtracts every row of one matrix from every row of another."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, M: int, N: int, D: int) -> Case:
    """The first difference is negative, so that a lost sign shows."""
    A, B = distinct(rng, M, D), distinct(rng, N, D)
    A[0, 0] = B[0, 0] - 1.5
    return A, B


_MISTAKES = [
    Mistake(
        "pairs_only_matching",
        "Each point of A meets only the point of B in the same row. For all pairs, the points of A and those of B "
        "need different axes. Look at where to add one.",
        lambda A, B: A - B,
    ),
    Mistake(
        "pairs_axes_swapped",
        "The first axis runs over the points of B, where it should run over those of A. Look at which array gets its "
        "new axis in the middle.",
        lambda A, B: A - B[:, None],
        lambda A, B: B[:, None] - A,
    ),
    Mistake(
        "pairs_features_in_middle",
        "The features are on the middle axis, but they belong on the last. Write down the shape of each operand, "
        "lined up on the right.",
        lambda A, B: A[:, :, None] - B.T,
    ),
    Mistake(
        "pairs_sign_wrong",
        "Some differences have the wrong sign. Look at which point is taken from which, and for an absolute value.",
        lambda A, B: B - A[:, None],
        lambda A, B: np.abs(A[:, None] - B),
    ),
]

PAIRWISE_DIFFERENCES = Exercise(
    id="pairwise_differences",
    title="Broadcast over all pairs",
    reference=arrays.pairwise_differences,
    takes={"A": "M D", "B": "N D"},
    returns="differences",
    checks=usual_checks("every pair of points", _draw, axes=3, loops=False),
    mistakes=_MISTAKES,
    hints=[
        "The result is (M, N, D). Which of those axes does A lack, and which does B lack?",
        "None in an index adds an axis of length 1 at that place. Make A (M, 1, D), and broadcasting does the rest.",
    ],
)
