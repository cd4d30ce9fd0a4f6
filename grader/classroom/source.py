"""Lists the files of a download, be it a zip or a folder. Nothing is unpacked to disk."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.classroom.handins import Query
from grader.errors import InputError
from grader.language import _
from grader.submissions import reading
from grader.submissions.reading import Entry, is_code_or_zip, is_their_work

MAX_ENTRIES = 200_000
MAX_CODE_GB = 8


@contextlib.contextmanager
def opened(source: Path, output: Path, queries: list[Query]) -> Iterator[list[Entry]]:
    """An empty folder is an entry whose path ends in a slash."""
    with contextlib.ExitStack() as stack:
        try:
            if source.is_dir():
                entries = _checked(source, _walk(source, output.resolve(), queries))
            elif not source.exists():
                raise InputError(reading.no_such_path(source))
            else:
                entries = _checked(source, _in_zip(source, stack.enter_context(zipfile.ZipFile(source))))
        except OSError as error:
            raise InputError(_("Cannot read {path}: {reason}.").format(path=source, reason=error.strerror)) from error
        except reading.BAD_ZIP as error:
            raise InputError(_("{path} is neither a folder nor a sound zip.").format(path=source)) from error
        yield entries


def _checked(source: Path, found: Iterator[Entry]) -> list[Entry]:
    entries, size = [], 0
    for entry in found:
        entries.append(entry)
        size += entry.size if is_code_or_zip(entry.path) and entry.size <= reading.size_limit(entry) else 0
        if len(entries) > MAX_ENTRIES or size > MAX_CODE_GB * 2**30:
            raise _too_large(source)
    return sorted(entries, key=lambda entry: entry.path)


def _too_large(source: Path) -> InputError:
    message = _("{path} is past the limit of {entries:,} files, or {size} GB of code, notebooks and zips. Split it.")
    return InputError(message.format(path=source, entries=MAX_ENTRIES, size=MAX_CODE_GB))


def _in_zip(source: Path, archive: zipfile.ZipFile) -> Iterator[Entry]:
    infos = archive.infolist()
    if len(infos) > MAX_ENTRIES:
        raise _too_large(source)
    for path, info in zip(reading.member_paths(infos), infos, strict=True):
        if path and all(map(is_their_work, path.split("/"))):
            yield Entry(path + "/" * info.is_dir(), info.file_size, functools.partial(archive.open, info))


def _walk(source: Path, output: Path, queries: list[Query]) -> Iterator[Entry]:
    def name_of(path: str | Path) -> str:
        name = os.fsencode(Path(path).relative_to(source).as_posix()).decode(errors="replace")
        return unicodedata.normalize("NFC", name)

    def unreadable(error: OSError) -> None:
        queries.append(
            Query(name_of(error.filename), _("It could not be read: {reason}.").format(reason=error.strerror))
        )

    os.scandir(source).close()
    for parent, folders, files in os.walk(source, onerror=unreadable):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        if is_environment or Path(parent).resolve() == output:
            folders.clear()
            continue
        if len(files) > reading.MAX_ENTRIES:  # one student's data set must not stop the class
            files = list(filter(is_code_or_zip, files))
        folders[:] = sorted(filter(is_their_work, folders))
        if not folders and not any(map(is_their_work, files)) and Path(parent) != source:
            yield Entry(name_of(parent) + "/", 0, io.BytesIO)
        for path in (Path(parent, name) for name in (*folders, *files) if is_their_work(name)):
            if path.is_symlink():
                queries.append(
                    Query(name_of(path), _("It is a link, which could lead to anyone's work, and was skipped."))
                )
            elif path.is_file():
                yield reading.on_disk(path, "")._replace(path=name_of(path))
