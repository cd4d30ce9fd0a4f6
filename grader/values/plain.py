"""Turns what a function returns into plain values, which are all that is ever sent, compared or shown.

Those are None, booleans, numbers, strings, bytes, arrays of numbers, tables, and lists, tuples, sets and dicts of them.
"""

from __future__ import annotations

import math
import numbers
from array import ArrayType
from collections import deque
from collections.abc import Iterator, Mapping, Set, ValuesView
from datetime import date, time, timedelta
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

MAX_ITEMS = 250_000  # An array of numbers counts as one item.
MAX_DEPTH = 50
NUMBER_KINDS = "biufc"
_SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})
_COLLECTIONS = frozenset({list, tuple, frozenset})
_SEQUENCES = (list, tuple, range, deque, ArrayType, ValuesView, Iterator)
_MAX_DENSE_ENTRIES = 2_000_000


class Opaque:
    """This stands for a value that is not plain. It equals nothing, whatever the original would claim."""

    def __init__(self, description: str) -> None:
        self.description = description


class Table:
    """This is what counts of a DataFrame: the labels of its rows, and each column by its name."""

    def __init__(self, index: Any, columns: Mapping[Any, Any]) -> None:
        self.index = index
        self.columns = columns


class TooLarge(Exception):
    """The value is past a limit. It is then refused as a whole, since a part of it would be another value."""


TOO_LARGE = Opaque("too large or too deeply nested")


def plain(value: Any) -> Any:
    """Returns the value as plain data. Containers are copied, but an array may still be the original."""
    if _is_plain_leaf(value):
        return value
    try:
        return _Converter().convert(value, 0)
    except TooLarge:
        return TOO_LARGE


def _is_plain_leaf(value: Any) -> bool:
    return type(value) in _SCALARS or (type(value) is np.ndarray and value.dtype.kind in NUMBER_KINDS)


class _Converter:
    def __init__(self) -> None:
        self.items_left = MAX_ITEMS

    def convert(self, value: Any, depth: int) -> Any:
        self.items_left -= 1
        if self.items_left < 0 or depth > MAX_DEPTH:
            raise TooLarge
        if _is_plain_leaf(value):
            return value
        if isinstance(value, np.generic) and value.dtype.kind in "biuf":
            return float(value) if value.dtype.kind == "f" else value.item()
        if isinstance(value, _SEQUENCES):
            items = [self.convert(item, depth + 1) for item in value]
            return tuple(items) if isinstance(value, tuple) else items
        if isinstance(value, Mapping):
            return {self.key(key, depth): self.convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, Set):
            return frozenset(self.key(item, depth) for item in value)
        if is_from(value, "pandas", "DataFrame"):
            return self.table(value, depth)
        if is_from(value, "pandas", "Interval"):
            return self.convert((value.left, value.right, value.closed), depth)
        if (array := _converted_to_array(value)) is not None:
            return self.array(array, depth)
        return value if type(value) in (Table, Opaque) else _scalar(value)

    def array(self, array: Array, depth: int) -> Any:
        if array.dtype.kind in NUMBER_KINDS:
            return array
        if array.size > self.items_left:
            raise TooLarge
        if array.dtype.kind == "M":
            array = np.asarray(np.datetime_as_string(array, unit="auto"))
        elif array.dtype.kind == "m":
            array = array.astype("timedelta64[us]")  # Nanoseconds would be listed as plain integers.
        return self.convert(array.tolist(), depth + 1)

    def key(self, value: Any, depth: int) -> Any:
        key = self.convert(value, depth + 1)
        try:
            hash(key)
        except TypeError:
            return Opaque(type(value).__name__)
        return key

    def table(self, frame: Any, depth: int) -> Table | Opaque:
        if not frame.columns.is_unique:
            return Opaque("DataFrame with two columns of one name")
        return Table(self.convert(frame.index, depth + 1), self.convert(dict(frame.items()), depth + 1))


def is_from(value: Any, package: str, name: str) -> bool:
    """Tells whether the value is an instance of that package's class, without importing the package."""
    return any(cls.__name__ == name and cls.__module__.partition(".")[0] == package for cls in type(value).__mro__)


def _converted_to_array(value: Any) -> Array | None:
    try:
        if isinstance(value, np.ndarray | np.generic):
            return np.asarray(value)
        if is_from(value, "torch", "Tensor"):
            return np.asarray(value.numpy(force=True))
        if is_from(value, "pandas", "Series") and value.hasnans and value.dtype.kind not in "fM":
            return np.asarray(value.to_numpy(object, na_value=np.nan))  # Each dtype has its own word for "missing".
        if hasattr(type(value), "__array__"):
            return np.asarray(value)
        if hasattr(type(value), "toarray") and math.prod(value.shape) <= _MAX_DENSE_ENTRIES:
            return np.asarray(value.toarray())
    except (TypeError, ValueError, RuntimeError):
        pass
    return None


def _scalar(value: Any) -> Any:
    """Takes a subclass, such as an enum, for the string or the number that it holds."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Number) and hasattr(value, "__float__"):
        return float(value)
    return _as_text(value) or Opaque(type(value).__name__)


def _as_text(value: Any) -> str | None:
    """Writes a date, a time, a duration or a period, which often label a table's rows. Equal ones give equal text."""
    if isinstance(value, timedelta):
        return str(timedelta(value.days, value.seconds, value.microseconds))
    if isinstance(value, date) and value == value and not getattr(value, "tzinfo", None):  # NaT is not itself.
        return str(np.datetime_as_string(np.datetime64(value, "us"), unit="auto"))
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if is_from(value, "pandas", "Period") else None


def leaves(value: Any) -> list[Any]:
    """Lists all that a plain value holds apart from its containers, with the keys of its dicts."""
    found, pending = [], [value]
    for item in pending:
        if type(item) in _COLLECTIONS:
            pending += item
        elif isinstance(item, dict):
            pending += (*item, *item.values())
        elif isinstance(item, Table):
            pending += (item.index, item.columns)
        else:
            found.append(item)
    return found


def size_of(value: Any) -> int:
    """Counts the numbers and the characters in a value."""
    return sum(len(leaf) if type(leaf) in (str, bytes) else getattr(leaf, "size", 1) for leaf in leaves(plain(value)))


def is_finite(value: Any) -> bool:
    """Tells whether a plain value is free of nan and inf."""
    for leaf in leaves(value):
        if type(leaf) in (float, complex) and not (math.isfinite(leaf.real) and math.isfinite(leaf.imag)):
            return False
        if type(leaf) is np.ndarray and leaf.dtype.kind in "fc" and not np.isfinite(leaf).all():
            return False
    return True


def as_array(value: Any) -> Array | None:
    """Returns a plain value as an array, if it is a number, or numbers in rows of one length."""
    if isinstance(value, Table):
        columns = as_array(list(value.columns.values()))
        return None if columns is None else columns.T
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(item, int | float) for item in array.flat):
            array = array.astype(float)  # Some of them are too long for 64 bits.
    except (ValueError, OverflowError, RuntimeError):
        return None
    return array if array.dtype.kind in NUMBER_KINDS else None


def as_numbers(value: Any) -> Array | None:
    """Returns a plain value as an array of floats to calculate with, if it holds real numbers alone."""
    array = as_array(value)
    return None if array is None or array.dtype.kind == "c" else array.astype(np.float64, copy=False)
