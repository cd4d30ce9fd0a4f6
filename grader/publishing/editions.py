"""Settles which edition of a course an export grades. Inferring it would let a student lower the maximum."""

from __future__ import annotations

from grader.authoring import Course
from grader.catalog.selection import in_edition
from grader.errors import InputError
from grader.language import _, listed


def edition_for(course: Course, only: str | None) -> str | None:
    """Returns the latest edition that has the chosen exercises, unless the editions differ in what they ask."""
    alike: dict[tuple[object, ...], list[str]] = {}
    for year in course.editions:
        chosen, exercises = in_edition(course, only, year)
        if chosen is not course:  # The course itself comes back for an edition that lacks an exercise.
            alike.setdefault(tuple(exercises), []).append(year)
    if len(alike) > 1:
        spans = [years[0] if len(years) == 1 else f"{years[0]}–{years[-1]}" for years in alike.values()]
        message = _("The editions of {course} differ in what they ask ({editions}). Give yours with --edition.")
        raise InputError(message.format(course=course.name, editions=listed(spans)))
    return next((years[-1] for years in alike.values()), None)
