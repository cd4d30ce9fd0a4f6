"""The student tells the product entry by entry from the matrix product."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import Array, Exercise, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, D: int) -> Case:
    N = min(N, 521)  # The result grows with its square.
    return distinct(rng, N, D), distinct(rng, N, D)


def _model(
    A: Array,
    B: Array,
    *,
    entries: Callable[[Array, Array], Array] = np.multiply,
    dots: Callable[[Array, Array], Array] = lambda A, B: A @ B.T,
) -> tuple[Array, Array]:
    return entries(A, B), dots(A, B)


_MISTAKES = [
    Mistake(
        "entries_matrix_product",
        "`entries` comes from a matrix product, which adds products up. Here each entry meets only the one at the "
        "same place. Look at the difference between * and @.",
        {"entries": np.matmul},
        {"entries": lambda A, B: A @ B.T},
    ),
    Mistake(
        "dots_not_summed",
        "`dots` is multiplied entry by entry, so nothing is added up. Look at the difference between * and @.",
        {"dots": np.multiply},
        {"dots": lambda A, B: A * B.T},
    ),
    Mistake(
        "dots_rows_with_columns",
        "@ pairs the rows of its left side with the columns of its right, so here a column is used where a row is "
        "meant. Write down both shapes: the lengths that touch have to be D.",
        {"dots": np.matmul},
        {"dots": lambda A, B: A.T @ B},
        {"dots": lambda A, B: A @ B.reshape(B.shape[::-1])},
    ),
    Mistake(
        "dots_transposed",
        "Row i of `dots` belongs to row i of B, where it should belong to row i of A. Look at the order of the "
        "factors.",
        {"dots": lambda A, B: B @ A.T},
    ),
    Mistake(
        "dots_only_matching",
        "Each row of A meets only the same row of B, which gives N dot products and not all pairs. Look for the "
        "product that pairs everything with everything.",
        {"dots": lambda A, B: (A * B).sum(axis=1)},
    ),
]

TWO_PRODUCTS = Exercise(
    id="two_products",
    title="* against @",
    reference=arrays.two_products,
    takes={"A": "N D", "B": "N D"},
    returns=("entries", "dots"),
    valid=lambda A, B: len(A) <= 2100,  # A longer probe would take gigabytes.
    checks=usual_checks({"entries": "entry by entry", "dots": "the dot products"}, _draw, axes=2, loops=False),
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "Which of the two results needs a sum, and over which length?",
        "@ sums over the last axis of its left side and the first of its right. What has to happen to B so that both "
        "are D?",
    ],
)
