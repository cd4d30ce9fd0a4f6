"""Reads the source files out of a .py, a notebook, a folder or a zip, within fixed limits."""

from __future__ import annotations

import difflib
import functools
import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.submissions.notebook import MAX_NOTEBOOK_BYTES, from_notebook
from grader.submissions.source import MAX_CODE_BYTES, Source, from_python
from grader.submissions.submission import Files

MAX_SOURCE_FILES = 500
MAX_ENTRIES = 20_000
MAX_TOTAL_BYTES = 128 * 2**20
MAX_TOTAL_CODE = 8 * 2**20

_SUFFIXES = (".py", ".ipynb")
_NOT_THEIR_WORK = ("__MACOSX", "__pycache__", "site-packages", "node_modules", "venv")


class _Entry(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]


def read(path: Path, neighbours: Collection[str] | None = ()) -> Files:
    """A single file may import only the named files beside it (all for None): the rest may be other people's."""
    try:
        if path.is_dir():
            return _read_all(path, (_on_disk(file, file.relative_to(path).as_posix()) for file in source_paths(path)))
        if not path.exists():
            raise InputError(_no_such_path(path))
        if path.is_file() and path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                return _read_all(path, _in_zip(path, archive))
        if not path.is_file() or path.suffix.lower() not in _SUFFIXES:
            raise InputError(_("{path} is not a .py file, a notebook, a folder or a .zip.").format(path=path))
        return Files([_source(_on_disk(path, path.name))], modules_beside(path, neighbours), is_single=True)
    except OSError as error:
        raise InputError(_("Cannot read {path}: {reason}.").format(path=path, reason=error.strerror)) from error
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(_("{path} is not a zip, or is damaged. Make it again.").format(path=path)) from error


def modules_beside(path: Path, names: Collection[str] | None) -> Sequence[Source]:
    others = path.parent.glob("*.py") if names is None else map(path.with_name, names)
    entries = [_on_disk(other, other.name) for other in others if other != path and _is_file_in(other, path.parent)]
    return _read_all(path.parent, entries).graded


def _no_such_path(path: Path) -> str:
    message = _("There is no file or folder {path}.").format(path=path)
    names = os.listdir(path.parent) if path.parent.is_dir() else []
    for name in difflib.get_close_matches(path.name, names, n=1):
        message += " " + _("Did you mean {name}?").format(name=path.with_name(name))
    return message


def _read_all(path: Path, entries: Iterable[_Entry]) -> Files:
    sources, refused = [], {}
    bytes_read = code_read = 0
    for count, entry in enumerate(entries, start=1):
        try:
            sources.append(_source(entry))
            code_read += len(sources[-1].text)
        except InputError as error:
            refused[entry.path] = str(error)
        bytes_read += entry.size if entry.size <= _limit(entry) else 0
        if count > MAX_SOURCE_FILES or bytes_read > MAX_TOTAL_BYTES or code_read > MAX_TOTAL_CODE:
            raise _too_much(path)
    return Files(sources, refused=refused)


def _too_much(path: Path) -> InputError:
    message = _(
        "{path} holds too much to be one person's work. The limits are {entries:,} files, {sources} of them "
        "Python files or notebooks, which may take {total} MB and hold {code} MB of code."
    )
    sizes = {"total": MAX_TOTAL_BYTES // 2**20, "code": MAX_TOTAL_CODE // 2**20}
    return InputError(message.format(path=path, entries=MAX_ENTRIES, sources=MAX_SOURCE_FILES, **sizes))


def _limit(entry: _Entry) -> int:
    return MAX_NOTEBOOK_BYTES if entry.path.lower().endswith(".ipynb") else MAX_CODE_BYTES


def _source(entry: _Entry) -> Source:
    limit = _limit(entry)
    if entry.size > limit:
        message = _("{file} is too large: it takes {size:,} bytes, and the limit is {limit} MB.")
        raise InputError(message.format(file=entry.path, size=entry.size, limit=limit // 2**20))
    try:
        with entry.open() as file:
            data = file.read(limit)
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        reason = getattr(error, "strerror", None) or _("it is damaged, or needs a password")
        raise InputError(_("Cannot read {path}: {reason}.").format(path=entry.path, reason=reason)) from error
    return from_python(entry.path, data) if limit == MAX_CODE_BYTES else from_notebook(entry.path, data)


def _is_their_work(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THEIR_WORK


def _is_file_in(path: Path, folder: Path) -> bool:
    """A link that leads elsewhere could bring in a solution, or show someone's file in a report."""
    return path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(folder.resolve()))


def _on_disk(path: Path, name: str) -> _Entry:
    printable_name = os.fsencode(name).decode(errors="replace")
    return _Entry(printable_name, path.stat().st_size, lambda: path.open("rb"))


def source_paths(folder: Path) -> Iterator[Path]:
    os.scandir(folder).close()  # os.walk would take a folder that it may not read for an empty one
    seen = 0
    for parent, folders, files in os.walk(folder):
        seen += len(folders) + len(files)
        if seen > MAX_ENTRIES:
            raise _too_much(folder)
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [] if is_environment else sorted(filter(_is_their_work, folders))
        for name in sorted(filter(_is_their_work, files)):
            path = Path(parent, name)
            if path.suffix.lower() in _SUFFIXES and _is_file_in(path, folder):
                yield path


def _in_zip(path: Path, archive: zipfile.ZipFile) -> Iterator[_Entry]:
    """Members are read into memory and never written out, so their names can do no harm."""
    if len(archive.infolist()) > MAX_ENTRIES:
        raise _too_much(path)
    for member in archive.infolist():
        name = PurePosixPath(member.filename.replace("\\", "/"))
        if not member.is_dir() and name.suffix.lower() in _SUFFIXES and all(map(_is_their_work, name.parts)):
            yield _Entry(name.as_posix(), member.file_size, functools.partial(archive.open, member))
