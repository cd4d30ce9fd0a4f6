"""The softmax classifier: read scores as log-probabilities, and make the true class likely."""

from __future__ import annotations

import numpy as np

from reference._types import ArrayLike, Floats, floats, ints
from reference.regularization import l2_penalty


def softmax(scores: ArrayLike) -> Floats:
    """exp(s_j) / sum_k exp(s_k) along each row. (N, C) -> (N, C), or (C,) -> (C,)."""
    scores = floats(scores)
    # A shift cancels in the ratio. This one makes the largest term exp(0), so nothing overflows.
    exps = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return floats(exps / exps.sum(axis=-1, keepdims=True))


def one_hot(y: ArrayLike, num_classes: int) -> Floats:
    """Each label as a distribution with all of its mass on that class. (N,) -> (N, C)."""
    return floats(ints(y)[..., None] == np.arange(num_classes))


def likelihood(probs: ArrayLike, y: ArrayLike) -> float:
    """The probability given to all of the true labels at once, prod_i p_i[y_i]. probs (N, C), y (N,)."""
    return float(_at_true_class(probs, y).prod())


def cross_entropy(probs: ArrayLike, y: ArrayLike) -> float:
    """The mean of -log p_i[y_i], which is -log(likelihood) / N. probs (N, C), y (N,)."""
    with np.errstate(divide="ignore"):  # ruling out the true class rightly costs infinity
        return float((-np.log(_at_true_class(probs, y))).mean())


def kl_divergence(p: ArrayLike, q: ArrayLike) -> float:
    """KL(p || q) = sum_j p_j log(p_j / q_j), with p true, q predicted and 0 log 0 = 0. p (C,), q (C,)."""
    p, q = floats(p), floats(q)
    p, q = p[p > 0], q[p > 0]
    with np.errstate(divide="ignore"):  # q = 0 where p > 0 rightly gives infinity
        return float((p * (np.log(p) - np.log(q))).sum())


def log_loss(scores: ArrayLike, y: ArrayLike) -> Floats:
    """Each sample's loss, -log softmax(s)[y] = log sum_j exp(s_j) - s_y. scores (N, C), y (N,) -> (N,)."""
    scores = floats(scores)
    # logaddexp never forms a probability, so it neither takes log(0) nor rounds 1 + 1e-20 to 1.
    return floats(np.logaddexp.reduce(scores - _at_true_class(scores, y)[:, None], axis=1))


def log_loss_gradient(scores: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of each sample's own loss with respect to its scores. (N, C), (N,) -> (N, C).

    It is p - one_hot(y), which unlike the hinge's is never zero: softmax is never satisfied.
    """
    probs = softmax(scores)
    return probs - one_hot(y, probs.shape[1])


def softmax_loss(W: ArrayLike, X: ArrayLike, y: ArrayLike, reg: float) -> tuple[float, Floats]:
    """Mean cross-entropy plus reg * sum(W^2). W (D, C), X (N, D), y (N,) -> loss, dW (D, C)."""
    W, X = floats(W), floats(X)
    scores = X @ W
    penalty, dpenalty = l2_penalty(W, reg)
    loss = log_loss(scores, y).mean() + penalty
    dW = X.T @ log_loss_gradient(scores, y) / len(X) + dpenalty
    return float(loss), dW


def _at_true_class(table: ArrayLike, y: ArrayLike) -> Floats:
    """Entry y_i of each row i. table (N, C), y (N,) -> (N,)."""
    table = floats(table)
    return table[np.arange(len(table)), ints(y)]
