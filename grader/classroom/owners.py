"""Reads owners.csv, in which the instructor says whose a file is, where its name does not tell or tells wrongly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.classroom import enrolment
from grader.classroom.changed_ids import ClassIds, KnownStudent
from grader.classroom.enrolment import EnrolledStudent, as_person, label
from grader.classroom.handins import ReviewItem, Sender
from grader.classroom.work import Work
from grader.language import _
from grader.storage import spreadsheets
from grader.storage.roster import ID_HEADINGS, NAME_HEADINGS, Roster, has_id
from grader.submissions.submitted_files import without_ending
from grader.text import did_you_mean

BLANK = spreadsheets.write([["file", "id"]])
_NOBODY = ("nobody", "-", "无")


def enrol(
    path: Path,
    encoding: str | None,
    work: Sequence[Work],
    roster: Roster | None,
    last_run: Mapping[str, KnownStudent],
    to_check: list[ReviewItem],
) -> list[EnrolledStudent]:
    """Places the work that the file names as it says, and the rest by its own names."""
    complaint = _("{path} needs a header row with the columns file and id.")
    sheet = spreadsheets.read(path, lambda keys: "file" in keys and has_id(keys), complaint, encoding)
    by_name = defaultdict(list)
    for one in work:
        for name in set(_names_of(one)):
            by_name[name].append(one)
    claims = []
    for row, (file, id, name, _note) in sheet.cells(("file",), ID_HEADINGS, NAME_HEADINGS, ("note", "reason")):
        found = by_name.get(file.rstrip("/")) or by_name.get(without_ending(file))
        if not found:
            raise sheet.error(
                row, _("nothing called {name} was handed in.").format(name=file) + did_you_mean(file, by_name)
            )
        if not id:
            raise sheet.error(row, _("the id is empty."))
        claims.append((row, found, id, name))

    claimed = {one for _row, found, _id, _name in claims for one in found}
    students = enrolment.enrol([one for one in work if one not in claimed], roster, to_check)
    by_id = {student.person.id: student for student in students}
    ids = ClassIds(students, last_run)
    for row, found, typed, name in claims:
        if typed.lower() in _NOBODY:
            continue
        with sheet.naming(row):
            id = ids.find(typed) or typed
        if id not in by_id and roster:
            cause = _("{id} is not the id of one student of this class.").format(id=id)
            raise sheet.error(row, cause + did_you_mean(id, by_id))
        if id not in by_id:
            is_canvas = id.isdigit() and any(one.sender.kind == "canvas" for one in work)
            by_id[id] = EnrolledStudent(as_person(Sender(id, name or id, "canvas" if is_canvas else "any")))
        # Half a step makes it newer than the student's own work in the same source, and older than any later one.
        # Its feedback must not go back to whoever the LMS has it from.
        by_id[id].versions += [replace(one, arrival=one.arrival + 0.5, reply_to="") for one in found]
    return list(by_id.values())


def _names_of(work: Work) -> Iterator[str]:
    """Gives what to-check.csv and the gradebook call it, and for a stray file the folders that it lies in."""
    yield from (work.sender.id, label(work.sender))
    if work.sender.kind == "unplaced":
        parts = work.sender.id.split("/")
        yield from ("/".join(parts[:length]) for length in range(1, len(parts)))
