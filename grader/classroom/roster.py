"""Reads a class list, with every id that an LMS's export gives for each student."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from grader.sheets import roster, spreadsheets
from grader.sheets.spreadsheets import Sheet

MAX_STUDENTS = 20_000
_HEADINGS = {
    "sis_id": ("sisuserid", "idnumber", "sid", "studentid", "studentnumber", "学号"),
    "login": ("sisloginid", "username", "login"),
    "email": ("email", "emailaddress", "电子邮件地址", "电子邮件", "邮箱"),
    "participant": roster.PARTICIPANT_HEADINGS,
    "group": ("group", "groups", "groupname", "team", "小组"),
}


class Person(NamedTuple):
    id: str
    name: str
    canvas_id: str = ""
    sis_id: str = ""
    login: str = ""
    email: str = ""
    participant: str = ""  # Moodle's number for one student in one assignment
    group: str = ""


class Roster(NamedTuple):
    people: list[Person]
    sheet: Sheet  # a row for each of the people


def read(path: Path) -> Roster:
    sheet = roster.read_class_list(path)
    columns = {field: sheet.column(headings) for field, headings in _HEADINGS.items()}
    # Only a Canvas gradebook has these, and there the ID is Canvas's own.
    is_canvas = {"student", "id", "section"} <= set(map(spreadsheets.key, sheet.header))
    people = []
    for student, row in zip(roster.students(sheet, MAX_STUDENTS), sheet.rows, strict=True):
        values = {field: "" if column is None else row.cells[column] for field, column in columns.items()}
        values["participant"] = "".join(filter(str.isdigit, values["participant"]))
        people.append(Person(*student, canvas_id=student.id if is_canvas else "", **values))
    return Roster(people, sheet)
