"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def classify(
    function: Callable[..., Any], X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, k: int, metric: str
) -> Any:
    """Leaves the metric out where the case does, so that the student's default is what counts."""
    if metric == "(not given)":
        return function(X_train, y_train, X_test, k)
    return function(X_train, y_train, X_test, k, metric)
