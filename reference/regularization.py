"""Penalties on the weights. Many W fit the same data; a penalty says which of them to prefer."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, floats


def l2_penalty(W: ArrayLike, reg: float) -> tuple[float, Floats]:
    """reg * sum(W^2), with no half, and its gradient. Prefers weight spread over many features."""
    W = floats(W)
    return float(reg * (W * W).sum()), 2 * reg * W


def l1_penalty(W: ArrayLike, reg: float) -> tuple[float, Floats]:
    """reg * sum(|W|) and its gradient, taken as 0 at 0. Drives weights to exactly zero."""
    W = floats(W)
    return float(reg * np.abs(W).sum()), reg * np.sign(W)
