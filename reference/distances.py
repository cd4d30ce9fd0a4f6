"""Distances between every row of one matrix and every row of another.

Each definition is one line, and small inputs get just that line. On real images its (M, N, D) array of
differences would take a hundred gigabytes, so those go block by block through an identity that avoids it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from reference._types import ArrayLike, Floats, floats

_Rows: TypeAlias = np.ndarray[Any, np.dtype[Any]]  # a matrix still in the type that it came in

_CACHE = 2**15  # how many float64 values stay in the processor's cache while we work on them


def l1_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Manhattan distances sum_d |a_d - b_d|. A (M, D), B (N, D) -> (M, N)."""
    A, B = _matrices(A, B)
    if len(A) * B.size <= _CACHE:
        return _l1_by_definition(A, B)
    if (pixels_A := _as_pixels(A)) is not None and (pixels_B := _as_pixels(B)) is not None:
        return _in_blocks(_l1_of_pixels, pixels_A, pixels_B, 2**22, 8 * _CACHE)
    return _in_blocks(_l1_by_definition, A, B, _CACHE // len(B), _CACHE)


def l2_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Euclidean distances sqrt(sum_d (a_d - b_d)^2). A (M, D), B (N, D) -> (M, N)."""
    A, B = _matrices(A, B)
    if len(A) * B.size <= _CACHE:
        return _l2_by_definition(A, B)
    return _in_blocks(_l2_by_expansion, A, B, 2**22, 2**21)


def _l1_by_definition(A: _Rows, B: _Rows) -> Floats:
    return floats(np.abs(floats(A)[:, None] - floats(B)).sum(axis=2))


def _l2_by_definition(A: _Rows, B: _Rows) -> Floats:
    return floats(np.sqrt(np.square(floats(A)[:, None] - floats(B)).sum(axis=2)))


def _l1_of_pixels(A: _Rows, B: _Rows) -> Floats:
    """|a - b| = a + b - 2 min(a, b). A minimum cannot wrap around, so pixels stay one byte each."""
    total = np.min_scalar_type(255 * A.shape[1])  # the narrowest type that holds a row's sum is the fastest
    overlap = floats([np.minimum(a, B).sum(axis=1, dtype=total) for a in A])
    return floats(A.sum(axis=1, dtype=total))[:, None] + floats(B.sum(axis=1, dtype=total)) - 2 * overlap


def _l2_by_expansion(A: _Rows, B: _Rows) -> Floats:
    """|a - b|^2 = |a|^2 + |b|^2 - 2 a.b, which makes all of the work one matrix product."""
    # The subtraction cancels digits when points are much nearer to each other than to the origin. So put the
    # origin on one of the points: unlike their mean, that keeps whole numbers whole and their ties exact.
    with np.errstate(over="ignore", invalid="ignore"):
        P, Q = np.subtract(A, B[0], dtype=np.float64), np.subtract(B, B[0], dtype=np.float64)
        lengths = np.einsum("md,md->m", P, P)[:, None] + np.einsum("nd,nd->n", Q, Q)
        squares = lengths - 2 * (P @ Q.T)
        out = floats(np.sqrt(squares))
    # The few pairs that still lost over three digits, such as duplicates, are measured again directly.
    inexact = ~(squares > 1e-3 * lengths)
    for i in np.flatnonzero(inexact.any(axis=1)):
        out[i, inexact[i]] = _l2_by_definition(A[i : i + 1], B[inexact[i]])[0]
    return out


def _in_blocks(f: Callable[[_Rows, _Rows], Floats], A: _Rows, B: _Rows, size_A: int, size_B: int) -> Floats:
    """f(A, B), put together from blocks of A and of B that hold about so many values each."""
    m, n = (min(max(size // A.shape[1], 1), 2048) for size in (size_A, size_B))
    out = np.empty((len(A), len(B)))
    for j in range(0, len(B), n):
        for i in range(0, len(A), m):
            out[i : i + m, j : j + n] = f(A[i : i + m], B[j : j + n])
    return out


def _as_pixels(X: _Rows) -> _Rows | None:
    """X as uint8 if that loses nothing, as when an image was only cast to floats."""
    if X.dtype == np.uint8:
        return X
    with np.errstate(invalid="ignore"):
        pixels = X.astype(np.uint8)
    return pixels if np.array_equal(pixels, X) else None


def _matrices(A: ArrayLike, B: ArrayLike) -> tuple[_Rows, _Rows]:
    A, B = np.asarray(A), np.asarray(B)
    if A.ndim != 2 or B.ndim != 2 or A.shape[1] != B.shape[1]:
        raise ValueError(f"expected shapes (M, D) and (N, D), got {A.shape} and {B.shape}")
    return A, B
