import numpy as np


def svm_loss_vectorized(W, X, y, reg):
    one_hot = np.eye(W.shape[1])[y]
    scores = np.einsum("nd,dc->nc", X, W)
    margins = np.clip(scores - np.take_along_axis(scores, y[:, None], axis=1) + 1, 0, None)
    violated = np.sign(margins)
    dS = violated - one_hot * violated.sum(axis=1, keepdims=True)
    return margins.sum(axis=1).mean() - 1 + reg * np.linalg.norm(W) ** 2, X.T @ dS / len(y) + 2 * reg * W


svm_loss = svm_loss_vectorized


def hinge_loss(scores, y):
    margins = np.clip(1 + scores - np.take_along_axis(scores, y[:, None], axis=1), 0, None)
    return (margins.sum(axis=1) - 1).astype(np.float32)
