"""These help to write an exercise's cases."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    Rng = np.random.Generator
else:  # Naming the real class would load numpy.random into commands that draw nothing.
    Rng = Any

Array = np.ndarray[Any, Any]
Inputs = Iterator[tuple[Any, ...]]


def sizes(rng: Rng, count: int, smallest: int = 2) -> list[int]:
    """Draws lengths that all differ, so that mixing two axes up cannot go unnoticed."""
    return [int(size) for size in smallest + rng.permutation(count + 3)[:count]]


def shapes(rng: Rng, count: int, smallest: int = 2) -> Iterator[list[int]]:
    """Yields shapes whose lengths differ, with every axis once the longest and once the shortest, then a square one.

    Equal lengths are where broadcasting along the wrong axis gives numbers instead of an error.
    """
    for turn in range(count):
        rising = sorted(sizes(rng, count, smallest))
        yield rising[turn:] + rising[:turn]
    yield sorted(sizes(rng, count, smallest), reverse=True)
    yield [int(rng.integers(4, 6))] * count
