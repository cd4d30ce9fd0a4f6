"""Whatever a worker sends, every report can be written, and a wrong number costs points."""

import io
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.catalog.loading import load_course
from grader.pipeline import Grader
from grader.reports import as_json, page, terminal
from grader.reports.ci import github, junit, platforms
from grader.sandbox import host, wire
from grader.submissions.reading import read
from grader.values.plain import plain

COURSES = {name: load_course(name) for name in ("basics", "cs231n")}
EXERCISES = [(name, exercise.id) for name, course in COURSES.items() for exercise in course.exercises]
WORDS = ["", "\x1b[2J", "svm.py", "SyntaxError", "MemoryError", "l2_distances", "1", "\ud800"]
NUMBERS = [0, 1, -1, 0.5, 2**62, -(2**62), 1e308, -1e308, 1e-320, float("nan"), float("inf"), True]

numbers = st.sampled_from(NUMBERS)
values = st.recursive(
    st.none()
    | numbers
    | st.integers(20_000, 20_001).map(lambda bits: 2**bits)
    | st.sampled_from([*WORDS, object(), 1j, b"\x1b", (), {1, "\x1b"}])
    | arrays.arrays(st.sampled_from([bool, int, float]), arrays.array_shapes(min_dims=0, min_side=0, max_dims=4)),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=2),
    max_leaves=6,
)
changes = st.one_of(
    st.tuples(st.just("replace"), values),
    st.tuples(st.sampled_from(["times", "fill", "first"]), numbers),
    st.tuples(st.sampled_from(["transpose", "wrap", "shorten", "empty"]), st.none()),
)


def changed(value, how, other):
    if how in ("replace", "wrap"):
        return other if how == "replace" else [value]
    try:
        with np.errstate(all="ignore"):
            array = np.array(value, dtype=float)
            first = np.arange(array.size).reshape(array.shape) == 0
            return {
                "times": lambda: array * other,
                "fill": lambda: np.full(array.shape, other),
                "first": lambda: np.where(first, other, array),
                "transpose": lambda: array.T,
                "shorten": lambda: array[:-1],
                "empty": lambda: array[..., :0],
            }[how]()
    except (ValueError, TypeError, IndexError):
        return other


def altered(tree, path, change):
    if not path or not isinstance(tree, list | tuple | dict) or not tree:
        return changed(tree, *change)
    copy = dict(tree) if isinstance(tree, dict) else list(tree)
    key = path[0] % len(tree) if isinstance(copy, list) else list(tree)[path[0] % len(tree)]
    copy[key] = altered(tree[key], path[1:], change)
    return copy


@pytest.fixture(scope="module")
def solutions():
    return {name: read(course.folder / "solutions") for name, course in COURSES.items()}


@given(
    exercise=st.sampled_from(EXERCISES),
    field=st.sampled_from([0, 0, 0, 0, 1, 2, 3, 4]),
    path=st.lists(st.integers(0, 5), max_size=3),
    change=changes,
    every=st.sampled_from([1, 1, 2, 7]),
)
@settings(max_examples=settings().max_examples // 3)  # Each example is diagnosed in full.
def test_altered_replies(sandbox, solutions, exercise, field, path, change, every):
    course, understand, calls = COURSES[exercise[0]], host._outcome, iter(range(10**6))

    def receive(reply):
        if next(calls) % every == 0:
            reply = wire.read(io.BytesIO(wire.encode(plain(altered(reply, [field, *path], change)))))[0]
        return understand(reply)

    chosen = [one for one in course.exercises if one.id == exercise[1]]
    with mock.patch.object(host, "_outcome", receive):
        report = Grader(course, sandbox, "fuzz").grade(solutions[course.name], chosen, "", find_lines=False)
        (result,) = report.exercises
        assert result.status != "grader_error", result.summary
        assert [note.message for note in result.notes if note.id == "no_explanation"] == []
        for_platforms = (platforms.gradescope, platforms.classroom50, platforms.prairielearn)
        for render in (as_json.render, page.render, terminal.render, junit.render, *for_platforms):
            assert b"\x1b" not in render(report).encode()
        assert "\x1b" not in github.render(report)


def numbers_in(value, path=()):
    """Yields the way to each number of a result."""
    if isinstance(value, list | tuple | np.ndarray):
        for position, item in enumerate(value):
            yield from numbers_in(item, (*path, position))
    else:
        yield path


def with_one_number_off(value, path):
    if not path:
        return 1.01 * value + np.copysign(1, value)
    return [with_one_number_off(item, path[1:]) if at == path[0] else item for at, item in enumerate(value)]


@given(
    exercise=st.sampled_from([e for e in COURSES["basics"].exercises if not e.observe]),
    case=st.integers(0, 2),
    number=st.integers(0, 10**6),
)
@settings(max_examples=30)
def test_one_wrong_number_in_one_reply_costs_points(sandbox, solutions, exercise, case, number):
    understand, calls = host._outcome, iter(range(10**6))

    def receive(reply):
        if next(calls) == case:
            paths = list(numbers_in(reply[0]))
            reply = [with_one_number_off(reply[0], paths[number % len(paths)]), *reply[1:]]
        return understand(reply)

    with mock.patch.object(host, "_outcome", receive):
        report = Grader(COURSES["basics"], sandbox, "fuzz").grade(solutions["basics"], [exercise], "", find_lines=False)
    assert [(result.status, result.score < result.max_score) for result in report.exercises] == [("failed", True)]
