import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from reference.validation import (
    cross_validate_knn,
    kfold_indices,
    select_hyperparameter,
    train_val_test_split,
)


@pytest.mark.parametrize("n_val, n_test", [(4, 6), (0, 5), (5, 0)])
def test_the_split_is_a_shuffled_partition(n_val, n_test, rng):
    parts = train_val_test_split(30, n_val, n_test, rng)
    assert [len(part) for part in parts] == [30 - n_val - n_test, n_val, n_test]
    indices = np.concatenate(parts).tolist()
    assert indices != sorted(indices) == list(range(30))


def test_cifar_10_splits_into_its_two_sets():
    parts = train_val_test_split(60_000, 0, 10_000, np.random.default_rng(0))
    assert [len(part) for part in parts] == [50_000, 0, 10_000]


@pytest.mark.parametrize("n_val, n_test", [(6, 5), (-1, 2)])
def test_an_impossible_split_is_refused(n_val, n_test):
    with pytest.raises(ValueError, match="cannot take"):
        train_val_test_split(10, n_val, n_test, np.random.default_rng(0))


@pytest.mark.parametrize("n, num_folds", [(10, 5), (11, 3), (4, 4), (7, 2)])
def test_folds_agree_with_scikit_learn(n, num_folds):
    for ours, theirs in zip(kfold_indices(n, num_folds), KFold(num_folds).split(range(n)), strict=True):
        assert_array_equal(ours[0], theirs[0])
        assert_array_equal(ours[1], theirs[1])


@pytest.mark.parametrize("num_folds", [1, 6])
def test_a_fold_needs_samples_on_both_sides(num_folds):
    with pytest.raises(ValueError, match="num_folds"):
        kfold_indices(5, num_folds)


def test_cross_validation_agrees_with_scikit_learn(rng):
    X, y = rng.normal(size=(50, 4)), rng.integers(3, size=50)
    assert_allclose(cross_validate_knn(X, y, 3, 4), cross_val_score(KNeighborsClassifier(3), X, y, cv=KFold(4)))


def test_selection_looks_only_at_validation_and_ties_go_to_the_smaller_value():
    results = {
        7: {"train": 0.7, "val": 0.6, "test": 0.6},
        1: {"train": 1.0, "val": 0.4, "test": 0.4},
        5: {"train": 0.6, "val": 0.6, "test": 0.5},
        9: {"train": 0.6, "val": 0.5, "test": 0.9},
    }
    assert select_hyperparameter(results) == 5
