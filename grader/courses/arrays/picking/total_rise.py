"""The student rewrites a loop with slices and a maximum."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int) -> Case:
    """A walk of several heights rises first and last, falls in between, and ends below where it began."""
    if N == 1:
        return (distinct(rng, 1),)
    start, end = rng.uniform([5, 7], [6, 7.5]), rng.uniform([-8, -6], [-7, -5.5])
    return (np.concatenate([start, distinct(rng, N), end]),)


def _one_way(rng: Rng) -> Inputs:
    x = np.sort(distinct(rng, 4))
    yield (x,)
    yield (x[::-1].copy(),)


def _small_steps(rng: Rng) -> Inputs:
    yield (2e7 + rng.permutation(7) / 8,)
    yield (np.array([3.0, 2, 2, -1]),)
    yield (np.array([-3.0, 2]),)


_MISTAKES = [
    Mistake(
        "rise_counts_falls",
        "The steps that go down count too, with or without their sign. Look at what has become of the loop's `if`.",
        lambda x: np.diff(x).sum(),
        lambda x: np.abs(np.diff(x)).sum(),
    ),
    Mistake(
        "rise_backwards",
        "It adds up the falls, not the rises. Look at which slice stands for x[i + 1], and at your comparison.",
        lambda x: np.maximum(0, -np.diff(x)).sum(),
        lambda x: np.minimum(0, np.diff(x)).sum(),
    ),
    Mistake(
        "rise_counted",
        "It counts the steps that go up, since the sum of a mask is the number of its True entries. Look at what the "
        "mask should pick from.",
        lambda x: (np.diff(x) > 0).sum(),
    ),
    Mistake(
        "rise_wraps_around",
        "There is one step too many: from the last height back to the first, as np.roll makes. N heights have N - 1 "
        "steps. Look at slices.",
        lambda x: np.maximum(0, np.roll(x, -1) - x).sum(),
    ),
]

TOTAL_RISE = Exercise(
    id="total_rise",
    title="Turn a loop into an array expression",
    reference=arrays.total_rise,
    takes={"x": "N"},
    returns="total",
    checks=usual_checks(
        "the steps that go up",
        _draw,
        Check("all up, or all down", 1, _one_way),
        axes=1,
        loops=False,
        extremes=_small_steps,
    ),
    mistakes=_MISTAKES,
    hints=[
        "Which slice holds every x[i + 1] that the loop visits, and which holds every x[i]?",
        "Their difference is all the steps at once. The `if` becomes a mask, and the += becomes a sum.",
    ],
)
