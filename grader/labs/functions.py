"""Calls the functions that a lab needs, which are a student's, in a worker, or the reference."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from grader.authoring import Course
from grader.diagnosis import crashes
from grader.errors import GraderFault
from grader.grading.student_function import StudentFunction, WorkerSlot
from grader.labs.drivers import on_floats
from grader.labs.records import Array
from grader.language import _
from grader.pipeline import Grader
from grader.records import ExerciseResult
from grader.reports.wording import status_word
from grader.sandbox.messages import Call, CallResult
from grader.submissions.submission import Files
from grader.values.plain import as_numbers

_CALL_SECONDS = 30.0
_ABSURD = 1e30  # No right result comes near it, and our own arithmetic on anything less cannot overflow.


class LabStopped(Exception):
    """The student's code keeps the lab from running. The exit code is 1."""

    def __init__(self, message: str, unfinished: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.unfinished = unfinished


class Needs(NamedTuple):
    """Names the exercises that a lab runs."""

    course: str
    required: Sequence[str]
    optional: Sequence[str] = ()  # The lab does without any of these that does not pass.
    drivers: Mapping[str, Callable[..., Any]] = {}  # An exercise that has none is called as it stands.
    references: Mapping[str, Callable[..., Any]] = {}  # A method's driver gets its class, which no exercise holds.

    @property
    def exercises(self) -> list[str]:
        return [*self.required, *self.optional]


class Functions(Protocol):
    names: Mapping[str, str]  # For each exercise that the lab needs, this names the function that does the work.
    isolation: str | None  # This is the worker's level, or None if they run in this process.

    def call(self, exercise: str, *args: Any) -> Any: ...

    def count_steps(self, exercise: str, *args: Any) -> int:
        """Count the lines of the student's that this call runs."""


class ReferenceFunctions:
    isolation: str | None = None

    def __init__(self, course: Course, needs: Needs) -> None:
        self.names: Mapping[str, str] = {id: id for id in needs.exercises}
        self._drivers = needs.drivers
        self._functions = {**{exercise.id: exercise.reference for exercise in course.exercises}, **needs.references}

    def call(self, exercise: str, *args: Any) -> Any:
        function, driver = self._functions[exercise], self._drivers.get(exercise)
        return driver(function, *args) if driver else function(*args)

    def count_steps(self, exercise: str, *args: Any) -> int:
        return 0


class StudentFunctions:
    """Grades the exercises first, and raises LabStopped unless they pass."""

    def __init__(self, grader: Grader, slot: WorkerSlot, files: Files, needs: Needs, seconds: float | None) -> None:
        self._course = grader.course
        ids = {id for need in needs.exercises for id in _candidates(need)}
        exercises = {exercise.id: exercise for exercise in grader.course.exercises if exercise.id in ids}
        report = grader.grade(files, list(exercises.values()), "", find_lines=False)
        results = {result.id: result for result in report.exercises}
        self.names: Mapping[str, str] = _passing(needs, results)
        self.isolation: str | None = report.isolation
        self._functions = {}
        submission = grader.open(files)
        for need, id in self.names.items():
            program = grader.as_graded(submission, exercises[id], slot)
            assert program, "it has just passed"
            if program.replaced:  # It passed only with our versions of what it builds on, and a lab runs none of ours.
                helpers = grader.course.exercises_among(exercises[id].builds_on.keys() & program.mentioned_names())
                graded = grader.grade(files, helpers, "", find_lines=False).exercises
                raise _unfinished([result for result in graded if result.status != "passed"])
            exercise = replace(exercises[id], driver=needs.drivers.get(need, on_floats))
            self._functions[need] = StudentFunction(exercise, program, slot, seconds or _CALL_SECONDS)

    def call(self, exercise: str, *args: Any) -> Any:
        return self._run(exercise, Call(args)).value

    def count_steps(self, exercise: str, *args: Any) -> int:
        return self._run(exercise, Call(args, "lines")).watched.steps or 0

    def _run(self, exercise: str, call: Call) -> CallResult:
        student = self._functions[exercise]
        run = student.run([call])
        if run.stop:
            lines = [crashes.describe_stop(run.stop, student.seconds, self._course)]
            if run.stop.reason == "time":
                lines.append(_("--timeout allows one call longer."))
        elif raised := run.outcomes[0].raised:
            lines = [crashes.describe_raised(raised, student.program, self._course)]
            lines += [f"    {place}: {place.code}" for place in crashes.traceback_of(raised.frames, student.program)]
        else:
            return run.outcomes[0]
        raise failure(self, exercise, "\n".join(lines))


def failure(functions: Functions, exercise: str, reason: str) -> Exception:
    if functions.isolation is None:
        return GraderFault(f"{exercise}: {reason}")
    message = _("{name} passes its exercise, but failed on the lab's data.")
    return LabStopped(message.format(name=functions.names[exercise]) + "\n" + reason)


def require_shape(functions: Functions, exercise: str, value: Any, shape: tuple[int, ...]) -> Array:
    """A result is whatever the student's code chose to send, until its shape and size are checked."""
    array = as_numbers(value)
    if array is None or array.shape != shape:
        reason = _("It did not return numbers of the shape {shape}.").format(shape=shape)
        raise failure(functions, exercise, reason)
    return array


def require_finite(functions: Functions, exercise: str, value: Any, shape: tuple[int, ...]) -> Array:
    array = require_shape(functions, exercise, value, shape)
    if not (np.abs(array) < _ABSURD).all():
        raise failure(functions, exercise, _("Its result holds nan, infinity or an absurdly large number."))
    return array


def _candidates(need: str) -> tuple[str, str]:
    """Name the exercises that can do the job, the faster first. An id that the course lacks is passed over."""
    return f"{need}_vectorized", need


def _unfinished(results: Sequence[ExerciseResult]) -> LabStopped:
    lines = [_("This lab runs your own code. Finish these exercises first:")]
    lines += [f"    {result.id} ({result.file}): {status_word(result.status)}" for result in results]
    lines += [_("Grading them says what is wrong. To see the lab with our code, add --reference.")]
    return LabStopped("\n".join(lines), [result.id for result in results])


def _passing(needs: Needs, results: Mapping[str, ExerciseResult]) -> dict[str, str]:
    passed = {id for id, result in results.items() if result.status == "passed"}
    names = {need: next((id for id in _candidates(need) if id in passed), "") for need in needs.exercises}
    for need, name in names.items():
        if not name and results[need].status == "grader_error":
            raise GraderFault(results[need].summary)
    if unfinished := [results[need] for need in needs.required if not names[need]]:
        raise _unfinished(unfinished)
    return {need: name for need, name in names.items() if name}
