"""The layers and the update rules make their extreme checks with these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Check, Inputs, Rng, extremes_of
from grader.courses.common.inputs import probing_check

LONG = 521  # It is prime, and short enough for a loop over every pair of samples.


def layer_check(cases: Callable[[Rng], Inputs]) -> Check:
    """Nearly every norm and rule has defaults and modes, so probes of values would slow down every student."""
    return replace(probing_check(cases, longest=2**13), probes_values=False)


def scaled(args: Sequence[Any], *powers: Sequence[int]) -> Inputs:
    """Is `extremes_of`, except that images keep the usual layout, on which the strides of an im2col count."""
    for case in extremes_of(args, *powers):
        if all(np.ndim(arg) < 3 or arg.flags.c_contiguous for arg in case):
            yield case
