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


def cannot_read(path: object, reason: str | None) -> InputError:
    return InputError(_("Cannot read {path}: {reason}.").format(path=path, reason=reason))


@contextlib.contextmanager
def reading_from(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_read(error.filename or path, error.strerror) from error


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    with reading_from(path), path.open("rb") as file:
        data = file.read(max_megabytes * 2**20 + 1)
    if len(data) > max_megabytes * 2**20:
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
        raise InputError(_("Cannot write {path}: {reason}.").format(path=path, reason=error.strerror)) from error


def write_file(path: Path, data: bytes) -> None:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
