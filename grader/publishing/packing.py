"""A course as files that can travel: whole for a machine that the instructor controls, or frozen for students."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring import Course
from grader.catalog import practice_reader, settings, sources, translations
from grader.catalog.dependencies import OUTSIDE, dependencies_of
from grader.catalog.given_files import LIST, as_list, files_in
from grader.catalog.selection import BUILT_IN
from grader.errors import InputError
from grader.language import _, first_few, listed
from grader.practice.stubs import MAX_FILE_MB, given_to_students
from grader.problems.coverage import chapters_of
from grader.publishing import practice_writer, requirements
from grader.source_notebooks import student_version
from grader.source_notebooks.model import Assignment
from grader.source_notebooks.packed import pack
from grader.storage.disk import read_bytes
from grader.storage.outputs import LEDGER

_FOLDER = "course"
_OF_EVERY_COURSE = ("exercises", "solutions", "right_answers", sources.CODE, sources.SETTINGS, translations.NAME)


class PackedCourse(NamedTuple):
    place: str  # This is what --course takes: a built-in course's name, or the course's folder among the files.
    files: Mapping[str, bytes]  # A built-in course has none.
    requirements: list[str]  # pip installs these besides gradlings.
    edition: str | None  # This is what --edition takes.
    unfrozen: Collection[str] = ()  # Students cannot practise these exercises on their own.
    notes: Collection[str] = ()  # These say what was left out.


def whole(name: str, course: Course, edition: str | None) -> PackedCourse:
    """Packs what grading uses, which leaves out the solutions and anything else that lies in the course's folder."""
    if name in BUILT_IN:
        return PackedCourse(name, {}, [], edition)
    if course.assignment:
        return _with_assignment(course, course.assignment)
    used, source = dependencies_of(name), sources.source_of(name)
    folder = source.path.parent.resolve()
    names = {key: os.path.relpath(path, folder) if key.startswith(OUTSIDE) else key for key, path in used.files.items()}
    # The course goes deep enough for the files outside its folder to keep their places around it.
    depth = max(Path(relative).parts.count("..") for relative in names.values())
    place = Path(_FOLDER, *folder.parts[len(folder.parts) - depth :])
    files = {
        Path(os.path.normpath(place / names[key])).as_posix(): read_bytes(path, MAX_FILE_MB)
        for key, path in used.files.items()
    }
    listing = os.path.normpath(place / os.path.relpath(source.folder.resolve() / LIST, folder))
    files[Path(listing).as_posix()] = as_list(course.given)
    message = _("Grading does not use these, so they were left out: {names}")
    notes = _left_out(message, folder, {path.resolve() for path in used.files.values()})
    needed = requirements.of_students(course) | requirements.of_code(used.watched)
    return PackedCourse(place.as_posix(), files, sorted(needed), edition, notes=notes)


def frozen(name: str, course: Course, edition: str | None = None) -> PackedCourse:
    """Packs what students may read: the given files, and the instructor's exercises as data."""
    if name in BUILT_IN:
        return PackedCourse(name, {}, [], edition)
    if course.assignment:
        return _with_assignment(course, student_version.public(course.assignment))
    source = sources.source_of(name)
    chapters, unfrozen = _frozen_chapters(course, {chapter.file for chapter in source.own_chapters})
    ids = [exercise.id for exercise in course.exercises if exercise.id not in unfrozen]
    if not ids:
        raise InputError("\n".join([*unfrozen.values(), _("So students would have nothing to practise on.")]))
    chosen = {
        **source.settings,
        "format": settings.FORMAT,
        "name": course.name,
        "points": {id: points for id, points in course.policy.points.items() if id in ids},
        "packages": list(course.packages),
    }
    if "exercises" in chosen:
        chosen["exercises"] = ids
    about = {"legacy": course.legacy, "import_folders": list(course.import_folders)}
    document = {"version": practice_reader.VERSION, "settings": chosen, "course": about, "chapters": chapters}
    given, withheld = given_to_students(course)
    files = {f"{_FOLDER}/exercises/{file}": data for file, data in given.items()}
    files[f"{_FOLDER}/{sources.FROZEN}"] = json.dumps(document, separators=(",", ":")).encode()
    message = _("Students get only what is in exercises/, and so not these: {names}")
    sheets = [source.path.parent / one.formulas for one in chapters_of(name) if isinstance(one.formulas, Path | str)]
    carried = {path.resolve() for path in (source.path, *sheets)}
    notes = [*unfrozen.values(), *withheld, *_left_out(message, source.path.parent, carried)]
    if given:
        notes.insert(0, _("Besides the stubs, students get: {names}").format(names=first_few(list(given))))
    # Only a borrowed course keeps its editions. The instructor's own is frozen as the one that was chosen.
    edition = None if source.custom_course and "base" not in chosen else edition
    return PackedCourse(_FOLDER, files, sorted(requirements.of_students(course)), edition, unfrozen, notes)


def _with_assignment(course: Course, assignment: Assignment) -> PackedCourse:
    files = {f"{_FOLDER}/{name}": data for name, data in pack(assignment).items()}
    kept = {question.id for question in assignment.questions}
    left_out = [id for id in course.ids if id not in kept]
    notes = []
    if assignment.files:
        notes.append(_("These files come along: {names}").format(names=first_few(list(assignment.files))))
    if left_out:
        notes.append(
            _("Students cannot try these, since all their tests are hidden: {ids}").format(ids=listed(left_out))
        )
    return PackedCourse(next(iter(files)), files, sorted(requirements.of_students(course)), None, left_out, notes)


def _frozen_chapters(course: Course, own_files: Collection[str]) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Also returns why each exercise that is left out could not be frozen."""
    with_mistakes = course.policy.feedback in ("full", "mistakes")
    chapters, unfrozen = [], {}
    for chapter in course.chapters:
        if chapter.file not in own_files:
            continue
        exercises = []
        for exercise in chapter.exercises:
            try:
                exercises.append(practice_writer.freeze(exercise, with_mistakes))
            except practice_writer.Unfreezable as reason:
                unfrozen[exercise.id] = str(reason).format(ids=exercise.id)
        if exercises:
            chapters.append(
                {"file": chapter.file, "title": chapter.title, "topic": chapter.topic, "exercises": exercises}
            )
    return chapters, unfrozen


def _left_out(message: str, folder: Path, packed: Collection[Path]) -> list[str]:
    """Names what lies in the course's folder and is not packed, apart from what nobody would expect to be."""

    def is_expected(child: Path) -> bool:
        return not (
            child.name in _OF_EVERY_COURSE or child.name.startswith((".", "__")) or os.path.exists(child / LEDGER)
        )

    def missing_from(child: Path) -> Iterable[str]:
        paths = list(files_in(child)) if child.is_dir() else [child]
        missing = [path.relative_to(folder).as_posix() for path in paths if path.resolve() not in packed]
        return [f"{child.name}/"] if len(missing) == len(paths) > 1 else missing

    names = [name for child in sorted(filter(is_expected, folder.iterdir())) for name in missing_from(child)]
    return [message.format(names=first_few(names))] if names else []
