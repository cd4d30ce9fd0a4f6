"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def flatten_and_subtract(function: Callable[[np.ndarray], Any], batch: np.ndarray) -> Any:
    """A result's type does not leave the worker, so uint8 is told there by its harm: a difference that wraps around."""
    X = function(batch)
    try:
        values = np.asarray(X)
        return {"X": X, "difference": np.subtract(values.min(), values.max())}
    except (TypeError, ValueError):  # not an array of numbers, so let it be reported as it is
        return X
