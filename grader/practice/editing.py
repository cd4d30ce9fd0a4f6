"""Restores a stub in a student's file or notebook, keeps copies of their old work, and packs it up."""

from __future__ import annotations

import io
import time
import zipfile
from pathlib import Path

from grader.practice.notebooks import document
from grader.practice.notebooks.writing import cell_id
from grader.practice.stubs import definitions_of, lines_of
from grader.practice.workspace import Workspace
from grader.storage.disk import write_whole, writing_to
from grader.submissions.submission import Files


def restore_stub(workspace: Workspace, file: str, stub: bytes, name: str | None) -> Path | None:
    """Restore one function, or with no name the whole file. Return the copy of the old work, if there was any."""
    path = workspace.root / file
    with writing_to(path):
        old = path.read_bytes() if path.exists() else None
        with_stub = _notebook_with_stub if path.suffix == ".ipynb" else _with_stub
        new = stub if old is None or name is None else with_stub(path.name, old, stub, name)
        if new == old:
            return None
        copy = None if old is None else keep_copy(workspace, path, old)
        write_whole(path.resolve(), new)
    return copy


def keep_copy(workspace: Workspace, path: Path, data: bytes) -> Path:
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
    lines, spans = old.splitlines(keepends=True), definitions_of(name, file_name, old)
    if not spans:
        return b"".join([old, newline * (2 if old.endswith(b"\n") else 3), *fresh]) if fresh else old
    for span in reversed(spans):  # Any other definition would be graded in place of the stub.
        lines[span] = fresh if span is spans[0] else []
    return b"".join(lines)


def _notebook_with_stub(file_name: str, old: bytes, stub: bytes, name: str) -> bytes:
    notebook, fresh = document.load(file_name, old), document.load(file_name, stub)["cells"]
    cells = notebook["cells"]
    original = next((cell for cell in fresh if document.id_of(cell) == cell_id("stub", name)), None)
    if original is None:
        return old
    code, is_changed = document.text_of(original).encode(), False
    defining = [cell for cell in cells if document.defines(cell, name)]
    for cell in defining:
        text = document.text_of(cell)
        restored = _with_stub(file_name, text.encode(), code if cell is defining[0] else b"", name).decode()
        if restored != text:
            document.set_text(cell, restored)
            is_changed = True
    emptied = [id(cell) for cell in defining if not document.text_of(cell).strip()]
    cells[:] = [cell for cell in cells if id(cell) not in emptied]
    if not defining:
        ids = list(map(document.id_of, cells))
        if original["id"] in ids:  # The cell is there, and holds something else now.
            original["id"] = document.unused_id(ids)
        cells.insert(ids.index(check) if (check := cell_id("check", name)) in ids else len(ids), original)
    return document.dump(notebook) if is_changed or not defining else old


def pack(workspace: Workspace, files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in (*(source.path for source in files.graded), *files.refused, *files.data):
            archive.write(workspace.root / path, path)
    return buffer.getvalue()
