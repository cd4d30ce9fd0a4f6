"""Measures and removes a worker's scratch folder, however deep the folders in it are nested."""

from __future__ import annotations

import contextlib
import errno
import math
import os
import tempfile
from collections.abc import Iterator


def sizes(scratch: str) -> Iterator[float]:
    """Yields the size of each file and folder. One that is too deep to measure is infinite."""
    folders = [scratch]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    with contextlib.suppress(FileNotFoundError):  # The worker is still running.
                        yield entry.stat(follow_symlinks=False).st_size
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                yield math.inf


def remove(scratch: str) -> None:
    """Moves each folder up before it empties it, since shutil.rmtree fails on deep ones."""
    with contextlib.suppress(OSError):
        while entries := list(os.scandir(scratch)):
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    _dissolve(entry.path, scratch)
                else:
                    os.unlink(entry.path)
        os.rmdir(scratch)


def _dissolve(folder: str, scratch: str) -> None:
    for name in os.listdir(folder):
        os.rename(os.path.join(folder, name), tempfile.mktemp(dir=scratch))
    os.rmdir(folder)
