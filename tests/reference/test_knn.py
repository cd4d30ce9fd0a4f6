from collections import Counter

import pytest
from numpy.testing import assert_array_equal
from sklearn.neighbors import KNeighborsClassifier

from reference import knn
from reference.knn import KNearestNeighbors, knn_classify, knn_predict, nearest_neighbor


def vote_by_hand(row, labels, k):
    nearest = sorted(range(len(row)), key=lambda i: (row[i], i))[:k]
    votes = Counter(labels[i] for i in nearest)
    return min(votes, key=lambda label: (-votes[label], label))


@pytest.mark.parametrize("k", [1, 2, 5, 15, 25, 40, 41])
def test_ties_go_to_the_earlier_sample_and_the_smaller_label(k, rng):
    dists, labels = rng.integers(4, size=(20, 40)), rng.integers(5, size=40)
    assert_array_equal(knn_predict(dists, labels, k), [vote_by_hand(row, labels, k) for row in dists])


def test_nearest_neighbor_is_a_vote_of_one(rng):
    dists, labels = rng.integers(4, size=(20, 40)), rng.integers(5, size=40)
    assert_array_equal(nearest_neighbor(dists, labels), [vote_by_hand(row, labels, 1) for row in dists])


@pytest.mark.parametrize("metric", ["l1", "l2"])
@pytest.mark.parametrize("k", [1, 4])
def test_agrees_with_scikit_learn(metric, k, rng):
    X, y, queries = rng.normal(size=(60, 5)), rng.integers(3, size=60), rng.normal(size=(30, 5))
    expected = KNeighborsClassifier(k, metric=metric, algorithm="kd_tree").fit(X, y).predict(queries)
    assert_array_equal(knn_classify(X, y, queries, k, metric), expected)


@pytest.mark.parametrize("block", [1, 70])
def test_predicting_in_blocks_changes_nothing(block, rng, monkeypatch):
    model = KNearestNeighbors(3).train(rng.normal(size=(20, 4)), rng.integers(1, 5, size=20))
    queries = rng.normal(size=(11, 4))
    expected = model.predict(queries)
    monkeypatch.setattr(knn, "_BLOCK", block)
    assert_array_equal(model.predict(queries), expected)


def test_one_neighbour_is_perfect_on_the_training_set_even_with_random_labels(rng):
    X, y = rng.normal(size=(100, 8)), rng.integers(10, size=100)
    assert_array_equal(knn_classify(X, y, X, 1), y)


def test_a_vote_outweighs_a_noisy_label():
    X, y = [[0], [1], [2], [9], [10]], [0, 1, 0, 1, 1]
    assert [knn_classify(X, y, [[1.1]], k)[0] for k in (1, 3, 5)] == [1, 0, 1]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: KNearestNeighbors(metric="cosine"), "metric must be"),
        (lambda: KNearestNeighbors().predict([[0]]), "before predicting"),
        (lambda: KNearestNeighbors().train([[0]], [0, 1]), "1 samples but 2 labels"),
        (lambda: knn_predict([[1, 2]], [0, 1], 0), "at least 1"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
