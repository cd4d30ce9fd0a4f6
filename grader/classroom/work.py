"""Holds a hand-in as the class folder keeps it, and tells what counts of several by one student."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial

from grader.authoring import Course
from grader.catalog.student_work import picked
from grader.classroom.handins import HandIn, Sender, functions_in
from grader.errors import InputError
from grader.storage.disk import checksum
from grader.submissions import reading
from grader.submissions.submission import Files
from grader.submissions.submitted_files import (
    MAX_TOTAL_BYTES,
    SubmittedFile,
    content,
    kind_of,
    size_to_read,
)

Contents = Callable[[str], bytes]
"""Gives a stored file by its checksum."""

IsWanted = Callable[[SubmittedFile], bool]
"""Tells whether a file may hold the work, so that it is kept."""


@dataclass(frozen=True, eq=False)
class Work:
    sender: Sender
    source: str
    files: Sequence[tuple[str, str]]  # Each has a path and a checksum, and the newest is first.
    refused: Mapping[str, str]  # This says why a file could not be read, by its path.
    others: Sequence[str]  # These are the paths of the files that cannot hold the work.
    is_late: bool | None
    time: datetime | None
    upload: int
    arrival: float = 0  # Work that the class folder first saw later has a higher number.
    is_in_source: bool = True  # It stays in the class even if it is gone from its source.
    reply_to: str = ""
    partners: Sequence[str] = ()  # If several handed it in together, these are the ids of them all.

    @cached_property
    def digest(self) -> str:
        return checksum(repr((list(self.files), list(self.refused))).encode())

    def load_files(self, contents: Contents) -> list[SubmittedFile]:
        return [_in_memory(path, contents(digest)) for path, digest in self.files]


def _in_memory(path: str, data: bytes) -> SubmittedFile:
    return SubmittedFile(path, len(data), partial(io.BytesIO, data))


def may_hold_code(file: SubmittedFile) -> bool:
    return kind_of(file.path) is not None


def read(handin: HandIn, source: str, keep: Callable[[bytes], str], is_wanted: IsWanted) -> list[Work]:
    """Returns one for each sender. `keep` stores a file, and gives its checksum."""
    wanted = [file for file in handin.files if is_wanted(file) or file.refusal]
    unwanted = [file for file in handin.files if not is_wanted(file)]
    others = [file.path for file in unwanted if file.path and not file.path.endswith("/")][: reading.MAX_SOURCE_FILES]
    files, loaded, refused = [], [], {}
    if len(wanted) > reading.MAX_SOURCE_FILES or sum(map(size_to_read, wanted)) > MAX_TOTAL_BYTES:
        wanted, refused = [], {"": str(reading.too_much(handin.senders[0].id))}
    for file in wanted:
        try:
            data = content(file)
            files.append((file.path, keep(data)))
            loaded.append(_in_memory(file.path, data))
        except InputError as error:
            refused[file.path] = str(error)
    named = files_of([*loaded, *unwanted], {}, "").data if unwanted else {}
    files += [(file.path, keep(named[file.path])) for file in unwanted if file.path in named]
    partners = [sender.id for sender in handin.senders if len(handin.senders) > 1]
    common = (source, files, refused, others, handin.is_late, handin.time, handin.upload)
    return [Work(sender, *common, reply_to=handin.reply_to, partners=partners) for sender in handin.senders]


def files_of(files: Sequence[SubmittedFile], refused: Mapping[str, str], title: str) -> Files:
    try:
        found = reading.read_files(title, files)
    except InputError as error:
        return Files([], refused={"": str(error)})
    return found._replace(refused={**refused, **found.refused})


def work_for(course: Course, files: Files) -> Files:
    """A hand-in that is no work for the course has no code to grade, and its report says why."""
    try:
        return picked(course, files) if files.graded else files
    except InputError as error:
        return Files([], refused={"": str(error)})


def newest_first(versions: Sequence[Work]) -> list[Work]:
    """Goes by what the LMS says, where it says it of all, and otherwise by when the class folder first saw each."""
    ordered = sorted(versions, key=lambda work: (work.arrival, work.is_in_source), reverse=True)
    if all(work.time for work in versions):
        return sorted(ordered, key=lambda work: work.time.timestamp() if work.time else 0, reverse=True)
    if all(work.upload for work in versions):
        return sorted(ordered, key=lambda work: work.upload, reverse=True)
    return ordered


def merged(newer: Work, older: Work, contents: Contents) -> Work:
    """Keeps each older file that the newer work does not replace, by its name or by a function in it."""
    if newer.time and older.time:  # Blackboard and Gradescope take each attempt as a whole.
        return newer
    names, functions = {path for path, _digest in newer.files}, functions_in(newer.load_files(contents))
    kept = [
        stored
        for stored, file in zip(older.files, older.load_files(contents), strict=True)
        if file.path not in names and functions.isdisjoint(functions_in([file]))
    ]
    return replace(newer, files=[*newer.files, *kept]) if kept else newer
