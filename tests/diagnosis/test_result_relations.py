"""A relation is claimed only if it holds on every case, hidden ones included."""

import numpy as np
import pytest

from grader.authoring import Exercise
from grader.diagnosis.result_relations import relation, whole_result
from grader.grading.cases import solve_if_valid
from grader.grading.student_function import judge
from grader.sandbox.messages import CallResult

EXERCISE = Exercise(
    id="f",
    reference=lambda X: (X.sum(), X + X**2),
    takes={"X": "N D"},
    returns=("total", "out"),
    checks=[],
    terms=lambda X: {"out": {"the line": X, "the square": X**2}},
)
PUBLIC, HIDDEN = [(2, 3), (4, 5), (6, 2)], [(7, 3)]


def answers(function, shapes):
    inputs = [np.random.default_rng(shape).normal(size=shape) for shape in shapes]
    return [judge(EXERCISE, solve_if_valid(EXERCISE, (X,)), CallResult(function(X))) for X in inputs]


def relation_of(out):
    public, hidden = (answers(lambda X: [X.sum(), out(X)], shapes) for shapes in (PUBLIC, HIDDEN))
    return relation(EXERCISE, "out", public, hidden)


@pytest.mark.parametrize(
    ("out", "id", "words"),
    [
        (lambda X: X, "term_factor", "out leaves out the square."),
        (lambda X: X**2 - X, "term_factor", "out has the line with the wrong sign."),
        (lambda X: X + X**2 / (2 * len(X)), "term_factor", "out has the square multiplied by 1/(2N)."),
        (lambda X: X - X**2 * X.shape[1] / 3, "term_factor", "out has the square multiplied by -D/3."),
        (lambda X: (X + X**2) / len(X), "result_scaled", "out has the right value multiplied by 1/N."),
        (lambda X: X + X**2 + 0.5, "result_shifted", "out has 1/2 added to it"),
        (lambda X: np.ones_like(X), "result_constant", "out is always 1,"),
        (lambda X: (X + X**2).T, "result_transposed", "out is transposed"),
        (lambda X: (X + X**2).ravel(), "result_shape", "out holds the right numbers in the wrong shape"),
    ],
)
def test_a_relation_is_put_into_words(out, id, words):
    found = relation_of(out)
    assert found.id == id
    assert found.message.startswith(words)


@pytest.mark.parametrize(
    "out",
    [
        pytest.param(np.sin, id="unrelated"),
        pytest.param(lambda X: np.pi * X + X**2, id="no simple fraction"),
        pytest.param(lambda X: X if len(X) < 7 else 2 * X, id="a term astray on public cases only"),
        pytest.param(lambda X: (X + X**2).T if len(X) < 7 else X.T, id="transposed on public cases only"),
        pytest.param(lambda X: X * np.nan, id="nan"),
    ],
)
def test_nothing_is_claimed_that_a_case_contradicts(out):
    assert relation_of(out) is None


@pytest.mark.parametrize(
    ("function", "id"),
    [
        (lambda X: None, "returns_nothing"),
        (lambda X: [X + X**2, X.sum()], "results_swapped"),
        (lambda X: X.sum(), "results_miscounted"),
        (lambda X: [X, X.sum()], None),
        (lambda X: None if len(X) == 2 else [X.sum(), X + X**2], None),
    ],
)
def test_the_form_of_the_whole_result(function, id):
    found = whole_result(EXERCISE, answers(function, PUBLIC))
    assert (found and found.id) == id
