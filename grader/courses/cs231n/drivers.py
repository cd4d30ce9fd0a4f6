"""These adapt the losses of two chapters. They run in the worker, beside the student's code, and hold no answers."""

from __future__ import annotations

from typing import Any

import numpy as np


def samples_in_rows(theirs: Any) -> Any:
    def call(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
        result = theirs(W, X, y, reg)
        if not isinstance(result, tuple | list) or len(result) != 2:
            return result
        loss, dW = result
        # The notebooks take a loss of shape (1,) without complaint.
        if isinstance(loss, np.ndarray) and loss.size == 1:
            loss = loss.item()
        return loss, dW

    return call


def samples_in_columns(theirs: Any) -> Any:
    def call(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
        result = theirs(W.T.copy(), X.T.copy(), y, reg)
        if not isinstance(result, tuple | list) or len(result) != 2:
            return result
        loss, dW = result
        if isinstance(loss, np.ndarray) and loss.size == 1:
            loss = loss.item()
        return loss, np.transpose(dW)

    return call
