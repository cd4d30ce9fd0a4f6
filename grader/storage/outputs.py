"""Writes what commands make. A command replaces only what it wrote itself, and what nobody has edited since.

Each folder that is written to has a ledger, which gives the command and the checksum of every file.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.storage.disk import checksum, damaged, read_bytes, read_versioned, write_whole, writing_to

if sys.platform != "win32":
    import fcntl

LEDGER = ".written.json"
_VERSION = 2

IfEdited = Literal["refuse", "replace", "set aside"]
"""What to do with a file that is in the way, and that a person or another command made."""


class _WrittenFile(NamedTuple):
    command: str
    checksums: list[str]  # While the file is being replaced, its old and its new content both count as ours.


class Folder:
    """A folder that one command writes to, and that may also hold anyone else's files."""

    def __init__(self, path: Path, command: str, if_edited: IfEdited = "refuse") -> None:
        if os.path.exists(path) and not os.path.isdir(path):
            raise InputError(_("{path} is a file. Give a folder.").format(path=path))
        self.path, self._command, self._if_edited = path, command, if_edited
        self._ledger = _read_ledger(path / LEDGER)

    def own_names(self) -> list[str]:
        return [name for name in self._ledger if self._owns(name)]

    def holds_work(self, name: str) -> bool:
        """Tells whether replacing the file would lose something that this command did not write."""
        path = self.path / name
        if os.path.islink(path) or not os.path.isfile(path):
            return os.path.lexists(path)  # We make only plain files, so a person made anything else.
        own = self._ledger[name].checksums if self._owns(name) else []
        return self._checksum(name) not in (*own, checksum(b""))  # A script may make an empty file for us to fill.

    def check(self, name: str) -> None:
        if os.path.isdir(self.path / name):
            raise InputError(_("{path} is a folder. --output needs the name of a file.").format(path=self.path / name))
        if self._if_edited != "refuse" or not self.holds_work(name):
            return
        owner = self._ledger[name].command if name in self._ledger else None
        if owner is None:
            message = _("{path} is there already. Choose another --output, or add --force.")
        elif owner == self._command:
            message = _("{path} holds changes that would be lost. Choose another --output, or add --force.")
        else:
            message = _("{path} was written by `grade {command}`. Choose another --output, or add --force.")
        raise InputError(message.format(path=self.path / name, command=owner))

    def adopt(self, names: Iterable[str], checksums: Iterable[str]) -> None:
        """Takes over the files that have one of these checksums, from a record that predates the ledger."""
        known = set(checksums)
        with self._updating():
            for name in names:
                if name not in self._ledger and (found := self._checksum(name)) in known:
                    self._ledger[name] = _WrittenFile(self._command, [found])

    def write(
        self, files: Mapping[str, bytes] | Iterable[tuple[str, bytes]], tidy: bool = False, keep: Collection[str] = ()
    ) -> dict[str, str]:
        """Writes all of the files or, if one is refused, none. `tidy` removes this command's others, but `keep`.

        Returns the new name of each file that was set aside, by its old one.
        """
        with self._updating(), contextlib.ExitStack() as cleanup:
            wanted: dict[str, str] = {}
            drafts: dict[str, Path] = {}
            for name, data in files.items() if isinstance(files, Mapping) else files:
                wanted[name], draft = checksum(data), self._draft_of(name)
                draft.unlink(missing_ok=True)  # A kill may have left one.
                if self._checksum(name) != wanted[name]:
                    self.check(name)
                    drafts[name] = draft
                    cleanup.callback(draft.unlink, missing_ok=True)
                    _create(draft, data, permissions_of=self.path / name)
            stale = [name for name in self.own_names() if tidy and name not in wanted and name not in keep]
            edited = [name for name in (*drafts, *stale) if self._if_edited == "set aside" and self.holds_work(name)]
            set_aside = {name: self._set_aside(name) for name in edited}
            self._put_in_place(drafts, wanted)
            for name in stale:
                self._remove(name)
            return set_aside

    def remove(self, name: str) -> None:
        """Removes the file if it is this command's own and unedited."""
        with self._updating():
            self._remove(name)

    def _owns(self, name: str) -> bool:
        return name in self._ledger and self._ledger[name].command == self._command

    def _draft_of(self, name: str) -> Path:
        """It goes in the nearest folder that exists, so that a refusal leaves no new folder behind."""
        folder = next(filter(os.path.lexists, (self.path / name).parents))
        return folder / f".{checksum(os.fsencode(name))[:16]}.draft"

    def _put_in_place(self, drafts: Mapping[str, Path], checksums: Mapping[str, str]) -> None:
        for name in drafts:
            self._ledger[name] = _WrittenFile(self._command, [checksums[name], self._checksum(name)])
        self._save()  # The ledger goes first, so that a kill leaves no file of ours looking like an edit.
        for name, draft in drafts.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(draft, self.path / name)
        for name, written in checksums.items():
            if name not in self._ledger or self._owns(name):
                self._ledger[name] = _WrittenFile(self._command, [written])

    def _remove(self, name: str) -> None:
        if self._owns(name) and not self.holds_work(name):
            (self.path / name).unlink(missing_ok=True)
            del self._ledger[name]

    def _set_aside(self, name: str) -> str:
        path = self.path / name
        copies = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        free = next(copy for copy in copies if not os.path.lexists(copy))
        return path.rename(free).relative_to(self.path).as_posix()

    def _checksum(self, name: str) -> str:
        """It is empty if there is no such file."""
        return checksum(read_bytes(self.path / name, 2000)) if (self.path / name).is_file() else ""

    @contextlib.contextmanager
    def _updating(self) -> Iterator[None]:
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            with locked(self.path):
                self._ledger = _read_ledger(self.path / LEDGER)
                yield
                self._save()

    def _save(self) -> None:
        files = {name: written._asdict() for name, written in self._ledger.items()}
        # In a shared folder the ledger may be another user's. Our files then count as a person's, which is safe.
        with contextlib.suppress(PermissionError):
            write_whole(self.path / LEDGER, json.dumps({"version": _VERSION, "files": files}).encode())


class File:
    """The one file that --output names. Make this before any slow work, since it refuses at once."""

    def __init__(self, path: Path, command: str, if_edited: IfEdited = "refuse") -> None:
        self.path = path
        self._folder: Folder | None = None
        self._target = Path(os.path.realpath(path)) if os.path.islink(path) else path
        with writing_to(path):
            self._stream = _standard_stream_at(path)
            is_device_or_pipe = path.exists() and not path.is_file() and not path.is_dir()
            if not self._stream and not is_device_or_pipe:
                with locked(self._target.parent):  # Another run may be between its ledger and its file.
                    self._folder = Folder(self._target.parent, command, if_edited)
                    self._folder.check(self._target.name)

    def write(self, data: bytes) -> dict[str, str]:
        if self._folder:
            return self._folder.write({self._target.name: data})
        with writing_to(self.path), open(os.dup(self._stream) if self._stream else self.path, "wb") as stream:
            stream.write(data)
        return {}

    def remove(self) -> None:
        if self._folder:
            self.write(b"")  # This makes it ours, if --force allows that.
            self._folder.remove(self._target.name)


def if_edited(force: bool) -> IfEdited:
    return "replace" if force else "refuse"


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes commands that work in one folder take turns. Never nest it, or write through a Folder inside it."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":  # Windows cannot lock a folder.
            with contextlib.suppress(OSError):  # Nor can some network drives.
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def _create(path: Path, data: bytes, permissions_of: Path) -> None:
    with path.open("xb") as file:
        if permissions_of.is_file():
            shutil.copymode(permissions_of, path)  # A key that was made private stays so.
        file.write(data)


def _standard_stream_at(path: Path) -> int | None:
    """A shell may have pointed /dev/stdout at a log, which is then to be added to and not replaced."""
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            # Windows gives every pipe and device the number 0.
            if path.stat().st_ino and os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _read_ledger(path: Path) -> dict[str, _WrittenFile]:
    if not os.access(path, os.R_OK):  # There is none, or it is another user's.
        return {}
    document = read_versioned(path, _VERSION, 100)
    try:
        files = _from_version_1(document["files"]) if document["version"] == 1 else document["files"]
        ledger = {name: _WrittenFile(str(one["command"]), list(one["checksums"])) for name, one in files.items()}
    except (LookupError, TypeError, AttributeError) as error:
        raise damaged(path) from error
    if any(".." in Path(name).parts or Path(name).anchor for name in ledger):
        raise damaged(path)
    return {name: written for name, written in ledger.items() if os.path.lexists(path.parent / name)}


# Version 1 did not name the command. Each of these cleared away the others' files, so one file tells which it was.
_TELLING_FILES = {
    "marks.json": "mark",
    "install.py": "handout",
    ".github/workflows/grade.yml": "export github",
    ".gitlab-ci.yml": "export gitlab",
    "autograder.zip": "export gradescope",
    "autograder.py": "export classroom50",
    "info.json": "export prairielearn",
    "Dockerfile": "export container",
}
_PROBLEM_SET_STEMS = ("record", "responses", "responses-blank", "papers", "key", "practice", "moodle", "canvas")


def _from_version_1(files: Mapping[str, str]) -> dict[str, Any]:
    def command_of(name: str) -> str:
        stem, suffix = os.path.splitext(name)
        if stem in _PROBLEM_SET_STEMS and suffix != ".py":
            return "problemset"
        return next((command for telling, command in _TELLING_FILES.items() if telling in files), "handout")

    return {name: {"command": command_of(name), "checksums": [written]} for name, written in files.items()}
