"""Reads the user's files, and writes ours without harming any that a person has made or changed."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _

_LIST, _VERSION = ".written.json", 1
# The middle of a run of ASCII, in pairs of bytes so that UTF-16 stays whole.
# Without the bound, matching a long run takes some 60 times its size in memory.
_PLAIN_TEXT = re.compile(rb"(?<=[\t-~]{2})(?:[\t-~]{2}){1,500}(?=[\t-~])")


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_megabytes * 2**20 + 1)
    except OSError as error:
        raise InputError(_("Cannot read {path}: {reason}.").format(path=path, reason=error.strerror)) from error
    if len(data) > max_megabytes * 2**20:
        raise InputError(_("{path} is over the limit of {limit} MB.").format(path=path, limit=max_megabytes))
    return data


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(data: bytes, western: str = "cp1252") -> str:
    """Of text that a spreadsheet or an archiver saved: Unicode, or the Chinese or Western code page."""
    import chardet

    names = _PLAIN_TEXT.sub(b"", data)  # an LMS's English would outweigh a few Chinese names
    found = chardet.detect(names, include_encodings=["utf-8", "utf-8-sig", "utf-16", "gb18030", western])
    return found["encoding"] or "utf-8"


def read_versioned(path: Path, version: int, max_megabytes: int) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(read_bytes(path, max_megabytes))
        is_newer = document["version"] > version
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path) from error
    if is_newer:
        raise InputError(_("{path} was written by a newer gradlings. Upgrade to use it.").format(path=path))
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


class Folder:
    """Keeps the checksums of what it wrote, which tells its own files from anyone's work."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._written: dict[str, str] = {}
        if path.exists() and not path.is_dir():
            raise InputError(_("{path} is a file. Give a folder.").format(path=path))
        if (path / _LIST).exists():
            files = read_versioned(path / _LIST, _VERSION, 10).get("files")
            if not isinstance(files, dict) or any(".." in Path(name).parts or Path(name).anchor for name in files):
                raise damaged(path / _LIST)
            self._written = files

    def holds_work(self, name: str) -> bool:
        file = self.path / name
        return file.exists() and checksum(read_bytes(file, 2000)) != self._written.get(name)

    def written_besides(self, names: Collection[str]) -> list[str]:
        return [name for name in self._written if name not in names]

    def write(self, files: Mapping[str, bytes], force: bool, tidy: bool) -> list[str]:
        """`tidy` also removes our own earlier files that these make stale. Returns their names."""
        for name, data in files.items():
            if not force and self.holds_work(name) and read_bytes(self.path / name, 2000) != data:
                message = _("{path} holds changes that would be lost. Choose another --output, or add --force.")
                raise InputError(message.format(path=self.path / name))
        stale = [name for name in self.written_besides(files) if tidy and not self.holds_work(name)]
        try:
            for name, data in files.items():
                write_file(self.path / name, data)
                self._written[name] = checksum(data)
            for name in stale:
                (self.path / name).unlink(missing_ok=True)
                del self._written[name]
        finally:
            write_file(self.path / _LIST, json.dumps({"version": _VERSION, "files": self._written}).encode())
        return stale
