"""The student divides an array of integers without losing the fractions."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, usual_checks
from reference import arrays


def _draw(rng: Rng, C: int) -> Case:
    counts = rng.integers(2, 400, size=C) + 400 * rng.permutation(C)
    counts[2:3] = 0
    return (counts,)


def _lopsided(rng: Rng) -> Inputs:
    yield (np.array([1, 10**12, 3]),)
    yield (np.array([0, 1, 0]),)


_MISTAKES = [
    Mistake(
        "shares_truncated",
        "The fractions are cut off. Either // rounds them down, or they are stored in an array of integers: a copy of "
        "counts is one, and so is np.zeros_like(counts). Look at the dtype of your result.",
        lambda counts: counts // counts.sum(),
    ),
    Mistake(
        "shares_wrong_total",
        "The counts are divided by something other than their sum, so the shares do not add up to 1. Look at what you "
        "divide by.",
        lambda counts: counts / len(counts),
        lambda counts: counts / counts.max(),
        lambda counts: counts / counts.mean(),
    ),
    Mistake(
        "shares_percent",
        "It returns percentages, but shares add up to 1. Look for a factor of 100.",
        lambda counts: 100 * counts / counts.sum(),
    ),
]

SHARES = Exercise(
    id="shares",
    title="Fractions from integers",
    reference=arrays.shares,
    takes={"counts": "C"},
    returns="shares",
    valid=lambda counts: bool(counts.min() >= 0 and counts.any()),
    checks=usual_checks("fractions of the total", _draw, axes=1, extremes=_lopsided),
    mistakes=_MISTAKES,
    hints=[
        "What is the dtype of counts, and can an array of that type hold 0.25?",
        "Dividing a whole array by one number with / gives a new array of floats.",
    ],
)
