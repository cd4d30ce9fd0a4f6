"""Nearest neighbours: remember the training set, and let the closest samples vote."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, Ints, floats, ints
from reference.distances import l1_distances, l2_distances

_METRICS = {"l1": l1_distances, "l2": l2_distances}
_BLOCK = 2**23  # how many distances a classifier holds at once: 64 MB
_SHORT_ROW = 100  # Rows up to this length are quickest sorted whole, all at once.


def nearest_neighbor(dists: ArrayLike, y_train: ArrayLike) -> Ints:
    """The label of the nearest training sample, the earlier one at a tie. dists (M, N), (N,) -> (M,)."""
    return ints(ints(y_train)[floats(dists).argmin(axis=1)])


def knn_predict(dists: ArrayLike, y_train: ArrayLike, k: int) -> Ints:
    """The commonest label among the k nearest. dists (M, N), y_train (N,) -> (M,).

    At equal distances the earlier sample is nearer, and a tied vote goes to the smaller label.
    """
    if k < 1:
        raise ValueError(f"k must be at least 1, got {k}")
    dists, y_train = floats(dists), ints(y_train)
    if len(y_train) <= _SHORT_ROW:
        nearest = np.argsort(dists, kind="stable")[..., :k]
    else:
        nearest = ints([_nearest(row, k) for row in dists])
    return ints([np.bincount(y_train[voters]).argmax() for voters in nearest])


def knn_classify(X_train: ArrayLike, y_train: ArrayLike, X_test: ArrayLike, k: int, metric: str = "l2") -> Ints:
    """kNN from raw data, by the metric "l1" or "l2". X_train (N, D), y_train (N,), X_test (M, D) -> (M,)."""
    return KNearestNeighbors(k, metric).train(X_train, y_train).predict(X_test)


class KNearestNeighbors:
    """Training is O(1) and each prediction O(ND), the opposite of what an application wants.

    >>> KNearestNeighbors(k=1).train([[0, 0], [9, 9]], [0, 1]).predict([[8, 7]])
    array([1])
    """

    def __init__(self, k: int = 1, metric: str = "l2") -> None:
        if metric not in _METRICS:
            raise ValueError(f'metric must be "l1" or "l2", got {metric!r}')
        self.k, self.metric = k, metric
        self._X, self._y = np.empty((0, 0)), ints([])

    def train(self, X: ArrayLike, y: ArrayLike) -> KNearestNeighbors:
        """Remember the samples, without even copying them. X (N, D), y (N,)."""
        X, y = np.asarray(X), ints(y)
        if len(X) != len(y):
            raise ValueError(f"got {len(X)} samples but {len(y)} labels")
        self._X, self._y = X, y
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """Compare each sample with the whole training set, a block of samples at a time. (M, D) -> (M,)."""
        if len(self._X) == 0:
            raise ValueError("train the classifier before predicting")
        X, distances = np.asarray(X), _METRICS[self.metric]
        rows = max(_BLOCK // len(self._X), 1)
        labels = np.empty(len(X), dtype=np.int64)
        for i in range(0, len(X), rows):
            labels[i : i + rows] = knn_predict(distances(X[i : i + rows], self._X), self._y, self.k)
        return labels


def _nearest(row: Floats, k: int) -> Ints:
    """The first k of a stable argsort, sorting only the samples that are no farther than the k-th."""
    last = min(k, len(row)) - 1
    candidates = np.flatnonzero(~(row > np.partition(row, last)[last]))
    return ints(candidates[np.argsort(row[candidates], kind="stable")[:k]])
