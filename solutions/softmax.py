"""Softmax and cross-entropy, solved."""

import numpy as np


def softmax(scores):
    # Each row's own maximum: its largest term becomes exp(0) = 1, so the sum neither overflows nor is 0.
    # Writing scores -= ... would change the caller's array.
    shifted = scores - scores.max(axis=1, keepdims=True)
    exps = np.exp(shifted)
    totals = exps.sum(axis=1, keepdims=True)
    return exps / totals


def cross_entropy(probs, y):
    rows = np.arange(len(probs))
    # Pick first and take the logarithm after, since the other classes may hold zeros.
    true_probs = probs[rows, y]
    losses = -np.log(true_probs)
    return losses.mean()


def kl_divergence(p, q):
    # Classes with p = 0 are left out before the logarithm: 0 * log(0) would be nan, not 0.
    occurs = p > 0
    ratios = p[occurs] / q[occurs]
    terms = p[occurs] * np.log(ratios)
    return terms.sum()


def softmax_loss(W, X, y, reg):
    N = len(X)
    loss = 0.0
    dW = np.zeros(W.shape)
    for i in range(N):
        scores = X[i] @ W
        scores = scores - scores.max()
        total = np.exp(scores).sum()
        # This is -log(p[y]), written so that a probability that rounds to 0 never reaches the log.
        loss += np.log(total) - scores[y[i]]
        dS = np.exp(scores) / total
        dS[y[i]] -= 1
        dW += np.outer(X[i], dS)  # adds dS[j] * X[i] to each column j
    return loss / N + reg * np.sum(W**2), dW / N + 2 * reg * W


def softmax_loss_vectorized(W, X, y, reg):
    N = len(X)
    rows = np.arange(N)
    scores = X @ W
    scores = scores - scores.max(axis=1, keepdims=True)  # each row's own maximum
    log_p = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    loss = -log_p[rows, y].mean() + reg * np.sum(W**2)

    dS = np.exp(log_p)
    dS[rows, y] -= 1
    dW = X.T @ dS / N + 2 * reg * W
    return loss, dW
