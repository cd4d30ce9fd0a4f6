"""The student finds the size of a matrix."""

from __future__ import annotations

import numpy as np

from grader.authoring import (
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    shapes,
    show,
    sizes,
)
from grader.courses.basics.linear_algebra import norms
from grader.courses.common.by_hand import sum_of_squares
from grader.courses.common.inputs import (
    extreme_numbers,
    large_arrays,
    mixed_signs,
    probing_check,
    square_arrays,
)
from reference import linear_algebra


def _matrices(rng: Rng) -> Inputs:
    for shape, scale in zip(shapes(rng, 2), (1, 0.02, 60, 1), strict=True):
        yield (scale * mixed_signs(rng, *shape),)
    # Random entries could come close to rank 1, where other matrix norms agree with this one.
    yield (np.abs(mixed_signs(rng, 2, 2)) * [[1, 1], [-1, 1]],)
    yield (np.abs(mixed_signs(rng, 3, 3)),)


def _thin_matrices(rng: Rng) -> Inputs:
    M, N = sizes(rng, 2, smallest=3)
    for shape in ((1, N), (M, 1), (1, 1)):
        yield (mixed_signs(rng, *shape),)
    yield (np.zeros((2, 3)),)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 2, 3),))
    yield from square_arrays(rng, "M N")
    yield from large_arrays(rng, "M N")


NORM_LENGTHS_ADDED = Mistake(
    "norm_lengths_added",
    "It adds up the lengths of the rows, or of the columns. Lengths do not add like that: sides of 3 and 4 "
    "give 5, not 7. Look at how many roots you take.",
    lambda A: np.linalg.norm(A, axis=1).sum(),
    lambda A: np.linalg.norm(A, axis=0).sum(),
    by_hand="That adds the rows' lengths. One root is taken, over all of the squares.",
)

_MISTAKES = [
    *norms.MISTAKES,
    Mistake(
        "norm_one_axis_only",
        "It returns a number for each column or for each row, because the sum runs along one axis only. "
        "Python's own sum does that to a matrix. Look at the shape of what your sum gives.",
        {"combine": lambda terms: terms.sum(axis=0)},
        {"combine": lambda terms: terms.sum(axis=1)},
        drill="sums_and_means",
    ),
    NORM_LENGTHS_ADDED,
    Mistake(
        "norm_matrix_product",
        "It adds up a matrix product of A with itself, which also multiplies different entries together. Each "
        "entry should be squared alone. Look at the difference between @ and *.",
        {"each": lambda A: A @ A.T},
        {"each": lambda A: A.T @ A},
        {"each": lambda A: A @ A},
    ),
    Mistake(
        "norm_spectral",
        "It returns the spectral norm: the most by which A can stretch a vector. That is what ord=2 means for "
        "a matrix, unlike for a vector. Look at the arguments of your norm function.",
        lambda A: np.linalg.norm(A, 2),
    ),
    Mistake(
        "norm_assumes_square",
        "It visits as many columns as there are rows, so it is right only for a square matrix. len(A) counts "
        "rows alone. Look at the range of each loop.",
        {"combine": lambda terms: terms[:, np.arange(len(terms))].sum()},
        drill="samples_and_features",
    ),
]

FROBENIUS_NORM = Exercise(
    id="frobenius_norm",
    title="The size of a matrix",
    reference=linear_algebra.frobenius_norm,
    takes={"A": "M N"},
    returns="norm",
    checks=[
        Check("norms", 6, _matrices),
        Check("one row, one column, or zeros", 2, _thin_matrices),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=norms.model,
    mistakes=_MISTAKES,
    working={
        "norm": lambda A: [
            f"norm = sqrt({sum_of_squares(A)}) = sqrt({show((A * A).sum())}) = {show(np.linalg.norm(A))}"
        ]
    },
    hints=[
        "If you wrote all the entries in one long row, which function of yours would give the answer?",
        "Square every entry, add up all of the squares, and take a single root at the very end.",
        "With no axis, np.sum adds up a whole matrix. Python's own sum would only add the rows to each other.",
    ],
)
