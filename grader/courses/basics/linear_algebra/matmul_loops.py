"""The student multiplies two matrices without a library's product."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from grader.authoring import (
    Array,
    Avoids,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    long_shapes,
    shapes,
    show,
    sizes,
    unchanged,
)
from grader.courses.common.by_hand import sum_of_products
from grader.courses.common.inputs import PAST_A_BYTE, extreme_numbers, mixed_signs, probing_check, square_arrays
from reference import linear_algebra

_LIBRARY_PRODUCTS = """
    @ dot matmul einsum tensordot inner outer vdot vecdot matvec vecmat multi_dot sumprod matrix asmatrix mat
    __matmul__ __rmatmul__ __imatmul__ imatmul kron correlate convolve dgemm dgemv ddot dger get_blas_funcs
    csr_matrix csc_matrix coo_matrix bsr_matrix lil_matrix dok_matrix dia_matrix bmat matrix_power khatri_rao
    aslinearoperator LinearOperator sgemm sgemv sdot cov polymul lfilter
    convolve1d convolve2d correlate1d correlate2d fftconvolve oaconvolve
"""


def _factors(rng: Rng) -> Inputs:
    for M, K, N in shapes(rng, 3):
        yield mixed_signs(rng, M, K), mixed_signs(rng, K, N)


def _thin_factors(rng: Rng) -> Inputs:
    M, K, N = sizes(rng, 3)
    for m, k, n in ((1, K, N), (M, 1, N), (M, K, 1), (1, K, 1)):
        yield mixed_signs(rng, m, k), mixed_signs(rng, k, n)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 2, 4), mixed_signs(rng, 4, 3)), (1, 0), (0, 1))
    yield from square_arrays(rng, "M K", "K N")
    for M, K, N in (*long_shapes(3, PAST_A_BYTE), (17, 18, 19)):
        yield mixed_signs(rng, M, K), mixed_signs(rng, K, N)


def _model(
    A: Array,
    B: Array,
    *,
    pair: Callable[[Array, Array], Array] = np.multiply,
    combine: Callable[[Array], Array] = lambda terms: terms.sum(axis=2),
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    return finish(combine(pair(A[:, None], B.T[None])))  # terms[i, j, k] comes from A[i, k] and B[k, j]


def _working(A: Array, B: Array) -> Iterator[str]:
    for i, j in np.ndindex(len(A), B.shape[1]):
        yield f"P[{i}, {j}] = {sum_of_products(A[i], B[:, j])} = {show(A[i] @ B[:, j])}"


MATMUL_ELEMENTWISE = Mistake(
    "matmul_elementwise",
    "It multiplies entries at the same position, as A * B does. In a matrix product, each entry comes from "
    "a whole row of A and a whole column of B. Look at the sum in the formula.",
    lambda A, B: A * B,
    by_hand="That multiplies entry by entry. Each entry is a row times a column.",
    drill="two_products",
)

MATMUL_INNER_SIZE = Mistake(
    "matmul_inner_size",
    "The sum has M or N terms where it should have K, which works only when those sizes happen to be equal. "
    "Look at which size the two matrices share, and at the range of your innermost loop.",
    {"combine": lambda terms: terms[:, :, np.arange(terms.shape[0])].sum(axis=2)},
    {"combine": lambda terms: terms[:, :, np.arange(terms.shape[1])].sum(axis=2)},
    by_hand="The inner size is summed over and disappears. The outer sizes remain.",
)

MATMUL_ORDER_REVERSED = Mistake(
    "matmul_order_reversed",
    "It calculates B times A. Unlike with numbers, the order matters. Look at which matrix gives the rows "
    "and which gives the columns.",
    lambda A, B: B @ A,
    by_hand="The factors are the other way round, and the order of a matrix product matters.",
)

MATMUL_TRANSPOSED = Mistake(
    "matmul_transposed",
    "The result has its rows and columns exchanged: it should have a row for each row of A. Look at the "
    "order of the indices where you store an entry.",
    {"finish": np.transpose},
    by_hand="Rows and columns are exchanged: row $i$ and column $j$ give entry $(i, j)$.",
)

_MISTAKES = [
    MATMUL_ELEMENTWISE,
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
    MATMUL_INNER_SIZE,
    Mistake(
        "matmul_indices_swapped",
        "It pairs rows with rows, or columns with columns, where a row of A should meet a column of B. The first "
        "index picks the row. Look at the order of the indices in each factor.",
        lambda A, B: A @ B[np.arange(B.shape[1])][:, np.arange(len(B))].T,
        lambda A, B: A[np.arange(A.shape[1])][:, np.arange(len(A))].T @ B,
        lambda A, B: A @ B.T,
    ),
    MATMUL_ORDER_REVERSED,
    MATMUL_TRANSPOSED,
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
]

MATMUL_LOOPS = Exercise(
    id="matmul_loops",
    title="The matrix product, by hand",
    reference=linear_algebra.matmul,
    takes={"A": "M K", "B": "K N"},
    returns="P",
    checks=[
        Check("products", 2, _factors),
        Check("one row or one column", 1, _thin_factors),
        probing_check(_extremes),
        Avoids(5, _LIBRARY_PRODUCTS.split(), "calls no library product"),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"P": _working},
    hints=[
        "Start with one entry. Which row of A and which column of B make P[i, j], and how?",
        "Read M and K from A.shape, and N from B.shape. np.zeros((M, N)) gives you a result to fill in.",
        "Use three loops, one inside the other: i over M, j over N, k over K. The innermost adds one product to "
        "P[i, j], and k is the index that its two factors share.",
    ],
)
