"""Vectors and matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Avoids, Chapter, Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._by_hand import mixed, products, squares, unchanged
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from grader.courses.basics._norms import FROBENIUS_NORM, VECTOR_NORM
from reference import linear_algebra


def _angles(rng: Rng) -> Inputs:
    """Acute and obtuse angles, between vectors both longer and shorter than 1."""
    for D, cosine, lengths in ((2, 0.6, (5, 2)), (3, -0.4, (2, 7)), (6, 0.25, (0.4, 0.7)), (11, -0.8, (90, 3))):
        along, across = np.linalg.qr(rng.normal(size=(D, 2)))[0].T
        angle = np.arccos(cosine + rng.uniform(-0.05, 0.05))
        length_a, length_b = lengths * rng.uniform(0.9, 1.1, size=2)
        yield length_a * along, length_b * (np.cos(angle) * along + np.sin(angle) * across)


def _special_angles(rng: Rng) -> Inputs:
    a = mixed(rng, 4)
    yield a, rng.uniform(2, 3) * a
    yield a, -rng.uniform(0.3, 0.6) * a
    p, q = sizes(rng, 2)  # whole numbers, so that the products cancel exactly
    yield np.array([p, 0.0, q]), np.array([-2.0 * q, 1, 2 * p])
    yield mixed(rng, 1), -mixed(rng, 1)


def _cosine_model(
    a: Array,
    b: Array,
    *,
    dot: Callable[[Array, Array], Any] = np.dot,
    length: Callable[[Array], Any] = np.linalg.norm,
    scale: Callable[[Any, Any, Any], Any] = lambda dot, length_a, length_b: dot / (length_a * length_b),
    finish: Callable[[Any], Any] = unchanged,
) -> Any:
    return finish(scale(dot(a, b), length(a), length(b)))


def _cosine_working(a: Array, b: Array) -> Iterator[str]:
    length_a, length_b = show(np.linalg.norm(a)), show(np.linalg.norm(b))
    yield f"a · b = {products(a, b)} = {show(a @ b)}"
    yield f"|a| = sqrt({squares(a)}) = {length_a}"
    yield f"|b| = sqrt({squares(b)}) = {length_b}"
    yield f"cosine = {show(a @ b)} / ({length_a} · {length_b}) = {show(linear_algebra.cosine_alignment(a, b))}"


COSINE_ALIGNMENT = Exercise(
    id="cosine_alignment",
    title="How far two vectors point the same way",
    reference=linear_algebra.cosine_alignment,
    takes={"a": "D", "b": "D"},
    returns="cosine",
    valid=lambda a, b: bool(a.any() and b.any()),
    checks=[
        Check("acute and obtuse angles", 6, _angles),
        Check("parallel, opposite and orthogonal vectors", 3, _special_angles),
        KeepsArguments(),
    ],
    model=_cosine_model,
    mistakes=[
        Mistake(
            "cosine_not_normalized",
            "It returns the dot product itself, which grows when either vector gets longer, though the angle stays "
            "the same. Look at the denominator of the formula.",
            {"scale": lambda dot, length_a, length_b: dot},
        ),
        Mistake(
            "cosine_missing_brackets",
            "It divides by one length and multiplies by the other. Python reads p / q * r as (p / q) * r. Look at "
            "the brackets in your denominator.",
            {"scale": lambda dot, length_a, length_b: dot / length_a * length_b},
            {"scale": lambda dot, length_a, length_b: dot / length_b * length_a},
        ),
        Mistake(
            "cosine_one_length",
            "Only one vector's length is divided out, so stretching the other changes the result. Look at which "
            "vector each length in your denominator belongs to.",
            {"scale": lambda dot, length_a, length_b: dot / length_a},
            {"scale": lambda dot, length_a, length_b: dot / length_b},
            {"scale": lambda dot, length_a, length_b: dot / length_a**2},
            {"scale": lambda dot, length_a, length_b: dot / length_b**2},
        ),
        Mistake(
            "cosine_lengths_added",
            "The two lengths are added. Doubling one vector doubles the dot product, so it has to double the "
            "denominator too. Look at how the lengths combine.",
            {"scale": lambda dot, length_a, length_b: dot / (length_a + length_b)},
        ),
        Mistake(
            "norm_no_sqrt",
            "It divides by the squared lengths, so longer vectors seem less aligned. Look at the last step of "
            "finding each length.",
            {"length": lambda x: x @ x},
        ),
        Mistake(
            "cosine_wrong_length",
            "What it divides by is not the Euclidean length, but the number of entries or the sum of their absolute "
            "values. The bars in |a| mean the length that vector_norm finds. Look at how you measure each vector.",
            {"length": len},
            {"length": lambda x: np.abs(x).sum()},
        ),
        Mistake(
            "dot_not_summed",
            "It returns a vector, because a * b multiplies entry by entry and stops there. A dot product is a single "
            "number. Look at what still has to happen to those products.",
            {"dot": np.multiply},
        ),
        Mistake(
            "dot_of_sums",
            "Each vector is added up before the two are multiplied, which pairs every entry with every other. A dot "
            "product pairs entries at the same position. Look at the order of product and sum.",
            {"dot": lambda a, b: a.sum() * b.sum()},
        ),
        Mistake(
            "cosine_sign_lost",
            "The result is never negative, so vectors that point in opposite directions cannot be told from others. "
            "Look for an absolute value, or a bound at 0.",
            {"finish": np.abs},
            {"finish": lambda cosine: np.maximum(cosine, 0)},
        ),
        Mistake(
            "cosine_converted",
            "It finds the cosine and then turns it into something else: the angle, the distance 1 - cosine, or the "
            "cosine of the cosine. The quotient in the formula is already the answer. Look at your last step.",
            {"finish": lambda cosine: np.arccos(np.clip(cosine, -1, 1))},
            {"finish": lambda cosine: 1 - cosine},
            {"finish": np.cos},
        ),
    ],
    working={"cosine": _cosine_working},
    hints=[
        "The formula needs three numbers. Which of them can you already calculate?",
        "The dot product multiplies entries at the same position and adds up the results. You may call your own "
        "vector_norm for the two lengths.",
        "np.sum(a * b) is the dot product. Divide it by the product of both lengths, and put that product in brackets.",
    ],
)


def _factors(rng: Rng) -> Inputs:
    for M, K, N in shapes(rng, 3):
        yield mixed(rng, M, K), mixed(rng, K, N)


def _thin_factors(rng: Rng) -> Inputs:
    M, K, N = sizes(rng, 3)
    for m, k, n in ((1, K, N), (M, 1, N), (M, K, 1), (1, K, 1)):
        yield mixed(rng, m, k), mixed(rng, k, n)


def _product_model(
    A: Array,
    B: Array,
    *,
    pair: Callable[[Array, Array], Array] = np.multiply,
    combine: Callable[[Array], Array] = lambda terms: terms.sum(axis=2),
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    return finish(combine(pair(A[:, None], B.T[None])))  # terms[i, j, k] comes from A[i, k] and B[k, j]


def _product_working(A: Array, B: Array) -> Iterator[str]:
    for i, j in np.ndindex(len(A), B.shape[1]):
        yield f"P[{i}, {j}] = {products(A[i], B[:, j])} = {show(A[i] @ B[:, j])}"


_LIBRARY_PRODUCTS = """
    @ dot matmul einsum tensordot inner outer vdot vecdot matvec vecmat multi_dot sumprod matrix asmatrix mat
    __matmul__ __rmatmul__
"""

MATMUL_LOOPS = Exercise(
    id="matmul_loops",
    title="The matrix product, by hand",
    reference=linear_algebra.matmul,
    takes={"A": "M K", "B": "K N"},
    returns="P",
    checks=[
        Check("products", 3, _factors),
        Check("one row or one column", 1, _thin_factors),
        Avoids(5, _LIBRARY_PRODUCTS.split(), "calls no library product"),
        KeepsArguments(),
    ],
    model=_product_model,
    mistakes=[
        Mistake(
            "matmul_elementwise",
            "It multiplies entries at the same position, as A * B does. In a matrix product, each entry comes from "
            "a whole row of A and a whole column of B. Look at the sum in the formula.",
            lambda A, B: A * B,
        ),
        Mistake(
            "matmul_last_term_only",
            "Each entry holds only the last of its K products: each one replaces the total instead of joining it. "
            "Look at the assignment in your innermost loop, and at where the total is set to 0.",
            {"combine": lambda terms: terms[:, :, -1]},
        ),
        Mistake(
            "matmul_total_not_reset",
            "Each entry also holds the entries before it, because the running total is carried over. Look at which "
            "loop the line that sets it to 0 is in.",
            {"finish": lambda P: P.cumsum(axis=1)},
            {"finish": lambda P: P.cumsum().reshape(P.shape)},
        ),
        Mistake(
            "matmul_term_skipped",
            "One of the K products is missing from every entry. range(K) already runs from 0 to K - 1. Look at the "
            "ends of your innermost loop.",
            {"combine": lambda terms: terms[:, :, 1:].sum(axis=2)},
            {"combine": lambda terms: terms[:, :, :-1].sum(axis=2)},
        ),
        Mistake(
            "matmul_inner_size",
            "The sum has M or N terms where it should have K, which works only when those sizes happen to be equal. "
            "Look at which size the two matrices share, and at the range of your innermost loop.",
            {"combine": lambda terms: terms[:, :, np.arange(terms.shape[0])].sum(axis=2)},
            {"combine": lambda terms: terms[:, :, np.arange(terms.shape[1])].sum(axis=2)},
        ),
        Mistake(
            "matmul_indices_swapped",
            "It pairs rows with rows, or columns with columns, where a row of A should meet a column of B. The first "
            "index picks the row. Look at the order of the indices in each factor.",
            lambda A, B: A @ B[np.arange(B.shape[1])][:, np.arange(len(B))].T,
            lambda A, B: A[np.arange(A.shape[1])][:, np.arange(len(A))].T @ B,
            lambda A, B: A @ B.T,
        ),
        Mistake(
            "matmul_order_reversed",
            "It calculates B times A. Unlike with numbers, the order matters. Look at which matrix gives the rows "
            "and which gives the columns.",
            lambda A, B: B @ A,
        ),
        Mistake(
            "matmul_transposed",
            "The result has its rows and columns exchanged: it should have a row for each row of A. Look at the "
            "order of the indices where you store an entry.",
            {"finish": np.transpose},
        ),
        Mistake(
            "matmul_terms_added",
            "The entries of A and B are added to each other where they should be multiplied. Look at the operator "
            "between them.",
            {"pair": np.add},
        ),
        Mistake(
            "matmul_shared_rows",
            "All rows of the result are the same, because they are one list: [[0] * N] * M repeats that list and "
            "does not copy it. Look at how you make the empty result.",
            {"finish": lambda P: np.tile(P.sum(axis=0), (len(P), 1))},
            {"finish": lambda P: np.tile(P[-1], (len(P), 1))},
        ),
    ],
    working={"P": _product_working},
    hints=[
        "Start with one entry. Which row of A and which column of B make P[i, j], and how?",
        "Read M and K from A.shape, and N from B.shape. np.zeros((M, N)) gives you a result to fill in.",
        "Use three loops, one inside the other: i over M, j over N, k over K. The innermost adds one product to "
        "P[i, j], and k is the index that its two factors share.",
    ],
)

CHAPTER = Chapter(
    "linear_algebra.py", "Vectors and matrices", [VECTOR_NORM, FROBENIUS_NORM, COSINE_ALIGNMENT, MATMUL_LOOPS]
)
