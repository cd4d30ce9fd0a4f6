"""Marks the submissions of benchmarks/assignments, to be set beside what nbgrader and Otter give them."""

from benchmarks.assignment_files import save
from grader.catalog.loading import load_any_course
from grader.cells.grader import NotebookGrader
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read


def handed_in(assignment, students_version, folder):
    notebooks = assignment.submissions(students_version)
    for name, notebook in notebooks.items():
        save(notebook, folder / name / assignment.file)
    return [folder / name / assignment.file for name in notebooks]


def our_marks(source, notebooks):
    course = load_any_course(str(source))
    questions = [question for question in course.exercises if question.tests]
    with Sandbox() as sandbox:
        grader = NotebookGrader(course, sandbox)
        assert not grader.trial.broken
        reports = {path: grader.grade(read(path), questions, "", None, False, explain_later=True) for path in notebooks}
    return {path.parent.name: {one.id: one.score for one in report.exercises} for path, report in reports.items()}


def but_for_what_differs_on_purpose(theirs):
    """Otter fails a right answer that shows `28` where `np.int64(28)` was saved."""
    return {name: theirs["right"] if name == "pythons_own_sum" else marks for name, marks in theirs.items()}
