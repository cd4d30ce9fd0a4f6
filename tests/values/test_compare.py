import array
import enum
import itertools
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from grader.values.codec import NotPlain, from_json, to_json
from grader.values.compare import difference
from grader.values.plain import TOO_LARGE, plain
from grader.values.show import brief, show

nan, inf = float("nan"), float("inf")
Point = namedtuple("Point", "x y")
Colour = enum.Enum("Colour", {"RED": "red"}, type=str)
FRAME = pd.DataFrame({"a": [1.0, nan], "b": ["x", None]}, index=["p", "q"])


class Yes(str):
    def __eq__(self, other):
        return True

    __hash__ = str.__hash__


def found(actual, expected, *tolerance):
    result = difference(plain(actual), plain(expected), *tolerance)
    return result and (result.kind, result.path)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ((1, 2.0), [1.0, 2]),
        (array.array("d", [1, 2]), np.array([1.0, 2])),
        (np.array(["a", "b"]), ["a", "b"]),
        (iter([[1], [2]]), np.array([[1], [2]], np.uint8)),
        (Point(1, Fraction(1, 3)), (True, 1 / 3)),
        (2.9999999999, 3),
        (float(3**50), 3**50),
        ([2**70, 1], np.array([2.0**70, 1])),
        ([nan, -inf, 1.000001], np.array([nan, -inf, 1])),
        (np.array([2 + 0j]), [2.0]),
        (Colour.RED, np.str_("red")),
        (Counter("bab"), {"a": 1, "b": 2}),
        (defaultdict(list, {(1, np.int64(2)): []}), OrderedDict({(1.0, 2): ()})),
        ({0.1 + 0.2: 1, float("nan"): 2}, {0.3: 1, nan: 2}),
        ({1: 0}.keys(), {1}),
        ([], np.empty((0, 3))),
        (pd.Series([1, None], index=[7, 8], dtype="Int64"), [1, nan]),
        (sparse.eye(2), np.eye(2)),
        (pd.DataFrame([[1, 2]]), np.array([[1, 2]])),
        (FRAME[["b", "a"]].astype(object), FRAME),
    ],
)
def test_right_answers_in_another_form(actual, expected):
    assert found(actual, expected) is None


@pytest.mark.parametrize(
    ("actual", "expected", "kind", "path"),
    [
        ({"W1": np.eye(3)}, {"W1": np.eye(3) + np.eye(3, k=-2)}, "value", '["W1"][2, 0]'),
        ([{(1, 2): ["a", "b"]}], [{(1, 2): ["a", "c"]}], "value", "[0][(1, 2)][1]"),
        ("x" * 3000 + "a", "x" * 3000 + "b", "value", ""),
        (10**6 + 1, 10**6, "value", ""),
        (np.array([10.0**6 + 1]), np.array([10**6]), "value", "[0]"),
        ([2**70 + 1], [2**70], "value", "[0]"),
        ((1e9, 0.002), (1e9, 0.001), "value", "[1]"),
        ([inf, 2.0], [inf, 1.0], "value", "[1]"),
        (1e308, inf, "value", ""),
        (0.0, nan, "value", ""),
        ([1, nan], [1, 2.0], "finite", "[1]"),
        (1j, 0.0, "value", ""),
        (Yes("a"), "b", "value", ""),
        ({"a": 1}, {"a": 1, "b": 0}, "missing", ""),
        ({"x": {1, 2}}, {"x": {1}}, "extra", '["x"]'),
        (["a"], ["a", "a"], "shape", ""),
        ([1.0], 1.0, "shape", ""),
        *((actual, expected, "type", "") for actual, expected in itertools.permutations([None, "", [], {}, set()], 2)),
        ("1", 1, "type", ""),
        (None, nan, "type", ""),
        ("ab", ["a", "b"], "type", ""),
        (np.array(1), (1,), "type", ""),
        (object(), object(), "type", ""),
        (FRAME.fillna({"a": 0}), FRAME, "value", '["a"][1]'),
        (FRAME.set_axis(["p", "r"]), FRAME, "value", ".index[1]"),
        (FRAME.rename(columns={"a": "A"}), FRAME, "missing", ""),
    ],
    ids=lambda value: str(value)[:20].partition(" at ")[0],
)
def test_wrong_answers_and_where_they_differ(actual, expected, kind, path):
    assert found(actual, expected) == (kind, path)


def test_the_tolerance_can_be_wider_or_narrower():
    assert [bool(found([1.0005], [1.0], tolerance)) for tolerance in (1e-3, 1e-4)] == [False, True]
    assert [bool(found([1 + 1e-8], [1.0], tolerance)) for tolerance in (1e-7, 1e-9)] == [False, True]


def test_what_never_ends_is_refused_whole():
    loop = []
    loop.append(loop)
    assert plain([1, itertools.count()]) is plain(loop) is TOO_LARGE


@pytest.mark.parametrize(
    "value",
    [
        (np.float32(0.5), np.array([["ab"]]), np.array([1j]), np.array([None, [1]], object), np.empty((0, 2), bool)),
        [{3, 1}, frozenset(), deque([b"a"]), range(3), 2**70, {(1, "a"): nan}],
        [Counter("aab"), OrderedDict(a=1), defaultdict(list, a=[1])],
    ],
)
def test_a_file_keeps_an_argument_s_types(value):
    assert repr(from_json(to_json(value))) == repr(value)


def test_a_file_keeps_pandas_objects():
    columns = {
        "n": pd.array([1, None], "Int64"),
        "c": pd.Categorical(["u", "v"]),
        "t": pd.date_range("2024", periods=2),
    }
    frame = FRAME.assign(**columns).rename_axis("id")
    for one in (frame, frame.set_index(["b", "a"]).iloc[:1], pd.DataFrame(np.eye(2))):
        pd.testing.assert_frame_equal(from_json(to_json(one)), one)
    pd.testing.assert_series_equal(from_json(to_json(frame["a"])), frame["a"])
    with pytest.raises(NotPlain):
        to_json([len])


def test_values_are_shown_as_one_would_write_them():
    assert show({"a": (np.eye(1), {2, 1}, set(), -0.0), 3: (None,)}) == "{'a': ([[1]], {1, 2}, set(), 0), 3: (None,)}"
    assert brief(np.broadcast_to(1 / 3, (10**9, 10**9)), 20) == "[[0.3333, 0.3333,..."
