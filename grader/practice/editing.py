"""Restores a stub in a student's files, and packs them up."""

from __future__ import annotations

import io
import time
import zipfile
from pathlib import Path

from grader.practice.stubs import lines_of
from grader.practice.workspace import Workspace
from grader.storage.disk import write_whole, writing_to
from grader.submissions.submission import Files


def restore_stub(workspace: Workspace, file: str, stub: bytes, name: str | None) -> Path | None:
    """Restore one function, or with no name the whole file. Return the copy of the old work, if there was any."""
    path = workspace.root / file
    with writing_to(path):
        old = path.read_bytes() if path.exists() else None
        new = stub if old is None or name is None else _with_stub(path.name, old, stub, name)
        if new == old:
            return None
        copy = None if old is None else _keep_copy(workspace, path, old)
        write_whole(path.resolve(), new)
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
    """Work on bytes, so that the rest of the file keeps its encoding and its line ends."""
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    fresh = [line + newline for line in stub.splitlines()[lines_of(name, file_name, stub)]]
    lines = old.splitlines(keepends=True)
    span = lines_of(name, file_name, old)
    if span.start == len(lines):
        if not old.endswith(b"\n"):
            fresh.insert(0, newline)
        fresh = [newline, newline, *fresh]
    lines[span] = fresh
    return b"".join(lines)


def pack(workspace: Workspace, files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in (*(source.path for source in files.graded), *files.refused):
            archive.write(workspace.root / path, path)
    return buffer.getvalue()
