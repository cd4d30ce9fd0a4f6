"""Exercises of several chapters draw their inputs with these."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Fragility, Inputs, Rng, extremes_of, long_shapes

PAST_A_BYTE = 263  # This is for an axis that code loops over. Probes go further, if the code gives them cause.
LONG = 2053  # This is for an axis along which even clumsy code does little work. Both are prime.
CIFAR = 3072  # This is the number of values in one of its images.
# By the number of axes, these have more entries than an int16 can count, or no short axis at all.
_BROAD_SHAPES = {1: [], 2: [[181, 191]], 3: [[181, 3, 191], [23, 29, 31]]}


def mixed_signs(rng: Rng, *shape: int) -> Array:
    """Returns entries of both signs whatever the seed, none near 0, so that each matters. A lone one is negative."""
    signs = 2 * (rng.permutation(math.prod(shape)).reshape(shape) % 2) - 1
    return np.asarray(signs * rng.uniform(1.2, 3.8, size=shape))


def extreme_check(*generators: Callable[[Rng], Iterable[tuple[Any, ...]]]) -> Check:
    def cases(rng: Rng) -> Inputs:
        for generate in generators:
            yield from generate(rng)

    return Check("extreme sizes and values", 1, cases, extreme=True)


def probing_check(*generators: Callable[[Rng], Inputs], longest: int = 2**16) -> Check:
    """By default its probes go past what 16 bits can count."""
    return replace(extreme_check(*generators), probes_up_to=longest)


def length_probing_check(*generators: Callable[[Rng], Inputs], longest: int = 2**13) -> Check:
    """Suits code with defaults and modes, which probes of values would slow down for every student."""
    return replace(probing_check(*generators, longest=longest), probes_values=False)


def extreme_numbers(args: tuple[Any, ...], *powers: Sequence[int]) -> Inputs:
    yield from extremes_of(args, *powers)
    yield from special_numbers(args)


def special_numbers(args: tuple[Any, ...]) -> Inputs:
    """Yields the case with all its arrays of floats in each form that invites a special case.

    Most of the forms hold whole numbers, so that what cancels does so exactly. Then each float argument in turn is
    all 0, and all 1.
    """
    floats = [position for position, arg in enumerate(args) if np.asarray(arg).dtype.kind == "f"]
    arrays = [position for position in floats if np.ndim(args[position])]
    forms = (_with_repeats, _balanced, _cancelling, _hollow, _edged, _rising, _with_faint_column)
    for form in (np.ones_like, np.zeros_like, *forms):
        yield tuple(form(arg) if position in arrays else arg for position, arg in enumerate(args))
    for position in floats:
        for number in (0, 1) if [position] != arrays else ():
            yield *args[:position], 0 * args[position] + number, *args[position + 1 :]


def _with_repeats(array: Array) -> Array:
    """Returns small whole numbers, with the last row the same as the first."""
    return np.asarray(np.trunc(array / 2)[[*range(len(array) - 1), 0]] + 0.0)  # Adding 0 turns -0 into 0.


def _balanced(array: Array) -> Array:
    """Returns whole numbers that add up to 0 along every axis."""
    whole = np.round(array)
    for axis in range(array.ndim):
        whole.swapaxes(0, axis)[-1] -= whole.swapaxes(0, axis).sum(axis=0)
    return whole + 0.0


def _cancelling(array: Array) -> Array:
    """Returns whole numbers that add up to 0 only all together."""
    whole = np.round(array)
    whole.flat[-1] -= whole.sum()
    return whole + 0.0


def _hollow(array: Array) -> Array:
    """Returns negative whole numbers, with zeros in the first row and the first column."""
    whole = -np.ceil(np.abs(array))
    whole[0] = whole[..., 0] = 0
    return np.asarray(whole)


def _edged(array: Array) -> Array:
    """Returns whole numbers with ones in the last row and the last column, as after the bias trick."""
    whole = np.round(array)
    whole[-1] = whole[..., -1] = 1
    return whole


def _rising(array: Array) -> Array:
    """Returns sorted pixels. Two arrays of one shape become equal."""
    return np.asarray(255.0 * np.arange(1, array.size + 1).reshape(array.shape) // array.size)


def _with_faint_column(array: Array) -> Array:
    """Returns negative numbers, of which the last column is tiny beside the others."""
    negative = -np.abs(array)
    negative[..., -1] *= 1e-9
    return np.asarray(negative)


def large_arrays(rng: Rng, *axes: str) -> Inputs:
    """Yields arrays with these axes, such as "N D" and "D C", with each axis long in turn, and then with several.

    The lengths are a round number, CIFAR's, and one more, so that chunks of the usual sizes both fit and leave a rest.
    Honest code may build a square of one axis, so they can be no longer.
    """
    letters = list(dict.fromkeys(" ".join(axes).split()))
    fills = ((1000, _sparse), (CIFAR, _pixels), (CIFAR + 1, with_outlier))
    plans = [(shape, fill) for length, fill in fills for shape in long_shapes(len(letters), length)]
    plans += [(shape, mixed_signs) for shape in _BROAD_SHAPES[len(letters)]]
    for shape, fill in plans:
        lengths = dict(zip(letters, shape, strict=True))
        yield tuple(fill(rng, *(lengths[letter] for letter in own.split())) for own in axes)


def square_arrays(rng: Rng, *axes: str) -> Inputs:
    """Yields arrays whose axes are all alike, with each matrix in turn, and then all, of a kind that has a name."""
    upper = np.triu(np.round(mixed_signs(rng, 3, 3)))
    others = [np.round(mixed_signs(rng, *[3] * len(own.split()))) for own in axes]
    matrices = [position for position, other in enumerate(others) if other.ndim == 2]
    for named in (np.eye(3), np.eye(3)[[1, 2, 0]], upper * np.eye(3), upper, upper + upper.T, upper - upper.T):
        for chosen in dict.fromkeys([*((position,) for position in matrices), tuple(matrices)]):
            yield tuple(named if position in chosen else other for position, other in enumerate(others))


def _sparse(rng: Rng, *shape: int) -> Array:
    """Returns mostly zeros, unless the array is so small that nothing would be left."""
    array = mixed_signs(rng, *shape)
    return np.where(rng.random(shape) < 0.05, array, 0) if array.size > 100 else array


def _pixels(rng: Rng, *shape: int) -> Array:
    return rng.integers(256, size=shape).astype(float)


def with_outlier(rng: Rng, *shape: int) -> Array:
    array = mixed_signs(rng, *shape)
    array.flat[array.size // 2] *= 40
    return array


def far_from_zero(rng: Rng, *shape: int) -> Array:
    """Returns numbers that lie too close together for a float32 or np.isclose. Even their squares add up exactly."""
    return np.asarray(2e7 + rng.permutation(np.prod(shape)).reshape(shape))


def random_seed(rng: Rng) -> int:
    return int(rng.integers(2**31))


def float_labels_note(cases: Callable[[Rng], Inputs]) -> Fragility:
    message = "It fails when the labels come as floats, as they do from many data files. That is not graded here."
    return Fragility("float_labels", message, cases)
