"""Turns what a user typed into an edition of a course, and its exercises."""

from __future__ import annotations

import importlib
import os
import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from grader.authoring import Course, Exercise
from grader.errors import InputError
from grader.language import _, listed
from grader.submissions.reading import read
from grader.submissions.source import Source
from grader.submissions.submission import Files, Submission
from grader.submissions.submitted_files import as_notebook, kind_of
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


def read_work(course: Course, path: Path, is_in_workspace: bool) -> tuple[Files, Path]:
    """Reads what one person hands in. Also returns the folder from which the paths of its files start."""
    files = read(path, None if is_in_workspace else [chapter.file for chapter in course.every_chapter])
    if not files.is_single:
        return picked(course, files), path if path.is_dir() else path.parent
    packages = list(takewhile(lambda folder: folder.name in course.import_folders, path.absolute().parents))
    if not (course.pick_files and packages):
        return files, path.parent
    # The other files of its package are the same person's, and it may import any of them.
    sources, own = read(packages[-1]).graded, path.absolute().relative_to(packages[-1]).as_posix()
    graded = [source for source in sources if source.path == own]
    if not graded:
        return files, path.parent
    others = [source for source in sources if source.path != own and not source.is_notebook]
    return Files(graded, others, is_single=True), Path(os.path.relpath(packages[-1]))


def picked(course: Course, files: Files) -> Files:
    """Keeps to the files that the course picks. The other Python files can still be imported."""
    if course.pick_files is None:
        return files
    names = {chapter.file for chapter in course.every_chapter}
    refused = {path: reason for path, reason in files.refused.items() if kind_of(path) != "notebook"}
    modules = [source for source in files.graded if source.module_path]
    try:
        paths = set(course.pick_files({source.module_path: source.text for source in modules}))
    except InputError as error:
        raise InputError("\n".join([str(error), *list(refused.values())[:3]])) from None
    refused = {path: reason for path, reason in refused.items() if posixpath.basename(path) in names}
    graded = [source for source in modules if source.module_path in paths]
    others = [source for source in modules if source.module_path not in paths]
    return Files(graded, others, refused, data=files.data)


def inferred_edition(course: Course, files: Files) -> str | None:
    # What a course did not pick may belong to another assignment, of another year.
    sources = files.graded if course.pick_files and not files.is_single else (*files.importable, *files.graded)
    return course.infer_edition(without_old_copies(course, sources)) if course.infer_edition else None


def without_old_copies(course: Course, sources: Sequence[Source]) -> dict[str, str]:
    """Returns each file's text by its name. Where folders repeat a chapter, the one that is graded counts."""
    names = {chapter.file for chapter in course.chapters}
    chapters = [source for source in sources if source.name in names]
    if len(chapters) == len({source.name for source in chapters}):
        in_notebooks = {posixpath.basename(s.module_path): s.text for s in sources if s.is_notebook and s.module_path}
        return in_notebooks | {source.name: source.text for source in sources}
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
    meanings = _meanings(course)
    return course.exercises_among({id for name in _names_in(only, meanings, course) for id in meanings[name]})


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
