"""A file that was handed in, wherever it lies: what kind it is, and how much of it may be read."""

from __future__ import annotations

import lzma
import os
import re
import struct
import unicodedata
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Literal, NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.storage.disk import cannot_read
from grader.submissions.notebook import MAX_NOTEBOOK_BYTES
from grader.submissions.source import MAX_CODE_BYTES

MAX_TOTAL_BYTES = 128 * 2**20
_FILE_NAME = re.compile(r"""["'/\\]([\w .-]{1,80}\.\w{1,8})(?=\\?["'])""")

Kind = Literal["python", "notebook", "archive"]
# Notepad and browsers add .txt and .json. The archives that we cannot open are here so that they get a message.
_ENDING = re.compile(
    r"(?:(?P<python>\.py(?:\.txt)?)|(?P<notebook>\.ipynb(?:\.txt|\.json)?)"
    r"|(?P<archive>\.(?:zip|tar|tgz|tar\.(?:gz|bz2|xz)|rar|7z)))\Z",
    re.I,
)
_SIZE_LIMITS = {"notebook": MAX_NOTEBOOK_BYTES, "archive": MAX_TOTAL_BYTES}
_NOT_THEIR_WORK = ("__MACOSX", "__pycache__", "site-packages", "node_modules", "venv")


class SubmittedFile(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str = ""  # This says why it cannot be read, if that is known without trying.
    modified: int = 0  # Only a zip's member has this date, which is good for ordering alone.


def kind_of(path: str) -> Kind | None:
    """Returns None for a file that cannot hold code."""
    match = _ENDING.search(path)
    if match is None:
        return None
    return "python" if match["python"] else "notebook" if match["notebook"] else "archive"


def without_ending(path: str) -> str:
    return _ENDING.sub("", path)


def as_notebook(file: str) -> str:
    """Returns the name of the notebook that may stand for a chapter's file."""
    return file.removesuffix(".py") + ".ipynb"


def is_their_work(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_THEIR_WORK


def file_names_in(code: str) -> set[str]:
    return set(_FILE_NAME.findall(code))


def size_limit(file: SubmittedFile) -> int:
    return _SIZE_LIMITS.get(kind_of(file.path) or "", MAX_CODE_BYTES)


def size_to_read(file: SubmittedFile) -> int:
    """Returns 0 for a file that will not be read, so that it counts toward no total."""
    return file.size if kind_of(file.path) and file.size <= size_limit(file) else 0


def content(file: SubmittedFile, limit: int | None = None) -> bytes:
    limit = limit or size_limit(file)
    if file.refusal:
        raise InputError(file.refusal)
    if file.size > limit:
        message = _("{file} is too large: it takes {size:,} bytes, and the limit is {limit} MB.")
        raise InputError(message.format(file=file.path, size=file.size, limit=limit // 2**20))
    try:
        with file.open() as stream:
            return stream.read(file.size + 1)  # read(0) would skip a zip member's checksum.
    except damage_errors() as error:
        reason = getattr(error, "strerror", None) or _("it is damaged, or needs a password")
        raise cannot_read(file.path, reason) from error


def damage_errors(*others: type[Exception]) -> tuple[type[Exception], ...]:
    """Returns the errors that reading a damaged archive can raise."""
    from zipfile import BadZipFile  # Most runs meet no archive, and start sooner without it.

    return BadZipFile, zlib.error, lzma.LZMAError, struct.error, OSError, EOFError, RuntimeError, ValueError, *others


def on_disk(path: Path, name: str) -> SubmittedFile:
    return SubmittedFile(os.fsencode(name).decode(errors="replace"), path.stat().st_size, lambda: path.open("rb"))


def as_text(name: str) -> str:
    """Mends a file name whose bytes are not UTF-8, and joins the accents that macOS keeps apart."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
