import numpy as np


def minibatches(n, batch_size, rng):
    return np.split(np.argsort(rng.random(n)), np.arange(batch_size, n, batch_size))


def train_linear_classifier(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng):
    batches = np.sort(np.argsort(rng.random((num_steps, len(X))))[:, :batch_size])
    losses = np.empty(num_steps)
    for step, batch in enumerate(batches):
        losses[step], dW = loss_fn(W, np.take(X, batch, axis=0), np.take(y, batch), reg)
        W = np.subtract(W, lr * dW)
    return W, losses
