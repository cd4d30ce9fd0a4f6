"""Reads and writes single files, with errors that name them."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.errors import InputError, TooNew
from grader.language import _

STATE = ".gradlings"  # This folder holds all that the tool keeps in a workspace.
MARKER = "workspace.json"
_MAYBE_OPEN_ELSEWHERE = (5, 32)  # Windows refuses with one of these errors to replace a file that is open.


def is_workspace(folder: Path) -> bool:
    return os.path.isfile(folder / STATE / MARKER)


def cannot_read(path: object, reason: str | None) -> InputError:
    return InputError(_("Cannot read {path}: {reason}.").format(path=path, reason=reason))


@contextlib.contextmanager
def reading_from(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_read(error.filename or path, error.strerror) from error


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    limit = max_megabytes * 2**20
    with reading_from(path), path.open("rb") as file:
        # Given a size, `read` first takes that much memory, however small the file is.
        data = file.read() if path.is_file() and path.stat().st_size <= limit else file.read(limit + 1)
    if len(data) > limit:
        raise InputError(_("{path} is over the limit of {limit} MB.").format(path=path, limit=max_megabytes))
    return data


def check_version(found: int, latest_known: int, path: Path) -> None:
    if found > latest_known:
        raise TooNew(_("{path} was written by a newer gradlings. Upgrade to use it.").format(path=path))


def read_versioned(path: Path, version: int, max_megabytes: int) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(read_bytes(path, max_megabytes))
        check_version(document["version"], version, path)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path) from error
    return document


def damaged(path: Path) -> InputError:
    return InputError(_("{path} is damaged, or was not written by gradlings.").format(path=path))


def write_whole(path: Path, data: bytes) -> None:
    """A kill at any moment leaves either the old file or the new one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Cannot write {path}: {reason}.").format(path=error.filename2 or path, reason=error.strerror)
        if getattr(error, "winerror", None) in _MAYBE_OPEN_ELSEWHERE and error.filename2:
            message += " " + _("If another program has it open, close it there and try again.")
        raise InputError(message) from error


def write_file(path: Path, data: bytes) -> None:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)


def relative_path(path: Path, start: str | Path = os.curdir) -> str:
    """A path stays whole if it is on another of Windows's drives, to which no relative path leads."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return str(path)


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
