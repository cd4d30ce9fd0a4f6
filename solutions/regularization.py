"""Regularisation, solved."""

import numpy as np


def l2_penalty(W, reg):
    squares = W**2
    penalty = reg * np.sum(squares)
    # Each weight is in one term of the sum, so its slope is that of reg * w^2 alone.
    dW = 2 * reg * W
    return penalty, dW


def l1_penalty(W, reg):
    sizes = np.abs(W)
    penalty = reg * np.sum(sizes)
    # np.sign gives 1, -1, or 0 at 0. W / np.abs(W) would give nan there.
    dW = reg * np.sign(W)
    return penalty, dW
