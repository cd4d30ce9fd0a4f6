import numpy as np


def samples_and_features(X):
    D = 1
    for length in X.shape[1:]:
        D *= length
    return len(X), D


def pixel_difference(a, b):
    H, W = a.shape
    return [[int(a[i, j]) - int(b[i, j]) for j in range(W)] for i in range(H)]


def shares(counts):
    out = np.zeros(len(counts))
    total = sum(counts)
    for c in range(len(counts)):
        out[c] = counts[c] / total
    return out


def as_rows(values, width):
    return np.array([values[start : start + width] for start in range(0, len(values), width)])


def channels_first(image):
    return np.stack([image[:, :, c] for c in range(image.shape[2])])


def append_column(X, v):
    wider = np.empty((X.shape[0], X.shape[1] + 1))
    wider[:, :-1] = X
    wider[:, -1] = v
    return wider
