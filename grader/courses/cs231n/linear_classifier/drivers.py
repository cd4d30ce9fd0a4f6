"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

import contextlib
import functools
from typing import Any

import numpy as np


@functools.lru_cache(maxsize=1)
def _classifier(make: Any) -> Any:
    """A worker loads this file anew for each case, so only the calls within one case share a classifier."""
    return make()


def train_and_note_batches(
    make: Any, X: np.ndarray, y: np.ndarray, learning_rate: float, reg: float, num_iters: int, batch_size: int
) -> Any:
    """Trains with a loss that notes each batch, and the weights at that step.

    The loss falls, with spikes. It and its gradient grow with `reg`, so that a case can make them tiny or huge.
    """
    classifier, size = _classifier(make), reg
    calls: list[list[Any]] = []

    def loss(X_batch: Any, y_batch: Any, reg: float) -> tuple[float, np.ndarray]:
        W = np.array(classifier.W)
        call: list[Any] = [np.array(X_batch), np.array(y_batch), reg, W]
        if not calls or not all(map(np.array_equal, call, calls[-1])):  # Asking the same again is not another step.
            calls.append([*call, (size or 1) * (1.0 + np.arange(W.size).reshape(W.shape) + len(calls))])
        return size * (1 if len(calls) % 3 else 20) / len(calls), calls[-1][-1].copy()

    classifier.loss = loss
    losses = classifier.train(X, y, learning_rate=learning_rate, reg=reg, num_iters=num_iters, batch_size=batch_size)
    return {"losses": losses, "W": np.array(classifier.W), "calls": calls}


def predict_from_rows(LinearClassifier: Any, X: np.ndarray, W: np.ndarray) -> Any:
    return _predict(LinearClassifier, X, W, other_layout=(3, 5))


def predict_from_columns(LinearClassifier: Any, X: np.ndarray, W: np.ndarray) -> Any:
    return _predict(LinearClassifier, X.T.copy(), W.T.copy(), other_layout=(5, 3))


def _predict(LinearClassifier: Any, X: np.ndarray, W: np.ndarray, other_layout: tuple[int, int]) -> Any:
    """Either layout of W is right, unless train makes the other one for 5 features and 3 classes."""
    trained = LinearClassifier()
    trained.loss = None  # Training then ends at its first step, by which time it has made W.
    with contextlib.suppress(Exception):
        trained.train(np.eye(5), np.array([0, 1, 2, 1, 0]), num_iters=1, batch_size=2)
    if np.shape(getattr(trained, "W", ())) == other_layout:
        raise ValueError("train lays W out the other way round")
    classifier = _classifier(LinearClassifier)
    classifier.W = W
    return classifier.predict(X)
