"""Nearest neighbours, solved."""

import numpy as np
from distances import l1_distances, l2_distances


def nearest_neighbor(dists, y_train):
    # Each test point has a row, so the search runs along axis 1. argmin gives positions, not distances.
    nearest = np.argmin(dists, axis=1)
    return y_train[nearest]


def knn_predict(dists, y_train, k):
    labels = np.zeros(len(dists), dtype=int)
    for i in range(len(dists)):
        nearest = np.argsort(dists[i])[:k]
        # bincount lists the counts in the order of the labels, and argmax takes the first of equals:
        # together they give a tie to the smallest label. np.unique(..., return_counts=True) would too.
        labels[i] = np.bincount(y_train[nearest]).argmax()
    return labels


def knn_classify(X_train, y_train, X_test, k, metric="l2"):
    measure = l1_distances if metric == "l1" else l2_distances
    # The test points go first, because knn_predict wants a row for each of them.
    dists = measure(X_test, X_train)
    return knn_predict(dists, y_train, k)
