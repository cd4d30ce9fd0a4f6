"""Makes the files that Canvas, Moodle and Blackboard import. None scales a mark, so each is on the LMS's own scale."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.classroom.enrolment import label
from grader.classroom.handins import IdKind, ReviewItem
from grader.language import _, listed
from grader.records import total
from grader.storage import spreadsheets
from grader.storage.roster import Person, Roster

CANVAS, MOODLE, WORKSHEET, BLACKBOARD = NAMES = ("canvas.csv", "moodle.csv", "moodle-worksheet.csv", "blackboard.csv")
_MOODLE_KEYS = (("Email address", "email"), ("ID number", "sis_id"), ("Username", "login"), ("ID number", "id"))


class Grade(NamedTuple):
    person: Person
    score: float | None  # It is None if it must not reach the LMS.
    sent_as: IdKind | None  # This tells which LMS their work came from, if there is any.
    is_excused: bool = False
    comment: str = ""  # This is plain text for the student.


@dataclass(frozen=True)
class Assignment:
    title: str
    points: float
    out_of: float | None  # This is the LMS's maximum, if the instructor gave it.
    is_title_ours: bool  # No assignment in the LMS is called by a name that we chose, unless we made it.
    points_if_new: float
    roster: Roster | None
    is_title_given: bool = False


@dataclass
class LmsImports:
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[ReviewItem] = field(default_factory=list)  # These say what each file will do.
    to_check: list[ReviewItem] = field(default_factory=list)
    makes_new_assignment: bool = False


def make(marks: Sequence[Grade], assignment: Assignment, layouts: Collection[str] = ()) -> LmsImports:
    """`layouts` are those of the downloads."""
    kinds = {mark.sent_as for mark in marks}
    roster = assignment.roster
    is_moodle = "participant" in kinds or bool(roster and roster.worksheet)
    is_canvas = "canvas" in kinds or bool(roster and roster.canvas_assignments is not None)
    is_blackboard = bool(roster and roster.grade_center)
    is_unknown = not (is_moodle or is_canvas or is_blackboard)
    maker = _ImportMaker(marks, assignment)
    if is_blackboard or "blackboard" in layouts:
        maker.blackboard()
    if is_canvas or is_unknown:
        maker.canvas()
    if is_moodle or is_unknown:
        maker.moodle_gradebook()
    if is_moodle:
        maker.moodle_worksheet()
    if maker.excused and (files := [name for name in maker.imports.files if name != CANVAS]):
        message = _("Only Canvas imports an excusal, so these students are left out. Excuse them by hand: {names}")
        names = listed(label(mark.person) for mark in maker.excused)
        maker.imports.to_check.append(ReviewItem(listed(files), message.format(names=names)))
    return maker.imports


class _ImportMaker:
    def __init__(self, marks: Sequence[Grade], assignment: Assignment) -> None:
        self.assignment, self.imports = assignment, LmsImports()
        # A student without a mark is left out, since a blank could wipe one that the LMS has.
        self.marks = [mark for mark in marks if mark.score is not None]
        self.excused = [mark for mark in marks if mark.is_excused]
        self.worksheet = assignment.roster.worksheet if assignment.roster else None

    def canvas(self) -> None:
        rows: list[tuple[list[str], Grade]] = []
        for mark in (*self.marks, *self.excused):
            person = mark.person
            # Only Canvas's own id may go under ID: another that happened to equal one would mark a stranger.
            sis_id = person.sis_id or ("" if person.canvas_id or person.participant else person.id)
            if person.canvas_id or ((sis_id or person.login) and mark.sent_as != "anonymous"):
                rows.append(([person.name, person.canvas_id, sis_id, person.login, ""], mark))
        if not rows:
            return
        title, in_roster, is_new = self._canvas_column()
        if re.search("(Current|Final) (Score|Points|Grade)", title):
            self._flag(CANVAS, _("Canvas ignores a column with such a name. Give another --title."))
        maximum = self._maximum(CANVAS, in_roster) or (self.assignment.points_if_new if is_new else None)
        columns = self.assignment.roster.canvas_assignments if self.assignment.roster else None
        if maximum is None and columns:
            self._withhold(CANVAS, _("or one of these as --title: {titles}").format(titles=listed(columns)))
            return
        if maximum is None:
            self._withhold(CANVAS, _("or your Canvas gradebook as --roster and the assignment's name as --title"))
            return
        header = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]]
        points = [["Points Possible", "", "", "", "", str(total([maximum]))]]
        body = [[*cells, "EX" if mark.is_excused else str(self._scaled(mark, maximum))] for cells, mark in rows]
        self.imports.files[CANVAS] = spreadsheets.write([*header, *points, *body])
        self.imports.makes_new_assignment = is_new and not self.assignment.out_of
        if self.imports.makes_new_assignment:
            note = _(
                "{count} marks out of {maximum:g}, as a new assignment called “{title}”. "
                "For one that Canvas has already, give --title and --out-of."
            )
        else:
            note = _("{count} marks out of {maximum:g}, for “{title}”.")
        self.imports.notes.append(ReviewItem(CANVAS, note.format(count=len(rows), maximum=maximum, title=title)))

    def moodle_gradebook(self) -> None:
        people = [mark.person for mark in self.marks]
        # That import knows no participant numbers, and they are the only ids that a Moodle download has.
        keys = _MOODLE_KEYS[:-1] if any(person.participant for person in people) else _MOODLE_KEYS
        key = next((key for key in keys if people and all(getattr(person, key[1]) for person in people)), None)
        if key is None:
            return
        if (maximum := self._moodle_maximum(MOODLE)) is None:
            return
        rows = [[getattr(mark.person, key[1]), self._capped(mark, maximum, MOODLE)] for mark in self.marks]
        self.imports.files[MOODLE] = spreadsheets.write([[key[0], self.assignment.title], *rows])
        note = _("{count} marks out of {maximum:g}, for Moodle's gradebook import.")
        self.imports.notes.append(ReviewItem(MOODLE, note.format(count=len(rows), maximum=maximum)))

    def moodle_worksheet(self) -> None:
        if self.worksheet is None:
            message = _(
                "Not written. Only the assignment's grading worksheet tells a student's number from a group's, and "
                "submitted work from a draft. Download it from Moodle, and give it as --roster."
            )
            self._flag(WORKSHEET, message)
        elif self.marks and (maximum := self._moodle_maximum(WORKSHEET)):
            grades = {m.person.participant: (self._capped(m, maximum, WORKSHEET), m.comment) for m in self.marks}
            self.imports.files[WORKSHEET] = spreadsheets.write(self.worksheet.filled(grades))
            note = _(
                "{count} marks out of {maximum:g}. If Moodle has had marks or comments since you downloaded the "
                "worksheet, download it again and give it as --roster: it passes over stale rows."
            )
            self.imports.notes.append(ReviewItem(WORKSHEET, note.format(count=len(grades), maximum=maximum)))

    def blackboard(self) -> None:
        center = self.assignment.roster.grade_center if self.assignment.roster else None
        column = center and center.find(self.assignment.title if self.assignment.is_title_given else None)
        if center is None:
            message = _(
                "Not written. Download the assignment's column from Blackboard's Grade Center, with its comments, "
                "and give it as --roster."
            )
            self._flag(BLACKBOARD, message)
        elif not column:
            message = _("Not written. Give the assignment's name or id as --title, which is one of: {titles}")
            self._flag(BLACKBOARD, message.format(titles=listed(f"{c.title} |{c.id}" for c in center.assignments)))
        elif not column.takes_points:
            message = _(
                "Not written, since “{title}” does not show points. Set it to show a score, and download it again."
            )
            self._flag(BLACKBOARD, message.format(title=column.title))
        elif (maximum := self._maximum(BLACKBOARD, column.maximum)) is None:
            self._withhold(BLACKBOARD, _("or a download whose heading has it as --roster"))
        elif grades := {m.person.login: (self._scaled(m, maximum), m.comment) for m in self.marks if m.person.login}:
            self.imports.files[BLACKBOARD] = spreadsheets.write(center.filled(column, grades), quotes_all=True)
            note = _("{count} marks out of {maximum:g}, for “{title}”.")
            self.imports.notes.append(
                ReviewItem(BLACKBOARD, note.format(count=len(grades), maximum=maximum, title=column.title))
            )

    def _canvas_column(self) -> tuple[str, float | None, bool]:
        """Returns its heading, its maximum if the roster has it, and whether it is sure to be a new assignment."""
        title, roster = self.assignment.title, self.assignment.roster
        if roster is None or roster.canvas_assignments is None:
            return title, None, self.assignment.is_title_ours
        name, id = _name_and_id(title)
        position = 1 if id else 0
        found = [h for h in roster.canvas_assignments if _name_and_id(h)[position] == (name, id)[position]]
        if len(found) == 1:
            return found[0], roster.canvas_assignments[found[0]], False
        return title, None, self.assignment.is_title_ours and not found

    def _moodle_maximum(self, file: str) -> float | None:
        maximum = self._maximum(file, self.worksheet.maximum if self.worksheet else None)
        if maximum is None:
            self._withhold(file, _("or Moodle's grading worksheet as --roster"))
        return maximum

    def _maximum(self, file: str, in_roster: float | None) -> float | None:
        given = self.assignment.out_of
        if given and in_roster and given != in_roster:
            message = _("Its marks are out of {given:g}, as --out-of says, but the roster says {theirs:g}.")
            self._flag(file, message.format(given=given, theirs=in_roster))
        return given or in_roster or None

    def _scaled(self, mark: Grade, maximum: float) -> float:
        return total([round((mark.score or 0) * maximum / (self.assignment.points or 1), 2)])

    def _capped(self, mark: Grade, maximum: float, file: str) -> float:
        if self._scaled(mark, maximum) > maximum:
            message = _("Moodle takes no mark above its maximum, so {id} has {maximum:g}.")
            self._flag(file, message.format(id=mark.person.id, maximum=maximum))
        return min(self._scaled(mark, maximum), total([maximum]))

    def _withhold(self, file: str, other_way: str) -> None:
        message = _("Not written, since the assignment's maximum in the LMS is unknown. Give --out-of POINTS, {other}.")
        self._flag(file, message.format(other=other_way))

    def _flag(self, file: str, message: str) -> None:
        self.imports.to_check.append(ReviewItem(file, message))


def _name_and_id(heading: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.*?) *\(([0-9]+)\)", heading.strip())
    return (match[1].casefold(), match[2]) if match else (heading.strip().casefold(), "")
