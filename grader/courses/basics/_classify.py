"""kNN from raw data: points on which the metric matters, and the ways of measuring them wrongly."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from grader.authoring import Mistake, show
from grader.courses.basics import _voting
from grader.courses.basics._borrowing import borrow
from grader.courses.basics._inputs import Array, Inputs, Rng
from grader.courses.basics.distances import L1_DISTANCES, L2_DISTANCES
from grader.language import _
from reference import knn

Measure = Callable[[Array], Array]  # from the differences (M, N, D) to the distances (M, N)

NOT_GIVEN = "(not given)"
GAP = 1e-3  # between distances that count as different: far more than float32 loses


def call(function: Callable[..., Any], X_train: Array, y_train: Array, X_test: Array, k: int, metric: str) -> Any:
    # A driver sees no globals, so it spells NOT_GIVEN out.
    if metric == "(not given)":
        return function(X_train, y_train, X_test, k)
    return function(X_train, y_train, X_test, k, metric)


def l1(differences: Array) -> Any:
    return np.abs(differences).sum(axis=2)


def l2(differences: Array) -> Any:
    return np.sqrt(np.square(differences).sum(axis=2))


def _is_clear(X_train: Array, X_test: Array, k: int) -> Any:
    """For each test point, whether its k + 1 nearest are at different distances, by either metric."""
    differences = X_test[:, None] - X_train
    return (np.diff(np.sort([l1(differences), l2(differences)]))[:, :, :k] > GAP).all(axis=(0, 2))


def is_valid(X_train: Array, y_train: Array, X_test: Array, k: int, metric: str) -> bool:
    return bool(len(X_test) and 1 <= k <= len(y_train) and y_train.min() >= 0 and _is_clear(X_train, X_test, k).all())


def _rivals(rng: Rng, metric: str) -> tuple[Any, ...]:
    """Seen from the test point, each way of measuring has another nearest sample.

    They are, in order: the signed sums, L1, L2, the largest difference, and the sum's absolute value.
    """
    offsets = np.array([[6, 7], [-6, -8], [3, 0], [2.5, 1], [2, 2.1], [5, -5]])
    X_test = rng.uniform(-3, 3, size=(1, 2))
    y_train = 10 + np.sort(rng.permutation(20)[:6])
    return X_test + offsets * rng.uniform(0.8, 1.2), y_train, X_test, 1, metric


def _scattered(rng: Rng, N: int, M: int, D: int, metric: str) -> tuple[Any, ...]:
    X_train, X_test = 3 * rng.normal(size=(N, D)), 3 * rng.normal(size=(2 * M, D))
    X_test[0] = X_train[-1]
    return X_train, rng.permutation(N), X_test[_is_clear(X_train, X_test, 1)][:M], 1, metric


def _on_a_line(dists: Array, y_train: Array, k: int, metric: str) -> tuple[Any, ...]:
    """Points with one feature that have these distances: each test point amid a training set of its own."""
    X_test = 30.0 * np.arange(len(dists))[:, None]
    sides = np.where(np.argsort(np.argsort(dists)) % 2, -1, 1)
    return (X_test + sides * dists).reshape(-1, 1), np.tile(y_train, len(dists)), X_test, k, metric


def _clear_votes(rng: Rng, metric: str) -> Inputs:
    yield _rivals(rng, metric)
    yield _scattered(rng, 8, 8, 5, metric)
    for dists, y_train, k in islice(_voting.clear_votes(rng), 2):
        yield _on_a_line(dists, y_train, k, metric)


def by_l2(rng: Rng) -> Inputs:
    yield from _clear_votes(rng, "l2")
    yield np.arange(3)[:, None] + rng.uniform(0, 0.3, size=(3, 4)), np.array([2, 300, 300]), np.zeros((1, 4)), 3, "l2"


def by_l1(rng: Rng) -> Inputs:
    yield from _clear_votes(rng, "l1")


def by_default(rng: Rng) -> Inputs:
    yield _rivals(rng, NOT_GIVEN)


def tied_votes(rng: Rng) -> Inputs:
    for (dists, y_train, k), metric in zip(islice(_voting.tied_votes(rng), 1, 5), ("l1", "l2") * 2, strict=True):
        yield _on_a_line(dists, y_train, k, metric)


def model(
    X_train: Array,
    y_train: Array,
    X_test: Array,
    k: int,
    metric: str = NOT_GIVEN,
    *,
    default: str = "l2",
    for_l1: Measure = l1,
    for_l2: Measure = l2,
    orient: Callable[[Array], Array] = np.asarray,
    **steps: Any,
) -> Any:
    measure = for_l1 if (default if metric == NOT_GIVEN else metric) == "l1" else for_l2
    return _voting.model(orient(measure(X_test[:, None] - X_train)), y_train, k, **steps)


def _cancelling(differences: Array) -> Any:
    return np.abs(differences.sum(axis=2))


MISTAKES = [
    Mistake(
        "knn_metric_ignored",
        "It measures in the same way whatever metric says, but L1 and L2 can disagree on who is nearest. Look at "
        'how you choose between them: the values are "l1" and "l2", in lower case, to be compared with ==.',
        {"for_l1": l2},
        {"for_l2": l1},
    ),
    Mistake(
        "knn_metrics_swapped",
        'It measures L2 distances for "l1", and L1 distances for "l2". Look at which branch calls which function.',
        {"for_l1": l2, "for_l2": l1},
    ),
    Mistake(
        "knn_default_metric",
        "When metric is left out it measures L1 distances, though callers count on L2. Look at the default in "
        "your def line.",
        {"default": "l1"},
    ),
    borrow(
        L2_DISTANCES.mistakes,
        "dist_transposed",
        {"orient": np.transpose},
        message="The distances have a row for each training sample, where the vote needs one for each test point. "
        "Look at the order in which you pass the two sets to the distance function.",
    ),
    borrow(
        L1_DISTANCES.mistakes,
        "dist_no_abs",
        {"for_l1": lambda differences: differences.sum(axis=2)},
        {"for_l1": lambda differences: -differences.sum(axis=2)},
        message="In the L1 distance the differences keep their signs, so they cancel, and a distant sample can "
        "seem the nearest. Look at what the bars in its formula do.",
    ),
    borrow(L1_DISTANCES.mistakes, "dist_abs_after_sum", {"for_l1": _cancelling}),
    borrow(L2_DISTANCES.mistakes, "dist_square_after_sum", {"for_l2": _cancelling}),
    *_voting.MISTAKES,
]


def working(X_train: Array, y_train: Array, X_test: Array, k: int, metric: str) -> Iterator[str]:
    name, measure = ("L1", l1) if metric == "l1" else ("L2", l2)
    dists = measure(X_test[:, None] - X_train)
    for i, (row, label) in enumerate(zip(dists, knn.knn_predict(dists, y_train, k), strict=True)):
        nearest = np.argsort(row)[:k]
        yield _("{0} distances from X_test[{1}] = {2}").format(name, i, show(row))
        yield _("nearest {0} → y_train {1} → {2}").format(show(nearest), show(y_train[nearest]), label)
