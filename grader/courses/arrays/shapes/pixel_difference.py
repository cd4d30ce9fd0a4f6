"""The student subtracts two uint8 images without wrapping around."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, pixels, usual_checks
from reference import arrays


def _draw(rng: Rng, H: int, W: int) -> Case:
    """The first pixels are as far apart as can be, one each way, so that every narrow type wraps around."""
    a, b = pixels(rng, H, W), pixels(rng, H, W)
    a.flat[:2], b.flat[:2] = (0, 255), (255, 0)
    return a, b


def _dark_and_bright(rng: Rng) -> Inputs:
    a, b = _draw(rng, 3, 4)
    yield from ((a % 2, b % 2), (a, 0 * b), (0 * a, b), (a, a.copy()), (a | 254, b | 254))


_MISTAKES = [
    Mistake(
        "difference_wraps",
        "The subtraction is done in uint8, where 3 - 5 wraps around to 254. Converting the result comes too late, and "
        "astype does not change the array that it is called on. Look at the type of each operand.",
        lambda a, b: a - b,
    ),
    Mistake(
        "difference_int8",
        "The type has a sign, but only one byte: int8 holds -128 to 127, so large values still wrap around. Look "
        "at the type that you convert to.",
        lambda a, b: (a - b).astype(np.int8),
        lambda a, b: a.astype(np.int8).astype(int) - b.astype(np.int8),
    ),
    Mistake(
        "difference_loses_sign",
        "No result is negative, but where a is darker than b the difference has to be. Look for an absolute value or "
        "a clip.",
        lambda a, b: np.abs(a.astype(int) - b),
        lambda a, b: np.maximum(0, a.astype(int) - b),
    ),
    Mistake(
        "difference_reversed",
        "Every sign is the wrong way round. Look at which image is taken from which.",
        lambda a, b: b.astype(int) - a,
    ),
]

PIXEL_DIFFERENCE = Exercise(
    id="pixel_difference",
    title="Subtract uint8 images",
    reference=arrays.pixel_difference,
    takes={"a": "H W", "b": "H W"},
    returns="difference",
    valid=lambda a, b: a.dtype == b.dtype == np.uint8,
    checks=usual_checks("differences of both signs", _draw, axes=2, extremes=_dark_and_bright),
    mistakes=_MISTAKES,
    hints=[
        "Try np.array([3], dtype=np.uint8) - np.array([5], dtype=np.uint8). Why is it not -2?",
        "Convert with astype to a type that can be negative, and do it before you subtract.",
    ],
)
