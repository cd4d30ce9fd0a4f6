"""The student sums along one axis and averages along the other."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import Array, Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, D: int) -> Case:
    return (distinct(rng, N, D),)


def _model(
    X: Array,
    *,
    sums: Callable[[Array], Array] = lambda X: X.sum(1),
    means: Callable[[Array], Array] = lambda X: X.mean(0),
) -> tuple[Array, Array]:
    return sums(X), means(X)


_MISTAKES = [
    Mistake(
        "sums_wrong_axis",
        "It sums each column, not each row. The axis that you name is the one that disappears. Look at which length "
        "has to be left.",
        {"sums": lambda X: X.sum(0)},
    ),
    Mistake(
        "means_wrong_axis",
        "It averages each row, not each column. The axis that you name is the one that disappears. Look at which "
        "length has to be left.",
        {"means": lambda X: X.mean(1)},
    ),
    Mistake(
        "sums_means_no_axis",
        "One number stands for the whole matrix. Look at what sum and mean do when they have no axis.",
        {"sums": np.sum},
        {"means": np.mean},
        {"sums": np.sum, "means": np.mean},
    ),
    Mistake(
        "means_wrong_count",
        "The columns' sums are not divided by the number of values in a column. Look at what you divide by, if "
        "anything.",
        {"means": lambda X: X.sum(0) / X.shape[1]},
        {"means": lambda X: X.sum(0) / X.size},
        {"means": lambda X: X.sum(0)},
    ),
    Mistake(
        "sums_means_extra_axis",
        "The numbers are right, but they come as a matrix with one row or one column, and not as a vector. Look at "
        "keepdims.",
        {"sums": lambda X: X.sum(1, keepdims=True)},
        {"means": lambda X: X.mean(0, keepdims=True)},
        {"sums": lambda X: X.sum(1, keepdims=True), "means": lambda X: X.mean(0, keepdims=True)},
    ),
]

SUMS_AND_MEANS = Exercise(
    id="sums_and_means",
    title="Sum and average along an axis",
    reference=arrays.sums_and_means,
    takes={"X": "N D"},
    returns=("sums", "means"),
    checks=usual_checks({"sums": "the rows' sums", "means": "the columns' means"}, _draw, axes=2, loops=False),
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "X is (N, D), and sums is (N,). Which axis has to disappear?",
        "The axis of length N has the number 0, and that of length D has the number 1. Name the one that you want to "
        "be rid of.",
    ],
)
