"""The response sheet: a row for each student and a column for each part. Written blank, and marked when filled in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.language import _
from grader.problems.marking import MarkedAnswer, mark_problem
from grader.problems.model import Paper, ProblemSet
from grader.storage import roster, spreadsheets
from grader.storage.roster import Student, identity
from grader.storage.spreadsheets import Row, Sheet, key

NAME = "responses.csv"


@dataclass(frozen=True)
class Result:
    id: str
    name: str
    row: int
    paper: Paper
    marks: Sequence[Sequence[MarkedAnswer]]  # There is a list for each problem.

    @property
    def named_marks(self) -> list[tuple[str, MarkedAnswer]]:
        return list(zip(part_names(self.paper), (mark for marks in self.marks for mark in marks), strict=True))

    @property
    def score(self) -> int:
        return sum(mark.points for marks in self.marks for mark in marks)

    @property
    def to_review(self) -> list[tuple[str, MarkedAnswer]]:
        return [(name, mark) for name, mark in self.named_marks if mark.status == "review"]

    @property
    def is_present(self) -> bool:
        return any(mark.status != "blank" for marks in self.marks for mark in marks)

    @property
    def status(self) -> str:
        return "review" if self.to_review else "marked" if self.is_present else "absent"


def part_names(paper: Paper) -> list[str]:
    return [f"{number}{label}" for number, p in enumerate(paper.problems, 1) for label, _part in p.labelled]


def _heading(name: str) -> str:
    """Each has a letter in front, since Excel reads a bare 1a or 2p as a time of day."""
    return f"Q{name}"


def blank_sheet(papers: Sequence[Paper]) -> bytes:
    headings = list(map(_heading, part_names(papers[0])))
    rows = [[paper.id, paper.name, paper.code, *[""] * len(headings)] for paper in papers]
    return spreadsheets.write([["id", "name", "paper", *headings], *rows])


def mark_sheet(path: Path, exam: ProblemSet, encoding: str | None = None) -> list[Result]:
    """Returns the results in the order of the roster, with those whom the sheet leaves out."""
    sheet = roster.read_sheet(path, encoding)
    columns = _answer_columns(sheet, part_names(exam.papers[0]))
    finder = _PaperFinder(exam, sheet)
    results = {}
    for row, student in zip(sheet.rows, roster.students(sheet), strict=True):
        paper = finder.find(row, student)
        student = Student(paper.id, paper.name or student.name) if exam.has_roster else student
        results[student.id] = _mark(student, row.number, paper, [row.cells[column] for column in columns])
    if not any(result.is_present for result in results.values()):
        raise InputError(_("{path} holds no answers yet. Fill it in, and save it as CSV.").format(path=path))
    if not exam.has_roster:
        return list(results.values())
    return [results.get(p.id) or _mark(Student(p.id, p.name), 0, p, [""] * len(columns)) for p in exam.papers]


def _mark(student: Student, row: int, paper: Paper, cells: list[str]) -> Result:
    answers = iter(cells)
    marks = [mark_problem(problem.parts, [next(answers) for _part in problem.parts]) for problem in paper.problems]
    return Result(student.id, student.name, row, paper, marks)


def _answer_columns(sheet: Sheet, names: list[str]) -> list[int]:
    for heading in sheet.header:
        if re.fullmatch(r"q\d+[a-z]", key(heading)) and key(heading)[1:] not in names:
            message = _("{path} has a column {name}, but these papers have no such part. Is it another set's sheet?")
            raise InputError(message.format(path=sheet.path, name=heading))
    columns = []
    for name in names:
        if (column := sheet.column([key(_heading(name)), name])) is None:
            raise InputError(_("{path} has no column {name}.").format(path=sheet.path, name=_heading(name)))
        columns.append(column)
    return columns


class _PaperFinder:
    """Answers marked against the wrong paper would all be wrong, so whatever a row says has to agree."""

    def __init__(self, exam: ProblemSet, sheet: Sheet) -> None:
        self._sheet, self._has_roster, self._code_column = sheet, exam.has_roster, sheet.column(["paper"])
        self._by_id = {identity(paper.id): paper for paper in exam.papers}
        self._by_code = {paper.code: paper for paper in exam.papers}
        self._names = {paper.name for paper in exam.papers if paper.name}

    def find(self, row: Row, student: Student) -> Paper:
        code = "" if self._code_column is None else row.cells[self._code_column]
        paper = self._by_id.get(identity(student.id))
        if code and not self._has_roster:  # Many students may have sat one variant.
            paper = self._by_code.get(code.upper()) or self._by_id.get(identity(code))
            if paper:
                return paper
            cause = _("no paper of this set has the code {code}.")
        elif paper is None:
            cause = _("no paper was set for the id {id}.")
        elif code and code.upper() != paper.code:
            cause = _(
                "{id} was set paper {right}, not {code}. Is this another set's sheet, or is a column out of order?"
            )
        elif student.name != paper.name and student.name in self._names:
            cause = _("the id {id} and the name {name} are of different students. Is a column out of order?")
        else:
            return paper
        raise self._sheet.error(
            row, cause.format(id=student.id, name=student.name, code=code, right=paper and paper.code)
        )
