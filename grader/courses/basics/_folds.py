"""The folds of cross-validation: their inputs, their mistakes and their hand calculation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from grader.authoring import Mistake, show
from grader.courses.basics._inputs import Array, Inputs, Rng
from grader.courses.basics._splitting import indices
from grader.language import _
from reference import validation

COUNT = "number of pairs"
VAL_SIZES = "size of each val"
VAL = "each val, one after another"
TRAIN_SIZES = "size of each train"
TRAIN = "each train, one after another"


def even(rng: Rng) -> Inputs:
    yield from ((6, 3), (6, 2))
    yield 4 * int(rng.integers(5, 9)), 4


def uneven(rng: Rng) -> Inputs:
    yield from ((3, 2), (5, 3), (7, 3), (6, 4))
    yield 5 * int(rng.integers(2, 6)) + int(rng.integers(2, 5)), 5


def leave_one_out(rng: Rng) -> Inputs:
    for n in (2, int(rng.integers(4, 8))):
        yield n, n


def is_valid(n: int, num_folds: int) -> bool:
    return 2 <= num_folds <= n


def facts(result: Any, n: int, num_folds: int) -> dict[str, Any]:
    """The parts differ in length, so they are laid end to end. The order within each is free."""
    trains = [sorted(indices(train)) for train, _val in result]
    vals = [sorted(indices(val)) for _train, val in result]
    return {
        COUNT: len(vals),
        VAL_SIZES: [len(val) for val in vals],
        VAL: [index for val in vals for index in val],
        TRAIN_SIZES: [len(train) for train in trains],
        TRAIN: [index for train in trains for index in train],
    }


def _blocks(sizes: Sequence[int]) -> list[range]:
    return [range(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]


def _sizes(n: int, num_folds: int) -> list[int]:
    return [n // num_folds + (fold < n % num_folds) for fold in range(num_folds)]


def _equal_blocks(n: int, num_folds: int) -> list[range]:
    return _blocks([n // num_folds] * num_folds)


def _all_others(n: int, vals: Sequence[range], val: range) -> list[int]:
    return [index for index in range(n) if index not in val]


def model(
    n: int,
    num_folds: int,
    *,
    cut: Callable[[int, int], Sequence[range]] = lambda n, num_folds: _blocks(_sizes(n, num_folds)),
    rest: Callable[[int, Sequence[range], range], Any] = _all_others,
    swapped: bool = False,
) -> list[tuple[Array, Array]]:
    vals = cut(n, num_folds)
    pairs = [(np.array(rest(n, vals, val), dtype=int), np.array(val, dtype=int)) for val in vals]
    return [(val, train) for train, val in pairs] if swapped else pairs


def _other_folds(n: int, vals: Sequence[range], val: range) -> list[int]:
    return [index for other in vals if other is not val for index in other]


MISTAKES = [
    Mistake(
        "fold_remainder_dropped",
        "Every fold has n // num_folds samples, so those that are left over are never validated. Look at what "
        "becomes of the last samples when n is not a multiple of num_folds.",
        {"cut": _equal_blocks},
        {"cut": _equal_blocks, "rest": _other_folds},
    ),
    Mistake(
        "fold_remainder_misplaced",
        "The samples that are left over go to the wrong folds. No fold may get more than one of them, and the "
        "longer folds come first. Look at how you use n % num_folds.",
        {"cut": lambda n, folds: _blocks([n // folds] * (folds - 1) + [n // folds + n % folds])},
        {"cut": lambda n, folds: _blocks([n // folds + n % folds] + [n // folds] * (folds - 1))},
        {"cut": lambda n, folds: _blocks(_sizes(n, folds)[::-1])},
        {"cut": lambda n, folds: [range(i * n // folds, (i + 1) * n // folds) for i in range(folds)]},
    ),
    Mistake(
        "fold_size_rounded_up",
        "Every fold takes the longer size until the samples run out, which leaves the last ones short or empty. "
        "Look at how many folds should be longer than the rest.",
        {"cut": lambda n, folds: [range(n)[val.start : val.stop] for val in _blocks([-(-n // folds)] * folds)]},
    ),
    Mistake(
        "fold_start_from_size",
        "A fold's start is its number times a size, which holds only while all folds are equally long. Otherwise "
        "they overlap. Look at where the fold before it ended.",
        {"cut": lambda n, folds: [range(i * size, (i + 1) * size) for i, size in enumerate(_sizes(n, folds))]},
        {"cut": lambda n, folds: [range(i * (n // folds), n)[:size] for i, size in enumerate(_sizes(n, folds))]},
    ),
    Mistake(
        "fold_interleaved",
        "The samples are dealt out in turn, like cards. That is a sound method, but here each fold is a block of "
        "consecutive samples. Look at which indices the first fold gets.",
        {"cut": lambda n, folds: [range(i, n, folds) for i in range(folds)]},
    ),
    Mistake(
        "fold_one_missing",
        "One fold never has its turn as the validation set, so its samples are never judged. Look at where your "
        "loop starts and ends.",
        {"cut": lambda n, folds: _blocks(_sizes(n, folds))[:-1]},
        {"cut": lambda n, folds: _blocks(_sizes(n, folds))[1:]},
    ),
    Mistake(
        "fold_train_includes_val",
        "The training part includes the fold that is being validated, so each sample is its own nearest neighbour "
        "and k = 1 looks perfect. Look at what you leave out of the training part.",
        {"rest": lambda n, vals, val: range(n)},
    ),
    Mistake(
        "fold_train_one_side",
        "The training part has only the samples on one side of the validation fold, so it can even be empty. "
        "Look at a fold in the middle: what lies before it, and what after?",
        {"rest": lambda n, vals, val: range(val.start)},
        {"rest": lambda n, vals, val: range(val.stop, n)},
    ),
    Mistake(
        "fold_roles_swapped",
        "One fold is for training and all the others for validation, which is the wrong way round: the model "
        "would learn from a fraction of the data. Look at the order within each (train, val) pair.",
        {"swapped": True},
    ),
]


def working(n: int, num_folds: int) -> Iterator[str]:
    yield _("{0} samples = {1} folds of {2}, with {3} left over").format(n, num_folds, n // num_folds, n % num_folds)
    for fold, (train, val) in enumerate(validation.kfold_indices(n, num_folds)):
        yield _("fold {0}: train = {1}, val = {2}").format(fold, show(train), show(val))
