import ast

import pytest

from grader.diagnosis import slips
from grader.mutations.edits import edits_of
from grader.mutations.statements import MOVES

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
        ("reg + 1", "reg - 1", 8, "sign"),
        ("reg + 1", "(reg + 1)", 8, "bracket"),
        ("total = 0", "total = 1", 5, "constant"),
        ("total +=", "total =", 8, "accumulates"),
        ("np.sum", "np.mean", 8, "function"),
        ("(row)", "(row, axis=1, keepdims=True)", 8, "missing_axis"),
        ("(row)", "(X)", 8, "variable"),
        ("1:]", ":1]", 7, "index"),
        ("range(N)", "range(N - 1)", 6, "range"),
        ("total / N", "total", 10, "extra_term"),
        ("        total +=", "    total +=", 8, "inside"),
        ("axis=0", "axis=0, keepdims=True", 9, "broadcast"),  # It stands after a character of two bytes.
    ],
)
def test_a_common_slip_is_one_edit_away(edits, old, new, line, kind):
    wanted = plain(CODE.replace(old, new))
    assert (line, kind) in {(edit.line, edit.kind) for edit in edits if edit.text == wanted}


def test_every_kind_of_edit_of_the_solutions_has_words_and_keeps_the_lines_below_in_place(root):
    text = (root / "solutions" / "training.py").read_text() + (root / "solutions" / "svm.py").read_text()
    for function in (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)):
        source = ast.get_source_segment(text, function).replace("(W, X[", "(W,\nX[")
        for edit in edits_of(source, range(99)):
            assert slips.describe(edit.kind, edit.subject)
            assert edit.kind in MOVES or edit.text.count("\n") == source.count("\n")


def test_docstrings_and_prints_are_left_alone(edits):
    assert {edit.line for edit in edits} == set(range(4, 11))


def test_only_the_lines_that_ran_are_edited():
    assert {edit.line for edit in edits_of(CODE, {4, 10})} == {4, 10}


def test_a_huge_function_is_passed_over():
    assert list(edits_of("def f(x):\n" + "    x = x + 1\n" * 300, {2})) == []
