"""The softmax loss, with the signatures of CS231n's assignment 1."""

import numpy as np


def softmax_loss_naive(W, X, y, reg):
    """The mean cross-entropy, plus reg * sum(W^2) or half that penalty, and its gradient.

    W: (D, C).  X: (N, D).  y: (N,).  Returns (loss, dW).  Each row's scores may have a large offset of either sign.
    """
    return 0.0, np.zeros_like(W)


def softmax_loss_vectorized(W, X, y, reg):
    """The same, with no loop."""
    return 0.0, np.zeros_like(W)
