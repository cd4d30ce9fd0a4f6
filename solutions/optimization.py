"""Optimisation, solved."""


def gd_step(W, dW, lr):
    # `W -= lr * dW` would save a copy, but it would also alter the caller's array.
    return W - lr * dW
