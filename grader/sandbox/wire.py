"""How a worker's replies travel: a JSON tree, then the raw bytes of its arrays.

Nothing in the format can run code, and decoding takes time and memory in proportion to the frame's size.
"""

from __future__ import annotations

import functools
import json
import math
import numbers
import struct
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import numpy as np

MAX_FRAME_BYTES = 16 * 2**20
MAX_TREE_BYTES = 2 * 2**20
MAX_ITEMS = 50_000
MAX_TEXT = 2_000
MAX_DEPTH = 12
_MAX_DIMENSIONS = 8
_REMEMBERED_BYTES = 2048
_HEADER = struct.Struct("<II")  # bytes of JSON, bytes of arrays
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


class Garbled(Exception):
    """These bytes are not a frame."""


class Opaque:
    """Stands for a value that is not plain data. It equals nothing, whatever the original would claim."""

    def __init__(self, type_name: str) -> None:
        self.type_name = type_name

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


class _Flattener:
    def __init__(self) -> None:
        self.buffers: list[bytes] = []
        self.items_left = MAX_ITEMS
        self.bytes_left = MAX_FRAME_BYTES - MAX_TREE_BYTES

    def tree(self, value: Any, depth: int) -> Any:
        self.items_left -= 1
        if value is None or type(value) in (bool, float):
            return value
        if isinstance(value, str):
            return value[:MAX_TEXT]
        if isinstance(value, list | tuple) and depth < MAX_DEPTH and self.items_left > 0:
            return self.items(iter(value), depth)
        if isinstance(value, np.ndarray):
            return self.array(np.asarray(value), depth)
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, numbers.Real):
            return float(value)
        if depth < MAX_DEPTH and self.items_left > 0:
            if isinstance(value, dict):
                return {"dict": self.items(iter(value.items()), depth)}
            if isinstance(value, range | Iterator):
                return self.items(iter(value), depth)
        return {"opaque": type(value).__name__[:80]}

    def items(self, values: Iterator[Any], depth: int) -> list[Any]:
        trees = []
        for value in islice(values, MAX_ITEMS):
            trees.append(self.tree(value, depth + 1))
            if depth == 0:  # a huge result must not crowd out the rest of its reply
                self.items_left = MAX_ITEMS
            elif self.items_left <= 0:
                return [*trees, {"opaque": "..."}]
        return trees

    def array(self, array: np.ndarray[Any, Any], depth: int) -> Any:
        if array.dtype.kind == "O" and array.size < MAX_ITEMS and depth < MAX_DEPTH:
            return self.tree(array.tolist(), depth + 1)
        dtype = _DTYPES.get(array.dtype.kind)
        if dtype is None or array.ndim > _MAX_DIMENSIONS or 8 * array.size > self.bytes_left:
            return {"opaque": f"{array.dtype} array of shape {array.shape}"[:80]}
        self.bytes_left -= 8 * array.size
        self.buffers.append(array.astype(dtype, copy=False).tobytes())
        return {"array": [dtype, array.shape]}


def encode(value: Any) -> bytes:
    flattener = _Flattener()
    tree = _to_json(flattener.tree(value, 0)).encode()
    arrays = b"".join(flattener.buffers)
    return _HEADER.pack(len(tree), len(arrays)) + tree + arrays


class _Rebuilder:
    def __init__(self, arrays: bytes) -> None:
        self.arrays = arrays
        self.offset = 0

    def value(self, tree: Any, depth: int) -> Any:
        if depth > MAX_DEPTH + 2:
            raise Garbled
        match tree:
            case None | bool() | float():
                return tree
            case int() if abs(tree) < 2**63:
                return tree
            case str():
                return _encodable(tree)
            case list():
                return [self.value(item, depth + 1) for item in tree]
            case {"array": [str(dtype), list(shape)]} if dtype in _DTYPES.values():
                return self.array(dtype, shape)
            case {"dict": list(pairs)}:
                entries = self.value(pairs, depth)
                return {key if isinstance(key, str | int | float) else repr(key): item for key, item in entries}
            case {"opaque": str(name)}:
                return Opaque(_encodable(name[:80]))
        raise Garbled

    def array(self, dtype: str, shape: list[Any]) -> np.ndarray[Any, Any]:
        if len(shape) > _MAX_DIMENSIONS or not all(type(size) is int and size >= 0 for size in shape):
            raise Garbled
        # An empty array takes no bytes, yet listing one of shape (10**12, 0) would never end.
        if math.prod(size or 1 for size in shape) > MAX_FRAME_BYTES:
            raise Garbled
        array = np.frombuffer(self.arrays, dtype, math.prod(shape), self.offset).reshape(shape)
        self.offset += array.nbytes
        return array


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no terminal or file would take."""
    return text[:MAX_TEXT].encode(errors="replace").decode()


def read(stream: IO[bytes]) -> tuple[Any, int]:
    """The next value, and how many bytes it took. EOFError if the stream ends first."""
    tree_bytes, array_bytes = _HEADER.unpack(_exactly(stream, _HEADER.size))
    if tree_bytes > MAX_TREE_BYTES or tree_bytes + array_bytes > MAX_FRAME_BYTES:
        raise Garbled
    tree, arrays = _exactly(stream, tree_bytes), _exactly(stream, array_bytes)
    size = tree_bytes + array_bytes
    return (_remembered if size <= _REMEMBERED_BYTES else _decode)(tree, arrays), size


def _decode(tree: bytes, arrays: bytes) -> Any:
    try:
        return _Rebuilder(arrays).value(json.loads(tree), 0)
    except (ValueError, TypeError, RecursionError) as error:
        raise Garbled from error


# In a class, most replies are the same to the byte. Nothing alters a decoded value, so they can be shared.
_remembered = functools.lru_cache(maxsize=1024)(_decode)


def _exactly(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise EOFError
    return data
