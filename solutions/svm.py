"""The multiclass SVM, solved."""

import numpy as np


def hinge_loss(scores, y):
    rows = np.arange(len(scores))
    true_scores = scores[rows, y]
    # As a column, (N, 1), the true scores are each subtracted from their own row.
    margins = scores - true_scores[:, None] + 1
    margins = np.maximum(0, margins)
    margins[rows, y] = 0  # the true class does not compete with itself
    return margins.sum(axis=1)


def svm_loss(W, X, y, reg):
    N, C = len(X), W.shape[1]
    loss = 0.0
    dW = np.zeros(W.shape)
    for i in range(N):
        scores = X[i] @ W
        for j in range(C):
            margin = scores[j] - scores[y[i]] + 1
            if j != y[i] and margin > 0:
                loss += margin
                # The margin holds two scores, so it has a slope in two columns.
                dW[:, j] += X[i]
                dW[:, y[i]] -= X[i]
    # Average first: the penalty belongs to the weights, not to any sample.
    return loss / N + reg * np.sum(W**2), dW / N + 2 * reg * W


def svm_loss_vectorized(W, X, y, reg):
    N = len(X)
    rows = np.arange(N)
    scores = X @ W
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0  # the true class does not compete with itself
    loss = margins.sum() / N + reg * np.sum(W**2)

    dS = (margins > 0).astype(float)
    dS[rows, y] = -dS.sum(axis=1)
    # X.T @ dS adds dS[i, j] * X[i] to column j for every sample: the two loops of svm_loss in one product.
    dW = X.T @ dS / N + 2 * reg * W
    return loss, dW
