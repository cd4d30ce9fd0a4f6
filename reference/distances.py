"""Distances between every row of one matrix and every row of another."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, floats


def l1_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Manhattan distances sum_d |a_d - b_d|. A (M, D), B (N, D) -> (M, N)."""
    A, B = floats(A), floats(B)
    return floats([np.abs(B - a).sum(axis=1) for a in A])


def l2_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Euclidean distances sqrt(sum_d (a_d - b_d)^2). A (M, D), B (N, D) -> (M, N)."""
    A, B = floats(A), floats(B)
    return np.sqrt(floats([((B - a) ** 2).sum(axis=1) for a in A]))
