"""A workspace that has taken several handouts still asks the exercises of the earlier ones.

`grade update` lists them in a file beside the newest handout's course, and loading that course adds them.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.authoring import Course
from grader.catalog import settings, sources
from grader.catalog.selection import BUILT_IN, built_in
from grader.storage.disk import damaged, read_versioned

NAME = "earlier.json"
_VERSION = 1

Earlier = Mapping[str, Sequence[str]]
"""This gives the ids that stay, oldest first, by a built-in course's name or the relative path of a handout's."""


def dump(earlier: Earlier) -> bytes:
    return json.dumps({"version": _VERSION, "courses": earlier}).encode()


def read(folder: Path) -> Earlier:
    if not (folder / NAME).is_file():
        return {}
    match read_versioned(folder / NAME, _VERSION, 10):
        case {"courses": dict(courses)} if all(isinstance(ids, list) for ids in courses.values()):
            return courses
    raise damaged(folder / NAME)


def all_handouts(course_name: str) -> list[str]:
    """Returns the value of --course for each earlier handout, and then the one that was given."""
    folder = Path(course_name)
    return [*(_located(name, folder) for name in ({} if course_name in BUILT_IN else read(folder))), course_name]


def load_alone(name: str, folder: Path) -> Course:
    """Loads one of the courses that the folder's list names, without those that came before it."""
    return built_in(name) if name in BUILT_IN else settings.apply(sources.source_of(_located(name, folder)))


def _located(name: str, folder: Path) -> str:
    """A workspace may be one that a student handed in, so its list may lead only to data, and never to a course.py."""
    if name in BUILT_IN:
        return name
    if (folder / name).suffix or not (folder / name / sources.FROZEN).is_file():
        raise damaged(folder / NAME)
    return str(folder / name)


def with_earlier(course: Course, folder: Path) -> Course:
    for name, ids in reversed(list(read(folder).items())):
        course = _joined(load_alone(name, folder), ids, course)
    return course


def _joined(old: Course, ids: Sequence[str], new: Course) -> Course:
    ids = [id for id in ids if id not in new.ids]
    chapters = {one.file: replace(one, folder=old.folder_of(one)) for one in settings.keeping(old.chapters, ids)}
    for chapter in new.chapters:
        if before := chapters.get(chapter.file):
            left_out = [name for name in chapter.left_out if name in before.left_out]
            chapter = replace(chapter, exercises=[*before.exercises, *chapter.exercises], left_out=left_out)
        chapters[chapter.file] = chapter
    points = {id: points for id, points in old.policy.points.items() if id in ids}
    return replace(
        new,
        chapters=list(chapters.values()),
        packages=list(dict.fromkeys([*new.packages, *old.packages])),
        import_folders=list(dict.fromkeys([*new.import_folders, *old.import_folders])),
        legacy=new.legacy or old.legacy,
        given={name: path for name, path in {**old.given, **new.given}.items() if name not in chapters},
        policy=replace(new.policy, points={**points, **new.policy.points}),
        editions={},
        infer_edition=None,
    )
