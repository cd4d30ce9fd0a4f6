"""The student writes to one entry of each row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, unchanged
from grader.courses.arrays.cases import Case, labels, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, C: int) -> Case:
    return labels(rng, N, C), C


def _absent_classes(rng: Rng) -> Inputs:
    for N, C in ((3, 4), (6, 7)):
        yield labels(rng, N, C - 2), C


def _model(
    y: Array,
    C: int,
    *,
    width: Callable[[Array, int], int] = lambda y, C: C,
    index: Callable[[Array, Array], Any] = lambda rows, y: (rows, y),
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    Y = np.zeros((len(y), width(y, C)))
    Y[index(np.arange(len(y)), y)] = 1
    return finish(Y)


_MISTAKES = [
    Mistake(
        "one_hot_whole_columns",
        "Every row gets a 1 in all the columns that y names. A `:` is not paired with y. Look at what else could "
        "stand for the rows.",
        {"index": lambda rows, y: (slice(None), y)},
    ),
    Mistake(
        "one_hot_whole_rows",
        "Whole rows are set to 1, since a lone index goes to the first axis. The labels are columns. Look at what the "
        "first index should be.",
        {"index": lambda rows, y: y},
    ),
    Mistake(
        "one_hot_written_to_copy",
        "The result is all zeros. In Y[a][b] = 1, Y[a] is a copy if a is an array, so the 1 never reaches Y. Look for "
        "two pairs of brackets.",
        {"finish": np.zeros_like},
        {"finish": np.zeros_like, "index": lambda rows, y: y},
    ),
    Mistake(
        "one_hot_width_from_labels",
        "The number of columns comes from the labels, so a class that does not occur can lose its column. Look at "
        "where C is used.",
        {"width": lambda y, C: y.max() + 1},
    ),
    Mistake(
        "one_hot_transposed",
        "Each label has a column, where it should have a row. Look at the order of N and C.",
        {"finish": np.transpose},
    ),
]

ONE_HOT = Exercise(
    id="one_hot",
    title="Labels as rows of 0 and 1",
    reference=arrays.one_hot,
    takes={"y": "N", "C": ""},
    returns="Y",
    valid=lambda y, C: bool(0 <= y.min() <= y.max() < C),
    checks=usual_checks(
        "a single 1 in each row", _draw, Check("classes that do not occur", 1, _absent_classes), axes=2, loops=False
    ),
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "Start from zeros of the right shape. Which (row, column) pairs have to become 1?",
        "The index that solved pick_per_row also works on the left of an = sign.",
    ],
)
