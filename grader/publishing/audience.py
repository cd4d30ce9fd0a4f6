"""Refuses an output folder in which students would get more than was meant for them."""

from __future__ import annotations

import os
from pathlib import Path

from grader.catalog.given_files import files_in
from grader.catalog.sources import CODE, SETTINGS
from grader.errors import InputError
from grader.language import _
from grader.storage.disk import MARKER, STATE, is_workspace
from grader.storage.outputs import Folder

# Each of these tells that its folder holds an exam, marks, a hidden export or someone's answers.
_TELLING = ("record.json", "marks.json", "gradebook.csv", "results.sqlite", "autograder.zip", "submission.zip")
_PUBLIC = (f"{STATE}/{MARKER}", ".github/gradlings", ".gitlab/gradlings", "autograder.py")
# Each of these holds pages for students, if that file lies beside it.
_PAGE_FOLDERS = {"reports": "private/results.sqlite", "feedback": "marks.json", "online": "record.json"}


def check_for_students(output: Path, command: str, is_given_whole: bool) -> None:
    """Of a set-up for CI, only its own folder is to be committed, so the course may lie next to it."""
    telling = (*_TELLING, CODE, SETTINGS) if is_given_whole else _TELLING
    found = [path for path in files_in(output) if path.name in telling]
    if found:  # A given file may have such a name.
        ours = {name for public in ("handout", command) for name in Folder(output, public).own_names()}
        found = [path for path in found if path.relative_to(output).as_posix() not in ours]
    found += files_in(output / STATE / "old")  # `grade reset` keeps what was tried out here.
    if found:
        message = _("Students would get {path} too, and what lies beside it. Choose another --output, or move it away.")
        raise InputError(message.format(path=found[0]))


def check_for_staff(output: Path) -> None:
    _check_not_among_pages(output)
    for folder in (output.absolute(), *output.absolute().parents):
        if any((folder / name).exists() for name in _PUBLIC):
            message = _("This set-up holds the course's code, but {path} goes to students. Choose another --output.")
            raise InputError(message.format(path=folder))


def check_kept_from_students(output: Path) -> None:
    _check_not_among_pages(output)
    for folder in (output.absolute(), *output.absolute().parents):
        if (folder / "install.py").exists() and is_workspace(folder):
            message = _("{path} is a handout, so students would get what is meant for staff. Choose another --output.")
            raise InputError(message.format(path=folder))


def _check_not_among_pages(output: Path) -> None:
    path = Path(os.path.realpath(output))
    for folder in (path, *path.parents):
        if (beside := _PAGE_FOLDERS.get(folder.name)) and os.path.exists(folder.parent / beside):
            message = _("{path} holds the pages that go to students, and this is for staff. Choose another --output.")
            raise InputError(message.format(path=folder))


def check_apart(output: Path, course_folder: Path) -> None:
    is_inside = any(output.resolve().is_relative_to(course_folder.resolve() / n) for n in ("exercises", "solutions"))
    if is_inside or (output / CODE).exists() or (output / SETTINGS).exists():
        raise InputError(_("{path} is a course's own folder. Choose another --output.").format(path=output))
