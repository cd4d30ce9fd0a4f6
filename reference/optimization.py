"""Finding weights with a low loss: by guessing, and by following the slope."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from reference._types import ArrayLike, Floats, floats
from reference.linear_algebra import frobenius_norm
from reference.regression import mse_gradients


def random_search(
    loss_fn: Callable[[Floats], float], shape: Sequence[int], num_tries: int, rng: np.random.Generator
) -> tuple[Floats, float]:
    """The best of num_tries guesses rng.standard_normal(shape), the earlier one at a tie, and its loss."""
    if num_tries < 1:
        raise ValueError(f"num_tries must be at least 1, got {num_tries}")
    guesses = (rng.standard_normal(shape) for _ in range(num_tries))
    return min(((W, float(loss_fn(W))) for W in guesses), key=lambda attempt: attempt[1])


def numerical_gradient(f: Callable[[Floats], float], x: ArrayLike, h: float = 1e-5) -> Floats:
    """Central differences (f(x + h) - f(x - h)) / 2h, one entry of x at a time. Has the shape of x."""
    x = floats(x)
    grad = np.empty(x.shape)
    for index in np.ndindex(x.shape):
        step = np.zeros(x.shape)
        step[index] = h
        grad[index] = (f(x + step) - f(x - step)) / (2 * h)
    return grad


def gradient_check(f: Callable[[Floats], float], x: ArrayLike, grad: ArrayLike, h: float = 1e-5) -> float:
    """The relative error |grad - numerical| / (|grad| + |numerical|) of an analytic gradient of f at x.

    It runs from 0 to 1. Below 1e-6 is right and above 1e-3 is a bug, unless x is within h of a kink, or
    the gradient is so near zero that only rounding is left to compare.
    """
    grad, numerical = floats(grad), numerical_gradient(f, x, h)
    if grad.shape != numerical.shape:
        raise ValueError(f"the gradient has shape {grad.shape}, but x has shape {numerical.shape}")
    size = frobenius_norm(grad) + frobenius_norm(numerical)
    return frobenius_norm(grad - numerical) / size if size else 0.0


def gd_step(W: ArrayLike, dW: ArrayLike, lr: float) -> Floats:
    """The weights after one step against the gradient, W - lr * dW."""
    return floats(W) - lr * floats(dW)


def fit_line(x: ArrayLike, y: ArrayLike, lr: float, num_steps: int) -> tuple[float, float]:
    """(m, b) after num_steps of gradient descent on the mean squared error, from m = b = 0. x, y (N,)."""
    m = b = 0.0
    for _ in range(num_steps):
        dm, db = mse_gradients(m, b, x, y)
        m, b = m - lr * dm, b - lr * db
    return m, b
