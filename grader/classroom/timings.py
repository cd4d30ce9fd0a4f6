"""Finds each student's time and extensions: in the overrides, in a sheet of times, or in the download."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from grader.classroom import overrides
from grader.classroom.enrolment import EnrolledStudent, label
from grader.classroom.handins import IdKind, ReviewItem, Sender
from grader.classroom.lateness import LateRule, Timing
from grader.classroom.matching import Matcher
from grader.classroom.store import ClassStore
from grader.classroom.work import newest_first
from grader.errors import InputError
from grader.language import _, first_few
from grader.storage import spreadsheets, times, worksheet
from grader.storage.roster import ID_HEADINGS, Ids, Roster, has_id
from grader.storage.spreadsheets import Row, Sheet, key

# Moodle has a second column of this kind, for the grade.
_IN_MOODLE = re.compile("(lastmodified|最[后後]修改|zuletztgeändert)(?!.*(grade|教[师師]|成[绩績]|[评評]分|bewertung))")
_TIME_HEADINGS = (*overrides.SUBMITTED_HEADINGS, "datesubmitted", "timestamp", "time")
_DUE_HEADINGS = (*overrides.EXTENSION_HEADINGS, "duedate", "截止日期", "截止时间", "到期日期", "fälligkeitsdatum")


def in_file(
    path: Path, encoding: str | None, students: Sequence[EnrolledStudent], ids: Ids, rule: LateRule, title: str | None
) -> dict[str, Timing]:
    complaint = _("{path} needs a header row with the columns id and submitted.")
    sheet = spreadsheets.read(path, lambda keys: has_id(keys) and _time_column(keys) is not None, complaint, encoding)
    return _in_sheet(times.with_years_first(sheet), students, ids, rule, title)


def in_roster(
    roster: Roster | None, students: Sequence[EnrolledStudent], ids: Ids, rule: LateRule
) -> dict[str, Timing]:
    """Moodle's worksheet has the times. One that cannot be read is in the way only where a mark depends on it."""
    try:
        return _in_sheet(roster.worksheet.sheet, students, ids, rule, None) if roster and roster.worksheet else {}
    except InputError:
        if rule.penalty:
            raise
        return {}


def _time_column(keys: Sequence[str]) -> int | None:
    named = [keys.index(name) for name in _TIME_HEADINGS if name in keys]
    return next(iter(named or (column for column, name in enumerate(keys) if _IN_MOODLE.match(name))), None)


def _in_sheet(
    sheet: Sheet, students: Sequence[EnrolledStudent], ids: Ids, rule: LateRule, title: str | None
) -> dict[str, Timing]:
    """Returns them by student. An LMS's rows about other people are passed over."""
    time_column = _time_column(list(map(key, sheet.header)))
    if time_column is None:
        return {}
    heading = key(sheet.header[time_column])
    id_column, assignment_column = sheet.column(ID_HEADINGS) or 0, sheet.column(["assignmentname"])
    due_column = sheet.column(_DUE_HEADINGS)
    status_column = sheet.column(worksheet.STATUS) if _IN_MOODLE.match(heading) else None
    kind: IdKind = "any" if assignment_column is None else "canvas"  # Only Canvas's report has that column.
    rows = sheet.rows if assignment_column is None else _of_assignment(sheet, assignment_column, title)
    senders = [Sender(row.cells[id_column], "", kind) for row in rows]
    matcher = Matcher(Roster([student.person for student in students], None, None), senders)
    is_typed = heading == "submitted"  # No LMS calls it that, so a person typed the ids.
    found: dict[str, Timing] = {}
    for row, sender in zip(rows, senders, strict=True):
        match = matcher.find(sender)
        time, due, status = (_cell(row, column) for column in (time_column, due_column, status_column))
        with sheet.naming(row):
            typed = ids.find(sender.id) if is_typed else None
            if id := match.people[0].id if match.is_sure else typed:
                extensions = list(_extensions(due, status, rule, is_day_alone=kind == "canvas"))
                timing = Timing(times.time_in(time, rule.zone) if time else None, kind == "canvas", extensions)
                if found.setdefault(id, timing) != timing:
                    raise InputError(_("an earlier row gives this student's extension or time too."))
            elif time and is_typed:
                raise InputError(_("{id} is not the id of one student of this class.").format(id=sender.id))
    return found


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None or row.cells[column] == "-" else row.cells[column]


def _of_assignment(sheet: Sheet, column: int, title: str | None) -> list[Row]:
    names = list(dict.fromkeys(row.cells[column] for row in sheet.rows))
    if not title and len(names) <= 1:
        return sheet.rows
    wanted = key(re.sub(r"\([0-9]+\)$", "", title or ""))
    if sheet.rows and wanted not in map(key, names):
        message = _("{path} is about these assignments: {names}. Give this one's name as --title.")
        raise InputError(message.format(path=sheet.path, names=first_few(names)))
    return [row for row in sheet.rows if key(row.cells[column]) == wanted]


def _extensions(due: str, status: str, rule: LateRule, is_day_alone: bool) -> Iterator[datetime | timedelta]:
    """Gives the student's own due date, and any extension among the phrases of Moodle's status."""
    if due and rule.due:
        own = overrides.extension_in(due, rule.due, rule.zone)
        # Canvas gives only the day, so on the class's own day it tells nothing.
        if not (is_day_alone and isinstance(own, datetime) and own.date() == rule.due.date()):
            yield own
    for phrase in status.split(" - "):
        if re.search(r"\d{4}", phrase):
            yield times.deadline_in(re.sub(r"^\D*[:：]|^[^\0-\xff]+(?=\d)", "", phrase), rule.zone)


def of_class(
    students: Sequence[EnrolledStudent],
    sheets: Sequence[Mapping[str, Timing]],
    by_hand: overrides.Overrides,
    rule: LateRule,
    store: ClassStore,
    to_check: list[ReviewItem],
) -> dict[str, Timing]:
    """Returns them by student. A time in the overrides wins, then one in `sheets` in order, and then the download's."""
    found, history = {}, _History(store, to_check)
    for student in filter(lambda student: student.work, students):
        id = student.person.id
        rows = overrides.of_student(by_hand, id, has_work=True)
        timing, listed = _in_download(student), [sheet[id] for sheet in sheets if id in sheet]
        if timing.is_late is False:  # Canvas's report is then about other work, or is from before an extension.
            listed = [one for one in listed if not one.is_late]
        extensions = [row.extension for row in rows if row.extension]
        if rule.due and any(isinstance(one, datetime) and one.date() < rule.due.date() for one in extensions):
            to_check.append(ReviewItem(label(student.person), _("Their extension ends before the due time.")))
        extensions += [extension for timing in listed for extension in timing.extensions]
        timing = timing._replace(extensions=extensions)
        own = next((row for row in reversed(rows) if row.submitted), None)
        if time := own.submitted if own else next((one.time for one in listed if one.time), None):
            stale = history.why_stale(student, time, own.reason if own else None)
            timing = timing._replace(why_unknown=stale) if stale else timing._replace(time=time)
            if stale and (timing.time or timing.is_late is False):
                words = _("The time that was given for their earlier work no longer counts, and the download's does.")
                to_check.append(ReviewItem(label(student.person), words))
        found[id] = timing
    history.save()
    to_check += _assumptions(list(found.values()), rule)
    return found


def _in_download(student: EnrolledStudent) -> Timing:
    """Several sources may hold the work that counts. Of Canvas's, the later knows of any extension granted since."""
    newest = newest_first(student.versions)[0]
    same = [work for work in reversed(student.versions) if work.digest == newest.digest]
    time = next((work.time for work in (newest, *same) if work.time), None)
    why = {
        "canvas": _("Canvas calls it late, but only its report of late assignments says by how much."),
        "participant": _("Its time is unknown. Moodle has it in the grading worksheet, which you give as --roster."),
    }
    return Timing(time, max(same, key=lambda work: work.upload).is_late, why_unknown=why.get(newest.sender.kind, ""))


class _History:
    """Remembers which work each time in a sheet was given for, since a student may hand in again."""

    def __init__(self, store: ClassStore, to_check: list[ReviewItem]) -> None:
        self._store, self._to_check, self._noted = store, to_check, store.noted("times", tuple[str, str])

    def why_stale(self, student: EnrolledStudent, time: datetime, reason: str | None) -> str:
        """Only a time in the overrides has a `reason`."""
        person, work = student.person, student.work
        if work is None or person.has_only_draft:
            return ""
        given, is_moodles = repr((time.isoformat(), reason)), bool(person.participant) and reason is None
        first_given, first_work = self._noted.setdefault(person.id, (given, work.digest))
        uploads = [version.digest for version in student.versions if version.sender.kind == "participant"]
        came_another_way = is_moodles and uploads and newest_first(student.versions)[0].digest not in uploads
        if came_another_way or (given == first_given and work.digest != first_work):
            words = _("Their work has changed since its time was given as {time}.").format(time=time)
            if reason is not None:
                return f"{words} " + _("Change the row's reason to confirm it.")
            return words if came_another_way else f"{words} " + _("Download the sheet of times again.")
        if is_moodles and given != first_given and work.digest == first_work:
            message = _("Moodle now gives their time as {time}, but their work is as before. Is the download old?")
            self._to_check.append(ReviewItem(label(person), message.format(time=time)))
        else:
            self._noted[person.id] = given, work.digest
        return ""

    def save(self) -> None:
        self._store.put_noted("times", self._noted)


def _assumptions(timings: Sequence[Timing], rule: LateRule) -> Iterator[ReviewItem]:
    """Says what a penalty rests on, where the download cannot confirm it."""
    if not rule.penalty or not rule.due:
        return
    if any(timing.time is None and timing.is_late is False for timing in timings):
        message = _("Work that Canvas does not call late loses nothing, so the assignment needs this due time there.")
        yield ReviewItem("--due", message)
    if not rule.zone and not rule.due.tzinfo and any(one.time and not one.time.tzinfo for one in timings):
        message = _(
            "It names no time zone, and nor do the students' times, so both are read as one clock that is never "
            "changed. Give --timezone to confirm that, and to allow for daylight saving."
        )
        yield ReviewItem("--due", message)
