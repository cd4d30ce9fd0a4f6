"""Images as data, solved."""

import numpy as np


def flatten_images(images):
    N = len(images)
    # reshape keeps the values in reading order, and works out the size marked -1.
    rows = images.reshape(N, -1)
    # In uint8, a later difference such as 3 - 5 would wrap around to 254.
    return rows.astype(float)


def center_data(X_train, X_test):
    mean = X_train.mean(axis=0)  # over the images, which leaves shape (D,)
    train = X_train - mean
    # The same mean, so that one picture gets the same numbers in either set.
    test = X_test - mean
    return train, test


def accuracy(y_pred, y_true):
    is_right = y_pred == y_true
    # True counts as 1 and False as 0, so their mean is the fraction that are True.
    return np.mean(is_right)
