"""The student classifies from raw data. The points are placed so that the metric matters."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    long_shapes,
    show,
)
from grader.courses.basics.knn import drivers
from grader.courses.common import distances, voting
from grader.courses.common.inputs import CIFAR, PAST_A_BYTE, extreme_numbers, probing_check
from reference import knn
from reference.distances import l1_distances, l2_distances

Measure = Callable[[Array], Array]  # from the differences (M, N, D) to the distances (M, N)

_NOT_GIVEN = "(not given)"  # The driver leaves the metric out when it gets this.


def _is_clear(X_train: Array, X_test: Array, k: int, gap: float = distances.CLEAR_GAP) -> Any:
    """Says for each test point whether its k nearest are clearly nearer than the next, by both metrics."""
    nearest = np.sort([l1_distances(X_test, X_train), l2_distances(X_test, X_train)])[:, :, k - 1 : k + 1]
    return (np.diff(nearest) > gap * nearest[:, :, 1:]).all(axis=(0, 2))


def _is_valid(X_train: Array, y_train: Array, X_test: Array, k: int, metric: str) -> bool:
    has_voters = len(X_test) and 1 <= k <= len(y_train) and voting.are_labels(y_train)
    return bool(has_voters and _is_clear(X_train, X_test, k, gap=1e-6).all())


def _nearest_differs_by_metric(rng: Rng, metric: str) -> tuple[Any, ...]:
    """Seen from the test point, each way of measuring has another nearest sample.

    They are, in order: the signed sums, L1, L2, the largest difference, and the sum's absolute value.
    """
    offsets = np.array([[6, 7], [-6, -8], [3, 0], [2.5, 1], [2, 2.1], [5, -5]])
    X_test = rng.uniform(-3, 3, size=(1, 2))
    y_train = 10 + np.sort(rng.permutation(20)[:6])
    return X_test + offsets * rng.uniform(0.8, 1.2), y_train, np.vstack([X_test, X_test]), 1, metric


def _scattered(rng: Rng, N: int, M: int, D: int, metric: str) -> tuple[Any, ...]:
    X_train, X_test = 3 * rng.normal(size=(N, D)), 3 * rng.normal(size=(2 * M, D))
    X_test[0] = X_train[-1]
    return X_train, rng.permutation(N), X_test[_is_clear(X_train, X_test, 1)][:M], 1, metric


def _on_a_line(dists: Array, y_train: Array, k: int, metric: str) -> tuple[Any, ...]:
    """Builds points on a line that have these distances. Each test point has a training set of its own."""
    places = 30.0 * np.arange(len(dists))[:, None]
    sides = np.where(np.argsort(np.argsort(dists)) % 2, -1, 1)
    return (places + sides * dists).reshape(-1, 1) * [1, 0], np.tile(y_train, len(dists)), places * [1, 0], k, metric


def _clear_votes(rng: Rng, metric: str) -> Inputs:
    yield _nearest_differs_by_metric(rng, metric)
    yield _scattered(rng, 8, 8, 5, metric)
    for dists, y_train, k in islice(voting.clear_votes(rng), 2):
        yield _on_a_line(dists, y_train, k, metric)


def _by_l2(rng: Rng) -> Inputs:
    yield from _clear_votes(rng, "l2")


def _by_l1(rng: Rng) -> Inputs:
    yield from _clear_votes(rng, "l1")


def _by_default(rng: Rng) -> Inputs:
    yield _nearest_differs_by_metric(rng, _NOT_GIVEN)


def _tied_votes(rng: Rng) -> Inputs:
    for (dists, y_train, k), metric in zip(islice(voting.tied_votes(rng), 1, 5), ("l1", "l2") * 2, strict=True):
        yield _on_a_line(dists, y_train, k, metric)


def _boundaries(rng: Rng) -> Inputs:
    scale = rng.uniform(1, 2)
    for D, k, metric in ((1, 1, "l2"), (1, 3, "l1"), (3, 5, "l2"), (3, 5, "l1")):
        X_train = scale * np.outer([4, -2, 1, -8, 3], np.ones(D))
        yield X_train, np.array([8, 3, 8, 8, 3]), np.zeros((1, D)), k, metric


def _extremes(rng: Rng) -> Inputs:
    for metric in ("l2", "l1"):
        yield from extreme_numbers(_scattered(rng, 6, 4, 3, metric))
        X_train = 2e7 + np.array([[4.0, 0], [0, 3], [1, 0], [-2, 0]])
        yield X_train + 1, np.arange(4), np.full((1, 2), 2e7 + 1), 1, metric
        for N, M, D in (*long_shapes(3, PAST_A_BYTE), (5, 3, CIFAR)):
            yield _scattered(rng, N + 1, M, D, metric)
    yield np.array([[1.00002], [-1.0]]), np.array([0, voting.MAX_LABEL - 1]), np.zeros((1, 1)), 1, "l2"
    for dists, y_train, k in voting.special_labels():
        yield dists.T, y_train, np.zeros((1, 1)), k, "l2"
    yield _scattered(rng, CIFAR + 1, 11, 2, "l2")
    yield np.array([[1.0], [2], [2], [5]]), np.array([3, 8, 8, 3]), np.zeros((1, 1)), 3, "l2"  # Copies vote too.
    # The last sample is the nearest by one metric, and the farthest by the other.
    spread = rng.uniform(1, 1.1, size=(1030, 1))
    for others, last, metric in (([1.6, 1.6], [3, 0], "l1"), ([3, 0], [2, 2], "l2")):
        yield np.vstack([spread * others, last]), np.arange(1031), np.zeros((1, 2)), 1, metric
    for k in (5, 255, 511):
        dists, y_train, k = voting.narrow_win(rng, k)
        yield _on_a_line(dists[:1], y_train, k, "l2")


def _model(
    X_train: Array,
    y_train: Array,
    X_test: Array,
    k: int,
    metric: str = _NOT_GIVEN,
    *,
    default: str = "l2",
    for_l1: Measure = distances.l1,
    for_l2: Measure = distances.l2,
    orient: Callable[[Array], Array] = np.asarray,
    **steps: Any,
) -> Any:
    measure = for_l1 if (default if metric == _NOT_GIVEN else metric) == "l1" else for_l2
    return voting.model(orient(measure(X_test[:, None] - X_train)), y_train, k, **steps)


def _cancelling(differences: Array) -> Any:
    return np.abs(differences.sum(axis=2))


def _working(X_train: Array, y_train: Array, X_test: Array, k: int, metric: str) -> Iterator[str]:
    name, measure = ("L1", distances.l1) if metric == "l1" else ("L2", distances.l2)
    dists = measure(X_test[:, None] - X_train)
    for i, (row, label) in enumerate(zip(dists, knn.knn_predict(dists, y_train, k), strict=True)):
        nearest = np.argsort(row)[:k]
        yield _("{0} distances from X_test[{1}] = {2}").format(name, i, show(row))
        yield _("nearest {0} → y_train {1} → {2}").format(show(nearest), show(y_train[nearest]), label)


_MISTAKES = [
    Mistake(
        "knn_metric_ignored",
        "It measures in the same way whatever metric says, but L1 and L2 can disagree on who is nearest. Look at "
        'how you choose between them: the values are "l1" and "l2", in lower case, to be compared with ==.',
        {"for_l1": distances.l2},
        {"for_l2": distances.l1},
    ),
    Mistake(
        "knn_metrics_swapped",
        'It measures L2 distances for "l1", and L1 distances for "l2". Look at which branch calls which function.',
        {"for_l1": distances.l2, "for_l2": distances.l1},
    ),
    Mistake(
        "knn_default_metric",
        "When metric is left out it measures L1 distances, though callers count on L2. Look at the default in "
        "your def line.",
        {"default": "l1"},
    ),
    distances.DIST_TRANSPOSED.reworded(
        "The distances have a row for each training sample, where the vote needs one for each test point. "
        "Look at the order in which you pass the two sets to the distance function."
    ).with_forms({"orient": np.transpose}),
    distances.DIST_NO_ABS.with_forms(
        {"for_l1": lambda differences: differences.sum(axis=2)},
        {"for_l1": lambda differences: -differences.sum(axis=2)},
    ),
    distances.DIST_ABS_AFTER_SUM.with_forms({"for_l1": _cancelling}),
    distances.DIST_SQUARE_AFTER_SUM.with_forms({"for_l2": _cancelling}),
    *voting.MISTAKES,
]

KNN_CLASSIFY = Exercise(
    id="knn_classify",
    title="The whole classifier, from raw data",
    reference=knn.knn_classify,
    takes={"X_train": "N D", "y_train": "N", "X_test": "M D", "k": "", "metric": ""},
    returns="labels",
    valid=_is_valid,
    driver=drivers.classify,
    checks=[
        Check("neighbours by L2", 2, _by_l2),
        Check("neighbours by L1", 2, _by_l1),
        Check("L2 when no metric is given", 1, _by_default),
        Check("tied votes", 2, _tied_votes),
        Check("one test point, one feature, or k = N", 1, _boundaries),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"labels": _working},
    hints=[
        "You have written every part of this already. What does knn_predict need, and which functions give that?",
        "Put `from distances import l1_distances, l2_distances` at the top of the file, and let metric choose.",
        "knn_predict wants distances of shape (M, N), a row for each test point. So X_test is the distance "
        "function's first argument, and X_train its second.",
    ],
)
