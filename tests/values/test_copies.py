import datetime
import json
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from grader.values.codec import Malformed
from grader.values.copies import copied, copy_from
from grader.values.plain import TooLarge

DAYS = pd.date_range("2024-03-30", periods=3)
TABLE = pd.DataFrame(
    {
        "text": ["a", None, "c"],
        "mixed": [1, "b", (2.5, None)],
        "small": np.array([1, 2, 3], np.uint8),
        "nullable": pd.array([1, None, 3], "Int64"),
        "flags": pd.array([True, None, False], "boolean"),
        "string": pd.array(["a", None, "c"], "string"),
        "objects": pd.Series(["a", "b", "c"], dtype=object),
        "kind": pd.Categorical(["lo", "hi", None], ["lo", "hi"], ordered=True),
        "bins": pd.cut([1, 5, 9], 2),
        "day": [DAYS[0], pd.NaT, DAYS[2]],
        "zoned": DAYS.tz_localize("Europe/Paris"),
        "gap": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
    }
)
TABLES = [
    TABLE,
    TABLE[:0],
    TABLE[[]],
    TABLE.set_index(DAYS),
    TABLE.set_index(["text", "kind"]),
    *(TABLE.set_index(name) for name in ("bins", "zoned", "gap", "month", "mixed", "nullable")),
    TABLE.groupby("text").agg({"small": ["min", "max"]}),
    TABLE[["small", "small"]],
]
VALUES = [
    *(None, ..., True, -(2**70), float("inf"), 1j, "é", b"\0", bytearray(b"a"), range(1, 9, 2), slice(2), int),
    *([1, "a"], (1, [2.0]), {1}, frozenset("a"), {(1, 2): {}}, {"array": 1}, {1: 2}.keys(), {1: 2}.items()),
    *(Counter("aab"), OrderedDict(a=1), defaultdict(list, a=[1]), deque([1], 3), Fraction(1, 3), Decimal("1.50")),
    *(datetime.date(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, tzinfo=datetime.timezone.utc), datetime.timedelta(1)),
    *(np.True_, np.float32(0.1), np.int8(3), np.str_("a"), np.str_(""), np.datetime64("2024-01"), np.dtype("<U3")),
    *(np.array(2.0), np.zeros((0, 3)), np.eye(2, dtype=">f4").T, np.array(["a", "bc"]), np.array([None, [1]], object)),
    *(np.zeros(2, [("x", "i4"), ("y", "U2")]), np.ma.masked_less([1, 2], 2)),
    *(TABLE.dtypes, TABLE.iloc[1], TABLE.kind.value_counts(), TABLE.text.unique(), TABLE.columns, DAYS, DAYS[0], pd.NA),
]


def copy_of(value):
    return copy_from(*copied(value, lambda other: pytest.fail(f"{other!r} was not copied")), None)


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_copy_has_the_type_and_the_repr_of_its_original(value):
    copy = copy_of(value)
    assert (type(copy), repr(copy)) == (type(value), repr(value))


@pytest.mark.parametrize("table", TABLES)
def test_a_table_keeps_its_dtypes_and_its_indexes(table):
    pd.testing.assert_frame_equal(copy_of(table), table, check_index_type=True, check_column_type=True)


@pytest.mark.filterwarnings("error")
def test_copying_gives_no_warning_which_would_fail_a_test():
    assert copy_of(np.zeros(1, np.dtype(float, metadata={}))) == 0


def test_a_subclass_is_left_to_a_handle():
    class Mine(int):
        pass

    assert copy_from(*copied([1, Mine(2)], lambda other: "key"), str.upper) == [1, "KEY"]


def test_a_list_that_holds_itself_is_too_large():
    endless = []
    endless += [endless, endless]
    with pytest.raises(TooLarge):
        copied(endless, id)


@pytest.mark.parametrize(
    "tree",
    [
        {"array": None, "dtype": "|O", "shape": [1]},
        {"array": None, "dtype": "<f8", "shape": [2]},
        {"array": None, "dtype": "<f8", "shape": [10**6, 10**6]},
        {"class": "<class 'os._wrap_close'>"},
        {"read_pickle": ["file"]},
        {"same": 0},
    ],
)
def test_a_forged_tree_builds_nothing(tree):
    with pytest.raises(Malformed):
        copy_from(json.dumps(tree).encode(), bytes(8), None)
