import numpy as np


def sums_and_means(X):
    N, D = X.shape
    return X @ np.ones(D), np.sum(X, axis=0) / N


def best_columns(S):
    return np.argsort(-S, axis=1, kind="stable")[:, 0]


def normalize_rows(X):
    return (X.T / np.sum(X, axis=1)).T


def scale_and_shift(X, scale, shift):
    return (X.T * scale).T + shift.reshape(1, -1)


def pairwise_differences(A, B):
    return np.repeat(np.expand_dims(A, 1), len(B), axis=1) - np.tile(B, (len(A), 1, 1))


def two_products(A, B):
    return np.multiply(A, B), (A[:, None] * B).sum(axis=2)
