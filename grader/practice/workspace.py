"""A folder of stubs that a student works in. Its .gradlings/ holds all that the tool keeps about them."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple

from grader.disk import write_whole
from grader.errors import InputError
from grader.language import _

FORMAT = 1
_STATE = ".gradlings"
_MARKER = "workspace.json"


class Workspace(NamedTuple):
    root: Path
    course: str

    @property
    def state(self) -> Path:
        return self.root / _STATE

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)


def find(start: Path | None = None) -> Workspace | None:
    """The workspace that a folder is in; by default, the current folder."""
    try:
        start = (start or Path.cwd()).resolve()
    except OSError:  # the current folder was deleted
        return None
    for folder in (start, *start.parents):
        if os.path.isfile(folder / _STATE / _MARKER):
            return _load(folder)
    return None


def require() -> Workspace:
    workspace = find()
    if workspace is None:
        raise InputError(_("This folder is not in a workspace. Make one with `grade init DIR`, and go there."))
    return workspace


def _load(root: Path) -> Workspace:
    path = root / _STATE / _MARKER
    try:
        marker = json.loads(path.read_bytes())
        if marker["format"] > FORMAT:
            raise InputError(_("{path} was written by a newer gradlings. Upgrade to use it.").format(path=path))
        return Workspace(root, str(marker["course"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        message = _("Cannot read {path}. Delete it and run `grade init {root}`, which keeps your work.")
        raise InputError(message.format(path=path, root=root)) from error


def create(root: Path, course: str, stubs: list[Path]) -> list[Path]:
    """Returns the stubs that were written. A file that is there already is never touched."""
    written = []
    try:
        (root / _STATE).mkdir(parents=True, exist_ok=True)
        marker = root / _STATE / _MARKER
        if not marker.exists():
            write_whole(marker, json.dumps({"format": FORMAT, "course": course}).encode())
        elif (existing := _load(root).course) != course:
            raise InputError(_("{root} is a workspace for the course {course}.").format(root=root, course=existing))
        for stub in stubs:
            if not os.path.lexists(root / stub.name):
                write_whole(root / stub.name, stub.read_bytes())
                written.append(root / stub.name)
    except OSError as error:
        raise InputError(_("Cannot write {path}: {reason}.").format(path=root, reason=error.strerror)) from error
    return written
