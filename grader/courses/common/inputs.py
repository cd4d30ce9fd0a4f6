"""Exercises of several chapters draw their inputs with these."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Fragility, Inputs, Rng, extremes_of

LONG = 2053  # This is for an axis along which even clumsy code does little work. It is prime, as is the next.
LONG_VECTOR = 5003


def mixed_signs(rng: Rng, *shape: int) -> Array:
    """Returns entries of both signs whatever the seed, none near 0, so that each matters. A lone one is negative."""
    signs = rng.permutation(np.resize([-1, 1], np.prod(shape))).reshape(shape)
    return np.asarray(signs * rng.uniform(1.2, 3.8, size=shape))


def extreme_check(cases: Callable[[Rng], Inputs]) -> Check:
    return Check("extreme sizes and values", 1, cases, extreme=True)


def extreme_numbers(args: tuple[Any, ...], *powers: tuple[int, ...]) -> Inputs:
    """Adds to `extremes_of` the arrays that invite a special case: ones, zeros, repeats, and sums of 0."""
    yield from extremes_of(args, *powers)
    for simplify in (np.ones_like, np.zeros_like, _with_repeats, _balanced):
        yield tuple(simplify(arg) if isinstance(arg, np.ndarray) and arg.dtype.kind == "f" else arg for arg in args)


def _with_repeats(array: Array) -> Array:
    """Returns small whole numbers, with the last row the same as the first."""
    return np.asarray(np.trunc(array / 2)[[*range(len(array) - 1), 0]] + 0.0)  # Adding 0 turns -0 into 0.


def _balanced(array: Array) -> Array:
    """Returns whole numbers that add up to 0 in each row."""
    whole = np.round(array)
    return np.asarray(np.roll(whole, 1, axis=-1) - whole + 0.0)


def far_from_zero(rng: Rng, *shape: int) -> Array:
    """Returns numbers that lie too close together for a float32 or np.isclose. Even their squares add up exactly."""
    return np.asarray(2e7 + rng.permutation(np.prod(shape)).reshape(shape))


def random_seed(rng: Rng) -> int:
    return int(rng.integers(2**31))


def float_labels_note(cases: Callable[[Rng], Inputs]) -> Fragility:
    message = "It fails when the labels come as floats, as they do from many data files. That is not graded here."
    return Fragility("float_labels", message, cases)
