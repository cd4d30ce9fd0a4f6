"""What the tool does with a student's files: write the stubs, restore one, and pack them up."""

from __future__ import annotations

import io
import time
import zipfile
from pathlib import Path

from grader.authoring import Course
from grader.disk import read_bytes, write_whole
from grader.errors import InputError
from grader.language import _
from grader.practice.workspace import Workspace
from grader.submissions.source import from_python
from grader.submissions.statements import ParsedFile
from grader.submissions.submission import Files


def stubs_of(course: Course) -> dict[str, bytes]:
    """Each chapter's file, without the exercises that the course leaves out."""
    stubs = {}
    for chapter in course.chapters:
        stub = read_bytes(course.folder_of(chapter) / "exercises" / chapter.file, 1)
        for name in chapter.left_out:
            lines, span = stub.splitlines(keepends=True), _span(chapter.file, stub, name)
            before, after = b"".join(lines[: span.start]), b"".join(lines[span.stop :]).lstrip(b"\r\n")
            stub = before + after if after else before.rstrip() + b"\n"
        stubs[chapter.file] = stub
    return stubs


def restore_stub(workspace: Workspace, file: str, stub: bytes, name: str | None) -> Path | None:
    """Restore one function, or for None the whole file. Returns the copy of the old work, if there was any."""
    path = workspace.root / file
    try:
        old = path.read_bytes() if path.exists() else None
        new = stub if old is None or name is None else _with_stub(path.name, old, stub, name)
        if new == old:
            return None
        copy = None if old is None else _keep_copy(workspace, path, old)
        write_whole(path.resolve(), new)
    except OSError as error:
        raise InputError(_("Cannot write {path}: {reason}.").format(path=path, reason=error.strerror)) from error
    return copy


def _keep_copy(workspace: Workspace, path: Path, data: bytes) -> Path:
    folder = workspace.state / "old"
    folder.mkdir(exist_ok=True)
    stamp, number = time.strftime("%Y-%m-%d"), 1
    while (copy := folder / f"{path.stem}-{stamp}-{number}{path.suffix}").exists():
        number += 1
    write_whole(copy, data)
    return copy


def _with_stub(file_name: str, old: bytes, stub: bytes, name: str) -> bytes:
    """Works on bytes, so that the rest of the file keeps its encoding and its line ends."""
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    fresh = [line + newline for line in stub.splitlines()[_span(file_name, stub, name)]]
    lines = old.splitlines(keepends=True)
    span = _span(file_name, old, name)
    if span.start == len(lines):
        fresh = [newline] * (2 if old.endswith(b"\n") else 3) + fresh
    lines[span] = fresh
    return b"".join(lines)


def _span(file_name: str, data: bytes, name: str) -> slice:
    """The lines of the last definition of that name, even a broken one. Empty and at the end if there is none."""
    file, lines = ParsedFile(from_python(file_name, data)), data.splitlines()
    definitions = [statement for statement in file.binding.get(name, ()) if statement.defines]
    if not definitions:
        return slice(len(lines), len(lines))
    start = definitions[-1].line - 1
    end = next((s.line - 1 for s in file.statements if s.line - 1 > start), len(lines))
    while not lines[end - 1].strip() or lines[end - 1].startswith(b"#"):
        end -= 1
    return slice(start, end)


def pack(workspace: Workspace, files: Files, destination: Path) -> None:
    buffer = io.BytesIO()
    try:
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in (*(source.path for source in files.graded), *files.refused):
                archive.write(workspace.root / path, path)
        write_whole(destination, buffer.getvalue())
    except OSError as error:
        message = _("Cannot write {path}: {reason}.")
        raise InputError(message.format(path=destination, reason=error.strerror)) from error
