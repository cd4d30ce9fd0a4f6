"""Picking entries."""

import numpy as np


def crop(image, top, left, height, width):
    # A slice leaves out its end, so it has end - start entries.
    return image[top : top + height, left : left + width]


def values_between(x, low, high):
    # `and` and low <= x <= high ask for one truth value. & works entry by entry, and binds tighter than <=.
    mask = (x >= low) & (x <= high)
    return x[mask]


def pick_per_row(S, y):
    # Two arrays of positions are read in pairs. S[:, y] would take all of y's columns from every row.
    rows = np.arange(len(y))
    return S[rows, y]


def one_hot(y, C):
    Y = np.zeros((len(y), C))
    Y[np.arange(len(y)), y] = 1  # What picks one entry from each row can also write to it.
    return Y


def swap_rows(X, i, j):
    swapped = X.copy()  # X[:] would be a view, and so would a row that is put aside as `old = swapped[i]`.
    swapped[i] = X[j]
    swapped[j] = X[i]
    return swapped


def sums_by_label(x, y, C):
    # sums[y] += x would write only once to a label that repeats. x @ one_hot(y, C) works too.
    sums = np.zeros(C)
    np.add.at(sums, y, x)
    return sums


def total_rise(x):
    steps = x[1:] - x[:-1]  # These are all the x[i + 1] and all the x[i]. np.diff(x) is the same.
    return steps[steps > 0].sum()
