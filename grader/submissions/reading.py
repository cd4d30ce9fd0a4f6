"""Reads the source files out of a .py, a notebook, a folder or a zip, within fixed limits."""

from __future__ import annotations

import contextlib
import difflib
import functools
import io
import lzma
import os
import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from grader.decoding import decode
from grader.errors import InputError
from grader.language import _
from grader.submissions.notebook import MAX_NOTEBOOK_BYTES, from_notebook
from grader.submissions.source import MAX_CODE_BYTES, Source, from_python
from grader.submissions.submission import Files

MAX_SOURCE_FILES = 500
MAX_ENTRIES = 20_000
MAX_TOTAL_BYTES = 128 * 2**20
MAX_TOTAL_CODE = 8 * 2**20
MAX_ZIP_DEPTH = 3

SUFFIXES = (".py", ".ipynb")
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, OSError, EOFError, RuntimeError, ValueError)
_NOT_THEIR_WORK = ("__MACOSX", "__pycache__", "site-packages", "node_modules", "venv")


class Entry(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]


def read(path: Path, neighbours: Collection[str] | None = ()) -> Files:
    """A single file may import only the named files beside it (all for None): the rest may be other people's."""
    try:
        if path.is_dir():
            # A zip beside source files is what `grade pack` made of them.
            files = list(source_paths(path)) or [file for file in sorted(path.glob("*.zip")) if is_file_in(file, path)]
            return read_entries(str(path), (on_disk(file, file.relative_to(path).as_posix()) for file in files))
        if not path.exists():
            raise InputError(no_such_path(path))
        if path.is_file() and path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                return read_entries(str(path), members(archive))
        if not path.is_file() or path.suffix.lower() not in SUFFIXES:
            raise InputError(_("{path} is not a .py file, a notebook, a folder or a .zip.").format(path=path))
        return Files([_source(on_disk(path, path.name))], modules_beside(path, neighbours), is_single=True)
    except OSError as error:
        raise InputError(_("Cannot read {path}: {reason}.").format(path=path, reason=error.strerror)) from error
    except BAD_ZIP as error:
        raise not_a_zip(path) from error


def modules_beside(path: Path, names: Collection[str] | None) -> Sequence[Source]:
    others = path.parent.glob("*.py") if names is None else map(path.with_name, names)
    entries = [on_disk(other, other.name) for other in others if other != path and is_file_in(other, path.parent)]
    return read_entries(str(path.parent), entries).graded


def given_modules(files: Mapping[str, Path]) -> list[Source]:
    return [_source(on_disk(path, name)) for name, path in files.items() if name.endswith(".py")]


def no_such_path(path: Path) -> str:
    message = _("There is no file or folder {path}.").format(path=path)
    names = os.listdir(path.parent) if path.parent.is_dir() else []
    for name in difflib.get_close_matches(path.name, names, n=1):
        message += " " + _("Did you mean {name}?").format(name=path.with_name(name))
    return message


def read_entries(title: str, entries: Iterable[Entry]) -> Files:
    """Zips among them are read too."""
    reader = _Reader(title)
    reader.read(entries, depth=0)
    return Files(reader.sources, refused=reader.refused)


class _TooMuch(InputError):
    pass


class _Reader:
    def __init__(self, title: str) -> None:
        self.title = title
        self.sources: list[Source] = []
        self.refused: dict[str, str] = {}
        self.entries = self.bytes = self.code = 0

    def read(self, entries: Iterable[Entry], depth: int) -> None:
        for entry in entries:
            self.entries += 1
            if is_code_or_zip(entry.path):
                self.bytes += entry.size if entry.size <= size_limit(entry) else 0
                self._check()
                try:
                    self._read_one(entry, depth)
                except _TooMuch:
                    raise
                except InputError as error:
                    self.refused[entry.path] = str(error)
            self._check()

    def _read_one(self, entry: Entry, depth: int) -> None:
        if not entry.path.lower().endswith(".zip"):
            self.sources.append(_source(entry))
            self.code += len(self.sources[-1].text)
            return
        if depth >= MAX_ZIP_DEPTH:
            raise InputError(
                _("{file} lies within more than {limit} other zips.").format(file=entry.path, limit=depth - 1)
            )
        try:
            with zipfile.ZipFile(io.BytesIO(content(entry))) as archive:
                folder = entry.path[: -len(".zip")]
                self.read((inner._replace(path=f"{folder}/{inner.path}") for inner in members(archive)), depth + 1)
        except BAD_ZIP as error:
            raise not_a_zip(entry.path) from error

    def _check(self) -> None:
        is_many = self.entries > MAX_ENTRIES or len(self.sources) + len(self.refused) > MAX_SOURCE_FILES
        if is_many or self.bytes > MAX_TOTAL_BYTES or self.code > MAX_TOTAL_CODE:
            raise too_much(self.title)


def not_a_zip(path: object) -> InputError:
    return InputError(_("{path} is not a zip, or is damaged. Make it again.").format(path=path))


def too_much(path: object) -> InputError:
    message = _(
        "{path} holds too much to be one person's work. The limits are {entries:,} files, {sources} of them "
        "Python files or notebooks, which may take {total} MB and hold {code} MB of code."
    )
    sizes = {"total": MAX_TOTAL_BYTES // 2**20, "code": MAX_TOTAL_CODE // 2**20}
    return _TooMuch(message.format(path=path, entries=MAX_ENTRIES, sources=MAX_SOURCE_FILES, **sizes))


def is_code_or_zip(path: str) -> bool:
    return path.lower().endswith((*SUFFIXES, ".zip"))


def size_limit(entry: Entry) -> int:
    suffix = entry.path.lower().rpartition(".")[2]
    return {"ipynb": MAX_NOTEBOOK_BYTES, "zip": MAX_TOTAL_BYTES}.get(suffix, MAX_CODE_BYTES)


def content(entry: Entry, limit: int | None = None) -> bytes:
    limit = limit or size_limit(entry)
    if entry.size > limit:
        message = _("{file} is too large: it takes {size:,} bytes, and the limit is {limit} MB.")
        raise InputError(message.format(file=entry.path, size=entry.size, limit=limit // 2**20))
    try:
        with entry.open() as file:
            return file.read(entry.size + 1)  # read(0) would skip a zip member's checksum
    except BAD_ZIP as error:
        reason = getattr(error, "strerror", None) or _("it is damaged, or needs a password")
        raise InputError(_("Cannot read {path}: {reason}.").format(path=entry.path, reason=reason)) from error


def _source(entry: Entry) -> Source:
    return (from_notebook if entry.path.lower().endswith(".ipynb") else from_python)(entry.path, content(entry))


def is_their_work(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THEIR_WORK


def is_file_in(path: Path, folder: Path) -> bool:
    """A link that leads elsewhere could bring in a solution, or show someone's file in a report."""
    return path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(folder.resolve()))


def on_disk(path: Path, name: str) -> Entry:
    printable_name = os.fsencode(name).decode(errors="replace")
    return Entry(printable_name, path.stat().st_size, lambda: path.open("rb"))


def source_paths(folder: Path) -> Iterator[Path]:
    os.scandir(folder).close()  # os.walk would take a folder that it may not read for an empty one
    seen = 0
    for parent, folders, files in os.walk(folder):
        seen += len(folders) + len(files)
        if seen > MAX_ENTRIES:
            raise too_much(folder)
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [] if is_environment else sorted(filter(is_their_work, folders))
        for name in sorted(filter(is_their_work, files)):
            path = Path(parent, name)
            if path.suffix.lower() in SUFFIXES and is_file_in(path, folder):
                yield path


def members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """Members are read into memory and never written out, so their names can do no harm."""
    infos = [info for info in archive.infolist() if not info.filename.endswith("/")]  # is_dir() fails on no name
    for path, info in sorted(zip(member_paths(infos), infos, strict=True), key=lambda pair: pair[0]):
        if path and all(map(is_their_work, path.split("/"))):
            yield Entry(path, info.file_size, functools.partial(archive.open, info))


def member_paths(infos: Sequence[zipfile.ZipInfo]) -> list[str]:
    # Without the flag for UTF-8, zipfile takes a name for code page 437, but archivers write the system's own.
    unmarked = [info.filename for info in infos if not info.flag_bits & 0x800 and not info.filename.isascii()]
    saved = [name.encode("cp437", "replace") for name in unmarked]
    names = {}
    with contextlib.suppress(InputError):
        if saved:
            names = dict(zip(unmarked, decode(b"\n".join(saved), "", western="cp850").split("\n"), strict=False))
    paths = (unicodedata.normalize("NFC", names.get(info.filename, info.filename)) for info in infos)
    return ["/".join(part for part in re.split(r"[\\/]", path) if part not in ("", ".", "..")) for path in paths]
