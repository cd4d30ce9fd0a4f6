"""Traces the course's own answers on a public input, in a worker that no student's code ever enters."""

from __future__ import annotations

import ast
import functools
import io
import math
from collections.abc import Hashable, Iterator
from pathlib import Path

from grader.authoring import Course, Exercise
from grader.diagnosis import quantities
from grader.diagnosis.flow import Flow
from grader.diagnosis.quantities import Quantity
from grader.diagnosis.trace import Trace
from grader.diagnosis.tracing import trace_of
from grader.errors import InputError
from grader.grading.cases import Case
from grader.grading.evaluation import Recorded
from grader.grading.student_function import StudentFunction
from grader.submissions.program import Program
from grader.submissions.reading import given_modules, read, read_files
from grader.submissions.submission import Files, Submission
from grader.submissions.submitted_files import SubmittedFile

_MAX_ANSWERS = 3


class SolutionSteps:
    """These are all the quantities that right answers make from one input. There are none in a handout."""

    def __init__(self, course: Course, student: StudentFunction, case: Case) -> None:
        traces = _traces(course, student, case)
        self.statements = {step.node for trace in traces for step in trace.steps}
        every = [one for trace in traces for one in _quantities(trace)]
        self.counts = {one.counts for one in every if one.is_variable}
        self.lengths = [one for one in every if one.is_variable and one.is_length]
        self.quantities = [one for one in every if one.fingerprint]
        self.quantities.sort(key=lambda quantity: not quantity.is_variable)
        self._by_proportions: dict[Hashable, list[Quantity]] = {}
        self.by_fingerprint: dict[Hashable, list[Quantity]] = {}
        for quantity in self.quantities:
            self.by_fingerprint.setdefault(quantity.fingerprint, []).append(quantity)
            self._by_proportions.setdefault(quantity.proportions, []).append(quantity)
        self.other_exercises = other_exercises(course, student)
        self.digits = frozenset[float]().union(*(quantity.digits for quantity in self.quantities))

    def has_multiple_of(self, theirs: Quantity) -> bool:
        """Tells whether a step is a whole multiple or fraction of it, as a sum is of a mean."""
        for right in self._by_proportions.get(theirs.proportions, []) if theirs.proportions else []:
            small, large = sorted(max(map(abs, one.digits)) for one in (theirs, right))
            if math.isclose(large / small, round(large / small), rel_tol=1e-4):
                return True
        return False


def other_exercises(course: Course, student: StudentFunction) -> set[str]:
    return {id for chapter in course.chapters for id in chapter.ids} - {student.exercise.id, student.program.name}


def _quantities(trace: Trace) -> Iterator[Quantity]:
    for statement, steps in Flow(trace).runs.items():
        yield from (quantity for _node, quantity in quantities.of_expressions(steps))
        if not isinstance(statement, ast.FunctionDef):
            yield from quantities.of_variables(steps)


def _traces(course: Course, student: StudentFunction, case: Case) -> list[Trace]:
    """An answer that follows another of the exercise's conventions is left out."""
    exercise = student.exercise
    with student.slot.another() as slot:

        def traced(program: Program, exercise: Exercise) -> Iterator[Trace]:
            right = StudentFunction(exercise, program, slot, student.seconds)
            for answer in right.answer([case])[0]:
                if not answer.flaws and (trace := trace_of(right, answer)):
                    yield trace

        traces = [trace for program in _answers(course, exercise) for trace in traced(program, exercise)]
        return traces or [trace for program in _reference(exercise) for trace in traced(program, exercise)]


@functools.lru_cache(maxsize=64)
def _answers(course: Course, exercise: Exercise) -> list[Program]:
    if isinstance(exercise.reference, Recorded):
        return list(filter(None, [exercise.reference.solution]))
    chapter = next(chapter for chapter in course.chapters if exercise.id in chapter.ids)
    home = course.folder_of(chapter)
    folders = [home / "solutions", *sorted(home.glob("right_answers/[!._]*"))]
    folders = folders[: 1 if exercise.observe else _MAX_ANSWERS]  # Where right answers differ, more tell little.
    given = given_modules(course.given)
    submissions = [Submission(_files(folder), course.import_folders, course.legacy, given) for folder in folders]
    found = [
        submission.versions(exercise.target or exercise.id, chapter.file, exercise.uses) for submission in submissions
    ]
    return [versions[0] for versions in found if versions]


@functools.lru_cache(maxsize=16)
def _files(folder: Path) -> Files:
    try:
        return read(folder)
    except InputError:
        return Files([])


@functools.lru_cache(maxsize=64)
def _reference(exercise: Exercise) -> list[Program]:
    if isinstance(exercise.reference, Recorded):
        return []
    from grader.grading.driver_source import BadDriver, driver_source  # It is slow to import, and seldom needed.

    try:
        data = f"{driver_source(exercise.reference).text}\n_reference_ = _driver_".encode()
    except BadDriver:
        return []
    files = read_files("", [SubmittedFile("solution.py", len(data), functools.partial(io.BytesIO, data))])
    return Submission(files).versions("_reference_", "solution.py")[:1]
