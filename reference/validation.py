"""Choosing hyperparameters: fit on the training set, choose on the validation set, test once at the end."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from reference._types import ArrayLike, Floats, Ints, floats, ints
from reference.images import accuracy
from reference.knn import knn_classify

_Setting = TypeVar("_Setting", bound=float)


def train_val_test_split(n: int, n_val: int, n_test: int, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """The indices 0..n-1, shuffled and cut into (train, val, test). Training gets what the others leave."""
    n_train = n - n_val - n_test
    if min(n_train, n_val, n_test) < 0:
        raise ValueError(f"cannot take {n_val} validation and {n_test} test samples out of {n}")
    order = ints(rng.permutation(n))
    return order[:n_train], order[n_train : n_train + n_val], order[n_train + n_val :]


def kfold_indices(n: int, num_folds: int) -> list[tuple[Ints, Ints]]:
    """(train, val) indices for each fold. Folds are contiguous; the first n % num_folds are one longer."""
    if not 2 <= num_folds <= n:
        raise ValueError(f"num_folds must be from 2 to the number of samples, {n}; got {num_folds}")
    indices = ints(np.arange(n))
    return [(np.delete(indices, val), val) for val in np.array_split(indices, num_folds)]


def cross_validate_knn(X: ArrayLike, y: ArrayLike, k: int, num_folds: int) -> Floats:
    """The accuracy of L2 kNN on each fold, trained on the other folds. X (N, D), y (N,) -> (num_folds,)."""
    X, y = np.asarray(X), ints(y)
    folds = kfold_indices(len(X), num_folds)
    return floats([accuracy(knn_classify(X[train], y[train], X[val], k), y[val]) for train, val in folds])


def select_hyperparameter(results: Mapping[_Setting, Mapping[str, float]]) -> _Setting:
    """The value with the best validation accuracy, the smaller one at a tie.

    results is {value: {"train": a, "val": b, "test": c}}. Choosing by "train" rewards memorising, since
    k = 1 is perfect there; choosing by "test" leaves no data to say how well the choice generalises.
    """
    return min(results, key=lambda value: (-results[value]["val"], value))
