import numpy as np


def softmax_loss_naive(W, X, y, reg):
    loss, dW = reg * np.sum(W * W), 2 * reg * W
    for x, label in zip(X, y, strict=True):
        scores = x @ W
        exps = np.exp(scores - np.max(scores))
        p = exps / np.sum(exps)
        loss -= np.log(p[label]) / len(X)
        for j in range(len(p)):
            dW[:, j] += (p[j] - (j == label)) * x / len(X)
    return loss, dW


def softmax_loss_vectorized(W, X, y, reg):
    is_true = np.eye(W.shape[1])[y]
    scores = X @ W
    exps = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    p = exps / np.sum(exps, axis=1, keepdims=True)
    loss = -np.mean(np.log(np.sum(p * is_true, axis=1)))
    return loss + reg * np.sum(W * W), X.T @ (p - is_true) / len(X) + 2 * reg * W
