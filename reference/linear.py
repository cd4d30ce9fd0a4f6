"""The linear classifier, seen three ways: as a matrix product, as templates, and as hyperplanes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reference._types import ArrayLike, Floats, Ints, floats, ints


def linear_scores(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> Floats:
    """One score per sample and class, X @ W + b. X (N, D), W (D, C), b (C,) -> (N, C)."""
    return floats(X) @ floats(W) + floats(b)


def linear_predict(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> Ints:
    """The class with the highest score, the smaller one at a tie. X (N, D), W (D, C), b (C,) -> (N,)."""
    return ints(linear_scores(X, W, b).argmax(axis=1))


def bias_trick(X: ArrayLike, W: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    """X1 (N, D + 1) with a last column of ones, W1 (D + 1, C) with b as its last row: X1 @ W1 = X @ W + b."""
    X = floats(X)
    return np.column_stack([X, np.ones(len(X))]), np.vstack([floats(W), floats(b)])


def weight_templates(W: ArrayLike, image_shape: Sequence[int]) -> Floats:
    """Each class's weights as the image that they match best. W (D, C) -> (C, *image_shape)."""
    columns = floats(W).T.copy()
    return columns.reshape(len(columns), *image_shape)


def decision_boundary(W: ArrayLike, b: ArrayLike, i: int, j: int) -> tuple[Floats, float]:
    """The hyperplane w . x + c = s_i - s_j = 0, where classes i and j tie. W (D, C), b (C,) -> w (D,), c."""
    W, b = floats(W), floats(b)
    return W[:, i] - W[:, j], float(b[i] - b[j])
