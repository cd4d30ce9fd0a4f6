"""Turns what a user typed into an edition of a course, and its exercises."""

from __future__ import annotations

import importlib
from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.errors import InputError
from grader.language import _, listed
from grader.submissions.submission import Files
from grader.text import did_you_mean

BUILT_IN = ("basics", "cs231n")


def built_in(name: str) -> Course:
    course: Course = importlib.import_module(f"grader.courses.{name}").COURSE
    return course


def resolve_edition_and_exercises(
    course: Course, only: str | None, asked: str | None, files: Files
) -> tuple[Course, list[Exercise], str | None]:
    """Returns the course, its chosen exercises and its edition. What --only names is graded in any edition."""
    exercises = select(course, only)
    edition, year = _edition_of(course, asked, files)
    if only is None or {exercise.id for exercise in exercises} <= set(edition.ids):
        return edition, select(edition, only), year
    return course, exercises, year


def with_limits(course: Course, seconds: float | None, memory_mb: int | None) -> Course:
    policy = course.policy
    return replace(
        course, policy=replace(policy, seconds=seconds or policy.seconds, memory_mb=memory_mb or policy.memory_mb)
    )


def _edition_of(course: Course, asked: str | None, files: Files) -> tuple[Course, str | None]:
    if asked is not None and asked not in course.editions:
        message = _("The course {course} has no edition {edition}. It has: {editions}.")
        editions = listed(course.editions) or _("none")
        raise InputError(message.format(course=course.name, edition=asked, editions=editions))
    if asked is None and course.infer_edition:
        asked = course.infer_edition({source.name: source.text for source in (*files.importable, *files.graded)})
    return (replace(course, chapters=course.editions[asked]) if asked else course), asked


def select(course: Course, only: str | None) -> list[Exercise]:
    """Returns the exercises that `--only` names, in the course's order."""
    if only is None:
        return course.exercises
    meanings = {"all": list(course.ids)}
    meanings |= {chapter.file.removesuffix(".py"): list(chapter.ids) for chapter in course.chapters}
    meanings |= {chapter.file: meanings[chapter.file.removesuffix(".py")] for chapter in course.chapters}
    meanings |= {name: list(ids) for name, ids in course.groups.items()}
    meanings |= {id: [id] for id in course.ids}
    names = [name.removeprefix("./") for name in only.replace(",", " ").replace("，", " ").split()]
    if not names:
        raise InputError(_("--only needs the name of an exercise or a chapter."))
    for name in names:
        if name not in meanings:
            message = _("The course {course} has no exercise or chapter {name}.").format(course=course.name, name=name)
            raise InputError(message + did_you_mean(name, meanings))
    chosen = {id for name in names for id in meanings[name]}
    return course.exercises_among(chosen)


def one_exercise(course: Course, id: str) -> Exercise:
    by_id = {exercise.id: exercise for exercise in course.exercises}
    if id not in by_id:
        message = _("The course {course} has no exercise {name}.").format(course=course.name, name=id)
        raise InputError(message + did_you_mean(id, by_id))
    return by_id[id]
