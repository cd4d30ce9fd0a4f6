"""The response sheet: a row for each student and a column for each part. It is written blank, and read filled in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.language import _
from grader.problems.model import Paper, ProblemSet
from grader.storage import roster, spreadsheets
from grader.storage.roster import Student, identity
from grader.storage.spreadsheets import Row, Sheet, key

NAME = "responses.csv"


@dataclass(frozen=True)
class Script:
    """What one student answered."""

    id: str
    name: str
    paper: Paper
    typed: Sequence[str]  # There is an answer for each part.
    row: int | None = None  # This is its row in the sheet, if it has one.

    @property
    def has_answers(self) -> bool:
        return any(answer.strip() for answer in self.typed)


def blank_sheet(papers: Sequence[Paper]) -> bytes:
    headings = papers[0].part_names
    rows = [[paper.id, paper.name, paper.code, *[""] * len(headings)] for paper in papers]
    return spreadsheets.write([["id", "name", "paper", *headings], *rows])


def read_sheet(path: Path, exam: ProblemSet, encoding: str | None = None) -> list[Script]:
    sheet = roster.read_sheet(path, encoding)
    columns = _answer_columns(sheet, exam.papers[0].part_names)
    finder = _PaperFinder(exam, sheet)
    scripts = []
    for row, student in zip(sheet.rows, roster.students(sheet), strict=True):
        typed = [row.cells[column] for column in columns]
        student, paper = finder.find(row, student, has_answers=any(typed))
        scripts.append(Script(*student, paper, typed, row.number))
    return scripts


def _answer_columns(sheet: Sheet, names: list[str]) -> list[int]:
    for heading in sheet.header:
        if re.fullmatch(r"q\d+[a-z]", key(heading)) and key(heading).capitalize() not in names:
            message = _("{path} has a column {name}, but these papers have no such part. Is it another set's sheet?")
            raise InputError(message.format(path=sheet.path, name=heading))
    columns = []
    for name in names:
        if (column := sheet.column([key(name), name[1:]])) is None:
            raise InputError(_("{path} has no column {name}.").format(path=sheet.path, name=name))
        columns.append(column)
    return columns


class _PaperFinder:
    """Answers marked against the wrong paper would all be wrong, so whatever a row says has to agree."""

    def __init__(self, exam: ProblemSet, sheet: Sheet) -> None:
        self._sheet, self._has_roster, self._code_column = sheet, exam.has_roster, sheet.column(["paper"])
        self._papers = exam.papers
        self._by_id = {identity(paper.id): paper for paper in exam.papers}
        self._names = {paper.name for paper in exam.papers if paper.name}
        # Anyone may have sat any version, which is named by its code, as v2 or as 2.
        versions = exam.shared_versions if exam.has_roster else exam.papers
        self._versions = {identity(name): paper for paper in versions for name in (paper.code, paper.id, paper.id[1:])}

    def find(self, row: Row, student: Student, has_answers: bool) -> tuple[Student, Paper]:
        code = "" if self._code_column is None else row.cells[self._code_column]
        own = self._by_id.get(identity(student.id))
        named = self._versions.get(identity(code))
        if code and not self._has_roster:
            if named:
                return student, named
            cause = _("no paper of this set has the code {code}.")
        elif own is None and not self._has_roster:
            if len(self._papers) == 1 or not has_answers:
                return student, self._papers[0]
            cause = _("put the version that {id} sat, or its code, in the column paper.")
        elif own is None:
            cause = _("no paper was set for the id {id}.")
        elif code and not named and code.upper() != own.code:
            cause = _(
                "{id} was set paper {right}, not {code}. Is this another set's sheet, or is a column out of order?"
            )
        elif student.name != own.name and student.name in self._names:
            cause = _("the id {id} and the name {name} are of different students. Is a column out of order?")
        else:
            return Student(own.id, own.name or student.name) if self._has_roster else student, named or own
        raise self._sheet.error(row, cause.format(id=student.id, name=student.name, code=code, right=own and own.code))
