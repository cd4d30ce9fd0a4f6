"""Distances between two sets of points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import (
    Chapter,
    Check,
    Exercise,
    Fragility,
    KeepsArguments,
    Mistake,
    NoLoops,
    PeakMemory,
    show,
)
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from reference import distances


def points(rng: Rng) -> Inputs:
    for M, N, D in shapes(rng, 3):
        yield 3 * rng.normal(size=(M, D)), 3 * rng.normal(size=(N, D))
    yield rng.uniform(0, 255, size=(3, 40)), rng.uniform(0, 255, size=(12, 40))
    yield rng.uniform(-0.1, 0.1, size=(11, 3)), rng.uniform(0.2, 0.4, size=(2, 3))


def single_points(rng: Rng) -> Inputs:
    M, N, D = sizes(rng, 3)
    for m, n, d in ((1, N, D), (M, 1, D), (M, N, 1), (1, 1, D)):
        yield 3 * rng.normal(size=(m, d)), 3 * rng.normal(size=(n, d))


def duplicates(rng: Rng) -> Inputs:
    """So many that rounding is all but sure to take some expanded square below zero."""
    for D in (3, 17, 40):
        A = rng.normal(size=(24, D))
        yield A, np.vstack([A[::-1], rng.normal(size=(2, D))])


def pixels(rng: Rng) -> Inputs:
    yield (
        rng.integers(0, 256, size=(3, 12), dtype=np.uint8),
        rng.integers(0, 256, size=(4, 12), dtype=np.uint8),
    )


def small_then_large(rng: Rng) -> Inputs:
    for M, N, D in ((2, 3, 4), (30, 32, 34)):
        yield rng.normal(size=(M, D)), rng.normal(size=(N, D))


def many_features(rng: Rng) -> Inputs:
    yield rng.normal(size=(60, 80)), rng.normal(size=(70, 80))


def _model(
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


def _unchanged(x: Array) -> Array:
    return x


def _l1_model(A: Array, B: Array, **steps: Any) -> Array:
    return _model(A, B, **{"each": np.abs, "finish": _unchanged, **steps})


def _l2_model(A: Array, B: Array, **steps: Any) -> Array:
    return _model(A, B, **{"each": np.square, "finish": np.sqrt, **steps})


def _total(axes: tuple[int, ...]) -> Callable[[Array], Array]:
    return lambda terms: np.broadcast_to(terms.sum(axis=axes, keepdims=True)[:, :, 0], terms.shape[:2])


_OF_EITHER = [
    Mistake(
        "dist_transposed",
        "The result has a row for each point of the second set, where it should have one for each point of the "
        "first. Whoever reads row i would get the wrong point's distances. Look at which set's index comes first.",
        {"transposed": True},
    ),
    Mistake(
        "dist_sum_no_axis",
        "One number stands for many pairs of points, because the sum runs over everything that it is given. "
        "Each pair needs its own sum, over the features alone. Look at what np.sum does when it has no axis.",
        {"combine": _total((1, 2))},
        {"combine": _total((0, 2))},
        {"combine": _total((0, 1, 2))},
        {"combine": np.sum},
        {"combine": lambda terms: terms.sum(axis=(1, 2))},
    ),
    Mistake(
        "dist_sum_wrong_axis",
        "The sum runs over points, not over features, so it mixes different pairs and keeps the features apart. "
        "Write down the shape of what you sum, and see which axis has length D.",
        {"combine": lambda terms: terms.sum(axis=1)},
        {"combine": lambda terms: terms.sum(axis=0)},
    ),
    Mistake(
        "dist_mean_not_sum",
        "The features' contributions are averaged, which makes every distance too small. A distance adds them up.",
        {"combine": lambda terms: terms.mean(axis=2)},
    ),
    Mistake(
        "dist_last_feature_only",
        "Only the last feature counts: each one's contribution replaces the total instead of joining it. Look at "
        "the assignment inside your innermost loop.",
        {"combine": lambda terms: terms[:, :, -1]},
    ),
    Mistake(
        "dist_points_added",
        "It measures the sum of two points, not their difference, so a point is not at distance 0 from itself. "
        "Look at the sign between the two sets.",
        {"pair": np.add},
    ),
]

L2_MISTAKES = [
    Mistake(
        "dist_no_sqrt",
        "It returns squared distances. They pick the same neighbours, which hides the slip, but they are not "
        "lengths: doubling both points quadruples them. Look at the last step of the formula.",
        {"finish": _unchanged},
    ),
    *_OF_EITHER,
    Mistake(
        "dist_l1_for_l2",
        "It returns L1 distances. That also happens when the root is taken of each square before they are added, "
        "which just undoes the squaring. Look at the order of sum and root.",
        {"each": np.abs, "finish": _unchanged},
    ),
    Mistake(
        "dist_square_after_sum",
        "The differences are added before they are squared, so that positive and negative ones cancel. Look at "
        "which side of the sum's bracket the square is on.",
        {"each": _unchanged, "finish": np.abs},
        {"each": np.abs, "finish": np.square},
    ),
    Mistake(
        "dist_not_squared",
        "The differences go under the root without being squared. Look at what happens to each before the sum.",
        {"each": np.abs},
    ),
    Mistake(
        "dist_cross_term",
        "In the expansion of (a - b)², the middle term has the wrong factor. Multiply the square out by hand for "
        "two numbers, and compare.",
        {"pair": lambda a, b: np.sqrt(a * a - a * b + b * b)},
        {"pair": lambda a, b: np.sqrt(a * a + a * b + b * b)},
        {"pair": np.hypot},
    ),
    Mistake(
        "dist_truncated",
        "The distances are cut to whole numbers. Look at the dtype of the array that you store them in.",
        {"finish": lambda squares: np.trunc(np.sqrt(squares))},
    ),
]

UINT8 = Fragility(
    "uint8_input",
    "With uint8 input, as raw images are, the arithmetic wraps around: 3 - 5 is 254. That is not graded here. "
    "Convert to float before you use this on real pixels.",
    pixels,
)
DUPLICATES = Fragility(
    "duplicate_points",
    "Where a point is in both sets, the distance does not come out as 0. Rounding can leave an expanded square "
    "just below zero, and its root is nan. That is not graded here, but real data has duplicates.",
    duplicates,
)


def _pairs(A: Array, B: Array) -> Iterator[tuple[int, int, list[str]]]:
    for i, j in np.ndindex(len(A), len(B)):
        yield (
            i,
            j,
            [f"{show(a)} - {show(b) if b >= 0 else f'({show(b)})'}" for a, b in zip(A[i], B[j], strict=True)],
        )


def _l1_working(A: Array, B: Array) -> Iterator[str]:
    for i, j, differences in _pairs(A, B):
        terms = " + ".join(f"|{difference}|" for difference in differences)
        yield f"dists[{i}, {j}] = {terms} = {show(distances.l1_distances(A, B)[i, j])}"


def _l2_working(A: Array, B: Array) -> Iterator[str]:
    for i, j, differences in _pairs(A, B):
        terms = " + ".join(f"({difference})²" for difference in differences)
        yield f"dists[{i}, {j}] = sqrt({terms}) = {show(distances.l2_distances(A, B)[i, j])}"


_CHECKS: list[Check | KeepsArguments] = [
    Check("distances", 6, points),
    Check("one point or one feature", 3, single_points),
    KeepsArguments(),
]

L1_DISTANCES = Exercise(
    id="l1_distances",
    title="Manhattan distance between every pair of points",
    reference=distances.l1_distances,
    takes={"A": "M D", "B": "N D"},
    returns="dists",
    checks=_CHECKS,
    model=_l1_model,
    mistakes=[
        *_OF_EITHER,
        Mistake(
            "dist_no_abs",
            "The differences keep their signs, so they cancel, and a distance can even be negative. Look at what "
            "the bars in the formula do.",
            {"each": _unchanged},
            {"each": np.negative},
        ),
        Mistake(
            "dist_abs_after_sum",
            "The absolute value is taken after the sum, when positive and negative differences have already "
            "cancelled. Look at the order of the two steps.",
            {"each": _unchanged, "finish": np.abs},
        ),
        Mistake(
            "dist_abs_before_difference",
            "It subtracts absolute values, so that 3 and -3 seem to be the same place. Look at what the bars in "
            "the formula enclose.",
            {"pair": lambda a, b: np.abs(a) - np.abs(b)},
            {"pair": lambda a, b: np.abs(a) - np.abs(b), "each": _unchanged},
        ),
        Mistake(
            "dist_l2_for_l1",
            "The differences are squared, as for the L2 distance. L1 walks along the axes and squares nothing. "
            "If you call a norm function, look at its default.",
            {"each": np.square, "finish": np.sqrt},
            {"each": np.square},
        ),
        Mistake(
            "dist_truncated",
            "The distances are cut to whole numbers. Look at the dtype of the array that you store them in.",
            {"finish": np.trunc},
        ),
    ],
    fragilities=[UINT8],
    working={"dists": _l1_working},
    hints=[
        "Start with one pair. Given the vectors A[i] and B[j], which three steps lead to their distance?",
        "Make an (M, N) array of zeros, and fill it in two loops: one over the rows of A, one over those of B.",
        "Subtract the two rows, take np.abs of every difference, and only then np.sum them.",
    ],
)

L2_DISTANCES = Exercise(
    id="l2_distances",
    title="Euclidean distance between every pair of points",
    reference=distances.l2_distances,
    takes={"A": "M D", "B": "N D"},
    returns="dists",
    checks=_CHECKS,
    model=_l2_model,
    mistakes=L2_MISTAKES,
    fragilities=[UINT8, DUPLICATES],
    working={"dists": _l2_working},
    hints=[
        "This is Pythagoras in D dimensions. What differs from l1_distances, for one pair of points?",
        "There are four steps for each pair, and their order matters: subtract, square, sum, take the root.",
        "B - A[i] has shape (N, D), so a sum along axis 1 gives a whole row of the result at once.",
    ],
)

L2_DISTANCES_VECTORIZED = replace(
    L2_DISTANCES,
    id="l2_distances_vectorized",
    title="The same with no loop, and little memory",
    checks=[
        Check("distances", 2, points),
        Check("one point or one feature", 1, single_points),
        Check("duplicate points", 2, duplicates),
        NoLoops(2, small_then_large),
        PeakMemory(
            2,
            many_features,
            limit=lambda A, B: 8 * len(A) * B.size // 3,
            message="It builds an (M, N, D) array. On CIFAR-10 that would take 12 terabytes. Multiply (a - b)² "
            "out, and see which of its terms needs both sets at once.",
        ),
        KeepsArguments(),
    ],
    mistakes=[
        *L2_MISTAKES,
        Mistake(
            "dist_negative_under_root",
            "Where two points are the same, rounding leaves the expanded square a hair below zero, and its root "
            "is nan. Look at what can reach the root.",
            {"finish": lambda squares: np.sqrt(np.where(squares == 0, -1.0, squares))},
        ),
    ],
    fragilities=[UINT8],
    hints=[
        "Multiply out (a - b)². Which of the three terms involves both points?",
        "A @ B.T holds every dot product. The other two terms are sums of squares, one for each row of A or B.",
        "Add a column of shape (M, 1) and a row of shape (N,) to the (M, N) products. Rounding can leave a "
        "result just below 0, so bound it with np.maximum before the root.",
    ],
)

CHAPTER = Chapter("distances.py", "Distances", [L1_DISTANCES, L2_DISTANCES, L2_DISTANCES_VECTORIZED])
