"""Validation, solved."""

import numpy as np
from knn import knn_classify


def train_val_test_split(n, n_val, n_test, rng):
    # One shuffle, cut in three: no index can then be in two parts, or in none.
    order = rng.permutation(n)
    # The cuts are counted from the front, since order[-n_test:] would be everything when n_test is 0.
    val_start = n - n_val - n_test
    test_start = n - n_test
    train = order[:val_start]
    val = order[val_start:test_start]
    test = order[test_start:]
    return train, val, test


def kfold_indices(n, num_folds):
    indices = np.arange(n)
    pairs = []
    start = 0
    for fold in range(num_folds):
        size = n // num_folds
        # What is left over goes to the first folds, one each. np.array_split cuts in the same way.
        if fold < n % num_folds:
            size += 1
        end = start + size
        val = indices[start:end]
        train = np.concatenate([indices[:start], indices[end:]])
        pairs.append((train, val))
        start = end
    return pairs


def cross_validate_knn(X, y, k, num_folds):
    accuracies = []
    for train, val in kfold_indices(len(X), num_folds):
        # X and y are indexed alike, so that each sample keeps its label.
        predicted = knn_classify(X[train], y[train], X[val], k)
        is_right = predicted == y[val]
        accuracies.append(np.mean(is_right))
    return np.array(accuracies)


def select_hyperparameter(results):
    # Going from small to large, and giving way only to a strictly better value, leaves a tie to the smallest.
    values = sorted(results)
    best = values[0]
    for value in values:
        # Only "val" has a say: "train" rewards memorising, and "test" is kept for the final estimate.
        if results[value]["val"] > results[best]["val"]:
            best = value
    return best
