"""The multiclass SVM: the true class should outscore every other by a margin of 1."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, floats, ints
from reference.linear_algebra import vector_norm
from reference.regularization import l2_penalty


def margins(scores: ArrayLike, y: ArrayLike) -> Floats:
    """max(0, s_j - s_y + 1) for each wrong class j, and 0 for the true one. (N, C), (N,) -> (N, C)."""
    scores, y = floats(scores), ints(y)
    rows = np.arange(len(scores))
    out = np.maximum(0.0, scores - scores[rows, y][:, None] + 1)
    out[rows, y] = 0  # the true class does not compete with itself
    return out


def hinge_loss(scores: ArrayLike, y: ArrayLike) -> Floats:
    """Each sample's loss, the sum of its margins. scores (N, C), y (N,) -> (N,)."""
    return floats(margins(scores, y).sum(axis=1))


def hinge_gradient(scores: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of each sample's own loss with respect to its scores. (N, C), (N,) -> (N, C).

    It is 1 for each class that violates the margin, and minus their number for the true class.
    """
    dS = floats(margins(scores, y) > 0)
    dS[np.arange(len(dS)), ints(y)] -= dS.sum(axis=1)
    return dS


def svm_loss(W: ArrayLike, X: ArrayLike, y: ArrayLike, reg: float) -> tuple[float, Floats]:
    """Mean hinge loss plus reg * sum(W^2). W (D, C), X (N, D), y (N,) -> loss, dW (D, C)."""
    W, X = floats(W), floats(X)
    scores = X @ W
    penalty, dpenalty = l2_penalty(W, reg)
    loss = hinge_loss(scores, y).mean() + penalty
    dW = X.T @ hinge_gradient(scores, y) / len(X) + dpenalty
    return float(loss), dW


def geometric_margin(w: ArrayLike) -> float:
    """How far from a boundary w . x + c = 0 the scores differ by the margin of 1: 1 / |w|. w (D,).

    So smaller weights mean a wider margin, which is what the L2 penalty buys.
    """
    length = vector_norm(w)
    return 1 / length if length else np.inf
