"""The marks as CSV: ours, and those that Canvas and Moodle import."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from grader.classroom.enrolment import label
from grader.classroom.handins import HandIn, Query
from grader.classroom.marks import Mark
from grader.classroom.roster import Roster
from grader.language import _
from grader.records import total
from grader.sheets import spreadsheets

NAMES = ("gradebook.csv", "canvas.csv", "moodle.csv", "moodle-worksheet.csv")
Rows = list[list[str | float]]


def files(
    marks: Sequence[Mark], maxima: dict[str, float], title: str, roster: Roster | None, due: datetime | None
) -> dict[str, bytes]:
    # A student without a mark is left out, since a blank could wipe one that the LMS has.
    to_import = [m for m in marks if m.place.can_import and m.score is not None and (m.place.handin or m.is_overridden)]
    tables = (
        _ours(marks, maxima, due),
        _canvas(to_import, title, total(maxima.values())),
        _moodle(to_import, title, roster),
        _worksheet(to_import, total(maxima.values()), roster),
    )
    return {name: spreadsheets.write(rows) for name, rows in zip(NAMES, tables, strict=True) if rows}


def doubts(maxima: dict[str, float], title: str, roster: Roster | None) -> Iterator[Query]:
    if re.search("(Current|Final) (Score|Points|Grade)", title):
        yield Query("canvas.csv", _("Canvas ignores a column with such a name. Give another --title."))
    if (maximum := _maximum(roster)) and maximum != total(maxima.values()):
        message = _("Its marks are scaled from {ours} points to the worksheet's maximum of {theirs:g}.")
        yield Query("moodle-worksheet.csv", message.format(ours=total(maxima.values()), theirs=maximum))


def is_late(handin: HandIn | None, due: datetime | None) -> bool | None:
    if handin and handin.time and due:
        return handin.time > due.astimezone()
    return handin.is_late if handin else None


def _cell(score: float | None) -> str | float:
    return "" if score is None else score


def _ours(marks: Sequence[Mark], maxima: dict[str, float], due: datetime | None) -> Rows:
    # `row` comes first to bear the byte order mark, which Excel needs and which would spoil `id` for scripts.
    before = ("row", "id", "name", "score", "max_score", "status", "late")
    rows: Rows = [[*before, *maxima, "overridden", "submitted_as", "submitted_at", "report"]]
    for number, mark in enumerate(marks, start=1):
        person, handin, sender = mark.place.person, mark.place.handin, mark.place.sender
        late = {True: "yes", False: "no", None: ""}[is_late(handin, due)]
        rows.append(
            [
                *(number, person.id, person.name, _cell(mark.score), total(maxima.values()), mark.standing, late),
                *map(_cell, mark.scores),
                "yes" if mark.is_overridden else "",
                label(sender) if sender else "",
                handin.time.isoformat(" ") if handin and handin.time else "",
                mark.page,
            ]
        )
    return rows


def _canvas(marks: Sequence[Mark], title: str, max_score: float) -> Rows:
    rows: Rows = []
    for mark in marks:
        person = mark.place.person
        # Only Canvas's own id may go under ID: another that happened to equal one would mark a stranger.
        sis_id = person.sis_id or ("" if person.canvas_id or person.participant else person.id)
        is_anonymous = mark.place.sender and mark.place.sender.kind == "anonymous"
        if person.canvas_id or ((sis_id or person.login) and not is_anonymous):
            rows.append([person.name, person.canvas_id, sis_id, person.login, "", _cell(mark.score)])
    header: Rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]]
    return [*header, ["Points Possible", "", "", "", "", max_score], *rows] if rows else []


def _moodle(marks: Sequence[Mark], title: str, roster: Roster | None) -> Rows:
    people = [mark.place.person for mark in marks]
    for heading, field in (
        ("Email address", "email"),
        ("ID number", "sis_id"),
        ("Username", "login"),
        ("ID number", "id"),
    ):
        is_participant = field == "id" and roster is None and any(person.participant for person in people)
        if people and not is_participant and all(getattr(person, field) for person in people):
            return [[heading, title], *([getattr(m.place.person, field), _cell(m.score)] for m in marks)]
    return []


def _worksheet(marks: Sequence[Mark], max_score: float, roster: Roster | None) -> Rows:
    """The teacher's own sheet if the roster is that, since its headings are in the site's language."""
    marked = {mark.place.person.participant: mark for mark in marks if mark.place.person.participant}
    column = roster.sheet.column(("grade", "成绩")) if roster and any(p.participant for p in roster.people) else None
    if roster is None or column is None:
        rows: Rows = [[f"Participant {n}", m.place.person.name, _cell(m.score), ""] for n, m in marked.items()]
        return [["Identifier", "Full name", "Grade", "Last modified (grade)"], *rows] if rows else []
    rows, scale = [[*roster.sheet.header]], (_maximum(roster) or max_score) / (max_score or 1)
    for person, row in zip(roster.people, roster.sheet.rows, strict=True):
        if person.participant in marked:
            cells = ["" if cell == "-" else cell for cell in row.cells]  # it would be written as '-
            grade = total([round((marked[person.participant].score or 0) * scale, 2)])
            rows.append([*cells[:column], grade, *cells[column + 1 :]])
    return rows


def _maximum(roster: Roster | None) -> float | None:
    """The assignment's, if the roster is a Moodle worksheet."""
    column = roster.sheet.column(("maximumgrade", "最高分", "最高成绩")) if roster else None
    cell = roster.sheet.rows[0].cells[column] if roster and column is not None else ""
    return float(cell.replace(",", ".")) if re.fullmatch(r"[0-9]+([.,][0-9]+)?", cell) else None
