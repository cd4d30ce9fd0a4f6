"""Makes a course's stubs as a student gets them: in their language, and without the exercises that it leaves out."""

from __future__ import annotations

import contextlib
import inspect
import re
import textwrap

from grader.authoring import Course
from grader.language import _
from grader.sandbox.packages import ALWAYS_INSTALLED, imported_names
from grader.storage.disk import read_bytes
from grader.submissions.source import from_python
from grader.submissions.statements import ParsedFile

MAX_FILE_MB = 200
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
            stub = _with_packages(_translated(stub.decode()), course).encode()
        stubs[chapter.file] = stub
    return stubs


def packages_sentence(course: Course) -> str:
    names = ", ".join(imported_names(course.packages))
    return _("You may import the standard library and: {packages}").format(packages=names)


def given_to_students(course: Course) -> tuple[dict[str, bytes], list[str]]:
    """Return the given files, and a line on each file of exercises/ that students do not get."""
    message = _("Students do not get exercises/{name}: {reason}.")
    notes = [message.format(name=name, reason=reason.rstrip(".。")) for name, reason in course.withheld.items()]
    return {name: read_bytes(path, MAX_FILE_MB) for name, path in course.given.items()}, notes


def lines_of(name: str, file_name: str, data: bytes) -> slice:
    """Find the lines of that name's last definition, even a broken one. With none, the slice is empty, at the end."""
    file, lines = ParsedFile(from_python(file_name, data)), data.splitlines()
    definitions = [statement for statement in file.binding.get(name, ()) if statement.defines]
    if not definitions:
        return slice(len(lines), len(lines))
    start = definitions[-1].line - 1
    end = next((s.line - 1 for s in file.statements if s.line - 1 > start), len(lines))
    while not lines[end - 1].strip() or lines[end - 1].startswith(b"#"):
        end -= 1
    return slice(start, end)


def docstrings(text: str) -> list[str]:
    return [inspect.cleandoc(match[2]) for match in _DOCSTRING.finditer(text)]


def _with_packages(stub: str, course: Course) -> str:
    """Adds a comment on what may be imported, unless that is the usual or the stub names it all."""
    if all(name in ALWAYS_INSTALLED or re.search(rf"\b{name}\b", stub) for name in imported_names(course.packages)):
        return stub
    line = "# " + packages_sentence(course) + ("\r\n" if "\r\n" in stub else "\n")
    return _LEADING_COMMENTS.sub(lambda comments: comments[0] + line, stub)


def _translated(stub: str) -> str:
    def docstring(match: re.Match[str]) -> str:
        words = _(inspect.cleandoc(match[2]))
        ending = "\n" if "\n" in words else ""
        return textwrap.indent(f'"""{words}{ending}"""', match[1])

    if all(_(words) == words for words in docstrings(stub)):  # An instructor's own stubs stay byte for byte.
        return stub
    text = _DOCSTRING.sub(docstring, stub)
    return text.replace("# replace this line with your code", "# " + _("replace this line with your code"))
