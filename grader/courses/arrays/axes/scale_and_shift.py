"""The student broadcasts one vector down the rows and another along them."""

from __future__ import annotations

import numpy as np

from grader.authoring import Array, Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, D: int) -> Case:
    return distinct(rng, N, D), distinct(rng, N), distinct(rng, D)


def _model(
    X: Array,
    scale: Array,
    shift: Array,
    *,
    scale_shape: tuple[int, int] = (-1, 1),
    shift_shape: tuple[int, int] = (1, -1),
    shift_first: bool = False,
) -> Array:
    scale, shift = scale.reshape(scale_shape), shift.reshape(shift_shape)
    return np.asarray((X + shift) * scale if shift_first else X * scale + shift)


_MISTAKES = [
    Mistake(
        "scale_meets_columns",
        "scale is lined up with the columns, as any vector is, but it has a number for each row. `.T` does nothing to "
        "a vector. Look at what shape it needs.",
        {"scale_shape": (1, -1)},
    ),
    Mistake(
        "shift_meets_rows",
        "shift is made into a column, so it meets the rows, but it has a number for each column. Look at which axis a "
        "plain vector lines up with.",
        {"shift_shape": (-1, 1)},
    ),
    Mistake(
        "shift_before_scale",
        "The shift is added first, and so is scaled too. Look at the order of the two steps.",
        {"shift_first": True},
    ),
]

SCALE_AND_SHIFT = Exercise(
    id="scale_and_shift",
    title="Broadcast over rows and columns",
    reference=arrays.scale_and_shift,
    takes={"X": "N D", "scale": "N", "shift": "D"},
    returns="Y",
    checks=usual_checks("rows scaled and columns shifted", _draw, axes=2, loops=False, powers=[(1, 0, 1), (0, 1, 1)]),
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "Line up (N, D), (N,) and (D,) on the right. Which vector fits as it is?",
        "A column (N, 1) is repeated across the columns. v[:, None] makes one of a vector.",
    ],
)
