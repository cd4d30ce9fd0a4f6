"""Writes values as JSON trees, and reads them back. Nothing in a tree can run code.

`pack` and `unpack` carry plain values from a worker, with the bytes of arrays beside the tree. Unpacking trusts
nothing, and takes time and memory in proportion to its input. `to_json` and `from_json` use the same trees for files.
They also keep the types that a function could tell from plain ones, so that a stored argument is what it was.
"""

from __future__ import annotations

import builtins
import json
import math
from collections import Counter, OrderedDict, defaultdict, deque
from importlib import import_module
from typing import Any

import numpy as np

from grader.values.plain import MAX_DEPTH, NUMBER_KINDS, Array, Opaque, Table, TooLarge, is_from

MAX_TREE_BYTES = 8 * 2**20
MAX_ARRAY_BYTES = 16 * 2**20
_MAX_ALIKE_HASHES = 256  # A set or a dict takes quadratic time to fill with keys that have one hash.
_NESTING_OF_A_REPLY = 8

_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset, deque)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
_FACTORIES = (int, float, str, list, set, dict)
_DTYPES = {np.dtype(code).str for code in "?" + np.typecodes["AllInteger"] + np.typecodes["AllFloat"]}
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False, ensure_ascii=False).encode


class NotPlain(Exception):
    """A file cannot hold this value. The message is the name of its type."""


class Malformed(ValueError):
    """No value has this encoding."""


def pack(value: Any, encoder: Encoder | None = None) -> tuple[bytes, bytes]:
    """Returns the tree and the arrays of a plain value, or raises TooLarge."""
    encoder = encoder or Encoder()
    tree = _dumps(encoder.tree(value)).encode(errors="surrogatepass")
    if len(tree) > MAX_TREE_BYTES:
        raise TooLarge
    return tree, b"".join(encoder.arrays)


def unpack(tree: bytes, arrays: bytes) -> Any:
    return decoded(Decoder(arrays), tree)


def to_json(value: Any) -> Any:
    return _FileEncoder().tree(value)


def from_json(tree: Any) -> Any:
    return decoded(_FileDecoder(b""), tree)


def decoded(decoder: Decoder, tree: Any) -> Any:
    try:
        return decoder.value(json.loads(tree.decode(errors="surrogatepass")) if type(tree) is bytes else tree, 0)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Malformed from error


class Encoder:
    def __init__(self) -> None:
        self.arrays: list[bytes] = []
        self.bytes_left = MAX_ARRAY_BYTES

    def tree(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (float, str, bool):
            return value
        if kind is int:
            return value if abs(value) < 2**63 else {"int": hex(value)}
        if kind is list:
            return list(map(self.tree, value))
        if kind is np.ndarray:
            return self.array(value)
        if kind in (tuple, deque):
            return {kind.__name__: list(map(self.tree, value))}
        if kind in (set, frozenset):  # The order of a set differs from process to process.
            return {kind.__name__: sorted(map(self.tree, value), key=_dumps)}
        if kind in _MAPPINGS.values():
            return {kind.__name__: [[self.tree(key), self.tree(item)] for key, item in value.items()]}
        return self.rare_tree(value)

    def rare_tree(self, value: Any) -> Any:
        match value:
            case complex():
                return {"complex": [value.real, value.imag]}
            case bytes():
                return {"bytes": value.hex()}
            case Table():
                return {"table": self.tree([value.index, value.columns])}
            case Opaque():
                return {"opaque": value.description}
        raise NotPlain(type(value).__name__)

    def array(self, array: Array) -> Any:
        self.bytes_left -= array.nbytes
        if self.bytes_left < 0:
            raise TooLarge
        dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
        self.arrays.append(array.astype(dtype, copy=False).tobytes())
        return {"array": None, "dtype": dtype.str, "shape": array.shape}


class _FileEncoder(Encoder):
    def array(self, array: Array) -> Any:
        if array.dtype.kind not in NUMBER_KINDS + "UOMm":
            raise NotPlain(f"array of {array.dtype}")
        entries = array.astype({"M": str, "m": np.int64}.get(array.dtype.kind, array.dtype))
        return {"array": self.tree(entries.ravel().tolist()), "dtype": str(array.dtype), "shape": list(array.shape)}

    def rare_tree(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return self.array(np.asarray(value))
        if isinstance(value, range):
            return {"range": [value.start, value.stop, value.step]}
        if isinstance(value, defaultdict) and value.default_factory in _FACTORIES:
            return {"defaultdict": self.tree([value.default_factory.__name__, dict(value)])}
        if is_from(value, "torch", "Tensor"):
            return {"tensor": self.tree([value.numpy(force=True), value.requires_grad])}
        if is_from(value, "pandas", "Series"):
            dtype = [value.dtype.categories, value.dtype.ordered] if value.dtype == "category" else str(value.dtype)
            return {"series": self.tree([value.to_numpy(), dtype, value.name, value.index])}
        if is_from(value, "pandas", "Index"):
            return {"index": self.tree([value.to_numpy(), list(value.names)])}
        if is_from(value, "pandas", "DataFrame"):
            columns = [column.reset_index(drop=True) for _name, column in value.items()]
            return {"frame": self.tree([columns, value.columns, value.index])}
        if is_from(value, "pandas", "Timestamp"):
            return {"timestamp": [value.isoformat(), value.tz and str(value.tz)]}
        if is_from(value, "pandas", "NAType") or is_from(value, "pandas", "NaTType"):
            return None
        return super().rare_tree(value)


class Decoder:
    def __init__(self, arrays: bytes) -> None:
        self.arrays = arrays
        self.offset = 0

    def value(self, tree: Any, depth: int) -> Any:
        if depth > MAX_DEPTH + _NESTING_OF_A_REPLY:
            raise Malformed
        if type(tree) is list:
            return [self.value(item, depth + 1) for item in tree]
        if type(tree) is not dict:
            return tree
        if "array" in tree:
            return self.array(tree["array"], tree.get("dtype"), tree.get("shape"))
        ((tag, content),) = tree.items()
        if tag == "dict":
            return self.mapping(content, depth)
        return self.tagged(tag, self.value(content, depth))

    def mapping(self, pairs: Any, depth: int) -> dict[Any, Any]:
        entries = [(self.value(key, depth + 1), self.value(item, depth + 1)) for key, item in pairs]
        _check_hashes([key for key, _item in entries])
        return dict(entries)

    def tagged(self, tag: str, content: Any) -> Any:
        match tag, content:
            case "tuple", list():
                return tuple(content)
            case "frozenset", list():
                _check_hashes(content)
                return frozenset(content)
            case "int", str():
                return int(content, 16)
            case "complex", [float(real), float(imaginary)]:
                return complex(real, imaginary)
            case "bytes", str():
                return bytes.fromhex(content)
            case "table", [list() | np.ndarray() as index, dict(columns)]:
                return Table(index, columns)
            case "opaque", str():
                return Opaque(content)
        raise Malformed

    def array(self, entries: Any, dtype: Any, shape: Any) -> Any:
        if dtype not in _DTYPES or not all(type(size) is int and size >= 0 for size in shape):
            raise Malformed
        # An empty array takes no bytes, yet listing one of shape (10**12, 0) would never end.
        if len(shape) > 32 or math.prod(size or 1 for size in shape) > MAX_ARRAY_BYTES:
            raise Malformed
        array = np.frombuffer(self.arrays, dtype, math.prod(shape), self.offset).reshape(shape)
        self.offset += array.nbytes
        return array


class _FileDecoder(Decoder):
    def array(self, entries: Any, dtype: Any, shape: Any) -> Any:
        return np.fromiter(self.value(entries, 0), dtype).reshape(shape)[()]

    def tagged(self, tag: str, content: Any) -> Any:
        if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](content)
        if tag in _MAPPINGS:
            return _MAPPINGS[tag](dict(content))
        match tag, content:
            case "range", [start, stop, step]:
                return range(start, stop, step)
            case "defaultdict", [name, entries] if getattr(builtins, name, None) in _FACTORIES:
                return defaultdict(getattr(builtins, name), entries)
            case "tensor", [array, requires_grad]:
                return import_module("torch").tensor(array, requires_grad=requires_grad)
            case "series" | "index" | "frame" | "timestamp", list():
                return _pandas_object(tag, content)
        return super().tagged(tag, content)


def _pandas_object(tag: str, content: list[Any]) -> Any:
    pandas = import_module("pandas")
    if tag == "timestamp":
        return pandas.Timestamp(content[0]).tz_convert(content[1]) if content[1] else pandas.Timestamp(content[0])
    if tag == "index":
        labels, names = content
        return pandas.Index(labels.tolist() if len(names) > 1 else labels).set_names(names)
    if tag == "series":
        entries, dtype, name, index = content
        dtype = pandas.CategoricalDtype(*dtype) if isinstance(dtype, list) else dtype
        return pandas.Series(entries, index, dtype, name)
    columns, names, index = content
    frame = pandas.DataFrame(dict(enumerate(columns)), range(len(index)))
    return frame.set_axis(names, axis="columns").set_axis(index)


def _check_hashes(keys: list[Any]) -> None:
    if len(keys) > _MAX_ALIKE_HASHES and max(Counter(map(hash, keys)).values()) > _MAX_ALIKE_HASHES:
        raise Malformed
