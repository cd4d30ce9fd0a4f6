"""The student finds the fraction of predictions that are right."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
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
    sizes,
    unchanged,
)
from grader.courses.common.inputs import CIFAR, probing_check
from reference import images


def _renamed_labels(rng: Rng, y_pred: list[int], y_true: list[int]) -> tuple[Array, Array]:
    """The hits and misses are the same whatever the seed, under other names. Label 0 and the labels' order stay."""
    names = np.append(0, np.sort(rng.permutation(9)[:4]) + 1)
    return names[y_pred], names[y_true]


def _some_right(rng: Rng) -> Inputs:
    yield _renamed_labels(rng, [0, 2, 1], [0, 1, 1])
    yield _renamed_labels(rng, [3, 0, 1, 4, 2, 2, 0], [1, 0, 3, 4, 0, 4, 2])
    wrong, right = sizes(rng, 2, smallest=4)
    y_true = rng.integers(0, 10, size=wrong + 3 * right)
    is_wrong = rng.permutation(len(y_true)) < wrong
    other_labels = (y_true + rng.integers(1, 10)) % 10
    yield np.where(is_wrong, other_labels, y_true), y_true


def _all_right_or_all_wrong(rng: Rng) -> Inputs:
    yield _renamed_labels(rng, [2, 0, 1, 2], [2, 0, 1, 2])
    yield _renamed_labels(rng, [1, 2, 0], [0, 1, 2])
    yield _renamed_labels(rng, [3], [3])
    yield _renamed_labels(rng, [1], [4])


def _extremes(rng: Rng) -> Inputs:
    yield np.array([0, 2, 1, 1, 3]), np.array([0, 1, 1, 2, 3])
    # A narrower type, or a test of closeness, takes each of these pairs for equal.
    yield np.array([7, 3, 3, 3, 2**53]), np.array([7, 3 + 2**8, 3 + 2**16, 3 + 2**32, 2**53 + 1])
    yield np.array([1, 2, 3, 2]), np.array([0, 2, 2, 1])  # The predictions seem to count from 1.
    few = [np.array(labels) for labels in ([0, 0, 0, 0], [3, 3, 3, 3], [0, 1, 1, 1], [1, 1, 1, 0], [1, 0, 0, 0])]
    yield from product(few, repeat=2)
    # Any label could be taken to mean "no label", and more are right than 16 bits can count.
    for N, classes, right in ((1031, 1031, 1030), (1000, 2, 400), (CIFAR, 10, 1), (66_001, 10, 66_000)):
        y_true = rng.permutation(N) % classes
        yield np.where(rng.permutation(N) < right, y_true, y_true + 1), y_true


def _model(
    y_pred: Array,
    y_true: Array,
    *,
    hits: Callable[[Array, Array], Array] = np.equal,
    count: Callable[[Array], Any] = np.sum,
    share: Callable[[Any, int], Any] = np.divide,
    scale: int = 1,
) -> Any:
    return scale * share(count(hits(y_pred, y_true)), len(y_true))


def _working(y_pred: Array, y_true: Array) -> Iterator[str]:
    hits = y_pred == y_true
    yield _("right or not: {0}").format(show(hits))
    yield f"accuracy = {hits.sum()} / {len(hits)} = {show(hits.mean())}"


_MISTAKES = [
    Mistake(
        "accuracy_percent",
        "It returns a percentage, but the stub asks for a fraction from 0 to 1. Look for a factor of 100.",
        {"scale": 100},
    ),
    Mistake(
        "accuracy_not_averaged",
        "It returns the number of right predictions, which grows with the size of the set, so two sets could "
        "not be compared. Look at where N comes in.",
        {"share": lambda right, N: right},
    ),
    Mistake(
        "accuracy_counts_errors",
        "It returns the error rate: the fraction of predictions that are wrong. Look at your comparison.",
        {"hits": np.not_equal},
    ),
    Mistake(
        "accuracy_all_or_nothing",
        "The result is 0 unless every prediction is right. Either the arrays are compared as wholes, or // "
        "rounds the fraction down. Look at your comparison and at your division.",
        {"share": np.floor_divide},
    ),
    Mistake(
        "accuracy_not_counted",
        "It returns an array with an entry for each prediction, but accuracy is a single number. Look at what "
        "should happen to the comparisons.",
        {"count": unchanged},
        {"count": unchanged, "share": lambda right, N: right},
    ),
    Mistake(
        "accuracy_ignores_position",
        "A prediction is compared with other images' labels too. It is right only if it equals the label at its "
        "own position. Look for an `in`, a second loop, or an added axis.",
        {"hits": np.isin},
        {"hits": lambda y_pred, y_true: (y_pred[:, None] == y_true).sum(axis=1)},
        {"hits": lambda y_pred, y_true: (y_pred[:, None] == y_true).mean(axis=1)},
    ),
    Mistake(
        "accuracy_sample_skipped",
        "The first or the last prediction is never counted. range(N) already runs from 0 to N - 1. Look at the "
        "ends of your loop.",
        {"count": lambda hits: hits[1:].sum()},
        {"count": lambda hits: hits[:-1].sum()},
    ),
    Mistake(
        "accuracy_counts_all",
        "It measures the length of the array of comparisons, which includes every False, so the result is always "
        "1. Look at how you count those that are True.",
        {"count": len},
    ),
]

ACCURACY = Exercise(
    id="accuracy",
    title="The fraction of predictions that are right",
    reference=images.accuracy,
    takes={"y_pred": "N", "y_true": "N"},
    returns="accuracy",
    valid=lambda y_pred, y_true: bool(min(y_pred.min(), y_true.min()) >= 0),
    checks=[
        Check("some right and some wrong", 6, _some_right),
        Check("all right, or all wrong", 2, _all_right_or_all_wrong),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"accuracy": _working},
    hints=[
        "How would you mark a test of N questions, given the answer sheet?",
        "== between two arrays gives an array of True and False, one for each position.",
        "In arithmetic True is 1 and False is 0, so the mean of the comparisons is the fraction that are True.",
    ],
)
