"""These call the losses of two chapters. They run in the worker, beside the student's code, and hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def samples_in_rows(function: Callable[..., Any], W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _tidied(function(W, X, y, reg), is_transposed=False)


def samples_in_columns(function: Callable[..., Any], W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _tidied(function(W.T.copy(), X.T.copy(), y, reg), is_transposed=True)


def _tidied(result: Any, is_transposed: bool) -> Any:
    if not isinstance(result, tuple | list) or len(result) != 2:
        return result
    loss, dW = result
    # The notebooks take a loss of shape (1,) without complaint.
    if isinstance(loss, np.ndarray) and loss.size == 1:
        loss = loss.item()
    return loss, np.transpose(dW) if is_transposed else dW
