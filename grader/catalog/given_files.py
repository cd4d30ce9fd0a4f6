"""The files that a course gives to its students besides the stubs: helper modules, data, a README."""

from __future__ import annotations

import inspect
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.authoring import Check, Course, Exercise
from grader.catalog.importing import module_files
from grader.catalog.sources import CODE, FROZEN, SETTINGS, CourseSource
from grader.errors import InputError
from grader.language import _
from grader.storage.disk import read_versioned
from grader.storage.outputs import LEDGER
from grader.submissions.reading import read, read_files
from grader.submissions.source import MAX_CODE_BYTES
from grader.submissions.submission import Files, Submission
from grader.submissions.submitted_files import kind_of, on_disk

LIST = "gradlings-given.json"  # An export names its given files in this, since it has no solutions to tell them by.
_VERSION = 1
_LEFT_BY_TOOLS = re.compile(r"__pycache__|__MACOSX|\.(git|venv|gradlings|DS_Store|ipynb_checkpoints|\w+_cache)")
_BACKUP = re.compile(r"~$|^\.?#|\.(bak|backup|old|orig|rej|save|sw[a-p]|tmp|pyc)\d*$|\.py\.|^\.history$", re.I)
_PRIVATE = re.compile(r"(?<![a-z])(solutions?|answers|answer[ _-]?keys?)(?![a-z])|^\.env$", re.I)


def with_given_files(course: Course, source: CourseSource) -> Course:
    """Everything in exercises/ is given, except the stubs and what would give an answer away."""
    folder, own = Path(os.path.abspath(source.folder)) / "exercises", source.own_chapters
    paths = {path.relative_to(folder).as_posix(): path for path in files_in(folder)}
    if (folder.parent / LIST).is_file():
        names = read_versioned(folder.parent / LIST, _VERSION, 10).get("files", ())
        return replace(course, given={name: path for name, path in paths.items() if name in names})
    stubs, borrowed = {chapter.file for chapter in own}, {chapter.file for chapter in course.every_chapter}
    exercises = [exercise for chapter in (*own, *course.every_chapter) for exercise in chapter.exercises]
    questions = {(source.path.parent / str(chapter.questions)).resolve() for chapter in own if chapter.questions}
    given, withheld = {}, {}
    for name, path in paths.items():
        if name in stubs or (name in borrowed and source.path.name == FROZEN):
            continue
        if name in borrowed:
            withheld[name] = _("the chapter is borrowed, so its stub is the built-in one")
        elif path.resolve() in questions:
            withheld[name] = _("it is part of the course's code")
        elif reason := _why_withheld(Path(name), path, exercises):
            withheld[name] = reason
        else:
            given[name] = path
    students_side = [*folder.parent.glob("solutions/*.py"), *(paths[name] for name in stubs & paths.keys())]
    for name in _imported_by_the_course_alone(source, given, students_side):
        del given[name]
        withheld[name] = _("the course imports it, and no stub or solution does")
    return replace(course, given=given, withheld=withheld)


def as_list(names: Iterable[str]) -> bytes:
    return json.dumps({"version": _VERSION, "files": list(names)}).encode()


def files_in(folder: Path) -> Iterator[Path]:
    """Yields every file at any depth, except for what tools leave behind."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        # A link back up the tree would never end.
        inner = [name for name in folders if not here.resolve().is_relative_to((here / name).resolve())]
        folders[:] = sorted(name for name in inner if not _LEFT_BY_TOOLS.fullmatch(name))
        paths = (here / name for name in sorted(files) if name != LEDGER and not _LEFT_BY_TOOLS.fullmatch(name))
        yield from filter(Path.is_file, paths)


def is_imported(path: str, code: str) -> bool:
    """Tells whether a line of imports in the code names the module at that path, or its package."""
    name = re.escape(Path(Path(path).parts[0]).stem)
    return re.search(rf"^\s*(from|import)\s[^#\n]*\b{name}\b", code, re.M) is not None


def _imported_by_the_course_alone(
    source: CourseSource, files: Mapping[str, Path], students_side: list[Path]
) -> list[str]:
    modules = {name: path for name, path in files.items() if name.endswith(".py")}
    if not modules or not (code := source.path.with_name(CODE)).is_file():
        return []
    loaded = {Path(file).resolve() for _name, file in module_files()}
    # The text also tells of an import inside a function, which has not run yet.
    ours = _text([code, *(path for path in loaded if code.resolve().parent in path.parents)])
    private = [name for name, path in modules.items() if path.resolve() in loaded or is_imported(name, ours)]
    while True:  # A module that students need may itself import another.
        theirs = _text([*students_side, *(path for name, path in modules.items() if name not in private)])
        unwanted = [name for name in private if not is_imported(name, theirs)]
        if unwanted == private:
            return private
        private = unwanted


def _text(paths: Iterable[Path]) -> str:
    return "\n".join(path.read_text("utf-8", "replace") for path in paths if path.is_file())


def _why_withheld(name: Path, path: Path, exercises: Sequence[Exercise]) -> str | None:
    if any(map(_BACKUP.search, name.parts)):
        return _("it is a backup")
    if any(map(_PRIVATE.search, name.parts)) or path.resolve().name == SETTINGS:
        return _("its name marks it as private")
    if any((folder / LEDGER).exists() for folder in path.parents[: len(name.parts) - 1]):
        return _("a `grade` command wrote to its folder")
    try:
        submission = Submission(_code_in(path))
    except InputError as error:
        return None if kind_of(path.name) == "archive" else str(error)  # An archive may well hold only data.
    is_course = any("grader.authoring" in source.text for source in submission.files.graded)
    if is_course or path.resolve() in _homes_of_functions(exercises):
        return _("it is part of the course's code")
    for exercise in exercises:
        programs = submission.versions(exercise.target or exercise.id, "")
        if any(program.definition and not program.computes_nothing for program in programs):
            return _("it answers {id}").format(id=exercise.id)
    return None


def _code_in(path: Path) -> Files:
    """Answers may also lie in an archive, or in a file of text."""
    if kind_of(path.name):
        return read(path)
    if path.suffix.lower() in ("", ".txt", ".md") and path.stat().st_size <= MAX_CODE_BYTES:
        return read_files(path.name, [on_disk(path, "text.py")])
    return Files([])


def _homes_of_functions(exercises: Sequence[Exercise]) -> set[Path]:
    """Returns the files that define a reference, a model or a generator of cases."""
    functions = [function for exercise in exercises for function in (exercise.reference, exercise.model)]
    functions += [check.cases for exercise in exercises for check in exercise.checks if isinstance(check, Check)]
    files = {function.__code__.co_filename for function in functions if inspect.isfunction(function)}
    return {Path(file).resolve() for file in files}
