"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np


@functools.cache
def _classifier(KNearestNeighbor: Any) -> Any:
    """A worker loads this file anew for each case, so only the calls within one case share a classifier."""
    return KNearestNeighbor()


def compute_distances(KNearestNeighbor: Any, X: np.ndarray, X_train: np.ndarray, method: str) -> Any:
    classifier = _classifier(KNearestNeighbor)
    classifier.train(X_train, np.zeros(len(X_train), dtype=int))
    return getattr(classifier, method)(X)


def predict_labels(KNearestNeighbor: Any, dists: np.ndarray, y_train: np.ndarray, k: int) -> Any:
    classifier = _classifier(KNearestNeighbor)
    classifier.train(np.zeros((len(y_train), 2)), y_train)
    return classifier.predict_labels(dists, k)
