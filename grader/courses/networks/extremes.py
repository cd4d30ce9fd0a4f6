"""The layers and the update rules make their extreme cases with these."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.authoring import Inputs, extremes_of
from grader.courses.common.inputs import special_numbers

LONG = 521  # It is prime, and short enough for a loop over every pair of samples.


def special(args: Sequence[Any], start: int = 0) -> Inputs:
    """Yields the case in whole numbers, with the arguments from `start` on in each form that invites a special case.

    Among whole numbers, a result that cancels but for rounding is not judged by its own size.
    """
    whole = tuple(np.round(arg) + 0.0 if _is_floats(arg) else arg for arg in args)
    for case in special_numbers(whole[start:]):
        if is_whole(case):
            yield *whole[:start], *case


def is_whole(args: Sequence[Any]) -> bool:
    return all((arg == arg.round()).all() for arg in filter(_is_floats, args))


def _is_floats(arg: Any) -> bool:
    return isinstance(arg, np.ndarray) and arg.dtype.kind == "f"


def scaled(args: Sequence[Any], *powers: Sequence[int]) -> Inputs:
    """Is `extremes_of`, except that images keep the usual layout, on which the strides of an im2col count."""
    for case in extremes_of(args, *powers):
        if all(np.ndim(arg) < 3 or arg.flags.c_contiguous for arg in case):
            yield case
