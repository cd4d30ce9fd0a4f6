"""Does the work of `grade init`."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path

from grader.authoring import Course
from grader.catalog.loading import load_course
from grader.catalog.selection import BUILT_IN, DEFAULT_COURSE
from grader.errors import InputError
from grader.language import _, listed, ngettext, use_language
from grader.practice import workspace
from grader.practice.notebooks.writing import as_written
from grader.practice.stubs import given_to_students, stubs_in
from grader.practice.workspace import Workspace
from grader.storage.disk import write_file, writing_to
from grader.text import say, shell_word, warn


def init(folder: Path, course_name: str | None, with_notebooks: bool, language: str | None) -> None:
    here = _settings(folder, course_name, with_notebooks, language)
    use_language(here.language)
    course = load_course(here.course if course_name is None else course_name)
    stubs, (given, withheld) = stubs_in(here, course), given_to_students(course)
    workspace.save(here)
    if with_notebooks:
        _remove_untouched(here, stubs)
    chapters = _chapters(here, course, stubs)
    made = [name for name in chapters | given if not os.path.lexists(here.root / name)]
    for name in made:
        write_file(here.root / name, (chapters | given)[name])

    written = len(chapters.keys() & made)
    message = ngettext("Wrote {count} file of stubs to {folder}.", "Wrote {count} files of stubs to {folder}.", written)
    say(message.format(count=written, folder=here.root if folder == Path() else folder))
    if count := len(made) - written:
        say(ngettext("It also has {count} given file.", "It also has {count} given files.", count).format(count=count))
    for note in withheld:
        warn(note)
    if kept := len(chapters) + len(given) - len(made):
        message = ngettext(
            "{count} was there already, and is untouched.", "{count} were there already, and are untouched.", kept
        )
        say(message.format(count=kept))
    if with_notebooks and (files := [name for name in chapters if name in stubs]):
        say(_("These may hold your work, so they stay files: {names}").format(names=listed(files)))
    _say_how_to_start(folder, next(iter(chapters)))


def _settings(folder: Path, course_name: str | None, with_notebooks: bool, language: str | None) -> Workspace:
    """A folder that is a workspace already keeps whatever is not given anew."""
    root, existing = folder.resolve(), workspace.find(folder)
    course = course_name if course_name is None or course_name in BUILT_IN else os.path.abspath(course_name)
    if existing is None or existing.root != root:
        return Workspace(root, course or DEFAULT_COURSE, language, with_notebooks)
    if course and os.path.realpath(course) != os.path.realpath(existing.course):
        raise InputError(
            _("{root} is a workspace for the course {course}.").format(root=folder, course=existing.course)
        )
    return Workspace(root, existing.course, language or existing.language, with_notebooks or existing.has_notebooks)


def _remove_untouched(here: Workspace, stubs: dict[str, bytes]) -> None:
    """An import would find the stub before the notebook that takes its place."""
    for name, stub in stubs.items():
        path = here.root / name
        with writing_to(path):
            if path.is_file() and path.read_bytes() == stub:
                path.unlink()


def _chapters(here: Workspace, course: Course, stubs: dict[str, bytes]) -> dict[str, bytes]:
    names = {chapter: here.file_for(chapter.file) for chapter in course.chapters}
    return {name: as_written(name, course, chapter, stubs[chapter.file]) for chapter, name in names.items()}


def _say_how_to_start(folder: Path, first: str) -> None:
    enter = "cd" if folder.absolute().drive == Path.cwd().drive else "pushd"  # In cmd, cd stays on its drive.
    commands = [] if folder == Path() else [f"{enter} {shell_word(folder)}"]
    if first.endswith(".ipynb"):
        say("\n" + _("Open the first notebook:"))
        commands += [] if find_spec("jupyterlab") else ["pip install jupyterlab"]
        commands.append(f"jupyter lab {shell_word(first)}")
    else:
        say("\n" + _("Open {file} in your editor, and run:").format(file=folder / first))
        commands.append("grade watch")
    say("\n" + "".join(f"    {command}\n" for command in commands))
