"""Reads the source files out of a .py, a notebook, a folder or an archive, within fixed limits."""

from __future__ import annotations

import contextlib
import io
import os
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.language import _
from grader.storage.disk import is_workspace, reading_from
from grader.submissions.notebook import from_notebook
from grader.submissions.source import Source, from_python
from grader.submissions.submission import Files
from grader.submissions.submitted_files import (
    MAX_TOTAL_BYTES,
    SubmittedFile,
    as_notebook,
    content,
    file_names_in,
    is_their_work,
    kind_of,
    on_disk,
    size_to_read,
    without_ending,
)
from grader.text import closest, suggestion

MAX_SOURCE_FILES = 500
MAX_FILES = 20_000
MAX_TOTAL_CODE = 8 * 2**20
MAX_ARCHIVE_DEPTH = 3
_MAX_DATA_FILES = 20
_MAX_DATA_BYTES = 256 * 2**10


def read(path: Path, neighbours: Collection[str] | None = ()) -> Files:
    """A single file may import only the named files beside it (all for None): the rest may be other people's."""
    with reading_from(path):
        if path.is_dir():
            return _read_folder(path)
        if not path.exists():
            raise InputError(no_such_path(path))
        if not path.is_file() or kind_of(path.name) is None:
            raise InputError(_("{path} is not a .py file, a notebook, a folder or a .zip.").format(path=path))
        if kind_of(path.name) != "archive":
            return Files([_source(on_disk(path, path.name))], modules_beside(path, neighbours), is_single=True)
        from grader.submissions.archives import members  # Most runs need no archive, and start sooner without.

        with path.open("rb") as stream, members(stream, str(path)) as files:
            return read_files(str(path), files)


def _read_folder(folder: Path) -> Files:
    """Of the files that hold no code, only those that the code names are looked at, since there may be thousands."""

    def files(paths: Iterable[Path]) -> Iterator[SubmittedFile]:
        return (on_disk(path, path.relative_to(folder).as_posix()) for path in paths if is_file_in(path, folder))

    paths = list(_paths_in(folder))
    code = list(files(filter(_is_source, paths)))
    if not code:  # A zip beside source files is what `grade pack` made of them.
        return read_files(str(folder), files(p for p in paths if p.parent == folder and kind_of(p.name) == "archive"))
    found = read_files(str(folder), code)
    names = _names_in(found.graded)
    return found._replace(data=_data(files(path for path in paths if path.name in names and not kind_of(path.name))))


def _names_in(sources: Iterable[Source]) -> set[str]:
    return {name for source in sources for name in file_names_in(source.text)}


def _data(named: Iterable[SubmittedFile]) -> dict[str, bytes]:
    """Reads the small ones, such as settings, of the files that the code names."""
    data = {}
    for file in [file for file in named if file.size <= _MAX_DATA_BYTES][:_MAX_DATA_FILES]:
        with contextlib.suppress(InputError):  # Code that needs it then fails, as it would in Python.
            data[file.path] = content(file)
    return data


def modules_beside(path: Path, names: Collection[str] | None) -> Sequence[Source]:
    """A notebook stands for a module of its name that is not there."""
    if names is None:
        names = [f"{other.stem}.py" for pattern in ("*.py", "*.ipynb") for other in path.parent.glob(pattern)]
    modules = map(path.with_name, dict.fromkeys(names))
    others = [module if module.exists() else module.with_name(as_notebook(module.name)) for module in modules]
    files = [on_disk(other, other.name) for other in others if other != path and is_file_in(other, path.parent)]
    return read_files(str(path.parent), files).graded


def given_modules(files: Mapping[str, Path]) -> list[Source]:
    return [_source(on_disk(path, name)) for name, path in files.items() if name.endswith(".py")]


def no_such_path(path: Path) -> str:
    name = closest(path.name, os.listdir(path.parent) if path.parent.is_dir() else [], likeness=0.6)
    return _("There is no file or folder {path}.").format(path=path) + suggestion(name and path.with_name(name))


def read_files(title: str, files: Iterable[SubmittedFile]) -> Files:
    """Archives among them are read too."""
    reader = _Reader(title)
    reader.read(files, depth=0)
    return Files(reader.sources, refused=reader.refused, data=reader.data)


class _TooMuch(InputError):
    pass


class _Reader:
    def __init__(self, title: str) -> None:
        self.title = title
        self.sources: list[Source] = []
        self.refused: dict[str, str] = {}
        self.data: dict[str, bytes] = {}
        self.file_count = self.bytes = self.code = 0

    def read(self, files: Iterable[SubmittedFile], depth: int) -> None:
        others, first = [], len(self.sources)
        for file in files:
            self.file_count += 1
            if kind_of(file.path):
                self.bytes += size_to_read(file)
                self._check()
                try:
                    self._read_one(file, depth)
                except _TooMuch:
                    raise
                except InputError as error:
                    self.refused[file.path] = str(error)
            else:
                others.append(file)
            self._check()
        names = _names_in(self.sources[first:]) if others else set()
        data = _data(file for file in others if posixpath.basename(file.path) in names)
        self.data |= data
        self.bytes += sum(map(len, data.values()))
        self._check()

    def _read_one(self, file: SubmittedFile, depth: int) -> None:
        if kind_of(file.path) != "archive":
            self.sources.append(_source(file))
            self.code += len(self.sources[-1].text)
            return
        if depth >= MAX_ARCHIVE_DEPTH:
            raise InputError(
                _("{file} lies within more than {limit} other zips.").format(file=file.path, limit=depth - 1)
            )
        from grader.submissions.archives import members

        with members(io.BytesIO(content(file)), file.path) as inside:
            folder = without_ending(file.path)
            self.read((inner._replace(path=f"{folder}/{inner.path}") for inner in inside), depth + 1)

    def _check(self) -> None:
        is_many = self.file_count > MAX_FILES or len(self.sources) + len(self.refused) > MAX_SOURCE_FILES
        if is_many or self.bytes > MAX_TOTAL_BYTES or self.code > MAX_TOTAL_CODE:
            raise too_much(self.title)


def too_much(path: object) -> InputError:
    message = _(
        "{path} holds too much to be one person's work. The limits are {entries:,} files, {sources} of them "
        "Python files or notebooks, which may take {total} MB and hold {code} MB of code."
    )
    sizes = {"total": MAX_TOTAL_BYTES // 2**20, "code": MAX_TOTAL_CODE // 2**20}
    return _TooMuch(message.format(path=path, entries=MAX_FILES, sources=MAX_SOURCE_FILES, **sizes))


def _source(file: SubmittedFile) -> Source:
    return (from_notebook if kind_of(file.path) == "notebook" else from_python)(file.path, content(file))


def is_file_in(path: Path, folder: Path) -> bool:
    """A link that leads elsewhere could bring in a solution, or show someone's file in a report."""
    return path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(folder.resolve()))


def walk(
    folder: Path, on_error: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Walks as os.walk does, but in order, and past hidden files, caches and virtual environments."""
    os.scandir(folder).close()  # os.walk would take a folder that it may not read for an empty one.
    for parent, folders, files in os.walk(folder, onerror=on_error):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [] if is_environment else sorted(filter(is_their_work, folders))
        yield Path(parent), folders, sorted(filter(is_their_work, files))


def source_paths(folder: Path) -> Iterator[Path]:
    return (path for path in _paths_in(folder) if _is_source(path) and is_file_in(path, folder))


def _is_source(path: Path) -> bool:
    return kind_of(path.name) in ("python", "notebook")


def _paths_in(folder: Path) -> Iterator[Path]:
    """A workspace that was made inside another is work of its own, and may use the same names for other functions."""
    seen, is_in_workspace = 0, is_workspace(folder)
    for parent, folders, files in walk(folder):
        if is_in_workspace:
            folders[:] = [name for name in folders if not is_workspace(parent / name)]
        seen += len(folders) + len(files)
        if seen > MAX_FILES:
            raise too_much(folder)
        yield from (parent / name for name in files)
