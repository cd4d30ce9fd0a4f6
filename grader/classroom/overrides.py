"""Reads what the instructor sets by hand, in a sheet that regrades never change. Classes and exams share it."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.records import total
from grader.storage import spreadsheets, times
from grader.storage.roster import ID_HEADINGS, NAME_HEADINGS, Ids, has_id, identity
from grader.text import did_you_mean

NAME = "overrides.csv"
EVERYONE = "*"
DROPPED = -1  # In an exam, this score takes the question out of the maximum.
WAIVED = timedelta.max  # With this extension, no time is late.
EXTENSION_HEADINGS = ("extension", "due", "延期")
SUBMITTED_HEADINGS = ("submitted", "submittedat", "submitteddate", "submissiontime", "提交时间")
_DROP, _EXCUSED, _WAIVE = ("drop", "dropped", "作废"), ("ex", "excused", "免交"), ("waived", "waive", "免罚")
_LARGEST = 10**6


class _Cells(NamedTuple):
    id: str
    exercise: str
    score: str
    reason: str
    adjust: str
    comment: str
    name: str
    extension: str = ""
    submitted: str = ""


_EXAM_COLUMNS = (
    ID_HEADINGS,
    ("exercise", "part", "question"),
    ("score", "points", "mark", "grade", "分数"),
    ("reason", "note"),
    ("adjust", "adjustment", "调整"),
    ("comment", "comments"),
    NAME_HEADINGS,
)
_COLUMNS = (*_EXAM_COLUMNS, EXTENSION_HEADINGS, SUBMITTED_HEADINGS)
EXAM_BLANK = spreadsheets.write([_Cells._fields[:5]])
BLANK = spreadsheets.write([[*_Cells._fields[:5], "extension", "submitted"]])


class Amount(NamedTuple):
    """A number of points, or a percentage of a maximum."""

    number: float
    is_percentage: bool = False

    def of(self, maximum: float) -> float:
        return self.number * maximum / 100 if self.is_percentage else self.number


def amount_in(text: str) -> Amount | None:
    """The plus sign may be missing, since a spreadsheet drops it."""
    match = re.fullmatch(r"([-−–+]?) *(.*?) *(%?)", unicodedata.normalize("NFKC", text))
    if not match or (number := spreadsheets.number_in(match[2])) is None or number >= _LARGEST:
        return None
    return Amount(number if match[1] in "+" else -number, bool(match[3]))


class Override(NamedTuple):
    """One row of the sheet. If it has nothing but a reason, it is a comment."""

    exercise: str  # It is empty for the total.
    reason: str
    is_own: bool  # It is not a row for everyone.
    score: float | None = None
    is_excused: bool = False
    adjust: Amount | None = None
    extension: datetime | timedelta | None = None
    submitted: datetime | None = None

    @property
    def sets_mark(self) -> bool:
        return self.score is not None or self.is_excused

    @property
    def gives_mark(self) -> bool:
        """Being excused from one exercise is no mark for a student who has none."""
        return self.is_own and (self.score is not None or (self.is_excused and not self.exercise))


Overrides = Mapping[str, Sequence[Override]]
"""Gives the rows by the student's id, or by EVERYONE."""


def of_student(overrides: Overrides, id: str, has_work: bool) -> list[Override]:
    """A row for everyone gives nothing to a student who handed in nothing, and gives way to their own mark."""
    own = overrides.get(id, ())
    taken = {row.exercise for row in own if row.sets_mark}
    common = overrides.get(EVERYONE, ()) if has_work else ()
    return [*(row for row in common if not (row.sets_mark and row.exercise in taken)), *own]


def read(
    path: Path,
    encoding: str | None,
    ids: Ids,
    known: Collection[str],
    *,
    is_exam: bool = False,
    due: datetime | None = None,
    zone: tzinfo | None = None,
) -> Overrides:
    """A row for a `known` exercise that is not being graded waits for a run that grades it."""
    complaint = _("{path} needs a header row with the column id, and with score, adjust, extension or reason.")
    sheet = times.with_years_first(spreadsheets.read(path, _is_header, complaint, encoding))
    found: dict[str, list[Override]] = defaultdict(list)
    for row, typed in sheet.cells(*(_EXAM_COLUMNS if is_exam else _COLUMNS)):
        cells = _Cells(*typed)
        with sheet.naming(row):
            student = _student(cells.id, ids)
            if not any(cells._replace(id="", name="")):  # The whole class list may have been pasted in.
                continue
            reason = f"{cells.reason} {cells.comment}".strip()
            override = Override(_exercise(cells.exercise, known, is_exam), reason, student != EVERYONE)
            override = _with_times(_with_mark(override, cells, is_exam), cells, due, zone)
            _check(override, found[student])
            found[student].append(override)
    return dict(found)


def _is_header(keys: list[str]) -> bool:
    return has_id(keys) and any(name in keys for names in _COLUMNS[2:] if names != NAME_HEADINGS for name in names)


def _student(typed: str, ids: Ids) -> str:
    if student := ids.find(typed) or (EVERYONE if identity(typed) in (EVERYONE, "all", "everyone") else None):
        return student
    cause = _("{id} is not the id of one student of this class.") if typed else _("the id is empty.")
    raise InputError(cause.format(id=typed))


def _exercise(typed: str, known: Collection[str], is_exam: bool) -> str:
    if typed not in known and typed.lower() in ("", "total", "*"):
        return ""
    name = re.sub(r"^q?(?=\d)", "Q", spreadsheets.key(typed)) if is_exam else typed  # So "q3 (a)" is Q3a.
    if name not in known:
        raise InputError(_("there is no exercise {id}.").format(id=name) + did_you_mean(name, known))
    return name


def _with_mark(override: Override, cells: _Cells, is_exam: bool) -> Override:
    if cells.score and cells.adjust:
        raise InputError(_("it has both a score and an adjustment. Give one of them."))
    if (cells.score or cells.adjust).lower() in _EXCUSED:
        return override._replace(is_excused=True)
    if is_exam and cells.score.lower() in _DROP:
        if override.is_own or not override.exercise:
            raise InputError(_("to drop a question, name it, and put * for the id."))
        return override._replace(score=DROPPED)
    if cells.adjust:
        if (adjust := amount_in(cells.adjust)) is None:
            raise InputError(_("the adjustment “{text}” is not like -3, +2 or -10%.").format(text=cells.adjust))
        return override._replace(adjust=adjust)
    if not cells.score:
        return override
    if (score := spreadsheets.number_in(cells.score)) is None or score >= _LARGEST:
        cause = _("the score “{score}” is not a number of 0 or more, such as 7 or 7.5.").format(score=cells.score)
        advice = " " + _("To add or take off points, use a column called adjust.") if amount_in(cells.score) else ""
        raise InputError(cause + advice)
    return override._replace(score=total([score]))


def _with_times(override: Override, cells: _Cells, due: datetime | None, zone: tzinfo | None) -> Override:
    if override.exercise and (cells.extension or cells.submitted):
        raise InputError(_("an extension or a time is for the whole work. Give it a row with no exercise."))
    submitted = times.time_in(cells.submitted, zone) if cells.submitted else None
    extension = extension_in(cells.extension, due, zone) if cells.extension else None
    return override._replace(submitted=submitted, extension=extension)


def extension_in(text: str, due: datetime | None, zone: tzinfo | None) -> datetime | timedelta:
    if text.lower() in _WAIVE:
        return WAIVED
    if (length := times.duration_in(text)) is not None:
        return length
    if not re.search(r"\d.*\D.*\d", text):
        raise InputError(_("the extension “{text}” is not like 2 days, 2026-10-05 23:59 or waived.").format(text=text))
    return times.deadline_in(text, zone, due)


def _check(override: Override, earlier: Sequence[Override]) -> None:
    if override == Override(override.exercise, "", override.is_own):
        raise InputError(_("it names an exercise, but has no score, adjustment or reason."))
    for other in earlier:
        if override.sets_mark and other.sets_mark and other.exercise == override.exercise:
            raise InputError(_("an earlier row sets the same mark."))
        if (override.extension and other.extension) or (override.submitted and other.submitted):
            raise InputError(_("an earlier row gives this student's extension or time too."))
        if override.adjust and other == override:
            raise InputError(_("an earlier row is the same. If both should count, give them different reasons."))
