"""Shapes and types."""

import numpy as np


def samples_and_features(X):
    N = X.shape[0]
    D = X.size // N  # X[0].size counts the values of one sample, and serves as well.
    return N, D


def pixel_difference(a, b):
    # The type has to change before the subtraction. Afterwards, -2 would have become 254 already.
    return a.astype(int) - b.astype(int)


def shares(counts):
    # / makes a new array of floats. counts /= total would have to store them among integers.
    return counts / counts.sum()


def as_rows(values, width):
    # -1 stands for whatever length is left, here len(values) // width.
    return values.reshape(-1, width)


def channels_first(image):
    # Each number says which old axis goes in that place. A reshape would give this shape, but mix the channels.
    return image.transpose(2, 0, 1)


def append_column(X, v):
    # np.column_stack([X, v]) does both steps at once.
    column = v.reshape(-1, 1)
    return np.concatenate([X, column], axis=1)
