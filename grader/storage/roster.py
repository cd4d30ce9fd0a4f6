"""Reads class lists. They have an id for each student, usually a name, and from an LMS much more."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.storage import grade_center, spreadsheets, worksheet
from grader.storage.grade_center import GradeCenter
from grader.storage.spreadsheets import Row, Sheet, key, number_in
from grader.storage.worksheet import PARTICIPANT_HEADINGS, Worksheet

MAX_STUDENTS = 20_000
_MAX_LENGTH = 200
# These are in order of preference, since an export may have several.
ID_HEADINGS = (
    *("id", "studentid", "sid", "studentnumber", "studentno", "idnumber", "sisuserid", "userid", "学号", "學號"),
    *("username", "login", "email", "emailaddress", *PARTICIPANT_HEADINGS, "netid", "githubusername", "用户名"),
)
NAME_HEADINGS = ("name", "fullname", "studentname", "student", "姓名", "学生姓名", "全名", "vollständigername")
_OTHER_HEADINGS = {
    "sis_id": ("sisuserid", "idnumber", "sid", "studentid", "studentnumber", "学号", "學號"),
    "login": ("sisloginid", "username", "login", "用户名"),
    "email": (
        *("email", "emailaddress", "emailadresse"),
        *("email地址", "电子邮件地址", "电子邮件", "电子邮箱", "邮箱", "電子郵件信箱"),
    ),
    "group": ("group", "groups", "groupname", "team", "小组", "群組", "gruppe"),
}
_ANY_LOGIN = re.compile("user(name)?$|login|github|gitlab|netid|account|handle|用户名|[账帐帳][号號]")
_NOT_STUDENTS = {"pointspossible", "manualposting", "muted"}


class Student(NamedTuple):
    id: str
    name: str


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
    grade_center: GradeCenter | None = None


def identity(student_id: str) -> str:
    """Returns what is left of an id once a spreadsheet has dropped its leading zeros, or its case has changed."""
    text = unicodedata.normalize("NFKC", student_id).casefold()
    match = re.fullmatch(r"0*([0-9]+)([.,]0+)?", text)
    return match[1] if match else text


class Ids:
    """Looks up an id of a class that a person typed or a spreadsheet changed."""

    def __init__(self, ids: Iterable[str], aliases: Iterable[tuple[str, str]] = ()) -> None:
        """Each alias, such as an email, comes with the id that it stands for. It counts only if it is nobody's id."""
        self._alike: dict[str, set[str]] = defaultdict(set)
        self._aliased: dict[str, set[str]] = defaultdict(set)
        for id in ids:
            self._alike[identity(id)].add(id)
        for alias, id in aliases:
            if alias:
                self._aliased[identity(alias)].add(id)

    def find(self, typed: str) -> str | None:
        alike = self._alike.get(identity(typed)) or self._aliased.get(identity(typed), set())
        if typed in alike:
            return typed
        return next(iter(alike)) if len(alike) == 1 else None


def read_students(path: Path, encoding: str | None = None) -> list[Student]:
    """Reads the ids and names alone, so no other column can be in the way."""
    return students(_without_notes(read_sheet(path, encoding)))


def read_roster(path: Path, encoding: str | None) -> Roster:
    whole = read_sheet(path, encoding)
    sheet = _without_notes(whole)
    columns = {field: sheet.column(headings) for field, headings in _OTHER_HEADINGS.items()}
    login_columns = [column for column, heading in enumerate(sheet.header) if _ANY_LOGIN.search(key(heading))]
    # Only a Canvas gradebook has these, and there the ID is Canvas's own.
    is_canvas = {"student", "id", "section"} <= set(map(key, sheet.header))
    moodle = worksheet.recognise(sheet)
    people = []
    for student, row in zip(students(sheet), sheet.rows, strict=True):
        values = {field: "" if column is None else row.cells[column] for field, column in columns.items()}
        values["canvas_id"] = student.id if is_canvas else ""
        values["participant"] = moodle.participant(row) if moodle else ""
        # A number, such as GitHub's own for an account, could be another student's id.
        logins = tuple(row.cells[c].lstrip("@") for c in login_columns if number_in(row.cells[c]) is None)
        people.append(Person(*student, other_logins=logins, has_only_draft=worksheet.is_draft(sheet, row), **values))
    return Roster(people, moodle, _canvas_assignments(whole) if is_canvas else None, grade_center.recognise(sheet))


def _canvas_assignments(sheet: Sheet) -> dict[str, float | None]:
    points = next((row.cells for row in sheet.rows if "pointspossible" in map(key, row.cells)), None)
    return {
        heading: number_in(points[column]) if points else None
        for column, heading in enumerate(sheet.header)
        if re.search(r"\([0-9]+\)$", heading)
    }


def _without_notes(sheet: Sheet) -> Sheet:
    """Leaves out the rows that a Canvas gradebook has between its header and its students."""
    rows = [row for row in sheet.rows if _NOT_STUDENTS.isdisjoint(map(key, row.cells))]
    if not rows:
        raise InputError(_("{path} lists no students.").format(path=sheet.path))
    return Sheet(sheet.path, sheet.header, rows)


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    complaint = _("{path} has no header row with a column called id.")
    advice = _("For a Moodle worksheet, set Moodle to English, German or Chinese while you download and upload it.")
    return spreadsheets.read(path, has_id, f"{complaint} {advice}", encoding)


def has_id(keys: list[str]) -> bool:
    return any(heading in keys for heading in ID_HEADINGS)


def students(sheet: Sheet) -> list[Student]:
    """Returns one for each row."""
    if len(sheet.rows) > MAX_STUDENTS:
        raise InputError(_("{path} has more than {limit} students.").format(path=sheet.path, limit=MAX_STUDENTS))
    id_column, whole_name = sheet.column(ID_HEADINGS), sheet.column(NAME_HEADINGS)
    # Moodle's list of participants has an ID number only for some.
    id_columns = [id_column or 0, *(column for heading in ID_HEADINGS for column in sheet.columns([heading]))]
    halves = sheet.column(("firstname", "givenname")), sheet.column(("lastname", "surname", "familyname"))
    name_columns = [whole_name] if whole_name is not None else [column for column in halves if column is not None]
    seen: dict[str, int] = {}
    found = []
    for row in sheet.rows:
        id = next(filter(None, (row.cells[column] for column in id_columns)), "")
        student = Student(_tidy(id), _tidy(" ".join(row.cells[column] for column in name_columns)))
        _check(student, sheet, row)
        if (first := seen.setdefault(identity(student.id), row.number)) != row.number:
            cause = _("the id {id} is also in row {row}, apart from any leading zeros or capitals.")
            raise sheet.error(row, cause.format(id=student.id, row=first))
        found.append(student)
    return found


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _check(student: Student, sheet: Sheet, row: Row) -> None:
    if not student.id:
        raise sheet.error(row, _("the id is empty."))
    if max(map(len, student)) > _MAX_LENGTH:
        raise sheet.error(row, _("an id or a name is over {limit} characters.").format(limit=_MAX_LENGTH))
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", student.id):
        cause = _("a spreadsheet has rounded the id to {id}. Format that column as text, and enter the ids again.")
        raise sheet.error(row, cause.format(id=student.id))
