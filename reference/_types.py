"""The array types that the chapters share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:  # numpy.typing is slow to import, and only a type checker needs it
    from numpy.typing import ArrayLike as ArrayLike
else:
    ArrayLike = Any

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]

# (W, X, y, reg) -> (loss, dW), as svm_loss and softmax_loss
LossFunction: TypeAlias = Callable[[Floats, Floats, Ints, float], tuple[float, Floats]]


def floats(x: ArrayLike) -> Floats:
    """x as float64, because uint8 pixels wrap around: 3 - 5 is 254. May be x itself, so never write to it."""
    return np.asarray(x, dtype=np.float64)


def ints(x: ArrayLike) -> Ints:
    """Labels as int64, ready to index with. May be x itself, so never write to it."""
    return np.asarray(x, dtype=np.int64)
