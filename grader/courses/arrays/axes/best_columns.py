"""The student finds where each row is largest."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, C: int) -> Case:
    """The first row is all negative and rises, and the second falls, so that no other rule fits by luck."""
    S = distinct(rng, N, C)
    S[0] = np.sort(-np.abs(S[0]))
    S[1:2] = -np.sort(-S[1:2])
    return (S,)


def _ties(rng: Rng) -> Inputs:
    for N, C in ((2, 3), (4, 6), (5, 40)):
        S = rng.integers(-3, 3, size=(N, C)).astype(float)
        S[:, [C // 2, C - 1]] = 3
        yield (S,)


def _near_ties(rng: Rng) -> Inputs:
    yield (2e7 + distinct(rng, 4, 5) / 1000,)


_MISTAKES = [
    Mistake(
        "best_wrong_axis",
        "It finds the best row for each column. The axis that you name is the one that is searched, and that "
        "disappears. Look at which length has to be left.",
        lambda S: S.argmax(axis=0),
    ),
    Mistake(
        "best_no_axis",
        "It returns one position in the whole matrix, read as a long vector. Look at what argmax does when it has no "
        "axis.",
        lambda S: S.argmax(),
    ),
    Mistake(
        "best_value_for_position",
        "It returns the largest values themselves, not the columns that they are in. Look at the difference between "
        "max and argmax.",
        lambda S: S.max(axis=1),
    ),
    Mistake(
        "best_is_smallest",
        "It finds the smallest value of each row. argsort puts the smallest first. Look at which end you take.",
        lambda S: S.argmin(axis=1),
    ),
    Mistake(
        "best_last_at_tie",
        "At a tie it takes the last column, where the first should win. The end of an argsort does that. Look for a "
        "function that finds the position directly.",
        lambda S: S.argsort(axis=1, kind="stable")[:, -1],
    ),
]

BEST_COLUMNS = Exercise(
    id="best_columns",
    title="Argmax along an axis",
    reference=arrays.best_columns,
    takes={"S": "N C"},
    returns="columns",
    checks=usual_checks(
        "the largest of each row", _draw, Check("ties", 1, _ties), axes=2, loops=False, extremes=_near_ties
    ),
    mistakes=_MISTAKES,
    hints=[
        "Do you need the largest value, or where it is?",
        "argmax takes an axis, as sum does. The result has one entry for each row, so the columns' axis has to go.",
    ],
)
