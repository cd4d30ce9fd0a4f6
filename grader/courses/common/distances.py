"""Every exercise that measures between two sets of points draws on these cases and mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import reference.distances
from grader.authoring import (
    Array,
    Exercise,
    Fragility,
    Inputs,
    Mistake,
    Rng,
    long_shapes,
    shapes,
    show,
    sizes,
    unchanged,
)
from grader.courses.common.by_hand import operand
from grader.courses.common.inputs import CIFAR, LONG, PAST_A_BYTE, extreme_numbers, mixed_signs

# Distances count as different when they are this far apart, which is far more than float32 loses.
CLEAR_GAP = 1e-3


def l1(differences: Array) -> Any:
    """Turns the differences (M, N, D) into the distances (M, N)."""
    return np.abs(differences).sum(axis=2)


def l2(differences: Array) -> Any:
    return np.sqrt(np.square(differences).sum(axis=2))


def points(rng: Rng) -> Inputs:
    for M, N, D in shapes(rng, 3):
        yield 3 * rng.normal(size=(M, D)), 3 * rng.normal(size=(N, D))
    yield rng.uniform(0, 255, size=(3, 40)), rng.uniform(0, 255, size=(12, 40))
    yield rng.uniform(-0.1, 0.1, size=(11, 3)), rng.uniform(0.2, 0.4, size=(2, 3))


def single_points(rng: Rng) -> Inputs:
    M, N, D = sizes(rng, 3)
    for m, n, d in ((1, N, D), (M, 1, D), (M, N, 1), (1, 1, D)):
        yield 3 * rng.normal(size=(m, d)), 3 * rng.normal(size=(n, d))


def _long_sets(rng: Rng, length: int) -> Inputs:
    for M, N, D in (*long_shapes(3, length), (17, 19, 2)):
        yield rng.uniform(0, 3, size=(M, D)), rng.uniform(-3, -1, size=(N, D))
    yield rng.integers(256, size=(2, CIFAR)).astype(float), rng.integers(256, size=(3, CIFAR)).astype(float)


def extremes(rng: Rng, length: int = PAST_A_BYTE) -> Inputs:
    for A, B in extreme_numbers((mixed_signs(rng, 2, 3), 2 * mixed_signs(rng, 3, 3))):
        if not (A.any() and (A[0] == A).all() and (A[0] == B).all()):  # Rounding is judged by the largest distance.
            yield A, B
    # These lie too close for a float32. Further out, honest rounding would spoil the expanded square too.
    A, B = 3000 + 0.07 * rng.permutation(12).reshape(2, 3, 2)
    same = np.round(8 * mixed_signs(rng, 3, 2)) / 8  # Nothing is rounded, so no expanded square falls below zero.
    yield from ((A, B), (same, same), (same / 2**40, same[::-1] / 2**40))
    # One feature is blank, in the second set alone.
    yield np.array([[3.0, 4], [1, -2]]), np.array([[0.0, 0], [6, 0], [-5, 0]])
    yield from _long_sets(rng, length)


def duplicates(rng: Rng) -> Inputs:
    """There are so many that rounding is all but sure to take some expanded square below zero."""
    for D, scale in ((3, 1), (17, 1), (40, 100)):
        A = rng.normal(scale=scale, size=(24, D))
        yield A, np.vstack([A[::-1], rng.normal(size=(2, D))])


def _pixels(rng: Rng) -> Inputs:
    yield (
        rng.integers(0, 256, size=(3, 12), dtype=np.uint8),
        rng.integers(0, 256, size=(4, 12), dtype=np.uint8),
    )


def small_then_large(rng: Rng) -> Inputs:
    """The second has so many rows that a loop over chunks of them shows too, and so does one over equal points."""
    yield rng.normal(size=(2, 4)), rng.normal(size=(3, 4))
    B = rng.normal(size=(32, 34))
    yield B[rng.integers(len(B), size=LONG)], B


UINT8_INPUT = Fragility(
    "uint8_input",
    "With uint8 input, as raw images are, the arithmetic wraps around: 3 - 5 is 254. That is not graded here. "
    "Convert to float before you use this on real pixels.",
    _pixels,
)

_DUPLICATE_POINTS = Fragility(
    "duplicate_points",
    "Where a point is in both sets, the distance does not come out as 0. Rounding can leave an expanded square "
    "just below zero, and its root is nan. That is not graded here, but real data has duplicates.",
    duplicates,
)


def model(
    A: Array,
    B: Array,
    *,
    each: Callable[[Array], Array],
    finish: Callable[[Array], Array],
    combine: Callable[[Array], Array] = lambda terms: terms.sum(axis=2),
    pair: Callable[[Array, Array], Array] = np.subtract,
    transposed: bool = False,
) -> Array:
    if transposed:
        A, B = B, A
    return finish(combine(each(pair(A[:, None], B[None]))))


def differences_written_out(a: Array, b: Array) -> list[str]:
    return [f"{show(left)} - {operand(right)}" for left, right in zip(a, b, strict=True)]


def _l2_working(A: Array, B: Array) -> Iterator[str]:
    for i, j in np.ndindex(len(A), len(B)):
        terms = " + ".join(f"({difference})²" for difference in differences_written_out(A[i], B[j]))
        yield f"dists[{i}, {j}] = sqrt({terms}) = {show(reference.distances.l2_distances(A, B)[i, j])}"


def _summed_over(axes: tuple[int, ...]) -> Callable[[Array], Array]:
    return lambda terms: np.broadcast_to(terms.sum(axis=axes, keepdims=True)[:, :, 0], terms.shape[:2])


DIST_TRANSPOSED = Mistake(
    "dist_transposed",
    "The result has a row for each point of the second set, where it should have one for each point of the "
    "first. Whoever reads row i would get the wrong point's distances. Look at which set's index comes first.",
    {"transposed": True},
    drill="pairwise_differences",
)

DIST_TRUNCATED = Mistake(
    "dist_truncated",
    "The distances are cut to whole numbers. Look at the dtype of the array that you store them in.",
)

DIST_NO_ABS = Mistake(
    "dist_no_abs",
    "In the L1 distance the differences keep their signs, so they cancel, and a distant sample can "
    "seem the nearest. Look at what the bars in its formula do.",
    {"each": unchanged},
    {"each": np.negative},
    by_hand="You seem to have added signed differences, which cancel. Take each one's absolute value.",
)

DIST_ABS_AFTER_SUM = Mistake(
    "dist_abs_after_sum",
    "The absolute value is taken after the sum, when positive and negative differences have already "
    "cancelled. Look at the order of the two steps.",
    {"each": unchanged, "finish": np.abs},
    by_hand="The absolute value is taken after the sum, when signs have already cancelled.",
)

DIST_L1_FOR_L2 = Mistake(
    "dist_l1_for_l2",
    "It returns L1 distances. That also happens when the root is taken of each square before they are added, "
    "which just undoes the squaring. Look at the order of sum and root.",
    {"each": np.abs, "finish": unchanged},
    by_hand="That is by the L1 distance. For L2, square the differences, add, and take the root.",
)

DIST_SQUARE_AFTER_SUM = Mistake(
    "dist_square_after_sum",
    "The differences are added before they are squared, so that positive and negative ones cancel. Look at "
    "which side of the sum's bracket the square is on.",
    {"each": unchanged, "finish": np.abs},
    {"each": np.abs, "finish": np.square},
    by_hand="The differences are added before they are squared.",
)

DIST_MEAN_NOT_SUM = Mistake(
    "dist_mean_not_sum",
    "The features' contributions are averaged, which makes every distance too small. A distance adds them up.",
    {"combine": lambda terms: terms.mean(axis=2)},
    by_hand="The features' shares are averaged. A distance adds them up.",
)

DIST_POINTS_ADDED = Mistake(
    "dist_points_added",
    "It measures the sum of two points, not their difference, so a point is not at distance 0 from itself. "
    "Look at the sign between the two sets.",
    {"pair": np.add},
    by_hand="The points are added where they should be subtracted.",
)

MISTAKES_IN_ANY_METRIC = [
    DIST_TRANSPOSED,
    Mistake(
        "dist_sum_no_axis",
        "One number stands for many pairs of points, because the sum runs over everything that it is given. "
        "Each pair needs its own sum, over the features alone. Look at what np.sum does when it has no axis.",
        {"combine": _summed_over((1, 2))},
        {"combine": _summed_over((0, 2))},
        {"combine": _summed_over((0, 1, 2))},
        {"combine": np.sum},
        {"combine": lambda terms: terms.sum(axis=(1, 2))},
        drill="sums_and_means",
    ),
    Mistake(
        "dist_sum_wrong_axis",
        "The sum runs over points, not over features, so it mixes different pairs and keeps the features apart. "
        "Write down the shape of what you sum, and see which axis has length D.",
        {"combine": lambda terms: terms.sum(axis=1)},
        {"combine": lambda terms: terms.sum(axis=0)},
        drill="sums_and_means",
    ),
    DIST_MEAN_NOT_SUM,
    Mistake(
        "dist_last_feature_only",
        "Only the last feature counts: each one's contribution replaces the total instead of joining it. Look at "
        "the assignment inside your innermost loop.",
        {"combine": lambda terms: terms[:, :, -1]},
    ),
    DIST_POINTS_ADDED,
]

DIST_NO_SQRT = Mistake(
    "dist_no_sqrt",
    "It returns squared distances. They pick the same neighbours, which hides the slip, but they are not "
    "lengths: doubling both points quadruples them. Look at the last step of the formula.",
    {"finish": unchanged},
    by_hand="That is the squared distance. The last step is a square root.",
)

DIST_NOT_SQUARED = Mistake(
    "dist_not_squared",
    "The differences go under the root without being squared. Look at what happens to each before the sum.",
    {"each": np.abs},
    by_hand="The differences go under the root without being squared.",
)

L2_MISTAKES = [
    DIST_NO_SQRT,
    *MISTAKES_IN_ANY_METRIC,
    DIST_L1_FOR_L2,
    DIST_SQUARE_AFTER_SUM,
    DIST_NOT_SQUARED,
    Mistake(
        "dist_cross_term",
        "In the expansion of (a - b)², the middle term has the wrong factor. Multiply the square out by hand for "
        "two numbers, and compare.",
        {"pair": lambda a, b: np.sqrt(a * a - a * b + b * b)},
        {"pair": lambda a, b: np.sqrt(a * a + a * b + b * b)},
        {"pair": np.hypot},
    ),
    DIST_TRUNCATED.with_forms({"finish": lambda squares: np.trunc(np.sqrt(squares))}),
]

L2_HINTS = [
    "This is Pythagoras in D dimensions. What differs from l1_distances, for one pair of points?",
    "There are four steps for each pair, and their order matters: subtract, square, sum, take the root.",
    "B - A[i] has shape (N, D), so a sum along axis 1 gives a whole row of the result at once.",
]

L2_VECTORIZED_HINTS = [
    "Multiply out (a - b)². Which of the three terms involves both points?",
    "A @ B.T holds every dot product. The other two terms are sums of squares, one for each row of A or B.",
    "Add a column of shape (M, 1) and a row of shape (N,) to the (M, N) products. Rounding can leave a "
    "result just below 0, so bound it with np.maximum before the root.",
]

# Each exercise that is declared with this adds its own id, title, checks and hints.
l2_exercise = partial(
    Exercise,
    reference=reference.distances.l2_distances,
    takes={"A": "M D", "B": "N D"},
    returns="dists",
    model=partial(model, each=np.square, finish=np.sqrt),
    mistakes=L2_MISTAKES,
    fragilities=[UINT8_INPUT, _DUPLICATE_POINTS],
    working={"dists": _l2_working},
)
