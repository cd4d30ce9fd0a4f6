"""Narrows what a worker can import to the standard library and the course's packages, and loads those early."""

from __future__ import annotations

import contextlib
import importlib
import os
import stat
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from grader.sandbox.packages import Packages

# Ordinary use loads these slow modules, although their packages do not list them. An optimiser needs torch._dynamo.
_ALSO_PRELOADED = {"matplotlib": "matplotlib.pyplot", "torch": "torch._dynamo"}

# Libraries read these to learn about the machine. They tell nothing about its users.
SYSTEM_FILES = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/System/Library/CoreServices/SystemVersion.plist",
    "/usr/share/zoneinfo",
    os.path.join(sys.base_prefix, "share", "zoneinfo"),  # This is where conda keeps time zones.
)
OWN_LIBRARIES = "/proc/self/maps"  # scikit-learn finds its thread pools here.

_open_folders: dict[str, str] = {}  # For each folder that is closed to the worker's user, this holds the way in.


class _AllowedPackages:
    """Finds the packages without listing the folders that they are installed in."""

    def __init__(self, packages: Packages) -> None:
        self.packages = packages

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name not in self.packages.modules:
            return None
        file, folders = self.packages.modules[name]
        spec = spec_from_file_location(name, _reachable(file)) if file else ModuleSpec(name, None)
        if spec and folders:
            spec.submodule_search_locations = list(map(_reachable, folders))
        return spec

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """Serves importlib.metadata, which packages ask for their own and each other's versions."""
        from importlib.metadata import Distribution

        for path in self.packages.readable:
            name = os.path.basename(path).partition("-")[0]
            if path.endswith(".dist-info") and _spelling(context.name or name) == _spelling(name):
                yield Distribution.at(_reachable(path))


def _spelling(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def allow_only(standard_library: Sequence[str], packages: Packages) -> None:
    sys.path[:] = standard_library
    sys.meta_path.append(_AllowedPackages(packages))


def preload(packages: Packages, home: str) -> None:
    """Imports each package with the submodules that it lists. Any caches that they make go into `home`."""
    os.environ["HOME"] = os.environ["USERPROFILE"] = os.environ["TMPDIR"] = tempfile.tempdir = home
    for name in packages.preloaded:
        with contextlib.suppress(Exception):  # The host learns of a broken package when it calls `load`.
            if name != "numpy":
                __import__(name, fromlist=["*"])
            importlib.import_module(_ALSO_PRELOADED.get(name, name))
    load((), packages.imported_early)


def load(required: Sequence[str], optional: Sequence[str]) -> None:
    """The host calls this in a new worker, before it sends any student code."""
    for name in required:
        importlib.import_module(name)
    for name in optional:
        with contextlib.suppress(Exception, SystemExit):
            importlib.import_module(name)


def keep_reachable(folders: Sequence[str]) -> None:
    """Lets imports from these folders go on after a drop to a user who may not enter their parents.

    Python is often installed in root's home. Linux gives a process a way in through its own open files.
    """
    if not os.path.isdir("/proc/self/fd"):
        return
    for folder in filter(os.path.isdir, folders):
        if not all(parent.stat().st_mode & stat.S_IXOTH for parent in Path(folder).resolve().parents):
            _open_folders[folder] = f"/proc/self/fd/{os.open(folder, os.O_RDONLY)}"
    find_files = sys.path_hooks[-1]
    sys.path_hooks[-1] = lambda path: find_files(_reachable(path))
    sys.path_importer_cache.clear()
    # Packages resolve the paths of their data files, which would lead back through the closed parents.
    resolve = os.path.realpath
    vars(os.path)["realpath"] = lambda path, **options: _reachable(resolve(path, **options))


def _reachable(path: str) -> str:
    for folder, way_in in _open_folders.items():
        if isinstance(path, str) and (path + os.sep).startswith(folder + os.sep):
            return way_in + path.removeprefix(folder)
    return path
