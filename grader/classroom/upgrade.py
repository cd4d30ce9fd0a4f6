"""Brings a class folder up from format version 1, which kept neither the students' code nor most settings.

What its stored results and its gradebook tell is recovered, and the rest is asked for.
"""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from grader.catalog.selection import BUILT_IN, built_in
from grader.classroom import gradebook, lms_files, output, pages
from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.handins import ReviewItem
from grader.classroom.marks import StudentMark
from grader.classroom.settings import ClassSettings
from grader.classroom.store import ClassStore, TotalMark
from grader.errors import InputError
from grader.language import _, listed
from grader.records import Report, total
from grader.storage import roster, spreadsheets
from grader.storage.disk import writing_to
from grader.storage.outputs import Folder

_EXAMPLES = 5
_KEPT = "before-upgrade"


def recover(store: ClassStore, settings: ClassSettings) -> ClassSettings:
    """Fills in the course, the exercises and the edition, where they were not given."""
    ways = {_graded_with(report) for report in store.reports(store.stages())}
    if not ways or (settings.course and settings.only):
        return settings
    if len(ways) > 1:
        raise _ask(store, _("It was graded in more than one way. Give --course and --only, which can be `all`."))
    name, points, edition = ways.pop()
    if not settings.course:
        own = {exercise.id: exercise.points for exercise in built_in(name).exercises} if name in BUILT_IN else {}
        if not dict(points).items() <= own.items():
            raise _ask(store, _("It was graded with the course {name}. Give its folder as --course.").format(name=name))
    only = settings.only or ",".join(id for id, _maximum in points)
    return replace(settings, course=settings.course or name, only=only, edition=settings.edition or edition)


def language_of(store: ClassStore) -> str | None:
    page = store.folder / output.CLASS_PAGE
    found = re.search(rb'<html lang="([a-z]+)', page.read_bytes()) if page.is_file() else None
    return found[1].decode() if found else None


def check_nothing_is_lost(store: ClassStore, settings: ClassSettings, students: Sequence[EnrolledStudent]) -> None:
    """Refuses a run that would drop an earlier student or their lateness, and takes over the earlier marks."""
    rows = _earlier_rows(store)
    names = pages.names([student.person.id for student in students])
    if not rows:
        absent = sorted(set(json.loads(settings.pages)) - set(names))
    else:
        present = {roster.identity(student.person.id) for student in students if student.work}
        absent = [row["id"] for row in rows if row["submitted_as"] and roster.identity(row["id"]) not in present]
    if absent:
        message = _("It has no copy of the work of {ids}. Give the earlier download too, as the first SOURCE.")
        raise _ask(store, message.format(ids=listed(absent[:_EXAMPLES])))
    if not settings.due and any(row["late"] and row["submitted_at"] for row in rows):
        raise _ask(store, _("It was graded with a due date. Give --due."))
    totals = {}
    for row in rows:
        score, maximum = spreadsheets.number_in(row["score"]), spreadsheets.number_in(row["max_score"])
        if score is not None and maximum is not None and (row["submitted_as"] or row["overridden"]):
            totals[row["id"]] = TotalMark(row["name"], total([score]), total([maximum]))
    store.put_noted("totals", totals)


def check_limits(store: ClassStore, settings: ClassSettings, reports: Iterable[tuple[StudentMark, Report]]) -> None:
    """Refuses to lower a mark by a limit that may have been higher when the mark was given."""
    if settings.timeout or settings.memory:
        return
    before = store.totals()
    for mark, report in reports:
        earlier = before.get(mark.student.person.id)
        was_stopped = any(result.status in ("timeout", "error") for result in report.exercises)
        if earlier and was_stopped and report.score < earlier.score and report.max_score == earlier.max_score:
            message = _("The mark of {id} would fall, perhaps by the limits. Give --timeout and --memory as before.")
            raise _ask(store, message.format(id=mark.student.person.id))


def take_over_files(store: ClassStore, settings: ClassSettings) -> list[ReviewItem]:
    """The gradebooks have checksums. The pages have none to tell an edit by, so all of them are kept."""
    Folder(store.folder, "class").adopt((gradebook.NAME, *lms_files.NAMES), store.written_by_version_1())
    names = [
        output.CLASS_PAGE,
        output.TO_CHECK,
        *(f"{pages.FOLDER}/{Path(page).name}" for page in json.loads(settings.pages)),
    ]
    with writing_to(store.folder):
        (store.folder / _KEPT / pages.FOLDER).mkdir(parents=True, exist_ok=True)
        for name in names:
            if (store.folder / name).exists() and not (store.folder / _KEPT / name).exists():
                (store.folder / name).rename(store.folder / _KEPT / name)
    return [ReviewItem(f"{_KEPT}/", _("It holds the pages from before the upgrade, in case you edited any."))]


def _graded_with(report: Report) -> tuple[str, tuple[tuple[str, float], ...], str | None]:
    return report.course, tuple((result.id, result.max_score) for result in report.exercises), report.edition


def _earlier_rows(store: ClassStore) -> list[dict[str, str]]:
    """Returns no rows if a person has removed the gradebook, or made something else of it."""
    needed = {"id", "name", "score", "max_score", "late", "overridden", "submitted_as", "submitted_at"}
    with contextlib.suppress(InputError):
        sheet = roster.read_sheet(store.folder / gradebook.NAME)
        if needed <= set(sheet.header):
            return [dict(zip(sheet.header, row.cells, strict=True)) for row in sheet.rows]
    return []


def _ask(store: ClassStore, question: str) -> InputError:
    message = _("{folder} was made by an earlier gradlings, which remembered less.").format(folder=store.folder)
    return InputError(f"{message} {question}")
