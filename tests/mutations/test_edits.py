import ast

import pytest

from grader.mutations.edits import edits_of

CODE = """\
def f(X, y, reg):
    "A docstring."
    print("é", X)
    N = len(X)
    total = 0
    for i in range(N):
        row = X[i, 1:]
        total += np.sum(row) * reg + 1
    mark = "é"; top = X.max(axis=0)
    return total / N, top
"""
EVERY_LINE = range(1, 11)


def plain(text):
    return ast.unparse(ast.parse(text))


@pytest.fixture(scope="module")
def edits():
    """Every edit must parse, or this fails."""
    return [edit._replace(text=plain(edit.text)) for edit in edits_of(CODE, EVERY_LINE)]


@pytest.mark.parametrize(
    ("old", "new", "line", "kind"),
    [
        ("reg + 1", "reg - 1", 8, "operator"),
        ("reg + 1", "(reg + 1)", 8, "bracket"),
        ("total = 0", "total = 1", 5, "constant"),
        ("total +=", "total =", 8, "assignment"),
        ("np.sum", "np.mean", 8, "call"),
        ("(row)", "(row, axis=1, keepdims=True)", 8, "axis"),
        ("(row)", "(X)", 8, "variable"),
        ("1:]", ":1]", 7, "index"),
        ("range(N)", "range(N - 1)", 6, "index"),
        ("total / N", "total", 10, "term"),
        ("        total +=", "    total +=", 8, "indentation"),
        ("axis=0", "axis=0, keepdims=True", 9, "axis"),  # It stands after a character of two bytes.
    ],
)
def test_a_common_slip_is_one_edit_away(edits, old, new, line, kind):
    wanted = plain(CODE.replace(old, new))
    assert (line, kind) in {(edit.line, edit.kind) for edit in edits if edit.text == wanted}


def test_docstrings_and_prints_are_left_alone(edits):
    assert {edit.line for edit in edits} == set(range(4, 11))


def test_only_the_lines_that_ran_are_edited():
    assert {edit.line for edit in edits_of(CODE, {4, 10})} == {4, 10}


def test_a_huge_function_is_passed_over():
    assert list(edits_of("def f(x):\n" + "    x = x + 1\n" * 300, {2})) == []
