import numpy as np


def linear_scores(X, W, b):
    return np.matmul(*bias_trick(X, W, b))


def linear_predict(X, W, b):
    return np.argsort(-linear_scores(X, W, b), axis=1, kind="stable")[:, 0].astype(float)


def bias_trick(X, W, b):
    return np.pad(X, ((0, 0), (0, 1)), constant_values=1), np.r_[W, b[None]]


def weight_templates(W, image_shape):
    return np.moveaxis(W.reshape(image_shape + (-1,)), -1, 0)


def decision_boundary(W, b, i, j):
    contrast = np.eye(len(b))[i] - np.eye(len(b))[j]
    return (W @ contrast).astype(np.float32), b @ contrast
