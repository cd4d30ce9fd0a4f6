"""Lengths, angles and products: the linear algebra that every later chapter is written in."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, floats


def dot(a: ArrayLike, b: ArrayLike) -> float:
    """sum_d a_d b_d: positive when the vectors point the same way, 0 when orthogonal. a (D,), b (D,)."""
    return float(floats(a) @ floats(b))


def vector_norm(x: ArrayLike) -> float:
    """The Euclidean length sqrt(x . x). x (D,)."""
    return float(np.sqrt(dot(x, x)))


def frobenius_norm(A: ArrayLike) -> float:
    """sqrt(sum_ij A_ij^2), the length of the matrix read as one long vector. A (M, N)."""
    return vector_norm(floats(A).ravel())


def cosine_alignment(a: ArrayLike, b: ArrayLike) -> float:
    """a . b / (|a| |b|), the cosine of the angle between them, from -1 to 1. a (D,), b (D,)."""
    lengths = vector_norm(a) * vector_norm(b)
    if lengths == 0:
        raise ValueError("a zero vector has no direction")
    return float(np.clip(dot(a, b) / lengths, -1, 1))  # rounding can overshoot by a hair


def matmul(A: ArrayLike, B: ArrayLike) -> Floats:
    """Entry (i, j) is the dot product of row i of A and column j of B. A (M, K), B (K, N) -> (M, N)."""
    return floats(A) @ floats(B)
