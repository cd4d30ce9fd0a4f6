"""The little that is kept in memory about each student, and what can be told about the class from it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.lms_files import Grade
from grader.classroom.overrides import Override
from grader.records import Report, Status, total

GradeStatus = Literal["graded", "missing", "held", "grader_error"]
NOT_STARTED = ("todo", "missing")
_BINS = 10
_FEWEST_TO_CORRELATE = 5


class OverriddenMark(NamedTuple):
    exercise: str  # It is empty for the total.
    before: float
    after: float
    reason: str


class StudentMark(NamedTuple):
    student: EnrolledStudent
    status: GradeStatus
    score: float | None  # Work that is held, and a fault of the grader, are no zero.
    scores: Sequence[float | None]  # There is one for each exercise.
    statuses: Sequence[Status]
    overridden: Sequence[OverriddenMark]
    page: str

    @property
    def has_started(self) -> bool:
        return any(status not in NOT_STARTED for status in self.statuses)

    @property
    def was_given(self) -> bool:
        """A student who handed in nothing has a score of 0, but no mark unless an override gives one."""
        return self.student.work is not None or bool(self.overridden)

    @property
    def for_lms(self) -> Grade:
        work, can_import = self.student.work, self.student.can_import and self.was_given
        return Grade(self.student.person, self.score if can_import else None, work.sender.kind if work else None)


def mark_of(
    student: EnrolledStudent, report: Report, overrides: Sequence[Override], page: str, is_held: bool
) -> StudentMark:
    results = report.exercises
    scores = [None if r.status == "grader_error" and r.override is None else r.score for r in results]
    status: GradeStatus = "held" if is_held else "graded" if student.work else "missing"
    if report.override is None and None in scores:
        status = "grader_error"
    score = None if status in ("held", "grader_error") else report.score
    earned = {result.id: total(check.score for check in result.checks) for result in results}
    earned[""] = total(result.score for result in results)
    overridden = [OverriddenMark(id, earned[id], after, reason) for id, after, reason in overrides if id in earned]
    return StudentMark(student, status, score, scores, [result.status for result in results], overridden, page)


def columns(marks: Sequence[StudentMark], maxima: dict[str, float]) -> list[tuple[int, str, float]]:
    """Returns the position, the id and the maximum of each exercise in which anyone has a mark to show."""
    overridden = {override.exercise for mark in marks for override in mark.overridden}
    return [
        (position, id, maximum)
        for position, (id, maximum) in enumerate(maxima.items())
        if id in overridden or any(mark.statuses[position] not in NOT_STARTED for mark in marks)
    ]


class ExerciseStatistics(NamedTuple):
    """The figures are of the students who started the exercise, since work that was not tried is not difficult."""

    id: str
    started: int
    mean_share: float
    pass_rate: float
    discrimination: float | None  # This is its correlation with the total of the other exercises.


class Statistics(NamedTuple):
    graded: int
    mean: float
    median: float
    histogram: list[int]  # It counts the students in each tenth of the maximum.
    exercises: list[ExerciseStatistics]


def statistics(marks: Sequence[StudentMark], maxima: dict[str, float]) -> Statistics | None:
    """Counts only those who handed in and were graded."""
    graded = [mark for mark in marks if mark.status == "graded" and None not in mark.scores]
    if not graded:
        return None
    totals, scores = np.array([mark.score for mark in graded], float), np.array([mark.scores for mark in graded], float)
    statuses = np.array([mark.statuses for mark in graded])
    exercises = [
        _of_exercise(id, maximum, own, scores.sum(axis=1) - own, own_statuses)
        for (id, maximum), own, own_statuses in zip(maxima.items(), scores.T, statuses.T, strict=True)
    ]
    counts = histogram(totals.tolist(), sum(maxima.values()))
    return Statistics(len(graded), totals.mean(), float(np.median(totals)), counts, exercises)


def histogram(scores: Sequence[float], maximum: float) -> list[int]:
    tenths = np.floor(_BINS * np.array(scores) / (maximum or 1) + 1e-9).astype(int)
    return list(map(int, np.bincount(np.minimum(tenths, _BINS - 1), minlength=_BINS)))


def _of_exercise(
    id: str, maximum: float, own: np.ndarray, rest: np.ndarray, statuses: np.ndarray
) -> ExerciseStatistics:
    started = ~np.isin(statuses, NOT_STARTED)
    if not started.any():
        return ExerciseStatistics(id, 0, 0, 0, None)
    pass_rate = np.mean(statuses[started] == "passed")
    mean_share = own[started].mean() / maximum if maximum else pass_rate
    return ExerciseStatistics(id, int(started.sum()), mean_share, pass_rate, correlation(own[started], rest[started]))


def correlation(own: np.ndarray, rest: np.ndarray) -> float | None:
    if len(own) < _FEWEST_TO_CORRELATE or min(own.std(), rest.std()) < 1e-9:
        return None
    return float(np.corrcoef(own, rest)[0, 1])
