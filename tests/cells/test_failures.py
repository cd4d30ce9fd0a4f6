"""A report quotes enough of a failed public test to tell what it tried."""

import pytest

from grader.cells.failures import describe_failure
from grader.cells.outcomes import Outcome, TestTrial
from grader.sandbox.messages import Raised
from grader.source_notebooks import model

EXPECTS_ERROR = "try:\n    root(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False"


def quoted(text, outcome, **settings):
    test = model.Test("q", 1, text, 1, **settings)
    return next(describe_failure(test, TestTrial(), outcome, True)).removeprefix("This test fails:").strip()


@pytest.mark.parametrize(
    ("text", "line", "quote"),
    [
        ("x = 1\nassert f(x) == 2\nassert f(2)", 2, "assert f(x) == 2"),
        ("for x in xs:\n    assert f(x)\n    assert g(\n        x)", 4, "assert g(\n    x)"),
        ("x = 1\n" + EXPECTS_ERROR, 7, EXPECTS_ERROR),
        ("x = 1\nif f(x) != 2:\n    raise ValueError", 3, "if f(x) != 2:\n    raise ValueError"),
        ("with raises(KeyError):\n    f(1)", 1, "with raises(KeyError):\n    f(1)"),
    ],
)
def test_the_statement_that_raised_is_quoted_with_what_it_tried(text, line, quote):
    assert quoted(text, Outcome(raised=Raised("AssertionError", "AssertionError", []), line=line)) == quote


def test_a_test_that_shows_other_output_is_quoted_whole():
    text = "print(f(1))\nprint(f(2))"
    assert quoted(text, Outcome(line=2, stdout="0\n4"), judging="doctest", expected="1\n4") == text


def test_hidden_lines_inside_the_statement_are_left_out():
    text = "if f(1):\n    secret(7717)\n    assert False"
    outcome = Outcome(raised=Raised("AssertionError", "AssertionError", []), line=3)
    assert quoted(text, outcome, hidden_lines=frozenset([2])) == "if f(1):\n    assert False"
