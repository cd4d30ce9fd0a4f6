"""Numbers for cases, and sums written out, for the chapters whose arithmetic can be done by hand."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from grader.authoring import show
from grader.courses.basics._inputs import Array, Rng


def mixed(rng: Rng, *shape: int) -> Array:
    """Entries of both signs whatever the seed, and none near 0, so that each one matters. A lone one is negative."""
    signs = rng.permutation(np.resize([-1, 1], np.prod(shape))).reshape(shape)
    return np.asarray(signs * rng.uniform(1.2, 3.8, size=shape))


def unchanged(x: Array) -> Array:
    return x


def operand(number: float) -> str:
    """A number as it is written after an operator or before an exponent."""
    return show(number) if number >= 0 else f"({show(number)})"


def squares(values: Array) -> str:
    return " + ".join(f"{operand(value)}²" for value in values.flat)


def products(a: Iterable[float], b: Iterable[float]) -> str:
    return " + ".join(f"{operand(left)} · {operand(right)}" for left, right in zip(a, b, strict=True))
