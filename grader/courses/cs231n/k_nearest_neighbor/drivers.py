"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from typing import Any

import numpy as np


def compute_distances(KNearestNeighbor: Any, X: np.ndarray, X_train: np.ndarray, method: str) -> Any:
    classifier = KNearestNeighbor()
    classifier.train(X_train, np.zeros(len(X_train), dtype=int))
    return getattr(classifier, method)(X)


def predict_labels(KNearestNeighbor: Any, dists: np.ndarray, y_train: np.ndarray, k: int) -> Any:
    classifier = KNearestNeighbor()
    classifier.train(np.zeros((len(y_train), 2)), y_train)
    return classifier.predict_labels(dists, k)
