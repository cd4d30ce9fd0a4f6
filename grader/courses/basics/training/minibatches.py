"""The student cuts one shuffled epoch into batches."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng, _
from grader.courses.basics.training import drivers
from grader.courses.common import randomness
from grader.courses.common.inputs import (
    LONG,
    probing_check,
    random_seed,
)
from reference import training

_COUNT = "number of batches"
_SIZES = "batch sizes"
_ONCE = "every index appears exactly once"
_MIXED = "indices are shuffled across batches"
_FAIR = "every sample has the same chance"
_REPEATABLE = "the same seed gives the same batches"
_FRESH = "a second call gives new batches"


# n is large enough that independent draws are all but sure to repeat an index. Examples are shrunk from these.
def _even(rng: Rng) -> Inputs:
    for n, batch_size in ((30, 5), (8 * int(rng.integers(4, 7)), 8)):
        yield n, batch_size, random_seed(rng)


def _uneven(rng: Rng) -> Inputs:
    for n, batch_size in ((31, 5), (9 * int(rng.integers(4, 6)) - 1, 9)):
        yield n, batch_size, random_seed(rng)


def _boundaries(rng: Rng) -> Inputs:
    n = int(rng.integers(24, 30))
    for size in ((n, 1), (n, n), (n, n + 3), (1, 1)):
        yield *size, random_seed(rng)


def _extremes(rng: Rng) -> Inputs:
    for size in (
        (100, 29),
        (4, 1),
        (5, 10**6),
        (2001, 1000),
        (5003, 4100),
        (LONG, 300),
        (2048, 256),
        (30, 2),
        (1031, 1),
        (1031, 1030),
    ):
        yield *size, random_seed(rng)


def _as_lists(batches: Any) -> list[list[int]]:
    arrays = [np.asarray(batch) for batch in batches] if isinstance(batches, list) else None
    if arrays is None or any(array.ndim != 1 or (array.size and array.dtype.kind not in "iu") for array in arrays):
        raise TypeError("these are not batches of indices")
    return [array.tolist() for array in arrays]


def _batch_sizes(n: int, batch_size: int) -> list[int]:
    return [min(batch_size, n - start) for start in range(0, n, batch_size)]


def _shuffling_shows(n: int, batch_size: int) -> bool:
    """Says whether a fair shuffle gives any one grouping, or runs of neighbours, under once in 10^11 calls."""
    sizes = _batch_sizes(n, batch_size)
    log_of_groupings = math.lgamma(n + 1) - sum(math.lgamma(size + 1) for size in [*sizes, len(sizes)])
    return log_of_groupings > math.log(1e11)


def _is_sorted(batch: list[Any]) -> bool:
    return batch == sorted(batch)


def _observe(seen: Any, n: int, batch_size: int, seed: int) -> dict[str, Any]:
    batches = _as_lists(seen["batches"])
    facts = {
        _COUNT: len(batches),
        _SIZES: [len(batch) for batch in batches],
        _ONCE: sorted(index for batch in batches for index in batch) == list(range(n)),
    }
    if _shuffling_shows(n, batch_size):
        facts |= {
            _MIXED: any(max(batch) - min(batch) >= len(batch) for batch in batches if batch),
            _REPEATABLE: batches == _as_lists(seen["same seed"]),
            _FRESH: sorted(map(sorted, batches)) != sorted(map(sorted, _as_lists(seen["second call"]))),
        }
    elif "halves" in seen:  # Code may sort each batch, but may not skip the shuffle just because there is only one.
        facts[_MIXED] = all(map(_is_sorted, _as_lists(seen["halves"]))) or not any(map(_is_sorted, batches))
    if "counts" in seen:
        facts[_FAIR] = randomness.is_even(seen["counts"], 24)
    elif n > 1000 and batch_size == 1:  # Only here does the order show, since that within a batch is free.
        facts[_FAIR] = not facts[_ONCE] or randomness.is_random_order(
            [index for batch in batches for index in batch], n
        )
    elif n > 1000:
        facts[_FAIR] = all(randomness.is_random_subset(batch, n) for batch in batches if len(batch) > 100)
    return facts


def _model(
    n: int,
    batch_size: int,
    rng: Rng,
    *,
    source: Callable[[Rng], Rng] = lambda rng: rng,
    order: Callable[[Rng, int], Array] = lambda rng, n: rng.permutation(n),
    cut: Callable[[Array, int], list[Array]] = lambda order, size: np.split(order, range(size, len(order), size)),
) -> list[Array]:
    return cut(order(source(rng), n), batch_size)


def _slices(order: Array, size: int, count: int) -> list[Array]:
    return [order[i * size : (i + 1) * size] for i in range(count)]


def _working(n: int, batch_size: int, seed: int) -> list[str]:
    full, rest = divmod(n, batch_size)
    return [
        _("n = {0} · {1} + {2}, so the batch sizes are {3}").format(full, batch_size, rest, _batch_sizes(n, batch_size))
    ]


_MISTAKES = [
    Mistake(
        "batches_not_shuffled",
        "Each batch holds a run of neighbouring indices. If the data is sorted by class, a batch then sees one class "
        "alone. Look at whether you shuffle before you cut, and keep the result: rng.permutation returns a new array.",
        {"order": lambda rng, n: np.arange(n)},
    ),
    Mistake(
        "batches_with_replacement",
        "Indices are drawn independently, so some come twice in an epoch and others never. Look for a way to put all "
        "of them in a random order just once.",
        {"order": lambda rng, n: rng.integers(n, size=n)},
        lambda n, size, rng: [rng.integers(n, size=size) for _ in range(0, n, size)],
        lambda n, size, rng: [rng.choice(n, length, replace=False) for length in _batch_sizes(n, size)],
    ),
    Mistake(
        "batches_drop_last",
        "When batch_size does not divide n, the indices that are left over are lost. They should make a last, "
        "shorter batch. Look at how you count the batches.",
        {"cut": lambda order, size: _slices(order, size, len(order) // size)},
        {"cut": lambda order, size: _slices(order, size, len(range(0, len(order) - size, size)))},
    ),
    Mistake(
        "batches_empty_last",
        "When batch_size divides n, there is an empty batch at the end, and its mean loss would be 0 / 0. Look at how "
        "you count the batches.",
        {"cut": lambda order, size: _slices(order, size, len(order) // size + 1)},
    ),
    Mistake(
        "batches_size_as_count",
        "It makes batch_size batches, not batches of that size. Look at what the second argument of np.array_split "
        "means, or at the step of your slices.",
        {"cut": np.array_split},
    ),
    Mistake(
        "batches_evened_out",
        "The indices are spread evenly over the batches, but every batch except the last should hold exactly "
        "batch_size. Look at where the cuts fall.",
        {"cut": lambda order, size: np.array_split(order, math.ceil(len(order) / size))},
        {"cut": lambda order, size: np.array_split(order, max(len(order) // size, 1))},
    ),
    Mistake(
        "batches_wrong_slice",
        "The slices do not follow on from each other, so indices are repeated or skipped. Each should start where "
        "the one before it ended. Look at both ends of your slice, and at the step of the loop.",
        {"cut": lambda order, size: [order[i : i + size] for i in range(len(order))]},
        {"cut": lambda order, size: [order[i : i + size] for i in range(math.ceil(len(order) / size))]},
        {"cut": lambda order, size: [order[i:size] for i in range(0, len(order), size)]},
        {"cut": lambda order, size: [order[i : i + size - 1] for i in range(0, len(order), size)]},
        drill="crop",
    ),
    randomness.RNG_IGNORED,
]

MINIBATCHES = Exercise(
    id="minibatches",
    title="One epoch of shuffled batches",
    reference=training.minibatches,
    takes={"n": "", "batch_size": "", "seed": ""},
    returns="a list of arrays of integers",
    valid=lambda n, batch_size, seed: n >= 1 and batch_size >= 1 and seed >= 0,
    driver=drivers.draw_epochs,
    observe=_observe,
    checks=[
        Check("every index once, in full batches", 2, _even, [_COUNT, _SIZES, _ONCE]),
        Check("a shorter last batch", 2, _uneven, [_COUNT, _SIZES, _ONCE]),
        Check("batches of one, or one batch", 1, _boundaries),
        Check("shuffled", 2, _even, [_MIXED]),
        Check("draws from rng", 2, _even, [_REPEATABLE, _FRESH]),
        probing_check(_extremes),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working=dict.fromkeys((_COUNT, _SIZES), _working),
    hints=[
        "Think of dealing cards. How often do you shuffle, and what stops a card from being dealt twice?",
        "rng.permutation(n) gives all n indices in a random order. What remains is to cut that array into pieces.",
        "range(0, n, batch_size) gives the start of each piece. A slice that runs past the end just stops there, "
        "which takes care of the last batch.",
    ],
)
