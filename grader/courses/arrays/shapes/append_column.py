"""The student stacks a vector beside a matrix."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, D: int) -> Case:
    return distinct(rng, N, D), distinct(rng, N)


_MISTAKES = [
    Mistake(
        "column_added_as_row",
        "v is put below X as a row, which fits only if X is square. Look at which axis has to grow.",
        lambda X, v: np.vstack([X, v]),
    ),
    Mistake(
        "column_flattened",
        "Everything runs together into one long vector. Look at what np.append does when it has no axis.",
        lambda X, v: np.append(X, v),
    ),
    Mistake(
        "column_reshaped_in",
        "The values of v are put at the very end, and a reshape then shifts the rows against each other. Each row "
        "needs one value of v. Look for a way to join along an axis.",
        lambda X, v: np.append(X, v).reshape(len(X), -1),
    ),
    Mistake(
        "column_in_front",
        "The new column comes first, but it belongs on the right. Look at the order of the pieces.",
        lambda X, v: np.column_stack([v, X]),
    ),
]

APPEND_COLUMN = Exercise(
    id="append_column",
    title="Stack a column onto a matrix",
    reference=arrays.append_column,
    takes={"X": "N D", "v": "N"},
    returns="wider",
    checks=usual_checks("the new column comes last", _draw, axes=2),
    mistakes=_MISTAKES,
    hints=[
        "X has two axes, and v has one. What shape would v have as a column?",
        "Arrays that are joined must agree on every axis but the one that grows. Make v (N, 1), or let "
        "np.column_stack do it.",
    ],
)
