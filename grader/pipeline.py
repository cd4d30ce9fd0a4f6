"""The one way from a course and a submission to a report."""

from __future__ import annotations

import hashlib
import os
import posixpath
import secrets
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, Protocol

from grader import __version__
from grader.authoring import Course, Exercise
from grader.diagnosis.diagnose import diagnose
from grader.diagnosis.drills import with_drills
from grader.diagnosis.evidence import Evidence, FindLines
from grader.diagnosis.findings import Finding, merge
from grader.errors import GraderFault
from grader.grading.building_on import awaited, fair_reading
from grader.grading.drivers import shipped
from grader.grading.hidden_run import HiddenRun, calls_of
from grader.grading.readings import Reading
from grader.grading.student_function import StudentFunction, WorkerSlot
from grader.grading.top_level import TopLevelCode
from grader.grading.unstarted import is_untouched
from grader.language import _, listed
from grader.records import CheckResult, ExerciseResult, Notice, Report, Status, total
from grader.sandbox import limits
from grader.sandbox.processes import Sandbox
from grader.submissions.notes import loading_notes, passed_over_notes, version_notes
from grader.submissions.program import Program
from grader.submissions.reading import given_modules
from grader.submissions.submission import Files, Submission
from grader.submissions.submitted_files import as_notebook
from grader.text import closest


class CourseGrader(Protocol):
    """This is all that `grade run` and a class need, whether a course grades functions or a notebook's cells."""

    @property
    def course(self) -> Course[Any]: ...

    @property
    def sandbox(self) -> Sandbox: ...

    @property
    def trial(self) -> Any:
        """This is what was learnt from the course's own solution. It spares another process from learning it again."""

    def warnings(self) -> list[str]: ...

    def grade(
        self,
        files: Files,
        exercises: Sequence[Any],
        title: str,
        on_marked: Callable[[Report], None] | None = None,
        find_lines: FindLines = True,
        *,
        explain_later: bool = False,
    ) -> Report: ...

    def explain(self, files: Files, marked: Report, find_lines: FindLines) -> Report:
        """Adds the explanations and the lines that `grade` has left for later."""

    def unscored(self, exercise: Any, status: Status, summary: str) -> ExerciseResult: ...


def grader_for(course: Course[Any], sandbox: Sandbox, seed: str | None, trial: Any = None) -> CourseGrader:
    if course.assignment is None:
        return Grader(course, sandbox, seed)
    from grader.cells.grader import NotebookGrader

    return NotebookGrader(course, sandbox, seed, trial)


def fault_report(grader: CourseGrader, exercises: Sequence[Any], error: Exception) -> Report:
    results = [grader.unscored(exercise, "grader_error", _fault(error)) for exercise in exercises]
    return Report(grader.course.name, "", grader.sandbox.level, results)


class Grader:
    """Grades functions against their references."""

    trial = None

    def __init__(self, course: Course, sandbox: Sandbox, seed: str | None = None, seconds: float | None = None) -> None:
        self.course = course
        self.sandbox = sandbox
        self.seed = secrets.token_hex(16) if seed is None else seed
        self.seconds = seconds or course.policy.seconds or limits.SECONDS
        self._given_modules = given_modules(course.given)
        sandbox.allow(course.packages, course.policy.memory_mb or limits.MEMORY_MB)

    def grade(
        self,
        files: Files,
        exercises: Sequence[Exercise],
        title: str,
        on_marked: Callable[[Report], None] | None = None,
        find_lines: FindLines = True,
        stop_at_timeout: bool = False,
        on_evidence: Callable[[Evidence], None] | None = None,
        explain_later: bool = False,
    ) -> Report:
        """`on_marked` gets the report once it has every status and score, before the slower explanations.

        `explain_later` leaves out those of wrong code, unless it met a limit, and so would take long to mark again.
        """
        feedback = self.course.policy.feedback
        find_lines = feedback == "full" and find_lines
        submission = self.open(files)
        with self.slot() as hidden, self.slot() as public:
            top_level = TopLevelCode(hidden, self.seconds)
            results: list[ExerciseResult] = []
            unexplained, versions, readings, unstarted = [], [], [], []
            for exercise in exercises:
                result, reading, programs = self._mark(exercise, submission, top_level)
                if result.status in ("todo", "missing"):
                    unstarted.append((exercise.target or exercise.id, reading and reading.student.program))
                if reading:
                    versions.append(programs)
                    readings.append(reading.student.program)
                if reading and reading.hidden_runs:
                    unexplained.append((len(results), reading.hidden_runs, reading.student))
                results.append(result)
                if stop_at_timeout and result.status == "timeout":
                    break
            notes = [Notice("file_not_read", reason) for reason in files.refused.values()]
            notes += [*version_notes(versions), *passed_over_notes(submission, unstarted)]
            notes += loading_notes(readings, top_level.failed)
            report = Report(self.course.name, title, self.sandbox.settled_level(), results, notes)
            if on_marked:
                on_marked(report.limited_to(feedback))
            for position, hidden_runs, student in unexplained:
                if explain_later and results[position].status != "passed" and not hidden_runs[0].stop:
                    results[position].awaits_explanation = True
                    results[position].summary = _("The explanation is not written yet.")
                    continue
                results[position] = self._explained(results[position], hidden_runs, student, public, find_lines)
                if on_evidence:
                    on_evidence(Evidence(self.course, student, hidden_runs, public, find_lines))
        return report.limited_to(feedback)

    def explain(self, files: Files, marked: Report, find_lines: FindLines) -> Report:
        ids = {result.id for result in marked.exercises if result.awaits_explanation or result.awaits_search}
        waiting = self.course.exercises_among(ids)
        again = {result.id: result for result in self.grade(files, waiting, "", find_lines=find_lines).exercises}
        results = [_with_explanation(first, again.get(first.id, first)) for first in marked.exercises]
        return replace(marked, exercises=results)

    def warnings(self) -> list[str]:
        return []

    def open(self, files: Files) -> Submission:
        given = set(map(posixpath.basename, self.course.given))  # The course's own copy of a data file counts.
        files = files._replace(data={k: v for k, v in files.data.items() if posixpath.basename(k) not in given})
        return Submission(files, self.course.import_folders, self.course.legacy, self._given_modules)

    def slot(self) -> WorkerSlot:
        return WorkerSlot(self.sandbox, self.course.given)

    def find(self, submission: Submission, exercise: Exercise) -> Program | None:
        return next(iter(self._versions(submission, exercise)), None)

    def fingerprint(self, submission: Submission, exercise: Exercise) -> str:
        return _fingerprint(self._versions(submission, exercise), is_whole=False)

    def is_current(self, fingerprint: str, submission: Submission, exercise: Exercise) -> bool:
        """Tells whether a result with that fingerprint still holds."""
        programs = self._versions(submission, exercise)
        return any(fingerprint == _fingerprint(programs, is_whole) for is_whole in (False, True))

    def as_graded(self, submission: Submission, exercise: Exercise, slot: WorkerSlot) -> Program | None:
        """Returns the program that the exercise's mark comes from."""
        _result, reading, _programs = self._mark(exercise, submission, TopLevelCode(slot, self.seconds))
        return reading.student.program if reading else None

    def draw_ahead(self, files: Files, exercises: Sequence[Exercise]) -> None:
        """Has the host draw and solve each exercise's cases while a worker runs those of the one before."""
        submission = self.open(files)
        written = [one for one in exercises if (program := self.find(submission, one)) and not program.is_stub]
        self.sandbox.errands += [partial(calls_of, exercise, self.seed) for exercise in written[1:]]

    def _versions(self, submission: Submission, exercise: Exercise) -> list[Program]:
        file = self.course.chapter_of(exercise).file
        programs = submission.versions(exercise.target or exercise.id, file, exercise.uses)
        return [program.replacing(shipped(exercise.replaces)) for program in programs]

    def _mark(
        self, exercise: Exercise, submission: Submission, top_level: TopLevelCode
    ) -> tuple[ExerciseResult, Reading | None, list[Program]]:
        """Also returns the version that was graded, followed by the others. An untouched stub has no hidden runs."""
        versions = self._versions(submission, exercise)
        try:
            programs = top_level.defining(versions)
            if not programs:
                return self._absent(exercise, submission), None, []
            while True:
                reading = fair_reading(self.course, exercise, programs[0], top_level, self.seed)
                untouched = any(is_untouched(run, reading.student.program) for run in reading.hidden_runs)
                is_started = not untouched and reading.hidden_runs[0].status != "todo"
                if is_started or len(programs) == 1 or programs[1].is_stub:
                    break
                del programs[0]  # Starter code that does part of the work shows itself only when it is run.
        except Exception as error:
            return self.unscored(exercise, "grader_error", _fault(error)), None, []
        result = self.unscored(exercise, "todo", "")
        result.file, result.fingerprint = programs[0].path, _fingerprint(versions, reading.is_whole)
        result.definition = reading.student.program.place_of_definition
        if untouched:
            return result, reading._replace(hidden_runs=[]), programs
        result.status = reading.hidden_runs[0].status
        result.checks = self._weighted(exercise, reading.hidden_runs[0].checks)
        if unwritten := self._unwritten_needs(reading, submission, top_level):
            message = _("It is right so far. The rest needs {ids}, which you have yet to write.")
            result.status, result.summary = "todo", message.format(ids=listed(unwritten))
            return result, reading._replace(hidden_runs=[]), programs
        if reading.failing_helper and is_started:
            message = _("Your {helper} does not pass yet, so this was graded with right versions of what it calls.")
            result.notes.append(Notice("helper_replaced", message.format(helper=reading.failing_helper)))
        return result, reading, programs

    def _unwritten_needs(self, reading: Reading, submission: Submission, top_level: TopLevelCode) -> list[str]:
        """Returns the exercises that are still to do, if they alone account for every check that failed."""
        needs = awaited(reading.hidden_runs[0], reading.student.program)
        helpers = self.course.exercises_among(set().union(*needs))
        unwritten = [one.id for one in helpers if self._mark(one, submission, top_level)[0].status == "todo"]
        return unwritten if all(ids.intersection(unwritten) for ids in needs) else []

    def _explained(
        self,
        result: ExerciseResult,
        hidden_runs: Sequence[HiddenRun],
        student: StudentFunction,
        public: WorkerSlot,
        find_lines: FindLines,
    ) -> ExerciseResult:
        findings = [Finding(note=note) for note in result.notes]
        try:
            if result.status != "passed":
                public.reset()  # What another function did to its worker must not be blamed on this one.
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)  # The catalogue's wrong versions overflow.
                for finding in diagnose(Evidence(self.course, student, hidden_runs, public, find_lines)):
                    findings.append(finding)
        except Exception as error:  # The mark stands, and so does whatever was found before the fault.
            if os.environ.get("GRADLINGS_DEBUG"):
                raise
            findings.append(Finding(note=Notice("no_explanation", _fault(error))))
        return with_drills(merge(result, findings), self.course, student.exercise)

    def _absent(self, exercise: Exercise, submission: Submission) -> ExerciseResult:
        file = self.course.chapter_of(exercise).file
        for path, reason in submission.files.refused.items():
            if posixpath.basename(path) in (file, as_notebook(file)):
                return self.unscored(exercise, "error", reason)
        return self.unscored(exercise, "missing", self._near_miss(exercise, submission))

    def _near_miss(self, exercise: Exercise, submission: Submission) -> str:
        names = (exercise.target or exercise.id).split(".")
        # Another class may well have a method of the same name.
        name = next((one for one in names if one not in submission.defined_names), names[-1])
        if name in submission.defined_names:
            return _("{name} is there, but inside something else. Check its indentation.").format(name=name)
        known = [part for other in self.course.exercises for part in (other.target or other.id).split(".")]
        theirs = closest(name, set(submission.defined_names) - set(known), likeness=0.8)
        if theirs and closest(theirs, known) == name:
            return _("There is no {name}, but there is {other}. Did you mean {name}?").format(name=name, other=theirs)
        return ""

    def unscored(self, exercise: Exercise, status: Status, summary: str) -> ExerciseResult:
        checks = self._weighted(exercise, [CheckResult(c.name, 0, c.points) for c in exercise.checks if c.points])
        file = self.course.chapter_of(exercise).file
        return ExerciseResult(
            exercise.id, file, file, status, total(check.max_score for check in checks), checks, summary
        )

    def _weighted(self, exercise: Exercise, checks: Sequence[CheckResult]) -> list[CheckResult]:
        """With the points that the course gives the exercise, shared out in hundredths that add up exactly."""
        scale = self.course.policy.points.get(exercise.id, exercise.points) / (exercise.points or 1)
        running = [0, *(round(scale * points, 2) for points in accumulate(check.max_score for check in checks))]
        shares = [total([after, -before]) for before, after in pairwise(running)]
        return [
            CheckResult(_(check.name), share if check.score else 0, share)
            for check, share in zip(checks, shares, strict=True)
        ]


def _with_explanation(first: ExerciseResult, second: ExerciseResult) -> ExerciseResult:
    """Code that draws random numbers may score otherwise the second time, but its first mark is the one that stands."""
    if second.status == "grader_error":  # The next run tries again.
        return first
    if second.status == "passed" and first.status != "passed":
        message = _("It passed when it was run again, so its results vary. Look for random numbers, or for the clock.")
        return replace(first, summary=message, awaits_explanation=False, awaits_search=False)
    return replace(second, status=first.status, checks=first.checks)


def _fingerprint(programs: Sequence[Program], is_whole: bool) -> str:
    """It changes when the function does, or anything that it depends on, or the grader."""
    texts = [text for program in programs for text in program.texts(is_whole)]
    return f"{__version__} {hashlib.sha256(repr(texts).encode()).hexdigest()[:20]}" if programs else ""


def _fault(error: Exception) -> str:
    # Another exception's text could quote a hidden input.
    reason = str(error) if isinstance(error, GraderFault) else type(error).__name__
    return _("The grader failed ({reason}). That is no fault of this code.").format(reason=reason)
