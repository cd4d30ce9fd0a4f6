"""Optimisation, solved."""

import numpy as np
from regression import mse_gradients


def random_search(loss_fn, shape, num_tries, rng):
    best_W = None
    best_loss = np.inf  # any loss beats this, so the first guess needs no special case
    for _ in range(num_tries):
        W = rng.standard_normal(shape)
        loss = loss_fn(W)
        # Strictly lower, so that a tie leaves the earlier guess in place.
        if loss < best_loss:
            best_W = W
            best_loss = loss
    return best_W, best_loss


def numerical_gradient(f, x, h=1e-5):
    grad = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        # Nudging x itself would save these copies, but then it has to be put back each time.
        above = x.astype(float)
        below = x.astype(float)
        above[index] += h
        below[index] -= h
        rise = f(above) - f(below)
        grad[index] = rise / (2 * h)  # the two points are 2h apart
    return grad


def gd_step(W, dW, lr):
    # `W -= lr * dW` would save a copy, but it would also alter the caller's array.
    return W - lr * dW


def fit_line(x, y, lr, num_steps):
    m = 0.0
    b = 0.0
    for _ in range(num_steps):
        # Both slopes are measured before either number moves, so that they belong to the same point.
        dm, db = mse_gradients(m, b, x, y)
        m = m - lr * dm
        b = b - lr * db
    return m, b
