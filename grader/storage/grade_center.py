"""Reads a download of Blackboard's Grade Center, which serves as the roster and goes back with one column filled in."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

from grader.storage import lms_comments
from grader.storage.spreadsheets import Sheet, number_in

# Blackboard finds a column by the id at the end, as in "Homework 1 [Total Pts: 10 Score] |664617".
_HEADING = re.compile(r"(?P<title>.*?) *(?:\[[^\[\]:：]*[:：](?P<points>[^\[\]]*)\] *)?\|(?P<id>[0-9]+)", re.S)
_TOTALS = ("total", "weighted total", "overall grade")
_NOT_POINTS = re.compile("up to|percentage|letter|text|complete", re.I)


class GradeColumn(NamedTuple):
    position: int
    title: str
    id: str
    maximum: float | None
    takes_points: bool


class GradeCenter(NamedTuple):
    sheet: Sheet
    username_column: int
    columns: list[GradeColumn]

    def find(self, title: str | None) -> GradeColumn | None:
        """A download with only one assignment needs no title."""
        wanted = (title or "").strip().casefold()
        named = [c for c in self.columns if c.title.casefold() == wanted or c.id == wanted.rpartition("|")[2]]
        found = named if title else self.assignments
        return found[0] if len(found) == 1 else None

    @property
    def assignments(self) -> list[GradeColumn]:
        return [column for column in self.columns if column.title.casefold() not in _TOTALS]

    def filled(self, column: GradeColumn, grades: Mapping[str, tuple[float, str]]) -> list[list[str]]:
        """`grades` has a mark and a comment by username. Other assignments are left out, since they may be stale."""
        others = {other.position for other in self.columns if other != column}
        feedback, format = self.sheet.column(["feedbacktolearner"]), self.sheet.column(["feedbackformat"])
        rows = [self.sheet.header]
        for row in self.sheet.rows:
            if (username := row.cells[self.username_column]) in grades:
                cells = list(row.cells)
                score, comment = grades[username]
                cells[column.position] = str(score)
                if comment and feedback is not None and format is not None:
                    theirs = cells[feedback]
                    if cells[format] == "PLAIN_TEXT":
                        theirs = html.escape(theirs)
                    if cells[format] != "HTML":
                        theirs = theirs.replace("\n", "<br>")
                    cells[feedback], cells[format] = lms_comments.added(theirs, comment), "HTML"
                rows.append(cells)
        return [[cell for position, cell in enumerate(cells) if position not in others] for cells in rows]


def recognise(sheet: Sheet) -> GradeCenter | None:
    usernames = sheet.columns(("username", "用户名"))
    columns = []
    for position, heading in enumerate(sheet.header):
        if match := _HEADING.fullmatch(heading):
            points = match["points"] or ""
            maximum = next(filter(None, map(number_in, re.sub(r",(?=\d{3})", "", points).split())), None)
            columns.append(GradeColumn(position, match["title"], match["id"], maximum, not _NOT_POINTS.search(points)))
    return GradeCenter(sheet, usernames[0], columns) if usernames and columns else None
