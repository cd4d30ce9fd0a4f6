import numpy as np


def l2_distances(A, B):
    squares = (A * A).sum(axis=1)[:, None] - 2 * A @ B.T + (B * B).sum(axis=1)
    return np.sqrt(np.maximum(squares, 0))


def svm_loss(W, X, y, reg):
    rows, scores = np.arange(len(X)), X @ W
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0
    dS = 1.0 * (margins > 0)
    dS[rows, y] = -dS.sum(axis=1)
    return margins.sum() / len(X) + reg * np.sum(W * W), X.T @ dS / len(X) + 2 * reg * W


def gd_step(W, dW, lr):
    return W - lr * dW
