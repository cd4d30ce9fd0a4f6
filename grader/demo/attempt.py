"""A sample attempt at the six core exercises, with mistakes that real learners make."""

from collections import Counter

import numpy as np


def l1_distances(A, B):
    return np.abs(A[:, None] - B).sum(axis=2)


def l2_distances(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


def knn_predict(dists, y_train, k):
    nearest = np.argsort(dists, axis=1)[:, :k]
    return [Counter(votes).most_common(1)[0][0] for votes in y_train[nearest]]


def svm_loss(W, X, y, reg):
    rows = np.arange(len(X))
    scores = X @ W
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0
    dS = 1.0 * (margins > 0)
    dS[rows, y] = -dS.sum(axis=1)
    return margins.sum() / len(X) + reg * np.sum(W**2), X.T @ dS / len(X) + reg * W


def softmax_loss(W, X, y, reg):
    rows = np.arange(len(X))
    exps = np.exp(X @ W)
    p = exps / exps.sum(axis=1, keepdims=True)
    loss = -np.log(p[rows, y]).mean() + reg * np.sum(W**2)
    p[rows, y] -= 1
    return loss, X.T @ p / len(X) + 2 * reg * W


def gd_step(W, dW, lr):
    return W - lr * dW
