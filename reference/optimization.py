"""Finding weights with a low loss: by guessing, and by following the slope."""

from __future__ import annotations

from reference._types import ArrayLike, Floats, floats


def gd_step(W: ArrayLike, dW: ArrayLike, lr: float) -> Floats:
    """The weights after one step against the gradient, W - lr * dW."""
    return floats(W) - lr * floats(dW)
