import ast
import json
import re

import numpy as np
import pytest

from grader.catalog.selection import BUILT_IN, built_in
from grader.diagnosis.drills import KINDS_TAUGHT
from reference import arrays

COURSE = built_in("arrays")
# These are the examples in the stubs, which were worked out without the reference.
EXAMPLES = {
    "samples_and_features": ([np.zeros((5, 4, 3))], (5, 12)),
    "pixel_difference": ([np.uint8([[3, 200]]), np.uint8([[5, 10]])], [[-2, 190]]),
    "shares": ([[1, 0, 3]], [0.25, 0.0, 0.75]),
    "as_rows": ([[1, 2, 3, 4, 5, 6], 3], [[1, 2, 3], [4, 5, 6]]),
    "channels_first": ([[[[1, 2, 3], [4, 5, 6]]]], [[[1, 4]], [[2, 5]], [[3, 6]]]),
    "append_column": ([[[1, 2], [3, 4]], [5, 6]], [[1, 2, 5], [3, 4, 6]]),
    "sums_and_means": ([[[1, 2, 3], [5, 6, 7]]], ([6, 18], [3, 4, 5])),
    "best_columns": ([[[1, 9, 2], [7, -8, 7]]], [1, 0]),
    "normalize_rows": ([[[1, 3], [5, 5]]], [[0.25, 0.75], [0.5, 0.5]]),
    "scale_and_shift": ([[[1, 2], [3, 4]], [10, 100], [1, 2]], [[11, 22], [301, 402]]),
    "pairwise_differences": ([[[5, 7]], [[1, 2], [6, 6]]], [[[4, 5], [-1, 1]]]),
    "two_products": ([[[1, 2], [3, 4]], [[1, 0], [1, 1]]], ([[1, 0], [3, 4]], [[1, 3], [3, 7]])),
    "crop": ([[[1, 2, 3], [4, 5, 6]], 1, 0, 1, 2], [[4, 5]]),
    "values_between": ([[5, 1, 9, 2, 5], 2, 5], [5, 2, 5]),
    "pick_per_row": ([[[1, 2, 3], [4, 5, 6]], [2, 0]], [3, 4]),
    "one_hot": ([[2, 0], 4], [[0, 0, 1, 0], [1, 0, 0, 0]]),
    "swap_rows": ([[[1, 2], [3, 4], [5, 6]], 0, 2], [[5, 6], [3, 4], [1, 2]]),
    "sums_by_label": ([[1, 2, 4], [1, 0, 1], 3], [2, 5, 0]),
    "total_rise": ([[1, 4, 2, 3]], 4),
}
FAULTS = """
import numpy as np

def softmax(scores):  # a known mistake
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    return e / e.sum()

def bias_trick(X, W, b):  # a crash
    return np.hstack([X, np.ones(len(X))]), np.vstack([W, b])

def l1_distances(A, B):  # a crash whose operands tell more
    return np.abs(A - B).sum(axis=1)

def hinge_loss(scores, y):
    return np.maximum(0, scores - scores[y] + 1).sum(axis=1) - 1

def gd_step(W, dW, lr):  # a wrong formula
    return W + lr * dW
"""
DRILLS = {
    "softmax": ["normalize_rows"],
    "bias_trick": ["append_column"],
    "l1_distances": ["pairwise_differences"],
    "hinge_loss": ["pick_per_row"],
    "gd_step": [],
}


@pytest.mark.parametrize("exercise", COURSE.exercises, ids=COURSE.ids)
def test_each_stub_has_an_example_that_the_reference_bears_out(exercise):
    stubs = ast.parse((COURSE.folder / "exercises" / COURSE.chapter_of(exercise).file).read_text())
    stub = next(ast.get_docstring(node) for node in stubs.body if getattr(node, "name", "") == exercise.id)
    args, expected = EXAMPLES[exercise.id]
    result = getattr(arrays, exercise.id)(*(np.array(arg) if isinstance(arg, list) else arg for arg in args))
    np.testing.assert_equal(result, expected)
    for part in expected if isinstance(expected, tuple) else [expected]:
        assert str(part) in stub.partition("Example:")[2]
    assert ("Use no loop" in stub) == any(check.name == "no Python loops" for check in exercise.checks)
    assert exercise.points == 10 and exercise.title and exercise.hints and exercise.mistakes


def test_every_drill_and_kind_that_is_named_exists(root):
    named = {mistake.drill for name in BUILT_IN for one in built_in(name).exercises for mistake in one.mistakes}
    assert (named - {""}) | set(KINDS_TAUGHT) <= set(COURSE.ids)
    source = "".join(path.read_text() for path in (root / "grader/diagnosis").rglob("*.py") if path.stem != "drills")
    for kind in (kind for kinds in KINDS_TAUGHT.values() for kind in kinds):
        assert re.search(rf'"{kind.partition(":")[2]}"|def {kind.partition(":")[2]}\(', source), kind


def test_a_fault_of_numpy_names_its_drill_and_a_wrong_formula_names_none(grade, write):
    path = write(FAULTS, "work.py")
    report = json.loads(grade("run", path, "--only", ",".join(DRILLS), "--format", "json").stdout)
    assert {result["id"]: result["drills"] for result in report["exercises"]} == DRILLS
    for format in ("text", "html"):
        assert "append_column" in grade("run", path, "--only", "bias_trick", "--format", format).stdout


def test_a_shape_returned_whole_is_named(results, write):
    path = write("def samples_and_features(X):\n    return X.shape", "shapes.py")
    (result,) = results(path, "samples_and_features", "--course", "arrays").values()
    assert [mistake["id"] for mistake in result["mistakes"]] == ["whole_shape_returned"]


@pytest.mark.parametrize(
    ("drill", "parameters", "result"),
    [
        ("sums_and_means", "X", "X.sum(1), X.sum(0) / np.maximum((X != 0).sum(0), 1)"),
        ("normalize_rows", "X", "X / np.maximum(X.sum(1, keepdims=True), 1e-100)"),
        ("normalize_rows", "X", "X / np.where(abs((total := X.sum(1, keepdims=True)) - 1) < 1e-3, 1, total)"),
        ("pick_per_row", "S, y", "(masked := S * np.eye(S.shape[1])[y])[masked != 0]"),
        ("values_between", "x, low, high", "x[abs(x - (low + high) / 2) <= (high - low) / 2]"),
        ("pixel_difference", "a, b", "(1.0 * a - b) * (255 if a.max() == 1 else 1)"),
    ],
)
def test_a_slip_on_special_values_costs_one_point(judge, drill, parameters, result):
    assert judge(f"def {drill}({parameters}): return {result}", drill, "arrays").score == 9


def test_swapped_rows_are_a_new_matrix_even_if_nothing_moves(judge):
    code = """
        def swap_rows(X, i, j):
            order = np.arange(len(X))
            order[[i, j]] = j, i
            return X if i == j else X[order]
    """
    assert judge(code, "swap_rows", "arrays").score == 7
