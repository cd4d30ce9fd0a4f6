import numpy as np


def squared_hinge(scores, y):
    rows = np.arange(len(y))
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0
    return np.sum(margins**2, axis=1)


def slope(f, x, h):
    return (f(x + h) - f(x - h)) / (2 * h)
