"""A workspace is a folder of stubs that a student works in. Its .gradlings/ holds all that the tool keeps."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.storage.disk import check_version, write_file, write_whole, writing_to

FORMAT = 1
STATE = ".gradlings"
MARKER = "workspace.json"


class Workspace(NamedTuple):
    root: Path
    course: str

    @property
    def state(self) -> Path:
        return self.root / STATE

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)


def find(start: Path | None = None) -> Workspace | None:
    """Find the workspace that a folder is in. The default is the current folder."""
    try:
        start = (start or Path.cwd()).resolve()
    except OSError:  # The current folder was deleted.
        return None
    for folder in (start, *start.parents):
        if os.path.isfile(folder / STATE / MARKER):
            return _load(folder)
    return None


def require() -> Workspace:
    workspace = find()
    if workspace is None:
        raise InputError(_("This folder is not in a workspace. Make one with `grade init DIR`, and go there."))
    return workspace


def _load(root: Path) -> Workspace:
    path = root / STATE / MARKER
    try:
        stored = json.loads(path.read_bytes())
        check_version(stored["format"], FORMAT, path)
        course = str(stored["course"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        message = _("Cannot read {path}. Delete it and run `grade init {root}`, which keeps your work.")
        raise InputError(message.format(path=path, root=root)) from error
    if course.isidentifier():  # It is a built-in course.
        return Workspace(root, course)
    _check_apart(root, course)
    return Workspace(root, str(root / course))


def _check_apart(root: Path, course: str) -> None:
    """A course's code runs unconfined, and a workspace may be one that a student handed in."""
    path = root / course
    code = (path if path.is_dir() else path.parent).resolve() / "course.py"
    if code.exists() and code.is_relative_to(root.resolve()):
        raise InputError(_("The workspace {root} may not hold its own course.py. Keep them apart.").format(root=root))


def marker(course: str) -> bytes:
    """`course` is a built-in one's name, or a path, which may be relative to the workspace."""
    return json.dumps({"format": FORMAT, "course": course}).encode()


def create(root: Path, course: str, files: Mapping[str, bytes]) -> list[str]:
    """Write the files, and return the names of those written. A file that is there already is never touched."""
    written = []
    if not course.isidentifier():
        _check_apart(root, course)
    with writing_to(root):
        (root / STATE).mkdir(parents=True, exist_ok=True)
        if not (root / STATE / MARKER).exists():
            write_whole(root / STATE / MARKER, marker(course))
        elif os.path.realpath(existing := _load(root).course) != os.path.realpath(course):
            raise InputError(_("{root} is a workspace for the course {course}.").format(root=root, course=existing))
        for name, data in files.items():
            if not os.path.lexists(root / name):
                write_file(root / name, data)
                written.append(name)
    return written
