import numpy as np


class LinearClassifier:
    def __init__(self):
        self.W = None

    def train(self, X, y, learning_rate=1e-3, reg=1e-5, num_iters=100, batch_size=200, verbose=False):
        if self.W is None:
            self.W = np.random.normal(scale=0.001, size=(X.shape[1], y.max() + 1))
        losses = []
        for _ in range(num_iters):
            batch = np.random.choice(len(X), batch_size)
            loss, dW = self.loss(X[batch], y[batch], reg)
            losses.append(loss)
            self.W -= learning_rate * dW
        return losses

    def predict(self, X):
        return np.argmax(X @ self.W, axis=1)
