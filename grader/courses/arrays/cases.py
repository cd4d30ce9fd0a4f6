"""The drills are all tried alike, so each says only how to draw its arguments for given lengths of its axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Inputs,
    KeepsArguments,
    NoLoops,
    Rng,
    Rule,
    long_shapes,
    shapes,
    sizes,
)
from grader.courses.common.inputs import extreme_numbers, probing_check

Case = tuple[Any, ...]
_POINTS = 10


def distinct(rng: Rng, *shape: int) -> Array:
    """Returns floats of both signs whose sizes all differ, so that an entry in the wrong place shows."""
    count = math.prod(shape)
    magnitudes = 0.3 + 4 * (rng.permutation(count) + rng.uniform(0.2, 0.8, count)) / count
    return np.reshape(magnitudes * rng.permutation(np.resize([-1, 1], count)), shape)


def pixels(rng: Rng, *shape: int) -> Array:
    return rng.integers(256, size=shape, dtype=np.uint8)


def labels(rng: Rng, N: int, C: int) -> Array:
    """The first label is the last class and the second is class 0, so that the labels are never the rows' numbers."""
    y = rng.integers(C, size=N)
    y[0], y[1:2] = C - 1, 0
    return y


def usual_checks(
    name: str | Mapping[str, str],
    draw: Callable[..., Case],
    *own: Check,
    axes: int,
    loops: bool = True,
    unchanged: int = 1,
    new_result: bool = False,
    powers: Sequence[Sequence[int]] = (),
    extremes: Callable[[Rng], Inputs] = lambda rng: iter(()),
) -> list[Check | Rule]:
    """Makes a drill's checks from `draw(rng, *lengths)`, which takes a length for each of the `axes`.

    `name` is that of the main check, or gives one for each part of the result. It gets the points that are left by the
    drill's `own` checks, by the rule against `loops`, and by the points for leaving the arguments `unchanged`.
    `extremes` adds to the extreme cases. `powers` is as for `extremes_of`, and `new_result` as for `KeepsArguments`.
    """

    def ordinary(rng: Rng) -> Inputs:
        for shape in shapes(rng, axes):
            yield draw(rng, *shape)

    def thin(rng: Rng) -> Inputs:
        for axis in range(axes):
            shape = sizes(rng, axes)
            shape[axis] = 1
            yield draw(rng, *shape)

    def extreme(rng: Rng) -> Inputs:
        yield from extreme_numbers(draw(rng, *range(3, 3 + axes)), *powers)
        for shape in long_shapes(axes):
            yield draw(rng, *shape)
        yield from extremes(rng)

    def small_and_large(rng: Rng) -> Inputs:
        for smallest in (3, 30):
            yield draw(rng, *range(smallest, smallest + axes))

    others: list[Check | Rule] = [*own, Check("an axis of length 1", 1, thin), probing_check(extreme)]
    if not loops:
        others.append(NoLoops(2, small_and_large))
    others.append(KeepsArguments(unchanged, new_result=new_result))
    points = _POINTS - sum(check.points for check in others)
    if isinstance(name, str):
        return [Check(name, points, ordinary), *others]
    (first, first_name), (second, second_name) = name.items()
    halves = [
        Check(first_name, points // 2, ordinary, [first]),
        Check(second_name, points - points // 2, ordinary, [second]),
    ]
    return [*halves, *others]
