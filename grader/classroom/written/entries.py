"""Keeps an entry for each written answer of a class, which outlives every regrade and the row of any sheet."""

from __future__ import annotations

import secrets
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.store import ClassStore
from grader.language import _
from grader.records import CheckResult, ExerciseResult, Points, Report, WrittenAnswer, total
from grader.storage.disk import checksum

FIELDS = ("score", "comment")
State = Literal["needs_marking", "marked", "changed", "blank", "not_graded"]
EXCERPT_LENGTH = 2000
_CODE_LETTERS, _CODE_LENGTH = "bcdfghjkmnpqrstvwxz", 6  # They spell no word, date or number.


@dataclass
class Entry:
    code: str  # It is random, and stands for the student where names are hidden.
    student: str
    exercise: str
    sender: str = ""  # This is their id in the download, which stays when a roster gives them another.
    max_score: Points = 0
    excerpt: str = ""
    version: str = ""  # This is a checksum of the answer.
    is_blank: bool = False
    is_graded: bool = False  # The latest run included it.
    typed: dict[str, str] = field(default_factory=lambda: dict.fromkeys(FIELDS, ""))
    typed_in: dict[str, str] = field(default_factory=dict)  # This names the sheet that each field came from.
    marked_version: str = ""
    former_ids: list[str] = field(default_factory=list)  # A marker's copy of the sheet may still have one of these.

    def move_to(self, student: str) -> None:
        if student != self.student:
            self.former_ids.append(self.student)
            self.student = student

    @property
    def score(self) -> float | None:
        return total([float(self.typed["score"])]) if self.typed["score"] else None

    @property
    def state(self) -> State:
        if not self.is_graded:
            return "not_graded"
        if self.score is None:
            return "blank" if self.is_blank else "needs_marking"
        return "marked" if self.marked_version == self.version else "changed"


class Entries:
    def __init__(self, store: ClassStore) -> None:
        self._store = store
        self.by_code: dict[str, Entry] = store.noted("written", Entry)
        self._by_answer = {(entry.student, entry.exercise): entry for entry in self.by_code.values()}
        self._heirs: list[tuple[Entry, Entry]] = []

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.by_code.values())

    def find(self, student: str, exercise: str) -> Entry | None:
        return self._by_answer.get((student, exercise))

    def take_in(self, reports: Iterable[tuple[EnrolledStudent, Report]], students: Collection[str]) -> None:
        """Notes each answer as it stands now."""
        orphans = {(entry.sender, entry.exercise): entry for entry in self if entry.student not in students}
        for entry in self:
            entry.is_graded = False
        for student, report in reports:
            for result in report.exercises:
                if student.work and result.written and result.status in ("needs_marking", "todo"):
                    id, sender = student.person.id, student.work.sender.id
                    entry = self.find(id, result.id) or self._add(
                        id, result.id, orphans.get((sender, result.id)), students
                    )
                    entry.sender, entry.max_score, entry.is_graded = sender, result.max_score, True
                    entry.excerpt, entry.is_blank = _excerpt(result.written), result.status == "todo"
                    parts = [part for part in result.written.parts if part.kind != "notice"]
                    entry.version = digest(repr((total([result.max_score]), *map(tuple, parts))))

    def _add(self, student: str, exercise: str, orphan: Entry | None, students: Collection[str]) -> Entry:
        """An orphan is the entry of the same work under an id that is gone. All who now have that work get its mark."""
        if orphan and orphan.student not in students:
            entry = orphan
            entry.move_to(student)
        else:
            while (code := "".join(secrets.choice(_CODE_LETTERS) for _i in range(_CODE_LENGTH))) in self.by_code:
                pass
            entry = self.by_code[code] = Entry(code, student, exercise)
            if orphan:
                self._heirs.append((entry, orphan))
        self._by_answer[student, exercise] = entry
        return entry

    def save(self) -> None:
        for heir, orphan in self._heirs:
            if not any(heir.typed.values()):
                heir.typed, heir.marked_version = dict(orphan.typed), orphan.marked_version
        self._store.put_noted("written", self.by_code)

    def applied(self, student: str, report: Report) -> Report:
        """Returns the report with the marks and comments that its written answers have."""
        return replace(report, exercises=[self._marked(student, result) for result in report.exercises])

    def _marked(self, student: str, result: ExerciseResult) -> ExerciseResult:
        entry = self.find(student, result.id)
        if not result.written or not entry or not entry.is_graded:
            return result
        result = replace(result, written=result.written._replace(comment=entry.typed["comment"]))
        if entry.score is None:
            return result
        checks = [CheckResult("", entry.score, result.max_score)]
        return replace(
            result, status="passed" if entry.score >= result.max_score else "failed", checks=checks, summary=""
        )


def digest(text: str) -> str:
    return checksum(text.encode(errors="replace"))[:7]


def _excerpt(answer: WrittenAnswer) -> str:
    """It is one line, so that the rows of the sheet stay low."""
    words = " ".join(_("[picture]") if kind == "picture" else text for kind, text in answer.parts).split()
    return " ".join(words)[: EXCERPT_LENGTH + 1]
