"""The student joins two comparisons into a mask, and picks with it."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Exercise, Inputs, KeepsArguments, Mistake, NoLoops, Rng
from grader.courses.arrays.cases import Case, distinct
from grader.courses.common.inputs import extreme_numbers, probing_check
from reference import arrays


def _draw(rng: Rng, N: int) -> Case:
    """There are values below, above and inside the range. Those inside are not sorted, and one repeats."""
    low, high = rng.uniform(-2.9, -2.1), rng.uniform(2.1, 2.9)
    return np.concatenate([distinct(rng, N), [1.5, high + 1, -1.25, low - 1, 1.5]]), low, high


def _boundaries(rng: Rng) -> Inputs:
    x = rng.permutation(6) - 2.0
    yield x, -1.0, 2.0
    yield x, 1.0, 1.0


def _all_or_none(rng: Rng) -> Inputs:
    x = np.sort(distinct(rng, 4))
    yield x, -9.0, 9.0
    yield x, 7.0, 9.0
    yield x[:1], -9.0, 9.0


def _short_and_long(rng: Rng) -> Inputs:
    yield _draw(rng, 3)
    yield _draw(rng, 60)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers(_draw(rng, 4))
    x, low, high = _draw(rng, 1031)
    yield from ((order, low, high) for order in (x, np.sort(x), -np.sort(x)))
    yield from ((np.arange(10) / 10, low, high) for low, high in ((0.1, 0.3), (0.2, 0.7)))  # Sums would round these.
    yield 2e7 + np.arange(6) / 8, 2e7 + 0.2, 2e7 + 0.4


_MISTAKES = [
    Mistake(
        "between_returns_mask",
        "It returns the mask, or the positions where it is True, and not the values. Look at how a mask is used as an "
        "index.",
        lambda x, low, high: (low <= x) & (x <= high),
        lambda x, low, high: np.flatnonzero((low <= x) & (x <= high)),
    ),
    Mistake(
        "between_either",
        "Every value is kept, since each passes at least one of the two tests. It has to pass both. Look at the "
        "difference between | and &.",
        lambda x, low, high: x,
    ),
    Mistake(
        "between_ends_left_out",
        "A value that equals low or high is left out, but both ends belong to the range. Look at each comparison.",
        lambda x, low, high: x[(low < x) & (x < high)],
        lambda x, low, high: x[(low <= x) & (x < high)],
        lambda x, low, high: x[(low < x) & (x <= high)],
    ),
    Mistake(
        "between_replaced",
        "The values outside the range are replaced, where they should be dropped. np.where, np.clip and a product "
        "with the mask all keep the length. Look at indexing.",
        lambda x, low, high: x * ((low <= x) & (x <= high)),
        lambda x, low, high: np.clip(x, low, high),
    ),
]

VALUES_BETWEEN = Exercise(
    id="values_between",
    title="Pick with a mask",
    reference=arrays.values_between,
    takes={"x": "N", "low": "", "high": ""},
    returns="kept",
    valid=lambda x, low, high: low <= high,
    checks=[
        Check("the values in the range", 4, lambda rng: [_draw(rng, N) for N in (2, 5, 20)]),
        Check("both ends are included", 1, _boundaries),
        Check("all or none", 1, _all_or_none),
        probing_check(_extremes),
        NoLoops(2, _short_and_long),
        KeepsArguments(),
    ],
    mistakes=_MISTAKES,
    hints=[
        "Print x >= low. What is its shape, and its type?",
        "Join two comparisons with &, each in brackets of its own. Then index x with the result.",
    ],
)
