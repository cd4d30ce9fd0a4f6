"""The whole penalty, biases as rows, a softmax with no shift, and a trainer that also measures its validation loss."""

import numpy as np


class TwoLayerNet:
    def __init__(self, input_size, hidden_size, output_size, std=1e-4):
        self.params = {"b1": np.zeros((1, hidden_size)), "b2": np.zeros((1, output_size))}
        self.params["W1"] = np.random.normal(scale=std, size=(input_size, hidden_size))
        self.params["W2"] = np.random.normal(scale=std, size=(hidden_size, output_size))

    def loss(self, X, y=None, reg=0.0):
        W1, b1, W2, b2 = (self.params[name] for name in ("W1", "b1", "W2", "b2"))
        z = np.dot(X, W1) + b1
        is_on = z > 0
        scores = np.dot(z * is_on, W2) + b2
        if y is None:
            return scores
        N = len(y)
        totals = np.exp(scores).sum(axis=1)
        loss = np.mean(np.log(totals) - scores[range(N), y])
        loss += reg * np.sum(W1**2) + reg * np.sum(W2**2)
        delta = np.exp(scores) / totals[:, None]
        delta[range(N), y] -= 1
        dz = np.dot(delta, W2.T) * is_on
        grads = {"b1": dz.mean(axis=0, keepdims=True), "b2": delta.mean(axis=0, keepdims=True)}
        grads["W1"] = np.dot(X.T, dz) / N + 2 * reg * W1
        grads["W2"] = np.dot((z * is_on).T, delta) / N + 2 * reg * W2
        return loss, grads

    def train(self, X, y, X_val, y_val, learning_rate, learning_rate_decay, reg, num_iters, batch_size):
        validation_losses = []
        for _ in range(num_iters):
            rows = np.random.permutation(len(X))[:batch_size]
            grads = self.loss(X[rows], y=y[rows], reg=reg)[1]
            self.params = {name: values - learning_rate * grads[name] for name, values in self.params.items()}
            validation_losses.append(self.loss(X_val, y=y_val, reg=reg)[0])
        return {"validation_losses": validation_losses}

    def predict(self, X):
        hidden = np.maximum(np.dot(X, self.params["W1"]) + self.params["b1"], 0)
        return [row.argmax() for row in np.dot(hidden, self.params["W2"]) + self.params["b2"]]
