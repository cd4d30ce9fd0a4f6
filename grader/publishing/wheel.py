"""A wheel of the very build that is running, since the project is on no package index."""

from __future__ import annotations

import functools
import os
import tempfile
from importlib import metadata
from pathlib import Path

from wheel.wheelfile import WheelFile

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
    os.environ["SOURCE_DATE_EPOCH"] = "0"  # WheelFile dates its files by this, and one build must give the same bytes.
    with tempfile.TemporaryDirectory() as scratch:
        with WheelFile(Path(scratch, NAME), "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return Path(scratch, NAME).read_bytes()


def _solves(name: str) -> bool:
    """The scaffold counts, since its exercise may live on in an instructor's course."""
    return not {"solutions", "right_answers", "scaffold"}.isdisjoint(name.split("/"))
