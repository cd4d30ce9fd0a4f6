"""Nearest neighbours: remember the training set, and let the closest samples vote."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Ints, floats, ints


def knn_predict(dists: ArrayLike, y_train: ArrayLike, k: int) -> Ints:
    """The commonest label among the k nearest. dists (M, N), y_train (N,) -> (M,)."""
    nearest = np.argsort(floats(dists), axis=1, kind="stable")[:, :k]
    return ints([np.bincount(votes).argmax() for votes in ints(y_train)[nearest]])
