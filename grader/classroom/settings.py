"""Holds all that bears on a class's or an exam's marks. Its folder remembers each setting until another is given."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from grader.catalog.selection import BUILT_IN
from grader.classroom.store import ClassStore
from grader.errors import InputError
from grader.language import _
from grader.storage.disk import checksum, read_bytes, write_file
from grader.storage.roster import Roster, read_roster
from grader.storage.spreadsheets import MAX_MEGABYTES

_PATHS = ("course", "roster", "overrides", "sheet", "times")
LATE_RULE = ("due", "late_penalty", "grace", "late_floor", "timezone", "times")


@dataclass(frozen=True)
class ClassSettings:
    """A setting that was never given is empty or None."""

    course: str = ""
    only: str | None = None
    edition: str | None = None
    timeout: float | None = None
    memory: int | None = None
    language: str = ""
    seed: str = ""
    due: str = ""  # The rule for late work is kept as it was typed.
    late_penalty: str = ""
    grace: str = ""
    late_floor: str = ""
    timezone: str = ""
    times: str = ""
    title: str | None = None
    out_of: float | None = None
    roster: str = ""
    overrides: str = ""
    names: str = ""  # They are "hidden" from those who mark written answers, or "shown".
    sheet: str = ""  # Only an exam has a response sheet.

    folder: str = ""  # This is where the class folder was, so that files which moved with it can be found.
    canvas_points: float | None = None  # Canvas keeps the maximum that it was first told for a new assignment.
    pages: str = ""  # Only a folder that was last written in format version 1 has this list.

    @staticmethod
    def from_text(stored: Mapping[str, str], folder: Path) -> ClassSettings:
        known = msgspec.convert({name: text for name, text in stored.items() if text}, ClassSettings, strict=False)
        moved: dict[str, Any] = {name: _moved(getattr(known, name), known.folder, folder) for name in _PATHS}
        return replace(known, **moved, folder=str(folder.resolve()))

    def as_text(self) -> dict[str, str]:
        """Returns those that were given, as they would be typed."""
        given = {name: value for name, value in msgspec.to_builtins(self).items() if value}
        return {name: f"{value:.15g}" if isinstance(value, float) else str(value) for name, value in given.items()}

    def updated(self, given: ClassSettings) -> ClassSettings:
        values = {name: value for name, value in asdict(given).items() if value}
        values |= {name: "" for name in LATE_RULE if values.get(name, "").lower() == "none"}
        for name in _PATHS:
            if values.get(name) and (name != "course" or values[name] not in BUILT_IN):
                values[name] = os.path.abspath(values[name])
        return replace(replace(self, seed=self.seed or secrets.token_hex(16)), **values)


class Encodings:
    """Remembers --encoding for a sheet only while it stays as it is, since the next download may be in another."""

    def __init__(self, given: str | None, stored: Mapping[str, str]) -> None:
        self._given, self._stored = given, stored
        self.used: dict[str, str] = {}  # Like `stored`, this gives the encoding by a sheet's checksum.

    def of(self, path: Path) -> str | None:
        if not path.is_file():
            return self._given
        digest = checksum(read_bytes(path, MAX_MEGABYTES))
        if encoding := self._given or self._stored.get(digest):
            self.used[digest] = encoding
        return encoding


def remembered_file(path: str, what: Literal["roster", "times"], store: ClassStore, is_given: bool) -> Path:
    """The file is read again on each run. If it has been deleted since, our copy stands in."""
    copy = store.path.with_name(f"{what}.csv")
    return Path(path) if is_given or Path(path).exists() or not copy.exists() else copy


def remembered_roster(path: str, store: ClassStore, encodings: Encodings, is_given: bool) -> Roster | None:
    if not path:
        return None
    file = remembered_file(path, "roster", store, is_given)
    return read_roster(file, encodings.of(file))


def keep_copies(settings: ClassSettings, store: ClassStore) -> None:
    for what, path in (("roster", settings.roster), ("times", settings.times)):
        if path and Path(path).exists():
            write_file(store.path.with_name(f"{what}.csv"), read_bytes(Path(path), MAX_MEGABYTES))


def own_sheet(store: ClassStore, name: str, blank: bytes) -> Path:
    """Returns a sheet that is the instructor's to fill in, or the workbook that they saved it as."""
    path = store.folder / name
    if (workbook := path.with_suffix(".xlsx")).is_file():
        if path.is_file() and len(read_bytes(path, MAX_MEGABYTES).strip(b"\0\r\n,; ").splitlines()) > 1:
            raise in_two_files(path, workbook)
        return workbook
    if not path.exists():
        write_file(path, blank)
    return path


def in_two_files(sheet: Path, workbook: Path) -> InputError:
    message = _("Both {sheet} and {workbook} are filled in. Remove the one that should not count.")
    return InputError(message.format(sheet=sheet, workbook=workbook))


def _moved(path: str, old_folder: str, new_folder: Path) -> str:
    """Prefers what lies in the same place beside the class folder, after both were moved or copied together."""
    if not old_folder or not os.path.isabs(path) or Path(path).drive != Path(old_folder).drive:
        return path
    beside = os.path.normpath(new_folder.resolve() / os.path.relpath(path, old_folder))
    return beside if os.path.exists(beside) else path
