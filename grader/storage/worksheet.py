"""Reads Moodle's grading worksheet, which serves as the roster and goes back with the marks filled in.

Its headings and words are in the teacher's language, and Moodle takes it back in no other.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from grader.storage import lms_comments
from grader.storage.spreadsheets import Row, Sheet, key, number_in

PARTICIPANT_HEADINGS = ("identifier", "标识符", "识别码", "識別碼", "標識符")
_IDENTIFIER = re.compile(r"(\D+?) *([0-9]+)")
_GRADE = ("grade", "成绩", "成績", "评分", "評分", "分数", "分數", "bewertung")
STATUS = ("status", "状态", "狀態", "提交状态")
_COMMENTS = re.compile("feedback|comment|kommentar|反馈|回饋|评语|評語|评论")
_NOT_SUBMITTED = re.compile("draft|reopened|entwurf|草稿|重新开|重新開", re.I)


class Worksheet(NamedTuple):
    sheet: Sheet
    word: str  # Moodle's word for a participant, which is everyone's name when marking is blind.
    grade_column: int
    maximum: float | None

    def participant(self, row: Row) -> str:
        return row.cells[0].removeprefix(self.word).strip()

    def filled(self, grades: Mapping[str, tuple[float, str]]) -> list[list[str | float]]:
        """`grades` has a mark and a comment by participant. Moodle would take an empty comment to erase its own."""
        dropped = [column for column, heading in enumerate(self.sheet.header) if _COMMENTS.search(key(heading))]
        comments = dropped.pop() if dropped and all(comment for _score, comment in grades.values()) else None
        kept = [column for column in range(len(self.sheet.header)) if column not in dropped]
        rows: list[list[str | float]] = [[self.sheet.header[column] for column in kept]]
        for row in self.sheet.rows:
            if self.participant(row) in grades:
                cells = ["" if cell == "-" else cell for cell in row.cells]  # It would be written as '-.
                has_comma = "," in _cell_after(row, self.grade_column)
                score, comment = grades[self.participant(row)]
                cells[self.grade_column] = str(score).replace(".", "," if has_comma else ".")
                if comments is not None:
                    cells[comments] = lms_comments.added(cells[comments], comment)
                rows.append([cells[column] for column in kept])
        return rows


def is_draft(sheet: Sheet, row: Row) -> bool:
    """This holds for any roster, since a worksheet that someone has rearranged still tells who has only a draft."""
    return any(_NOT_SUBMITTED.search(row.cells[column]) for column in sheet.columns(STATUS))


def recognise(sheet: Sheet) -> Worksheet | None:
    identifiers = [_IDENTIFIER.fullmatch(row.cells[0]) for row in sheet.rows]
    words = {match[1] if match else "" for match in identifiers}
    grade_columns = sheet.columns(_GRADE)
    has_identifier = key(sheet.header[0]) in PARTICIPANT_HEADINGS or sheet.columns(["bestwertung"])
    if not has_identifier or len(words) > 1 or "" in words or not grade_columns:
        return None
    return Worksheet(sheet, words.pop(), grade_columns[0], _maximum(sheet, grade_columns[0]))


def _maximum(sheet: Sheet, grade_column: int) -> float | None:
    """Its heading varies by release, but it always follows the grade."""
    if named := sheet.columns(["maximumgrade"]):
        return number_in(sheet.rows[0].cells[named[0]])
    after = {_cell_after(row, grade_column) for row in sheet.rows}
    return number_in(after.pop()) if len(after) == 1 else None


def _cell_after(row: Row, column: int) -> str:
    return row.cells[column + 1] if column + 1 < len(row.cells) else ""
