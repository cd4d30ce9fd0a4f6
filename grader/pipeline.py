"""The one way from a course and a submission to a report."""

from __future__ import annotations

import difflib
import hashlib
import os
import posixpath
import secrets
from collections.abc import Callable, Sequence

from grader import __version__
from grader.authoring import Course, Exercise
from grader.diagnosis import conduct, unstarted
from grader.diagnosis.explain import explain
from grader.errors import GraderFault
from grader.grading.marking import Marking, mark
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

    def grade(
        self,
        files: Files,
        exercises: Sequence[Exercise],
        title: str,
        on_marked: Callable[[Report], None] | None = None,
    ) -> Report:
        """`on_marked` gets the report once it has every status and score, before the slower explanations."""
        submission = self.open(files)
        programs = {exercise: self.find(submission, exercise) for exercise in exercises}
        with self.seat() as hidden, self.seat() as public:
            results, unexplained = [], []
            for exercise, program in programs.items():
                if program is None:
                    results.append(self._absent(exercise, submission))
                    continue
                subject = Subject(exercise, program, hidden, self.seconds)
                result, markings = self._mark(subject)
                results.append(result)
                unexplained += [(result, markings, subject)] if markings else []
            notes = [Finding("file_not_read", reason) for reason in files.refused.values()]
            notes += loading_notes(filter(None, programs.values()))
            report = Report(self.course.name, title, self.sandbox.level, results, notes)
            if on_marked:
                on_marked(report)
            for result, markings, subject in unexplained:
                self._explain(result, markings, subject, public)
        return report

    def open(self, files: Files) -> Submission:
        return Submission(files, self.course.import_folders, self.course.legacy)

    def seat(self) -> Seat:
        return Seat(self.sandbox)

    def find(self, submission: Submission, exercise: Exercise) -> Program | None:
        return submission.find(exercise.target or exercise.id, self.course.chapter_of(exercise).file)

    def _mark(self, subject: Subject) -> tuple[ExerciseResult, list[Marking]]:
        """With no markings if there is nothing to explain."""
        exercise, program = subject.exercise, subject.program
        try:
            markings = mark(subject, self.seed)
            is_untouched = any(unstarted.is_untouched(marking, program) for marking in markings)
        except Exception as error:
            return self._unscored(exercise, "grader_error", _fault(error)), []
        result = self._unscored(exercise, "todo", "")
        result.file, result.fingerprint = program.path, fingerprint(program)
        if is_untouched:
            return result, []
        result.status = markings[0].status
        result.checks = [check._replace(name=_(check.name)) for check in markings[0].checks]
        return result, markings

    def _explain(self, result: ExerciseResult, markings: Sequence[Marking], hidden: Subject, public: Seat) -> None:
        try:
            if result.status != "passed":
                public.vacate()  # what another function did to its worker must not be blamed on this one
            explain(result, markings, hidden._replace(seat=public), hidden, self.course)
            if result.status == "passed":
                result.notes += conduct.fragilities(hidden._replace(exercise=markings[0].exercise))
        except Exception as error:  # the mark stands without its explanation
            if os.environ.get("GRADLINGS_DEBUG"):
                raise
            result.notes.append(Finding("no_explanation", _fault(error)))

    def _absent(self, exercise: Exercise, submission: Submission) -> ExerciseResult:
        file = self.course.chapter_of(exercise).file
        for path, reason in submission.files.refused.items():
            if posixpath.basename(path) == file:
                return self._unscored(exercise, "error", reason)
        return self._unscored(exercise, "missing", self._near_miss(exercise, submission))

    def _near_miss(self, exercise: Exercise, submission: Submission) -> str:
        name = (exercise.target or exercise.id).rpartition(".")[2]
        if name in submission.defined_names:
            return _("{name} is there, but inside something else. Check its indentation.").format(name=name)
        known = [(other.target or other.id).rpartition(".")[2] for other in self.course.exercises]
        for theirs in difflib.get_close_matches(name, set(submission.defined_names) - set(known), cutoff=0.8):
            if difflib.get_close_matches(theirs, known, n=1) == [name]:
                return _("There is no {name}, but there is {other}. Did you mean {name}?").format(
                    name=name, other=theirs
                )
        return ""

    def _unscored(self, exercise: Exercise, status: Status, summary: str) -> ExerciseResult:
        checks = [CheckResult(_(check.name), 0, check.points) for check in exercise.checks if check.points]
        file = self.course.chapter_of(exercise).file
        return ExerciseResult(exercise.id, file, file, status, exercise.points, checks, summary)


def fingerprint(program: Program | None) -> str:
    """Changes when the function does, or anything that it depends on, or the grader."""
    if program is None:
        return ""
    texts = [statement.text for _module, statement in program.each_statement()]
    return hashlib.sha256(repr((__version__, texts)).encode()).hexdigest()[:20]


def _fault(error: Exception) -> str:
    # Another exception's text could quote a hidden input.
    reason = str(error) if isinstance(error, GraderFault) else type(error).__name__
    return _("The grader failed ({reason}). That is no fault of this code.").format(reason=reason)
