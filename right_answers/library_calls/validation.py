import numpy as np


def train_val_test_split(n, n_val, n_test, rng):
    parts = np.repeat([0, 1, 2], [n - n_val - n_test, n_val, n_test])
    rng.shuffle(parts)
    return tuple(np.flatnonzero(parts == part) for part in range(3))


def kfold_indices(n, num_folds):
    return [(np.setdiff1d(np.arange(n), val), val) for val in np.array_split(np.arange(n), num_folds)]


def cross_validate_knn(X, y, k, num_folds):
    dists = np.linalg.norm(X[:, None] - X, axis=2).astype(np.float32)
    for val in np.array_split(np.arange(len(X)), num_folds):
        dists[np.ix_(val, val)] = np.inf
    labels = np.unique(y)
    votes = y[np.argsort(dists)[:, :k]]
    is_right = labels[(votes[:, :, None] == labels).sum(axis=1).argmax(axis=1)] == y
    return np.float32([fold.mean() for fold in np.array_split(is_right, num_folds)])


def select_hyperparameter(results):
    values = np.array(list(results), dtype=object)
    return values[np.lexsort((values, [-row["val"] for row in results.values()]))[0]]
