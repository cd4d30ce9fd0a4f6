"""Checks on how a result was reached: without loops, and in little memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grader.authoring import NoLoops, PeakMemory
from grader.grading.cases import fixed_inputs
from grader.grading.parts import Args
from grader.sandbox.messages import Call, CallResult, LineCount

_CERTAINLY_A_LOOP = 20_000


def calls_for(rule: object) -> list[Call]:
    if isinstance(rule, NoLoops):
        small, large = fixed_inputs(rule.cases)
        inputs = _warm_up(small), small, _warm_up(large), large
        return [Call(args, "steps", max_steps=_CERTAINLY_A_LOOP) for args in inputs]
    if isinstance(rule, PeakMemory):
        return [Call(args, "memory") for args in fixed_inputs(rule.cases)]
    return []


def _warm_up(args: Args) -> Args:
    """NumPy imports parts of itself on first use. The rows are in another order, so a cache cannot hide a loop."""
    return tuple(np.roll(arg, 1, axis=0) if isinstance(arg, np.ndarray) and arg.ndim else arg for arg in args)


def has_loop(outcomes: Sequence[CallResult]) -> bool | None:
    """None if the calls did not get far enough to tell."""
    small, large = outcomes[1::2]
    if small.raised or small.watched.steps is None or large.watched.steps is None:
        return None
    if looping_line(outcomes):
        return True
    return None if large.raised else False


def looping_line(outcomes: Sequence[CallResult]) -> LineCount | None:
    """Returns the first line that repeats more on the large input. A longer branch repeats nothing."""
    small, large = outcomes[1::2]
    on_small = {(path, line): times for path, line, times in small.watched.lines}
    return next((one for one in large.watched.lines if one.times > on_small.get((one.path, one.line), 0)), None)


def exceeds_memory(rule: PeakMemory, outcomes: Sequence[CallResult]) -> bool | None:
    peaks = [outcome.watched.peak_bytes for outcome in outcomes if outcome.watched.peak_bytes is not None]
    if len(peaks) < len(outcomes) or any(outcome.raised for outcome in outcomes):
        return None
    return any(peak > rule.limit(*args) for peak, args in zip(peaks, fixed_inputs(rule.cases), strict=True))
