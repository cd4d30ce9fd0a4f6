"""These help to write an exercise's cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    Rng = np.random.Generator
else:  # Naming the real class would load numpy.random into commands that draw nothing.
    Rng = Any

Array = np.ndarray[Any, Any]
Inputs = Iterator[tuple[Any, ...]]

_TINY, _HUGE = 1e-18, 1e15  # Their squares still fit in a float32.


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


def long_shapes(count: int, length: int = 1031) -> Iterator[list[int]]:
    """Yields shapes in which each axis in turn is long. A prime length leaves a rest after chunks of any size."""
    for long_axis in range(count):
        shape = [2 + axis % 2 for axis in range(count - 1)]
        shape.insert(long_axis, length)
        yield shape


def extremes_of(args: Sequence[Any], *powers: Sequence[int]) -> Inputs:
    """Yields one case as it is, then with its arrays laid out as transposed ones are, then tiny, then huge.

    Every float is scaled alike, unless `powers` gives each argument's power of the factor. Choose them so that no
    term drowns another: (1, 0, 1) and (0, 1, 1) for X @ W + b.
    """
    yield tuple(args)
    if any(isinstance(arg, np.ndarray) and arg.ndim > 1 for arg in args):
        yield tuple(arg.copy("F") if isinstance(arg, np.ndarray) else arg for arg in args)
    for each_power in powers or [[int(np.asarray(arg).dtype.kind == "f") for arg in args]]:
        for factor in (_TINY, _HUGE):
            yield tuple(arg * factor**power if power else arg for arg, power in zip(args, each_power, strict=True))
