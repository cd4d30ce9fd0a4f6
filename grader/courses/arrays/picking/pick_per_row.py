"""The student picks one entry from each row, as every loss does with the true class."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, labels, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, C: int) -> Case:
    return distinct(rng, N, C), labels(rng, N, C)


_MISTAKES = [
    Mistake(
        "pick_whole_columns",
        "Every row gives all the columns that y names, so the result is (N, N). A `:` is not paired with y. Look at "
        "what else could stand for the rows.",
        lambda S, y: S[:, y],
    ),
    Mistake(
        "pick_whole_rows",
        "y is used to pick rows, since a lone index goes to the first axis. Its numbers are columns. Look at what the "
        "first index should be.",
        lambda S, y: S[y],
    ),
    Mistake(
        "pick_indices_swapped",
        "It takes row y[i] and column i, which is the wrong way round. Look at the order of the two indices.",
        lambda S, y: S[y, np.arange(len(y))],
    ),
    Mistake(
        "pick_flat_positions",
        "All the entries come from the first row. np.take with no axis reads S as one long vector. Look at how each "
        "row gets its turn.",
        lambda S, y: S.take(y),
    ),
    Mistake(
        "pick_extra_axis",
        "The numbers are right, but they form a column (N, 1), which would broadcast against a vector into (N, N). "
        "Look at the shape of your result.",
        lambda S, y: arrays.pick_per_row(S, y)[:, None],
    ),
]

PICK_PER_ROW = Exercise(
    id="pick_per_row",
    title="One entry from each row",
    reference=arrays.pick_per_row,
    takes={"S": "N C", "y": "N < C"},
    returns="picked",
    checks=usual_checks("one entry from each row", _draw, axes=2, loops=False),
    mistakes=_MISTAKES,
    hints=[
        "For the example, write down the (row, column) of each entry that you want. What do the rows look like as an "
        "array?",
        "Index with two arrays of length N: np.arange gives the rows, and y the columns.",
    ],
)
