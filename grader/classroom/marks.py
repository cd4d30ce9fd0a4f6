"""The little that is kept in memory about each student, and what can be told about the class from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from grader.classroom import review
from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.feedback_zip import Recipient
from grader.classroom.final_mark import FinalMark, settle
from grader.classroom.lateness import Lateness
from grader.classroom.lms_files import Grade
from grader.classroom.overrides import Overrides, of_student
from grader.classroom.work import newest_first
from grader.records import Report, Status, total

GradeStatus = Literal["graded", "missing", "held", "excused", "needs_marking", "grader_error"]
NOT_STARTED = ("todo", "missing")
_BINS = 10
_FEWEST_TO_CORRELATE = 5


class StudentMark(NamedTuple):
    student: EnrolledStudent
    status: GradeStatus
    score: float | None  # Work that is held or excused, and a fault of the grader, are no zero.
    scores: Sequence[float | None]  # There is one for each exercise.
    statuses: Sequence[Status]
    final: FinalMark
    lateness: Lateness
    held: str  # This says why the mark must not reach the LMS.
    page: str
    unmarked: int  # This many written answers await a person. Until then, `score` is only what is earned so far.
    comment: str = ""  # This is their feedback in a few lines, for the LMS.

    @property
    def has_started(self) -> bool:
        return any(status not in NOT_STARTED for status in self.statuses)

    @property
    def was_given(self) -> bool:
        """A student who handed in nothing has a score of 0, but no mark unless an override gives one."""
        return self.student.work is not None or self.final.has_own_score

    @property
    def for_lms(self) -> Grade:
        work, can_import = self.student.work, self.student.can_import and self.was_given and not self.unmarked
        score, is_excused = self.score if can_import else None, can_import and self.final.is_excused
        return Grade(self.student.person, score, work.sender.kind if work else None, is_excused, self.comment)

    @property
    def for_feedback(self) -> Recipient:
        person, work = self.student.person, self.student.work
        if not work or not self.student.can_import:
            return Recipient(person, "")
        page = "" if self.status in ("held", "grader_error") else self.page
        # Work that came by email is answered through an earlier upload, if there is one.
        uploads = [one for one in (work, *newest_first(self.student.versions)) if one.reply_to] or [work]
        return Recipient(person, page, uploads[0].sender, uploads[0].reply_to, self.comment)

    def applied_to(self, report: Report) -> Report:
        """Returns the report as the student is to see it."""
        final = self.final
        exercises = [
            replace(result, override=total([final.scores[result.id]])) if result.id in final.overridden else result
            for result in report.exercises
        ]
        return replace(report, exercises=exercises, override=self.score, remarks=final.comments)


def mark_of(
    student: EnrolledStudent, report: Report, overrides: Overrides, lateness: Lateness, page: str
) -> StudentMark:
    results, has_work = report.exercises, student.work is not None
    earned, maxima = {r.id: r.score for r in results}, {r.id: r.max_score for r in results}
    rows = of_student(overrides, student.person.id, has_work)
    final = settle(earned, maxima, rows, has_work=has_work, lateness=lateness)
    faults = {r.id for r in results if r.status == "grader_error"} - final.fixed
    unmarked = {r.id for r in results if r.awaits_marking and r.max_score and "" not in final.fixed} - final.fixed
    scores = [None if id in faults | unmarked else total([score]) for id, score in final.scores.items()]
    held = review.reason_to_hold(student, report, final) or (lateness.doubt if final.deduction is None else "")
    status: GradeStatus = "excused" if final.is_excused else "held" if held else "graded" if has_work else "missing"
    if faults and "" not in final.fixed:
        status = "grader_error"
    score = final.score if status in ("graded", "missing") else None
    if unmarked and status == "graded":
        status = "needs_marking"
    statuses = [result.status for result in results]
    return StudentMark(student, status, score, scores, statuses, final, lateness, held, page, len(unmarked))


def columns(marks: Sequence[StudentMark], maxima: dict[str, float]) -> list[tuple[int, str, float]]:
    """Returns the position, the id and the maximum of each exercise in which anyone has a mark to show."""
    overridden = {id for mark in marks for id in mark.final.overridden}
    return [
        (position, id, maximum)
        for position, (id, maximum) in enumerate(maxima.items())
        if id in overridden or any(mark.statuses[position] not in NOT_STARTED for mark in marks)
    ]


class ExerciseStatistics(NamedTuple):
    """The figures are of the students who started the exercise, since work that was not tried is not difficult."""

    id: str
    started: int  # Those whose answer awaits marking are in neither of these.
    not_started: int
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
    graded = [m for m in marks if m.status == "needs_marking" or (m.status == "graded" and None not in m.scores)]
    if not graded:
        return None
    totals, scores = np.array([mark.score for mark in graded], float), np.array([mark.scores for mark in graded], float)
    statuses = np.array([mark.statuses for mark in graded])
    exercises = [
        _of_exercise(id, maximum, own, np.nansum(scores, axis=1) - own, own_statuses)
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
    idle = np.isin(statuses, NOT_STARTED)
    started, not_started = ~idle & ~np.isnan(own), int(idle.sum())
    if not started.any():
        return ExerciseStatistics(id, 0, not_started, 0, 0, None)
    pass_rate = np.mean(statuses[started] == "passed")
    mean_share = own[started].mean() / maximum if maximum else pass_rate
    discrimination = correlation(own[started], rest[started])
    return ExerciseStatistics(id, int(started.sum()), not_started, mean_share, pass_rate, discrimination)


def correlation(own: np.ndarray, rest: np.ndarray) -> float | None:
    if len(own) < _FEWEST_TO_CORRELATE or min(own.std(), rest.std()) < 1e-9:
        return None
    return float(np.corrcoef(own, rest)[0, 1])
