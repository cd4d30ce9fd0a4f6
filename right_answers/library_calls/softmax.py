import numpy as np


def softmax_loss_vectorized(W, X, y, reg):
    one_hot = y[:, None] == np.arange(W.shape[1])
    scores = X.dot(W)
    log_p = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    dW = np.einsum("nd,nc->dc", X, np.exp(log_p) - one_hot) / len(y)
    return -np.mean(log_p[one_hot]) + reg * np.vdot(W, W), dW + 2 * reg * W


def softmax_loss(W, X, y, reg):
    return softmax_loss_vectorized(W, X, y, reg)


def softmax(scores):
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)).astype(np.float32)


def cross_entropy(probs, y):
    one_hot = np.eye(probs.shape[1])[y]
    return np.float32(-np.sum(one_hot * np.log(np.where(one_hot, probs, 1))) / len(y))


def kl_divergence(p, q):
    return np.float32(p @ np.log(np.divide(p, q, out=np.ones_like(p), where=p > 0)))
