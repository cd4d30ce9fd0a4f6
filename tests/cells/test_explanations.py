"""A failed test is explained by the solution's run, and nothing secret comes with it."""

import copy
import dataclasses

import pytest

from grader.catalog.loading import load_any_course
from grader.cells.grader import NotebookGrader
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read
from tests.cells.notebooks import nbgrader

SETUP = "import numpy as np\nX = np.array([[1.3, 2.1, 7.7], [0.4, 5.9, 3.2]])"


def hidden(text):
    return f"### BEGIN HIDDEN TESTS\n{text}\n### END HIDDEN TESTS"


# Each has the solution, its test, the student's change to it, and the line and the words that explain that.
QUESTIONS = {
    "variable": (
        "means = X.mean(axis=0)\ncentred = X - means",
        "assert np.allclose(centred.sum(axis=0), 0)",
        ("axis=0", ""),
        ("means = X.mean()", "`X.mean()` names no axis"),
    ),
    "crash": (
        "sums = X.sum(axis=1, keepdims=True)\nshares = X / sums",
        "assert shares.shape == (2, 3)",
        (", keepdims=True", ""),
        ("sums = X.sum(axis=1)", "`X` is (2, 3) and `sums` is (2,)."),
    ),
    "function": (
        "def norms(A):\n    squares = A**2\n    return np.sqrt(squares.sum(axis=1))",
        "assert norms(X).shape == (2,)\n" + hidden("assert np.isclose(norms(X)[0], 8.0864)"),
        ("A**2", "A * 2"),
        ("squares = A * 2", "the wrong arithmetic operator"),
    ),
    "method": (
        "class Scaler:\n    def fit(self, A):\n        self.low = A.min(axis=0)\n\n"
        "    def apply(self, A):\n        return A - self.low",
        "scaler = Scaler()\nscaler.fit(X)\nassert scaler.apply(X).min() == 0",
        ("A.min", "A.max"),
        ("self.low = A.max(axis=0)", "`max` is the wrong function"),
    ),
    "callable": (
        "def twice(f, x):\n    return f(f(x)) + x",
        "assert twice(lambda t: t * t, 1.5) == 6.5625",
        ("+ x", "- x"),
        ("return f(f(x)) - x", "wrong sign"),
    ),
    "only_hidden": (
        "def is_adult(age):\n    return age >= 4321",
        "assert is_adult(9000)\n" + hidden("assert is_adult(4000 + 321)"),
        (">=", ">"),
        ("return age > 4321", "decides wrongly when its two sides are equal"),
    ),
    "tells_its_input": (
        "def size(word):\n    return len(word)",
        "assert size('a') == 1\n" + hidden("assert size('SECRET') == 6"),
        ("len(word)", "{'a': 1}[print(word) or word]"),
        ("return {'a': 1}[print(word) or word]", "A key that the dict does not have."),
    ),
    "hidden_key": (
        "def tally(words):\n    counts = {}\n    for word in words:\n        counts[word] = 0.37 * len(word)\n"
        "    return counts",
        "assert tally([]) == {}\n" + hidden("assert tally(['SECRET'])['SECRET'] > 2"),
        ("0.37 * len(word)", "np.sin(1.1)"),
        ("counts[word] = np.sin(1.1)", ""),
    ),
    "asks_for_a_number": (
        "total = X.sum() * 48.13",
        hidden("assert np.isclose(total, 991.478)"),
        ("X.sum() * 48.13", "np.cos(X).prod()"),
        ("total = np.cos(X).prod()", "`total`"),
    ),
    "counted_from_zero": (
        "def squares(n):\n    return [i * i for i in range(1, n + 1)]",
        "assert squares(2) == [1, 4]",
        ("1, n + 1", "n"),
        ("return [i * i for i in range(n)]", "`range(n)` starts or ends in the wrong place"),
    ),
    "fits_by_chance": (
        "def vowels(text):\n    count = 0\n    for letter in text.lower():\n        count += letter in 'aeiou'\n"
        "    return count",
        "assert vowels('abc') == 1\nassert vowels('AEb') == 2",
        (".lower()", ""),
        None,
    ),
    "live_object": (
        "seeds = [3, 4]\ngenerator = np.random.default_rng(seeds[1])",
        "assert generator.random() > 0",
        ("[1]", "[2]"),
        ("generator = np.random.default_rng(seeds[2])", "`seeds`"),
    ),
    "used_by_given_code": (
        "def halve(A):\n    return A / 2\n#given\nhalves = halve(X)",
        "assert halves[0, 0] == 0.65",
        ("A / 2", "A // 2"),
        ("return A // 2", "rounds its quotient down"),
    ),
    "named_lambda": (
        "double = lambda v: 2 * v",
        "assert double(3) == 6",
        ("*", "+"),
        ("double = lambda v: 2 + v", "the wrong arithmetic operator"),
    ),
    "own_cache": (
        "def forward(x, w):\n    return x * w, (x, w)\ndef backward(cache):\n    x, w = cache\n    return x - w",
        "assert backward(forward(X, 2.5)[1])[0, 0] < 0",
        (
            "(x, w)\ndef backward(cache):\n    x, w = cache",
            "(w, x)\ndef backward(cache):\n    w, x = cache\n    x = 9 * x",
        ),
        None,
    ),
    "does_not_raise": (
        "def refuse(x):\n    if x < 0:\n        raise ValueError",
        "try:\n    refuse(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False",
        ("if x < 0:\n        raise ValueError", "abs(x)"),
        None,
    ),
    "input_unread": (
        "spread = X.std()",
        "assert spread > 2",
        ("X.std()", "np.cos(1.1)"),
        ("spread = np.cos(1.1)", "`spread`"),
    ),
    "misspelt": (
        "largest = X.max()",
        hidden("assert largest == 7.7"),
        ("largest", "lagrest"),
        ("lagrest = X.max()", "Did you mean largest?"),
    ),
    "multiple_choice": ("choice = 3", hidden("assert choice == 3"), ("3", "2"), None),
    "several_choices": ("picks = np.array([1, 3])", hidden("assert list(picks) == [1, 3]"), ("3", "2"), None),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Gives the student's report with explanations, without, with them added later, and with a cell more."""

    def notebook(is_right, *first):
        cells = [
            (id, code if is_right else code.replace(*edit), test) for id, (code, test, edit, _) in QUESTIONS.items()
        ]
        return nbgrader(tmp_path_factory.mktemp("notebook") / "a.ipynb", SETUP, [*first, *cells])

    course, files = load_any_course(str(notebook(True))), read(notebook(False))
    with Sandbox() as sandbox, pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADLINGS_DEBUG", "1")
        grader = NotebookGrader(course, sandbox)
        marked = grader.grade(files, course.exercises, "", explain_later=True)
        later = grader.explain(files, copy.deepcopy(marked), find_lines=True)
        moved = grader.grade(read(notebook(False, "name = 'Bo'")), course.exercises, "")
        return grader.grade(files, course.exercises, ""), marked, later, moved


@pytest.mark.parametrize("id", QUESTIONS)
def test_the_line_and_the_cause_are_found(reports, id):
    (result,) = (result for result in reports[0].exercises if result.id == id)
    if not (expected := QUESTIONS[id][3]):
        assert (result.status, result.explanation) == ("failed", None)
        return
    assert result.suspects[0].place.code == expected[0]
    assert expected[1] in result.causes[0].message


def test_a_variable_is_not_said_to_have_parameters(reports):
    (result,) = (result for result in reports[0].exercises if result.id == "input_unread")
    assert "parameter" not in result.explanation


def test_no_hidden_value_and_no_answer_is_shown(reports):
    everything = repr(dataclasses.asdict(reports[0]))
    assert [secret for secret in ("SECRET", "991.", "48.13", "8.08", "0.37", "4000") if secret in everything] == []


def test_the_values_beside_the_code_are_the_students_own_on_public_input(reports):
    results = {result.id: result for result in reports[0].exercises}
    assert [(line.place.cell, line.values[0].name) for line in results["variable"].listing] == [
        (2, "means"),
        (2, "centred"),
    ]
    assert results["variable"].listing[0].values[0].text == "3.433"
    assert not results["only_hidden"].listing


def test_explaining_changes_no_mark(reports):
    explained, marked = ([(one.status, one.score) for one in report.exercises] for report in reports[:2])
    assert explained == marked
    assert all(one.awaits_search and not one.explanation for one in reports[1].exercises)


def test_a_class_gets_the_same_explanations_after_its_marks(reports):
    assert reports[2] == reports[0]


def test_a_second_student_with_the_same_code_is_told_their_own_cells(reports):
    first, second = ([suspect.place for one in reports[at].exercises for suspect in one.suspects] for at in (0, 3))
    assert second == [place._replace(cell=place.cell + 1) for place in first]
