"""Finds each student's time and extensions: in the overrides, in a sheet of times, or in the download."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from grader.classroom import overrides
from grader.classroom.enrolment import EnrolledStudent, label
from grader.classroom.handins import IdKind, ReviewItem, Sender
from grader.classroom.lateness import LateRule, Timing
from grader.classroom.matching import Matcher
from grader.classroom.store import ClassStore
from grader.errors import InputError
from grader.language import _, first_few
from grader.storage import spreadsheets, times
from grader.storage.roster import ID_HEADINGS, Roster, has_id
from grader.storage.spreadsheets import Row, Sheet, key

# Moodle has a second column of this kind, for the grade.
_IN_MOODLE = re.compile("(lastmodified|最[后後]修改|zuletztgeändert)(?!.*(grade|教[师師]|成[绩績]|[评評]分|bewertung))")
_TIME_HEADINGS = (*overrides.SUBMITTED_HEADINGS, "datesubmitted", "timestamp", "time")
_DUE_HEADINGS = ("duedate", "截止日期", "截止时间", "到期日期", "fälligkeitsdatum")


def in_file(
    path: Path, encoding: str | None, students: Sequence[EnrolledStudent], rule: LateRule, title: str | None
) -> dict[str, Timing]:
    complaint = _("{path} needs a header row with the columns id and submitted.")
    sheet = spreadsheets.read(path, lambda keys: has_id(keys) and _time_column(keys) is not None, complaint, encoding)
    return _in_sheet(sheet, students, rule, title)


def in_roster(roster: Roster | None, students: Sequence[EnrolledStudent], rule: LateRule) -> dict[str, Timing]:
    """Moodle's worksheet has the times. One that cannot be read is in the way only where a mark depends on it."""
    try:
        return _in_sheet(roster.worksheet.sheet, students, rule, None) if roster and roster.worksheet else {}
    except InputError:
        if rule.penalty:
            raise
        return {}


def _time_column(keys: Sequence[str]) -> int | None:
    named = [keys.index(name) for name in _TIME_HEADINGS if name in keys]
    return next(iter(named or (column for column, name in enumerate(keys) if _IN_MOODLE.match(name))), None)


def _in_sheet(
    sheet: Sheet, students: Sequence[EnrolledStudent], rule: LateRule, title: str | None
) -> dict[str, Timing]:
    """Returns them by student. Rows of other people are passed over, since a report may cover a whole course."""
    time_column = _time_column(list(map(key, sheet.header)))
    if time_column is None:
        return {}
    id_column, assignment_column = sheet.column(ID_HEADINGS) or 0, sheet.column(["assignmentname"])
    kind: IdKind = "any" if assignment_column is None else "canvas"  # Only Canvas's report has that column.
    rows = sheet.rows if assignment_column is None else _of_assignment(sheet, assignment_column, title)
    senders = [Sender(row.cells[id_column], "", kind) for row in rows]
    matcher = Matcher(Roster([student.person for student in students], None, None), senders)
    found: dict[str, Timing] = {}
    for row, sender in zip(rows, senders, strict=True):
        match, typed = matcher.find(sender), row.cells[time_column]
        if match.is_sure and typed not in ("", "-"):
            with sheet.naming(row):
                timing = Timing(times.time_in(typed, rule.zone), extensions=list(_extensions(sheet, row, rule)))
                if found.setdefault(match.people[0].id, timing) != timing:
                    raise InputError(_("an earlier row gives this student's extension or time too."))
    return found


def _of_assignment(sheet: Sheet, column: int, title: str | None) -> list[Row]:
    names = list(dict.fromkeys(row.cells[column] for row in sheet.rows))
    if not title and len(names) <= 1:
        return sheet.rows
    wanted = key(re.sub(r"\([0-9]+\)$", "", title or ""))
    if sheet.rows and wanted not in map(key, names):
        message = _("{path} is about these assignments: {names}. Give this one's name as --title.")
        raise InputError(message.format(path=sheet.path, names=first_few(names)))
    return [row for row in sheet.rows if key(row.cells[column]) == wanted]


def _extensions(sheet: Sheet, row: Row, rule: LateRule) -> Iterator[datetime]:
    """Gives the student's own due date in the LMS, and any extension among the phrases of Moodle's status."""
    for column in sheet.columns(_DUE_HEADINGS):
        if re.search(r"\d", typed := row.cells[column]) and rule.due:
            own = times.deadline_in(typed, rule.zone, rule.due)
            # Canvas gives only the day, so on the class's own day it tells nothing.
            if ":" in typed or own.date() != rule.due.date():
                yield own
    for column in sheet.columns(("status", "状态", "狀態", "提交状态")):
        for phrase in row.cells[column].split(" - "):
            if re.search(r"\d{4}", phrase):
                yield times.deadline_in(re.sub(r"^\D*[:：]|^[^\0-\xff]+(?=\d)", "", phrase), rule.zone)


def of_class(
    students: Sequence[EnrolledStudent],
    listed: Mapping[str, Timing],
    by_hand: overrides.Overrides,
    rule: LateRule,
    store: ClassStore,
    to_check: list[ReviewItem],
) -> dict[str, Timing]:
    """Returns them by student. A time from a sheet holds only for the work that we had when it was first seen."""
    found, noted = {}, store.noted("times", tuple[str, str])
    for student in students:
        if (work := student.work) is None:
            continue
        id, rows = student.person.id, overrides.of_student(by_hand, student.person.id, has_work=True)
        in_lms = listed.get(id, Timing())
        extensions = [row.extension for row in rows if row.extension]
        if rule.due and any(isinstance(one, datetime) and one.date() < rule.due.date() for one in extensions):
            to_check.append(ReviewItem(label(student.person), _("Their extension ends before the due time.")))
        found[id] = timing = Timing(work.time, work.is_late, [*in_lms.extensions, *extensions])
        own = next((row for row in reversed(rows) if row.submitted), None)
        time = own.submitted if own else in_lms.time
        if time is None or student.person.has_only_draft:
            continue
        given = repr((time.isoformat(), own.reason if own else None))
        first_given, first_work = noted.setdefault(id, (given, work.digest))
        if given == first_given and work.digest != first_work:
            advice = _("Change the row's reason to confirm it.") if own else _("Download the sheet of times again.")
            why = _("Their work has changed since its time was given as {time}.").format(time=time)
            found[id] = timing._replace(why_unknown=f"{why} {advice}")
            continue
        found[id] = timing._replace(time=time)
        if given != first_given and work.digest == first_work and student.person.participant and not own:
            message = _("Moodle now gives their time as {time}, but their work is as before. Is the download old?")
            to_check.append(ReviewItem(label(student.person), message.format(time=time)))
        else:
            noted[id] = given, work.digest
    store.put_noted("times", noted)
    return found
