"""The layers of a network. A forward pass returns (out, cache), and its backward pass takes (dout, cache)."""

from __future__ import annotations

import numpy as np

from reference._types import Floats, Ints, floats
from reference.softmax import log_loss, log_loss_gradient
from reference.svm import hinge_gradient, hinge_loss


def affine_forward(x: Floats, w: Floats, b: Floats) -> tuple[Floats, tuple[Floats, Floats]]:
    """Each sample as a row, times w, plus b. x (N, d1, ..., dk), w (D, M), b (M,) -> (N, M)."""
    return x.reshape(len(x), -1) @ w + b, (x, w)


def affine_backward(dout: Floats, cache: tuple[Floats, Floats]) -> tuple[Floats, Floats, Floats]:
    """dout (N, M) -> dx, dw, db, shaped like x, w and b."""
    x, w = cache
    return (dout @ w.T).reshape(x.shape), x.reshape(len(x), -1).T @ dout, dout.sum(axis=0)


def relu_forward(x: Floats) -> tuple[Floats, Floats]:
    """max(0, x), entry by entry."""
    return np.maximum(0.0, x), x


def relu_backward(dout: Floats, cache: Floats) -> Floats:
    """The gradient passes where the input was positive."""
    return np.where(cache > 0, dout, 0.0)


def sigmoid_forward(x: Floats) -> tuple[Floats, Floats]:
    """1 / (1 + exp(-x)), entry by entry."""
    out = floats(np.exp(-np.logaddexp(0, -x)))  # logaddexp cannot overflow, as exp(-x) can
    return out, out


def sigmoid_backward(dout: Floats, cache: Floats) -> Floats:
    """The slope of the sigmoid is out * (1 - out)."""
    return dout * cache * (1 - cache)


def softmax_loss(x: Floats, y: Ints) -> tuple[float, Floats]:
    """The mean cross-entropy of scores, with no penalty. x (N, C), y (N,) -> loss, dx (N, C)."""
    return float(log_loss(x, y).mean()), log_loss_gradient(x, y) / len(x)


def svm_loss(x: Floats, y: Ints) -> tuple[float, Floats]:
    """The mean hinge loss of scores, with no penalty. x (N, C), y (N,) -> loss, dx (N, C)."""
    return float(hinge_loss(x, y).mean()), hinge_gradient(x, y) / len(x)
