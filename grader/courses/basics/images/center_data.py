"""The student subtracts the mean training image from both sets."""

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
    shapes,
    show,
    sizes,
)
from grader.courses.common.inputs import extreme_numbers, far_from_zero, large_arrays, mixed_signs, probing_check
from reference import images


def _two_sets(rng: Rng, N: int, M: int, D: int) -> tuple[Array, Array]:
    """Every feature has its own level, and the test images are brighter, so no two means are alike."""
    levels = rng.permutation(np.linspace(30, 90, D))
    train = levels + rng.permuted(np.linspace(0, 60, N)[:, None] + rng.uniform(0, 9, size=(N, D)), axis=0)
    return train, levels + rng.uniform(100, 160, size=(M, D))


def _sets(rng: Rng) -> Inputs:
    for shape in shapes(rng, 3, smallest=3):
        yield _two_sets(rng, *shape)
    train, test = _two_sets(rng, 4, 2, 3)
    yield -train / 100, -test / 100  # features need not be pixels


def _thin_sets(rng: Rng) -> Inputs:
    N, M, D = sizes(rng, 3, smallest=3)
    for shape in ((1, M, D), (N, 1, D), (N, M, 1)):
        yield _two_sets(rng, *shape)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 4, 3), mixed_signs(rng, 2, 3)))
    yield far_from_zero(rng, 4, 3), far_from_zero(rng, 2, 3)
    yield np.array([[1.0, -2], [-1, 2]]) + 2.0**-30, np.array([[0.0, 0], [1, 1]])  # It is all but centred.
    yield rng.random((4, 3)), rng.random((2, 3))
    yield (same := mixed_signs(rng, 4, 4)), same
    for train, test in large_arrays(rng, "N D", "M D"):
        yield train, test + 50


def _model(
    X_train: Array,
    X_test: Array,
    *,
    average: Callable[[Array], Any] = lambda X: X.mean(axis=0),
    for_train: Callable[[Array, Array], Array] = lambda train, test: train,
    for_test: Callable[[Array, Array], Array] = lambda train, test: train,
    remove: Callable[[Array, Array], Array] = np.subtract,
    swapped: bool = False,
) -> tuple[Array, Array]:
    train = remove(X_train, average(for_train(X_train, X_test)))
    test = remove(X_test, average(for_test(X_train, X_test)))
    return (test, train) if swapped else (train, test)


def _pooled(train: Array, test: Array) -> Array:
    return np.vstack([train, test])


def _working(X_train: Array, name: str, X: Array) -> Iterator[str]:
    mean = X_train.mean(axis=0)
    yield f"mean = ({' + '.join(map(show, X_train))}) / {len(X_train)} = {show(mean)}"
    for i, row in enumerate(X):
        yield f"{name}[{i}] = {show(row)} - {show(mean)} = {show(row - mean)}"


def _terms(X_train: Array, X_test: Array) -> dict[str, dict[str, Array]]:
    return {
        name: {"the images": X, "the mean training image": np.broadcast_to(-X_train.mean(axis=0), X.shape)}
        for name, X in (("train", X_train), ("test", X_test))
    }


_MISTAKES = [
    Mistake(
        "center_test_own_mean",
        "The test set is centred on its own mean. The same picture then gets different numbers in the two sets, "
        "and a lone test image becomes all zeros. Look at how many means you calculate.",
        {"for_test": lambda train, test: test},
    ),
    Mistake(
        "center_mean_leaks",
        "The test images have a share in the mean that the training set is centred on. They stand for data that "
        "you have not seen yet, so nothing may be learned from them. Look at what you average.",
        {"for_train": _pooled, "for_test": _pooled},
        {"for_train": lambda train, test: test, "for_test": lambda train, test: test},
    ),
    Mistake(
        "center_test_unchanged",
        "The test set comes back as it was. That also happens when the mean is taken again after the training "
        "set has been centred, when it is 0. Look at what you subtract from X_test, and when you calculate it.",
        {"for_test": lambda train, test: np.zeros_like(train)},
    ),
    Mistake(
        "center_mean_no_axis",
        "One number is subtracted everywhere, because the mean runs over the whole matrix. Each feature needs "
        "its own, so that the mean is itself an image. Look at what np.mean does when it has no axis.",
        {"average": np.mean},
        drill="sums_and_means",
    ),
    Mistake(
        "center_mean_wrong_axis",
        "The mean runs along each row, which gives every image's brightness and not the mean image. Print its "
        "shape: it should hold D numbers.",
        {"average": lambda X: X.mean(axis=1)},
        {"average": lambda X: X.mean(axis=1, keepdims=True)},
        {"average": lambda X: X.mean(axis=1, keepdims=True), "for_test": lambda train, test: test},
        drill="sums_and_means",
    ),
    Mistake(
        "center_not_a_mean",
        "The training images are added up, but the total is not divided by their number. Look at what you "
        "divide by, if anything.",
        {"average": lambda X: X.sum(axis=0)},
        {"average": lambda X: X.sum(axis=0) / X.shape[1]},
    ),
    Mistake(
        "center_wrong_sign",
        "The mean is added to the images, or they are taken from it. A pixel that is brighter than average "
        "should end up just that much above 0. Look at the sign and the order of the two.",
        {"remove": np.add},
        {"remove": lambda X, mean: mean - X},
    ),
    Mistake(
        "center_results_swapped",
        "The test set comes first and the training set second, so the caller would train on the wrong one. Look "
        "at the order in your return.",
        {"swapped": True},
    ),
]

CENTER_DATA = Exercise(
    id="center_data",
    title="Subtract the mean training image",
    reference=images.center_data,
    takes={"X_train": "N D", "X_test": "M D"},
    returns=("train", "test"),
    checks=[
        Check("the training set", 3, _sets, ["train"]),
        Check("the test set", 3, _sets, ["test"]),
        Check("one image or one feature", 1, _thin_sets),
        probing_check(_extremes),
        KeepsArguments(2),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={
        "train": lambda X_train, X_test: _working(X_train, "train", X_train),
        "test": lambda X_train, X_test: _working(X_train, "test", X_test),
    },
    terms=_terms,
    hints=[
        "What shape has the mean image, and which images may have a say in it?",
        "The axis that you name in a mean is the one that disappears. You want to be rid of N, and to keep D.",
        "Take the mean of X_train along axis 0, once, and subtract it from both sets. `X -= mean` would alter the "
        "caller's array, so build new ones.",
    ],
)
