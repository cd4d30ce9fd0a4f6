"""Reads a handout as a student gets it: a zip, or a folder, perhaps inside another."""

from __future__ import annotations

import contextlib
import json
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.catalog import earlier, practice_reader, sources
from grader.catalog.given_files import files_in
from grader.errors import InputError
from grader.language import _
from grader.practice import workspace
from grader.practice.stubs import MAX_FILE_MB
from grader.practice.workspace import Workspace
from grader.storage.disk import MARKER, STATE, read_bytes, reading_from
from grader.submissions.reading import MAX_FILES, no_such_path
from grader.submissions.submitted_files import damage_errors

_MAX_TOTAL_MB = 1000
_UTF8_FLAG = 0x800


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Workspace]:
    """A handout is a workspace that nobody has worked in yet."""
    with reading_from(path):
        if not path.exists():
            raise InputError(no_such_path(path))
    with tempfile.TemporaryDirectory(prefix="gradlings-") as scratch:
        folder = path if path.is_dir() else _unzipped(path, Path(scratch))
        levels = (sorted(folder.glob(f"{above}{STATE}/{MARKER}")) for above in ("", "*/", "*/*/"))
        markers = next(filter(None, levels), [])
        if len(markers) > 1:
            raise InputError(_("{path} holds more than one handout. Name one of them.").format(path=path))
        handout = workspace.find(markers[0].parent.parent) if markers else None
        if handout is None or not (workspace.is_built_in(handout.course) or is_frozen(handout)):
            message = _("{path} is not a handout, or has lost its hidden {folder} folder. Give the zip that you got.")
            raise InputError(message.format(path=path, folder=STATE))
        yield handout


def is_frozen(here: Workspace) -> bool:
    """Tells whether the workspace carries its course, as data."""
    folder = Path(here.course).resolve()
    return folder.is_relative_to(here.state.resolve()) and (folder / sources.FROZEN).is_file()


def visible_files(handout: Workspace) -> dict[str, bytes]:
    return _read_all(handout.root)


def course_files(handout: Workspace) -> dict[str, bytes]:
    """Returns the course as data. A built-in one gets a file that only names it."""
    if workspace.is_built_in(handout.course):
        chosen = {"name": handout.course, "base": handout.course}
        document = {"version": practice_reader.VERSION, "settings": chosen, "course": {}, "chapters": []}
        return {sources.FROZEN: json.dumps(document).encode()}
    files = _read_all(Path(handout.course))
    return {name: data for name, data in files.items() if name not in (sources.CODE, earlier.NAME)}


def _read_all(folder: Path) -> dict[str, bytes]:
    with reading_from(folder):
        paths = [path for path in files_in(folder) if not path.name.startswith("._")]
        _check_size(folder, [path.stat().st_size for path in paths])
    return {path.relative_to(folder).as_posix(): read_bytes(path, MAX_FILE_MB) for path in paths}


def _check_size(path: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > _MAX_TOTAL_MB * 2**20:
        message = _("{path} is too large for a handout. The limits are {count:,} files and {limit} MB.")
        raise InputError(message.format(path=path, count=MAX_FILES, limit=_MAX_TOTAL_MB))


def _unzipped(path: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            infos = [info for info in archive.infolist() if not {"__MACOSX", ".venv"} & set(info.filename.split("/"))]
            _check_size(path, [info.file_size for info in infos])
            for info in infos:
                info.filename = info.filename.replace("\\", "/")  # PowerShell writes these.
                if not info.flag_bits & _UTF8_FLAG:
                    with contextlib.suppress(UnicodeError):  # macOS writes UTF-8, and does not say so.
                        info.filename = info.filename.encode("cp437").decode()
            archive.extractall(folder, infos)  # This keeps every name inside the folder, and makes no links.
    except damage_errors() as error:
        message = _("{path} is not a sound zip. Download it again, or give the handout's folder.")
        raise InputError(message.format(path=path)) from error
    return folder
