"""Regression, solved."""

import numpy as np


def mse_loss(m, b, x, y):
    predictions = m * x + b
    errors = predictions - y
    # Square before averaging, or misses above and below the line would cancel.
    squares = errors**2
    return np.mean(squares)


def mse_gradients(m, b, x, y):
    predictions = m * x + b
    errors = predictions - y  # the order matters now: it sets the sign of both results
    # The chain rule: a square changes with its error at the rate 2e, and the error with m at the rate x.
    dm = 2 * np.mean(errors * x)
    # With b, the error changes at the rate 1.
    db = 2 * np.mean(errors)
    return dm, db
