"""A linear classifier, with the signatures of CS231n's assignment 1."""

import numpy as np


class LinearClassifier:
    def __init__(self):
        self.W = None

    def train(self, X, y, learning_rate=1e-3, reg=1e-5, num_iters=100, batch_size=200, verbose=False):
        """Take num_iters steps of gradient descent on self.W, each on a random batch. Returns the list of losses."""
        if self.W is None:
            self.W = np.random.normal(scale=0.001, size=(X.shape[1], y.max() + 1))
        losses = []
        for _ in range(num_iters):
            X_batch, y_batch = None, None  # draw batch_size samples here
            loss, dW = self.loss(X_batch, y_batch, reg)
            losses.append(loss)
            # take the step here
        return losses

    def predict(self, X):
        """The class with the highest score. X (N, D) gives (N,)."""
        return np.zeros(len(X))

    def loss(self, X_batch, y_batch, reg):
        """A subclass gives (loss, dW) here."""
