"""Reads the source files out of a .py, a notebook, a folder or an archive, within fixed limits."""

from __future__ import annotations

import contextlib
import io
import os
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
    Kind,
    SubmittedFile,
    as_notebook,
    content,
    is_their_work,
    kind_of,
    named_data,
    on_disk,
    size_to_read,
    without_ending,
)
from grader.text import closest, suggestion

MAX_SOURCE_FILES = 500
MAX_FILES = 20_000
MAX_TOTAL_CODE = 8 * 2**20
MAX_ARCHIVE_DEPTH = 3


def read(path: Path, neighbours: Collection[str] | None = ()) -> Files:
    """A single file may import only the named files beside it (all for None): the rest may be other people's."""
    with reading_from(path):
        if path.is_dir():
            # A zip beside source files is what `grade pack` made of them.
            paths = list(_paths_in(path, ("python", "notebook", None)))
            paths = paths if any(kind_of(one.name) for one in paths) else _archives_in(path)
            return read_files(str(path), (on_disk(one, one.relative_to(path).as_posix()) for one in paths))
        if not path.exists():
            raise InputError(no_such_path(path))
        if not path.is_file() or kind_of(path.name) is None:
            raise InputError(_("{path} is not a .py file, a notebook, a folder or a .zip.").format(path=path))
        if kind_of(path.name) != "archive":
            return Files([_source(on_disk(path, path.name))], modules_beside(path, neighbours), is_single=True)
        from grader.submissions.archives import members  # Most runs need no archive, and start sooner without.

        with path.open("rb") as stream, members(stream, str(path)) as files:
            return read_files(str(path), files)


def _archives_in(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.iterdir() if is_their_work(path.name))
    return [path for path in paths if kind_of(path.name) == "archive" and is_file_in(path, folder)]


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
        for file in named_data(others, (source.text for source in self.sources[first:])):
            with contextlib.suppress(InputError):  # Code that needs it then fails, as it would in Python.
                self.data[file.path] = content(file)
                self.bytes += file.size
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
    return _paths_in(folder, ("python", "notebook"))


def _paths_in(folder: Path, kinds: Collection[Kind | None]) -> Iterator[Path]:
    """A workspace that was made inside another is work of its own, and may use the same names for other functions."""
    seen, is_in_workspace = 0, is_workspace(folder)
    for parent, folders, files in walk(folder):
        if is_in_workspace:
            folders[:] = [name for name in folders if not is_workspace(parent / name)]
        seen += len(folders) + len(files)
        if seen > MAX_FILES:
            raise too_much(folder)
        for name in files:
            if kind_of(name) in kinds and is_file_in(parent / name, folder):
                yield parent / name
