"""Reads the marks that people type into written.csv and its copies, and writes that sheet anew with all of them.

A sheet may be out of date: it was open while a run rewrote it, or a marker took it home. So each row's `ref` tells
what the row held when it was written, and only a cell that differs from that is an edit.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.classroom.store import ClassStore
from grader.classroom.written.entries import EXCERPT_LENGTH, FIELDS, Entries, Entry, digest
from grader.language import _
from grader.records import total
from grader.storage import spreadsheets
from grader.storage.roster import Ids, identity
from grader.storage.spreadsheets import Row, Sheet, key
from grader.text import did_you_mean, printable

NAME = "written.csv"
# `row` comes first to bear the byte order mark, as in the gradebook.
HEADINGS = ("row", "id", "name", "exercise", "answer", "score", "max_score", "comment", "status", "ref")
_REF = re.compile(r"([a-z]+)-([0-9a-f]{7})-([0-9a-f]{7})-([0-9a-f]{7})")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[?!]|#N/A|Err:5\d\d")
_DECIMAL_POINT = re.compile(r"\.(?=\d\d?$)")  # Before three digits, a comma could be one for thousands.
_ALL_EXCERPTS = 1_500_000  # These characters keep the sheet within the size that can be read back.


def paths(folder: Path) -> list[Path]:
    """The class's own sheet comes first, and then the markers' copies from the oldest."""
    found = [path for path in folder.glob("written*") if path.suffix.lower() in (".csv", ".xlsx") and path.is_file()]
    return sorted(found, key=lambda path: (path.name != NAME, path.stat().st_mtime, path.name))


def ref(entry: Entry) -> str:
    return "-".join([entry.code, entry.version, *(_digest_of(entry.typed[name]) for name in FIELDS)])


def _digest_of(typed: str) -> str:
    return digest(" ".join(typed.split()))


class _Edit(NamedTuple):
    sheet: Sheet
    row: Row
    entry: Entry
    field: str
    typed: str


class MarkingSheet:
    def __init__(self, entries: Entries, store: ClassStore) -> None:
        self._entries, self._store = entries, store
        self._ids = Ids((one.student for one in entries), [(one.sender, one.student) for one in entries])
        self._once_called = defaultdict(set)
        for entry in entries:
            for id in entry.former_ids:
                self._once_called[identity(id)].add(entry.student)
        self._at_start = {entry.code: ref(entry) for entry in entries}
        # A copy stays in the folder, and must not undo what has been changed since it was first read.
        self._known, self._seen = store.noted("written_edits", bool), dict[str, bool]()
        self._made_now: dict[tuple[str, str], Path] = {}
        self._own_headings: list[str] = []
        self._own_cells: dict[str, list[str]] = {}
        self._delimiter = ","

    def read(self, encodings: Mapping[Path, str | None]) -> None:
        """Takes in and stores the edits of all these sheets, or of none if one has a bad row."""
        complaint = _("{path} needs a header row with the columns id, exercise and score.")
        sheets = [spreadsheets.read(path, _is_header, complaint, encoding) for path, encoding in encodings.items()]
        clashes = [edit for sheet in sheets for edit in self._take_in(sheet)]
        for sheet, row, entry, field, typed in clashes:
            if _digest_of(typed) != _digest_of(entry.typed[field]):
                cause = _("it has “{typed}”, but {other} gave this answer “{theirs}”. Make the two agree.")
                raise sheet.error(
                    row, cause.format(typed=typed, other=entry.typed_in[field], theirs=entry.typed[field])
                )
        self._entries.save()
        self._store.put_noted("written_edits", self._seen)

    def _take_in(self, sheet: Sheet) -> Iterator[_Edit]:
        """Yields each edit that clashes with another marker's."""
        columns = {heading: sheet.column([key(heading)]) for heading in HEADINGS}
        columns["comment"] = sheet.column(["comment", "comments", "feedback"])
        own = [column for column in range(len(sheet.header)) if column not in columns.values()]
        if sheet.path.name == NAME:
            self._own_headings, self._delimiter = [sheet.header[column] for column in own], sheet.delimiter
        for row in sheet.rows:
            cells = {heading: row.cells[column] for heading, column in columns.items() if column is not None}
            if not (entry := self._entry_of(sheet, row, cells)):
                continue
            if sheet.path.name == NAME:
                self._own_cells[entry.code] = [row.cells[column] for column in own]
            has_ref = bool(_REF.fullmatch(cells.get("ref", ""))) and cells["ref"].startswith(entry.code)
            _code, version, *bases = (cells["ref"] if has_ref else self._at_start[entry.code]).split("-")
            for field, base in zip(FIELDS, bases, strict=True):
                if field not in cells or not (cells[field] or has_ref):
                    continue
                edit = _Edit(sheet, row, entry, field, _checked(sheet, row, field, cells[field]))
                if self._is_new(edit, base, cells["ref"] if has_ref else ""):
                    if self._clashes(edit, base):
                        yield edit
                    else:
                        self._make(edit, version)
            is_confirmed = has_ref and cells["score"] and cells.get("status", "changed") != "changed"
            if is_confirmed and version == entry.version and bases[0] == _digest_of(entry.typed["score"]):
                entry.marked_version = version

    def _entry_of(self, sheet: Sheet, row: Row, cells: Mapping[str, str]) -> Entry | None:
        """The `ref` comes first, since a spreadsheet may have spoilt the id."""
        id, exercise, by_code = cells["id"], cells["exercise"], self._entries.by_code
        student = self._ids.find(id)
        named = by_code.get(id) or self._entries.find(student or "", exercise)
        entry = by_code.get(cells.get("ref", "").partition("-")[0])
        once_called = self._once_called.get(identity(id), set())
        if entry and entry.student in once_called and entry.exercise == exercise:
            return entry
        if entry and named and entry is not named:
            raise sheet.error(row, _("its ref is another row's. Were only some of the columns sorted? Undo that."))
        is_filled_in = any(cells.get(field) for field in FIELDS)
        if not entry and named and is_filled_in and once_called - {named.student}:
            cause = _(
                "the ids have changed, and {id} has been that of two students. Give the row its ref from {sheet}."
            )
            raise sheet.error(row, cause.format(id=id, sheet=NAME))
        if entry or named or not is_filled_in:
            return entry or named
        if student is None:
            cause = _("nobody with the id {id} has a written answer.") if id else _("the id is empty.")
            raise sheet.error(row, cause.format(id=id))
        known = {one.exercise for one in self._entries if one.student == student}
        cause = _("{id} has no written answer called {exercise}.").format(id=id, exercise=exercise)
        raise sheet.error(row, cause + did_you_mean(exercise, known))

    def _is_new(self, edit: _Edit, base: str, row_ref: str) -> bool:
        if row_ref and _digest_of(edit.typed) == base:
            return False
        seen = "-".join([edit.sheet.path.name, edit.entry.code, row_ref, edit.field, _digest_of(edit.typed)])
        self._seen[seen] = True
        current = edit.entry.typed[edit.field]
        return seen not in self._known and not _is_garbled(edit.typed, current)

    def _clashes(self, edit: _Edit, base: str) -> bool:
        """It does if its marker cannot have seen what someone else has typed there."""
        entry, path = edit.entry, edit.sheet.path
        if self._made_now.get((entry.code, edit.field)) == path:
            return True
        current = entry.typed[edit.field]
        is_same_marker = _marker(entry.typed_in.get(edit.field, "")) == _marker(path.name)
        return bool(current) and _digest_of(current) != base and not is_same_marker

    def _make(self, edit: _Edit, version: str) -> None:
        sheet, row, entry, field, typed = edit
        if field == "score" and typed and float(typed) > entry.max_score:
            cause = _("the score {score} is above the question's {points} points. A bonus goes in overrides.csv.")
            raise sheet.error(row, cause.format(score=typed, points=entry.max_score))
        if field == "score" and typed != entry.typed[field]:
            entry.marked_version = version
        entry.typed[field], entry.typed_in[field] = typed, sheet.path.name
        self._made_now[entry.code, field] = sheet.path

    def content(self, entries: Sequence[Entry], shown: Callable[[Entry], tuple[str, str, str]]) -> bytes:
        """`shown` gives an entry's id, name and answer. A person's own columns and separator are kept."""
        length = min(EXCERPT_LENGTH, _ALL_EXCERPTS // (len(entries) or 1))
        point = "," if self._delimiter == ";" else "."
        rows: list[list[str | int]] = [[*HEADINGS, *self._own_headings]]
        for number, entry in enumerate(entries, start=1):
            id, name, answer = shown(entry)
            answer = answer if len(answer) <= length else answer[:length] + "..."
            points = [_DECIMAL_POINT.sub(point, text) for text in (entry.typed["score"], str(total([entry.max_score])))]
            own = self._own_cells.get(entry.code, [""] * len(self._own_headings))
            rows.append([number, id, name, entry.exercise, answer, *points, entry.typed["comment"], entry.state])
            rows[-1] += [ref(entry), *own]
        return spreadsheets.write(rows, delimiter=self._delimiter)


def _is_header(keys: list[str]) -> bool:
    """A student's answer may hold these words, but the row of one also has a ref."""
    return {"id", "exercise", "score"} <= set(keys) and not any(re.search("[0-9a-f]{21}", one) for one in keys)


def _checked(sheet: Sheet, row: Row, field: str, typed: str) -> str:
    if field == "comment":
        if _FORMULA_ERROR.fullmatch(typed):
            cause = _("a spreadsheet took the comment for a formula, and left {error}. Type it again after a ' sign.")
            raise sheet.error(row, cause.format(error=typed))
        return printable(typed.replace("\r\n", "\n").replace("\r", "\n"))
    if not typed:
        return ""
    if (score := spreadsheets.number_in(typed)) is None:
        cause = _("the score “{score}” is not a number of 0 or more, such as 7 or 7.5.")
        raise sheet.error(row, cause.format(score=typed))
    return str(total([score]))


def _is_garbled(typed: str, current: str) -> bool:
    """A sheet that is saved in a narrow encoding has question marks for the letters that this lacks."""
    plain = [re.sub(r"[^!->@-~]", "", text) for text in (typed, current)]
    return plain[0] == plain[1] and typed.count("?") > current.count("?") and not current.isascii()


def _marker(file_name: str) -> str:
    """A browser numbers the later downloads of a marking page, and written.xlsx is written.csv in another form."""
    return re.sub(r"^(written-.*?) ?\(\d+\)$", r"\1", file_name.rpartition(".")[0])
