"""Adds to what storage/roster.py reads all that an LMS's export says about its students and its assignments."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from grader.classroom import worksheet
from grader.classroom.worksheet import Worksheet
from grader.storage import roster
from grader.storage.spreadsheets import Sheet, key, number_in

MAX_STUDENTS = 20_000
_HEADINGS = {
    "sis_id": ("sisuserid", "idnumber", "sid", "studentid", "studentnumber", "学号", "學號"),
    "login": ("sisloginid", "username", "login", "用户名"),
    "email": (
        "email",
        "emailaddress",
        "emailadresse",
        "email地址",
        "电子邮件地址",
        "电子邮件",
        "电子邮箱",
        "邮箱",
        "電子郵件信箱",
    ),
    "group": ("group", "groups", "groupname", "team", "小组", "群組", "gruppe"),
}
_ANY_LOGIN = re.compile("user(name)?$|login|github|gitlab|netid|account|handle|用户名|[账帐帳][号號]")


class Person(NamedTuple):
    id: str
    name: str
    canvas_id: str = ""
    sis_id: str = ""
    login: str = ""  # This is the one that the LMS knows.
    email: str = ""
    participant: str = ""  # This is Moodle's number for one student in one assignment.
    group: str = ""
    other_logins: tuple[str, ...] = ()
    has_only_draft: bool = False


class Roster(NamedTuple):
    people: list[Person]
    worksheet: Worksheet | None
    canvas_assignments: dict[str, float | None] | None  # A Canvas gradebook gives each one's heading and maximum.


def read(path: Path, encoding: str | None) -> Roster:
    whole = roster.read_sheet(path, encoding)
    sheet = roster.without_notes(whole)
    columns = {field: sheet.column(headings) for field, headings in _HEADINGS.items()}
    login_columns = [column for column, heading in enumerate(sheet.header) if _ANY_LOGIN.search(key(heading))]
    # Only a Canvas gradebook has these, and there the ID is Canvas's own.
    is_canvas = {"student", "id", "section"} <= set(map(key, sheet.header))
    moodle = worksheet.recognise(sheet)
    people = []
    for student, row in zip(roster.students(sheet, MAX_STUDENTS), sheet.rows, strict=True):
        values = {field: "" if column is None else row.cells[column] for field, column in columns.items()}
        # A number, such as GitHub's own for an account, could be another student's id.
        logins = tuple(row.cells[c].lstrip("@") for c in login_columns if number_in(row.cells[c]) is None)
        person = Person(
            *student,
            student.id if is_canvas else "",
            other_logins=logins,
            has_only_draft=worksheet.is_draft(sheet, row),
            **values,
        )
        if moodle:
            person = person._replace(participant=moodle.participant(row))
        people.append(person)
    return Roster(people, moodle, _canvas_assignments(whole) if is_canvas else None)


def _canvas_assignments(sheet: Sheet) -> dict[str, float | None]:
    points = next((row.cells for row in sheet.rows if "pointspossible" in map(key, row.cells)), None)
    return {
        heading: number_in(points[column]) if points else None
        for column, heading in enumerate(sheet.header)
        if re.search(r"\([0-9]+\)$", heading)
    }
