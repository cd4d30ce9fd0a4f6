import numpy as np


def knn_predict(dists, y_train, k):
    votes = y_train[np.argpartition(dists, k - 1, axis=1)[:, :k]]
    labels = np.unique(y_train)
    return labels[(votes[:, :, None] == labels).sum(axis=1).argmax(axis=1)]
