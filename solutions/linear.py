"""Linear classifiers, solved."""

import numpy as np


def linear_scores(X, W, b):
    products = X @ W  # (N, D) with (D, C) gives (N, C)
    # b has shape (C,), so broadcasting adds it to every row.
    return products + b


def linear_predict(X, W, b):
    scores = linear_scores(X, W, b)
    # argmax takes the first of equal scores, which is the smallest label.
    return np.argmax(scores, axis=1)


def bias_trick(X, W, b):
    N = len(X)
    ones = np.ones((N, 1))
    # Features are the columns of X but the rows of W, so the two grow along different axes.
    X1 = np.hstack([X, ones])
    W1 = np.vstack([W, b])
    return X1, W1


def weight_templates(W, image_shape):
    height, width, channels = image_shape
    C = W.shape[1]
    # reshape reads along rows, so each class's weights have to be a row first.
    rows = W.T
    return rows.reshape(C, height, width, channels)


def decision_boundary(W, b, i, j):
    # s_i - s_j = x . (W[:, i] - W[:, j]) + (b[i] - b[j])
    w = W[:, i] - W[:, j]
    c = b[i] - b[j]
    return w, c
