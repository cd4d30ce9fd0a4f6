import contextlib
import io
import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.sandbox import wire


def round_trip(value):
    return wire.read(io.BytesIO(wire.encode(value)))[0]


def frame(tree, data=b""):
    text = tree if isinstance(tree, bytes) else json.dumps(tree).encode()
    return io.BytesIO(struct.pack("<II", len(text), len(data)) + text + data)


@given(
    arrays.arrays(
        st.sampled_from([bool, np.uint8, np.int64, np.float32, float]), arrays.array_shapes(min_dims=0, min_side=0)
    )
)
def test_arrays_keep_their_shape_and_values(array):
    received = round_trip([array.T, 1.5])[0]
    assert received.shape == array.T.shape
    np.testing.assert_array_equal(received, array.T)


def test_plain_values_come_through():
    value = (None, True, np.int8(3), np.float32(0.5), "é", range(2), iter([1]), {"a": [2**70]})
    assert round_trip(value) == [None, True, 3, 0.5, "é", [0, 1], [1], {"a": [2.0**70]}]


def test_an_object_that_claims_to_equal_anything_equals_nothing():
    class Yes:
        def __eq__(self, other):
            return True

    assert round_trip(Yes()) != 1
    assert repr(round_trip(np.array([Yes()]))) == "[<Yes>]"


@pytest.mark.parametrize(
    "tree",
    [
        {"array": ["|O", [1]]},
        {"array": ["<f8", [-1]]},
        {"array": ["<f8", [2]]},
        {"array": ["<f8", [10**12, 0]]},
        {"array": ["<f8", [1] * 40]},
        {"dict": [[1]]},
        10**30,
        b"[" * 100_000,
        b"\xff",
    ],
    ids=lambda tree: str(tree)[:30],
)
def test_malformed_frames_are_refused(tree):
    with pytest.raises(wire.Garbled):
        wire.read(frame(tree, bytes(8)))


def test_a_huge_frame_is_refused_before_it_is_read():
    with pytest.raises(wire.Garbled):
        wire.read(io.BytesIO(struct.pack("<II", 10, 2**31)))


trees = st.recursive(
    st.none() | st.integers(-2, 9) | st.floats() | st.sampled_from(["<f8", "|b1", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["array", "dict", "opaque"]), inner),
    max_leaves=8,
)


@given(trees, st.binary(max_size=24))
def test_any_tree_gives_printable_data_or_a_refusal(tree, data):
    with contextlib.suppress(wire.Garbled):
        value, size = wire.read(frame(tree, data))
        assert size > len(data)
        assert "\ud800" not in json.dumps(value, default=repr, ensure_ascii=False)
