"""Narrows what a worker can import to the standard library and the course's packages."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class _AllowedPackages:
    def __init__(self, folders: Mapping[str, str]) -> None:
        self.folders = folders

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self.folders[name]]) if name in self.folders else None


def allow_only(standard_library: Sequence[str], packages: Mapping[str, str]) -> None:
    """`packages` gives the folder that each one is installed in."""
    sys.path[:] = standard_library
    sys.meta_path.append(_AllowedPackages(packages))


def keep_reachable(folders: Sequence[str]) -> None:
    """Let imports from these folders go on after a drop to a user who may not enter their parents.

    Python is often installed in root's home. Linux gives a process a way in through its own open files.
    """
    if not os.path.isdir("/proc/self/fd"):
        return
    doors = {folder: f"/proc/self/fd/{os.open(folder, os.O_RDONLY)}" for folder in folders if os.path.isdir(folder)}
    find_files = sys.path_hooks[-1]

    def through_door(path: str) -> Any:
        for folder, door in doors.items():
            if (path + os.sep).startswith(folder + os.sep) and not os.path.isdir(path):
                return find_files(door + path.removeprefix(folder))
        raise ImportError(path)

    sys.path_hooks.insert(0, through_door)
    sys.path_importer_cache.clear()
