"""Turns what a user typed into an edition of a course, and its exercises."""

from __future__ import annotations

import importlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.errors import InputError
from grader.language import _, listed
from grader.submissions.submitted_files import as_notebook
from grader.text import did_you_mean

DEFAULT_COURSE = "basics"
_MODULES = {"cs231n-a1": "cs231n_assignments.a1", "cs231n-a2": "cs231n_assignments.a2"}
BUILT_IN = (DEFAULT_COURSE, "arrays", "networks", "cs231n", *_MODULES)


def built_in(name: str) -> Course:
    course: Course = importlib.import_module(f"grader.courses.{_MODULES.get(name, name)}").COURSE
    return course


def in_edition(course: Course, only: str | None, year: str | None) -> tuple[Course, list[Exercise]]:
    """Returns that edition and its chosen exercises. If it lacks one that --only names, another stands in for it."""
    editions = _nearest_first(course, year)
    chosen = next((edition for edition in editions if _has_all(edition, only)), editions[0])
    return chosen, select(chosen, only)


def edition_with(course: Course, id: str, year: str | None) -> Course:
    return next((edition for edition in _nearest_first(course, year) if id in edition.ids), course)


def in_every_edition(course: Course, only: str | None) -> list[tuple[Course, list[Exercise]]]:
    """Returns each chosen exercise once, with the first edition that has it."""
    editions = _nearest_first(course, None)
    meanings = [_meanings(edition) for edition in editions]
    names = _names_in("all" if only is None else only, {name for one in meanings for name in one}, course)
    found, seen = [], set[Exercise]()
    for edition, meaning in zip(editions, meanings, strict=True):
        chosen = edition.exercises_among({id for name in names for id in meaning.get(name, ())})
        found.append((edition, [exercise for exercise in chosen if exercise not in seen]))
        seen.update(chosen)
    return found


def _nearest_first(course: Course, year: str | None) -> list[Course]:
    """Lists that edition, then the course as it is, then the other editions."""
    if year is not None and year not in course.editions:
        message = _("The course {course} has no edition {edition}. It has: {editions}.")
        editions = listed(course.editions) or _("none")
        raise InputError(message.format(course=course.name, edition=year, editions=editions))
    years = list(course.editions)
    start = years.index(year) if year else len(years)
    nearest = sorted(years, key=lambda other: abs(years.index(other) - start))
    found = [replace(course, chapters=course.editions[other]) for other in nearest]
    return [*found[:1], course, *found[1:]] if year else [course, *found]


def _has_all(edition: Course, only: str | None) -> bool:
    meanings, ids = _meanings(edition), set(edition.ids)
    return all(name in meanings and ids.issuperset(meanings[name]) for name in _split(only or ""))


def with_limits(course: Course, seconds: float | None, memory_mb: int | None) -> Course:
    policy = course.policy
    return replace(
        course, policy=replace(policy, seconds=seconds or policy.seconds, memory_mb=memory_mb or policy.memory_mb)
    )


def select(course: Course, only: str | None) -> list[Exercise]:
    """Returns the exercises that `--only` names, in the course's order."""
    if only is None:
        return course.exercises
    meanings = _meanings(course)
    return course.exercises_among({id for name in _names_in(only, meanings, course) for id in meanings[name]})


def to_hide(course: Course, graded: Sequence[Exercise], names: str | None) -> list[str]:
    """Returns the ids of the graded exercises that `--hide-until-due` names."""
    if not names:
        return []
    named = {exercise.id for exercise in select(course, names)}
    if ids := [exercise.id for exercise in graded if exercise.id in named]:
        return ids
    raise InputError(_("--hide-until-due names none of the exercises that are graded."))


def _meanings(course: Course) -> dict[str, list[str]]:
    meanings = {"all": list(course.ids)}
    meanings |= {chapter.file.removesuffix(".py"): list(chapter.ids) for chapter in course.chapters}
    meanings |= {chapter.file: meanings[chapter.file.removesuffix(".py")] for chapter in course.chapters}
    meanings |= {as_notebook(chapter.file): meanings[chapter.file] for chapter in course.chapters}
    for id in course.ids:  # A class's name stands for its methods.
        if "." in id:
            meanings.setdefault(id.partition(".")[0], []).append(id)
    meanings |= {name: list(ids) for name, ids in course.groups.items()}
    return meanings | {id: [id] for id in course.ids}


def _split(only: str) -> list[str]:
    return [name.removeprefix("./") for name in only.replace(",", " ").replace("，", " ").split()]


def _names_in(only: str, known: Collection[str], course: Course) -> list[str]:
    names = _split(only)
    if not names:
        raise InputError(_("--only needs the name of an exercise or a chapter."))
    for name in names:
        if name not in known:
            message = _("The course {course} has no exercise or chapter {name}.").format(course=course.name, name=name)
            raise InputError(message + did_you_mean(name, known))
    return names


def one_exercise(course: Course, id: str) -> Exercise:
    by_id = {exercise.id: exercise for exercise in course.exercises}
    if id not in by_id:
        message = _("The course {course} has no exercise {name}.").format(course=course.name, name=id)
        raise InputError(message + did_you_mean(id, by_id))
    return by_id[id]
