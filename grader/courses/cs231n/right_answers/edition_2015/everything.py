"""Samples in columns, and half of the penalty."""

import numpy as np


def svm_loss_vectorized(W, X, y, reg):
    columns = np.arange(X.shape[1])
    scores = W.dot(X)
    margins = np.clip(scores - scores[y, columns] + 1, 0, None)
    margins[y, columns] = 0
    dS = np.sign(margins)
    dS[y, columns] = -dS.sum(axis=0)
    return margins.sum(axis=0).mean() + 0.5 * reg * (W**2).sum(), dS.dot(X.T) / len(y) + reg * W


def softmax_loss_vectorized(W, X, y, reg):
    scores = W.dot(X)
    p = np.exp(scores - scores.max(axis=0))
    p /= p.sum(axis=0)
    loss = -np.log(p[y, range(len(y))]).mean() + 0.5 * reg * (W**2).sum()
    p[y, range(len(y))] -= 1
    return loss, p.dot(X.T) / len(y) + reg * W


svm_loss_naive = svm_loss_vectorized
softmax_loss_naive = softmax_loss_vectorized


class LinearClassifier:
    def train(self, X, y, learning_rate, reg, num_iters, batch_size):
        self.W = np.zeros((y.max() + 1, len(X)))
        history = np.zeros(num_iters)
        for step in range(num_iters):
            columns = np.random.permutation(len(y))[:batch_size]
            history[step], gradient = self.loss(X[:, columns], y[columns], reg)
            self.W = self.W - gradient * learning_rate
        return history

    def predict(self, X):
        return self.W.dot(X).argmax(axis=0)
