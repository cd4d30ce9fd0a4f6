"""Tells whether a plain value is right, and if not, where it first differs.

Lists, tuples and arrays stand for each other, as do ints, floats and booleans. Dicts, sets and the columns of a table
have no order. A nan equals a nan.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from grader.values.codec import pack
from grader.values.plain import Array, Opaque, Table, TooLarge, as_array, plain
from grader.values.show import subscript

# These are wide enough for float32 and for an epsilon inside a log, and far below the effect of any real mistake.
TOLERANCE = 1e-5
_OF_LARGEST, _ABSOLUTE = 1e-6, 1e-9

_NUMBERS = (np.ndarray, float, int, complex)
_EXACT_IN_A_FLOAT = 2**53
_MAX_INEXACT_PAIRS = 10_000

Kind = Literal["type", "shape", "finite", "value", "missing", "extra"]


class Difference(NamedTuple):
    """`actual` and `expected` are the values at `path`. For a key that is missing or extra, one of them is the key."""

    kind: Kind
    actual: Any
    expected: Any
    path: str = ""  # It is written as in Python: ["W1"][2, 0].
    is_member: bool = False  # What is missing or extra belongs to a set, and so is no key.

    def within(self, step: str) -> Difference:
        return self._replace(path=step + self.path)


class Keys(dict[Any, Any]):
    """Only the keys of this dict are compared, because its entries are judged one by one."""


class Strict(float):
    """This tolerance holds for each number by its own size, however small. Only a 0 keeps the usual allowances."""


def difference(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> Difference | None:
    if isinstance(expected, _NUMBERS):
        return _of_numbers(actual, expected, tolerance)
    if isinstance(expected, list) and {type(item) for item in expected} == {float}:
        return _of_numbers(actual, np.array(expected), tolerance)
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple | np.ndarray):
        return _of_sequences(actual, expected, tolerance)
    if isinstance(expected, dict) and isinstance(actual, dict):
        return _of_dicts(actual, expected, tolerance)
    if isinstance(expected, frozenset) and isinstance(actual, frozenset):
        found = _matched(actual, expected, tolerance)[1]
        return found and found._replace(is_member=True)
    if isinstance(expected, Table) and isinstance(actual, Table):
        in_labels = difference(actual.index, expected.index, tolerance)
        return _of_dicts(actual.columns, expected.columns, tolerance) or (in_labels and in_labels.within(".index"))
    if type(actual) is not type(expected) or isinstance(actual, Opaque):
        return Difference("type", actual, expected)
    return None if actual == expected else Difference("value", actual, expected)


def _of_numbers(actual: Any, expected: Any, tolerance: float) -> Difference | None:
    if isinstance(actual, int) and isinstance(expected, int):
        return None if actual == expected else Difference("value", actual, expected)
    if isinstance(actual, float) and isinstance(expected, float) and abs(actual - expected) < tolerance * abs(expected):
        return None
    ours, theirs = as_array(expected), as_array(actual)
    if ours is None or theirs is None:
        return Difference("type", actual, expected)
    if theirs.shape != ours.shape:
        is_no_rows = theirs.shape[:1] == ours.shape[:1] == (0,) and isinstance(actual, list | tuple)
        return None if is_no_rows else Difference("shape", actual, expected)
    if theirs.dtype == ours.dtype and theirs.tobytes() == ours.tobytes():  # This is far quicker than what follows.
        return None
    wrong = wrong_entries(theirs, ours, tolerance)
    if not wrong.any():
        return None
    kind: Kind = "value" if np.isfinite(theirs[wrong]).all() else "finite"
    entry = np.unravel_index(wrong.argmax(), wrong.shape)
    path = f"[{', '.join(map(str, entry))}]" if entry else ""
    return Difference(kind, theirs[entry].item(), ours[entry].item(), path)


def wrong_entries(actual: Array, expected: Array, tolerance: float = TOLERANCE) -> Array:
    """Takes two arrays of one shape. Where an integer is expected, another whole number is wrong, however near."""
    is_whole = expected.dtype.kind in "biu"
    if is_whole and actual.dtype.kind in "biu":
        return np.asarray(actual != expected)
    with np.errstate(all="ignore"):
        expected = expected.astype(np.result_type(expected, np.float64), copy=False)
        size = np.abs(expected)
        largest = size.max(initial=0)
        has_only_finite = np.isfinite(largest)
        if not has_only_finite:
            size = np.where(np.isfinite(size), size, 0)
            largest = size.max()
        scale = tolerance / TOLERANCE  # A tighter tolerance would be of no use beside the usual allowances.
        allowance = min(scale, 1) * (_OF_LARGEST * largest + _ABSOLUTE)
        if isinstance(tolerance, Strict):
            allowance = np.where(size == 0, allowance, 0)
        right = np.abs(actual - expected) <= tolerance * size + allowance
        if not has_only_finite:
            right |= (actual == expected) | (np.isnan(actual) & np.isnan(expected))
        if is_whole:
            right &= (actual == expected) | (actual != actual.round()) | (size >= _EXACT_IN_A_FLOAT)
    return np.asarray(~right)


def _of_sequences(actual: Any, expected: Any, tolerance: float) -> Difference | None:
    if isinstance(actual, np.ndarray) and not actual.ndim:
        return Difference("type", actual, expected)
    if len(actual) != len(expected):
        return Difference("shape", actual, expected)
    if isinstance(actual, np.ndarray):
        actual = actual.tolist() if actual.ndim == 1 else list(actual)
    return _first(zip(range(len(expected)), actual, expected, strict=True), tolerance)


def _of_dicts(actual: Mapping[Any, Any], expected: Mapping[Any, Any], tolerance: float) -> Difference | None:
    theirs, in_keys = _matched(actual, expected, tolerance)
    if in_keys or isinstance(expected, Keys):
        return in_keys
    return _first(((key, actual[theirs.get(key, key)], item) for key, item in expected.items()), tolerance)


def _first(entries: Iterable[tuple[Any, Any, Any]], tolerance: float) -> Difference | None:
    for key, actual, expected in entries:
        if found := difference(actual, expected, tolerance):
            return found.within(subscript(key))
    return None


def _matched(
    actual: Collection[Any], expected: Collection[Any], tolerance: float
) -> tuple[dict[Any, Any], Difference | None]:
    """Compares keys, or the members of sets. Also returns their key for each of ours that is equal only nearly."""
    extra = [key for key in actual if key not in expected]
    missing = [key for key in expected if key not in actual]
    may_be_near = len(extra) * len(missing) <= _MAX_INEXACT_PAIRS
    theirs: dict[Any, Any] = {}
    for key in missing:
        near = [other for other in extra if not difference(other, key, tolerance)] if may_be_near else []
        if not near:
            return theirs, Difference("missing", None, key)
        theirs[key] = near[0]
        extra.remove(near[0])
    return theirs, Difference("extra", extra[0], None) if extra else None


def is_unchanged(before: Any, after: Any) -> bool:
    """Tells whether an argument is exactly what it was, as far as it is plain."""
    if before is after:
        return True
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray) and not before.dtype.hasobject:
        return (before.shape, before.dtype, before.tobytes()) == (after.shape, after.dtype, after.tobytes())
    if type(before) is type(after) is dict:  # This is far quicker than what follows.
        return list(before) == list(after) and all(map(is_unchanged, before.values(), after.values()))
    before, after = plain(before), plain(after)
    try:
        return pack(before) == pack(after)
    except TooLarge:
        return not difference(after, before, tolerance=0)
