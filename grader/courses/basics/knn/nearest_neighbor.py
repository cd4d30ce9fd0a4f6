"""The student copies the label of the single nearest sample."""

from __future__ import annotations

from collections.abc import Callable, Iterator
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
    show,
)
from grader.courses.common import voting
from grader.courses.common.inputs import (
    float_labels_note,
    probing_check,
)
from reference import knn


def _labels(rng: Rng, N: int) -> Array:
    """The labels all differ, and none of them could be taken for a position."""
    return 10 + rng.permutation(20)[:N]


def _several_points(rng: Rng) -> Inputs:
    for dists, y_train, _k in voting.nearest_only(rng):
        yield dists, y_train
    # The nearest is first, last and in between; at 0; barely ahead; and farther than the previous row's.
    ranks = np.array([[3, 0, 2, 1], [1, 4, 2, 3], [5, 4, 3, 2], [6, 3.02, 3, 4], [9, 4, 7, 8]])
    yield ranks * rng.uniform(0.05, 0.1), _labels(rng, 4)
    yield ranks[1:3, 1:] * rng.uniform(1, 2), np.array([300, 0, 7])


def _single_points(rng: Rng) -> Inputs:
    yield np.array([[4, 2, 0.5, 5, 3]]) * rng.uniform(1, 2), _labels(rng, 5)
    yield rng.uniform(1, 2, size=(3, 1)).cumsum(axis=0)[::-1].copy(), _labels(rng, 1)


def _extremes(rng: Rng) -> Inputs:
    for dists, y_train, _k in voting.extremes(rng):
        yield dists, y_train
    yield np.array([[2.0, 1.0]]), np.array([0, voting.MAX_LABEL - 1])


def _float_labels(rng: Rng) -> Inputs:
    dists, y_train, _k = next(voting.float_labels(rng))
    yield dists, y_train


def _is_valid(dists: Array, y_train: Array) -> bool:
    return voting.is_valid(dists, y_train, 1)


def _model(
    dists: Array,
    y_train: Array,
    *,
    find: Callable[[Array], Any] = lambda dists: dists.argmin(axis=1),
    look_up: Callable[[Array, Any], Any] = lambda y_train, nearest: y_train[nearest],
) -> Any:
    return look_up(y_train, find(dists))


def _best_carried_over(dists: Array) -> list[int]:
    best, position, nearest = np.inf, 0, []
    for row in dists:
        if row.min() < best:
            best, position = row.min(), int(row.argmin())
        nearest.append(position)
    return nearest


def _last_to_beat_the_first(dists: Array) -> list[int]:
    return [int(np.flatnonzero(row <= row[0])[-1]) for row in dists]


def _working(dists: Array, y_train: Array) -> Iterator[str]:
    for i, j in enumerate(dists.argmin(axis=1)):
        yield _("the least of row {0} is dists[{1}, {2}] = {3} → y_train[{4}] = {5}").format(
            i, i, j, show(dists[i, j]), j, y_train[j]
        )


_MISTAKES = [
    voting.KNN_FARTHEST.with_forms({"find": lambda dists: dists.argmax(axis=1)}),
    voting.KNN_INDEX_FOR_LABEL,
    voting.KNN_UNSORTED.reworded(
        "The first training sample always wins, however far away it is. If you keep a best distance so "
        "far, look at what it starts from: can any distance beat that?"
    ).with_forms({"find": lambda dists: np.zeros(len(dists), dtype=int)}),
    Mistake(
        "nn_wrong_axis",
        "It finds the nearest test point for each training sample, which is the question the other way round. "
        "Each test point has a row of dists. Look at the axis along which you search.",
        {"find": lambda dists: dists.argmin(axis=0)},
        drill="best_columns",
    ),
    Mistake(
        "nn_no_axis",
        "It searches the whole matrix for one smallest distance, but each test point has a neighbour of its own. "
        "Look at what argmin does when it has no axis.",
        {"find": np.argmin},
        drill="best_columns",
    ),
    Mistake(
        "nn_returns_distance",
        "It returns how far away the nearest sample is, not what that sample is labelled. Look at the difference "
        "between min and argmin, and at where y_train comes in.",
        lambda dists, y_train: dists.min(axis=1),
        lambda dists, y_train: np.trunc(dists.min(axis=1)),
    ),
    Mistake(
        "nn_second_nearest",
        "It passes over the nearest sample and takes the next. Look at which position of the sorted order you "
        "use: counting starts at 0.",
        {"find": lambda dists: np.argsort(dists, axis=1)[:, 1]},
    ),
    Mistake(
        "nn_skips_zero",
        "A sample at distance 0 is passed over, though no sample could be a better match. Look at any condition "
        "that treats 0 as missing.",
        {"find": lambda dists: np.where(dists > 0, dists, np.inf).argmin(axis=1)},
    ),
    Mistake(
        "nn_best_not_reset",
        "The best distance so far is carried from one test point to the next, so a point can inherit an earlier "
        "one's neighbour. Look at which loop the search starts afresh in.",
        {"find": _best_carried_over},
    ),
    Mistake(
        "nn_best_not_updated",
        "Every sample is compared with the starting value, not with the best so far, so the last to beat that "
        "value wins. Look at what you record when you find a nearer sample.",
        {"find": _last_to_beat_the_first},
        {"find": lambda dists: np.full(len(dists), dists.shape[1] - 1)},
    ),
]

NEAREST_NEIGHBOR = Exercise(
    id="nearest_neighbor",
    title="Copy the label of the nearest sample",
    reference=knn.nearest_neighbor,
    takes={"dists": "M N", "y_train": "N"},
    returns="labels",
    valid=_is_valid,
    checks=[
        Check("the nearest sample's label", 6, _several_points),
        Check("one test point or one training sample", 2, _single_points),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    fragilities=[float_labels_note(_float_labels)],
    working={"labels": _working},
    hints=[
        "Row i of dists belongs to test point i. What does the position of its smallest number stand for?",
        "There are two steps: find which training sample is nearest, then look up that sample's label.",
        "np.argmin along axis 1 gives one position for each row, and an array of positions can index y_train.",
    ],
)
