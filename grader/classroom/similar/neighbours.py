"""Finds the answers that are likeliest to be alike, without trying all pairs.

Answers that share most of their features mostly share the first in a random order too (MinHash). Sorting by several
such minima therefore puts them side by side.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

Pair = tuple[int, int]
"""It holds the numbers of two hand-ins, the lower first."""

_MINIMA, _WINDOW = 8, 2


def neighbours(answers: Mapping[int, Sequence[int]], sorts: int) -> set[Pair]:
    """Returns at most two pairs for each answer and each sort, and the same ones on every run."""
    rng = np.random.default_rng(0)
    people = [who for who, features in answers.items() if features]
    factors = rng.integers(2**64, size=sorts * _MINIMA, dtype=np.uint64) | np.uint64(1)
    minima = np.array([np.outer(np.array(answers[who], np.uint64), factors).min(axis=0) for who in people])
    found: set[Pair] = set()
    for keys in np.split(minima.T, sorts) if people else ():
        order = [people[index] for index in np.lexsort([rng.permutation(len(people)), *keys])]
        for distance in range(1, _WINDOW + 1):
            found.update((a, b) if a < b else (b, a) for a, b in zip(order, order[distance:], strict=False))
    return found
