import numpy as np


def knn_predict(dists, y_train, k):
    votes = y_train[np.argpartition(dists, k - 1, axis=1)[:, :k]]
    labels = np.unique(y_train)
    return labels[(votes[:, :, None] == labels).sum(axis=1).argmax(axis=1)]


def nearest_neighbor(dists, y_train):
    return np.take(y_train, np.argsort(dists)[:, 0]).astype(np.float32)


def knn_classify(X_train, y_train, X_test, k, metric="l2"):
    differences = (X_test[:, None] - X_train).astype(np.float32)
    return knn_predict(np.linalg.norm(differences, ord=int(metric[1]), axis=2), y_train, k)
