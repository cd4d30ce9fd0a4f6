"""Finds what an instructor's course is made of."""

from __future__ import annotations

import traceback
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring import Chapter, Course
from grader.catalog import importing, practice_reader, translations
from grader.catalog.public_cases import with_public_cases
from grader.catalog.selection import BUILT_IN
from grader.errors import GraderFault, InputError
from grader.language import _
from grader.source_notebooks.file_names import is_source_file, not_for_source_notebooks
from grader.storage import toml
from grader.text import did_you_mean

CODE, SETTINGS, FROZEN = "course.py", "course.toml", "practice.json"


class CourseSource(NamedTuple):
    custom_course: Course | None  # This holds the instructor's own exercises, if there are any.
    settings: dict[str, Any]
    path: Path  # The settings are in this file.

    @property
    def folder(self) -> Path:
        """This holds exercises/ and solutions/."""
        return self.custom_course.folder if self.custom_course else self.path.parent

    @property
    def own_chapters(self) -> list[Chapter]:
        return self.custom_course.every_chapter if self.custom_course else []


def source_of(name: str) -> CourseSource:
    if name in BUILT_IN:
        return CourseSource(None, {"name": name, "base": name}, Path(SETTINGS))
    if is_source_file(name):
        raise not_for_source_notebooks()
    path = Path(name) if Path(name).suffix.lower() == ".toml" else Path(name, SETTINGS)
    code, frozen = path.with_name(CODE), path.with_name(FROZEN)
    if not (frozen.is_file() or path.is_file() or (code.is_file() and path != Path(name))):
        if notebook := min(Path(name).glob("*.ipynb"), default=None):
            raise InputError(_("One notebook is one course. Give its file, such as {path}.").format(path=notebook))
        message = _("There is no course {name}: it is not built in, nor a folder with a course.toml or a course.py.")
        raise InputError(message.format(name=name) + did_you_mean(name, BUILT_IN))
    translations.use_those_in(path.parent)
    if frozen.is_file():
        return CourseSource(*practice_reader.thaw(frozen), frozen)
    return CourseSource(_run(code) if code.is_file() else None, toml.read(path) if path.is_file() else {}, path)


def _run(code: Path) -> Course:
    """This is the instructor's code, and is trusted."""
    try:
        found = importing.run(code).get("COURSE")
        if isinstance(found, Course):
            found.exercises_among(found.ids)  # This imports them, so that a broken module is the author's error.
    except (Exception, SystemExit) as error:
        raise InputError(authors_error(error, code)) from error
    if not isinstance(found, Course):
        raise InputError(_("{path} has to define COURSE = Course(...).").format(path=code))
    return with_public_cases(found)


def authors_error(error: BaseException, code: Path = Path(CODE)) -> str:
    """Words an error with the last line of course.py that it passed through."""
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename.endswith(CODE)]
    where = f"{code}:{lines[-1]}" if lines else code
    return str(error) if isinstance(error, GraderFault) else f"{where}: {type(error).__name__}: {error}"
