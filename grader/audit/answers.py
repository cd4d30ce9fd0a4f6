"""Audits a course's stubs and right answers, by grading them as a student's would be."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from grader.authoring import Course, Exercise
from grader.grading.cases import without_extremes
from grader.grading.hidden_run import mark
from grader.grading.probes import counterexample
from grader.grading.student_function import StudentFunction
from grader.grading.thresholds import USUAL_LENGTH
from grader.language import _, listed
from grader.pipeline import Grader
from grader.submissions.reading import read
from grader.submissions.submission import Files
from grader.values.show import brief

_THRESHOLDS = (10, USUAL_LENGTH)


def stubs_in(folder: Path, course: Course) -> Files:
    """Reads the chapters' files alone, since another file there may be a copy of a solution, which is not given."""
    files = read(folder / "exercises")
    chapters = {chapter.file for chapter in course.chapters}
    return files._replace(graded=[source for source in files.graded if source.path in chapters])


def stub_complaints(grader: Grader, folder: Path, exercises: Sequence[Exercise]) -> list[str | None]:
    report = grader.grade(stubs_in(folder, grader.course), exercises, "")
    return [
        None
        if result.status == "todo"
        else _("Its stub is graded as {status}, not as todo.").format(status=result.status)
        for result in report.exercises
    ]


def right_answer_folders(folder: Path) -> list[Path]:
    return sorted(path for path in (folder / "right_answers").glob("[!._]*") if path.is_dir())


def right_answer_complaint(student: StudentFunction, seeds: Sequence[str], folder: Path) -> str | None:
    for seed in seeds:
        hidden_run = mark(student, seed)[0]
        # Its own code may give no cause for probes. They have to be those of the convention that it follows.
        if seed == seeds[0] and (probe := counterexample(student._replace(exercise=hidden_run.exercise), _THRESHOLDS)):
            message = _("The answer in {folder} fails on a probe, which `valid` may have to rule out: {args}.")
            return message.format(folder=folder.name, args=listed(map(brief, probe.args)))
        student = student._replace(exercise=without_extremes(student.exercise))  # They are the same for every seed.
        if hidden_run.status != "passed":
            failed = listed(check.name for check in hidden_run.checks if not check.score)
            message = _("The answer in {folder} fails with --seed {seed}: {checks}.")
            return message.format(folder=folder.name, seed=seed, checks=failed)
    return None
