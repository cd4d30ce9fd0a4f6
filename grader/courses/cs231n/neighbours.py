"""The methods of KNearestNeighbor."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Avoids, Check, Exercise, Fragility, KeepsArguments, NoLoops, Rule
from grader.courses.basics import _voting, distances, knn
from grader.courses.basics._inputs import Array, Inputs, Rng


def _two_loops(theirs: Any) -> Any:
    def call(X: Array, X_train: Array) -> Any:
        classifier = theirs()
        classifier.train(X_train, np.zeros(len(X_train), dtype=int))
        return classifier.compute_distances_two_loops(X)

    return call


def _one_loop(theirs: Any) -> Any:
    def call(X: Array, X_train: Array) -> Any:
        classifier = theirs()
        classifier.train(X_train, np.zeros(len(X_train), dtype=int))
        return classifier.compute_distances_one_loop(X)

    return call


def _no_loops(theirs: Any) -> Any:
    def call(X: Array, X_train: Array) -> Any:
        classifier = theirs()
        classifier.train(X_train, np.zeros(len(X_train), dtype=int))
        return classifier.compute_distances_no_loops(X)

    return call


def _labels(theirs: Any) -> Any:
    def call(dists: Array, y_train: Array, k: int) -> Any:
        classifier = theirs()
        classifier.train(np.zeros((len(y_train), 2)), y_train)
        return classifier.predict_labels(dists, k)

    return call


def _distances(id: str, title: str, adapter: Callable[[Any], Any], *notes: Rule) -> Exercise:
    return replace(
        distances.L2_DISTANCES,
        id=id,
        title=title,
        target=f"KNearestNeighbor.{id}",
        adapter=adapter,
        takes={"X": "M D", "X_train": "N D"},
        checks=[
            Check("distances", 7, distances.points),
            Check("one point or one feature", 3, distances.single_points),
            KeepsArguments(0),
            Avoids(0, ["norm", "cdist"]),
            *notes,
        ],
    )


def _all_vote(rng: Rng) -> Inputs:
    yield np.array([[0.3, 0.1, 0.2]]), np.array([2, 1, 2]), 3


def _is_fewer_than_all(dists: Array, y_train: Array, k: int) -> bool:
    """The assignment never sets k = N, and np.argpartition(row, k), which many use, refuses it."""
    return _voting.is_valid(dists, y_train, k) and k < len(y_train) and y_train.max() < 10


EXERCISES = [
    _distances("compute_distances_two_loops", "L2 distances with two loops", _two_loops),
    _distances("compute_distances_one_loop", "L2 distances with one loop", _one_loop),
    replace(
        _distances(
            "compute_distances_no_loops", "L2 distances with no loop", _no_loops, NoLoops(0, distances.small_then_large)
        ),
        hints=distances.L2_DISTANCES_VECTORIZED.hints,
    ),
    replace(
        knn.KNN_PREDICT,
        id="predict_labels",
        target="KNearestNeighbor.predict_labels",
        adapter=_labels,
        valid=_is_fewer_than_all,
        checks=[
            Check("k = 1", 2, _voting.nearest_only),
            Check("a clear majority", 5, _voting.clear_votes),
            Check("tied votes", 3, _voting.tied_votes),
            KeepsArguments(0),
        ],
        fragilities=[
            *knn.KNN_PREDICT.fragilities,
            Fragility("k_is_all", "It fails when k is the number of training samples. That is not graded.", _all_vote),
        ],
    ),
]
