import numpy as np


def crop(image, top, left, height, width):
    return image[np.ix_(top + np.arange(height), left + np.arange(width))]


def values_between(x, low, high):
    large = x[np.where(x >= low)]
    return large[~(large > high)]


def pick_per_row(S, y):
    return np.take_along_axis(S, y[:, None], axis=1)[:, 0]


def one_hot(y, C):
    return np.eye(C, dtype=int)[y]


def swap_rows(X, i, j):
    order = np.arange(len(X))
    order[i], order[j] = j, i
    return X[order]


def sums_by_label(x, y, C):
    return x @ (y[:, None] == np.arange(C))


def total_rise(x):
    return np.sum(np.clip(np.diff(x), 0, None))
