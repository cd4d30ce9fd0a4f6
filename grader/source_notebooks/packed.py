"""An assignment as a handout or an export carries it: its model in JSON, and its files in a folder beside that."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import msgspec

from grader.source_notebooks.file_names import PACKED_PUBLIC, PACKED_WHOLE
from grader.source_notebooks.model import Assignment
from grader.storage.disk import damaged, read_bytes, read_versioned

_VERSION = 1
_MAX_MEGABYTES = 100
_FILES = "files"


def pack(assignment: Assignment) -> dict[str, bytes]:
    """The first of the files is the one to give as the course."""
    bare = replace(
        assignment,
        path=Path(assignment.path.name),
        cells=tuple(replace(cell, attachments={}) for cell in assignment.cells),
        files={name: Path() for name in assignment.files},
        settings_files=(),
        warnings=(),
    )
    document = msgspec.json.encode({"version": _VERSION, "assignment": bare}, enc_hook=str, order="deterministic")
    files = {f"{_FILES}/{name}": read_bytes(path, _MAX_MEGABYTES) for name, path in assignment.files.items()}
    return {PACKED_WHOLE if assignment.has_solution else PACKED_PUBLIC: document, **files}


def unpack(path: Path) -> Assignment:
    document = read_versioned(path, _VERSION, _MAX_MEGABYTES)
    try:
        bare = msgspec.convert(document.get("assignment"), Assignment, dec_hook=lambda _type, name: Path(name))
    except msgspec.ValidationError as error:
        raise damaged(path) from error
    files = {name: path.parent / _FILES / name for name in bare.files}
    if not all(file.resolve().is_relative_to(path.parent.resolve()) for file in files.values()):
        raise damaged(path)
    # The file's name decides, so that what lies in a student's workspace can never pass for an instructor's code.
    return replace(bare, path=path.with_name(bare.path.name), files=files, has_solution=path.name == PACKED_WHOLE)
