"""Frames a worker's replies: two lengths, then a packed value's tree and its arrays."""

from __future__ import annotations

import struct
from typing import IO, Any

from grader.values.codec import MAX_ARRAY_BYTES, MAX_TREE_BYTES, Malformed, pack, unpack
from grader.values.plain import TooLarge

_HEADER = struct.Struct("<II")

Packed = tuple[bytes, bytes]
"""This is a value's tree, and its arrays."""


class Garbled(Exception):
    """These bytes are not a frame."""


def encode(value: Any) -> bytes:
    """Returns the frame of a plain value, or raises TooLarge."""
    return framed(*pack(value))


def framed(tree: bytes, arrays: bytes) -> bytes:
    return _HEADER.pack(len(tree), len(arrays)) + tree + arrays


def fits(value: Any) -> bool:
    try:
        return bool(encode(value))
    except TooLarge:
        return False


def read(stream: IO[bytes]) -> tuple[Any, int]:
    """Returns the next value and how many bytes it took, or raises EOFError if the stream ends first."""
    tree, arrays = read_packed(stream)
    return value_of((tree, arrays)), len(tree) + len(arrays)


def read_packed(stream: IO[bytes]) -> Packed:
    tree_bytes, array_bytes = _HEADER.unpack(_exactly(stream, _HEADER.size))
    if tree_bytes > MAX_TREE_BYTES or array_bytes > MAX_ARRAY_BYTES:
        raise Garbled
    return _exactly(stream, tree_bytes), _exactly(stream, array_bytes)


def value_of(packed: Packed) -> Any:
    try:
        return unpack(*packed)
    except Malformed as error:
        raise Garbled from error


def _exactly(stream: IO[bytes], count: int) -> bytes:
    data = stream.read(count)
    if len(data) < count:
        raise EOFError
    return data
