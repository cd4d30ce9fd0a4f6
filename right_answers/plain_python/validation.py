import math
import random
from statistics import multimode


def train_val_test_split(n, n_val, n_test, rng):
    shuffler = random.Random(int(rng.integers(2**62)))
    left = list(range(n))
    test = [left.pop(shuffler.randrange(len(left))) for _ in range(n_test)]
    val = [left.pop(shuffler.randrange(len(left))) for _ in range(n_val)]
    return [left, val, test]


def kfold_indices(n, num_folds):
    size, extra = divmod(n, num_folds)
    cuts = [fold * size + min(fold, extra) for fold in range(num_folds + 1)]
    return [[[*range(cuts[f + 1], n), *range(cuts[f])], range(cuts[f], cuts[f + 1])] for f in range(num_folds)]


def cross_validate_knn(X, y, k, num_folds):
    accuracies = []
    for train, val in kfold_indices(len(y), num_folds):
        right = 0
        for i in val:
            nearest = sorted((math.dist(X[i], X[j]), y[j]) for j in train)[:k]
            right += min(multimode(label for _distance, label in nearest)) == y[i]
        accuracies.append(right / len(val))
    return accuracies


def select_hyperparameter(results):
    best = max(row["val"] for row in results.values())
    return min(value for value, row in results.items() if row["val"] == best)
