"""Turns what a user typed into a course and its exercises."""

from __future__ import annotations

import difflib
import importlib
import os
import runpy
import traceback
from collections.abc import Iterable
from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.errors import InputError
from grader.language import _
from grader.submissions.submission import Files

BUILT_IN = ("basics", "cs231n")


def load_course(name: str) -> Course:
    """A built-in course, or the COURSE of a folder's course.py. That is the instructor's code, and is trusted."""
    if name in BUILT_IN:
        course: Course = importlib.import_module(f"grader.courses.{name}").COURSE
        return course
    path = os.path.join(name, "course.py")
    if not os.path.isfile(path):
        message = _("There is no course {name}: it is not built in, nor a folder with a course.py.")
        raise InputError(message.format(name=name) + did_you_mean(name, BUILT_IN))
    try:
        found = runpy.run_path(os.path.abspath(path)).get("COURSE")
    except Exception as error:
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename.endswith("course.py")
        ]
        where = f"{path}:{lines[-1]}" if lines else path
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error
    if not isinstance(found, Course):
        raise InputError(_("{path} has to define COURSE = Course(...).").format(path=path))
    return found


def edition_of(course: Course, asked: str | None, files: Files) -> tuple[Course, str | None]:
    """The course as one edition has it."""
    if asked is not None and asked not in course.editions:
        message = _("The course {course} has no edition {edition}. It has: {editions}.")
        editions = ", ".join(course.editions) or _("none")
        raise InputError(message.format(course=course.name, edition=asked, editions=editions))
    if asked is None and course.infer_edition:
        asked = course.infer_edition({source.name: source.text for source in (*files.importable, *files.graded)})
    return (replace(course, chapters=course.editions[asked]) if asked else course), asked


def select(course: Course, only: str | None) -> list[Exercise]:
    """The exercises that `--only` names, in the course's order."""
    if only is None:
        return course.exercises
    meanings = {chapter.file.removesuffix(".py"): [e.id for e in chapter.exercises] for chapter in course.chapters}
    meanings |= {chapter.file: meanings[chapter.file.removesuffix(".py")] for chapter in course.chapters}
    meanings |= {name: list(ids) for name, ids in course.groups.items()}
    meanings |= {exercise.id: [exercise.id] for exercise in course.exercises}
    names = only.replace(",", " ").replace("，", " ").split()
    if not names:
        raise InputError(_("--only needs the name of an exercise or a chapter."))
    for name in names:
        if name not in meanings:
            message = _("The course {course} has no exercise or chapter {name}.").format(course=course.name, name=name)
            raise InputError(message + did_you_mean(name, meanings))
    chosen = {id for name in names for id in meanings[name]}
    return [exercise for exercise in course.exercises if exercise.id in chosen]


def one_exercise(course: Course, id: str) -> Exercise:
    by_id = {exercise.id: exercise for exercise in course.exercises}
    if id not in by_id:
        message = _("The course {course} has no exercise {name}.").format(course=course.name, name=id)
        raise InputError(message + did_you_mean(id, by_id))
    return by_id[id]


def did_you_mean(name: str, options: Iterable[str]) -> str:
    by_lower_case = {option.lower(): option for option in options}
    matches = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5)
    return " " + _("Did you mean {name}?").format(name=by_lower_case[matches[0]]) if matches else ""
