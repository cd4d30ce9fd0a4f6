"""Learning at its smallest: a model y = mx + b, a loss that scores it, and the line with the least loss."""

from __future__ import annotations

from reference._types import ArrayLike, Floats, floats


def predict_line(m: float, b: float, x: ArrayLike) -> Floats:
    """The model, m x + b. x (N,) -> (N,)."""
    return m * floats(x) + b


def mse_loss(m: float, b: float, x: ArrayLike, y: ArrayLike) -> float:
    """The mean of (m x + b - y)^2, with no half. x (N,), y (N,)."""
    errors = predict_line(m, b, x) - floats(y)
    return float((errors**2).mean())


def mse_gradients(m: float, b: float, x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The partial derivatives of mse_loss, (dm, db) = (2 mean(error * x), 2 mean(error)). x (N,), y (N,)."""
    errors = predict_line(m, b, x) - floats(y)
    return float(2 * (errors * floats(x)).mean()), float(2 * errors.mean())


def least_squares_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """The (m, b) at which both derivatives are zero: m = cov(x, y) / var(x), through the mean point."""
    x, y = floats(x), floats(y)
    if x.min() == x.max():
        raise ValueError("a slope needs at least two different values of x")
    dx, dy = x - x.mean(), y - y.mean()
    m = (dx @ dy) / (dx @ dx)
    return float(m), float(y.mean() - m * x.mean())
