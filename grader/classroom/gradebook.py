"""Writes the marks as CSV for the instructor: all of them, and those that a run changed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.classroom.enrolment import label
from grader.classroom.handins import Sender
from grader.classroom.marks import StudentMark
from grader.classroom.store import TotalMark
from grader.language import _
from grader.records import total
from grader.storage import spreadsheets

NAME, CHANGES = "gradebook.csv", "changes.csv"


class MarkChange(NamedTuple):
    id: str
    name: str
    before: TotalMark | None
    after: TotalMark | None

    @property
    def label(self) -> str:
        return label(Sender(self.id, self.name))

    @property
    def words(self) -> str:
        return " → ".join(f"{one.score}/{one.max_score}" if one else _("no mark") for one in (self.before, self.after))


def sheet(marks: Sequence[StudentMark], maxima: Mapping[str, float]) -> bytes:
    # `row` comes first to bear the byte order mark, which Excel needs and which would spoil `id` for scripts.
    before = ("row", "id", "name", "score", "max_score", "status", "late")
    after = ("overridden", "submitted_as", "submitted_at", "report", "raw_score", "deduction", "adjustment", "reason")
    rows: list[list[str | float | None]] = [[*before, *maxima, *after]]
    for number, mark in enumerate(marks, start=1):
        person, work, final = mark.student.person, mark.student.work, mark.final
        late = {True: "yes", False: "no", None: ""}[mark.lateness.is_late]
        rows.append(
            [
                *(number, person.id, person.name, mark.score, total(maxima.values()), mark.status, late),
                *mark.scores,
                "yes" if final.overridden else "",
                label(work.sender) if work else "",
                mark.lateness.time.isoformat(" ") if mark.lateness.time else "",
                mark.page,
                None if mark.status == "grader_error" else final.raw,
                *((None, None) if mark.score is None else (final.deduction, final.adjustment)),
                " | ".join(filter(None, [mark.held, *final.comments])),
            ]
        )
    return spreadsheets.write(rows)


def totals(marks: Sequence[StudentMark], max_score: float) -> dict[str, TotalMark]:
    return {
        mark.student.person.id: TotalMark(mark.student.person.name, mark.score, max_score)
        for mark in marks
        if mark.score is not None and mark.was_given
    }


def changes(before: Mapping[str, TotalMark], after: Mapping[str, TotalMark]) -> list[MarkChange]:
    found = []
    for id, one in {**before, **after}.items():
        old, new = before.get(id), after.get(id)
        if old is None or new is None or (old.score, old.max_score) != (new.score, new.max_score):
            found.append(MarkChange(id, one.name, old, new))
    return found


def changes_sheet(found: Sequence[MarkChange]) -> bytes:
    rows: list[list[str | float | None]] = [["name", "id", "before", "after", "max_before", "max_after"]]
    for id, name, old, new in found:
        scores = [one.score if one else None for one in (old, new)]
        rows.append([name, id, *scores, *(one.max_score if one else None for one in (old, new))])
    return spreadsheets.write(rows)
