"""Tells which of a student's files a course grades, and which edition of it they are from."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from grader.authoring import Course
from grader.errors import InputError
from grader.submissions.reading import read
from grader.submissions.source import Source
from grader.submissions.submission import Files, Submission
from grader.submissions.submitted_files import kind_of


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
    """Returns each file's text by its name. Where folders repeat a chapter, the one that is graded counts.

    A starter's file that lies outside the package with the work does not count, even if the work has no such file.
    """

    def home(folder: str) -> tuple[str, ...] | None:
        """Returns the way to the course's package, if the folder is in it."""
        parts = folder.split("/")
        return next((tuple(parts[:depth]) for depth, part in enumerate(parts) if part in course.import_folders), None)

    names = {chapter.file for chapter in course.chapters}
    chapters = [source for source in sources if source.name in names]
    homes = {home(posixpath.dirname(source.path)) for source in chapters}
    if len(homes) < 2 and len(chapters) == len({source.name for source in chapters}):
        in_notebooks = {posixpath.basename(s.module_path): s.text for s in sources if s.is_notebook and s.module_path}
        return in_notebooks | {source.name: source.text for source in sources}
    submission = Submission(Files(chapters), course.import_folders, course.legacy)
    versions = [submission.versions(one.target or one.id, course.chapter_of(one).file) for one in course.exercises]
    graded = [(posixpath.dirname(programs[0].path), programs[0].computes_nothing) for programs in versions if programs]
    written = Counter(folder for folder, is_untouched in graded if not is_untouched)
    folders = sorted(dict(graded), key=lambda folder: -written[folder])
    texts: dict[str, str] = {}
    for folder in folders:
        own = {source.name: source.text for source in chapters if posixpath.dirname(source.path) == folder}
        is_starter = (folder, True) in graded and home(folder) != home(folders[0])
        if own.keys().isdisjoint(texts) and not is_starter:
            texts |= own
    return texts
