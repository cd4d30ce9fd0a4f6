"""The one way from a course and a submission to a report."""

from __future__ import annotations

import difflib
import posixpath
import secrets
from collections.abc import Iterator, Sequence

from grader.authoring import Course, Exercise
from grader.diagnosis import conduct
from grader.diagnosis.explain import explain
from grader.errors import GraderFault
from grader.grading.marking import mark
from grader.grading.subject import Seat, Subject
from grader.language import _
from grader.records import CheckResult, ExerciseResult, Finding, Report, Status
from grader.sandbox import limits
from grader.sandbox.processes import Sandbox
from grader.submissions.notes import loading_notes
from grader.submissions.program import Program
from grader.submissions.submission import Files, Submission


class Grader:
    def __init__(self, course: Course, sandbox: Sandbox, seed: str | None = None, seconds: float | None = None) -> None:
        self.course = course
        self.sandbox = sandbox
        self.seed = secrets.token_hex(16) if seed is None else seed
        self.seconds = seconds or limits.SECONDS
        sandbox.allow_packages(course.packages)

    def grade(self, files: Files, exercises: Sequence[Exercise], title: str) -> Report:
        submission = self.open(files)
        programs = {exercise: self.find(submission, exercise) for exercise in exercises}
        hidden, public = self.seat(), self.seat()
        try:
            results = [
                self._grade(exercise, program, hidden, public) if program else self._absent(exercise, submission)
                for exercise, program in programs.items()
            ]
        finally:
            hidden.vacate()
            public.vacate()
        notes = [Finding("file_not_read", reason) for reason in files.refused.values()]
        notes += loading_notes(filter(None, programs.values()))
        return Report(self.course.name, title, self.sandbox.level, results, notes)

    def open(self, files: Files) -> Submission:
        return Submission(files)

    def seat(self) -> Seat:
        return Seat(self.sandbox)

    def find(self, submission: Submission, exercise: Exercise) -> Program | None:
        return submission.find(exercise.target or exercise.id, self.course.chapter_of(exercise).file)

    def _grade(self, exercise: Exercise, program: Program, hidden: Seat, public: Seat) -> ExerciseResult:
        subject = Subject(exercise, program, hidden, self.seconds)
        try:
            markings = mark(subject, self.seed)
        except Exception as error:
            return self._ungraded(exercise, "grader_error", _fault(error))
        best, chapter = markings[0], self.course.chapter_of(exercise).file
        checks = [check._replace(name=_(check.name)) for check in best.checks]
        result = ExerciseResult(exercise.id, chapter, program.path, best.status, exercise.points, checks)
        try:
            if result.status != "passed":
                public.vacate()  # what another function did to its worker must not be blamed on this one
            explain(result, markings, subject._replace(seat=public), self.course)
            if result.status == "passed":
                result.notes += conduct.fragilities(subject._replace(exercise=best.exercise))
        except Exception as error:  # the mark stands without its explanation
            result.notes.append(Finding("no_explanation", _fault(error)))
        return result

    def _absent(self, exercise: Exercise, submission: Submission) -> ExerciseResult:
        file = self.course.chapter_of(exercise).file
        for path, reason in submission.files.refused.items():
            if posixpath.basename(path) == file:
                return self._ungraded(exercise, "error", reason)
        return self._ungraded(exercise, "missing", " ".join(self._not_found(exercise, submission)))

    def _not_found(self, exercise: Exercise, submission: Submission) -> Iterator[str]:
        name = (exercise.target or exercise.id).rpartition(".")[2]
        known = {other.id for other in self.course.exercises}
        names = [other for other in submission.defined_names if other not in known or other == name]
        for other in difflib.get_close_matches(name, names, n=1, cutoff=0.8):
            if other == name:
                yield _("{name} is there, but inside something else. Check its indentation.").format(name=name)
            else:
                yield _("There is no {name}, but there is {other}. Did you mean {name}?").format(name=name, other=other)

    def _ungraded(self, exercise: Exercise, status: Status, summary: str) -> ExerciseResult:
        checks = [CheckResult(_(check.name), 0, check.points) for check in exercise.checks if check.points]
        file = self.course.chapter_of(exercise).file
        return ExerciseResult(exercise.id, file, file, status, exercise.points, checks, summary)


def _fault(error: Exception) -> str:
    # Another exception's text could quote a hidden input.
    reason = str(error) if isinstance(error, GraderFault) else type(error).__name__
    return _("The grader failed ({reason}). That is no fault of this code.").format(reason=reason)
