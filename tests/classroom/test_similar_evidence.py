import random

import pytest

from benchmarks.answer_files import files_of
from benchmarks.disguises import HEAVY, LIGHT, add_variables, disguised, move_to_helpers
from benchmarks.similar import generated, listed_pairs
from grader.catalog.loading import load_course
from grader.classroom.similar.answers import FunctionAnswers, NotebookAnswers
from grader.classroom.similar.features import is_style
from grader.classroom.similar.pairs import Comparison, faults_in
from grader.records import Cause, ExerciseResult
from grader.source_notebooks.reading import read_assignment
from tests.source_notebooks.samples import code, role, save

COURSE = load_course("basics")
CLASS = generated(30, seed=0)


def answer(source, id="svm_loss"):
    return FunctionAnswers(COURSE, COURSE.exercises).of_student(files_of({"code": source}), {id: "answer.py"})[id]


def structure(found):
    return {feature for feature in found.numbers if not is_style(feature)}


def copy_of(handin, seed=0):
    return {id: disguised(source, HEAVY, random.Random(seed)) for id, source in handin.items()}


def test_disguises_leave_the_structure_as_it_is():
    for source in (handin["svm_loss"] for handin in CLASS[:8]):
        copy = disguised(source, [*LIGHT, add_variables, move_to_helpers], random.Random(0))
        assert structure(answer(copy)) == structure(answer(source))
    assert len({frozenset(structure(answer(handin["svm_loss"]))) for handin in CLASS[:8]}) == 8


@pytest.mark.parametrize("size", [1, 2, 6, 30])
def test_an_honest_class_has_no_pairs(size):
    assert listed_pairs(CLASS[:size]) == set()


@pytest.mark.parametrize(("size", "ring"), [(6, 2), (6, 3), (12, 5), (30, 5)])
def test_every_pair_of_a_ring_is_listed(size, ring):
    handins = [*(copy_of(CLASS[0], seed) for seed in range(ring)), *CLASS[ring:size]]
    assert listed_pairs(handins) == {(a, b) for b in range(ring) for a in range(b)}


def test_two_copied_exercises_are_found():
    partly = CLASS[1] | {id: copy_of(CLASS[0])[id] for id in ("svm_loss", "softmax_loss")}
    assert listed_pairs([CLASS[0], partly, *CLASS[2:]]) == {(0, 1)}


def test_what_many_write_is_no_evidence():
    assert listed_pairs([*(copy_of(CLASS[0], seed) for seed in range(10)), *CLASS[10:]]) == set()


def test_supplied_code_that_the_course_does_not_hold_is_no_evidence():
    def inside(source):
        supplied = CLASS[29]["softmax_loss"].replace("softmax_loss", "supplied")
        own = source.replace("svm_loss", "own")
        return f"{supplied}{own}def svm_loss(W, X, y, reg):\n    return supplied(W, X, y, reg), own(W, X, y, reg)"

    handins = [{"svm_loss": inside(handin["svm_loss"])} for handin in CLASS[:6]]
    assert listed_pairs(handins) == set()
    assert listed_pairs([*handins, handins[3]]) == {(3, 6)}


@pytest.mark.parametrize(
    ("causes", "is_listed"),
    [
        ([Cause(message="One slip."), Cause(message="Another.")], True),
        ([Cause(message="One slip.")], False),
        ([Cause(message="One slip, made twice.")] * 2, False),
        ([Cause(mistake="reg_grad_half"), Cause(mistake="softmax_no_shift")], False),
    ],
)
def test_it_takes_two_unforeseen_mistakes_to_list_different_code(causes, is_listed):
    results = [
        ExerciseResult(id, "", "", "failed", 10, causes=[cause], behaviour="" if cause.mistake else id)
        for id, cause in zip(("svm_loss", "softmax_loss"), causes, strict=False)
    ]
    comparison = Comparison()
    for who, handin in enumerate(CLASS[:12]):
        for id in ("svm_loss", "softmax_loss"):
            comparison.add(who, id, answer(handin[id], id).numbers, faults_in(results).get(id) if who < 2 else None)
    assert [one.pair for one in comparison.pairs(lambda _id: ())] == ([(0, 1)] if is_listed else [])


@pytest.mark.parametrize(
    "source",
    [
        "def svm_loss(W): return W" + " + W" * 1100,
        "f0 = lambda x: x\n"
        + "".join(f"f{n + 1} = lambda x: f{n}(f{n}(x))\n" for n in range(60))
        + "def svm_loss(W): return f60(W)",
        "def svm_loss(W): return W\n" + "x = 1\n" * 40_000,
    ],
    ids=["deep", "exponential", "long"],
)
def test_code_past_the_limits_is_left_unread(source):
    assert answer(source) is None


def test_a_notebooks_answer_is_read_from_its_cell_and_those_added_below(tmp_path):
    def cells(*texts):
        first, *added = map(code, texts)
        given = role(code("import numpy as np\nX = np.eye(3)"), "setup", "locked")
        return [given, role(first, "a", "solution"), *added, role(code("assert total"), "sum", "grade", points=1)]

    source = save(tmp_path / "hw.ipynb", cells("### BEGIN SOLUTION\ntotal = X.sum()\n### END SOLUTION"))
    reader = NotebookAnswers(read_assignment(source), ["sum"])

    def read(*texts):
        text = save(tmp_path / "mine.ipynb", cells(*texts)).read_text()
        return structure(reader.of_student(files_of({"files": {"hw.ipynb": text}}), {})["sum"])

    own = read("total = np.trace(X @ X.T)")
    assert own == read("product = X.dot(X.T)\nprint(product)", "unused = 1\ntotal = np.trace(product)")
    assert own != read("total = np.sum(X)") == structure(list(reader.public("sum"))[-1])
