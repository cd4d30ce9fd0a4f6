"""Turns the value of --course into a course."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from grader.authoring import Course
from grader.catalog.selection import BUILT_IN, built_in
from grader.source_notebooks.file_names import is_source_file


def load_any_course(name: str) -> Course[Any]:
    """This is for the commands that also take a source notebook or script."""
    if not is_source_file(name):
        return load_course(name)
    from grader.catalog.notebook_course import notebook_course

    return notebook_course(Path(name))


def load_course(name: str) -> Course:
    """The name is that of a built-in course, an instructor's folder, or a TOML file in such a folder."""
    if name in BUILT_IN:
        return built_in(name)
    from grader.catalog import earlier, settings, sources, validation  # The built-in courses do without these.

    source = sources.source_of(name)
    course = settings.apply(source)
    if source.custom_course:
        validation.check_exercises(course, source.custom_course)
    return earlier.with_earlier(course, source.path.parent) if source.path.name == sources.FROZEN else course
