"""Training, solved."""

from optimization import gd_step


def minibatches(n, batch_size, rng):
    # One shuffle for the whole epoch, so that no index can come twice.
    order = rng.permutation(n)
    batches = []
    for start in range(0, n, batch_size):
        # A slice stops at the end of the array, which makes the last batch shorter.
        batches.append(order[start : start + batch_size])
    return batches


def train_linear_classifier(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng):
    losses = []
    for _ in range(num_steps):
        # A fresh draw for each step is the simplest way. Going through minibatches(), epoch by epoch, works too.
        batch = rng.choice(len(X), batch_size)
        # The same indices for X and y keep each sample with its label.
        loss, dW = loss_fn(W, X[batch], y[batch], reg)
        losses.append(loss)
        W = gd_step(W, dW, lr)  # a new array, so the caller's W stays as it was
    return W, losses
