"""The little that is kept in memory about each student, and what can be told about the class from it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from grader.classroom.enrolment import EnrolledStudent
from grader.records import Notice, Report

GradeStatus = Literal["graded", "missing", "held", "grader_error"]
_BINS = 10
_FEWEST_TO_CORRELATE = 5


class StudentMark(NamedTuple):
    student: EnrolledStudent
    status: GradeStatus
    score: float | None  # Work that is held, and a fault of the grader, are no zero.
    scores: Sequence[float | None]  # There is one for each exercise.
    passed: Sequence[bool]
    mistakes: Sequence[tuple[str, Notice]]  # Each comes with its exercise.
    is_overridden: bool
    page: str

    @property
    def was_given(self) -> bool:
        """A student who handed in nothing has a score of 0, but no mark unless an override gives one."""
        return self.student.work is not None or self.is_overridden


def mark_of(student: EnrolledStudent, report: Report, page: str, is_held: bool) -> StudentMark:
    results = report.exercises
    scores = [None if r.status == "grader_error" and r.override is None else r.score for r in results]
    status: GradeStatus = "held" if is_held else "graded" if student.work else "missing"
    if report.override is None and None in scores:
        status = "grader_error"
    score = None if status in ("held", "grader_error") else report.score
    mistakes = [(result.id, mistake) for result in results for mistake in result.mistakes]
    passed = [result.status == "passed" for result in results]
    return StudentMark(student, status, score, scores, passed, mistakes, bool(report.remarks), page)


class ExerciseStatistics(NamedTuple):
    id: str
    mean_share: float
    pass_rate: float
    discrimination: float | None  # This is its correlation with the total of the other exercises.


class Lesson(NamedTuple):
    mistake: Notice
    exercises: list[str]
    students: list[StudentMark]


class Statistics(NamedTuple):
    graded: int
    mean: float
    median: float
    histogram: list[int]  # It counts the students in each tenth of the maximum.
    exercises: list[ExerciseStatistics]
    lessons: list[Lesson]  # The commonest comes first.


def statistics(marks: Sequence[StudentMark], maxima: dict[str, float]) -> Statistics | None:
    """Counts only those who handed in and were graded."""
    graded = [mark for mark in marks if mark.status == "graded" and None not in mark.scores]
    if not graded:
        return None
    totals, scores = np.array([mark.score for mark in graded], float), np.array([mark.scores for mark in graded], float)
    tenths = np.floor(_BINS * totals / (sum(maxima.values()) or 1) + 1e-9).astype(int)
    pass_rates = np.mean([mark.passed for mark in graded], axis=0)
    exercises = [
        ExerciseStatistics(
            id, own.mean() / maximum if maximum else rate, rate, _correlation(own, scores.sum(axis=1) - own)
        )
        for (id, maximum), own, rate in zip(maxima.items(), scores.T, pass_rates, strict=True)
    ]
    histogram = np.bincount(np.minimum(tenths, _BINS - 1), minlength=_BINS).tolist()
    return Statistics(len(graded), totals.mean(), float(np.median(totals)), histogram, exercises, _lessons(graded))


def _correlation(own: np.ndarray, rest: np.ndarray) -> float | None:
    if len(own) < _FEWEST_TO_CORRELATE or min(own.std(), rest.std()) < 1e-9:
        return None
    return float(np.corrcoef(own, rest)[0, 1])


def _lessons(marks: Sequence[StudentMark]) -> list[Lesson]:
    lessons: dict[str, Lesson] = {}
    for mark in marks:
        for exercise, mistake in mark.mistakes:
            lesson = lessons.setdefault(mistake.id, Lesson(mistake, [], []))
            if exercise not in lesson.exercises:
                lesson.exercises.append(exercise)
            if not lesson.students or lesson.students[-1] is not mark:
                lesson.students.append(mark)
    lessons.pop("helper_fails", None)  # The helper's own mistake is the lesson.
    return sorted(lessons.values(), key=lambda lesson: (-len(lesson.students), lesson.mistake.id))
