"""Makes up inputs by varying an exercise's own: longer ones, and ones with special values. Not all are valid."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from grader.authoring import Array, Rng
from grader.grading.axes import Axes, names_in
from grader.grading.parts import Args
from grader.values.plain import size_of

_FACTORS = (1e-17, 1e-13, 1e-9, 1e-4, 1.0002, 30, 1e6, 1e13)
_SHORT_LENGTHS = (1, 2, 3, 4, 12)
_BROADER = 16  # Several long axes together may hold this many times as much as the longest single one.
_MAX_WITH_COUNT = 300  # Two large numbers together take time and memory in the square of this.


def longer(axes: Axes, inputs: Sequence[Args], number: int, longest: int, rng: Rng) -> Iterator[Args]:
    """Yields inputs that reach past the number in one axis or one count, or in the product of several axes."""
    names = list(axes.sizes(inputs[0]))
    fullest = max(sorted(inputs, key=size_of), key=_numbers_in_play)

    def long(args: Args, length: int, *chosen: str) -> Args:
        return each_array(jittered(lengthened(axes, args, chosen, length), rng), _least_at_the_ends)

    if number <= longest:
        # Chunks of that size leave a rest of the first length, and none of the second.
        whole = 2 * number if 2 * number <= longest else number
        yield from (*_with_counts(inputs[0], _past(number)), *_with_counts(inputs[0], whole))
        yield from (long(fullest, whole, name) for name in names)
        yield from (long(args, _past(number), name) for args in inputs for name in names)
    if number <= _MAX_WITH_COUNT:  # A count may be valid only beside more samples, or a larger count.
        more = [_more_samples(axes, args, 3 * number, rng) for args in inputs]
        for start in (*more, *_with_counts(inputs[0], 3 * number)):
            yield from _with_counts(start, 2 * number)
    for count in range(2, len(names) + 1):
        sides = [math.ceil(number ** (1 / count))] if number <= _BROADER * longest else []
        sides += [number] if number**count <= 4 * longest else []
        yield from (long(fullest, _past(side), *chosen) for side in sides for chosen in combinations(names, count))


def _numbers_in_play(args: Args) -> int:
    """An argument of 0 or 1, such as a penalty's strength, may switch a part of the work off."""
    return sum(type(arg) in (int, float) and arg not in (0, 1) for arg in args)


def _past(number: int) -> int:
    return number + number // 8 + 3


def lengthened(axes: Axes, args: Args, names: Sequence[str], length: int) -> Args:
    """Gives these axes that length, by repeating their entries. An axis that cannot be changed stays as it is."""
    for name in names:
        kept = np.sort(np.resize(range(axes.sizes(args).get(name, 1)), length))
        args = axes.keep(args, name, kept.tolist()) or args
    return args


def jittered(args: Args, rng: Rng) -> Args:
    return each_array(args, lambda array: array * rng.uniform(1, 1.5, array.shape))


def _more_samples(axes: Axes, args: Args, count: int, rng: Rng) -> Args:
    """Lengthens the axis of the labels, and shuffles it, so that a vote depends on how many take part."""
    names = [name for spec, arg in axes.declared(args) if _is_labels(arg) for name in names_in(spec)[:1]]
    for name in names[:1]:
        args = axes.keep(lengthened(axes, args, [name], count), name, rng.permutation(count).tolist()) or args
    return jittered(args, rng)


def _least_at_the_ends(array: Array) -> Array:
    """A search for the least entry then has to go all the way, with nothing to encourage it."""
    least = array.min()
    array.flat[[0, -1]] = least - abs(least) / 4, least - abs(least) / 2
    return array


def _with_counts(args: Args, count: int) -> Iterator[Args]:
    """Each integer in turn becomes the count. A rate shrinks to match, since many steps would otherwise settle."""
    gentle = [arg / count if type(arg) is float else arg for arg in args]
    for position, arg in enumerate(args):
        if type(arg) is int:
            yield *gentle[:position], count, *gentle[position + 1 :]


def in_each_form(axes: Axes, args: Args, rng: Rng) -> Iterator[Args]:
    """Yields the input with each array in turn, and then all, in each special form. Its square twin follows."""
    for start in (args, jittered(lengthened(axes, args, list(axes.sizes(args)), 3), rng)):
        positions = [position for position, arg in enumerate(start) if is_floats(arg)]
        for chosen in dict.fromkeys([*combinations(positions, 1), tuple(positions)]) if positions else ():
            for form in _FORMS:
                yield tuple(form(arg) if position in chosen else arg for position, arg in enumerate(start))


def at_random(axes: Axes, args: Args, rng: Rng) -> Args:
    """Returns the input after a few random changes, of the kinds that code is apt to treat as a special case."""
    if rng.random() < 0.5:
        length, is_square = _one_of(_SHORT_LENGTHS, rng), rng.random() < 0.5
        names = [name for name in axes.sizes(args) if is_square or rng.random() < 0.5]
        args = jittered(lengthened(axes, args, names, length), rng)
    for _change in range(rng.integers(1, 4)):
        seed, chosen = rng.integers(2**32), rng.integers(-1, len(args))  # With -1, all arguments change alike.
        args = tuple(
            _changed(arg, np.random.default_rng(seed)) if chosen in (-1, position) else arg
            for position, arg in enumerate(args)
        )
    return args


def _changed(arg: Any, rng: Rng) -> Any:
    if is_floats(arg):
        return _one_of(_FORMS, rng)(arg) if rng.random() < 0.4 else _changed_in_part(arg, rng)
    if _is_labels(arg):
        return _one_of((np.sort, np.ones_like, rng.permutation, lambda labels: labels + 1), rng)(arg)
    if type(arg) is float:
        return _one_of((0.0, 0.5, 1.0, -arg, arg * _one_of(_FACTORS, rng), arg * _one_of(_FACTORS, rng)), rng)
    if type(arg) is int:
        return _one_of((arg - 1, arg + 1, *_SHORT_LENGTHS, *rng.integers(5, 100, size=7).tolist()), rng)
    return arg


def _changed_in_part(array: Array, rng: Rng) -> Array:
    scaled = array * _one_of(_FACTORS, rng)
    new = _one_of((0.0, 0.0, 1.0, array.flat[0], -array, scaled, scaled, scaled), rng)
    positions = np.indices(array.shape)
    rows, columns, along = positions[0], positions[-1], positions[_one_of((0, -1), rng)]
    parts = (
        *(True, True, along == 0, along == along.max(), along > 0),
        *(rows < columns, rows > columns, rows != columns),
        *(array == array.flat[0], rng.random(array.shape) < 0.5, rng.random(array.shape) < 0.95),
    )
    return np.where(_one_of(parts, rng), new, array)


def as_probabilities(array: Array) -> Array:
    return np.asarray(np.abs(array) / np.abs(array).sum(axis=-1, keepdims=True))


_FORMS: Sequence[Callable[[Array], Array]] = (
    np.abs,
    np.round,
    np.sign,
    np.sort,
    as_probabilities,
    lambda array: np.round(array / np.abs(array).max()) + 0.0,
    lambda array: array / np.linalg.norm(array, axis=-1, keepdims=True),
    lambda array: array / np.linalg.norm(array, axis=-1, keepdims=True) * 1.0002,
    lambda array: 1.0 * (array == array.max(axis=-1, keepdims=True)),
    lambda array: np.round(array) - np.roll(np.round(array), 1, axis=-1),  # Each row adds up to 0.
    lambda array: array + array.T if array.shape == array.T.shape else array,
    lambda array: array[np.arange(len(array)) // 2],
    lambda array: np.tril(array) if array.ndim == 2 else array,
    lambda array: np.triu(array) if array.ndim == 2 else array,
    lambda array: array * 1e-9,
)


def is_floats(arg: Any) -> bool:
    return isinstance(arg, np.ndarray) and arg.dtype.kind == "f" and arg.ndim > 0 and arg.size > 0


def _is_labels(arg: Any) -> bool:
    return isinstance(arg, np.ndarray) and arg.dtype.kind == "i"


def each_array(args: Args, change: Callable[[Array], Array]) -> Args:
    return tuple(change(arg) if is_floats(arg) else arg for arg in args)


def _one_of(options: Sequence[Any], rng: Rng) -> Any:
    return options[int(rng.random() * len(options))]
