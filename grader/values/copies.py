"""Copies a value with its exact types, for a notebook's tests, which may look at a type, a dtype or a repr.

The trees and the limits are those of the codec. A copy is only ever built by the constructors in the tables here,
so it holds none of a student's code. What they do not cover is left to the caller, who makes a handle of it.
"""

from __future__ import annotations

import builtins
import datetime
import functools
import math
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from grader.values.codec import MAX_ARRAY_BYTES, Decoder, Encoder, Malformed, decoded, pack
from grader.values.plain import MAX_DEPTH, Array, TooLarge

_JSON_TYPES = {type(None), bool, float, str}
_MAX_ITEMS = 2_000_000
_CLOCK = ("hour", "minute", "second", "microsecond", "tzinfo")
_NUMPY_SCALARS = set(np.sctypeDict.values())
_ALL_CLASSES = (*vars(builtins).values(), *_NUMPY_SCALARS, np.ndarray, type(None))
_CLASSES = {repr(kind): kind for kind in _ALL_CLASSES if isinstance(kind, type) and not kind.__name__.startswith("_")}


class _Kind(NamedTuple):
    parts: Callable[[Any], Sequence[Any]]
    build: Callable[..., Any]  # It takes the parts.


def _items(build: Callable[..., Any]) -> _Kind:
    return _Kind(lambda value: [list(value)], build)


def _pairs(build: Callable[..., Any]) -> _Kind:
    return _Kind(lambda value: [list(value), list(value.values())], lambda *two: build(dict(zip(*two, strict=True))))


def _fields(build: Callable[..., Any], *names: str) -> _Kind:
    return _Kind(attrgetter(*names), build)


def _text(build: Callable[..., Any], spell: Callable[[Any], str] = str) -> _Kind:
    return _Kind(lambda value: [spell(value)], build)


def _description(dtype: np.dtype[Any]) -> Any:
    return dtype.descr if dtype.names else dtype.str


def _dtype(description: Any) -> np.dtype[Any]:
    return np.lib.format.descr_to_dtype(description)


_KINDS: dict[type, _Kind] = {
    **{kind: _items(kind) for kind in (tuple, set, frozenset)},
    **{kind: _pairs(kind) for kind in (dict, Counter, OrderedDict)},
    **{kind: _fields(kind, "start", "stop", "step") for kind in (range, slice)},
    **{kind: _text(kind.fromhex, kind.hex) for kind in (bytes, bytearray)},
    **{kind: _text(kind) for kind in (Fraction, Decimal, ZoneInfo)},
    int: _text(functools.partial(int, base=16), hex),
    re.Pattern: _fields(re.compile, "pattern", "flags"),
    complex: _fields(complex, "real", "imag"),
    type(...): _Kind(lambda value: [], lambda: ...),
    type({}.keys()): _items(lambda keys: dict.fromkeys(keys).keys()),
    type({}.values()): _items(lambda values: dict(enumerate(values)).values()),
    type({}.items()): _items(lambda items: dict(items).items()),
    deque: _Kind(lambda value: [list(value), value.maxlen], deque),
    defaultdict: _Kind(lambda value: [value.default_factory, dict(value)], defaultdict),
    datetime.date: _fields(datetime.date, "year", "month", "day"),
    datetime.time: _fields(datetime.time, *_CLOCK),
    datetime.datetime: _fields(datetime.datetime, "year", "month", "day", *_CLOCK),
    datetime.timedelta: _fields(datetime.timedelta, "days", "seconds", "microseconds"),
    datetime.timezone: _Kind(lambda zone: [zone.utcoffset(None)], datetime.timezone),
    np.matrix: _Kind(lambda matrix: [np.asarray(matrix)], np.matrix),
    np.ma.MaskedArray: _Kind(lambda array: [array.data, array.mask], np.ma.MaskedArray),
}


@functools.cache
def _pandas_kinds() -> dict[type, _Kind]:
    pd = import_module("pandas")

    def entries(column: Any) -> Any:
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array

    def series(values: Any, index: Any, name: Any) -> Any:
        return pd.Series(values, index, values.dtype, name)

    def frame(columns: list[Any], index: Any, names: Any) -> Any:
        numbered = {number: series(values, None, None) for number, values in enumerate(columns)}
        return pd.DataFrame(numbered, pd.RangeIndex(len(index))).set_axis(index).set_axis(names, axis="columns")

    def moment(value: Any, zone: Any) -> Any:
        return pd.Timestamp(value) if zone is None else pd.Timestamp(value, tz="UTC").tz_convert(zone)

    def times(kind: type) -> _Kind:
        return _Kind(
            lambda index: [entries(index), index.freqstr, index.name],
            lambda values, freq, name: kind(values, freq=freq, name=name),
        )

    index = _Kind(
        lambda index: [entries(index), index.name],
        lambda values, name: pd.Index(values, values.dtype, name=name, tupleize_cols=False),
    )
    arrays = ("Boolean", "Integer", "Floating", "String", "ArrowString", "Datetime", "Timedelta", "Period", "Interval")
    array = _Kind(lambda array: [np.asarray(array.astype(object)), array.dtype], pd.array)
    widths = [f"{kind}{bits}" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64)]
    dtypes = (*widths, "Float32", "Float64", "Boolean", "DatetimeTZ", "Period", "Interval")
    return {
        pd.DataFrame: _Kind(lambda df: [[entries(one) for _name, one in df.items()], df.index, df.columns], frame),
        pd.Series: _Kind(lambda column: [entries(column), column.index, column.name], series),
        **dict.fromkeys((pd.Index, pd.CategoricalIndex, pd.IntervalIndex, pd.PeriodIndex), index),
        **{kind: times(kind) for kind in (pd.DatetimeIndex, pd.TimedeltaIndex)},
        pd.RangeIndex: _Kind(
            attrgetter("start", "stop", "step", "name"), lambda *parts: pd.RangeIndex(*parts[:3], name=parts[3])
        ),
        pd.MultiIndex: _Kind(
            lambda index: [list(index.levels), list(index.codes), list(index.names)],
            lambda levels, codes, names: pd.MultiIndex(levels, codes, names=names),
        ),
        **{getattr(pd.arrays, f"{name}Array"): array for name in arrays},
        pd.Categorical: _fields(lambda codes, dtype: pd.Categorical.from_codes(codes, dtype=dtype), "codes", "dtype"),
        **{getattr(pd, f"{name}Dtype"): _text(pd.api.types.pandas_dtype) for name in dtypes},
        pd.StringDtype: _text(pd.api.types.pandas_dtype),
        pd.CategoricalDtype: _fields(pd.CategoricalDtype, "categories", "ordered"),
        pd.Timestamp: _Kind(lambda value: [value.asm8, value.tz and str(value.tz)], moment),
        pd.Timedelta: _Kind(lambda value: [value.asm8], pd.Timedelta),
        pd.Period: _Kind(attrgetter("ordinal", "freqstr"), lambda ordinal, freq: pd.Period(ordinal=ordinal, freq=freq)),
        pd.Interval: _fields(pd.Interval, "left", "right", "closed"),
        type(pd.NA): _Kind(lambda value: [], lambda: pd.NA),
        type(pd.NaT): _Kind(lambda value: [], lambda: pd.NaT),
    }


def copied(value: Any, handle_for: Callable[[Any], Any]) -> tuple[bytes, bytes]:
    """Returns the tree and the arrays, or raises TooLarge. `handle_for` gives a JSON tree for any other object."""
    return pack(value, _CopyEncoder(handle_for))


def copy_from(tree: bytes, arrays: bytes, handle_from: Callable[[Any], Any]) -> Any:
    return decoded(_CopyDecoder(arrays, handle_from), tree)


class _CopyEncoder(Encoder):
    def __init__(self, handle_for: Callable[[Any], Any]) -> None:
        super().__init__()
        self.handle_for = handle_for
        self.items_left = _MAX_ITEMS
        self.written: dict[int, tuple[Any, dict[str, Any]]] = {}  # Each object is kept, so that its id is not reused.
        self.labels = count()

    def tree(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind in _JSON_TYPES or (kind is int and abs(value) < 2**63):
            return value
        if id(value) in self.written:  # The rows of `[[0] * 3] * 3` must be one list in the copy too.
            first = self.written[id(value)][1]
            return {"same": first.setdefault("label", next(self.labels))}
        tree = self.new_tree(value, kind, depth)
        self.written[id(value)] = value, tree
        return tree

    def new_tree(self, value: Any, kind: type, depth: int) -> dict[str, Any]:
        self.items_left -= len(value) + 1 if kind is list else 1
        if self.items_left < 0 or depth > MAX_DEPTH:
            raise TooLarge
        if kind is list:
            is_flat = _JSON_TYPES.issuperset(map(type, value))  # So is a column of text, which should be quick.
            return {"flat": value} if is_flat else {"list": [self.tree(item, depth + 1) for item in value]}
        if kind is np.ndarray and value.dtype == object:
            return {"objects": self.tree([value.ravel().tolist(), value.shape], depth + 1)}
        if (kind is np.ndarray or kind in _NUMPY_SCALARS) and not value.dtype.hasobject:
            return self.array(value)
        if isinstance(value, np.dtype):
            return {"dtype": self.tree(_description(value), depth + 1)}
        if kind is type and _CLASSES.get(repr(value)) is value:
            return {"class": repr(value)}
        kinds = _pandas_kinds() if kind.__module__.startswith("pandas") else _KINDS
        if kind in kinds:
            return {kind.__name__: [self.tree(part, depth + 1) for part in kinds[kind].parts(value)]}
        return {"handle": self.handle_for(value)}

    def array(self, array: Array) -> dict[str, Any]:
        self.bytes_left -= array.nbytes
        if self.bytes_left < 0:
            raise TooLarge
        self.arrays.append(array.tobytes())
        shape = array.shape if type(array) is np.ndarray else None
        return {"array": None, "dtype": self.tree(_description(array.dtype)), "shape": shape}


@functools.cache
def _kind_named(name: str) -> _Kind:
    kinds = _KINDS if any(kind.__name__ == name for kind in _KINDS) else _pandas_kinds()
    return {kind.__name__: one for kind, one in kinds.items()}[name]


class _CopyDecoder(Decoder):
    def __init__(self, arrays: bytes, handle_from: Callable[[Any], Any]) -> None:
        super().__init__(arrays)
        self.handle_from = handle_from
        self.labelled: dict[int, Any] = {}

    def value(self, tree: Any, depth: int) -> Any:
        if type(tree) is not dict:
            return super().value(tree, 0)
        match tree:
            case {"label": label, **rest}:
                return self.labelled.setdefault(label, self.value(rest, depth))
            case {"same": label}:
                return self.labelled[label]
            case {"list": list(items)}:
                return [self.value(item, depth + 1) for item in items]
            case {"flat": list(items)}:
                return items
            case {"handle": description}:
                return self.handle_from(description)
            case {"dict": parts}:
                return self.tagged("dict", self.value(parts, depth))
        return super().value(tree, depth)

    def tagged(self, tag: str, content: Any) -> Any:
        match tag:
            case "objects":
                return np.fromiter(content[0], object).reshape(content[1])
            case "dtype":
                return _dtype(content)
            case "class":
                return _CLASSES[content]
        return _kind_named(tag).build(*content)

    def array(self, entries: Any, dtype: Any, shape: Any) -> Any:
        dtype, size = _dtype(self.value(dtype, 0)), math.prod(shape or ())
        if dtype.hasobject or not 0 <= size <= MAX_ARRAY_BYTES:
            raise Malformed
        start, self.offset = self.offset, self.offset + size * dtype.itemsize
        array = np.ndarray(shape or (), dtype, bytearray(self.arrays[start : self.offset]) or None)
        return array[()] if shape is None else array.copy()
