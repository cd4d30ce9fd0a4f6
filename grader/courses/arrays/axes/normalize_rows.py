"""The student divides each row by its own sum."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, D: int) -> Case:
    return (np.abs(distinct(rng, N, D)),)


def _rows_of_other_sizes(rng: Rng) -> Inputs:
    (X,) = _draw(rng, 3, 4)
    yield (X * [[1e-150], [1], [1e150]],)
    yield (1.0002 * X / X.sum(axis=1, keepdims=True),)


_MISTAKES = [
    Mistake(
        "normalize_no_keepdims",
        "The rows' sums have shape (N,), and broadcasting lines that up with the last axis. So column j is divided by "
        "the sum of row j, if it fits at all. Look at what shape the sums need.",
        lambda X: X / X.sum(axis=1),
    ),
    Mistake(
        "normalize_wrong_axis",
        "It divides by the sums of the columns. The axis that you name is the one that is added up. Look at which "
        "that should be.",
        lambda X: X / X.sum(axis=0),
        lambda X: X / X.sum(axis=0)[:, None],
    ),
    Mistake(
        "normalize_no_axis",
        "The whole matrix adds up to 1, where each row should. Look at what sum does when it has no axis.",
        lambda X: X / X.sum(),
    ),
    Mistake(
        "normalize_wrong_size",
        "Each row is divided by its norm, its mean or its largest value, so it does not add up to 1. Look at what "
        "you divide by.",
        lambda X: X / np.linalg.norm(X, axis=1, keepdims=True),
        lambda X: X / np.mean(X, axis=1, keepdims=True),
        lambda X: X / np.max(X, axis=1, keepdims=True),
    ),
]

NORMALIZE_ROWS = Exercise(
    id="normalize_rows",
    title="Keep an axis for broadcasting",
    reference=arrays.normalize_rows,
    takes={"X": "N D"},
    returns="P",
    valid=lambda X: bool(X.min() > 0),
    checks=usual_checks("rows that add up to 1", _draw, axes=2, loops=False, extremes=_rows_of_other_sizes),
    mistakes=_MISTAKES,
    hints=[
        "Write the shape of X above that of the rows' sums, lined up on the right. Which lengths meet?",
        "The sums have to be a column, (N, 1). keepdims=True leaves them so.",
    ],
)
