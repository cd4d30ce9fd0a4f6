"""The moves of NumPy that every other chapter relies on: shapes, axes, broadcasting and indexing."""

from __future__ import annotations

import numpy as np

from reference._types import Floats, Ints, floats, ints


def samples_and_features(X: Floats) -> tuple[int, int]:
    """The number of samples, and of values in each. X (N, d1, ..., dk)."""
    return len(X), X[0].size


def pixel_difference(a: Floats, b: Floats) -> Floats:
    """a - b, in a type that can go below 0. a (H, W), b (H, W)."""
    return floats(a) - floats(b)


def shares(counts: Ints) -> Floats:
    """Each count divided by their total. (C,) -> (C,)."""
    return floats(counts / counts.sum())


def as_rows(values: Floats, width: int) -> Floats:
    """The values in reading order, `width` to a row. (N * width,) -> (N, width)."""
    return values.reshape(-1, width).copy()


def channels_first(image: Floats) -> Floats:
    """One plane for each channel. (H, W, C) -> (C, H, W)."""
    return image.transpose(2, 0, 1).copy()


def append_column(X: Floats, v: Floats) -> Floats:
    """X with v as a last column. X (N, D), v (N,) -> (N, D + 1)."""
    return np.column_stack([X, v])


def sums_and_means(X: Floats) -> tuple[Floats, Floats]:
    """The sum of each row and the mean of each column. (N, D) -> (N,), (D,)."""
    return floats(X.sum(axis=1)), floats(X.mean(axis=0))


def best_columns(S: Floats) -> Ints:
    """The column of each row's largest value, the first at a tie. (N, C) -> (N,)."""
    return ints(S.argmax(axis=1))


def normalize_rows(X: Floats) -> Floats:
    """Each row divided by its sum. (N, D) -> (N, D)."""
    return floats(X / X.sum(axis=1, keepdims=True))


def scale_and_shift(X: Floats, scale: Floats, shift: Floats) -> Floats:
    """X_ij scale_i + shift_j. X (N, D), scale (N,), shift (D,) -> (N, D)."""
    return X * scale[:, None] + shift


def pairwise_differences(A: Floats, B: Floats) -> Floats:
    """Each row of A minus each row of B. A (M, D), B (N, D) -> (M, N, D)."""
    return A[:, None] - B


def two_products(A: Floats, B: Floats) -> tuple[Floats, Floats]:
    """The product entry by entry, and the dot products of all pairs of rows. (N, D), (N, D) -> (N, D), (N, N)."""
    return A * B, A @ B.T


def crop(image: Floats, top: int, left: int, height: int, width: int) -> Floats:
    """The rectangle whose first entry is image[top, left]. (H, W) -> (height, width)."""
    return image[top : top + height, left : left + width].copy()


def values_between(x: Floats, low: float, high: float) -> Floats:
    """The values from low to high, both included, in their order. (N,) -> (K,)."""
    return floats(x[(low <= x) & (x <= high)])


def pick_per_row(S: Floats, y: Ints) -> Floats:
    """Entry y_i of each row i. S (N, C), y (N,) -> (N,)."""
    return floats(S[np.arange(len(S)), y])


def one_hot(y: Ints, C: int) -> Floats:
    """Row i is 1 in column y_i, and 0 elsewhere. (N,) -> (N, C)."""
    return floats(y[:, None] == np.arange(C))


def swap_rows(X: Floats, i: int, j: int) -> Floats:
    """A copy with rows i and j exchanged. (N, D) -> (N, D)."""
    swapped = X.copy()
    swapped[[i, j]] = X[[j, i]]
    return swapped


def sums_by_label(x: Floats, y: Ints, C: int) -> Floats:
    """The sum of the values of each label. x (N,), y (N,) -> (C,)."""
    return floats(np.bincount(y, weights=x, minlength=C))


def total_rise(x: Floats) -> float:
    """The sum of the steps x_{i+1} - x_i that go up. x (N,)."""
    return float(np.maximum(0, np.diff(x)).sum())
