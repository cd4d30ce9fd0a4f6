"""Lets a worker's own files take a mode or a time without effect, as `shelve` and `shutil.copy` need.

The kernel refuses these calls for every file, since Landlock cannot keep them to one folder.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any


def ignore_changes_in(scratch: str) -> None:
    for name in ("chmod", "utime"):
        setattr(os, name, _outside_only(getattr(os, name), os.path.realpath(scratch)))


def _outside_only(change: Callable[..., None], scratch: str) -> Callable[..., None]:
    def call(path: Any, *args: Any, **options: Any) -> None:
        if isinstance(path, int) or os.path.commonpath([scratch, os.path.realpath(os.fsdecode(path))]) != scratch:
            change(path, *args, **options)
        os.stat(path)  # A file that is missing still raises, which is how `touch` learns to make it.

    return functools.partial(call)  # Like a builtin, a partial does not become a method in a class.
