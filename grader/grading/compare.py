"""Whether a result is right. Values, shapes and finiteness count; types and printed text do not."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np

from grader.authoring import Exercise

Array = np.ndarray[Any, Any]
Args = tuple[Any, ...]
Parts = Mapping[str, Array | None]  # None for a part that is not numbers
Flaw = Literal["raised", "type", "shape", "finite", "value"]

# Wide enough for float32 and for an epsilon inside a log, and far below the effect of any real mistake.
_RELATIVE, _OF_LARGEST, _ABSOLUTE = 1e-5, 1e-6, 1e-9


def as_numbers(value: Any) -> Array | None:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(np.float64, copy=False) if array.dtype.kind in "biuf" else None


def parts_of(exercise: Exercise, value: Any, args: Args) -> Parts:
    """The named parts of a result. None at all, if it does not have the form that the stub asks for."""
    names = exercise.returns
    if exercise.observe:
        try:
            with np.errstate(all="ignore"):
                return {name: as_numbers(fact) for name, fact in exercise.observe(value, *args).items()}
        except Exception:  # authors write `observe` for results of the right form
            return {}
    if isinstance(names, str):
        return {names: as_numbers(value)}
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return dict(zip(names, map(as_numbers, value), strict=True)) if is_sequence and len(value) == len(names) else {}


def evaluate(exercise: Exercise, function: Callable[..., Any], args: Args) -> Any:
    """Call one of the course's own functions just as a worker calls the student's."""
    copies = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
    with np.errstate(all="ignore"):
        return exercise.driver(function, *copies) if exercise.driver else function(*copies)


def close(actual: Array, expected: Array) -> Array:
    size = np.abs(expected)
    slack = _RELATIVE * size + (_OF_LARGEST * size.max(initial=0) + _ABSOLUTE)
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(actual - expected) <= slack)


def flaw(actual: Array | None, expected: Array) -> Flaw | None:
    if actual is None:
        return "type"
    if actual.shape != expected.shape:
        return "shape"
    if actual.tobytes() == expected.tobytes() or close(actual, expected).all():  # the first is far quicker
        return None
    return "value" if np.isfinite(actual).all() else "finite"
