"""The student cuts the samples into folds, each of which is the validation set once."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng, _, show
from grader.courses.basics.validation import folds
from grader.courses.common.inputs import probing_check
from reference import validation

_COUNT = "number of pairs"
_VAL_SIZES = "size of each val"
_VAL = "each val, one after another"
_TRAIN_SIZES = "size of each train"
_TRAIN = "each train, one after another"


def _even(rng: Rng) -> Inputs:
    yield from ((6, 3), (6, 2))
    yield 4 * int(rng.integers(5, 9)), 4


def _uneven(rng: Rng) -> Inputs:
    yield from ((3, 2), (5, 3), (7, 3), (6, 4))
    yield 5 * int(rng.integers(2, 6)) + int(rng.integers(2, 5)), 5


def _leave_one_out(rng: Rng) -> Inputs:
    for n in (2, int(rng.integers(4, 8))):
        yield n, n


def _extremes(rng: Rng) -> Inputs:
    # With 29, 49 or 100, a size that is found through a fraction comes out one too small.
    yield from ((7, 3), (29, 7), (49, 49), (100, 29), (3073, 2), (1031, 10), (1000, 7), (263, 130))


def _is_valid(n: int, num_folds: int) -> bool:
    return 2 <= num_folds <= n


def _observe(result: Any, n: int, num_folds: int) -> dict[str, Any]:
    """The parts differ in length, so they are laid end to end. The order within each is free."""
    trains = [sorted(folds.indices(train)) for train, _val in result]
    vals = [sorted(folds.indices(val)) for _train, val in result]
    return {
        _COUNT: len(vals),
        _VAL_SIZES: [len(val) for val in vals],
        _VAL: np.array([index for val in vals for index in val]),
        _TRAIN_SIZES: [len(train) for train in trains],
        _TRAIN: np.array([index for train in trains for index in train]),
    }


def _rounded_up(n: int, num_folds: int) -> list[range]:
    size = math.ceil(n / num_folds)
    return [range(i * size, min((i + 1) * size, n)) for i in range(num_folds)]


def _start_from_own_size(n: int, num_folds: int) -> list[range]:
    return [range(i * size, (i + 1) * size) for i, size in enumerate(folds.fold_sizes(n, num_folds))]


def _start_from_least_size(n: int, num_folds: int) -> list[range]:
    least = n // num_folds
    return [range(i * least, i * least + size) for i, size in enumerate(folds.fold_sizes(n, num_folds))]


def _working(n: int, num_folds: int) -> Iterator[str]:
    yield _("{0} samples = {1} folds of {2}, with {3} left over").format(n, num_folds, n // num_folds, n % num_folds)
    for fold, (train, val) in enumerate(validation.kfold_indices(n, num_folds)):
        yield _("fold {0}: train = {1}, val = {2}").format(fold, show(train), show(val))


_MISTAKES = [
    folds.FOLD_REMAINDER_DROPPED,
    folds.FOLD_REMAINDER_MISPLACED,
    Mistake(
        "fold_size_rounded_up",
        "Every fold takes the longer size until the samples run out, which leaves the last ones short or empty. "
        "Look at how many folds should be longer than the rest.",
        {"cut": _rounded_up},
    ),
    Mistake(
        "fold_start_from_size",
        "A fold's start is its number times a size, which holds only while all folds are equally long. Otherwise "
        "they overlap. Look at where the fold before it ended.",
        {"cut": _start_from_own_size},
        {"cut": _start_from_least_size},
    ),
    folds.FOLD_INTERLEAVED,
    folds.FOLD_ONE_MISSING,
    folds.FOLD_TRAIN_INCLUDES_VAL,
    Mistake(
        "fold_train_one_side",
        "The training part has only the samples on one side of the validation fold, so it can even be empty. "
        "Look at a fold in the middle: what lies before it, and what after?",
        {"rest": lambda n, vals, val: range(val.start)},
        {"rest": lambda n, vals, val: range(val.stop, n)},
    ),
    folds.FOLD_ROLES_SWAPPED,
]

KFOLD_INDICES = Exercise(
    id="kfold_indices",
    title="Let each fold be the validation set once",
    reference=validation.kfold_indices,
    takes={"n": "", "num_folds": ""},
    returns="a list of (train, val) pairs",
    valid=_is_valid,
    observe=_observe,
    checks=[
        Check("validation parts", 3, _even, (_COUNT, _VAL_SIZES, _VAL)),
        Check("training parts", 3, _even, (_TRAIN_SIZES, _TRAIN)),
        Check("folds of unequal size", 2, _uneven),
        Check("one sample in each fold", 1, _leave_one_out),
        probing_check(_extremes),
    ],
    model=folds.model,
    mistakes=_MISTAKES,
    working=dict.fromkeys((_COUNT, _VAL_SIZES, _VAL, _TRAIN_SIZES, _TRAIN), _working),
    hints=[
        "Work out the folds' sizes first. What are they for 7 samples and 3 folds?",
        "Keep a running start: each fold begins where the last one ended, and is one longer if its number is "
        "below n % num_folds.",
        "With indices = np.arange(n), val is indices[start:end], and train joins what lies before it to what lies "
        "after it.",
    ],
)
