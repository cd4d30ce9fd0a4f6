"""Layers."""

import numpy as np


def affine_forward(x, w, b):
    rows = x.reshape(len(x), -1)
    out = rows @ w + b
    return out, (x, w, b)  # x keeps its first shape, which dx will need


def affine_backward(dout, cache):
    x, w, b = cache
    rows = x.reshape(len(x), -1)
    drows = dout @ w.T
    dx = drows.reshape(x.shape)
    dw = rows.T @ dout
    db = dout.sum(axis=0)  # b goes into every row, and gradients add up at a fork
    return dx, dw, db


def relu_forward(x):
    out = np.maximum(0, x)
    return out, x


def relu_backward(dout, cache):
    x = cache
    passed = x > 0
    return dout * passed


def sigmoid_forward(x):
    # For a very negative x the denominator overflows to inf, and 1 / inf is the right answer.
    with np.errstate(over="ignore"):
        out = 1 / (1 + np.exp(-x))
    return out, out


def sigmoid_backward(dout, cache):
    out = cache
    slope = out * (1 - out)
    return dout * slope


def softmax_loss(x, y):
    N = len(x)
    shifted = x - x.max(axis=1, keepdims=True)
    exps = np.exp(shifted)
    sums = exps.sum(axis=1, keepdims=True)
    log_probs = shifted - np.log(sums)  # no probability is formed, so none rounds to 0
    loss = -log_probs[np.arange(N), y].mean()
    dx = exps / sums
    dx[np.arange(N), y] -= 1
    return loss, dx / N


def svm_loss(x, y):
    N = len(x)
    true_scores = x[np.arange(N), y]
    margins = np.maximum(0, x - true_scores[:, None] + 1)
    margins[np.arange(N), y] = 0
    loss = margins.sum() / N
    dx = (margins > 0).astype(float)
    dx[np.arange(N), y] = -dx.sum(axis=1)  # the true score is in each of its row's violated margins
    return loss, dx / N
