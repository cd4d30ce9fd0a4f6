"""Half of the penalty, SciPy, and names that NumPy has since dropped."""

import numpy as np
from scipy.special import logsumexp


class KNearestNeighbor:
    def train(self, X, y):
        self.X_train, self.y_train = X, y

    def compute_distances_no_loops(self, X):
        test, train = np.mat(X), np.mat(self.X_train)
        return np.sqrt(np.square(test).sum(1) + np.square(train).sum(1).T - 2 * test * train.T)

    def predict_labels(self, dists, k=1):
        votes = np.zeros((len(dists), 10), dtype=np.int)
        for i, row in enumerate(dists):
            np.add.at(votes[i], self.y_train[np.argpartition(row, k)[:k]], 1)
        return votes.argmax(axis=1)


def softmax_loss_naive(W, X, y, reg, verbose=False):
    loss, dW = np.zeros(1), reg * W
    for i in range(len(X)):
        log_p = X[i].dot(W) - logsumexp(X[i].dot(W))
        loss -= log_p[y[i]] / len(X)
        dW += np.outer(X[i], np.exp(log_p) - np.eye(len(log_p))[y[i]]) / len(X)
    return loss + 0.5 * reg * np.sum(W * W), dW
