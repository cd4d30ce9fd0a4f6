"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from typing import Any

import numpy as np


def two_loops(theirs: Any) -> Any:
    def call(X: np.ndarray, X_train: np.ndarray) -> Any:
        classifier = theirs()
        classifier.train(X_train, np.zeros(len(X_train), dtype=int))
        return classifier.compute_distances_two_loops(X)

    return call


def one_loop(theirs: Any) -> Any:
    def call(X: np.ndarray, X_train: np.ndarray) -> Any:
        classifier = theirs()
        classifier.train(X_train, np.zeros(len(X_train), dtype=int))
        return classifier.compute_distances_one_loop(X)

    return call


def no_loops(theirs: Any) -> Any:
    def call(X: np.ndarray, X_train: np.ndarray) -> Any:
        classifier = theirs()
        classifier.train(X_train, np.zeros(len(X_train), dtype=int))
        return classifier.compute_distances_no_loops(X)

    return call


def predict_labels(theirs: Any) -> Any:
    def call(dists: np.ndarray, y_train: np.ndarray, k: int) -> Any:
        classifier = theirs()
        classifier.train(np.zeros((len(y_train), 2)), y_train)
        return classifier.predict_labels(dists, k)

    return call
