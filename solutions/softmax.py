"""Softmax and cross-entropy, solved."""

import numpy as np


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
