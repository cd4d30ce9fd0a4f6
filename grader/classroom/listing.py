"""Lists the files of a download, be it an archive, a folder or one student's file. Nothing is unpacked."""

from __future__ import annotations

import contextlib
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.errors import InputError
from grader.language import _
from grader.storage.disk import cannot_read, reading_from
from grader.submissions import archives, reading
from grader.submissions.submitted_files import SubmittedFile, as_text, kind_of, on_disk, size_to_read

MAX_FILES = 200_000
MAX_CODE_GB = 8


@contextlib.contextmanager
def opened(source: Path, output: Path, encoding: str | None) -> Iterator[list[SubmittedFile]]:
    """An empty folder is listed as a file whose path ends in a slash."""
    with contextlib.ExitStack() as stack:
        with reading_from(source):
            found: Iterable[SubmittedFile]
            if source.is_dir():
                found = _in_folder(source, output.resolve())
            elif not source.exists():
                raise InputError(reading.no_such_path(source))
            elif kind_of(source.name) in ("python", "notebook") or is_json(source):
                found = [on_disk(source, as_text(source.name))]
            else:
                stream = stack.enter_context(source.open("rb"))
                found = stack.enter_context(archives.members(stream, str(source), encoding, names_matter=True))
            files = _checked(source, found)
        yield files


def is_json(path: Path) -> bool:
    """Its start tells too, since phones and mail programs rename an exam's file of answers."""
    if ".json" in path.name.lower():
        return True
    if not path.is_file():
        return False
    with reading_from(path), path.open("rb") as file:
        return file.read(1) == b"{"


def _checked(source: Path, found: Iterable[SubmittedFile]) -> list[SubmittedFile]:
    files, size = [], 0
    for file in found:
        files.append(file)
        size += size_to_read(file)
        if len(files) > MAX_FILES or size > MAX_CODE_GB * 2**30:
            message = _(
                "{path} is past the limit of {entries:,} files, or {size} GB of code, notebooks and zips. Split it."
            )
            raise InputError(message.format(path=source, entries=MAX_FILES, size=MAX_CODE_GB))
    return sorted(files, key=lambda file: file.path)


def _in_folder(source: Path, output: Path) -> Iterator[SubmittedFile]:
    def name_of(path: Path) -> str:
        return as_text(path.relative_to(source).as_posix())

    errors: list[OSError] = []
    for parent, folders, names in reading.walk(source, errors.append):
        if parent.resolve() == output:
            folders.clear()
            continue
        if len(names) > reading.MAX_FILES:  # One student's data set must not stop the class.
            names = list(filter(kind_of, names))
        if not folders and not names and parent != source:
            yield SubmittedFile(name_of(parent) + "/", 0, io.BytesIO)
        for path in (parent / name for name in (*folders, *names)):
            if path.is_symlink():
                name = name_of(path)
                yield SubmittedFile(f"{name}/" if path.is_dir() else name, 0, io.BytesIO, archives.is_a_link(name))
            elif path.is_file():
                yield on_disk(path, name_of(path))
    for error in errors:
        name = name_of(Path(error.filename))
        yield SubmittedFile(f"{name}/", 0, io.BytesIO, str(cannot_read(name, error.strerror)))
