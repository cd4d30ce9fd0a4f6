"""A wheel of the very build that is running, since the project is on no package index."""

from __future__ import annotations

import base64
import functools
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from grader import __version__
from grader.errors import GraderFault
from grader.installation import own_files
from grader.language import _

NAME = f"gradlings-{__version__}-py3-none-any.whl"
_INFO = f"gradlings-{__version__}.dist-info"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: gradlings\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@functools.cache
def build(with_solutions: bool) -> bytes:
    try:
        installed = metadata.distribution("gradlings")
    except metadata.PackageNotFoundError as error:
        raise GraderFault(_("gradlings has to be installed with pip before it can make a copy of itself.")) from error
    files = {name: path.read_bytes() for name, path in own_files().items() if with_solutions or not _solves(name)}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{_INFO}/{name}"] = text.encode()
    files[f"{_INFO}/WHEEL"] = _WHEEL
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    return zipped({**files, f"{_INFO}/RECORD": "".join([*record, f"{_INFO}/RECORD,,\n"]).encode()})


def _solves(name: str) -> bool:
    """The scaffold counts, since its exercise may live on in an instructor's course."""
    return not {"solutions", "right_answers", "scaffold"}.isdisjoint(name.split("/"))


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def is_script(name: str, data: bytes) -> bool:
    return data.startswith(b"#!") and "templates" not in Path(name).parts


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes for the same files, whenever it is made."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, or the mode would be ignored
            info.external_attr = (0o100755 if is_script(name, data) else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
