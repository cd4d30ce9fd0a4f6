"""With no LMS, each student has a folder, a file or a zip that is named after them."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Sequence

from grader.classroom.handins import Download, HandIn, Sender
from grader.classroom.work import IsWanted
from grader.errors import InputError
from grader.storage.decoding import decode
from grader.storage.times import time_if_any
from grader.submissions.submitted_files import SubmittedFile, content, kind_of, without_ending


def sort(files: Sequence[SubmittedFile], chapter_files: Collection[str]) -> Download:
    handins: dict[str, HandIn] = {}
    strays = []
    for file in files:
        name, slash, rest = file.path.partition("/")
        if not slash:
            if not kind_of(name) or name.removesuffix(".txt") in chapter_files:  # svm.py is nobody's name.
                strays.append(file)
                continue
            name, rest = without_ending(name), name
        handins.setdefault(name, HandIn([Sender(name, name)])).files.append(file._replace(path=rest))
    for handin in handins.values():
        _take_timestamp(handin)
    return Download(list(handins.values()), strays, [])


def _take_timestamp(handin: HandIn) -> None:
    """nbgrader puts timestamp.txt in STUDENT/ASSIGNMENT/. Of several, nobody can tell which is this assignment's."""
    stamps = [file for file in handin.files if re.fullmatch(r"([^/]+/)?timestamp\.txt", file.path)]
    handin.files = [file for file in handin.files if file not in stamps]
    if len(stamps) == 1:
        with contextlib.suppress(InputError):
            handin.time = time_if_any(decode(content(stamps[0]), stamps[0].path))


def is_a_class(
    folder: str,
    inside: Sequence[SubmittedFile],
    chapter_files: Collection[str],
    archive: str | None,
    is_wanted: IsWanted,
) -> bool:
    """Tells whether the only folder of a source holds the students, rather than being the only student's."""
    loose = [file.path for file in inside if "/" not in file.path and is_wanted(file)]
    others = {file.path.partition("/")[0] for file in inside if "/" in file.path and is_wanted(file)}
    if set(loose) & set(chapter_files):
        return False
    if archive is None:
        return len(others) > 1
    # An archive is named after the folder that it was made from, which may hold just one late student.
    return len(loose) + len(others) > 1 or folder == without_ending(archive)
