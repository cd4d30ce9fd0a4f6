"""How a test sees a student's values: as copies, through handles, or beside them in the kernel."""

import pytest

from grader.catalog.loading import load_any_course
from grader.cells.grader import NotebookGrader
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read
from tests.cells.notebooks import nbgrader
from tests.cells.questions import QUESTIONS, SETUP


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    def notebook(kind):
        questions = [(id, getattr(question, kind), question.test) for id, question in QUESTIONS.items()]
        return nbgrader(tmp_path_factory.mktemp(kind) / "a.ipynb", SETUP, questions)

    source = notebook("solution")
    source.with_name("table.csv").write_text("day,x,k\n2020-01-01,1,a\n2020-01-02,2,b\n")
    source.with_name("helper.py").write_text("NAME = 'out.txt'\n")
    source.with_name("out.txt").write_text("done")  # The instructor's own run left this behind.
    course = load_any_course(str(source))
    with Sandbox() as sandbox:
        grader = NotebookGrader(course, sandbox)
        reports = {
            kind: grader.grade(read(notebook(kind)), course.exercises, "", find_lines=False, explain_later=True)
            for kind in ("right", "wrong")
        }
    return grader.trial, {kind: {one.id: one for one in report.exercises} for kind, report in reports.items()}


@pytest.mark.parametrize("id", QUESTIONS)
def test_a_right_answer_passes_and_a_wrong_one_earns_nothing(graded, id):
    _trial, results = graded
    assert results["right"][id].status == "passed", results["right"][id].summary
    assert results["wrong"][id].score == 0


def test_only_the_tests_that_need_live_objects_run_in_the_kernel(graded):
    trial, _results = graded
    assert [test.question for test in trial.in_kernel] == [id for id, one in QUESTIONS.items() if one.in_kernel]
    assert not trial.warnings


def test_a_value_that_only_the_students_code_can_compare_is_left_to_a_person(graded):
    _trial, results = graded
    assert [id for id, result in results["wrong"].items() if result.status == "needs_marking"] == ["own_operators"]
