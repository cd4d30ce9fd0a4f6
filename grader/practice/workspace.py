"""A workspace is a folder of stubs that a student works in. Its .gradlings/ holds all that the tool keeps."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.language import LANGUAGES, _
from grader.source_notebooks.file_names import PACKED_PUBLIC, is_source_file
from grader.storage.disk import MARKER, STATE, check_version, is_workspace, write_file

FORMAT = 2


class Workspace(NamedTuple):
    root: Path
    course: str
    language: str | None = None  # Without one, the locale's is spoken.
    has_notebooks: bool = False

    @property
    def state(self) -> Path:
        return self.root / STATE

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)

    def file_for(self, chapter_file: str) -> str:
        """Return the name that a chapter is worked on under: its .py, or its notebook."""
        is_notebook = self.has_notebooks and not os.path.lexists(self.root / chapter_file)
        return chapter_file.removesuffix(".py") + ".ipynb" if is_notebook else chapter_file


def find(start: Path | None = None) -> Workspace | None:
    """Find the workspace that a folder is in. The default is the current folder."""
    try:
        start = (start or Path.cwd()).resolve()
    except OSError:  # The current folder was deleted.
        return None
    for folder in (start, *start.parents):
        if is_workspace(folder):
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
        course, language = str(stored["course"]), stored.get("language")
    except (OSError, ValueError, KeyError, TypeError) as error:
        message = _("Cannot read {path}. Delete it and run `grade init {root}`, which keeps your work.")
        raise InputError(message.format(path=path, root=root)) from error
    course = course if is_built_in(course) else str(root / course)
    _check_apart(root, os.path.abspath(course))  # A name that turns out not to be built in is taken for a folder.
    return Workspace(root, course, language if language in LANGUAGES else None, bool(stored.get("notebooks")))


def is_built_in(course: str) -> bool:
    """A course's folder is always stored as a path with a separator in it."""
    return course.replace("-", "_").isidentifier()


def _check_apart(root: Path, course: str) -> None:
    """A course's code runs unconfined, and a workspace may be one that a student handed in."""
    path = root / course
    if is_source_file(path) and path.name != PACKED_PUBLIC and path.resolve().is_relative_to(root.resolve()):
        raise InputError(_("The workspace {root} may not hold its own source notebook.").format(root=root))
    code = (path if path.is_dir() else path.parent).resolve() / "course.py"
    if code.exists() and code.is_relative_to(root.resolve()):
        raise InputError(_("The workspace {root} may not hold its own course.py. Keep them apart.").format(root=root))


def marker(course: str, language: str | None, has_notebooks: bool) -> bytes:
    """`course` is a built-in one's name, or a path, which may be relative to the workspace."""
    return json.dumps({"format": FORMAT, "course": course, "language": language, "notebooks": has_notebooks}).encode()


def save(workspace: Workspace) -> None:
    """Make the folder a workspace, or change what it remembers."""
    course = workspace.course
    if not is_built_in(course):
        _check_apart(workspace.root, course)
        if Path(course).is_relative_to(workspace.state):  # A handout can then be moved.
            course = Path(course).relative_to(workspace.root).as_posix()
    write_file(workspace.state / MARKER, marker(course, workspace.language, workspace.has_notebooks))
