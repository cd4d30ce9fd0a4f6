"""Cutting folds and cross-validating on them share a model and most of its mistakes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from grader.authoring import Array, Mistake


def indices(part: Any) -> list[float]:
    """Returns a part as a list, and raises if it is not a flat sequence of numbers."""
    array = np.asarray(part)
    if array.ndim != 1 or array.dtype.kind not in "iuf":
        raise TypeError("not a sequence of indices")
    return list(array.tolist())


def blocks(sizes: Sequence[int]) -> list[range]:
    return [range(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]


def fold_sizes(n: int, num_folds: int) -> list[int]:
    size, left_over = divmod(n, num_folds)
    return [size + 1 if fold < left_over else size for fold in range(num_folds)]


def _equal_blocks(n: int, num_folds: int) -> list[range]:
    return blocks([n // num_folds] * num_folds)


def _all_others(n: int, vals: Sequence[range], val: range) -> list[int]:
    return [index for index in range(n) if index not in val]


def _other_folds(n: int, vals: Sequence[range], val: range) -> list[int]:
    return [index for other in vals if other is not val for index in other]


def model(
    n: int,
    num_folds: int,
    *,
    cut: Callable[[int, int], Sequence[range]] = lambda n, num_folds: blocks(fold_sizes(n, num_folds)),
    rest: Callable[[int, Sequence[range], range], Any] = _all_others,
    swapped: bool = False,
) -> list[tuple[Array, Array]]:
    vals = cut(n, num_folds)
    pairs = [(np.array(rest(n, vals, val), dtype=int), np.array(val, dtype=int)) for val in vals]
    return [(val, train) for train, val in pairs] if swapped else pairs


FOLD_TRAIN_INCLUDES_VAL = Mistake(
    "fold_train_includes_val",
    "The training part includes the fold that is being validated, so each sample is its own nearest neighbour "
    "and k = 1 looks perfect. Look at what you leave out of the training part.",
    {"rest": lambda n, vals, val: range(n)},
)

FOLD_REMAINDER_DROPPED = Mistake(
    "fold_remainder_dropped",
    "Every fold has n // num_folds samples, so those that are left over are never validated. Look at what "
    "becomes of the last samples when n is not a multiple of num_folds.",
    {"cut": _equal_blocks},
    {"cut": _equal_blocks, "rest": _other_folds},
)

FOLD_REMAINDER_MISPLACED = Mistake(
    "fold_remainder_misplaced",
    "The samples that are left over go to the wrong folds. No fold may get more than one of them, and the "
    "longer folds come first. Look at how you use n % num_folds.",
    {"cut": lambda n, num_folds: blocks([n // num_folds] * (num_folds - 1) + [n // num_folds + n % num_folds])},
    {"cut": lambda n, num_folds: blocks([n // num_folds + n % num_folds] + [n // num_folds] * (num_folds - 1))},
    {"cut": lambda n, num_folds: blocks(fold_sizes(n, num_folds)[::-1])},
    {"cut": lambda n, num_folds: [range(i * n // num_folds, (i + 1) * n // num_folds) for i in range(num_folds)]},
)

FOLD_INTERLEAVED = Mistake(
    "fold_interleaved",
    "The samples are dealt out in turn, like cards. That is a sound method, but here each fold is a block of "
    "consecutive samples. Look at which indices the first fold gets.",
    {"cut": lambda n, num_folds: [range(i, n, num_folds) for i in range(num_folds)]},
)

FOLD_ONE_MISSING = Mistake(
    "fold_one_missing",
    "One fold never has its turn as the validation set, so its samples are never judged. Look at where your "
    "loop starts and ends.",
    {"cut": lambda n, num_folds: blocks(fold_sizes(n, num_folds))[:-1]},
    {"cut": lambda n, num_folds: blocks(fold_sizes(n, num_folds))[1:]},
)

FOLD_ROLES_SWAPPED = Mistake(
    "fold_roles_swapped",
    "One fold is for training and all the others for validation, which is the wrong way round: the model "
    "would learn from a fraction of the data. Look at the order within each (train, val) pair.",
    {"swapped": True},
)
