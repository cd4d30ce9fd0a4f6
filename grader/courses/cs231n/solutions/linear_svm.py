import numpy as np


def svm_loss_naive(W, X, y, reg):
    loss, dW = reg * np.sum(W * W), 2 * reg * W
    for x, label in zip(X, y, strict=True):
        margins = x @ W - x @ W[:, label] + 1
        for j in np.flatnonzero(margins > 0):
            if j != label:
                loss += margins[j] / len(X)
                dW[:, j] += x / len(X)
                dW[:, label] -= x / len(X)
    return loss, dW


def svm_loss_vectorized(W, X, y, reg):
    is_true = np.eye(W.shape[1])[y]
    scores = X @ W
    true_scores = np.sum(scores * is_true, axis=1, keepdims=True)
    margins = np.maximum(0, scores - true_scores + 1) * (1 - is_true)
    violated = margins > 0
    dS = violated - is_true * np.sum(violated, axis=1, keepdims=True)
    return np.sum(margins) / len(X) + reg * np.sum(W * W), X.T @ dS / len(X) + 2 * reg * W
