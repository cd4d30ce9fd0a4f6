"""Distances, solved."""

import numpy as np


def l1_distances(A, B):
    dists = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        # B - A[i] broadcasts to (N, D), so one sum fills a whole row. A second loop over j works as well.
        dists[i] = np.abs(B - A[i]).sum(axis=1)
    return dists


def l2_distances(A, B):
    dists = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        # np.linalg.norm(B - A[i], axis=1) is the same thing.
        dists[i] = np.sqrt(((B - A[i]) ** 2).sum(axis=1))
    return dists


def l2_distances_vectorized(A, B):
    # |a - b|^2 = |a|^2 - 2 a.b + |b|^2, and only the middle term needs both sets: one matrix product.
    squares = (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)
    # For equal points, rounding can leave -1e-16, whose root would be nan.
    return np.sqrt(np.maximum(squares, 0))
