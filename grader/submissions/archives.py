"""Lists the members of a zip or a tar. None is ever written out under its name, so a name can do no harm."""

from __future__ import annotations

import contextlib
import functools
import io
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from typing import IO

from grader.errors import InputError
from grader.language import _
from grader.storage.decoding import decode
from grader.submissions.submitted_files import SubmittedFile, as_text, damage_errors, is_their_work

_UTF8_FLAG = 0x800
_TAR_ENDING = re.compile(r"\.(tar|tgz|tar\.\w+)\Z", re.I)
_MAX_TAR_BYTES = 2**30


@contextlib.contextmanager
def members(
    stream: IO[bytes], name: str, encoding: str | None = None, names_matter: bool = False
) -> Iterator[list[SubmittedFile]]:
    """Gives them in the order of their paths. A folder's path ends in a slash.

    If `names_matter`, names in a code page that cannot be told are an error, which `encoding` settles.
    """
    if name.lower().endswith((".rar", ".7z")):
        raise InputError(_("{path} is a kind of archive that cannot be read. Make a .zip of it.").format(path=name))
    with contextlib.ExitStack() as stack:
        try:
            if _TAR_ENDING.search(name):
                found = _in_tar(stream, name, stack.enter_context(tempfile.TemporaryFile()))
            else:
                found = _in_zip(stack.enter_context(zipfile.ZipFile(stream)), name, encoding, names_matter)
        except damage_errors(tarfile.TarError) as error:
            message = _("{path} is not a sound zip or tar: it is something else, or damaged. Make it again.")
            raise InputError(message.format(path=name)) from error
        files = []
        for file in found:
            parts = [part for part in re.split(r"[\\/]", as_text(file.path)) if part not in ("", ".", "..")]
            if parts and all(map(is_their_work, parts)):
                files.append(file._replace(path="/".join(parts) + ("/" if file.path.endswith("/") else "")))
        yield sorted(files, key=lambda file: file.path)


def _in_zip(archive: zipfile.ZipFile, name: str, encoding: str | None, names_matter: bool) -> list[SubmittedFile]:
    infos = archive.infolist()
    unmarked = [info.filename for info in infos if not info.flag_bits & _UTF8_FLAG and not info.filename.isascii()]
    try:
        decoded = dict(zip(unmarked, _decoded(unmarked, name, encoding), strict=False))
    except InputError:
        if names_matter:
            raise
        decoded = {}
    files = []
    for info in infos:
        path, digits = decoded.get(info.filename, info.filename), "".join(f"{part:02}" for part in info.date_time)
        files.append(SubmittedFile(path, info.file_size, functools.partial(archive.open, info), modified=int(digits)))
    return files


def _decoded(names: Sequence[str], archive: str, encoding: str | None) -> list[str]:
    """zipfile has read these names as code page 437, but archivers write their system's own."""
    saved = "\n".join(names).encode("cp437", "replace")
    with contextlib.suppress(UnicodeError):  # macOS writes UTF-8, whatever --encoding says of the roster.
        return saved.decode().split("\n")
    return decode(saved, archive, encoding, western="cp850").split("\n")


def _in_tar(stream: IO[bytes], name: str, plain: IO[bytes]) -> list[SubmittedFile]:
    """A compressed tar can only be read from its start, so it is first expanded into `plain`."""
    with tarfile.open(fileobj=stream) as compressed:
        expanding = compressed.fileobj
        expanding.seek(0)
        while block := expanding.read(2**20):
            plain.write(block)
            if plain.tell() > _MAX_TAR_BYTES:
                message = _("{path} is over the limit of {limit} MB.")
                raise InputError(message.format(path=name, limit=_MAX_TAR_BYTES // 2**20))
    plain.seek(0)

    def open_member(member: tarfile.TarInfo) -> IO[bytes]:
        plain.seek(member.offset_data)
        return io.BytesIO(plain.read(member.size))

    files = []
    for member in tarfile.TarFile(fileobj=plain, encoding="utf-8"):
        refusal = "" if member.isfile() or member.isdir() else is_a_link(as_text(member.name))
        path = member.name + ("/" if member.isdir() else "")
        files.append(SubmittedFile(path, member.size, functools.partial(open_member, member), refusal))
    return files


def is_a_link(path: str) -> str:
    return _("{path} is a link, which could lead to anyone's work, and was not followed.").format(path=path)
