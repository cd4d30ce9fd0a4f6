"""Exercises of several chapters draw their inputs with these."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import Array, Fragility, Inputs, Rng


def mixed_signs(rng: Rng, *shape: int) -> Array:
    """Returns entries of both signs whatever the seed, none near 0, so that each matters. A lone one is negative."""
    signs = rng.permutation(np.resize([-1, 1], np.prod(shape))).reshape(shape)
    return np.asarray(signs * rng.uniform(1.2, 3.8, size=shape))


def random_seed(rng: Rng) -> int:
    return int(rng.integers(2**31))


def float_labels_note(cases: Callable[[Rng], Inputs]) -> Fragility:
    message = "It fails when the labels come as floats, as they do from many data files. That is not graded here."
    return Fragility("float_labels", message, cases)
