import numpy as np


def flatten_images(images):
    return np.stack([image.ravel() for image in images]).astype(np.float32)


def center_data(X_train, X_test):
    both = np.concatenate([X_train, X_test])
    both -= np.average(both[: len(X_train)], axis=0)
    return np.split(both, [len(X_train)])


def accuracy(y_pred, y_true):
    return np.float32(np.count_nonzero(y_pred - y_true == 0) / y_true.size)
