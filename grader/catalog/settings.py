"""Applies course.toml, which picks the exercises, and sets points, limits, packages and how much feedback is shown."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.authoring import Chapter, Course
from grader.authoring._course import Policy
from grader.catalog.given_files import with_given_files
from grader.catalog.selection import BUILT_IN, built_in, select
from grader.catalog.sources import CODE, CourseSource
from grader.errors import InputError
from grader.installation import own_answers
from grader.language import _, listed
from grader.records import FEEDBACK_LEVELS
from grader.sandbox.packages import Packages, resolve
from grader.storage import toml
from grader.storage.disk import check_version
from grader.text import did_you_mean

FORMAT = 1
_KEYS = {
    "format": int,
    "name": str,
    "base": str,
    "exercises": list,
    "points": dict,
    "timeout": int | float,
    "memory_mb": int,
    "packages": list,
    "feedback": str,
}


class _Wrong(Exception):
    def __init__(self, key: str, cause: str) -> None:
        self.key, self.cause = key, cause


def apply(source: CourseSource) -> Course:
    own, settings, path = source
    if isinstance(version := settings.get("format"), int):
        check_version(version, FORMAT, path)
    toml.check(settings, _KEYS, path)
    try:
        course = _picked(_joined(own, settings.get("base")), settings.get("exercises"))
        # A chapter may have only problems and questions, and then it has no stub.
        course = replace(course, chapters=[chapter for chapter in course.chapters if chapter.ids])
        name = settings.get("name") or (own or course).name
        course = replace(course, name=name, packages=_packages(source, course), policy=_policy(course, settings))
        return with_given_files(course, source)
    except _Wrong as wrong:
        if wrong.key == "packages" and "packages" not in settings:
            path = path.with_name(CODE)
        message = _("In {path}, {key}: {cause}")
        raise InputError(message.format(path=path, key=wrong.key, cause=wrong.cause)) from None


def _joined(own: Course | None, base_name: str | None) -> Course:
    if own and base_name is None:
        return own
    base = built_in(_one_of("base", base_name or "basics", BUILT_IN))
    if own is None:
        return base
    for names in ([e.id for e in (*base.exercises, *own.exercises)], [c.file for c in (*base.chapters, *own.chapters)]):
        for name in names:
            if names.count(name) > 1:
                raise _Wrong("base", _("that course has a {name} too. Rename yours.").format(name=name))
    added = [replace(chapter, folder=own.folder) for chapter in own.chapters]
    return replace(
        base,
        chapters=[*base.chapters, *added],
        editions={edition: [*chapters, *added] for edition, chapters in base.editions.items()},
        groups={**base.groups, **own.groups},
        packages=list(dict.fromkeys([*base.packages, *own.packages])),
    )


def _picked(course: Course, names: Sequence[object] | None) -> Course:
    if names is None:
        return course
    if not names:
        raise _Wrong("exercises", _("it lists none."))
    try:
        ids = {exercise.id for exercise in select(course, ",".join(map(str, names)))}
    except InputError as error:
        raise _Wrong("exercises", str(error)) from None
    # What the instructor picked is asked of everyone, whichever edition their files look like.
    return replace(course, chapters=keeping(course.chapters, ids), editions={}, infer_edition=None)


def keeping(chapters: Sequence[Chapter], ids: Collection[str]) -> list[Chapter]:
    kept = []
    for chapter in chapters:
        left_out = [e.target or e.id for e in chapter.exercises if e.id not in ids and "." not in e.target]
        if exercises := [exercise for exercise in chapter.exercises if exercise.id in ids]:
            kept.append(replace(chapter, exercises=exercises, left_out=left_out))
    return kept


def _policy(course: Course, settings: Mapping[str, Any]) -> Policy:
    ids = [exercise.id for exercise in course.exercises]
    points = settings.get("points", {})
    for id, value in points.items():
        if id not in ids:
            raise _Wrong(f"points.{id}", _("the course has no such exercise.") + did_you_mean(id, ids))
        _between(f"points.{id}", value, 0, 10_000)
    for key, low, high in (("timeout", 0.1, 3600), ("memory_mb", 64, 65_536)):
        _between(key, settings.get(key, low), low, high)
    feedback = _one_of("feedback", settings.get("feedback", "full"), FEEDBACK_LEVELS)
    return Policy(points, settings.get("timeout"), settings.get("memory_mb"), feedback)


def _between(key: str, value: Any, low: float, high: float) -> None:
    if type(value) not in (int, float) or not low <= value <= high:
        raise _Wrong(key, _("give a number from {low} to {high}.").format(low=low, high=high))


def _one_of(key: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise _Wrong(key, _("give one of {choices}.").format(choices=listed(choices)) + did_you_mean(value, choices))
    return value


def _packages(source: CourseSource, course: Course) -> list[str]:
    names = source.settings.get("packages", course.packages)
    try:
        if isinstance(names, str) or not all(isinstance(name, str) and name.strip(".") for name in names):
            raise InputError(_('give a list of names, such as ["pandas"].'))
        for name in names:
            if _holds_answers(resolve([name]), source):
                raise InputError(_("{name} holds the answers.").format(name=name))
    except InputError as error:
        raise _Wrong("packages", str(error)) from None
    return list(names)


def _holds_answers(packages: Packages, source: CourseSource) -> bool:
    folder = source.folder.resolve()
    answers = [folder / "solutions", folder / "right_answers", source.path.resolve().with_name(CODE), *own_answers()]
    # Python takes any folder of the course for a namespace package.
    answers += [folder / name for name, location in packages.modules.items() if location.file is None]
    readable = [Path(path).resolve() for path in packages.readable]
    return any(answer.is_relative_to(path) for answer in answers for path in readable)
