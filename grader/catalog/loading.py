"""Turns the value of --course into a course."""

from __future__ import annotations

from grader.authoring import Course
from grader.catalog.selection import BUILT_IN, built_in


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
