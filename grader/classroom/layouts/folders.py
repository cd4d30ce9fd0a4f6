"""A folder, a file or a zip for each student, named after them."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence

from grader.classroom.handins import Download, HandIn, Sender
from grader.submissions.reading import Entry, is_code_or_zip


def sort(entries: Sequence[Entry], chapter_files: Collection[str]) -> Download:
    handins: dict[str, HandIn] = {}
    strays = []
    for entry in entries:
        name, slash, rest = entry.path.partition("/")
        if not slash:
            if not is_code_or_zip(name) or name in chapter_files:  # svm.py is nobody's name
                strays.append(name)
                continue
            name, rest = posixpath.splitext(name)[0], name
        handins.setdefault(name, HandIn([Sender(name, name)])).entries.append(entry._replace(path=rest))
    return Download(list(handins.values()), strays, [])


def is_a_class(inside: Sequence[Entry], chapter_files: Collection[str], is_zip: bool) -> bool:
    """Whether the only folder of a source holds the students, rather than being the only student's."""
    loose = [entry.path for entry in inside if "/" not in entry.path and is_code_or_zip(entry.path)]
    others = {entry.path.partition("/")[0] for entry in inside if "/" in entry.path and is_code_or_zip(entry.path)}
    return len(loose) + len(others) > 1 and not set(loose) & set(chapter_files) and (is_zip or len(others) > 1)
