"""Turns what a user typed into an edition of a course, and its exercises."""

from __future__ import annotations

import importlib
import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.errors import InputError
from grader.language import _, listed
from grader.submissions.source import Source
from grader.submissions.submission import Files, Submission
from grader.submissions.submitted_files import as_notebook
from grader.text import did_you_mean

DEFAULT_COURSE = "basics"
BUILT_IN = (DEFAULT_COURSE, "arrays", "networks", "cs231n")


def built_in(name: str) -> Course:
    course: Course = importlib.import_module(f"grader.courses.{name}").COURSE
    return course


def in_edition(course: Course, only: str | None, year: str | None) -> tuple[Course, list[Exercise]]:
    """Returns that edition and its chosen exercises, or the course as it is if --only names one that it lacks."""
    exercises = select(course, only)
    if year is None:
        return course, exercises
    if year not in course.editions:
        message = _("The course {course} has no edition {edition}. It has: {editions}.")
        editions = listed(course.editions) or _("none")
        raise InputError(message.format(course=course.name, edition=year, editions=editions))
    edition = replace(course, chapters=course.editions[year])
    if only is None or {exercise.id for exercise in exercises} <= set(edition.ids):
        return edition, select(edition, only)
    return course, exercises


def inferred_edition(course: Course, sources: Sequence[Source]) -> str | None:
    return course.infer_edition(without_old_copies(course, sources)) if course.infer_edition else None


def without_old_copies(course: Course, sources: Sequence[Source]) -> dict[str, str]:
    """Returns each file's text by its name. Where folders repeat a chapter, the one that is graded counts."""
    names = {chapter.file for chapter in course.chapters}
    chapters = [source for source in sources if source.name in names]
    if len(chapters) == len({source.name for source in chapters}):
        return {source.name: source.text for source in sources}
    submission = Submission(Files(chapters), course.import_folders, course.legacy)
    versions = [submission.versions(one.target or one.id, course.chapter_of(one).file) for one in course.exercises]
    written = Counter(posixpath.dirname(programs[0].path) for programs in versions if programs)
    texts: dict[str, str] = {}
    for folder, _count in written.most_common():
        own = {source.name: source.text for source in chapters if posixpath.dirname(source.path) == folder}
        if own.keys().isdisjoint(texts):
            texts |= own
    return texts


def with_limits(course: Course, seconds: float | None, memory_mb: int | None) -> Course:
    policy = course.policy
    return replace(
        course, policy=replace(policy, seconds=seconds or policy.seconds, memory_mb=memory_mb or policy.memory_mb)
    )


def select(course: Course, only: str | None) -> list[Exercise]:
    """Returns the exercises that `--only` names, in the course's order."""
    if only is None:
        return course.exercises
    meanings = {"all": list(course.ids)}
    meanings |= {chapter.file.removesuffix(".py"): list(chapter.ids) for chapter in course.chapters}
    meanings |= {chapter.file: meanings[chapter.file.removesuffix(".py")] for chapter in course.chapters}
    meanings |= {as_notebook(chapter.file): meanings[chapter.file] for chapter in course.chapters}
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
