import io
import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.sandbox import wire
from grader.values.plain import Table, TooLarge


def round_trip(value):
    return wire.read(io.BytesIO(wire.encode(value)))[0]


def frame(tree, data=b""):
    text = tree if isinstance(tree, bytes) else json.dumps(tree).encode()
    return io.BytesIO(struct.pack("<II", len(text), len(data)) + text + data)


def spelled_out(value):
    """Writes down all that tells two values apart, without the code under test."""
    if isinstance(value, np.ndarray):
        return value.dtype.name, value.shape, repr(value.tolist())
    if isinstance(value, Table):
        return "table", spelled_out(value.index), spelled_out(value.columns)
    if isinstance(value, frozenset):
        return sorted(repr(spelled_out(item)) for item in value)
    if isinstance(value, list | tuple | dict):
        return type(value), [spelled_out(item) for item in (value.items() if isinstance(value, dict) else value)]
    return repr(value)


scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**200), 2**200)
    | st.floats()
    | st.complex_numbers()
    | st.binary()
    | st.text()
    | st.sampled_from(["\ud800", "array", "x" * 3000])
)
keys = scalars | st.tuples(scalars, scalars)
dtypes = st.sampled_from([bool, np.uint8, np.uint64, np.int64, np.float16, float, ">f4", complex])
values = st.recursive(
    scalars
    | st.frozensets(keys, max_size=3)
    | arrays.arrays(dtypes, arrays.array_shapes(min_dims=0, min_side=0)).map(np.transpose),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(keys, inner, max_size=3)
        | st.builds(Table, st.lists(scalars, max_size=2), st.dictionaries(keys, inner, max_size=2))
    ),
    max_leaves=8,
)


@given(values)
def test_a_plain_value_comes_through_as_it_was(value):
    assert spelled_out(round_trip(value)) == spelled_out(value)


@pytest.mark.parametrize("value", ["x" * 2**24, np.broadcast_to(0.0, (10**6, 10**6))], ids=["text", "array"])
def test_a_value_past_the_limit_is_refused_whole(value):
    with pytest.raises(TooLarge):
        wire.encode(value)


@pytest.mark.parametrize(
    "tree",
    [
        *({"array": None, "dtype": "<f8", "shape": shape} for shape in ([-1], [2], [10**12, 0], [1] * 40, 1)),
        {"array": None, "dtype": "|O", "shape": [1]},
        {"dict": [[1]]},
        {"dict": [[[], 1]]},
        {"frozenset": [{"int": hex(n * (2**61 - 1))} for n in range(1000)]},
        {"series": [[], "object", None, []]},
        {"range": [0, 10**18, 1]},
        {},
        b"[" * 100_000,
        b"[" * 100 + b"]" * 100,
        b"\xff",
    ],
    ids=lambda tree: str(tree)[:60],
)
def test_malformed_frames_are_refused(tree):
    with pytest.raises(wire.Garbled):
        wire.read(frame(tree, bytes(8)))


def test_a_huge_frame_is_refused_before_it_is_read():
    with pytest.raises(wire.Garbled):
        wire.read(io.BytesIO(struct.pack("<II", 10, 2**31)))


def test_a_damaged_frame_gives_a_plain_value_or_a_refusal():
    was_read = []

    @given(values, st.integers(0, 10**6), st.sampled_from(b'0159[]{}",:ae'))
    def damage(value, position, byte):
        data = bytearray(wire.encode([value, 12345678901234]))
        data[8 + position % (len(data) - 8)] = byte
        try:
            received, _size = wire.read(io.BytesIO(data))
        except wire.Garbled:
            was_read.append(False)
        else:
            was_read.append(True)
            assert spelled_out(round_trip(received)) == spelled_out(received)

    damage()
    assert 0.1 < np.mean(was_read) < 0.9
