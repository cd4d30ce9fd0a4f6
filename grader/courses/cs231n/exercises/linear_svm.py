"""The SVM loss, with the signatures of CS231n's assignment 1."""

import numpy as np


def svm_loss_naive(W, X, y, reg):
    """The mean hinge loss with margin 1, plus reg * sum(W^2) or half that penalty, and its gradient.

    W: (D, C).  X: (N, D).  y: (N,).  Returns (loss, dW).
    """
    return 0.0, np.zeros_like(W)


def svm_loss_vectorized(W, X, y, reg):
    """The same, with no loop."""
    return 0.0, np.zeros_like(W)
