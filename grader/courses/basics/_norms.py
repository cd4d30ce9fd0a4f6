"""The length of a vector, and of a matrix."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._by_hand import mixed, squares, unchanged
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from reference import linear_algebra


def _vectors(rng: Rng) -> Inputs:
    for D, scale in ((2, 1), (3, 1), (int(rng.integers(4, 8)), 0.05), (13, 60)):
        yield (scale * mixed(rng, D),)


def _sparse_vectors(rng: Rng) -> Inputs:
    yield (mixed(rng, 1),)
    yield (np.zeros(3),)
    yield (np.insert(mixed(rng, 3), [0, 2], 0),)


def _matrices(rng: Rng) -> Inputs:
    for shape, scale in zip(shapes(rng, 2), (1, 0.02, 60, 1), strict=True):
        yield (scale * mixed(rng, *shape),)
    # Random entries could come close to rank 1, where other matrix norms agree with this one.
    yield (np.abs(mixed(rng, 2, 2)) * [[1, 1], [-1, 1]],)
    yield (np.abs(mixed(rng, 3, 3)),)


def _thin_matrices(rng: Rng) -> Inputs:
    M, N = sizes(rng, 2, smallest=3)
    for shape in ((1, N), (M, 1), (1, 1)):
        yield (mixed(rng, *shape),)
    yield (np.zeros((2, 3)),)


def _model(
    x: Array,
    *,
    each: Callable[[Array], Array] = np.square,
    combine: Callable[[Array], Any] = np.sum,
    finish: Callable[[Any], Any] = np.sqrt,
) -> Any:
    return finish(combine(each(x)))


_OF_EITHER = [
    Mistake(
        "norm_no_sqrt",
        "It returns the sum of the squares. That is not yet a length: doubling every entry quadruples it. Look at "
        "the last step of the formula.",
        {"finish": unchanged},
    ),
    Mistake(
        "norm_root_before_sum",
        "It adds up the entries' absolute values. That also happens when the root is taken of each square before "
        "they are added, which just undoes the squaring. Look at the order of sum and root.",
        {"each": np.abs, "finish": unchanged},
    ),
    Mistake(
        "norm_square_after_sum",
        "The entries are added before they are squared, so that positive and negative ones cancel. Look at which "
        "side of the sum's bracket the square is on.",
        {"each": unchanged, "finish": np.abs},
    ),
    Mistake(
        "norm_not_squared",
        "The entries go under the root without being squared. Look at what happens to each before the sum, and "
        "remember that Python writes a power as **, while * multiplies.",
        {"each": unchanged},
        {"each": np.abs},
        {"each": lambda x: 2 * x},
    ),
    Mistake(
        "norm_halved_not_rooted",
        "The sum of squares is halved where its root should be taken. Python reads s ** 1/2 as (s ** 1) / 2. Look "
        "at how you write the root.",
        {"finish": lambda total: total / 2},
    ),
    Mistake(
        "norm_mean_not_sum",
        "The squares are averaged, which gives the size of a typical entry and not the length of the whole. Look "
        "at what the formula does with them.",
        {"combine": np.mean},
    ),
    Mistake(
        "norm_not_summed",
        "It returns an array with a number for each entry, but a length is a single number. Arithmetic on an array "
        "keeps its shape: look for the step that should bring the squares together.",
        {"combine": unchanged},
    ),
    Mistake(
        "norm_one_entry_only",
        "Only one entry counts. Either each square replaces the total instead of joining it, or the function "
        "returns in the loop's first round. Look at the assignment in your loop, and at the indentation of return.",
        {"combine": lambda terms: terms.flat[-1]},
        {"combine": lambda terms: terms.flat[0]},
    ),
]

VECTOR_NORM = Exercise(
    id="vector_norm",
    title="The length of a vector",
    reference=linear_algebra.vector_norm,
    takes={"x": "D"},
    returns="length",
    checks=[
        Check("lengths", 6, _vectors),
        Check("one entry, or zeros", 3, _sparse_vectors),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=[
        *_OF_EITHER,
        Mistake(
            "norm_entries_skipped",
            "Some entries are left out of the sum. A vector may have any number of them, at positions 0 to D - 1. "
            "Look at which positions your code visits.",
            {"combine": lambda terms: terms[1:].sum()},
            {"combine": lambda terms: terms[:-1].sum()},
            {"combine": lambda terms: terms[:2].sum()},
        ),
    ],
    working={"length": lambda x: [f"length = sqrt({squares(x)}) = sqrt({show(x @ x)}) = {show(np.linalg.norm(x))}"]},
    hints=[
        "How would you find the long side of a right triangle with sides 3 and 4? More entries change nothing.",
        "There are three steps, and their order matters: square each entry, add the squares, take the root.",
        "x ** 2 squares every entry at once, np.sum turns an array into one number, and np.sqrt is the root.",
    ],
)

FROBENIUS_NORM = Exercise(
    id="frobenius_norm",
    title="The size of a matrix",
    reference=linear_algebra.frobenius_norm,
    takes={"A": "M N"},
    returns="norm",
    checks=[
        Check("norms", 6, _matrices),
        Check("one row, one column, or zeros", 3, _thin_matrices),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=[
        *_OF_EITHER,
        Mistake(
            "norm_one_axis_only",
            "It returns a number for each column or for each row, because the sum runs along one axis only. "
            "Python's own sum does that to a matrix. Look at the shape of what your sum gives.",
            {"combine": lambda terms: terms.sum(axis=0)},
            {"combine": lambda terms: terms.sum(axis=1)},
        ),
        Mistake(
            "norm_lengths_added",
            "It adds up the lengths of the rows, or of the columns. Lengths do not add like that: sides of 3 and 4 "
            "give 5, not 7. Look at how many roots you take.",
            lambda A: np.linalg.norm(A, axis=1).sum(),
            lambda A: np.linalg.norm(A, axis=0).sum(),
        ),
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
        ),
    ],
    working={
        "norm": lambda A: [f"norm = sqrt({squares(A)}) = sqrt({show((A * A).sum())}) = {show(np.linalg.norm(A))}"]
    },
    hints=[
        "If you wrote all the entries in one long row, which function of yours would give the answer?",
        "Square every entry, add up all of the squares, and take a single root at the very end.",
        "With no axis, np.sum adds up a whole matrix. Python's own sum would only add the rows to each other.",
    ],
)
