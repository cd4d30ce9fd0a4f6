"""A course as files that can travel: whole for a machine that the instructor controls, or frozen for students."""

from __future__ import annotations

import json
from typing import NamedTuple

from grader.authoring import Course
from grader.custom import freezing, recipes, settings, thawing
from grader.custom.dependencies import files_used
from grader.custom.values import Unfreezable
from grader.disk import read_bytes
from grader.errors import InputError
from grader.installation import distributions_by_package
from grader.language import _
from grader.selection import BUILT_IN


class Packed(NamedTuple):
    files: dict[str, bytes]  # empty for a built-in course
    unfrozen: list[str]  # exercises that students cannot practise on their own


def whole(name: str) -> Packed:
    """Without the solutions, which grading does not need."""
    files = files_used(name)
    return Packed({path: read_bytes(file, 200) for path, file in files.items()}, [])


def frozen(name: str, course: Course) -> Packed:
    if name in BUILT_IN:
        return Packed({}, [])
    own, given, _path = recipes.recipe_of(name)
    own_files = {chapter.file for chapter in own.chapters} if own else set()
    with_mistakes = course.policy.feedback in ("full", "mistakes")
    chapters, unfrozen = [], []
    for chapter in (chapter for chapter in course.chapters if chapter.file in own_files):
        exercises = []
        for exercise in chapter.exercises:
            try:
                exercises.append(freezing.freeze(exercise, with_mistakes))
            except Unfreezable:
                unfrozen.append(exercise.id)
        chapters += [{"file": chapter.file, "title": chapter.title, "exercises": exercises}] * bool(exercises)
    ids = [exercise.id for exercise in course.exercises if exercise.id not in unfrozen]
    if not ids:
        message = _("No exercise of this course can be judged without its code, so there is nothing to practise on.")
        raise InputError(message)
    chosen = {
        **given,
        "format": settings.FORMAT,
        "name": course.name,
        "exercises": ids,
        "points": {id: points for id, points in course.policy.points.items() if id in ids},
        "packages": list(given.get("packages", course.packages)),
    }
    about = {"legacy": course.legacy, "import_folders": list(course.import_folders)}
    document = {"version": thawing.VERSION, "settings": chosen, "course": about, "chapters": chapters}
    return Packed({recipes.FROZEN: json.dumps(document, separators=(",", ":")).encode()}, unfrozen)


def requirements(course: Course) -> list[str]:
    """What pip has to install besides gradlings, by the names that pip knows."""
    extra = [name for name in course.packages if name not in ("numpy", "scipy")]
    providers = distributions_by_package() if extra else {}
    return sorted({distribution for name in extra for distribution in providers.get(name, ())})
