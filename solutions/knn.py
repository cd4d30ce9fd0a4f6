"""Nearest neighbours, solved."""

import numpy as np


def knn_predict(dists, y_train, k):
    labels = np.zeros(len(dists), dtype=int)
    for i in range(len(dists)):
        nearest = np.argsort(dists[i])[:k]
        # bincount lists the counts in the order of the labels, and argmax takes the first of equals:
        # together they give a tie to the smallest label. np.unique(..., return_counts=True) would too.
        labels[i] = np.bincount(y_train[nearest]).argmax()
    return labels
