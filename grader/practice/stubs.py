"""Makes a course's stubs as a student gets them: in their language, and without the exercises that it leaves out."""

from __future__ import annotations

import contextlib
import inspect
import re
import textwrap
from pathlib import Path

from grader.authoring import Course, Exercise
from grader.language import _
from grader.practice.workspace import Workspace
from grader.sandbox.packages import ALWAYS_INSTALLED, imported_names
from grader.storage.disk import read_bytes
from grader.submissions.source import from_python
from grader.submissions.statements import ParsedFile, TopLevel

MAX_FILE_MB = 200
ORIGINALS = "originals"  # This folder of .gradlings/ keeps the files as handouts gave them.
_LEADING_COMMENTS = re.compile(r"\A\ufeff?(?:#.*\n)*")
_DOCSTRING = re.compile(r'^( *)"""(.+?)"""', re.M | re.S)


def stubs_of(course: Course) -> dict[str, bytes]:
    stubs = {}
    for chapter in course.chapters:
        stub = read_bytes(course.folder_of(chapter) / "exercises" / chapter.file, 1)
        for name in chapter.left_out:
            lines, span = stub.splitlines(keepends=True), lines_of(name, chapter.file, stub)
            before, after = b"".join(lines[: span.start]), b"".join(lines[span.stop :]).lstrip(b"\r\n")
            stub = before + after if after else before.rstrip() + b"\n"
        with contextlib.suppress(UnicodeDecodeError):  # A stub in another encoding stays as it is.
            stub = _with_packages(translated(stub).decode(), course).encode()
        stubs[chapter.file] = stub
    return stubs


def stubs_in(workspace: Workspace, course: Course) -> dict[str, bytes]:
    """A workspace that came from handouts has its own, which a newer gradlings does not change."""
    originals = {chapter.file: original_of(workspace, chapter.file) for chapter in course.chapters}
    return stubs_of(course) | {file: translated(stub) for file, stub in originals.items() if stub is not None}


def original_of(workspace: Workspace, name: str) -> bytes | None:
    paths = [workspace.state / ORIGINALS / name]
    if Path(workspace.course).is_relative_to(workspace.state):
        paths.append(Path(workspace.course, "exercises", name))
    return next((read_bytes(path, MAX_FILE_MB) for path in paths if path.is_file()), None)


def packages_sentence(course: Course) -> str:
    names = ", ".join(imported_names(course.packages))
    return _("You may import the standard library and: {packages}").format(packages=names)


def given_to_students(course: Course) -> tuple[dict[str, bytes], list[str]]:
    """Return the given files, and a line on each file of exercises/ that students do not get."""
    message = _("Students do not get exercises/{name}: {reason}.")
    notes = [message.format(name=name, reason=reason.rstrip(".。")) for name, reason in course.withheld.items()]
    return {name: read_bytes(path, MAX_FILE_MB) for name, path in course.given.items()}, notes


def name_in_stub(exercise: Exercise) -> str:
    """Returns the top-level name that the student writes it under: a function's, or its class's."""
    return (exercise.target or exercise.id).partition(".")[0]


def statement_lines(file_name: str, data: bytes) -> list[tuple[TopLevel, slice]]:
    """Give each top-level statement, even a broken one, with its lines."""
    statements, lines = ParsedFile(from_python(file_name, data)).statements, data.splitlines()
    starts = sorted({statement.line - 1 for statement in statements})
    ends = dict(zip(starts, [*starts[1:], len(lines)], strict=False))
    for start, end in ends.items():
        while end > start + 1 and (not lines[end - 1].strip() or lines[end - 1].startswith((b"#", b"grader."))):
            end -= 1
        ends[start] = end
    return [(statement, slice(statement.line - 1, ends[statement.line - 1])) for statement in statements]


def definitions_of(name: str, file_name: str, data: bytes) -> list[slice]:
    return [span for one, span in statement_lines(file_name, data) if name in one.binds and one.defines]


def lines_of(name: str, file_name: str, data: bytes) -> slice:
    """Find the lines of that name's last definition. With none, the slice is empty, at the end."""
    end = len(data.splitlines())
    return [slice(end, end), *definitions_of(name, file_name, data)][-1]


def docstrings(text: str) -> list[str]:
    return [inspect.cleandoc(match[2]) for match in _DOCSTRING.finditer(text)]


def _with_packages(stub: str, course: Course) -> str:
    """Adds a comment on what may be imported, unless that is the usual or the stub names it all."""
    if all(name in ALWAYS_INSTALLED or re.search(rf"\b{name}\b", stub) for name in imported_names(course.packages)):
        return stub
    line = "# " + packages_sentence(course) + ("\r\n" if "\r\n" in stub else "\n")
    return _LEADING_COMMENTS.sub(lambda comments: comments[0] + line, stub)


def translated(data: bytes) -> bytes:
    def docstring(match: re.Match[str]) -> str:
        words = _(inspect.cleandoc(match[2]))
        ending = "\n" if "\n" in words else ""
        return textwrap.indent(f'"""{words}{ending}"""', match[1])

    stub = data.decode(errors="surrogateescape")
    if all(_(words) == words for words in docstrings(stub)):  # An instructor's own stubs stay byte for byte.
        return data
    text = _DOCSTRING.sub(docstring, stub)
    text = text.replace("# replace this line with your code", "# " + _("replace this line with your code"))
    return text.encode(errors="surrogateescape")
