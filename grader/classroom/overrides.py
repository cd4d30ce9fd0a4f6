"""Reads and applies the marks that the instructor sets by hand, in a CSV file that regrades never change."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.classroom.enrolment import EnrolledStudent, label
from grader.classroom.handins import ReviewItem
from grader.classroom.store import ClassStore
from grader.language import _
from grader.records import Report, total
from grader.storage import spreadsheets
from grader.storage.roster import ID_HEADINGS, NAME_HEADINGS, Ids, has_id
from grader.text import did_you_mean

NAME = "overrides.csv"
BLANK = spreadsheets.write([["id", "exercise", "score", "reason"]])
# In an exam a row may be for everyone, and may then drop its question.
EVERYONE, DROPPED = "*", -1
_DROP = ("drop", "dropped", "作废")
_SCORE_HEADINGS = ("score", "points", "mark", "grade", "分数")
_COLUMNS = (
    ID_HEADINGS,
    ("exercise", "part", "question"),
    _SCORE_HEADINGS,
    ("reason", "comment", "note"),
    NAME_HEADINGS,
)


class Override(NamedTuple):
    exercise: str  # It is empty for the total.
    score: float
    reason: str


def read(
    path: Path, encoding: str | None, students: Sequence[str], known: Collection[str], is_exam: bool = False
) -> dict[str, list[Override]]:
    """Returns them by student. One for a `known` exercise that is not being graded waits for a run that grades it."""
    complaint = _("{path} needs a header row with the columns id and score, and may have exercise and reason.")
    sheet = spreadsheets.read(path, _is_header, complaint, encoding)
    ids = Ids([*students, EVERYONE] if is_exam else students)
    found: dict[str, list[Override]] = defaultdict(list)
    for row, (id, exercise, typed, reason, _name) in sheet.cells(*_COLUMNS):
        student, score = ids.find(id), spreadsheets.number_in(typed)
        if is_exam:
            student = student or (EVERYONE if id.lower() in ("all", "everyone") else None)
            exercise = re.sub(r"^q?(?=\d)", "Q", spreadsheets.key(exercise))  # So 3a and "q3 (a)" are Q3a.
            if typed.lower() in _DROP:
                if student != EVERYONE or exercise in ("", "total"):
                    raise sheet.error(row, _("to drop a question, name it, and put * for the id."))
                score = DROPPED
        exercise = "" if exercise.lower() == "total" else exercise
        if student is None:
            cause = _("{id} is not the id of one student of this class.") if id else _("the id is empty.")
            raise sheet.error(row, cause.format(id=id))
        if exercise and exercise not in known:
            raise sheet.error(row, _("there is no exercise {id}.").format(id=exercise) + did_you_mean(exercise, known))
        if score is None or score >= 10**6:
            cause = _("the score “{score}” is not a number of 0 or more, such as 7 or 7.5.")
            raise sheet.error(row, cause.format(score=typed))
        if any(other.exercise == exercise for other in found[student]):
            raise sheet.error(row, _("an earlier row sets the same mark."))
        found[student].append(Override(exercise, total([score]), reason))
    return dict(found)


def _is_header(keys: list[str]) -> bool:
    return has_id(keys) and not set(keys).isdisjoint(_SCORE_HEADINGS)


def applied(report: Report, overrides: Sequence[Override]) -> Report:
    graded = {"", *(result.id for result in report.exercises)}
    overrides = [override for override in overrides if override.exercise in graded]
    scores = {override.exercise: override.score for override in overrides}
    remarks = []
    for exercise, score, reason in overrides:
        remark = (
            _("Your instructor set {id} to {score}.") if exercise else _("Your instructor set the total to {score}.")
        )
        remarks.append(f"{remark.format(id=exercise, score=score)} {reason}".rstrip())
    exercises = [
        replace(result, override=scores[result.id]) if result.id in scores else result for result in report.exercises
    ]
    return replace(report, exercises=exercises, override=scores.get(""), remarks=remarks)


class History:
    """Remembers what the work earned when each override was first seen."""

    def __init__(self, store: ClassStore) -> None:
        self._store, self._earlier = store, store.noted("overrides", str)
        self._first_marks: dict[str, str] = {}

    def outdated(self, student_id: str, override: Override, now: str) -> str | None:
        key = repr((student_id, *override))
        before = self._first_marks[key] = self._earlier.get(key, now)
        if before == now:
            return None
        message = _(
            "The override of {id} to {score} was set when the work earned {before}, and it now earns {now}. "
            "Remove it, or change its reason to confirm it."
        )
        return message.format(id=override.exercise or _("the total"), score=override.score, before=before, now=now)

    def save(self) -> None:
        self._store.put_noted("overrides", self._first_marks)


def outdated(
    reports: Iterable[tuple[EnrolledStudent, Report]], overrides: Mapping[str, Sequence[Override]], store: ClassStore
) -> list[ReviewItem]:
    """Lists each override that has no effect, or that was set when the grader's own mark was another."""
    history, found = History(store), []
    for student, report in reports:
        marks = {result.id: f"{result.score}/{result.max_score}" for result in report.exercises}
        marks[""] = f"{report.score}/{report.max_score}"
        for override in overrides.get(student.person.id, ()):
            if override.exercise not in marks:
                message = _("The override of {id} has no effect, since that exercise is not being graded.")
                found.append(ReviewItem(label(student.person), message.format(id=override.exercise)))
            elif words := history.outdated(student.person.id, override, marks[override.exercise]):
                found.append(ReviewItem(label(student.person), words))
    history.save()
    return found
